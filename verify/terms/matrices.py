"""The nodes of matrix algebra, and their shapes.

As read, a matrix is an ordinary symbol, and `A B` an ordinary product. These nodes are read:

op              name                     args
--------------  -----------------------  ---------------------------------------------------------
matrices        "R" or "C"               rows, columns; none if the shape is unknown. A set.
vectors         "R" or "C"               none: the columns of an unknown length. A set.
property        one of PROPERTIES        the matrix
opaque                                   a symbol of which something was said, and not understood
transpose, adjoint                       a matrix
trace, determinant, diag, vec, softmax   a matrix
norm            "", "1", "2", "F", "inf" a matrix
inner, kronecker, hadamard               two matrices
dot, cross                               two factors, which may still turn out to be numbers
derivative      "nabla"                  as any derivative
matrix          the number of columns    the entries or blocks, row by row
entry                                    a matrix and one or two indices

`verify.sorts` then rewrites a claim so that each node's shape follows from its arguments. `add`,
`neg`, `sum`, `expect` and `cov` serve matrices as they do numbers; `mul`, `div` and `pow` do not.

array           "R" or "C"               the symbol, family member or call; rows; columns
identity, zeros, ones                    rows, columns
scale                                    a number, a matrix
matmul                                   two or more matrices
inverse                                  a matrix
power                                    a matrix, a number
diagonal                                 a matrix, whose diagonal it is as a column
cross                                    two columns of length 3
entrywise       a key of FUNCTIONS       a column
gradient                                 body, variable, point; a Jacobian if both are columns

A product of shape 1 by 1 becomes a number through `trace`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from verify.terms.build import ONE, node, product, rel, total
from verify.terms.term import Term, as_term

Shape = tuple[Term, Term]

PROPERTIES = (
    *("symmetric", "skew_symmetric", "hermitian", "positive_definite", "positive_semidefinite"),
    *("orthogonal", "unitary", "idempotent", "diagonal", "invertible"),
    "orthonormal",  # in its columns, and it need not be square
)
SYMMETRIC = frozenset(  # or Hermitian, if it is complex
    {"symmetric", "hermitian", "positive_definite", "positive_semidefinite", "diagonal"}
)
READ_OPS = frozenset(
    {"transpose", "adjoint", "trace", "determinant", "diag", "vec", "softmax", "norm", "inner"}
    | {"kronecker", "hadamard", "dot", "cross", "matrix", "entry"}
)
SIZED = frozenset({"array", "identity", "zeros", "ones"})  # their last two arguments are a shape
_LEAVES = SIZED | {"matrix"}
_LIKE_FIRST = frozenset(
    {"add", "neg", "sum", "sum_over", "expect", "inverse", "power", "hadamard", "cross"}
    | {"softmax", "entrywise", "conjugate", "given", "under", "total"}
)


def matrices(rows: Term | None = None, columns: Term = ONE, field: str = "R") -> Term:
    """The set of matrices of that shape; of any shape, if there are no rows."""
    return Term("matrices", () if rows is None else (rows, columns), field)


def declared(subject: Term, rows: Term, columns: Term = ONE, field: str = "R") -> Term:
    return rel(subject, "in", matrices(rows, columns, field))


def transposed(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else node("transpose", matrix)


def matmul(*factors: Term) -> Term:
    return node("matmul", *factors) if len(factors) > 1 else factors[0]


def has_matrices(term: Term) -> bool:
    """Whether a term whose sorts were inferred has a matrix in it."""
    return not term.ops.isdisjoint(_LEAVES)


def bare(term: Term) -> Term:
    """The symbol, family member or call of an array."""
    return term.args[0] if term.op == "array" else term


def leaves(term: Term) -> Iterator[Term]:
    """The symbols, members of families and calls, but not their indices or sizes."""
    if term.op in ("sym", "index", "call"):
        yield term
    if term.op != "index":
        for arg in term.args[:-2] if term.op in SIZED else term.args:
            yield from leaves(arg)


def rows_of(matrix: Term) -> list[tuple[Term, ...]]:
    """The cells of a `matrix` node."""
    width = int(matrix.name)
    return [matrix.args[start : start + width] for start in range(0, len(matrix.args), width)]


def size_sum(sizes: Iterable[Term]) -> Term:
    """One spelling for each sum of sizes."""
    parts = [part for size in sizes for part in (size.args if size.op == "add" else (size,))]
    number = sum(part.value for part in parts if part.op == "num")
    letters = sorted((part for part in parts if part.op != "num"), key=repr)
    return total([*letters, *([as_term(number)] if number else [])])


def size_product(sizes: Iterable[Term]) -> Term:
    parts = [part for size in sizes for part in (size.args if size.op == "mul" else (size,))]
    number = 1
    for part in parts:
        number *= int(part.value) if part.op == "num" else 1
    letters = sorted((part for part in parts if part.op != "num"), key=repr)
    return product([*([as_term(number)] if number != 1 else []), *letters])


@lru_cache(maxsize=8192)
def shape_of(term: Term) -> Shape | None:
    """The rows and columns of a term whose sorts were inferred; None for a number."""
    op, args = term.op, term.args
    if op in _LIKE_FIRST:
        return shape_of(args[0])
    if op == "matrix":
        rows = rows_of(term)
        height = size_sum(sides(row[0])[0] for row in rows)
        return height, size_sum(sides(cell)[1] for cell in rows[0])
    if op in _LEAVES:
        return args[-2], args[-1]
    if op == "scale":
        return shape_of(args[1])
    if op in ("cov", "gradient"):
        first, second = shape_of(args[0]), shape_of(args[1])
        if op == "gradient" and not (first and second):
            return first or second
        return (sides(args[0])[0], sides(args[1])[0]) if first or second else None
    return _built_shape(term)


def _built_shape(term: Term) -> Shape | None:
    match term.op:
        case "matmul":
            return sides(term.args[0])[0], sides(term.args[-1])[1]
        case "transpose":
            return sides(term.args[0])[::-1]
        case "diag":
            return sides(term.args[0])[0], sides(term.args[0])[0]
        case "diagonal":
            return sides(term.args[0])[0], ONE
        case "vec":
            return size_product(sides(term.args[0])), ONE
        case "kronecker":
            rows, columns = zip(*map(sides, term.args), strict=True)
            return size_product(rows), size_product(columns)
    return None


def sides(term: Term) -> Shape:
    """The shape, with a number as 1 by 1."""
    return shape_of(term) or (ONE, ONE)


def stated_property(fact: Term) -> tuple[Term, str] | None:
    """An array and its property, from a fact such as `QᵀQ = I`."""
    if fact.op == "property":
        return (fact.args[0], fact.name) if fact.args[0].op == "array" else None
    if fact.op != "rel" or fact.name != "=":
        return None
    for array in dict.fromkeys(part for part in fact.inner_parts if part.op == "array"):
        flipped = transposed(array)
        star = node("conjugate", flipped) if array.name == "C" else flipped
        rows, columns = sides(array)
        forms = {
            (star, array): "hermitian",
            (flipped, array): "symmetric",
            (flipped, -array): "skew_symmetric",
            (matmul(star, array), node("identity", columns, columns)): "orthogonal",
            (matmul(array, star), node("identity", rows, rows)): "orthogonal_rows",
            (star, node("inverse", array)): "orthogonal",
            (node("trace", matmul(star, array)), ONE): "orthogonal" if columns == ONE else "",
            (node("norm", array, name="2"), ONE): "orthogonal" if columns == ONE else "",
            (node("norm", array, name="2") ** 2, ONE): "orthogonal" if columns == ONE else "",
            (matmul(array, array), array): "idempotent",
            (node("power", array, as_term(2)), array): "idempotent",
        }
        left, right = fact.args
        if name := forms.get((left, right)) or forms.get((right, left)):
            return array, name
    return None


def root_order(exponent: Term) -> int:
    """The denominator of an exponent that is a written fraction; 0 for any other."""
    if exponent.op == "neg":
        return root_order(exponent.args[0])
    if exponent.op == "div" and exponent.args[1].name.isdigit():
        return root_order(exponent.args[0]) * int(exponent.args[1].name)
    return exponent.value.denominator if exponent.op == "num" else 0
