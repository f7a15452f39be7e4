"""The page's results on a random variable that bear on a mean of it, though none is that mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from verify.documents.page.memory import Entry
from verify.documents.page.names import Key
from verify.results import Fact
from verify.terms import MOMENTS, ONE, Term, node, rel, substitute, sym

_ORDERS = "knrjm"


def related_moments(
    keys: Iterable[Key], used: Mapping[Key, Entry], known: Callable[[Key], Entry | None]
) -> Iterator[Fact]:
    """E[X] and Var(X) bear on every mean of X, and a formula for E[X^k] gives each k."""
    moments = sorted((key for key in keys if isinstance(key, Term) and key.op in MOMENTS), key=repr)
    names = {name for moment in moments for name in moment.free}
    names |= {inner for name in names if name in used for inner in used[name].value.free}
    for x in map(sym, sorted(names)):
        basic = map(known, (node("expect", x), node("var", x), node("expect", x**2)))
        yield from (entry.fact for entry in basic if entry and x.name not in entry.value.free)
        for order in _ORDERS:
            if entry := known(node("expect", x ** sym(order))):
                yield from _instances(entry, order, x, moments)


def _instances(general: Entry, order: str, x: Term, moments: list[Term]) -> Iterator[Fact]:
    for moment in moments:
        quantity = moment.args[0]
        base, power = quantity.args if quantity.op == "pow" else (quantity, ONE)
        if moment.op == "expect" and base == x and power.op == "num":
            value = substitute(general.value, {order: power})
            yield replace(general.fact, term=rel(moment, "=", value))
