"""What an undefined symbol probably stands for. A guess may clear a step, but never accuse it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.page.memory import Memory
from verify.documents.page.names import estimated
from verify.results import Fact
from verify.terms import MOMENTS, ONE, Term, fn, node, rel, subterms, sym
from verify.terms.text import to_text

_SAMPLE_MOMENT = re.compile(r"s(?:_\{?([a-z]{1,2})\}?)?")
_SPREAD = re.compile(r"\\sigma_\{?([A-Z]{1,2})\}?")


class Guess(NamedTuple):
    facts: tuple[Fact, ...]
    is_usual: bool  # enough to prove a step by; otherwise it only saves it from refutation


def guesses(terms: Sequence[Term], defined: set[str], memory: Memory) -> Iterator[Guess]:
    names = sorted(frozenset().union(*(term.free for term in terms)) - defined)
    parts = [part for term in terms for part in subterms(term)]
    for lost in (1, 0):  # Books differ on whether to divide by n.
        if facts := tuple(_sample_moments(names, parts, lost)):
            yield Guess(facts, is_usual=True)
    if any(part.op in MOMENTS for part in parts) and (facts := tuple(_spreads(names, parts))):
        yield Guess(facts, is_usual=True)
    if "p" in names and "q" in names:
        complement = Fact(rel(sym("q"), "=", 1 - sym("p")), origin="convention: q is 1 − p")
        yield Guess((complement,), is_usual=memory.has_complement)
    for name in names:
        estimate = memory.estimates.get(name)
        if estimate and estimate.name.name not in names and name not in estimate.value.free:
            value = rel(sym(estimated(estimate.name.name)), "=", estimate.value)
            yield Guess((Fact(value, estimate.fact.line),), is_usual=False)


def _sample_moments(names: list[str], parts: list[Term], lost: int) -> Iterator[Fact]:
    """s_x² is the sample variance of the x_i, and s_xy a sample covariance."""
    sums = [part for part in parts if part.op == "sum" and part.args[2] == ONE]
    data = {
        cell.name: (cell, total)
        for total in sums
        for cell in subterms(total.args[0])
        if cell.op == "index" and cell.args == (total.args[1],)
    }
    for name in names if data else ():
        match = _SAMPLE_MOMENT.fullmatch(name)
        letters = match and (match[1] or (min(data) if len(data) == 1 else ""))
        if not letters or not all(letter in data for letter in letters):
            continue
        (x, total), (y, other) = data[letters[0]], data[letters[-1]]
        if total.args[1:] == other.args[1:]:
            means = {
                sym(rf"\bar{{{z.name}}}"): total.with_args([z, *total.args[1:]]) for z in (x, y)
            }
            spread = (x - sym(rf"\bar{{{x.name}}}")) * (y - sym(rf"\bar{{{y.name}}}"))
            count = total.args[3] - lost if lost else total.args[3]
            moment = total.with_args([spread, *total.args[1:]]) / count
            kind = "covariance" if letters[1:] else "standard deviation"
            origin = f"convention: {to_text(sym(name))} is the sample {kind}"
            yield Fact(
                rel(sym(name), "=", moment if letters[1:] else fn("sqrt", moment)), None, origin
            )
            yield from (
                Fact(rel(bar, "=", t / total.args[3]), None, origin) for bar, t in means.items()
            )


def _spreads(names: list[str], parts: list[Term]) -> Iterator[Fact]:
    """σ_X is the standard deviation of X, and σ_XY a covariance."""
    random = {name for part in parts if part.op in MOMENTS for name in part.free}
    for name in names:
        if (match := _SPREAD.fullmatch(name)) and random.issuperset(match[1]):
            x, y = sym(match[1][0]), sym(match[1][-1])
            value = fn("sqrt", node("var", x)) if x == y else node("cov", x, y)
            meaning = "standard deviation" if x == y else "covariance"
            yield Fact(
                rel(sym(name), "=", value),
                origin=f"convention: {to_text(sym(name))} is the {meaning}",
            )
