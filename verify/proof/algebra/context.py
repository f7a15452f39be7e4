"""What is known at one place in a proof, and the ledger of what the proof has used."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.proof.algebra.forms import INFINITY, Atom, Change, Exponent, Factor, Form, as_form
from verify.proof.algebra.showing import lettered, to_term
from verify.proof.work import spend
from verify.terms import Term, substitute
from verify.terms.lemma import Identity

Requirement = tuple[Form, str]  # the form is ">" 0, ">=" 0, "!=" 0 or an "integer"
Bounds = list[tuple[Form, bool]]  # each with whether it is strict


class Undefined(Exception):
    """A side has no value anywhere under the facts in force."""


@dataclass
class Ledger:
    """Dictionaries serve as ordered sets, so that no verdict depends on hashing."""

    rules: dict[str, None] = field(default_factory=dict)
    discharged: dict[tuple[str, str], tuple[Term, ...]] = field(default_factory=dict)
    # What the side being read needs in order to be defined, and is not known to hold.
    domain: dict[Requirement, None] = field(default_factory=dict)
    # Divisors that a rule brought in. The claim must be proved apart where they vanish.
    introduced: dict[Form, None] = field(default_factory=dict)
    # Taken on trust about unknown functions, which makes the proof conditional.
    assumed: dict[Term, None] = field(default_factory=dict)
    # Hints for another attempt: facts that a rule lacked, and signs to split cases on.
    unmet: dict[Requirement, None] = field(default_factory=dict)
    splits: dict[Form, None] = field(default_factory=dict)
    halves: dict[Form, None] = field(default_factory=dict)  # integers, or half way between two
    met_binder: bool = False
    refused: list[Form] | None = None  # while a fact is read: the divisors that it was denied
    depth: int = 0

    def absorb(self, other: Ledger) -> None:
        for name, entries in vars(other).items():
            if isinstance(entries, dict):
                vars(self)[name].update(entries)
        self.met_binder |= other.met_binder


@dataclass(frozen=True)
class Randomness:
    names: frozenset[str] = frozenset()
    independent: tuple[tuple[Term, ...], ...] = ()
    identical: tuple[tuple[Term, ...], ...] = ()
    laws: tuple[Term, ...] = ()


_SCOPED: tuple[str, ...] = (
    "instances",
    "positive",
    "nonzero",
    "zeros",
    "integers",
    "rewrites",
    "values",
)
_SCOPED += ("ranges", "near", "approaching", "cache")


class Methods(NamedTuple):
    """Formulas nest, so a low rule meets what only a higher one knows: the sign of a sum may hang
    on an integral inside it. These are all such calls upward; `verify.proof.methods` binds them."""

    normal: Callable[[Context, Term], Form]
    end: Callable[[Context, Term], Form]  # the same for the end of a range, which may be infinite
    holds: Callable[[Context, Form, str], bool]  # by any argument, where `signs.holds` has few
    rebuilt_power: Callable[[Context, Atom, Exponent, Change], Form]
    intrinsic_sign: Callable[[Context, Atom], int]
    intrinsic_bounds: Callable[[Context, Factor], tuple[Bounds, Bounds]]
    same_sign: Callable[[Context, Form], Iterator[Form]]
    opened: Callable[[Context, Atom], tuple[Context, Atom, Form]]
    derivative: Callable[[Context, Form, Atom], Form]
    totals: Mapping[str, Callable[[Context, Context, Atom, Form, Form, Form], Form]]  # by binder


class Context:
    def __init__(self, methods: Methods, *, evaluate: bool, lemmas: tuple[Identity, ...]) -> None:
        self.methods = methods
        self.ledger = Ledger()
        self.evaluate = evaluate  # replace sums and integrals by their closed forms
        self.lemmas = lemmas  # the user's own
        self.bare: Context | None = None  # on the outermost context: itself as it began
        self.smooth_unknowns = False  # the author differentiates them, so they are smooth
        self.randomness = Randomness()
        self.stated: list[tuple[Term, frozenset[str]]] = []  # facts, and the symbols they limit
        self.general: dict[str, list[Term]] = {}  # facts on every index or argument, by family
        self.instances: set[Atom] = set()  # whose general facts are in force
        self.positive: list[tuple[Form, bool]] = []  # forms >= 0, and whether strictly so
        self.nonzero: list[Form] = []
        self.zeros: list[Form] = []  # equations that could not be solved for an atom
        self.integers: set[Form] = set()
        self.rewrites: dict[Atom, Form] = {}
        self.values: dict[str, Form] = {}  # what the bound symbols of a term stand for
        self.ranges: dict[Atom, tuple[Form, ...]] = {}  # the open variables, outermost first
        self.near: dict[Atom, Form] = {}  # variables of differentiation, and their points
        self.approaching: dict[Atom, tuple[Form, int]] = {}  # variables of limits: point and side
        self.cache: dict[object, int] = {}  # signs, and series known to converge
        self.consulted: set[str] = set()  # whose ranges were looked up; shared with its children

    def normal(self, term: Term) -> Form:
        return self.methods.normal(self, term)

    def end(self, term: Term) -> Form:
        return self.methods.end(self, term)

    def holds(self, form: Form, relation: str) -> bool:
        return self.methods.holds(self, form, relation)

    def vanishes(self, form: Form) -> bool:
        return self.holds(form, "=")

    def child(self) -> Context:
        inner = object.__new__(Context)
        vars(inner).update(vars(self), **{name: vars(self)[name].copy() for name in _SCOPED})
        inner.bare = None
        return inner

    def with_variable(self, *ends: Form) -> tuple[Context, Atom]:
        """A context with one more variable, about which nothing is known yet."""
        spend(3)
        inner = self.child()
        # Inner variables sort first, both under these names and under their closed ones.
        variable = Atom("sym", f"${999 - len(self.ranges)}")
        inner.ranges[variable] = ends
        self.consulted.update(*[end.variables for end in ends])
        return inner, variable

    def with_range(self, low: Form, high: Form, *, whole: bool) -> tuple[Context, Atom]:
        """The variable is an integer from low to high, or a real strictly between them."""
        inner, variable = self.with_variable(low, high)
        if whole:
            inner.integers.add(as_form(variable))
        if low != -INFINITY:
            inner.positive.append((as_form(variable) - low, not whole))
        if high != INFINITY:
            inner.positive.append((high - as_form(variable), not whole))
        return inner, variable

    def evaluating(self) -> Context:
        other = self.child()
        other.evaluate = True
        return other

    def aside(self) -> Context:
        """A context for guessing: nothing done in it reaches the ledger."""
        other = self.child()
        other.ledger = Ledger()
        return other

    @contextmanager
    def without_new_divisors(self) -> Iterator[list[Form]]:
        """A fact holds where a rule's divisor vanishes too, so no rule may divide as it is read."""
        outer, self.ledger.refused = self.ledger.refused, []
        try:
            yield self.ledger.refused
        finally:
            self.ledger.refused = outer

    def learn_positive(self, form: Form, *, strictly: bool) -> None:
        self.consulted |= form.variables
        is_idle = form.number is not None and (form.number > 0 or not (form or strictly))
        if not is_idle and (form, strictly) not in self.positive:
            self.positive.append((form, strictly))
            self.cache.clear()

    def is_open(self, form: Form) -> bool:
        return not form.variables.isdisjoint(self.ranges)

    def use(self, rule: str, how: str = "", *evidence: Term) -> None:
        self.ledger.rules[rule] = None
        if how and (rule, how) not in self.ledger.discharged:
            counting = [str(x) for x in self.ranges if as_form(x) in self.integers]
            points = {str(x): to_term(point) for x, point in self.near.items()}
            shown = lettered(substitute(Term("and", evidence), points), counting).args
            self.ledger.discharged[rule, how] = shown

    def known(self, atom: Atom) -> Form:
        """The atom, or what an equation in force makes of it."""
        return self.rewrites[atom] if atom in self.rewrites else as_form(atom)
