"""The symbol table: what the page has said so far, indexed by what it mentions.

Only the latest few facts are kept for each name, so a look-up costs the same on any length of page.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count
from math import inf

from verify.documents.elaboration.names import Key, defined_by, is_name, mentions, subjects_of
from verify.documents.elaboration.scopes import Scope
from verify.documents.elaboration.survey import Survey
from verify.documents.rows import Chain, Side
from verify.results import MOST_FACTS, Fact
from verify.sorts import whole_names
from verify.terms import RUNNING_LETTERS, Term, conjuncts, subterms, unknowns

_KEPT = 6
_MOST_CONDITIONS = 24
_order = count()


@dataclass(eq=False)
class Binding:
    """A fact, with where it was stated and how long it lasts."""

    fact: Fact
    scope: Scope
    chain: Chain | None = None  # that stated it
    position: int = 0  # how many formulas with a relation came before it
    sentence: int = -1
    order: int = field(default_factory=lambda: next(_order))
    constrains: bool = False  # an equation that may restrict its symbols
    is_problem: bool = False  # an equation that was only set to be solved
    is_confined: bool = False  # the words limit it to some of its values
    hidden_by: Scope | None = None  # that of the fact which took its place
    outset: Fact | None = None  # the name's first value, if its chain went on to another

    @property
    def in_scope(self) -> bool:
        return self.scope.open and not (self.hidden_by and self.hidden_by.open)

    @property
    def name(self) -> Term:
        return self.fact.term.args[0]

    @property
    def key(self) -> Key:
        is_one_value = self.fact.particular and self.name.args and self.name.op != "pow"
        return self.name if is_one_value else defined_by(self.name)

    @property
    def value(self) -> Term:
        return self.fact.term.args[1]


@dataclass(eq=False)
class Calculation:
    """A chain of equalities, for a later display to pick up."""

    sides: list[Side]
    scope: Scope
    position: int
    is_general: bool  # False for a solution, an example or one case of several
    fact: Fact | None  # what was learnt from it


def _latest() -> deque[Binding]:
    return deque(maxlen=_KEPT)


class SymbolTable:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.position = 0
        self.independence_named = -inf  # the position at which the page last spoke of it
        self.declared: dict[str, list[Fact]] = defaultdict(list)  # by directives
        self._declared_terms: set[Term] = set()
        self.fixed: dict[Key, Binding] = {}  # what directives define
        self.conditions: dict[str, deque[Binding]] = defaultdict(lambda: deque(maxlen=2 * _KEPT))
        self.definitions: dict[Key, deque[Binding]] = defaultdict(_latest)
        self.functions: dict[str, deque[Binding]] = defaultdict(_latest)  # and their derivatives
        self.recurrences: dict[str, deque[Binding]] = defaultdict(_latest)
        self.equations: dict[Key, deque[Binding]] = defaultdict(_latest)
        self.calculations: dict[Term | str, deque[Calculation]] = defaultdict(
            lambda: deque(maxlen=3)
        )
        self.labelled: dict[str, list[Binding]] = defaultdict(list)
        self.restricted: dict[str, Binding] = {}  # by something that could not be used as a fact
        self.inequalities = _latest()  # stated, but not taken for facts
        self.likely_values: dict[str, Binding] = {}  # for θ: that of θ̂, or one still to be proved

    def bind(self, fact: Fact, scope: Scope, chain: Chain | None = None) -> Binding:
        return Binding(fact, scope, chain, self.position)

    def declare(self, term: Term, line: int | None) -> None:
        for part in conjuncts(term):
            fact = Fact(part, line, "" if line else "--assume")
            if part.name != "=" and part in self._declared_terms:
                continue
            self._declared_terms.add(part)
            if part.name == "=" and is_name(part.args[0]):
                self._fix(fact)
            for name in _borne_on(part) or [""]:
                self.declared[name].append(fact)

    def _fix(self, fact: Fact) -> None:
        """A function's later definition replaces its earlier one. f(a) = 1 is none."""
        binding = self.bind(fact, Scope("section"))
        old = self.fixed.get(binding.key)
        if old and binding.name.op == "call" and all(map(_is_for_all, (old, binding))):
            for name in _borne_on(old.fact.term):
                self.declared[name].remove(old.fact)
        self.fixed[binding.key] = binding

    def declared_for(self, names: Iterable[str]) -> list[Fact]:
        """The declared facts that bear on these names, directly or through one another.

        One more than the engine takes is enough to have it refuse the step.
        """
        pending = ["", *sorted(_with_wholes(names))]
        seen = set(pending)
        found: dict[Fact, None] = {}
        while pending:
            for fact in self.declared.get(pending.pop(), ()):
                if len(found) > MOST_FACTS:
                    break
                if fact not in found:
                    found[fact] = None
                    pending += (new := sorted(_with_wholes(unknowns(fact.term)) - seen))
                    seen.update(new)
        return sorted(found, key=lambda fact: fact.line or 0)

    def assume(self, binding: Binding) -> None:
        """A new range or sort for a symbol hides the old one."""
        term = binding.fact.term
        subjects, replaces = _subjects(term), _REPLACES.get(_kind(term), (_kind(term),))
        for name in subjects if _kind(term) in _SORTS else subjects_of(term):
            for old in self.conditions[name] if name in subjects else ():
                is_rival = _kind(old.fact.term) in replaces and _subjects(old.fact.term) == subjects
                if is_rival and old.in_scope and old.sentence != binding.sentence:
                    old.hidden_by = binding.scope
            self.conditions[name].append(binding)

    def forget(self, name: str, scope: Scope, sentence: int) -> None:
        """What earlier sentences said of a letter, once it is introduced anew."""
        ranges = (b for b in self.conditions.get(name, ()) if name in _subjects(b.fact.term))
        for old in (*ranges, *self.definitions.get(name, ())):
            if old.in_scope and old.sentence != sentence and _kind(old.fact.term) != "array":
                old.hidden_by = scope

    def is_array(self, symbol: Term) -> bool:
        known = self.conditions.get(symbol.name, ())
        return any(b.in_scope and _kind(b.fact.term) == "array" for b in known)

    def laws_of(self, variable: Term) -> set[Term]:
        """What stands after its `~`, in the facts in force."""
        facts = [binding.fact for binding in self.conditions_for([variable.name])]
        facts += self.declared_for([variable.name])
        return {f.term.args[1] for f in facts if f.term.name == "~" and f.term.args[0] == variable}

    def conditions_for(self, names: Collection[str]) -> list[Binding]:
        """Those in scope that bear on these names, directly or through one another."""
        found: dict[Binding, None] = {}
        pending = sorted(names)
        seen = set(pending)
        while pending and len(found) < _MOST_CONDITIONS:
            for binding in self.conditions.get(pending.pop(0), ()):
                if binding.in_scope:
                    found[binding] = None
                    pending += (new := sorted(subjects_of(binding.fact.term) - seen))
                    seen.update(new)
        return sorted(found, key=lambda binding: binding.order)

    def complex_wholes(self, names: Iterable[str]) -> list[Fact]:
        """The declarations of the complex vectors and matrices that these may be entries of."""
        wholes = {x for name in names for x in whole_names(name.partition("_")[0], 2)}
        stated = (b for name in sorted(wholes) for b in self.conditions.get(name, ()))
        arrays = (b.fact for b in stated if b.in_scope and _kind(b.fact.term) == "array")
        return [fact for fact in arrays if fact.term.args[-1].name == "C"]

    def former_conditions(self, names: Collection[str]) -> list[Fact]:
        """For each name that has no condition in scope, the last sign or range that it had."""
        found: dict[Binding, None] = {}
        for name in sorted(names):
            known = [b for b in self.conditions.get(name, ()) if _is_plain(b.fact.term, name)]
            if not any(binding.in_scope for binding in known):
                found |= {b: None for b in known if b.sentence == known[-1].sentence}
        return [binding.fact for binding in found]

    def former_laws(self, claim: Term) -> list[Fact]:
        """The last law of θ | X, where the claim has a moment of θ given X and none is in scope."""
        found = []
        for subject in dict.fromkeys(part for part in subterms(claim) if part.op == "given"):
            known = self.conditions.get(subject.args[0].name, ())
            own = [b for b in known if b.fact.term.name == "~" and b.name == subject]
            found += [] if any(b.in_scope for b in own) else [b.fact for b in own[-1:]]
        return found

    def definitions_of(self, key: Key) -> list[Binding]:
        if key in self.fixed:
            return [self.fixed[key]]
        return best_first(self.definitions.get(key, ()))

    def is_reused(self, binding: Binding) -> bool:
        """Whether its name was given an unrelated value at about the same place."""
        return any(
            other.name.op == binding.name.op
            and other.value != binding.value
            and abs(other.position - binding.position) <= 1
            and not (
                other.chain and binding.chain and binding.chain.joint in ("stacked", "resumed")
            )
            for other in self.definitions.get(binding.key, ())
        )

    def equate(self, binding: Binding) -> None:
        for key in mentions(binding.fact.term):
            self.equations[key].append(binding)

    def equations_about(self, keys: Iterable[Key]) -> list[Binding]:
        """Those in scope, newest first."""
        found = {each for key in keys for each in self.equations.get(key, ()) if each.in_scope}
        return sorted(found, key=lambda binding: -binding.order)


def _is_for_all(definition: Binding) -> bool:
    return definition.name.free <= RUNNING_LETTERS | definition.value.free


def best_first(bindings: Iterable[Binding]) -> list[Binding]:
    """Those in scope, newest first, and then the others."""
    return sorted(bindings, key=lambda binding: (not binding.in_scope, -binding.order))


def _subjects(condition: Term) -> frozenset[str]:
    is_declaration = condition.name in ("in", "~")
    return subjects_of(condition.args[0] if is_declaration else condition)


def _is_plain(condition: Term, name: str) -> bool:
    few = any(side.op == "finite_set" for side in condition.args)
    is_about = name in _subjects(condition) and condition.free.isdisjoint("ij")
    return _kind(condition) in ("range", "integer") and is_about and not few


_SORTS = ("integer", "real", "complex", "array", "opaque")
_REPLACES = {
    **dict.fromkeys(_SORTS, _SORTS),
    "real": (*_SORTS, "range"),
    "range": ("range", "real"),
}


def _kind(condition: Term) -> str:
    if condition.name == "in" and condition.args[1].op == "set":
        return {"R": "real", "C": "complex"}.get(condition.args[1].name, "integer")
    if condition.name == "in" and condition.args[1].op in ("matrices", "vectors"):
        return "array"
    if condition.op != "rel" or condition.name in ("~", "!="):
        return condition.name or condition.op
    return "range"


def _with_wholes(names: Iterable[str]) -> set[str]:
    """What is said of x may bear on x_1."""
    return {each for name in names for each in (name, name.partition("_")[0])}


def _borne_on(fact: Term) -> set[str]:
    """Its names, and others: what is said of a_ij or A_12 may bear on A, and of a_k on a_0."""
    starts = (name[:-1] + "0" for name in fact.free if re.search(r"_[a-z]$", name))
    cells = (p.name for p in subterms(fact) if p.op == "index" and len(p.args) == 2)
    labels = (name[0] for name in fact.free if re.fullmatch(r"\w_\{\d,?\d\}", name))
    matrices = (name.upper() for name in (*cells, *labels) if len(name) == 1)
    return {*unknowns(fact), *matrices, *starts}
