"""Telling definitions from other equations, and putting their bodies in place of their names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verify.engine import families, in_range, ranges
from verify.engine.averaging import RandomLetters, averaged, not_averaged
from verify.engine.implication import follows
from verify.proof import Theorem, prove
from verify.results import Code, Fact, StepWarning
from verify.terms import (
    BINDERS,
    MOMENTS,
    ORDERS,
    RUNNING_LETTERS,
    Term,
    contains,
    fresh,
    is_unknown_moment,
    match,
    node,
    rel,
    substitute,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import stem_of
from verify.terms.analysis.nodes import functions_in
from verify.terms.complexes import is_complex, is_holomorphic
from verify.terms.text import to_text

MOST_NODES = 20_000
_SEALED = "#mean."  # before a random letter in a moment, so that no binder or slot can take it


class Unclear(Exception):
    """The claim cannot be given one meaning; the message says why."""

    def __init__(
        self, message: str, code: Code = Code.AMBIGUOUS, warning: StepWarning | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.warning = warning


@dataclass(frozen=True)
class Definition:
    head: Term
    slots: frozenset[str]  # the head's symbols that stand for anything
    body: Term
    fact: Fact
    ties: tuple[Term, ...] = ()  # between its indices, as i ≠ j
    limits: tuple[Term, ...] = ()  # on its slots, as n ≥ 2 beside a_n = 1/n
    extent: tuple[Term, ...] = ()  # likewise beside a_n = b_n, where a letter may be taken to fit

    def covers(self, values: dict[str, Term], bound: frozenset[str]) -> bool:
        known = [tie for tie in self.ties if bound.isdisjoint(tie.free)]
        return all(
            isinstance(prove(substitute(t, values), known, work=100), Theorem) for t in self.ties
        )

    def passes_on(self, need: Term) -> bool:
        """Whether what the body needs says no more as a fact of its own than it did here."""
        if self.head.op not in ("call", "index"):
            return self.head.op == "sym" and bool(need.free)
        applied = (part for part in subterms(need) if part.op in ("call", "index"))
        general = frozenset().union(*(part.free for part in applied))
        is_whole_family = self.head.op == "index" and not (self.ties or self.limits or self.extent)
        running = self.slots if is_whole_family else frozenset()
        return general <= running and self.slots.isdisjoint(names_in(need))


class Definitions:
    def __init__(self, *, follow_binders: bool = True) -> None:
        # With y = x², `d/dx y` differentiates x²; in the other reading y is held fixed.
        self.follow_binders = follow_binders
        self.met_choice = False
        self.constants: frozenset[str] = frozenset()  # QᵀQ = I does not define I
        self.ranges: list[Term] = []  # the facts on plain symbols, but for equations
        self.index_ranges: list[Term] = []  # those on letters that stand only in subscripts
        self.premises: list[Term] = []  # of the claim, which may speak of an index
        self.complexes: frozenset[str] = frozenset()  # the names that are not real
        self.random = RandomLetters()
        self.conditions: list[Term] = []  # that keep each use within its definition's range
        self.used: dict[Fact, None] = {}
        self.used_under_binders: set[Fact] = set()
        self._binders: list[Term] = []  # around the term that is being unfolded
        self._by_head: dict[tuple[str, str], list[Definition]] = {}
        self._nodes = 0

    def __iter__(self) -> Iterator[Definition]:
        return (definition for found in self._by_head.values() for definition in found)

    def adopt(
        self,
        equation: Term,
        fact: Fact,
        restricted: frozenset[str],
        ties: tuple[Term, ...] = (),
        fixed: frozenset[str] = frozenset(),
    ) -> Term | None:
        """Take the equation as a definition, if one side is a new name; return that side.

        The `fixed` letters have values, and it holds only at those.
        """
        sides = [equation.args, equation.args[::-1]]
        for head, body in sorted(sides, key=lambda pair: not _is_named(pair[0])):
            if not _is_named(head) or head.name in self.constants or self._is_defined(head):
                continue
            slots = frozenset() if fact.particular else _slots(head) - fixed
            if fixed:
                head = head.with_args(self.peek(x) if x.name in fixed else x for x in head.args)
                if head.op != "call" or self._is_defined(head):
                    continue
            if head.op in ("call", "derivative") and slots.isdisjoint(body.free):
                # F(m) = 1/2 gives one value, and f(x) = 1 gives all of them.
                if slots & restricted or slots.isdisjoint(RUNNING_LETTERS):
                    if not contains(body, "index"):
                        slots = frozenset()
            if _is_at_a_point(head, body, is_defining=equation.style == ":="):
                slots = frozenset()
            if head.op not in ("sym", "index", "call") and self.peek(head) != head:
                continue
            unfolded = self.peek(body)
            if not _mentions(unfolded, head) and not _free_indices(unfolded) - slots - head.free:
                limits = ranges.limits_of(slots, body, self.ranges)
                extent = ranges.limits_of(slots, body, self.index_ranges)
                self._by_head.setdefault((head.op, head.name), []).append(
                    Definition(head, slots, body, fact, ties, limits, extent)
                )
                return head
        return None

    def _is_defined(self, head: Term) -> bool:
        conditions, found = self.conditions, self._find(head, frozenset())
        self.conditions = conditions
        return found is not None

    def missed(self, terms: list[Term]) -> list[Definition]:
        """Those that give only some values of a family or function that is still in the terms."""
        left = {p.name for term in terms for p in subterms(term) if p.op in ("call", "index")}
        return [
            definition
            for definition in self
            if definition.head.op in ("call", "index", "derivative")
            if any(p.op in ("call", "index") and p.name in left for p in _spine(definition.head))
            or (
                definition.head.op == "derivative"
                and not left.isdisjoint(unknowns(definition.body))
            )
        ]

    def requirements(self) -> list[tuple[Term, Fact]]:
        """y = log x says that x > 0, and that would be lost with y."""
        return [(need, d.fact) for d in self for need in self.needs(d) if d.passes_on(need)]

    def needs(self, definition: Definition) -> Iterator[Term]:
        """What its body needs in order to have a value."""
        return filter(unknowns, _domain(self.peek(definition.body)))

    def instances(
        self, fact: Term, restricted: frozenset[str], stated: Sequence[Term]
    ) -> Iterator[Term]:
        """With x_1 = a, the fact x_i > 0 says that a > 0, and that would be lost with x_1."""
        for pattern in dict.fromkeys(p for p in subterms(fact) if p.op in ("index", "call")):
            slots = _slots(pattern) & fact.free - restricted
            slots &= RUNNING_LETTERS if pattern.op == "call" else slots
            for definition in self._by_head.get((pattern.op, pattern.name), ()):
                if not definition.slots and (values := match(pattern, definition.head, slots)):
                    if not families.excludes(fact, values, stated):
                        yield self.peek(substitute(fact, values))

    def behind(self, facts: list[Fact]) -> list[Fact]:
        """The definitions of the names in these facts, and of the names in those."""
        names = set().union(*(unknowns(fact.term) for fact in facts))
        left = list(self)
        reached: list[Definition] = []
        while near := [d for d in left if not names.isdisjoint(unknowns(d.head) - d.slots)]:
            names.update(*(unknowns(d.body) - d.slots for d in near))
            left, reached = [d for d in left if d not in near], reached + near
        return [definition.fact for definition in reached]

    def peek(self, term: Term) -> Term:
        """Unfold without noting what was used."""
        noted = dict(self.used), self.met_choice, self.conditions
        try:
            return self.unfold(term)
        finally:
            self.used, self.met_choice, self.conditions = noted

    def unfold(self, term: Term) -> Term:
        self._nodes, self._binders = 0, []
        if not self._by_head:
            return term
        opened = self._unfold(term, frozenset())
        # Substitution renames the binders that are in the way.
        letters = {_SEALED + name: sym(name) for name in self.random.certain}
        self.conditions = [substitute(each, letters) for each in self.conditions]
        return substitute(opened, letters)

    def _find(self, term: Term, bound: frozenset[str]) -> tuple[Definition, dict[str, Term]] | None:
        for definition in self._by_head.get((term.op, term.name), ()):
            if bound.isdisjoint(definition.head.free - definition.slots):
                values = match(definition.head, term, definition.slots)
                if values and any(value.op in ("rel", "run") for value in values.values()):
                    continue  # p(x) says nothing of p(W = 1), nor of p(x_1, ..., x_n)
                if values is None or not definition.covers(values, bound):
                    continue
                if self._leaves_the_reals(definition, values, bound):
                    continue
                if self._is_in_range(definition, values):
                    return definition, values
        return None

    def _leaves_the_reals(
        self, definition: Definition, values: dict[str, Term], bound: frozenset[str]
    ) -> bool:
        """Beside x ∈ ℝ or x > 0, f(x) = |x| says nothing of f(i)."""
        if definition.head.op == "index":
            return False
        facts = (f for f in self.ranges if f.name in ORDERS or f.name == "in")
        real = {x.name for f in facts for x in f.args if x.op == "sym"} - self.complexes
        put_in = (self._unfold(values[slot], bound) for slot in real & values.keys())
        return any(is_complex(value, self.complexes - bound) for value in put_in)

    def _is_in_range(self, definition: Definition, values: dict[str, Term]) -> bool:
        """If it is so only on conditions, these are noted."""
        if not definition.limits and not definition.extent:
            return True
        conditions = list(self.conditions)
        bound = frozenset(binder.args[1].name for binder in self._binders)
        numbers = {d.head.name: d.body for d in self if d.head.op == "sym" and not unknowns(d.body)}
        numbers = ranges.numbers_in(self.index_ranges) | numbers
        values = {x: self._unfold(v, bound) for x, v in values.items()}
        letters = frozenset().union(*(value.free for value in values.values())) - bound
        stated = [substitute(each, numbers) for each in (*self.ranges, *self.index_ranges)]
        has_its_ends = self._has_its_ends(definition)
        for limit in (*definition.limits, *definition.extent):
            need, known = substitute(limit, numbers | values), [*stated, *conditions]
            more = in_range.unmet(need, self._binders, known, has_its_ends=has_its_ends)
            if more is None:
                return False
            is_parity = limit.name in ("in", "=") and limit.args[0].op != "sym"
            if limit not in definition.limits and not is_parity:
                said = [*stated, *self.premises]
                more = [each for each in more if not in_range.is_taken_as_met(each, letters, said)]
            conditions += more
        self.conditions = list(dict.fromkeys([*self.conditions, *conditions]))
        return True

    def _has_its_ends(self, definition: Definition) -> bool:
        """Whether it may be taken at the ends of its range: no other definition disagrees."""
        head = definition.head

        def agrees(other: Definition) -> bool:
            values = None if other.slots else match(head, other.head, definition.slots)
            if values is None:
                return not other.slots or functions_in(head) != functions_in(other.head)
            return follows(rel(substitute(definition.body, values), "=", other.body), ())

        others = (d for d in self._by_head[head.op, head.name] if d is not definition)
        return head.op != "index" and all(map(agrees, others))

    def _unfold(self, term: Term, bound: frozenset[str]) -> Term:
        self._nodes += 1
        if self._nodes > MOST_NODES:
            raise Unclear(
                f"its definitions unfold past the limit of {MOST_NODES:,} symbols", Code.LIMIT
            )
        if found := self._find(term, bound):
            definition, values = found
            self.used[definition.fact] = None
            if self._binders:
                self.used_under_binders.add(definition.fact)
            body = definition.body
            if any(
                value.name != slot and any(self._reaches(slot)) for slot, value in values.items()
            ):
                # With y = x² and f(x) = y + 1, the argument of f reaches into y.
                opened = self._unfold(body, bound | values.keys())
                if opened != body and opened.free & values.keys():
                    self.met_choice = True
                    body = opened if self.follow_binders else body
            if self._changes_a_law(body, values):
                raise Unclear(f"{to_text(term)} may be a value of a function, or another mean")
            if self._lacks_a_derivative(body, values, bound):
                raise Unclear(f"{to_text(definition.head)} may have no complex derivative")
            if self._is_captured(body, values, bound):
                raise Unclear(f"{to_text(term)} puts a random variable inside another mean")
            return self._unfold(self._sealed(substitute(body, values), bound), bound)
        if term.op in BINDERS:
            return self._binder(term, bound)
        if not term.args:
            return term
        if term.op in MOMENTS and (own := bound & self.random.certain - term.free):
            return self._averaging(term, own, bound)  # They may be behind a name in it.
        changed = term.with_args([self._unfold(arg, bound) for arg in term.args])
        # F(x) may be known at the value that x turns out to have.
        return self._unfold(changed, bound) if self._find(changed, bound) else changed

    def _changes_a_law(self, body: Term, values: dict[str, Term]) -> bool:
        """With h(Y) = E[X | Y], h(Z) is not E[X | Z]. With g(X) = X − E[X], g(3) need not be 0."""
        changed = {slot for slot, value in values.items() if value != sym(slot)}
        numbers = {slot for slot in changed if not self.random.is_random(values[slot])}
        in_both_roles = self.random.averaged_in(body) & not_averaged(body)
        return bool(changed & self.random.conditioned_on(body) or numbers & in_both_roles)

    def _lacks_a_derivative(
        self, body: Term, values: dict[str, Term], bound: frozenset[str]
    ) -> bool:
        """Beside z ∈ ℂ and f(z) = |z|², f'(1) is not the derivative along the real line."""
        moving = {b.args[1] for b in self._binders if b.style == "prime"}
        slots = (slot for slot in self.complexes & values.keys() if values[slot] in moving)
        return not all(is_holomorphic(self._unfold(body, bound | {z}), z) for z in slots)

    def _is_captured(self, body: Term, values: dict[str, Term], bound: frozenset[str]) -> bool:
        """With F(x) = P(X ≤ x), F(X) is not P(X ≤ X)."""
        moments = (part for part in subterms(body) if part.op in MOMENTS)
        slots = {x for moment in moments for x in self.random.parameters(moment, values.keys())}
        put_in = {slot: self._unfold(values[slot], bound) for slot in sorted(slots)}
        return any(x != sym(slot) and self.random.is_random(x) for slot, x in put_in.items())

    def _sealed(self, body: Term, bound: frozenset[str]) -> Term:
        """With μ = E[x], the x of ∫ (x − μ) dx is not the one in μ."""
        if bound.isdisjoint(self.random.possible) or not contains(body, *MOMENTS):
            return body
        if body.op not in MOMENTS:
            inside = bound - {body.args[1].name} if body.op in BINDERS else bound
            return body.with_args(self._sealed(arg, inside) for arg in body.args)
        return self._averaging(body, bound & self.random.possible, bound)

    def _averaging(self, moment: Term, letters: frozenset[str], bound: frozenset[str]) -> Term:
        """Unfold it as if these random letters were not bound, and seal them."""
        own, binders = averaged(moment, letters), self._binders
        self._binders = [binder for binder in binders if binder.args[1].name not in own]
        opened = self._unfold(moment, bound - own)
        self._binders = binders
        own = averaged(opened, own) if opened.op in MOMENTS else own
        if unsure := own & opened.free - self.random.certain:
            raise Unclear(f"it is not clear whether {to_text(sym(min(unsure)))} is random")
        return substitute(opened, {name: sym(_SEALED + name) for name in own})

    def _binder(self, term: Term, bound: frozenset[str]) -> Term:
        body, variable, *rest = term.args
        outside = [self._unfold(arg, bound) for arg in rest]
        term, following = self._from_inside(term.with_args([body, variable, *outside]), bound)
        if term.style == "element" and rest[0].name in self._brought_in(body, following):
            self.met_choice = True  # With s = Σ x_k, ∂/∂x_j moves s.
            if self.follow_binders:
                return node("by_element", substitute(following, {variable.name: rest[0]}), rest[0])
        if following == body or not any(self._reaches(variable.name)):
            return term.with_args([following, variable, *outside])
        other = fresh(variable.name + "'", following.free | body.free)
        renamed = term.with_args([substitute(body, {variable.name: other}), other, *outside])
        fixed = self._inside(renamed, bound)
        if term.style == "prime" and contains(body, "call"):  # f'(a) moves no a inside f
            return term.with_args([fixed, other, *outside])
        self.met_choice |= variable.name in fixed.free
        if self.follow_binders or variable.name not in fixed.free:
            return term.with_args([following, variable, *outside])
        return term.with_args([fixed, other, *outside])

    def _brought_in(self, body: Term, opened: Term) -> frozenset[str]:
        """The names that unfolding added, but for those that a mean averages out."""
        means = self.random.averaged_in(opened) & self.random.certain - not_averaged(opened)
        return unknowns(opened) - unknowns(body) - means

    def _from_inside(self, binder: Term, bound: frozenset[str]) -> tuple[Term, Term]:
        """The binder and its unfolded body. At an end of a range, one side must suit all uses."""
        before = self.conditions
        body = self._inside(binder, bound)
        after = self.conditions
        limited = [d for d in self if d.limits and d.head.op != "index"]
        names = set().union(*(functions_in(d.head) for d in limited))
        is_at_an_end = not names.isdisjoint(functions_in(body))
        if (is_at_an_end or after != before) and all(map(self._has_its_ends, limited)):
            for side in in_range.sides_of(binder):
                self.conditions = before
                sided = self._inside(side, bound)
                if self.conditions == before and names.isdisjoint(functions_in(sided)):
                    return side if is_at_an_end and binder.op == "limit" else binder, sided
        self.conditions = after
        return binder, body

    def _inside(self, binder: Term, bound: frozenset[str]) -> Term:
        self._binders.append(binder)
        body = self._unfold(binder.args[0], bound | {binder.args[1].name})
        self._binders.pop()
        return body

    def _reaches(self, name: str) -> list[bool]:
        return [name in d.body.free - d.slots for d in self]


def unfolded(term: Term, definitions: Iterable[Fact]) -> Term:
    """The term with the names defined here written out. Raises Unclear past the limit of size."""
    known, facts = Definitions(), list(definitions)
    known.random = RandomLetters.of(term, [fact.term for fact in facts])
    for fact in facts:
        known.adopt(fact.term, fact, frozenset())
    return known.unfold(term)


def _is_at_a_point(head: Term, body: Term, *, is_defining: bool) -> bool:
    """f(x₀) = 2x₀ speaks of one point, f(c) = c of a fixed point, and f(a) = g(a) of a crossing."""
    if head.op != "call" or len(head.args) != 1 or head.args[0].op != "sym":
        return False
    letter = head.args[0].name
    is_marked = stem_of(letter) != letter and stem_of(letter) in RUNNING_LETTERS - {"p", "w"}
    is_crossing = body.op == "call" and body.args == head.args and not is_defining
    return is_marked or ((body == head.args[0] or is_crossing) and letter not in RUNNING_LETTERS)


def _spine(head: Term) -> list[Term]:
    return [head, *_spine(head.args[0])] if head.op == "derivative" else [head]


def _domain(term: Term) -> Iterator[Term]:
    if term.op in BINDERS or term.op in MOMENTS or term.op == "cases":
        return
    if term.op == "div":
        yield rel(term.args[1], "!=", 0)
    elif term.op == "fn" and term.name in ("log", "sqrt"):
        yield rel(term.args[0], ">" if term.name == "log" else ">=", 0)
    elif term.op == "fn" and term.name in ("arcsin", "arccos"):
        yield from (rel(term.args[0], ">=", -1), rel(term.args[0], "<=", 1))
    for arg in term.args:
        yield from _domain(arg)


def _is_named(term: Term) -> bool:
    if term.op == "derivative":
        return term.args[0].op == "call" or (
            term.args[0].op == "derivative" and _is_named(term.args[0])
        )
    return term.op in ("sym", "index", "call") or term.op in MOMENTS


def _slots(head: Term) -> frozenset[str]:
    if head.op == "derivative":
        return head.free if head.args[2].op == "sym" else frozenset()
    if head.op in MOMENTS:
        return _free_indices(head)
    if is_unknown_moment(head):
        return frozenset()  # E[x|y] = m says nothing of E[x²|y].
    return frozenset(arg.name for arg in head.args if arg.op == "sym")


def _free_indices(term: Term) -> frozenset[str]:
    indices = (arg for part in subterms(term) if part.op == "index" for arg in part.args)
    return frozenset(arg.name for arg in indices if arg.op == "sym") & term.free


def _mentions(body: Term, head: Term) -> bool:
    if head.op == "sym":
        return head.name in body.free
    if head.op in MOMENTS:
        return contains(body, *MOMENTS)
    head = _spine(head)[-1]
    return any(p.name == head.name and p.op == head.op for p in subterms(body))


@lru_cache(maxsize=1024)
def names_in(fact: Term) -> frozenset[str]:
    """What a fact is about. The index of `x_i > 0` is not part of that."""
    return unknowns(fact) - (_free_indices(fact) - _outside_indices(fact))


def _outside_indices(term: Term) -> frozenset[str]:
    if term.op in ("sym", "index"):
        return term.free if term.op == "sym" else frozenset()
    return frozenset().union(*map(_outside_indices, term.args))
