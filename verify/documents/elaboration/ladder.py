"""Which of the page's facts to try on a claim, from the fewest to the most.

Most steps need none of the page's equations, and a stale one can only mislead. So the first
reading takes just the conditions, the principal one adds the definitions of names that stand on one
side only, and the last has all that may bear on the claim.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain as in_turn

from verify.documents.clues import Clue, present
from verify.documents.difference import stripped
from verify.documents.elaboration import chance, conventions
from verify.documents.elaboration.context import DISTANT, NEAR, Context
from verify.documents.elaboration.guesses import guesses, solutions_in
from verify.documents.elaboration.moments import related_moments
from verify.documents.elaboration.names import (
    Key,
    defined_by,
    is_name,
    mentions,
    only_names,
    subjects_of,
)
from verify.documents.elaboration.scopes import Scope
from verify.documents.elaboration.selection import Selection, fitting
from verify.documents.elaboration.shape import looks_like_an_identity, symbol_clues
from verify.documents.elaboration.survey import bracketed
from verify.documents.elaboration.symbols import Binding
from verify.documents.readings import Reading
from verify.results import Fact
from verify.terms import BINDERS, ORDERS, WHOLE_RANGE, Term, contains, subterms, sym, unknowns
from verify.terms.complexes import is_complex, says_complex
from verify.terms.probability.densities import variables_named
from verify.terms.probability.randomness import is_capital, outside_moments
from verify.terms.probability.rivals import called_law
from verify.terms.text import to_text

_MOST_EQUATIONS = 4
_STRAYS = frozenset({Clue.NEW_SYMBOL, Clue.LOST_SYMBOL, Clue.STATISTIC, Clue.OTHER_MOMENTS})


class Ladder:
    def __init__(self, plain: Reading, sources: list[Binding], context: Context) -> None:
        self.plain, self.sources, self.context = plain, sources, context
        self.claim, self.table = plain.claim, context.table
        self.selection = Selection.of(self.claim)
        self.rungs: dict[frozenset[Fact], Reading] = {}

    def climb(self) -> list[Reading]:
        selection, fixed = self.selection, self.table.fixed
        was_one_sided = selection.one_sided
        while selection.extend(fixed[key] for key in selection.mentioned if key in fixed):
            pass
        while selection.extend(in_turn(self._moving(), self._of_another_sort())):
            pass
        bare, bare_clues = self._rung(), self._clues()
        is_wider = self._unfold(everywhere=False)
        principal, clues = (self._rung(), self._clues()) if is_wider else (bare, bare_clues)
        unmatched = len(selection.one_sided)
        self._rung(presuming=True)
        unfolded = self._rung() if self._unfold(everywhere=True) else principal
        if unmatched and not selection.one_sided:
            principal, clues = unfolded, self._clues()
        bearing = self._equations(was_one_sided | selection.one_sided)
        equations = [replace(binding.fact, particular=True) for binding in bearing]
        moments = self._moments(principal)
        fullest = self._rung([*equations, *conventions.totals(self.claim), *moments], is_last=True)
        problems = (
            to_text(binding.fact.term)
            for binding in bearing
            if binding.is_problem and binding.constrains
        )
        self.rungs[fullest] = self.rungs[fullest].provided(*problems)  # It may be another problem.
        if not self._has_undefined_function(equations):
            chosen = {principal: clues}
            if moments:
                chosen[fullest] = clues - _STRAYS | {Clue.DEFINITION}
            if Clue.SAME_SYMBOLS in bare_clues or not unknowns(self.claim):
                chosen.setdefault(bare, bare_clues)
            for key, found in chosen.items():
                self.rungs[key] = replace(
                    self.rungs[key], clues=found | (self.plain.clues or set())
                )
        defence = self._without_distant_conditions(self.rungs[principal])
        return [*self.rungs.values(), *defence, *self._guessed(self.rungs[fullest], clues)]

    def _unfold(self, *, everywhere: bool) -> bool:
        """Whether any definition was taken."""
        before = len(self.selection.used)
        while self.selection.extend(self._offers(everywhere=everywhere)):
            pass
        return len(self.selection.used) > before

    def refitted(self) -> Iterator[Reading]:
        """The latest definitions may not be those meant, so others that fit are tried too."""
        for selection in fitting(self.claim, self._any_definitions):
            self.selection = selection
            known, rung = set(self.rungs), self._rung()
            lapsed = [b.fact for b in selection.used.values() if not b.in_scope]
            if rung not in known:
                yield replace(self.rungs[rung], presumed=(*self.rungs[rung].presumed, *lapsed))

    def _any_definitions(self, key: Key) -> Iterator[Binding]:
        """The one in force; or, if there is none, all that have lapsed."""
        known = self.table.definitions_of(key)
        for binding in known[:1] if known and known[0].in_scope else known:
            outset = [replace(binding, fact=binding.outset)] if binding.outset else []
            for each in (binding, *outset):
                if self._may_use(each) and not _is_captured(each, self.claim):
                    yield each

    def _without_distant_conditions(self, principal: Reading) -> list[Reading]:
        """A sign that was given long ago may have been meant for another use of the letter."""
        own = only_names(self.selection.mentioned) | unknowns(self.claim)
        stale = {
            binding.fact
            for binding in self.table.conditions_for(self.claim.free)
            if (self.context.distance(binding) > DISTANT and binding.fact.term.name in ORDERS)
            or (binding.fact.term.name in (*ORDERS, "in") and binding.fact.term.args[0].free - own)
        }
        facts = tuple(fact for fact in principal.facts if fact not in stale)
        defence = replace(principal, facts=facts, clues=None, is_a_defence=True)
        return [defence] * (facts != principal.facts)

    def _rung(
        self, equations: Sequence[Fact] = (), *, presuming: bool = False, is_last: bool = False
    ) -> frozenset[Fact]:
        claim, table = self.claim, self.table
        definitions = (binding.fact for binding in self.selection.used.values())
        noted = [replace(fact, particular=True) for fact in self.context.noted]
        stated = [*self.plain.facts, *definitions, *equations]
        stated += (fact for fact in noted if fact.term.args[0] in claim.inner_parts)
        names = (claim.free | subjects_of(claim)).union(*(subjects_of(f.term) for f in stated))
        names |= variables_named(claim)
        conditions = [binding.fact for binding in table.conditions_for(names)]
        if not is_last:  # A bound on some other function only hinders the search for values.
            conditions = [fact for fact in conditions if _called(fact.term) <= names]
        entries = [part.name for part in claim.inner_parts if part.op == "index"]
        entries += (name for name in claim.free if "_" in name)
        conditions += (fact for fact in table.complex_wholes(entries) if fact not in conditions)
        facts = [*table.declared_for(names), *conditions, *self._on_bound_letters(), *stated]
        facts += [*conventions.supports(claim, stated, table), *conventions.pieces(stated)]
        presumed = []
        if presuming:
            presumed = table.former_conditions(
                subjects_of(claim).union(*(f.term.free for f in stated))
            )
            presumed += table.former_laws(claim)
            presumed += conventions.presumed(claim.free, [*facts, *presumed])
        facts += [*presumed, *conventions.randomness(claim, facts, table)]
        reading = replace(self.plain, facts=tuple(dict.fromkeys(facts)), clues=None)
        self.rungs.setdefault(frozenset(facts), replace(reading, presumed=(*presumed, *noted)))
        return frozenset(facts)

    def _on_bound_letters(self) -> Iterator[Fact]:
        """An equation just given that ties a bound letter to the body, the range of an extremum
        that states none, and that a limit is in a complex variable."""
        for part in (part for part in self.claim.inner_parts if part.op in BINDERS):
            yield from self._ties(part) if part.style != "partial" else ()
            is_open = part.op == "extremum" and part.args[2] == WHOLE_RANGE
            if is_open or part.op == "limit":
                for binding in self.table.conditions_for(part.args[1].free):
                    term = binding.fact.term
                    if part.args[1] in term.args and (is_open or says_complex(term)):
                        yield binding.fact

    def _ties(self, binder: Term) -> Iterator[Fact]:
        body, variable = binder.args[:2]
        for binding in self.table.equations_about(variable.free):
            term = binding.fact.term
            others = unknowns(term) - variable.free
            is_near = self.context.distance(binding) <= 1 and self._may_use(binding)
            if is_near and binding.constrains and not (binding.is_problem or is_name(binding.name)):
                if variable.name in term.free and others and others <= body.free:
                    yield replace(binding.fact, particular=True)

    def _clues(self) -> frozenset[Clue]:
        """The evidence on a counterexample under the definitions chosen so far."""
        context, table = self.context, self.table
        used = [*self.selection.used.values(), *self.sources]
        stated = [b for b in used if not b.fact.origin and b.key not in table.fixed]
        names = only_names(self.selection.mentioned) | unknowns(self.claim)
        restrictions = (table.restricted.get(name) for name in names)
        return symbol_clues(self.claim, self.selection.sides, used, table) | present(
            {
                Clue.DEFINITION: not all(map(context.is_sure_of, stated)),
                Clue.DISTANT: any(context.distance(b) > NEAR for b in stated),
                Clue.SUPPOSED: any(b.is_problem for b in stated),
                Clue.REUSED: any(map(table.is_reused, stated)),
                Clue.OUT_OF_SCOPE: any(not (b.in_scope or b in context.cited) for b in stated),
                Clue.CONVENTION: any(b.fact.origin and b.key not in table.fixed for b in used),
                Clue.RESTRICTED: any(
                    b and b.in_scope and context.distance(b) <= DISTANT for b in restrictions
                ),
            }
        )

    def _has_undefined_function(self, equations: Sequence[Fact]) -> bool:
        """One side alone has it and nothing speaks of it, so no search could settle anything."""
        one_sided = self.selection.one_sided
        values = (key for key in one_sided if isinstance(key, Term) and key.op == "call")
        called = {value.name for value in values if not called_law(value)}
        called |= {p.args[2].name for p in subterms(self.claim) if p.op.endswith("_over")}
        called -= chance.laws_in(self.claim)
        return bool((called & one_sided).difference(*(unknowns(f.term) for f in equations)))

    def _moments(self, facts: frozenset[Fact]) -> list[Fact]:
        def known(key: Key) -> Binding | None:
            latest = self.table.definitions_of(key)[:1] if key not in self.selection.used else ()
            return next((b for b in latest if b.in_scope and self._may_use(b)), None)

        laws = {fact.term.args[0].name for fact in facts if fact.term.name == "~"}
        related = related_moments(self.selection.one_sided, self.selection.used, known, self.table)
        return [fact for fact in related if laws.isdisjoint(fact.term.args[0].free)]

    def _guessed(self, fullest: Reading, clues: frozenset[Clue]) -> Iterator[Reading]:
        used = self.selection.used
        terms = [self.claim, *(binding.value for binding in used.values())]
        solutions = solutions_in(self.context.later, self.claim)
        for guess in (*guesses(terms, only_names(set(used)), self.table), *solutions):
            facts = tuple({fact.term: fact for fact in (*guess.facts, *fullest.facts)}.values())
            said = " and ".join(to_text(fact.term) for fact in guess.facts)
            yield replace(
                fullest,
                facts=facts,
                clues=clues - _STRAYS | {Clue.CONVENTION} if guess.has_rivals else None,
                unstated="" if guess.is_usual else said,
            )

    def _offers(self, *, everywhere: bool) -> Iterator[Binding]:
        """Definitions of what one side mentions or, with `everywhere`, of what either does."""
        selection, cited = self.selection, self.context.cited
        keys = selection.mentioned if everywhere else selection.one_sided
        found = [
            binding
            for key in keys
            for binding in self.table.definitions_of(key)
            if self._may_use(binding) and not _is_captured(binding, self.claim)
            if not everywhere or self._applies_anywhere(binding)
            if binding.key == binding.name
            or not chance.is_of_other_variables(binding.name, self.claim)
        ]
        found = [b for b in found if b.in_scope or not chance.has_a_law(b.name, self.table)]
        found += (b for b in chance.of_one_observation(self.claim, self.table) if b.key in keys)
        found.sort(key=lambda binding: (binding not in cited, -binding.order))
        yield from (binding for binding in found if binding.in_scope or binding in cited)
        for fact in conventions.meanings(self.claim, keys, selection.used.values(), self.table):
            yield Binding(fact, Scope())
        if not everywhere and len(self.context.chain.links) > 1:
            yield from self._defined_next(only_names(keys) - {binding.key for binding in found})
        # A symbol is soon used for something else, so its old meaning must fit the other side.
        yield from (
            binding
            for binding in found
            if binding.name.op != "sym"
            or mentions(binding.value) & selection.one_sided
            or (self.context.distance(binding) <= DISTANT and binding.scope.kind == "item")
        )

    def _moving(self) -> Iterator[Binding]:
        """After P = 100 - Q, the P in d/dQ (PQ) is no constant, whatever else may hold."""
        for binder in (part for part in self.claim.inner_parts if part.op in BINDERS):
            body, variable = binder.args[:2]
            for name in sorted(body.free & self.claim.free - {variable.name}):
                yield from (
                    binding
                    for binding in self.table.definitions_of(name)[:1]
                    if binding.in_scope and variable.name in binding.value.free
                    if binder.style != "partial" and self._may_use(binding)
                )

    def _of_another_sort(self) -> Iterator[Binding]:
        """After u = z + 1 the u is complex as z is, and after m = 2X the m of E[mX] is random."""
        complexes = frozenset(self.context.passage.notation.complexes)
        averaged = frozenset().union(*bracketed(self.claim))
        random = {name for name in averaged if is_capital(name) or self.table.laws_of(sym(name))}
        for name in sorted(self.claim.free if complexes else averaged - random):
            for binding in self.table.definitions_of(name)[:1]:
                is_random = name in averaged - random and random & outside_moments(binding.value)
                is_other = is_random or (
                    name not in complexes and is_complex(binding.value, complexes)
                )
                if is_other and binding.in_scope and self._may_use(binding):
                    yield binding

    def _defined_next(self, names: set[str]) -> Iterator[Binding]:
        """Authors often use a name first, and say in the next sentence what it stands for."""
        for chain in self.table.survey.laid_down_after(self.context.passage) if names else ():
            stated = chain.relation(0)
            if stated and is_name(stated.args[0]) and defined_by(stated.args[0]) in names:
                fact = Fact(stated, chain.links[0].line)
                yield Binding(fact, Scope(open=False), chain, self.table.position)

    def _may_use(self, binding: Binding) -> bool:
        chain, context = binding.chain, self.context
        if chain is context.chain or chain in context.premise:
            return False
        if context.premise and chain and chain.arrow:
            if chain.arrow.formula is context.chain.links[0].formula:
                return False  # An earlier row of the same argument adds nothing to the premise.
        return binding.in_scope or not _is_example(binding) or binding in context.cited

    def _applies_anywhere(self, binding: Binding) -> bool:
        close = binding in self.context.nearby or binding in self.context.cited
        if not (binding.in_scope and _is_example(binding)):
            return binding.in_scope
        # Many slips hold at 0 or 1, so the step itself must be seen to put the number in.
        old, new = map(mentions, stripped(self.claim.args[0], self.claim.args[-1]))
        return close and (binding.key in old ^ new or binding.key not in old | new)

    def _equations(self, one_sided: set[Key]) -> list[Binding]:
        """Those that are no definition, or that could not be used as one."""
        context, mentioned = self.context, one_sided | self.selection.mentioned
        found = [*context.cited, *reversed(context.nearby), *self.table.equations_about(mentioned)]
        bearing = [
            binding
            for binding in dict.fromkeys(found)
            if binding not in self.selection.used.values() and self._may_use(binding)
            if self._bears(binding, one_sided, mentioned) and not _is_captured(binding, self.claim)
        ]
        return bearing[:_MOST_EQUATIONS]

    def _bears(self, binding: Binding, one_sided: set[Key], mentioned: set[Key]) -> bool:
        context, term = self.context, binding.fact.term
        keys, is_cited = mentions(term), binding in context.cited
        if term == self.claim and not is_cited:
            return False
        if not is_cited and all(map(looks_like_an_identity, (term, self.claim))):
            return False  # One wrong expansion must not prove the next.
        if binding.name.op == "index" and binding in context.nearby:
            if binding.name in self.claim.inner_parts:
                return True
        if is_name(binding.name):
            is_linked = mentions(binding.value) & one_sided or binding.constrains
            return binding.key in mentioned and bool(is_linked)
        if is_cited:
            return bool(keys & mentioned)
        if any(side.args and side in self.claim.inner_parts for side in term.args):
            return True
        if context.distance(binding) > DISTANT and binding.constrains and keys == only_names(keys):
            return False  # Its letters have been put to other uses since.
        covered = binding.constrains and only_names(keys) <= mentioned
        covered = covered and not contains(term, "integral") and not self._is_origin(binding)
        return covered or bool(keys & one_sided)

    def _is_origin(self, binding: Binding) -> bool:
        """Whether the premise was itself drawn from it, as the first row of this display."""
        premise, chain = self.context.premise, binding.chain
        is_drawn = premise and premise[0].arrow and chain and chain.joint == "first"
        return bool(
            is_drawn and chain and chain.links[0].formula is self.context.chain.links[0].formula
        )


def _called(condition: Term) -> set[str]:
    parts = subterms(condition) if condition.name in ORDERS else ()
    return {part.name for part in parts if part.op == "call"}


def _is_example(binding: Binding) -> bool:
    """A number given to a symbol is usually soon forgotten."""
    return binding.name.op == "sym" and not unknowns(binding.value)


def _is_captured(binding: Binding, claim: Term) -> bool:
    """`x = 2u` tells how an integral was changed. It gives no value to an x beside that."""
    if binding.name.op != "sym" and is_name(binding.name):
        return False
    derivatives = (part for part in subterms(claim) if part.op == "derivative")
    if not unknowns(binding.value) and any(d.args[0] == binding.name for d in derivatives):
        return True  # Nor does its value at one moment give the derivative of y.
    integrals = [part for part in subterms(claim) if part.op in ("integral", "bar")]
    tied = [part for part in integrals if part.args[1].name in binding.fact.term.free]
    return bool(tied) and not any(
        binding.name.name in part.args[0].free - {part.args[1].name} for part in tied
    )
