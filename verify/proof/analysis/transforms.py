"""Laplace transforms: operational rules for unknown functions, and the integral for the rest."""

from __future__ import annotations

from collections.abc import Iterator

from verify.proof.reduction import Reduction
from verify.terms import (
    ONE,
    ZERO,
    E,
    Term,
    fresh,
    node,
    product,
    rel,
    replaced,
    substitute,
    subterms,
    total,
    transform,
)
from verify.terms.analysis.nodes import kinds_in
from verify.terms.analysis.polynomials import coefficients, degree
from verify.terms.analysis.transforms import written_out

_CONTINUOUS = frozenset(
    {"sym", "add", "neg", "mul", "call", "derivative", "integral"}
    | {"exp", "sin", "cos", "sinh", "cosh", "tanh", "arctan", "erf"}
)


def reductions(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    if "call" in kinds_in(claim):
        needs: list[Term] = []
        ruled = transform(claim, lambda part: _by_rules(part, needs))
        yield Reduction(node("and", ruled, *needs), facts, ("laplace-rules",))
    yield Reduction(transform(claim, written_out), facts, ("laplace-integral",))


def _by_rules(part: Term, needs: list[Term]) -> Term:
    if part.op != "transform" or part.name != "laplace":
        return part
    body, t, point = part.args
    s = fresh("s", {each.name for each in subterms(part)})
    return substitute(_image(body, t, s, needs), {s.name: point})


def _image(body: Term, t: Term, s: Term, needs: list[Term]) -> Term:
    """The transform of the body, at the symbol s."""
    moving = [arg for arg in body.args if t.name in arg.free]
    found = None
    if t.name not in body.free or "call" not in kinds_in(body):
        pass
    elif body.op in ("add", "neg"):
        found = body.with_args(_image(arg, t, s, needs) for arg in body.args)
    elif body.op == "div" and moving == [body.args[0]]:
        found = _image(body.args[0], t, s, needs) / body.args[1]
    elif body.op == "mul":
        found = _of_product(list(body.args), t, s, needs)
    elif body.op == "call" and len(body.args) == 1:
        found = _of_call(body, t, s, needs)
    elif body.op == "derivative" and body.args[2] == t:
        function = substitute(body.args[0], {body.args[1].name: t})
        if (body.args[1] == t or t.name not in body.args[0].free) and _has_no_jump(function, t):
            found = s * _image(function, t, s, needs) - substitute(function, {t.name: ZERO})
    elif body.op == "integral" and body.args[2:] == (ZERO, t) and body.args[1] != t:
        found = _of_convolution(body, t, s, needs)
    return found or written_out(node("transform", body, t, s, name="laplace"))


def _has_no_jump(term: Term, t: Term) -> bool:
    """The rule for a derivative misses what a jump adds. Unknown functions are taken as smooth."""
    if t.name not in term.free:
        return True
    first, last = (term.args or (term,))[0], (term.args or (term,))[-1]
    if term.op == "div":
        is_continuous = t.name not in last.free
    elif term.op == "pow":
        is_continuous = first in (E, t) or first.op == "num" or last.op == "num"
    else:
        is_continuous = (term.name if term.op == "fn" else term.op) in _CONTINUOUS
    return is_continuous and all(_has_no_jump(arg, t) for arg in term.args)


def _of_call(call: Term, t: Term, s: Term, needs: list[Term]) -> Term | None:
    """ℒ{f(at)} is F(s/a)/a."""
    if degree(call.args[0], t.name) != 1:
        return None
    shift, scale, _ = coefficients(call.args[0], t.name)
    needs += [rel(shift, "=", 0), rel(scale, ">", 0)]
    return node("call", s / scale, name=rf"\mathcal{{L}}{call.name}") / scale


def _of_product(factors: list[Term], t: Term, s: Term, needs: list[Term]) -> Term | None:
    for place, factor in enumerate(factors):
        rest = product(factors[:place] + factors[place + 1 :])
        if t.name not in factor.free:
            return factor * _image(rest, t, s, needs)
        is_exponential = factor.name == "exp" or (factor.op == "pow" and factor.args[0] == E)
        if is_exponential and degree(factor.args[-1], t.name) == 1:
            shift, rate, _ = coefficients(factor.args[-1], t.name)
            return E**shift * substitute(_image(rest, t, s, needs), {s.name: s - rate})
        power = degree(factor, t.name)
        if power and power < 9 and (factor == t or (factor.op == "pow" and factor.args[0] == t)):
            image = _image(rest, t, s, needs)
            for _ in range(power):
                image = -node("derivative", image, s, s)
            return image
    return None


def _of_convolution(integral: Term, t: Term, s: Term, needs: list[Term]) -> Term | None:
    """∫₀ᵗ f(τ) g(t − τ) dτ has the transform F(s) G(s); g may be 1."""
    body, lag = integral.args[:2]
    factors = body.args if body.op == "mul" else (body,)
    early = product(factor for factor in factors if t.name not in factor.free)
    late = product(factor for factor in factors if t.name in factor.free)
    age = fresh("u", {part.name for part in subterms(integral)} | {s.name})
    late = replaced(late, {t - lag: age, total([-lag, t]): age})
    if not late.free.isdisjoint((t.name, lag.name)):
        return None
    return _image(early, lag, s, needs) * (ONE / s if late == ONE else _image(late, age, s, needs))
