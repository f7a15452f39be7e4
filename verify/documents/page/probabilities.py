"""The laws of probability that authors use without a word. Each use is named in the verdict.

One letter p serves for every density on a Bayesian page, and its arguments tell which is meant.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.documents.page.memory import Entry, Memory, best_first
from verify.documents.page.names import letters_of
from verify.terms import (
    INFINITY,
    MOMENTS,
    ONE,
    ORDERS,
    Term,
    is_unknown_moment,
    node,
    substitute,
    subterms,
    sym,
    transform,
)
from verify.terms.text import to_text

_DENSITY = re.compile(r"(?:[fpq]|\\mathrm\{p\})(?:_\{?(?:\\mathrm\{)?([A-Z,]+)\}*)?(?:\|\d)?")
_NAMED_DENSITY = re.compile(r"\\math(?:rm|cal)\{[A-Z][A-Za-z]*\}\|1")
_NOT_DENSITIES = re.compile(r"\\mathrm\{(?:E|Var|Cov|H|I|KL|LL|L|D)\}|\\mathcal\{L\}")
_MEAN_UNDER = re.compile(r"\\mathrm\{E\}_\{[pq]\((\\[a-zA-Z]+|[a-zA-Z])(?:\|[^()]*)?\)\}\|1")
_TOTALS = ("sum", "integral", "sum_over", "integral_over", "antiderivative")
_DEEPEST = 3


class Restated(NamedTuple):
    claim: Term
    law: str
    proviso: str = ""
    random: tuple[Term, ...] = ()


def with_stated_densities(claim: Term, memory: Memory, used: list[Entry]) -> Term:
    """Put in what the page has said of each p(...) that stands on one side only."""
    for _ in range(_DEEPEST if memory.densities else 0):
        values = {}
        for call in _one_sided(claim, "call"):
            entries = best_first(memory.densities.get((call.name, letters_of(call)), ()))
            if entries and entries[0].live and entries[0] not in used:
                head, value = entries[0].name, entries[0].value
                pairs = [
                    pair for pair in zip(head.args, call.args, strict=True) if len({*pair}) > 1
                ]
                if all(old.op == "sym" for old, _ in pairs):
                    values[call] = (
                        substitute(value, {old.name: new for old, new in pairs}),
                        entries[0],
                    )
        used += dict.fromkeys(entry for _, entry in values.values())
        claim = _replaced(claim, {call: value for call, (value, _) in values.items()})
    return claim


def by_laws(claim: Term) -> Restated | None:
    """The claim with every law applied that changes it, if any does."""
    if claim.op != "rel" or not any(part.op in ("call", "prob") for part in subterms(claim)):
        return None
    steps = []
    for law in (_one_distribution, _total_mass, _means, _tails, _product_rule, _marginals):
        if (step := law(claim)).claim != claim:
            claim = step.claim
            steps.append(step)
    if not steps:
        return None
    provisos = " and ".join(step.proviso for step in steps if step.proviso)
    return Restated(claim, "; ".join(step.law for step in steps), provisos, steps[0].random)


def _one_sided(claim: Term, op: str) -> list[Term]:
    left, right = (
        [p for p in subterms(side) if p.op == op] for side in (claim.args[0], claim.args[-1])
    )
    return [part for part in dict.fromkeys(left + right) if (part in left) != (part in right)]


def _replaced(claim: Term, values: dict[Term, Term]) -> Term:
    return transform(claim, lambda part: values.get(part, part)) if values else claim


def _is_whole(total: Term) -> bool:
    """Whether it runs over all the values of its variable."""
    if total.op.endswith("_over"):
        return total.args[2].op == "call" or total.args[2].name.startswith("\\")
    return total.op == "antiderivative" or total.args[2:] == (-INFINITY, INFINITY)


def _density_of(variable: str, total: Term) -> Term | None:
    """The one that is summed or integrated over, if it is this random variable's."""
    x = total.args[1]
    for part in subterms(total.args[0]):
        if (
            part.op == "prob"
            and part.args[0].name == "="
            and part.args[0].args == (sym(variable), x)
        ):
            return part
        named = part.op == "call" and _DENSITY.fullmatch(part.name)
        if named and part.name[0] != "q" and part.args[0] == x:
            is_alone = len(part.args) == 1 or (part.name[0] == "f" and part.name.endswith("|1"))
            if is_alone and (named[1] == variable or (not named[1] and variable.lower() == x.name)):
                return part
    return None


def _weighted_totals(claim: Term, variable: str) -> list[tuple[Term, Term]]:
    totals = (part for part in subterms(claim) if part.op in _TOTALS)
    return [(total, density) for total in totals if (density := _density_of(variable, total))]


def _one_distribution(claim: Term) -> Restated:
    """E_p(x)[...] is an ordinary mean where no other kind stands beside it."""
    means = [part for part in subterms(claim) if part.op in MOMENTS or is_unknown_moment(part)]
    under = _MEAN_UNDER.fullmatch(means[0].name) if means else None
    if not under or any(mean.name != means[0].name or len(mean.args) > 1 for mean in means):
        return Restated(claim, "")
    plain = transform(claim, lambda p: node("expect", *p.args) if p.name == under[0] else p)
    return Restated(plain, "all its means are under one distribution", random=(sym(under[1]),))


def _total_mass(claim: Term) -> Restated:
    def is_mass(total: Term) -> bool:
        body, x = total.args[:2]
        is_named = _NAMED_DENSITY.fullmatch(body.name) and not _NOT_DENSITIES.match(body.name)
        is_density = is_named or (_DENSITY.fullmatch(body.name) and body.name.endswith("|1"))
        return (
            bool(is_density)
            and body.args[0] == x
            and all(x.name not in a.free for a in body.args[1:])
        )

    totals = (total for op in _TOTALS for total in _one_sided(claim, op))
    ones = {total: ONE for total in totals if _is_whole(total) and is_mass(total)}
    return Restated(_replaced(claim, ones), "a density has total mass 1")


def _means(claim: Term) -> Restated:
    values, ranges = {}, []
    for mean in _one_sided(claim, "expect"):
        found = [(name, t) for name in sorted(mean.free) for t in _weighted_totals(claim, name)[:1]]
        others = {name for name in mean.free if name[0].isupper()} - {name for name, _ in found}
        if len(found) == 1 and not others:
            name, (total, density) = found[0]
            if total.args[1].name not in mean.free - {name}:
                quantity = substitute(mean.args[0], {name: total.args[1]})
                values[mean] = total.with_args([quantity * density, *total.args[1:]])
                ranges += [] if _is_whole(total) else [_range(name, total)]
    law = "a mean is a total weighted by the density"
    return Restated(_replaced(claim, values), law, " and ".join(dict.fromkeys(ranges)))


def _range(name: str, total: Term) -> str:
    ends = " to ".join(map(to_text, total.args[2:]))
    return f"{to_text(sym(name))} runs {'over' if total.op.endswith('_over') else 'from'} {ends}"


def _tails(claim: Term) -> Restated:
    values = {}
    for chance in _one_sided(claim, "prob"):
        event = chance.args[0]
        if event.name in ORDERS and event.args[0].op == "sym":
            for total, density in _weighted_totals(claim, event.args[0].name):
                bound = event.args[1]
                if total.op == "integral" and not any(name[0].isupper() for name in bound.free):
                    ends = (-INFINITY, bound) if event.name[0] == "<" else (bound, INFINITY)
                    values[chance] = node("integral", density, total.args[1], *ends)
    return Restated(_replaced(claim, values), "a probability is an area under the density")


def _is_joint(part: Term) -> bool:
    plain = all(arg.op in ("sym", "index") for arg in part.args)
    return part.op == "call" and plain and part.name.partition("|")[0] in ("p", r"\mathrm{p}")


def _product_rule(claim: Term) -> Restated:
    def joint(call: Term, args: tuple[Term, ...]) -> Term:
        return node("call", *sorted(args, key=repr), name=call.name.partition("|")[0])

    def change(part: Term) -> Term:
        if not _is_joint(part):
            return part
        given = part.args[int(part.name.partition("|")[2] or len(part.args)) :]
        return joint(part, part.args) / joint(part, given) if given else joint(part, part.args)

    is_used = any("|" in call.name and _is_joint(call) for call in _one_sided(claim, "call"))
    return Restated(transform(claim, change) if is_used else claim, "p(a, b) = p(a | b) p(b)")


def _marginals(claim: Term) -> Restated:
    parts = list(dict.fromkeys(subterms(claim)))
    densities = [
        p for p in parts if p.op == "call" and _DENSITY.fullmatch(p.name) and "|" not in p.name
    ]
    totals = {p.args[1]: p for p in parts if p.op in _TOTALS and _is_whole(p)}
    values = {}
    for joint in densities:
        for summed in [x for x in joint.args if x in totals and len(joint.args) > 1]:
            rest, total = tuple(x for x in joint.args if x != summed), totals[summed]
            for marginal in densities:
                if marginal.args == rest and _is_marginal(marginal, joint):
                    values[marginal] = total.with_args([joint, *total.args[1:]])
    return Restated(_replaced(claim, values), "a marginal density is the total of the joint one")


def _is_marginal(marginal: Term, joint: Term) -> bool:
    """As p(x) is of p(x, y), and f_X(x) of f_{X,Y}(x, y)."""
    letter, _, variables = marginal.name.partition("_")
    own = [arg.name.upper() for arg in marginal.args]
    return joint.name.startswith(letter) and re.findall("[A-Z]", variables) in ([], own)
