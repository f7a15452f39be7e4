"""Norms, entries, blocks and entrywise operations, written with products, traces and sums.

An entry is eᵢᵀ A eⱼ, for unit columns e. A block matrix is Σ Eₐ Bₐᵦ Eᵦᵀ, where Eₐ has the
columns of the identity that belong to block a.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.terms import ONE, Term, as_term, fn, fresh, node, total, transform
from verify.terms.matrices import matmul, rows_of, shape_of, sides, size_sum, transposed

UNIT_COLUMN = "#e"
ONES = Term("all_ones")
MOST_ROWS = 12  # that are written out


def unit(index: Term, size: Term) -> Term:
    return node("array", node("index", index, name=UNIT_COLUMN), size, ONE, name="R")


def selected(term: Term) -> Term | None:
    """What says which unit column or which block this is, if it is one or its transpose."""
    array = term.args[0] if term.op == "transpose" else term
    is_selector = array.op == "array" and (
        array.args[0].name == UNIT_COLUMN or array.args[0].op == "block"
    )
    return array.args[0] if is_selector else None


def embeddings(sizes: Sequence[Term]) -> list[Term]:
    whole = size_sum(sizes)
    if set(sizes) == {ONE}:
        return [unit(as_term(at), whole) for at in range(1, len(sizes) + 1)]
    return [
        node("array", node("block", *sizes, name=str(at)), whole, size, name="R")
        for at, size in enumerate(sizes)
    ]


def written_size(size: Term) -> int:
    """The size, if it is a small number, and otherwise 0."""
    is_small = size.op == "num" and size.name.isdigit() and int(size.name) <= MOST_ROWS
    return int(size.name) if is_small else 0


def entry(matrix: Term, row: Term, column: Term = ONE) -> Term:
    rows, columns = sides(matrix)
    before = [transposed(unit(row, rows))] * (rows != ONE)
    return node("trace", matmul(*before, matrix, *[unit(column, columns)] * (columns != ONE)))


def _from_entries(model: Term, cell: Callable[[Term, Term], Term]) -> Term:
    """The matrix with the model's shape and these entries."""
    rows, columns = sides(model)
    i, j = (ONE if n == ONE else fresh(x, model.free) for x, n in (("#r", rows), ("#c", columns)))
    units = [unit(i, rows)] * (i != ONE) + [transposed(unit(j, columns))] * (j != ONE)
    term = node("scale", cell(i, j), matmul(*units))
    for index, size in ((j, columns), (i, rows)):
        term = term if index == ONE else node("sum", term, index, ONE, size)
    return term


def _over_entries(column: Term, body: Callable[[Term, Term], Term]) -> Term:
    """The sum of a term in each entry and its unit column."""
    k, size = fresh("#k", column.free), sides(column)[0]
    return node("sum", body(entry(column, k), unit(k, size)), k, ONE, size)


def _blocks(term: Term) -> Term:
    rows = rows_of(term)
    left = embeddings([sides(row[0])[0] for row in rows])
    right = embeddings([sides(cell)[1] for cell in rows[0]])
    parts = []
    for row, before in zip(rows, left, strict=True):
        for cell, after in zip(row, right, strict=True):
            factors = [before] * (len(left) > 1) + [cell] * bool(shape_of(cell))
            matrix = matmul(*factors, *[transposed(after)] * (len(right) > 1))
            parts.append(matrix if shape_of(cell) else node("scale", cell, matrix))
    return total(parts)


def _cross(term: Term) -> Term:
    u, v = ([entry(each, as_term(k)) for k in (1, 2, 3)] for each in term.args)
    cells = (u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3))
    return _blocks(node("matrix", *cells, name="1"))


def _squared_norm(matrix: Term, is_complex: bool) -> Term:
    is_complex |= any(part.name in ("C", "i") and part.op != "sym" for part in matrix.inner_parts)
    other = node("conjugate", matrix) if is_complex or matrix.name == "C" else matrix
    return node("trace", matmul(transposed(other), matrix))


def _norm(term: Term, is_complex: bool) -> Term:
    if term.name == "1":
        return _over_entries(term.args[0], lambda x, _: fn("abs", x))
    return fn("sqrt", _squared_norm(term.args[0], is_complex)) if term.name == "2" else term


def _covariance(term: Term) -> Term:
    left, right = (x - node("expect", x) for x in (term.args[0], term.args[-1]))
    right = transposed(right) if shape_of(right) else right
    if shape_of(left) and shape_of(right):
        return node("expect", matmul(left, right))
    number, other = (right, left) if shape_of(left) else (left, right)
    return node("expect", node("scale", number, other) if shape_of(other) else number * other)


def _softmax(term: Term) -> Term:
    whole = _over_entries(term.args[0], lambda x, _: fn("exp", x))
    return _over_entries(term.args[0], lambda x, e: node("scale", fn("exp", x) / whole, e))


_DEFINITIONS: dict[str, Callable[[Term], Term]] = {
    "entry": lambda t: entry(*t.args),
    "matrix": _blocks,
    "cross": _cross,
    "softmax": _softmax,
    "var": _covariance,
    "cov": _covariance,
    "ones": lambda t: _from_entries(t, lambda i, j: ONE),
    "diagonal": lambda t: _from_entries(t, lambda i, _: entry(t.args[0], i, i)),
    "entrywise": lambda t: _from_entries(t, lambda i, j: fn(t.name, entry(t.args[0], i, j))),
    "hadamard": lambda t: _from_entries(
        t, lambda i, j: entry(t.args[0], i, j) * entry(t.args[1], i, j)
    ),
    "diag": lambda t: _over_entries(
        t.args[0], lambda x, e: node("scale", x, matmul(e, transposed(e)))
    ),
}


def with_plain_ones(term: Term) -> Term:
    """With each column of ones as a letter, and not as the sum of the unit columns."""
    return transform(
        term, lambda p: node("array", ONES, *p.args, name="R") if p.op == "ones" else p
    )


def expanded(term: Term, *, by_entries: bool = False, is_complex: bool = False) -> Term:
    """With `by_entries`, a matrix of a small stated size is written out too.

    With `is_complex`, some numbers were declared complex, which their symbols do not show.
    """
    if term.op == "array":
        if by_entries and all(map(written_size, sides(term))):
            return _from_entries(term, lambda i, j: entry(term, i, j))
        return term.with_args(map(expanded, term.args))
    if not term.args:
        return term
    args = [expanded(arg, by_entries=by_entries, is_complex=is_complex) for arg in term.args]
    if term.op == "gradient":
        args[1] = term.args[1]
    elif term.op == "pow" and (term.args[0].op, term.args[0].name) == ("norm", "2"):
        if term.args[1].name in ("2", "4"):
            return args[0].args[0] ** (int(term.args[1].name) // 2)
    term = term.with_args(args)
    if term.op == "norm":
        return _norm(term, is_complex)
    return _DEFINITIONS[term.op](term) if term.op in _DEFINITIONS else term
