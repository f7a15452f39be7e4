"""A theorem is stated first and reached last. It may not be used on the way, and must agree."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.documents.page import cues
from verify.documents.page.learning import learn_equalities, note_inequality
from verify.documents.page.memory import Entry, Memory, Scope
from verify.documents.page.openings import picked_up
from verify.documents.page.passages import Passage
from verify.documents.page.place import Place
from verify.documents.sites import Site, given
from verify.documents.tasks import Task
from verify.results import Fact, Verdict

_EXPLAINS_NEXT = re.compile(r"\b(?:where|with):?$")


class Theorems:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.promised: list[tuple[Place, list[Site], Scope]] = []
        self.asserting = True  # whether the last formula of the statement was part of its claim

    def is_goal(self, passage: Passage, part: str) -> bool:
        if part != "statement":
            self.asserting = True
            return False
        words = cues.clause(passage.lead)
        if cues.STIPULATES.search(words.replace("defined", "define")):
            self.asserting = False
        elif words != passage.lead or not re.match(r"\W*(?:and|as well as|$)", words):
            explains = cues.EXPLAINS.match(words.lstrip(" ,")) or _EXPLAINS_NEXT.search(words)
            self.asserting = not explains
        if not passage.formula.display and not cues.ASSERTS.search(words):
            return False
        return self.asserting and not passage.runs[0].is_condition

    def promise(self, place: Place, sites: list[Site], scope: Scope) -> None:
        self.promised.append((place, sites, scope))
        note_inequality(place.run, self.memory, scope)
        stated = place.run.relation(0)
        if stated and stated.name == "=" and stated.args[0].op == "sym":
            entry = Entry(Fact(stated, place.run.links[0].line), scope)
            self.memory.likely_values[entry.name.name] = entry

    def conclude(self) -> list[Site]:
        """The steps of the statement, now that its proof has been read."""
        concluded = []
        for place, sites, scope in self.promised:
            concluded += [self._against_proof(place, site, scope) for site in sites[:1]] + sites[1:]
        for place, _, _ in self.promised:
            # Out of its hypotheses' reach, a theorem is used only where it is cited.
            entries = learn_equalities(place.run, Memory(), Scope(), (), binding=False)
            for label in place.passage.formula.labels:
                self.memory.labelled[label] += entries
        self.promised = []
        return concluded

    def _against_proof(self, place: Place, site: Site, scope: Scope) -> Site:
        head, right = place.run.sides[0], place.run.sides[1].term
        values = self.memory.values.get(head.key)
        stated = given("the statement that is to be proved")
        if not isinstance(site.work, Task) and site.work.verdict is Verdict.GIVEN:
            site = replace(site, work=stated)
        if not (right and values and values[-1].scope is scope and site.link.sign == "="):
            return site
        last = values[-1].sides[-1]
        agreed = given(f"the statement that is to be proved; line {last.line} agrees with it")
        attempts = [
            replace(a, agreed=agreed, note=f"the proof ends otherwise, on line {last.line}")
            for a in picked_up(place, head, "=", right, accuses=True, latest=True)
        ]
        for branch in right.args[::2] if right.op == "cases" else ():
            found = picked_up(place, head, "=", branch, accuses=False, latest=True)
            attempts += [replace(attempt, agreed=stated) for attempt in found[:1]]
        own = site.work.attempts if isinstance(site.work, Task) else ()
        task = Task((*own, *attempts), stated, may_be_a_case=right.op == "cases")
        work = task if task.attempts else stated
        return replace(site, work=work, elsewhere=(last,))
