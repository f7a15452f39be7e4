"""Which of the page's facts to try on a claim, from the fewest to the most.

Most steps need none of the page's equations, and a stale one can only mislead. So the first
attempt unfolds just the names that stand on one side only, and later ones add more.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from verify.documents.page.conventions import (
    conventions_for,
    presumed,
    supports,
    totals,
    with_plain_events,
    with_supports,
)
from verify.documents.page.doubts import doubt_about
from verify.documents.page.equations import has_several_roots
from verify.documents.page.functions import application, with_derivatives
from verify.documents.page.guesses import guesses
from verify.documents.page.kinds import randomness
from verify.documents.page.memory import Entry, Memory, Scope
from verify.documents.page.moments import related_moments
from verify.documents.page.names import Key, is_name, mentions, only_names, subjects_of
from verify.documents.page.probabilities import by_laws, with_stated_densities
from verify.documents.rows import Run
from verify.documents.tasks import Attempt, not_in_force
from verify.results import Fact
from verify.terms import Term, contains, node, subterms, unknowns
from verify.terms.text import to_text

_MOST_DEFINITIONS = 10
_MOST_EQUATIONS = 4


@dataclass(frozen=True)
class Setting:
    """Where on the page a claim stands."""

    memory: Memory
    run: Run
    cited: Sequence[Entry] = ()  # by a label
    nearby: Sequence[Entry] = ()  # stated just before, or in the same display
    premise: Sequence[Run] = ()  # of an implication, which holds them already


@dataclass
class _Unfolding:
    """What two sides mention, as definitions are put in one by one."""

    sides: tuple[set[Key], set[Key]]
    used: dict[Key, Entry] = field(default_factory=dict)

    @property
    def one_sided(self) -> set[Key]:
        return self.sides[0] ^ self.sides[1]

    @property
    def mentioned(self) -> set[Key]:
        return self.sides[0] | self.sides[1]

    def extend(self, offers: Iterable[Entry]) -> bool:
        """Put in the first definition that is new and leads round no circle."""
        for entry in offers:
            key, body = entry.key, _body(entry)
            if key not in self.used and not self._leads_to(body, key):
                self.used[key] = entry
                for side in self.sides:
                    if key in side:
                        side -= {key, *(k for k in side if _is_call_of(k, key))}
                        side |= body - self.used.keys()
                        if isinstance(key, Term) and key.op == "call" and key.name not in body:
                            side -= set() if _has_call_of(side, key.name) else {key.name}
                return len(self.used) < _MOST_DEFINITIONS
        return False

    def _leads_to(self, body: frozenset[Key], key: Key) -> bool:
        inner = (_body(self.used[other]) for other in body if other in self.used)
        return key in body or any(self._leads_to(keys, key) for keys in inner)


def _body(entry: Entry) -> frozenset[Key]:
    general = isinstance(entry.key, str) and entry.name.op != "pow"
    return mentions(entry.value) - {arg.name for arg in entry.name.args if general}


def _is_call_of(key: Key, name: Key) -> bool:
    call = application(key) if isinstance(key, Term) else None
    return bool(call and call.name == name)


def _has_call_of(side: set[Key], name: str) -> bool:
    return any(_is_call_of(key, name) for key in side)


def attempts_for(
    claim: Term, setting: Setting, *, note: str = "", doubt: str = "", accuses: bool = True
) -> list[Attempt]:
    memory = setting.memory
    sources: list[Entry] = []
    claim = with_derivatives(with_plain_events(claim), memory, sources)
    claim, proviso = with_supports(claim, memory)
    plain = Attempt(claim, (), note, proviso, accuses=accuses, doubt=doubt)
    stated = list(sources)
    with_densities = replace(plain, claim=with_stated_densities(claim, memory, stated))
    attempts = _with_facts(with_densities, stated, setting)
    for each, used in {with_densities.claim: stated, claim: sources}.items():
        if restated := by_laws(each, memory):
            by_law = replace(
                plain.provided(restated.proviso),
                claim=restated.claim,
                facts=tuple(Fact(node("random", x), origin=restated.law) for x in restated.random),
                note="; ".join(filter(None, (note, restated.law))),
                doubt=doubt or "a law of probability may account for it",
                is_guess=True,
            )
            attempts += _with_facts(by_law, used, setting)
    return attempts


def _with_facts(plain: Attempt, sources: list[Entry], setting: Setting) -> list[Attempt]:
    claim, doubt, accuses, memory = plain.claim, plain.doubt, plain.accuses, setting.memory
    unfolding = _Unfolding((set(mentions(claim.args[0])), set(mentions(claim.args[-1]))))
    was_one_sided = unfolding.one_sided
    plain = replace(plain, sources=tuple(entry.fact for entry in sources))
    attempts: dict[frozenset[Fact], Attempt] = {}

    def attempt(equations: Sequence[Fact] = (), *, lapsed: bool = False) -> frozenset[Fact]:
        stated = [*plain.facts, *(entry.fact for entry in unfolding.used.values()), *equations]
        facts = _with_conditions(claim, stated, memory, lapsed=lapsed)
        if frozenset(facts) in attempts:
            return frozenset(facts)
        stale = tuple(f for f in facts if lapsed and not any(f in known for known in attempts))
        used = [*unfolding.used.values(), *sources]
        why, strays = doubt_about(claim, unfolding.sides, used, facts, memory)
        made = replace(plain, facts=facts, lapsed=stale, accuses=accuses and not lapsed)
        made = replace(made, doubt=doubt or why, strays=() if doubt else strays)
        attempts[frozenset(facts)] = made
        return frozenset(facts)

    while unfolding.extend(memory.fixed[k] for k in unfolding.mentioned if k in memory.fixed):
        pass
    attempt()
    while unfolding.extend(_offers(claim, unfolding, setting, everywhere=False)):
        pass
    likeliest = attempt()
    attempt(lapsed=True)
    while unfolding.extend(_offers(claim, unfolding, setting, everywhere=True)):
        pass
    unfolded = attempt()
    if attempts[likeliest].doubt and not attempts[unfolded].doubt and not attempts[unfolded].lapsed:
        likeliest = unfolded
    bearing = _equations(claim, was_one_sided | unfolding.one_sided, unfolding, setting)
    equations = [replace(entry.fact, particular=True) for entry in bearing]
    laws = {fact.term.args[0].name for fact in likeliest if fact.term.name == "~"}
    related = related_moments(
        unfolding.one_sided, unfolding.used, partial(_unused, unfolding, setting), memory
    )
    moments = [fact for fact in related if laws.isdisjoint(fact.term.args[0].free)]
    everything = attempt([*equations, *totals(claim), *moments])
    sought = (to_text(entry.fact.term) for entry in bearing if entry.is_sought)
    attempts[everything] = attempts[everything].provided(*sought)  # It may be another problem.
    if not unknowns(claim.args[-1]) and any(has_several_roots(fact.term) for fact in equations):
        # The words may pick one of them.
        attempts = {key: replace(each, accuses=False) for key, each in attempts.items()}
    called = {key.name for key in unfolding.one_sided if isinstance(key, Term) and key.op == "call"}
    called |= {part.args[2].name for part in subterms(claim) if part.op.endswith("_over")}
    unexplained = (called & unfolding.one_sided).difference(*(unknowns(f.term) for f in equations))
    if not unexplained and (accuses or not attempts[likeliest].doubt):
        for key in (likeliest, everything) if moments else (likeliest,):
            attempts[key] = replace(attempts[key], thorough=True)
    return [*attempts.values(), *_guessed(attempts[everything], unfolding, memory)]


def _guessed(fullest: Attempt, unfolding: _Unfolding, memory: Memory) -> Iterator[Attempt]:
    terms = [fullest.claim, *(entry.value for entry in unfolding.used.values())]
    for guess in guesses(terms, only_names(set(unfolding.used)), memory):
        said = " and ".join(to_text(fact.term) for fact in guess.facts)
        yield replace(
            fullest,
            facts=tuple({fact.term: fact for fact in (*guess.facts, *fullest.facts)}.values()),
            thorough=fullest.accuses,
            accuses=fullest.accuses and guess.has_rivals,
            doubt=fullest.doubt or "it may rest on another convention",
            strays=(),
            is_guess=True,
            agreed=None if guess.is_usual else not_in_force(said),
        )


def _unused(unfolding: _Unfolding, setting: Setting, key: Key) -> Entry | None:
    entries = setting.memory.definitions_of(key)[:1] if key not in unfolding.used else ()
    return next((entry for entry in entries if entry.live and _may_use(entry, setting)), None)


def _offers(
    claim: Term, unfolding: _Unfolding, setting: Setting, *, everywhere: bool
) -> Iterator[Entry]:
    """Definitions of what one side mentions or, with `everywhere`, of what either does."""
    keys = unfolding.mentioned if everywhere else unfolding.one_sided
    found = [
        entry
        for key in keys
        for entry in setting.memory.definitions_of(key)
        if _may_use(entry, setting)
        and not _is_captured(entry, claim)
        and (not everywhere or _applies_anywhere(entry, setting))
    ]
    found.sort(key=lambda entry: (entry not in setting.cited, -entry.order))
    yield from (entry for entry in found if entry.live or entry in setting.cited)
    for fact in conventions_for(claim, keys, unfolding.used.values(), setting.memory):
        yield Entry(fact, Scope())
    # A symbol is soon used for something else, so its old meaning must fit the other side.
    yield from (e for e in found if e.name.op != "sym" or mentions(e.value) & unfolding.one_sided)


def _is_instance(entry: Entry) -> bool:
    """A number given to a symbol is usually an example, soon forgotten."""
    return entry.name.op == "sym" and not unknowns(entry.value)


def _may_use(entry: Entry, setting: Setting) -> bool:
    run = entry.run
    if run is setting.run or run in setting.premise:
        return False
    if setting.premise and run and run.arrow and run.arrow.formula is setting.run.links[0].formula:
        return False  # An earlier row of the same argument adds nothing to the premise.
    return entry.live or not _is_instance(entry) or entry in setting.cited


def _is_its_origin(run: Run, setting: Setting) -> bool:
    """Whether the premise was itself drawn from the first row of this display."""
    drawn = setting.premise and setting.premise[0].arrow
    return (
        bool(drawn)
        and run.joint == "first"
        and run.links[0].formula is setting.run.links[0].formula
    )


def _is_captured(entry: Entry, claim: Term) -> bool:
    """`x = 2u` tells how an integral was changed. It gives no value to an x beside that."""
    if entry.name.op != "sym" and is_name(entry.name):
        return False
    slopes = (part for part in subterms(claim) if part.op == "derivative")
    if not unknowns(entry.value) and any(slope.args[0] == entry.name for slope in slopes):
        return True  # Nor does its value at one moment give the slope of y.
    integrals = [part for part in subterms(claim) if part.op in ("integral", "bar")]
    tied = [part for part in integrals if part.args[1].name in entry.fact.term.free]
    return bool(tied) and not any(
        entry.name.name in part.args[0].free - {part.args[1].name} for part in tied
    )


def _applies_anywhere(entry: Entry, setting: Setting) -> bool:
    close = entry in setting.nearby or entry in setting.cited
    return entry.live and (close or not _is_instance(entry))


def _equations(
    claim: Term, one_sided: set[Key], unfolding: _Unfolding, setting: Setting
) -> list[Entry]:
    """Those that are no definition, or that could not be used as one."""
    mentioned = one_sided | unfolding.mentioned
    parts = {part for part in subterms(claim) if part.args}

    def bears(entry: Entry) -> bool:
        keys = mentions(entry.fact.term)
        if entry.fact.term == claim and entry not in setting.cited:
            return False
        if entry in setting.cited and not is_name(entry.name):
            return bool(keys & mentioned)
        if is_name(entry.name):
            return entry.key in mentioned and bool(
                mentions(entry.value) & one_sided or entry.constrains
            )
        integrates = contains(entry.fact.term, "integral")
        covered = entry.constrains and only_names(keys) <= mentioned and not integrates
        covered = covered and not (entry.run and _is_its_origin(entry.run, setting))
        return covered or bool(keys & one_sided) or not parts.isdisjoint(entry.fact.term.args)

    found = [*setting.cited, *reversed(setting.nearby), *setting.memory.equations_about(mentioned)]
    entries = [
        entry
        for entry in dict.fromkeys(found)
        if entry not in unfolding.used.values()
        and _may_use(entry, setting)
        and bears(entry)
        and not _is_captured(entry, claim)
    ]
    return entries[:_MOST_EQUATIONS]


def _with_conditions(
    claim: Term, stated: list[Fact], memory: Memory, *, lapsed: bool
) -> tuple[Fact, ...]:
    names = (claim.free | subjects_of(claim)).union(*(subjects_of(fact.term) for fact in stated))
    facts = [*memory.declared_for(names), *memory.conditions_for(names), *stated]
    facts += supports(claim, stated, memory)
    if lapsed:
        facts += memory.lapsed_for(subjects_of(claim).union(*(fact.term.free for fact in stated)))
        facts += presumed(claim.free, facts)
    return tuple(dict.fromkeys([*facts, *randomness(claim, facts, memory)]))
