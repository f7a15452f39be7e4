"""The one reading that strict mode allows: each sign as it stands, under the declared facts."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.elaboration.passages import Passage
from verify.documents.elaboration.relations import UNSUPPORTED
from verify.documents.elaboration.symbols import SymbolTable
from verify.documents.readings import Reading, Task
from verify.documents.rows import ARROWS, Chain, Side, implication, joined, qualified, statements
from verify.documents.sites import Site, unread, unsupported
from verify.results import Fact, given
from verify.terms import Term, conjuncts, node, unknowns
from verify.terms.probability.densities import variables_named
from verify.terms.probability.randomness import is_capital
from verify.terms.probability.variables import with_variables
from verify.terms.walk import subject_names


def literal_sites(passage: Passage, table: SymbolTable, before: list[Chain]) -> Iterator[Site]:
    """`before` is what an arrow that opens the formula comes from."""
    groups = statements(passage.chains)
    conditions = dict(qualified(passage.chains))
    for number, group in enumerate(groups):
        first = group[0]
        stated = [
            Fact(part, chain.whole.line)
            for chain in conditions[first]
            if chain.whole.term
            for part in conjuncts(chain.whole.term)
        ]
        premise = groups[number - 1] if number else before
        leads_on = number + 1 < len(groups) and groups[number + 1][0].joint in ARROWS
        if first.arrow:
            yield _arrow(premise, group, stated, table)
        elif leads_on and first.links:
            yield Site(first.links[0], (first.whole,), _said(first), given("a premise"))
        for chain in group:
            inside = first.arrow or leads_on
            for at in range(_opening_links(chain) if inside else 0, len(chain.links)):
                sides, claim = (chain.sides[at], chain.sides[at + 1]), chain.relation(at)
                if claim is None:
                    yield unread(chain.links[at], sides)
                elif claim.name != "~" and (what := UNSUPPORTED.get(claim.name)):
                    yield unsupported(chain.links[at], sides, what)
                else:
                    yield Site(chain.links[at], sides, claim, _task(claim, stated, table))


def _opening_links(chain: Chain) -> int:
    """How many links make up the statement itself; rows after that are a calculation."""
    later = (at for at, link in enumerate(chain.links) if at and link.opens_row)
    return next(later, len(chain.links))


def _said(chain: Chain, *, reached: bool = False) -> Term | None:
    count = _opening_links(chain)
    if chain.is_condition or not count:
        return chain.whole.term
    parts = [chain.relation(at) for at in range(len(chain.links) if reached else count)]
    read = [part for part in parts if part]
    if len(read) < len(parts):
        return None
    if len(read) > count and all(part.name == "=" for part in read):
        return read[0].with_args([read[0].args[0], read[-1].args[1]])
    return read[0] if len(read) == 1 else node("and", *read)


def _arrow(
    premise: list[Chain], conclusion: list[Chain], stated: list[Fact], table: SymbolTable
) -> Site:
    arrow = conclusion[0].arrow
    assert arrow
    last = conclusion[-1]
    sides: tuple[Side, ...] = (
        *(side for chain in premise for side in chain.sides),
        *(side for chain in conclusion[:-1] for side in chain.sides),
        *last.sides[: _opening_links(last) + 1],
    )
    before = joined([_said(chain, reached=True) for chain in premise], premise)
    after = joined([_said(chain) for chain in conclusion], conclusion)
    if not (before and after) and any(side.error for side in sides):
        return unread(arrow, sides)
    if not (before and after and all(chain.links for chain in [*premise, *conclusion])):
        return unsupported(arrow, sides, "an arrow that does not join two relations")
    claim = implication(arrow.sign, before, after)
    return Site(arrow, sides, claim, _task(claim, stated, table))


def _task(claim: Term, stated: list[Fact], table: SymbolTable) -> Task:
    names = subject_names(claim).union(*(unknowns(fact.term) for fact in stated))
    # A fact on X speaks of the law of p(x); one on x says nothing of a bound x.
    names |= set(filter(is_capital, variables_named(claim)))
    facts = (*table.declared_for(with_variables(names)), *stated)
    return Task((Reading(claim, facts, frozenset()),), strict=True)
