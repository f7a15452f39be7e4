"""A theorem is stated first and reached last. It may not be used on the way, and must agree."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.elaboration import words
from verify.documents.elaboration.binding import bind_equalities, note_inequality
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.openings import picked_up
from verify.documents.elaboration.passages import Passage
from verify.documents.elaboration.scopes import Scope
from verify.documents.elaboration.symbols import SymbolTable
from verify.documents.readings import Task, confirming
from verify.documents.sites import Site
from verify.results import Fact, Verdict, given

_EXPLAINS = r"^\W*(?:where|with|for)\b|\b(?:where|with):?$"
_ASSERTS = r"(?:^|\b(?:is|that|and|by|holds)|[,:§])\W*$"
# A proof is about its theorem, and about the names that the theorem defines, however long it is.
_APART = {Clue.CONTINUED, Clue.FAR, Clue.FINISHED, Clue.DISTANT, Clue.SOLE_CHANGE}
_STATED = given("the statement that is to be proved")


class Theorems:
    def __init__(self, table: SymbolTable) -> None:
        self.table = table
        self.promised: list[tuple[Context, list[Site], Scope]] = []
        self.asserting = True  # whether the last formula of the statement was part of its claim

    def is_goal(self, passage: Passage, part: str) -> bool:
        if part != "statement":
            self.asserting = True
            return False
        clause = words.clause(passage.lead)
        if words.says(words.STIPULATES, clause.replace("defined", "define")):
            self.asserting = False
        elif clause != passage.lead or not re.match(r"\W*(?:and|as well as|$)", clause):
            self.asserting = not re.search(_EXPLAINS, clause)
        if not passage.formula.display and not re.search(_ASSERTS, clause):
            return False
        return self.asserting and not passage.chains[0].is_condition

    def promise(self, context: Context, sites: list[Site], scope: Scope) -> None:
        self.promised.append((context, sites, scope))
        note_inequality(context.chain, self.table, scope)
        stated = context.chain.relation(0)
        if stated and stated.name == "=" and stated.args[0].op == "sym":
            binding = self.table.bind(Fact(stated, context.chain.links[0].line), scope)
            self.table.likely_values[binding.name.name] = binding

    def conclude(self) -> list[Site]:
        """The steps of the statement, now that its proof has been read."""
        concluded = []
        for context, sites, scope in self.promised:
            concluded += [self._against_proof(context, s, scope) for s in sites[:1]] + sites[1:]
        for context, _, _ in self.promised:
            # Out of its hypotheses' reach, a theorem is used only where it is cited.
            apart = SymbolTable(self.table.survey)
            bindings = bind_equalities(context.chain, apart, Scope(), general=False)
            for label in context.passage.formula.labels:
                self.table.labelled[label] += bindings
        self.promised = []
        return concluded

    def _against_proof(self, context: Context, site: Site, scope: Scope) -> Site:
        head, right = context.chain.sides[0], context.chain.sides[1].term
        if not isinstance(site.work, Task) and site.work.verdict is Verdict.GIVEN:
            site = replace(site, work=_STATED)
        calculations = self.table.calculations.get(head.key)
        if not (
            right and calculations and calculations[-1].scope is scope and site.link.sign == "="
        ):
            return site
        last = calculations[-1].sides[-1]
        agreed = given(f"{_STATED.message}; line {last.line} agrees with it")
        note = f"the proof ends otherwise, on line {last.line}"
        readings = [
            replace(
                r,
                instead=agreed,
                note=note,
                clues=r.clues and r.clues - _APART | {Clue.ADJACENT},
            )
            for r in picked_up(context, head, "=", right, most=1)
        ]
        if right.op == "cases":  # The proof ends with one of them.
            branches = (picked_up(context, head, "=", value, most=1) for value in right.args[::2])
            readings += [replace(r, instead=_STATED) for found in branches for r in found[:1]]
            readings = confirming(readings)
        readings = [*(site.work.readings if isinstance(site.work, Task) else ()), *readings]
        work = Task(tuple(readings), _STATED) if readings else _STATED
        return replace(site, work=work, elsewhere=(last,))
