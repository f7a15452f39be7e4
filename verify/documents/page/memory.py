"""The facts that the page has stated so far, indexed by what they mention.

Only the latest few are kept for each name, so a look-up costs the same on any length of page.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count

from verify.documents.page.names import Key, defined_by, is_name, mentions, subjects_of
from verify.documents.page.topics import Topics
from verify.documents.rows import Run, Side
from verify.results import MOST_FACTS, Fact
from verify.terms import Term, conjuncts, unknowns

_KEPT = 6
_MOST_CONDITIONS = 24
_order = count()


@dataclass(eq=False)
class Scope:
    open: bool = True


@dataclass(eq=False)
class Entry:
    fact: Fact
    scope: Scope
    run: Run | None = None  # that stated it
    sentence: int = -1
    order: int = field(default_factory=lambda: next(_order))
    constrains: bool = False  # an equation that may restrict its symbols
    is_sought: bool = False  # an equation that was only set as a problem
    hidden_by: Scope | None = None  # that of the fact which took its place

    @property
    def live(self) -> bool:
        return self.scope.open and not (self.hidden_by and self.hidden_by.open)

    @property
    def name(self) -> Term:
        return self.fact.term.args[0]

    @property
    def key(self) -> Key:
        return (
            self.name
            if self.fact.particular and self.name.args and self.name.op != "pow"
            else defined_by(self.name)
        )

    @property
    def value(self) -> Term:
        return self.fact.term.args[1]


@dataclass(eq=False)
class Value:
    """A chain of equalities, for a later display to pick up."""

    sides: list[Side]
    scope: Scope
    binding: bool  # False when nobody would mind the name taking another value
    fact: Fact | None  # what was learnt from it
    quoted: bool = False  # a formula from elsewhere, in whatever letters it had there


def _latest() -> deque[Entry]:
    return deque(maxlen=_KEPT)


class Memory:
    def __init__(self) -> None:
        self.declared: dict[str, list[Fact]] = defaultdict(list)
        self._declared_terms: set[Term] = set()
        self.fixed: dict[Key, Entry] = {}  # what directives define
        self.conditions: dict[str, deque[Entry]] = defaultdict(lambda: deque(maxlen=2 * _KEPT))
        self.definitions: dict[Key, deque[Entry]] = defaultdict(_latest)
        self.functions: dict[str, deque[Entry]] = defaultdict(_latest)  # and their derivatives
        self.equations: dict[Key, deque[Entry]] = defaultdict(_latest)
        self.values: dict[Term | str, deque[Value]] = defaultdict(lambda: deque(maxlen=3))
        self.arrays: dict[str, tuple[str, Scope]] = {}  # "vector" or "matrix"
        self.candidates: Counter[str] = Counter()  # for being random
        self.introduced: set[str] = set()  # anywhere on the page, by words or a relation
        self.density: Entry | None = None  # the latest formula for some f
        self.topics = Topics()
        self.inequalities: deque[Entry] = _latest()  # stated, but not taken for facts
        self.densities: dict[tuple[str, tuple[str, ...]], deque[Entry]] = defaultdict(_latest)
        self.likely_values: dict[str, Entry] = {}  # for θ: that of θ̂, or one still to be proved
        self.labelled: dict[str, list[Entry]] = defaultdict(list)

    def declare(self, term: Term, line: int | None) -> None:
        for part in conjuncts(term):
            fact = Fact(part, line, "" if line else "--assume")
            if part.name != "=" and part in self._declared_terms:
                continue
            self._declared_terms.add(part)
            if part.name == "=" and is_name(part.args[0]):
                self._fix(fact)
            for name in unknowns(part) or [""]:
                self.declared[name].append(fact)

    def _fix(self, fact: Fact) -> None:
        """A function's later definition replaces its earlier one."""
        entry = Entry(fact, Scope())
        key = entry.key
        if (old := self.fixed.get(key)) and entry.name.op == "call":
            for name in unknowns(old.fact.term):
                self.declared[name].remove(old.fact)
        self.fixed[key] = entry

    def declared_for(self, names: Iterable[str]) -> list[Fact]:
        """The declared facts that bear on these names, directly or through one another.

        One more than the engine takes is enough to have it refuse the step.
        """
        pending = ["", *sorted(names)]
        seen = set(pending)
        found: dict[Fact, None] = {}
        while pending:
            for fact in self.declared.get(pending.pop(), ()):
                if len(found) > MOST_FACTS:
                    break
                if fact not in found:
                    found[fact] = None
                    pending += (new := sorted(unknowns(fact.term) - seen))
                    seen.update(new)
        return sorted(found, key=lambda fact: fact.line or 0)

    def assume(self, entry: Entry, *, real: bool = False) -> None:
        """A new range for a symbol replaces the old, and `real` its being an integer too."""
        subjects = _subjects(entry.fact.term)
        for name in subjects_of(entry.fact.term):
            for old in self.conditions[name] if name in subjects else ():
                same_kind = _kind(old.fact.term) == _kind(entry.fact.term)
                widened = real and _kind(old.fact.term) == "integer"
                about = _subjects(old.fact.term) == subjects
                if old.live and old.sentence != entry.sentence and about and (same_kind or widened):
                    old.hidden_by = entry.scope
            self.conditions[name].append(entry)

    def laws_of(self, variable: Term) -> set[Term]:
        """What stands after its `~`, in the facts in force."""
        facts = self.conditions_for([variable.name]) + self.declared_for([variable.name])
        return {f.term.args[1] for f in facts if f.term.name == "~" and f.term.args[0] == variable}

    def conditions_for(self, names: Collection[str]) -> list[Fact]:
        """Those in force that bear on these names, directly or through one another."""
        found: dict[Entry, None] = {}
        pending = sorted(names)
        seen = set(pending)
        while pending and len(found) < _MOST_CONDITIONS:
            for entry in self.conditions.get(pending.pop(0), ()):
                if entry.live:
                    found[entry] = None
                    pending += (new := sorted(subjects_of(entry.fact.term) - seen))
                    seen.update(new)
        return [entry.fact for entry in sorted(found, key=lambda entry: entry.order)]

    def lapsed_for(self, names: Collection[str]) -> list[Fact]:
        """For each name that has no condition in force, the last sign or range that it had."""
        found: dict[Entry, None] = {}
        for name in sorted(names):
            entries = [e for e in self.conditions.get(name, ()) if _is_plain(e.fact.term, name)]
            entries = [entry for entry in entries if entry.fact.term.free.isdisjoint("ij")]
            if not any(entry.live for entry in entries):
                found |= {e: None for e in entries if e.sentence == entries[-1].sentence}
        return [entry.fact for entry in found]

    def definitions_of(self, key: Key) -> list[Entry]:
        if key in self.fixed:
            return [self.fixed[key]]
        return best_first(self.definitions.get(key, ()))

    def equate(self, entry: Entry) -> None:
        for key in mentions(entry.fact.term):
            self.equations[key].append(entry)

    def equations_about(self, keys: Iterable[Key]) -> list[Entry]:
        """Those in force, newest first."""
        found = {entry for key in keys for entry in self.equations.get(key, ()) if entry.live}
        return sorted(found, key=lambda entry: -entry.order)


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    """Those in force, newest first, and then those that have lapsed."""
    return sorted(entries, key=lambda entry: (not entry.live, -entry.order))


def _subjects(condition: Term) -> frozenset[str]:
    if condition.name in ("in", "~"):
        return subjects_of(condition.args[0])
    return subjects_of(condition)


def _is_plain(condition: Term, name: str) -> bool:
    few = any(side.op == "finite_set" for side in condition.args)
    return _kind(condition) in ("range", "integer") and name in _subjects(condition) and not few


def _kind(condition: Term) -> str:
    if condition.name == "in" and condition.args[1].name in ("Z", "N", "N0"):
        return "integer"
    if condition.op != "rel" or condition.name in ("~", "!="):
        return condition.name or condition.op
    return "range"
