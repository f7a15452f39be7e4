"""What an equation with O or o in it says.

A located remainder is `order(bound, variable, point, side)`; the side is 1, -1, or 0 for both.
"""

from __future__ import annotations

from typing import NamedTuple

from verify.terms.analysis.nodes import kinds_in
from verify.terms.analysis.polynomials import coefficients, degree
from verify.terms.build import INFINITY, ONE, ZERO, node, rel, sym, total
from verify.terms.term import BINDERS, Term
from verify.terms.walk import substitute, subterms

FROM_BELOW = ("Θ", "Ω")


class Estimate(NamedTuple):
    """The gap is of the order of the sum of the bounds, in the limit.

    Each remainder on the left is its bound times a symbol of `slack`. The gap is a polynomial in
    those, so what holds for all constant values of them holds for all bounded ones.
    """

    gap: Term
    bounds: list[tuple[Term, str]]  # each with its "O" or "o"
    slack: dict[str, str]
    variable: Term
    point: Term
    side: str
    needs: tuple[Term, ...] = ()  # what must hold too

    def limit_of(self, body: Term) -> Term:
        return node("limit", body, self.variable, self.point, name=self.side)

    @property
    def upper(self) -> Estimate | None:
        """What it says with O or o: nothing for Ω."""
        kind = self.bounds[0][1]
        if kind not in FROM_BELOW:
            return self
        return self._replace(bounds=[(self.bounds[0][0], "O")]) if kind == "Θ" else None

    @property
    def lower(self) -> Estimate | None:
        """What Θ and Ω say: the bound is O of the gap."""
        bound, kind = self.bounds[0]
        return self._replace(gap=bound, bounds=[(self.gap, "O")]) if kind in FROM_BELOW else None

    @property
    def lasting_gap(self) -> Term:
        """Without the remainders on the left that are o."""
        return substitute(self.gap, {x: ZERO for x, kind in self.slack.items() if kind == "o"})


def orders_in(term: Term) -> list[Term]:
    return [p for p in subterms(term) if p.op == "order"] if "order" in kinds_in(term) else []


def estimate(claim: Term) -> Estimate | None:
    """None unless the remainders are located, and each side is a polynomial in them."""
    if claim.op != "rel" or claim.name != "=" or not (orders := orders_in(claim.args[1])):
        return None
    if len(orders[0].args) != 4 or any(p.op in BINDERS and orders_in(p) for p in subterms(claim)):
        return None
    slack: dict[str, str] = {}
    left, right = _with_slack(claim.args[0], slack), _apart(claim.args[1])
    if not right or any(degree(left, name) is None for name in slack):
        return None
    _, variable, point, side = orders[0].args
    is_sided = side != ZERO and point not in (INFINITY, -INFINITY)
    way = "" if not is_sided else "+" if side == ONE else "-"
    found = Estimate(left - right[0], right[1], slack, variable, point, way)
    if any(kind in FROM_BELOW for _, kind in found.bounds):
        return _from_below(found, claim.args[0])
    return None if "Ω" in slack.values() else found


def _from_below(found: Estimate, left: Term) -> Estimate | None:
    """Θ or Ω of a bound. A Θ(g) on the left counts as g, if the rest does not cancel any of it."""
    if found.bounds[1:] or len(found.slack) > 1:
        return None
    if not found.slack:
        return found
    ((name, kind),) = found.slack.items()
    plain = found._replace(gap=substitute(found.gap, {name: ONE}), slack={})
    if left.op == "order" and found.gap.args[1] == -ZERO and kind == found.bounds[0][1]:
        return plain
    if kind != "Θ" or degree(found.gap, name) != 1:
        return None
    share = found.limit_of(coefficients(found.gap, name)[1] / plain.gap)
    return plain._replace(needs=(rel(share, ">=", 0), rel(share, "<=", 1)))


def _with_slack(term: Term, slack: dict[str, str]) -> Term:
    term = term.with_args([_with_slack(arg, slack) for arg in term.args])
    if term.op != "order":
        return term
    name = rf"\mathrm{{slack}}_{{{len(slack)}}}"
    slack[name] = term.name
    return sym(name) * term.args[0]


def _apart(term: Term) -> tuple[Term, list[tuple[Term, str]]] | None:
    """The term without its remainders, and the bound that each gives."""
    holding = [arg for arg in term.args if orders_in(arg)]
    if term.op == "order":
        return None if holding else (ZERO, [(term.args[0], term.name)])
    if not holding:
        return term, []
    parts = [part for arg in holding if (part := _apart(arg))]
    if len(parts) < len(holding):
        return None
    if term.op == "add":
        rest = [*(arg for arg in term.args if arg not in holding), *(part[0] for part in parts)]
        return total(rest), [bound for part in parts for bound in part[1]]
    is_factor = term.op in ("neg", "mul") or (term.op == "div" and holding[0] is term.args[0])
    if len(holding) > 1 or not is_factor:
        return None

    def scaled(inner: Term) -> Term:
        return term.with_args(inner if arg is holding[0] else arg for arg in term.args)

    return scaled(parts[0][0]), [(scaled(bound), kind) for bound, kind in parts[0][1]]
