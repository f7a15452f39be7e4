"""A claim made ready to decide: its definitions unfolded, and only the facts that bear on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from verify.engine import dependence, randomness
from verify.engine.definitions import Definitions, Unclear, names_in
from verify.results import Fact
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    Term,
    conjuncts,
    fresh,
    node,
    rel,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.distributions import law
from verify.terms.text import to_text


@dataclass(frozen=True)
class Question:
    written: Term
    claim: Term
    facts: tuple[Term, ...]
    sources: tuple[Fact, ...]
    definitions: Definitions
    random: tuple[Term, ...] = ()
    doubt: str = ""  # why a counterexample would not be believed
    held_fixed: tuple[Term, ...] = ()  # what a proof takes for granted of symbols that may move

    def given(self, conditions: Sequence[Term]) -> Question:
        return replace(self, facts=(*self.facts, *conditions))

    @property
    def premises(self) -> list[Term]:
        return [self.claim.args[0]] if self.claim.op in ("implies", "iff") else []

    @property
    def evaluable(self) -> Term:
        return randomness.under_laws(self.claim, self.facts, frozenset(v.name for v in self.random))


def prepare(written: Term, facts: Sequence[Fact], *, follow_binders: bool = True) -> Question:
    definitions = Definitions(follow_binders=follow_binders)
    relevant = _relevant(written, [(part, f) for f in facts for part in conjuncts(f.term)])
    ranges = [part for part, _ in relevant if part.name != "=" and part.free == unknowns(part)]
    restricted = frozenset().union(*(part.free for part in ranges))
    others, about_moments = [], []
    for part, fact in relevant:
        is_equation = part.op == "rel" and part.name == "="
        head = definitions.adopt(part, fact, restricted) if is_equation else None
        if head is None:
            others.append((part, fact))
        elif head.op in MOMENTS:
            about_moments.append((part, fact))
    claim = _with_limits(definitions.unfold(written))
    unfolded = [(definitions.peek(part), fact) for part, fact in others]
    unfolded += definitions.requirements()
    has_law = {part.args[0].name for part, _ in others if part.name == "~"}
    unfolded += [
        (_inside_only(definitions, part), fact)
        for part, fact in about_moments
        # E[X] = μ still matters inside E[(X - μ)²], and Var(X) = v says that v ≥ 0.
        if _has_moments(claim) or has_law & unknowns(part) or _limits_a_symbol(part)
    ]
    kept = _relevant(claim, unfolded, also_closed=True)
    missed = definitions.missed([claim, *(part for part, _ in kept)])
    kept += [
        (rel(d.head, "=", definitions.peek(d.body)), d.fact) for d in missed if not d.head.free
    ]
    terms = [part for part, _ in kept]
    for term in terms.copy():
        if term.name == "~" and term.args[1].op == "distribution":
            terms += law(term.args[1], sym("x")).conditions
    random: list[Term] | None = []
    if any(map(_has_moments, (claim, *terms))):
        if (random := randomness.random_variables(claim, terms)) is None:
            raise Unclear("it is not clear which symbol is random")
        terms.append(node("random", *random))
    sources = tuple(dict.fromkeys([*definitions.used, *(fact for _, fact in kept)]))
    stated = [part for part, _ in relevant]
    if claim.op in ("implies", "iff"):
        stated += conjuncts(claim.args[0])
    ties = dependence.ties(claim, stated)
    doubts = [f"{to_text(other)} may depend on {to_text(binder.args[1])}" for binder, other in ties]
    if (spelled_out := dependence.with_functions(claim)) != claim:
        doubts.append("it differentiates a function that is not defined")
    if _has_infinite_arithmetic(claim):
        doubts.append("it does arithmetic with ∞")
    doubts += [f"what is given of {to_text(d.head)} may bear on it" for d in missed if d.head.free]
    doubts += [f"{to_text(name)} may be a sequence" for name in dependence.sequences(claim, facts)]
    held = [
        rel(node("derivative", other, binder.args[1], binder.args[1]), "=", 0)
        for binder, other in ties
        if other.name in unknowns(spelled_out)
        and (other.op == "call" or other.name in spelled_out.free)
        if (binder.op == "derivative" and binder.style != "partial")
        or other.name.strip("}").endswith(binder.args[1].name)
    ]
    return Question(
        written,
        spelled_out,
        tuple(terms),
        sources,
        definitions,
        tuple(random or ()),
        doubt=next(iter(doubts), ""),
        held_fixed=tuple(dict.fromkeys(held)),
    )


@lru_cache(maxsize=1024)
def _has_moments(term: Term) -> bool:
    return any(part.op in MOMENTS for part in subterms(term))


def _limits_a_symbol(equation: Term) -> bool:
    moment, other = sorted(equation.args, key=lambda side: side.op not in MOMENTS)
    return other.op == "sym" and (moment.op != "expect" or bool(moment.args[0].args))


def _has_infinite_arithmetic(term: Term) -> bool:
    if term.op in ("add", "mul") and (INFINITY in term.args or -INFINITY in term.args):
        return True
    return any(map(_has_infinite_arithmetic, term.args[:1] if term.op in BINDERS else term.args))


def _with_limits(term: Term) -> Term:
    """1/∞ and e^(-∞) are how authors write a limit."""
    if term.op in BINDERS or term.op == "interval":
        return term
    parts = list(subterms(term))
    if not any(part.name == "inf" for part in parts):
        return term
    is_whole = term.op in ("div", "pow", "fn") and parts.count(INFINITY) == 1
    if is_whole and not any(part.op in BINDERS for part in parts):
        x = fresh("x", term.free)
        return node("limit", transform(term, lambda p: x if p == INFINITY else p), x, INFINITY)
    return term.with_args(map(_with_limits, term.args))


def _inside_only(definitions: Definitions, equation: Term) -> Term:
    return equation.with_args(
        side.with_args(map(definitions.peek, side.args))
        if side.op in MOMENTS
        else definitions.peek(side)
        for side in equation.args
    )


def _relevant(
    claim: Term, facts: list[tuple[Term, Fact]], *, also_closed: bool = False
) -> list[tuple[Term, Fact]]:
    """The facts that share a name with the claim, or with another such fact."""
    names = set(unknowns(claim))
    names |= {part.args[1].name for part in subterms(claim) if part.op in ("limit", "derivative")}
    subjects = [names_in(part) for part, _ in facts]
    chosen = [also_closed and not about for about in subjects]
    grew = True
    while grew:
        grew = False
        for place, about in enumerate(subjects):
            if not chosen[place] and not names.isdisjoint(about):
                chosen[place] = grew = True
                names |= about
    return [fact for fact, is_chosen in zip(facts, chosen, strict=True) if is_chosen]
