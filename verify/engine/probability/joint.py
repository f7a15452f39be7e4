"""What a Dirichlet or a multinomial law says of the shares that a claim speaks of."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations, permutations

from verify.engine.analysis.lowering import Lowered
from verify.terms import BINDERS, ONE, Term, node, rel, replaced, substitute, subterms, sym, total
from verify.terms.distributions import JOINT_DISTRIBUTIONS
from verify.terms.probability.randomness import outside_moments, variables_in
from verify.terms.text import to_text


def marginally(found: Lowered, fact: Term) -> Lowered:
    """With the marginals for the fact, and its formulas for the claim's mixed moments."""
    shares = _Shares(fact, found.claim)
    claim, facts = found.claim, [other for other in found.facts if other != fact]
    for u, v in permutations(shares.weights, 2):
        if _are_different((u, v), facts, claim):
            mixed = shares.at(shares.family.product_moment, u, v)
            means = shares.whole**2 * shares.weights[u] * shares.weights[v] / shares.size**2
            claim = replaced(
                claim, {node("expect", u * v): mixed, node("cov", u, v): mixed - means}
            )
    for part in subterms(claim):
        if part.op == "add" and {*part.args} <= {*shares.weights} and part != shares.sum:
            name = sym(f"({to_text(part)})")
            merged = replaced(claim, {part: name})
            if _are_different(part.args, facts, claim) and not shares.inside(merged):
                shares.weights[name] = total(shares.weights[x] for x in part.args)
                claim = merged
                facts.append(rel(name, "~", shares.at(shares.family.marginal, name)))
    is_tied = len(shares.inside(claim)) > 1 or shares.sum in subterms(claim)
    if is_tied and any(x.name in outside_moments(claim) for x in shares.weights):
        facts.append(rel(shares.sum, "=", shares.whole))
    return Lowered(claim, (*facts, *shares.marginals()), found.doubt)


class _Shares:
    def __init__(self, fact: Term, claim: Term) -> None:
        shares, distribution = fact.args[0].args, fact.args[1]
        self.family = JOINT_DISTRIBUTIONS[distribution.name]
        self.whole, *weights = (*[ONE][self.family.has_count :], *distribution.args)
        if shares[0].op == "run":
            i, (first, last), weight = sym("i"), shares[0].args, weights[0].args[0]
            self.general = [first.with_args([i])]
            met = (x for x in variables_in(claim) if (x.op, x.name) == ("index", first.name))
            self.weights = {x: weight.with_args(x.args) for x in (*self.general, *met)}
            self.sum, self.total = (
                node("sum", x.with_args([i]), i, *first.args, *last.args) for x in (first, weight)
            )
        else:
            self.general, self.weights = list(shares), dict(zip(shares, weights, strict=True))
            self.sum, self.total = total(shares), total(weights)
        self.size = ONE if self.family.has_count else self.total

    def inside(self, term: Term) -> set[Term]:
        return {*variables_in(term)} & {*self.weights}

    def at(self, part: Term, *shares: Term) -> Term:
        """A part of the record, for these shares."""
        own = dict(zip("ab", map(self.weights.__getitem__, shares), strict=False))
        return substitute(part, {"x": self.whole, "c": self.size, **own})

    def marginals(self) -> list[Term]:
        laws = [rel(x, "~", self.at(self.family.marginal, x)) for x in self.general]
        if self.family.has_count:
            return [*laws, rel(self.total, "=", 1)]
        return [*laws, *(rel(self.weights[x], ">", 0) for x in self.general)]


def _are_different(shares: Sequence[Term], facts: Collection[Term], claim: Term) -> bool:
    def differ(u: Term, v: Term) -> bool:
        if not any(x.args and x.free for x in (u, v)):
            return u != v
        binders = (p for p in subterms(claim) if p.op in BINDERS and {u, v} <= {*subterms(p)})
        if any(p.args[1].name in u.free | v.free for p in binders):
            return False  # i ≠ j says nothing of a bound j
        return any(rel(x.args[0], "!=", y.args[0]) in facts for x, y in ((u, v), (v, u)))

    return all(differ(*pair) for pair in combinations(shares, 2))
