"""Numbers that were rounded along the way."""

from __future__ import annotations

from fractions import Fraction

from verify.numeric import value_of
from verify.terms import Term, as_term, replaced, subterms

COARSEST = Fraction(1, 100)  # the relative error of a rounded final answer
_MOST_DECIMALS = 12


def has_decimal(term: Term) -> bool:
    return any(part.op == "num" and "." in part.name for part in subterms(term))


def agree(left: Term, right: Term, tolerance: Fraction) -> bool | None:
    """Whether the rounding of their decimals explains the difference. None if not numbers."""
    if left.free or right.free:
        return None
    one, other = value_of(left), value_of(right)
    if one is None or other is None:
        return None
    gap = abs(one - other)
    if gap <= tolerance * max(abs(one), abs(other)):
        return True
    if _is_cut_short(left, one, other) or _is_cut_short(right, other, one):
        return True
    return gap <= _slack(left, one) + _slack(right, other)


def is_close(written: Term, exact: Term, tolerance: Fraction) -> bool:
    """Whether a rounded figure is precise enough to be an answer."""
    one, other = value_of(written), value_of(exact)
    if one is None or other is None:
        return False
    return abs(one - other) <= max(tolerance, COARSEST) * abs(other)


def _unit(number: Term) -> Fraction:
    return Fraction(1, 10 ** len(number.name.partition(".")[2]))


def _figure(term: Term) -> Term | None:
    number = term.args[0] if term.op == "neg" else term
    return number if number.op == "num" and "." in number.name else None


def _is_cut_short(written: Term, value: Fraction, exact: Fraction) -> bool:
    """As 0.666 is of 2/3."""
    figure = _figure(written)
    if figure is None or len(figure.name.replace(".", "").lstrip("0")) < 2 or value * exact <= 0:
        return False
    return 0 <= abs(exact) - abs(value) < _unit(figure)


def _is_rounded(number: Term) -> bool:
    """0.5 and 0.05 are meant exactly; 0.059 and 94.1 are not."""
    places = len(number.name.partition(".")[2])
    return places >= 3 or (places > 0 and len(number.name.replace(".", "").lstrip("0")) >= 3)


def _slack(term: Term, value: Fraction) -> Fraction:
    """How far the value moves when each rounded number moves by half its last digit."""
    if figure := _figure(term):
        return _unit(figure) / 2 if _is_rounded(figure) else Fraction(0)
    slack = Fraction(0)
    rounded = dict.fromkeys(p for p in subterms(term) if p.op == "num" and _is_rounded(p))
    for number in list(rounded)[:_MOST_DECIMALS]:
        nudge = {number: as_term(number.value + _unit(number) / 2)}
        moved = value_of(replaced(term, nudge))
        slack += 0 if moved is None else abs(moved - value)
    return slack
