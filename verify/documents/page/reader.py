"""Go through a page in order, planning each step by what has been said before it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from verify.documents.files import Boundary
from verify.documents.page import cues
from verify.documents.page.arrows import following_site, is_one_statement, solving_runs
from verify.documents.page.kinds import candidates, introduced, note_arrays
from verify.documents.page.learning import learn_conditions, learn_equalities
from verify.documents.page.links import link_site
from verify.documents.page.memory import Entry, Memory, Scope
from verify.documents.page.names import is_name
from verify.documents.page.passages import Passage, references
from verify.documents.page.place import Place
from verify.documents.page.scopes import Scopes
from verify.documents.page.support import Setting
from verify.documents.page.theorems import Theorems
from verify.documents.page.topics import topics_of
from verify.documents.page.wording import Wording
from verify.documents.rows import ARROWS, Run, qualified, statements
from verify.documents.sites import Site, given, unread
from verify.terms import Term, sym

_NEARBY = 12


class Reader:
    def __init__(self, memory: Memory, items: Sequence[Passage | Boundary]) -> None:
        self.memory = memory
        formulas = [item for item in items if isinstance(item, Passage)]
        memory.candidates, memory.introduced = candidates(formulas), introduced(formulas)
        memory.topics = topics_of(formulas)
        self.solving = solving_runs(
            g[0] for p in formulas if p.formula.display for g in statements(p.runs)
        )
        self.scopes = Scopes()
        self.theorems = Theorems(memory)
        self.wording = Wording()
        self.sites: list[Site] = []
        self.nearby: list[Entry] = []  # learnt since the last display but one began
        self.guards: list[Entry] = []  # the conditions of the case in hand
        self.before: list[Run] = []  # the last statement displayed
        relations = [i for i in items if isinstance(i, Boundary) or any(r.links for r in i.runs)]
        self.next = {a: b for a, b in pairwise(relations) if isinstance(a, Passage)}

    def cross(self, boundary: Boundary) -> None:
        if self.scopes.ends_block(boundary):
            self.sites += self.theorems.conclude()
        self.scopes.cross(boundary)
        self.nearby, self.before = [], []

    def finish(self) -> list[Site]:
        return self.sites + self.theorems.conclude()

    def take(self, passage: Passage) -> None:
        self.scopes.reach(passage)
        note_arrays(passage, self.memory, self.scopes.lasting)
        for fact in self.wording.facts(passage):
            self._remember_words(Entry(fact, self.scopes.current, None, passage.sentence))
        for name, kind in self.wording.arrays(passage):
            self.memory.arrays[name] = kind, self.scopes.lasting
        if not any(run.links for run in passage.runs):
            if passage.formula.display and passage.runs:
                self.before = passage.runs[-1:]
            return
        goal = self.theorems.is_goal(passage, self.scopes.part)
        conditions = dict(qualified(passage.runs))
        groups = statements(passage.runs)
        learnt: list[Entry] = []
        explained: set[Run] = set()
        for number, group in enumerate(groups):
            premise = groups[number - 1] if number else self.before
            after = groups[number + 1][0] if number + 1 < len(groups) else None
            for run in group:
                if not run.links:
                    continue
                local = Scope()
                for qualifier in conditions[run]:
                    self._qualify(passage, qualifier, local, report=qualifier not in explained)
                    explained.add(qualifier)
                place = self._place(passage, run, after, group[0] in self.solving)
                sites = self._sites(place, premise, group, group[0] in self.solving)
                if goal:
                    self.theorems.promise(place, sites, self.scopes.lasting)
                else:
                    learnt += self._learn(place, sites)
                    self.sites += sites
                local.open = False
        for label in passage.formula.labels:
            self.memory.labelled[label] = learnt[-_NEARBY:]
        if passage.formula.display:
            self.before, self.nearby = groups[-1], learnt[-_NEARBY:]

    def _remember_words(self, entry: Entry) -> None:
        if entry.fact.term.name == "=":
            self.memory.definitions[entry.key].append(entry)
        else:
            self.memory.assume(entry)

    def _place(self, passage: Passage, run: Run, after: Run | None, solving: bool) -> Place:
        labels = [*passage.references, *(x for link in run.links for x in references(link.label))]
        cited = [
            entry for label in labels[-_NEARBY:] for entry in self.memory.labelled.get(label, ())
        ]
        self.nearby = [entry for entry in self.nearby[-_NEARBY:] if entry.live]
        setting = Setting(self.memory, run, tuple(cited), tuple(self.nearby))
        stipulated = bool(cues.STIPULATES.search(cues.clause(passage.lead))) and not run.arrow
        if after:
            leads_on = after.joint in ARROWS or solving or _shares_unknowns(run, after)
        else:
            following = self.next.get(passage)
            leads_on = isinstance(following, Passage) and _goes_on(run, following)
            leads_on |= solving and run.joint == "first"
            leads_on |= len(run.links) == 1 and self._is_solved_later(passage, run)
        return Place(passage, setting, stipulated, leads_on)

    def _is_solved_later(self, passage: Passage, run: Run) -> bool:
        """Whether the paragraph goes on to conclude a value for the only unknown of this run."""
        later, names = passage, _unknowns(run)
        for _ in range(_NEARBY if len(names) == 1 else 0):
            following = self.next.get(later)
            if not isinstance(following, Passage) or following.paragraph != passage.paragraph:
                break
            later = following
            found = later.runs[0].relation(0) if later.runs[0].links else None
            if found and cues.SO.search(later.gap) and found.args[0] == sym(min(names)):
                return found.name == "=" and not found.args[1].free
        return False

    def _sites(
        self, place: Place, premise: list[Run], group: list[Run], solving: bool
    ) -> list[Site]:
        run = place.run
        if run.joint == "or" and (group[0].arrow or group[0].joint == "stacked"):
            return []
        follows = run is group[0] and (run.arrow or run.joint == "stacked") and not run.labelled
        whole = is_one_statement(run)
        if follows and premise and all(r.links for r in premise):
            if premise[0].is_condition:
                for earlier in premise:
                    self._assume(place.passage, earlier, self.scopes.current, stipulated=True)
            either = [other for other in group[1:] if other.joint == "or"]
            first = following_site(place, premise, either, solving)
            if whole and not run.arrow and run.is_condition:
                first = _stated(run)
        elif (
            run.is_condition
            or (_bounds_a_name(run) and not place.passage.formula.display)
            or (whole and (place.leads_on or place.stipulated or _bounds_a_name(run)))
        ):
            return [_stated(run)]
        else:
            first, whole = link_site(place, 0), False
        return [first, *(link_site(place, at) for at in range(1, 0 if whole else len(run.links)))]

    def _qualify(self, passage: Passage, run: Run, local: Scope, *, report: bool) -> None:
        """A trailing condition holds for its own row, and a trailing definition from there on."""
        restricts = run.is_condition or run.links[0].sign != "=" or cues.SUPPOSES.search(run.words)
        scope = local if restricts or run.words.startswith("for") else self.scopes.current
        if run.links[0].sign == "~":
            scope = self.scopes.current
        self.guards += self._assume(passage, run, scope, stipulated=True)
        if not run.is_condition:
            self.nearby += learn_equalities(run, self.memory, scope, (), binding=False)
        if report:
            self.sites.append(_stated(run))

    def _assume(self, passage: Passage, run: Run, scope: Scope, *, stipulated: bool) -> list[Entry]:
        return learn_conditions(run, self.memory, scope, passage.sentence, stipulated=stipulated)

    def _learn(self, place: Place, sites: list[Site]) -> list[Entry]:
        run, passage, scope = place.run, place.passage, self.scopes.current
        negated = not passage.formula.display and cues.NEGATES.search(passage.lead[-30:])
        if place.denied or negated or cues.PROMISES.search(passage.lead):
            return []
        if run.labelled or run.joint == "or":
            scope = Scope(open=False)
        if run.joint in ("first", "beside") or (run.joint == "stacked" and run.is_condition):
            conditions = self._assume(passage, run, scope, stipulated=place.stipulated)
            self.guards += conditions if scope is self.scopes.case else []
        if run.is_condition or (run.joint == "resumed" and not sites):
            return []
        self.guards = [entry for entry in self.guards[-_NEARBY:] if entry.live]
        limits: list[Term] = [entry.fact.term for entry in self.guards]
        head, value = run.sides[0].term, run.sides[-1].term
        listed = run.joint in ("stacked", "beside") and not (value and value.free)
        is_worked_on = len(run.links) == 1 and len(passage.runs) > 1
        solved = (
            run.arrow or listed or (place.leads_on and (is_worked_on or not (value and value.free)))
        )
        binding = passage.formula.display and not limits and not (solved and head and not head.args)
        entries = learn_equalities(run, self.memory, scope, limits, binding=binding)
        if (
            entries
            and cues.QUOTES.search(passage.lead)
            and (values := self.memory.values.get(run.sides[0].key))
        ):
            values[-1].quoted = True
        for entry in entries if cues.SETS_A_PROBLEM.search(passage.lead) else ():
            entry.is_sought = entry.constrains
        if entries and head and not is_name(head):
            for site in sites:
                site.supports = entries[-1].fact.term
        self.nearby += entries
        return entries


def _stated(run: Run) -> Site:
    if run.whole.term is None:
        return unread(run.links[0], (run.whole,))
    return Site(run.links[0], (run.whole,), run.whole.term, given("a hypothesis"))


def _bounds_a_name(run: Run) -> bool:
    """As `x > 0` and `0 < p < 1` do."""
    terms = [side.term for side in run.sides]
    if any(link.sign not in ("<", "<=", ">", ">=", "!=") for link in run.links):
        return False
    names = [term for term in terms if term and is_name(term)]
    others = [term for term in terms if term and not is_name(term)]
    return bool(names) and not any(name.free & other.free for name in names for other in others)


def _unknowns(run: Run) -> frozenset[str]:
    return frozenset().union(*(side.term.free for side in run.sides[:2] if side.term))


def _shares_unknowns(run: Run, other: Run) -> bool:
    return len(run.links) == 1 and bool(_unknowns(run) & _unknowns(other))


def _goes_on(run: Run, following: Passage) -> bool:
    """Whether the next formula draws a conclusion from this one, or gives its solution."""
    first = next(other for other in following.runs if other.links)
    head = first.sides[0].term
    solves = head and head.op == "sym" and first.links[0].sign == run.links[0].sign
    if first.arrow or (solves and head and head.name in _unknowns(run) and len(run.links) == 1):
        return not cues.STIPULATES.search(following.lead) and not cues.EXPLAINS.search(
            following.lead
        )
    return False
