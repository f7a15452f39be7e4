"""What a series that is cut short ends in: dots, or an order."""

from __future__ import annotations

from verify.terms import Term, subterms, sym, total, transform

REST = sym(r"\mathrm{rest}")  # the dots


def is_remainder(part: Term) -> bool:
    return part == REST or part.op == "order"


def trails_off(term: Term) -> bool:
    return any(map(is_remainder, subterms(term)))


def without_remainder(term: Term) -> Term:
    """The terms of a series that are written out."""

    def cut(part: Term) -> Term:
        return total(part.args[:-1]) if part.op == "add" and is_remainder(part.args[-1]) else part

    return transform(term, cut)
