"""Rewrites terms, under one choice of kinds, so that every node's shape follows from its arguments.

A fault is noted and the work goes on, so that choices can be ranked by how many faults they have.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from verify.sorts import evidence as known
from verify.sorts import normal, operations, statements
from verify.sorts.evidence import LEAVES, PASSES_ON, Evidence, Key, Kind, key
from verify.sorts.operations import as_column, is_zero
from verify.sorts.sizes import Sizes
from verify.terms import ONE, ZERO, Term, as_term, node, product, subterms, sym
from verify.terms.matrices import READ_OPS, Shape, has_matrices, matmul, shape_of, sides, transposed

_MINUS_ONE = as_term(-1)
_THREE = as_term(3)


class Fault(NamedTuple):
    """`parts` are as written. With `shapes`, they do not fit; without, this is not supported."""

    problem: str
    parts: tuple[Term, ...]
    shapes: tuple[Shape | None, ...] = ()


class Checker:
    def __init__(
        self, evidence: Evidence, kinds: Mapping[Key, Kind], layout: str, bare: frozenset[str]
    ) -> None:
        self.evidence = evidence
        self.kinds = kinds
        self.layout = layout
        self.bare = bare  # the symbols that occur other than as the whole exponent of a matrix
        self.sizes = Sizes()
        self.faults: list[Fault] = []
        self.doubts: list[str] = []
        self.shapes: dict[Key, Shape] = dict(evidence.shapes)
        self.entries: set[Key] = set()  # the families that are the entries of a matrix
        self._ranges: dict[Term, Term] = {}
        self._spanned: list[tuple[Term, Term]] = []  # a size, and the end of a sum over it

    def copy(self) -> Checker:
        """One that can go on to another term, and leave this one as it is."""
        other = copy(self)
        other.sizes = self.sizes.copy()
        other.faults, other.doubts, other._spanned = (
            [*self.faults],
            [*self.doubts],
            [*self._spanned],
        )
        other.shapes, other.entries = dict(self.shapes), set(self.entries)
        return other

    def typed(self, term: Term) -> Term:
        if term.op in LEAVES:
            return self._leaf(term)
        if not term.args or term.op == "density":
            return term
        if rule := _RULES.get(term.op):
            return rule(self, term)
        args = [self.typed(arg) for arg in term.args]
        if term.op not in PASSES_ON:
            is_a_value = term.op == "extremum" and not term.name.startswith("arg")
            has_any_range = is_a_value or term.op.endswith("_over") or term.op == "integral"
            counted = 1 if has_any_range else len(args)
            for written, arg in zip(term.args[:counted], args, strict=False):
                self.need_number(written, arg, "this is not supported for matrices")
        if term.op in ("sum_over", "integral_over", "integral", "antiderivative", "extremum"):
            args[1] = term.args[1]
        return term.with_args(args)

    def finished(self, terms: Sequence[Term]) -> list[Term]:
        """With every size known or named."""
        for size, _ in self._spanned:
            size = self.sizes.resolved(size)
            ends = {end for other, end in self._spanned if self.sizes.resolved(other) == size}
            if size.op == "hole" and len(ends) == 1:
                self.sizes.unify(size, ends.pop())
        return [self._with_sizes(term) for term in terms]

    def _with_sizes(self, term: Term) -> Term:
        if term.op in ("array", "identity", "zeros", "ones"):
            inside = map(self._with_sizes, term.args[:-2])
            return term.with_args([*inside, *map(self.sizes.named, term.args[-2:])])
        return term.with_args(map(self._with_sizes, term.args)) if term.args else term

    # Faults

    def unsupported(self, problem: str, *parts: Term) -> Term:
        self.faults.append(Fault(problem, parts))
        return ONE

    def misfit(self, problem: str, written: Sequence[Term], typed: Sequence[Term]) -> None:
        self.faults.append(Fault(problem, tuple(written), tuple(map(shape_of, typed))))

    def need_number(self, written: Term, typed: Term, problem: str) -> Term:
        return self.unsupported(problem, written) if shape_of(typed) else typed

    def _need_counts(self, parts: Iterable[Term]) -> None:
        for part in parts:
            kinds = {self.kinds.get(("sym", x), Kind.NUMBER) for x in part.free}
            if kinds - {Kind.NUMBER} or any(x.op in READ_OPS for x in subterms(part)):
                self.unsupported("an index or a size is a matrix", part)

    def need_square(self, written: Term, typed: Term, what: str) -> None:
        if not self.sizes.unify(*sides(typed)):
            self.misfit(f"it has no {what}", [written], [typed])

    def need_column(self, written: Term, typed: Term) -> Term:
        if shape_of(typed) is None or sides(typed)[1] != ONE:
            self.unsupported("this is supported only for a column", written)
            return node("zeros", self.sizes.hole(), ONE)
        return typed

    def alike(self, written: Sequence[Term], problem: str) -> list[Term]:
        """Operands that must have one shape. A zero takes the shape of the others."""
        typed = [None if is_zero(part) else self.typed(part) for part in written]
        first = next((at for at, part in enumerate(typed) if part and shape_of(part)), None)
        if first is None:
            return [part or ZERO for part in typed]
        model = typed[first] or ZERO
        shape = sides(model)
        fitted = []
        for at, part in enumerate(typed):
            if part and not (shape_of(part) and all(map(self.sizes.unify, shape, sides(part)))):
                pair = sorted([(first, model), (at, part)], key=lambda each: each[0])
                self.misfit(problem, [written[at] for at, _ in pair], [p for _, p in pair])
                part = None
            fitted.append(part or node("zeros", *shape))
        return fitted

    # Leaves

    def _leaf(self, leaf: Term) -> Term:
        if entry := known.constant_entry(leaf):
            size = leaf.args[0] if len(leaf.args) == 1 else self.sizes.hole()
            return node("zeros" if entry == "0" else "ones", size, ONE)
        kind = self.kinds.get(key(leaf), Kind.NUMBER)
        self._need_counts(leaf.args if leaf.op == "index" else self.shapes.get(key(leaf), ()))
        if kind is Kind.IDENTITY:
            (size,) = known.identity_size(leaf) or (self.sizes.hole(),)
            return Term("identity", (size, size), span=leaf.span)
        if normal.is_density(leaf):
            parts = statements.normal_parts(self, *leaf.args)
            if any(map(has_matrices, parts := parts or [*map(self.typed, leaf.args)])):
                return normal.density(*parts)
        if leaf.op == "call":
            is_matrix = self.kinds.get(("sym", leaf.name)) is Kind.MATRIX
            if is_matrix and len(leaf.args) == 1 and shape_of(self.typed(leaf.args[0])):
                return self._product(node("mul", sym(leaf.name), *leaf.args))
            leaf = leaf.with_args(map(self.typed, leaf.args))
        if leaf.op == "index" and (of_a_member := self._as_entry_of_a_member(leaf)):
            return of_a_member
        if kind is Kind.NUMBER:
            return self._as_entry(leaf) or leaf
        return self._array(leaf, kind)

    def _as_entry_of_a_member(self, leaf: Term) -> Term | None:
        """x_{nd} beside a vector x_n."""
        for name in whole_names(leaf.name, 1):
            member = Term("index", leaf.args[:-1], name)
            is_met = (name, len(member.args)) in self.evidence.families
            if is_met and self.kinds.get(key(member)) is Kind.COLUMN:
                self.entries.add(key(leaf))
                return self._entry_of(self._array(member, Kind.COLUMN), leaf.args[-1:])
        return None

    def _array(self, leaf: Term, kind: Kind) -> Term:
        if key(leaf) not in self.shapes:
            columns = ONE if kind is Kind.COLUMN else self.sizes.hole()
            self.shapes[key(leaf)] = self.sizes.hole(), columns
        if (shape := self.shapes[key(leaf)]) == (ONE, ONE):
            return leaf
        field = "C" if key(leaf) in self.evidence.complex else "R"
        return Term("array", (leaf, *shape), field, leaf.span)

    def _as_entry(self, leaf: Term) -> Term | None:
        """x_i beside a vector x, and a_{ij} beside a matrix A."""
        name, indices = leaf.name, leaf.args
        if numbered := leaf.op == "sym" and re.fullmatch(r"(.+)_\{?([1-9]),?([1-9])?\}?", name):
            name, indices = numbered[1], tuple(as_term(int(d)) for d in numbered.groups()[1:] if d)
        elif leaf.op != "index" or len(indices) > 2:
            return None
        for spelled in whole_names(name, len(indices)):
            kind = self.kinds.get(("sym", spelled), Kind.NUMBER)
            if kind in (Kind.COLUMN, Kind.MATRIX) and ("sym", spelled) not in self.evidence.guessed:
                whole = self._array(sym(spelled), kind)
                if shape_of(whole) and (ONE in sides(whole)) == (len(indices) == 1):
                    self.entries.add(key(leaf))
                    return self._entry_of(whole, indices)
        return None

    def _entry_of(self, whole: Term, indices: Sequence[Term]) -> Term:
        shape = sides(whole)
        self._need_counts(indices)
        if len(indices) == 1:
            indices = [ONE, indices[0]] if shape[0] == ONE else [indices[0], ONE]
        ranged = zip(shape, indices, strict=True)
        self._spanned += [(size, self._ranges[i]) for size, i in ranged if i in self._ranges]
        return node("entry", whole, *indices)

    def _entry(self, term: Term) -> Term:
        whole, indices = self.typed(term.args[0]), term.args[1:]
        if term.op == "fn":  # (Ax)_i is read as a rising factorial
            if not shape_of(whole):
                return term.with_args([whole, self.typed(indices[0])])
            indices = indices[0].args if indices[0].op == "mul" else indices
        if not shape_of(whole) and all(index == ONE for index in indices):
            return whole
        if (
            not shape_of(whole)
            or len(indices) > 2
            or not (len(indices) == 2 or ONE in sides(whole))
        ):
            return self.unsupported("these indices do not pick out an entry", term.args[0])
        return self._entry_of(whole, indices)

    # Arithmetic

    def _add(self, term: Term) -> Term:
        return term.with_args(self.alike(term.args, "they cannot be added"))

    def _linear(self, term: Term) -> Term:
        """Negation, sums and expectations have the shape of what they apply to."""
        outer = self._ranges
        if term.op == "sum" and term.args[2] == ONE and term.args[3].op in ("sym", "num"):
            self._ranges = {**outer, term.args[1]: term.args[3]}
        body = self.typed(term.args[0])
        self._ranges = outer
        self._need_counts(term.args[1:] if term.op == "sum" else ())
        if term.op == "sum_over" and shape_of(self.typed(term.args[1])):
            self.doubts.append("it sums over the values of a vector")
        return term.with_args([body, *term.args[1:]])

    def _product(self, term: Term) -> Term:
        if term.op == "cross" and (cross := self._cross(term)):
            return cross
        numbers: list[Term] = []
        runs: list[list[tuple[Term, Term]]] = []  # one that starts with a row may end as a number
        for written in term.args:
            factor = self.typed(written)
            while factor.op == "scale":
                numbers.append(factor.args[0])
                factor = factor.args[1]
            if not shape_of(factor):
                numbers.append(factor)
                continue
            self._extend(runs, written, factor, term.op == "dot")
            if (sides(runs[-1][0][1])[0], sides(factor)[1]) == (ONE, ONE):
                numbers.append(node("trace", matmul(*(each for _, each in runs.pop()))))
        if not runs:
            return Term("mul", tuple(numbers), span=term.span) if numbers[1:] else numbers[0]
        if len(runs) > 1:
            pair = runs[0][-1], runs[1][0]
            self.misfit("they cannot be multiplied", *zip(*pair, strict=True))
        matrix = matmul(*(each for _, each in runs[0]))
        return node("scale", product(numbers), matrix) if numbers else matrix

    def _extend(
        self, runs: list[list[tuple[Term, Term]]], written: Term, factor: Term, is_dotted: bool
    ) -> None:
        rows, columns = sides(factor)
        inner = sides(runs[-1][-1][1])[1] if runs else None
        if inner is None or (rows == ONE and inner != ONE):
            runs.append([])
        elif is_dotted and inner == columns == ONE:  # u · v
            row = transposed(matmul(*(each for _, each in runs[-1])))
            runs[-1] = [(runs[-1][-1][0], row)]
            return self._extend(runs, written, factor, False)
        elif not self.sizes.unify(inner, rows):
            pair = runs[-1][-1], (written, factor)
            self.misfit("they cannot be multiplied", *zip(*pair, strict=True))
        runs[-1].append((written, factor))
        return None

    def _cross(self, term: Term) -> Term | None:
        factors = [self.typed(arg) for arg in term.args]
        if not all(shape_of(factor) and sides(factor)[1] == ONE for factor in factors):
            return None
        if not all(self.sizes.unify(sides(factor)[0], _THREE) for factor in factors):
            self.misfit("a cross product needs vectors of length 3", term.args, factors)
        return node("cross", *factors)

    def _quotient(self, term: Term) -> Term:
        above, below = map(self.typed, term.args)
        below = self.need_number(term.args[1], below, "one cannot divide by a matrix")
        if shape_of(above):
            return node("scale", ONE / below, above)
        return term.with_args([above, below])

    def _power(self, term: Term) -> Term:
        base, exponent = self.typed(term.args[0]), term.args[1]
        mark = exponent.args[0] if exponent.op == "neg" else exponent
        if shape_of(base) and mark.op == "sym" and self._marks_a_transpose(mark.name):
            base = operations.adjoint(self, base) if mark.name == "H" else transposed(base)
            if mark is exponent:
                return base
            exponent = _MINUS_ONE
        exponent = self.need_number(exponent, self.typed(exponent), "an exponent is a matrix")
        if not shape_of(base):
            return term.with_args([base, exponent])
        if ONE in sides(base):
            self.unsupported("a power of a vector is not supported", term.args[0])
            return base
        self.need_square(term.args[0], base, "inverse" if exponent == _MINUS_ONE else "powers")
        return node("inverse", base) if exponent == _MINUS_ONE else node("power", base, exponent)

    def _marks_a_transpose(self, letter: str) -> bool:
        if letter == "t" and letter not in self.bare:
            self.doubts.append("the t may be a power and not a transpose")
            return True
        return letter == "T" or (letter == "H" and letter not in self.bare)

    def _function(self, term: Term) -> Term:
        if term.name == "rising":
            return self._entry(term)
        args = [self.typed(arg) for arg in term.args]
        if not any(map(shape_of, args)):
            return term.with_args(args)
        if len(args) == 1 and term.name == "abs":
            if ONE in sides(args[0]):
                return node("norm", as_column(args[0]), name="2")
            self.need_square(term.args[0], args[0], "determinant")
            return node("determinant", args[0])
        if len(args) == 1 and sides(args[0])[1] == ONE:
            return node("entrywise", args[0], name=term.name)
        return self.unsupported("this function of a matrix is not supported", *term.args)


_RULES: dict[str, Callable[[Checker, Term], Term]] = {
    "add": Checker._add,
    **dict.fromkeys(
        ("neg", "sum", "sum_over", "expect", "given", "under", "total"), Checker._linear
    ),
    **dict.fromkeys(("mul", "dot", "cross"), Checker._product),
    "div": Checker._quotient,
    "pow": Checker._power,
    "fn": Checker._function,
    "entry": Checker._entry,
    **operations.RULES,
    **statements.RULES,
}


def whole_names(name: str, indices: int) -> list[str]:
    """What the vector or matrix whose entries have this name may be called."""
    bold = r"\boldsymbol" if name.startswith("\\") else r"\mathbf"
    letters = [name, name.upper()] if indices == 2 and len(name) == 1 else [name]
    return [each for x in letters for each in (x, rf"{bold}{{{x}}}", rf"\vec{{{x}}}")]
