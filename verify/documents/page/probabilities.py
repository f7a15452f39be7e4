"""The laws of probability that authors use without a word. Each use is named in the verdict.

One letter p serves for every density on a Bayesian page, and its arguments tell which is meant.
"""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from verify.documents.page.conventions import DISCRETE, is_whole, law_named
from verify.documents.page.memory import Entry, Memory, best_first
from verify.documents.page.names import letters_of
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ONE,
    ORDERS,
    Term,
    is_unknown_moment,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    transform,
)
from verify.terms.text import to_text

_DENSITY = re.compile(r"(?:[fpq]|\\mathrm\{p\})(?:_\{?(?:\\mathrm\{)?([A-Z,]+)\}*)?(?:\|\d)?")
_MEAN_UNDER = re.compile(r"\\mathrm\{E\}_\{?[pq](?:\((\\[a-zA-Z]+|[a-zA-Z])([|,][^()]*)?\))?\}?\|1")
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
        claim = replaced(claim, {call: value for call, (value, _) in values.items()})
    return claim


def by_laws(claim: Term, memory: Memory) -> Restated | None:
    """The claim with every law applied that changes it, if any does."""
    if claim.op != "rel" or not any(part.op in ("call", "prob") for part in subterms(claim)):
        return None
    if (plain := _one_distribution(claim)).claim != claim:
        return plain  # Its distribution is now unsaid, so no density may stand for it.
    steps = []
    laws = (
        partial(_total_mass, memory),
        partial(_means, memory),
        _tails,
        _product_rule,
        _marginals,
    )
    for law in laws:
        if (step := law(claim)).claim != claim:
            claim = step.claim
            steps.append(step)
    provisos = " and ".join(step.proviso for step in steps if step.proviso)
    return Restated(claim, "; ".join(step.law for step in steps), provisos) if steps else None


def _one_sided(claim: Term, op: str) -> list[Term]:
    left, right = (
        [p for p in subterms(side) if p.op == op] for side in (claim.args[0], claim.args[-1])
    )
    return [part for part in dict.fromkeys(left + right) if (part in left) != (part in right)]


def _density_of(variable: str, total: Term) -> Term | None:
    """The one that is summed or integrated over, if it is this random variable's."""
    x = total.args[1]
    for part in subterms(total.args[0]):
        if part == node("prob", rel(sym(variable), "=", x)) and total.op.startswith("sum"):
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
    may_move = any(part.op in ("derivative", "limit") for part in subterms(claim))
    bound = {part.args[1].name for part in subterms(claim) if part.op in BINDERS}
    if may_move or (
        under and not bound.isdisjoint(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", under[2] or ""))
    ):
        return Restated(claim, "")  # The distribution may change with the variable.
    if not under or any(mean.name != means[0].name or len(mean.args) > 1 for mean in means):
        return Restated(claim, "")
    plain = transform(claim, lambda p: node("expect", *p.args) if p.name == under[0] else p)
    random = (sym(under[1]),) if under[1] and not (under[2] or "").startswith(",") else ()
    return Restated(plain, "all its means are under one distribution", random=random)


def _total_mass(memory: Memory, claim: Term) -> Restated:
    def is_mass(total: Term) -> bool:
        body, x = total.args[:2]
        if body.op != "call" or not body.name.endswith("|1") or body.args[0] != x:
            return False
        if any(x.name in given.free for given in body.args[1:]):
            return False
        if kind := law_named(body):
            return (kind in DISCRETE) == total.op.startswith("sum")
        is_defined = body.name in memory.fixed or (body.name, letters_of(body)) in memory.densities
        return body.name in ("p|1", "q|1", r"\mathrm{p}|1") and not is_defined

    totals = (total for op in _TOTALS for total in _one_sided(claim, op))
    ones = {total: ONE for total in totals if is_whole(total) and is_mass(total)}
    return Restated(replaced(claim, ones), "a density has total mass 1")


def _means(memory: Memory, claim: Term) -> Restated:
    values, provisos = {}, []
    for mean in _one_sided(claim, "expect"):
        found = [(name, t) for name in sorted(mean.free) for t in _weighted_totals(claim, name)[:1]]
        if len(found) != 1:
            continue
        name, (total, density) = found[0]
        others = mean.free - {name}
        if memory.laws_of(sym(name)) and not (is_whole(total) and "_" in density.name):
            continue  # Its distribution says what its density and its range are.
        if total.args[1].name not in others and not any(_may_be_random(x, memory) for x in others):
            quantity = substitute(mean.args[0], {name: total.args[1]})
            values[mean] = total.with_args([quantity * density, *total.args[1:]])
            provisos += [
                *_ownership(name, density),
                *([] if is_whole(total) else [_range(name, total)]),
            ]
    law = "a mean is a total weighted by the density"
    return Restated(replaced(claim, values), law, " and ".join(dict.fromkeys(provisos)))


def _may_be_random(name: str, memory: Memory) -> bool:
    is_variable = name[0].isupper() or name in ("x", "y") or bool(memory.candidates[name])
    return is_variable or bool(memory.laws_of(sym(name)))


def _ownership(name: str, density: Term) -> list[str]:
    """A plain f is the same function whatever its argument is called."""
    is_plain = density.op == "call" and density.name.partition("|")[0] == "f"
    return [f"{to_text(density)} is the density of {to_text(sym(name))}"] if is_plain else []


def _range(name: str, total: Term) -> str:
    ends = " to ".join(map(to_text, total.args[2:]))
    return f"{to_text(sym(name))} runs {'over' if total.op.endswith('_over') else 'from'} {ends}"


def _tails(claim: Term) -> Restated:
    values, provisos = {}, []
    for chance in _one_sided(claim, "prob"):
        event = chance.args[0]
        if event.name in ORDERS and event.args[0].op == "sym":
            for total, density in _weighted_totals(claim, event.args[0].name):
                bound = event.args[1]
                if total.op == "integral" and not any(name[0].isupper() for name in bound.free):
                    ends = (-INFINITY, bound) if event.name[0] == "<" else (bound, INFINITY)
                    values[chance] = node("integral", density, total.args[1], *ends)
                    provisos += _ownership(event.args[0].name, density)
    law = "a probability is an area under the density"
    return Restated(replaced(claim, values), law, " and ".join(dict.fromkeys(provisos)))


def _is_joint(part: Term) -> bool:
    """Of different variables. In p(x' | x), as in any chain, their order matters."""
    if part.op != "call" or part.name.partition("|")[0] not in ("p", r"\mathrm{p}"):
        return False
    stems = {re.split(r"['_^]", letter)[0] for letter in letters_of(part)}
    return stems.isdisjoint(("", "i", "j")) and len(stems) == len(part.args)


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
    totals = {p.args[1]: p for p in parts if p.op in _TOTALS and is_whole(p)}
    values = {}
    for joint in densities:
        for summed in [x for x in joint.args if x in totals and len(joint.args) > 1]:
            rest, total = tuple(x for x in joint.args if x != summed), totals[summed]
            for marginal in densities:
                if marginal.args == rest and _is_marginal(marginal, joint):
                    values[marginal] = total.with_args([joint, *total.args[1:]])
    return Restated(replaced(claim, values), "a marginal density is the total of the joint one")


def _is_marginal(marginal: Term, joint: Term) -> bool:
    """As p(x) is of p(x, y), and f_X(x) of f_{X,Y}(x, y)."""
    return (
        joint.name[0] == marginal.name[0]
        and all(
            re.findall("[A-Z]", call.name) in ([], [arg.name.upper() for arg in call.args])
            for call in (marginal, joint)
        )
        and (marginal.name[0] != "f" or "_" in marginal.name)
    )
