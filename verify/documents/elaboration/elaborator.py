"""Go through a page in order, giving each step its readings by what has been said before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

from verify.documents.elaboration import words
from verify.documents.elaboration.annotations import annotated, caption_sites
from verify.documents.elaboration.binding import bind_conditions, bind_equalities
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.declarations import Declarations
from verify.documents.elaboration.implications import following_site
from verify.documents.elaboration.laws import as_described, derived_site
from verify.documents.elaboration.literal import literal_sites
from verify.documents.elaboration.names import is_name
from verify.documents.elaboration.passages import Passage, explained_first, references
from verify.documents.elaboration.relations import link_site
from verify.documents.elaboration.scopes import Scope, Scopes
from verify.documents.elaboration.stacks import is_one_statement, is_solved_by, solving_chains
from verify.documents.elaboration.survey import Survey
from verify.documents.elaboration.symbols import Binding, SymbolTable
from verify.documents.elaboration.theorems import Theorems
from verify.documents.files import Boundary, Formula
from verify.documents.rows import Chain, Link, Side, qualified, statements
from verify.documents.sites import Site
from verify.results import Code, Problem, given, unchecked
from verify.terms import ORDERS, Term

_NEARBY = 12
_LOOK_AHEAD = 4  # statements


class Policy(Enum):
    CHARITABLE = auto()  # the page's own facts count, and a step holds if any fair reading does
    STRICT = auto()  # the declared facts are all there is, and every relation is a claim


class Elaborator:
    def __init__(self, items: Sequence[Passage | Boundary], policy: Policy) -> None:
        self.items, self.policy = items, policy
        passages = [item for item in items if isinstance(item, Passage)]
        self.table = SymbolTable(Survey(passages))
        self.scopes = Scopes()
        self.theorems = Theorems(self.table)
        self.declarations = Declarations(self.table)
        self.sites: list[Site] = []
        self.problems: list[Problem] = []
        self.nearby: list[Binding] = []  # bound since the last display but one began
        self.guards: list[Binding] = []  # the conditions of the case in hand
        self.before: list[Chain] = []  # the last statement displayed
        self.solving: set[Chain] = set()  # the rows of stacks that end in a solution
        self.later: dict[Chain, list[Chain]] = {}
        if policy is Policy.CHARITABLE:
            displays = (each.chains for each in passages if each.formula.display)
            self.solving = solving_chains(g[0] for chains in displays for g in statements(chains))
            self.later = dict(_look_ahead(items))

    def elaborate(self, wanted: Callable[[Formula], bool] | None = None) -> list[Site]:
        """Every step of the page, in the order written. A formula not `wanted` only gives facts."""
        is_strict = self.policy is Policy.STRICT
        for item in self.items if is_strict else explained_first(self.items):
            if isinstance(item, Boundary):
                self._cross(item)
            elif item.declared:
                self.problems += self.declarations.take_directive(item)
            elif item.formula.broken:
                self.sites.append(_broken(item))
            elif is_strict:
                self._take_literally(item)
            else:
                self._take(item, is_wanted=not wanted or wanted(item.formula))
        self.sites += self.theorems.conclude()
        place = {p.formula: at for at, p in enumerate(self.items) if isinstance(p, Passage)}
        return sorted(self.sites, key=lambda site: (place[site.link.formula], site.link.offset))

    def _cross(self, boundary: Boundary) -> None:
        if self.scopes.ends_a_proof(boundary):
            self.sites += self.theorems.conclude()
        self.scopes.cross(boundary)
        self.nearby, self.before = [], []

    def _take_literally(self, passage: Passage) -> None:
        self.sites += literal_sites(passage, self.table, self.before)
        if any(chain.links for chain in passage.chains):
            self.before = statements(passage.chains)[-1]

    def _take(self, passage: Passage, *, is_wanted: bool) -> None:
        self.scopes.reach(passage)
        is_heeded = not passage.formula.ignore  # or it is judged, but gives no facts
        if is_heeded:
            self.declarations.take(passage, self.scopes)
        if not any(chain.links for chain in passage.chains):
            if passage.formula.display and passage.chains:
                self.before = passage.chains[-1:]
            return
        self.table.position += 1
        is_goal = is_heeded and self.theorems.is_goal(passage, self.scopes.part)
        qualifiers, groups = dict(qualified(passage.chains)), statements(passage.chains)
        bound: list[Binding] = []
        explained: set[Chain] = set()
        for premise, group in zip([self.before, *groups], groups, strict=False):
            for chain in (chain for chain in group if chain.links):
                row = Scope("row")
                for qualifier in qualifiers[chain]:
                    self._qualify(passage, qualifier, row)
                    self.sites += [_stated(qualifier)] * (qualifier not in explained)
                    explained.add(qualifier)
                context = self._context(passage, chain, group)
                found = self._sites(context, premise, group) if is_wanted or is_goal else ()
                sites = [replace(site, chain=chain) for site in found]
                if is_goal:
                    self.theorems.promise(context, sites, self.scopes.block)
                else:
                    bound += self._bind(context, sites)
                    self.sites += sites
                self.sites += caption_sites(context)
                row.open = False
        for label in passage.formula.labels:
            self.table.labelled[label] = bound[-_NEARBY:]
        if passage.formula.display:
            self.before = [
                chain for chain in groups[-1] if chain.units or _is_asserted(passage, chain)
            ]
            self.nearby = bound[-_NEARBY:]

    def _context(self, passage: Passage, chain: Chain, group: list[Chain]) -> Context:
        labels = [*passage.references, *(x for link in chain.links for x in references(link.label))]
        cited = [b for label in labels[-_NEARBY:] for b in self.table.labelled.get(label, ())]
        self.nearby = [binding for binding in self.nearby[-_NEARBY:] if binding.in_scope]
        scope = Scope(open=False) if passage.formula.ignore else self.scopes.current
        noted = [
            binding
            for equation in annotated(chain)
            for binding in bind_equalities(equation, self.table, scope, general=False)
        ]
        later = self.later.get(group[0], [])
        goes_on = chain.joint == "first" or (later and later[0].joint == "stacked")
        return Context(
            self.table,
            passage,
            chain,
            tuple(cited),
            tuple(self.nearby),
            noted=tuple(binding.fact for binding in noted if binding.constrains),
            later=later,
            stipulated=words.stipulates(passage) and not chain.arrow,
            is_solved_later=bool(group[0] in self.solving and goes_on)
            or is_solved_by(chain, later),
        )

    def _sites(self, context: Context, premise: list[Chain], group: list[Chain]) -> list[Site]:
        chain = context.chain
        if chain.joint == "or" and (group[0].arrow or group[0].joint == "stacked"):
            return []
        if premise and _is_also_concluded(chain, group):
            chain = replace(chain, arrow=replace(chain.links[0], sign="implies"))
            context, group = replace(context, chain=chain), [chain]
        follows = (
            chain is group[0] and (chain.arrow or chain.joint == "stacked") and not chain.labelled
        )
        whole = is_one_statement(chain)
        if follows and premise and all(earlier.links for earlier in premise):
            for earlier in premise if premise[0].is_condition else ():
                self._assume(context.passage, earlier, self.scopes.current, stipulated=True)
            if chain.is_condition and not chain.arrow:
                return [derived_site(context, 0) or _stated(chain)]
            either = [other for other in group[1:] if other.joint == "or"]
            first = following_site(context, premise, either, chain in self.solving)
        elif _is_a_condition(context):
            return [derived_site(context, 0) or _stated(chain)]
        else:
            first, whole = link_site(context, 0), False
        return [
            first,
            *(link_site(context, at) for at in range(1, 0 if whole else len(chain.links))),
        ]

    def _qualify(self, passage: Passage, chain: Chain, row: Scope) -> None:
        """A trailing condition holds for its own row, and a trailing definition from there on."""
        sign = chain.links[0].sign
        restricts = chain.is_condition or sign != "=" or chain.words.startswith("for")
        restricts = restricts or words.says(words.OPENS_A_CASE, chain.words)
        is_local = passage.formula.ignore or (restricts and sign != "~")
        scope = row if is_local else self.scopes.current
        self.guards += self._assume(passage, chain, scope, stipulated=True)
        if not chain.is_condition:
            self.nearby += bind_equalities(chain, self.table, scope, general=False)

    def _assume(
        self, passage: Passage, chain: Chain, scope: Scope, *, stipulated: bool
    ) -> list[Binding]:
        bindings = bind_conditions(
            chain, self.table, scope, passage.sentence, stipulated=stipulated
        )
        for binding in bindings:
            binding.fact = as_described(binding.fact, passage)
        return bindings

    def _bind(self, context: Context, sites: list[Site]) -> list[Binding]:
        chain, passage, scope = context.chain, context.passage, self.scopes.current
        if not _is_asserted(passage, chain):
            return []
        if chain.labelled or chain.joint == "or":
            scope = Scope(open=False)
        if chain.joint in ("first", "beside") or (chain.joint == "stacked" and chain.is_condition):
            conditions = self._assume(passage, chain, scope, stipulated=context.stipulated)
            is_guard = scope.kind == "case" or words.says(words.GUARDS, passage.lead)
            self.guards += conditions if is_guard else []
        if chain.is_condition:
            return []
        self.guards = [b for b in self.guards[-_NEARBY:] if _still_guards(b, passage)]
        limits: list[Term] = [binding.fact.term for binding in self.guards]
        limits += self.table.survey.domain_after(passage)
        general = passage.formula.display and not limits and not _gives_a_solution(context)
        bindings = bind_equalities(chain, self.table, scope, limits, general=general)
        for binding in bindings:
            binding.sentence = passage.sentence
            binding.is_problem = words.says(words.SOLVES, passage.lead[-40:])
            binding.is_confined = words.says(words.PARITY, passage.lead)
        if words.says(words.GUARDS, passage.lead):  # "for n = 1"
            self.guards += [b for b in bindings if not b.name.args and not b.value.free]
        for site in sites:
            site.supports = tuple(binding.fact for binding in bindings)
        for site in sites[:1]:
            site.supports += tuple(binding.outset for binding in bindings if binding.outset)
        self.nearby += bindings
        return bindings


def _look_ahead(items: Sequence[Passage | Boundary]) -> Iterator[tuple[Chain, list[Chain]]]:
    """Each statement's first chain, with those that come next and are not laid down afresh."""
    ahead: list[Chain] = []
    for item in reversed(items):
        if isinstance(item, Boundary):
            ahead = []
            continue
        heads = [group[0] for group in statements(item.chains) if group[0].links]
        for chain in reversed(heads):
            yield chain, ahead
            ahead = [chain, *ahead[: _LOOK_AHEAD - 1]]
        if heads and (item.explains or words.supposes(item)):
            ahead = []


def _is_also_concluded(chain: Chain, group: list[Chain]) -> bool:
    """As y = 1 is in `... ⇒ x = 2, y = 1`. Two values of one letter are alternatives."""
    heads = [other.sides[0].key for other in group]
    is_drawn = group[0].arrow and group[0].arrow.sign != "implied" and not chain.words
    return bool(is_drawn) and chain.joint == "beside" and len(set(heads)) == len(heads)


def _still_guards(guard: Binding, passage: Passage) -> bool:
    is_local = guard.scope.kind in ("case", "row")
    return guard.in_scope and (is_local or guard.sentence == passage.sentence)


def _is_a_condition(context: Context) -> bool:
    chain = context.chain
    bounds = _bounds_a_name(chain)
    is_supposed = context.is_solved_later or context.stipulated or bounds
    is_inline = not context.passage.formula.display
    return chain.is_condition or (bounds and is_inline) or (is_one_statement(chain) and is_supposed)


def _bounds_a_name(chain: Chain) -> bool:
    """As `x > 0` and `0 < p < 1` do."""
    terms = [side.term for side in chain.sides if side.term]
    if any(link.sign not in (*ORDERS, "!=") for link in chain.links):
        return False
    names = [term for term in terms if is_name(term)]
    others = [term for term in terms if not is_name(term)]
    return bool(names) and not any(name.free & other.free for name in names for other in others)


def _is_asserted(passage: Passage, chain: Chain) -> bool:
    is_asked = any(link.label == "?" for link in chain.links)
    return not (passage.formula.ignore or chain.units or is_asked) and words.asserts(passage)


def _gives_a_solution(context: Context) -> bool:
    """Whether nobody would mind the letter at the head of this chain taking another value."""
    chain = context.chain
    head, value = chain.sides[0].term, chain.sides[-1].term
    is_number = not (value and value.free)
    is_worked_on = len(chain.links) == 1 and len(context.passage.chains) > 1
    is_listed = chain.joint in ("stacked", "beside") and is_number
    is_solved = (
        chain.arrow or is_listed or (context.is_solved_later and (is_worked_on or is_number))
    )
    return bool(is_solved and head and not head.args)


def _stated(chain: Chain) -> Site:
    """A condition claims nothing, so one that was not read is no unchecked step."""
    error = chain.whole.error
    verdict = given(f"a condition, not read: {error.message}" if error else "a hypothesis")
    return Site(chain.links[0], (chain.whole,), chain.whole.term, verdict)


def _broken(passage: Passage) -> Site:
    formula = passage.formula
    whole = Side(formula, passage.notation, 0, len(formula.text), formula.broken)
    link = Link(formula, whole.span[0], "other")
    return Site(link, (whole,), None, unchecked(formula.broken, Code.NOT_READ))
