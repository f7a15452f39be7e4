"""`du = 2x dx`, checked against the substitution that was just made."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.page.memory import Entry
from verify.documents.page.place import Place, compared, task_for
from verify.documents.rows import Side
from verify.documents.sites import Site, given
from verify.documents.tasks import Attempt
from verify.reading import DIFFERENTIAL
from verify.terms import Term, node, rel, substitute, sym

_VARIABLES = frozenset("xyz")
_FROM_ITS_DIFFERENTIAL = "v"  # In integrating by parts, dv is chosen first.


def differential_site(place: Place, at: int) -> Site | None:
    link, sides = place.run.links[at], tuple(place.run.sides[at : at + 2])
    left, right = map(_with_differentials, sides)
    if not (left and right and _varying(left) and _varying(right)) or link.sign != "=":
        return None
    written, names = rel(left, "=", right), _varying(left) | _varying(right)
    slopes = {}
    made = next((e for e in reversed(place.setting.nearby) if _ties(e, names)), None)
    if made:
        old = sym(min(names - {made.name.name}))
        slope = node("derivative", made.value, old, old)
        slopes[DIFFERENTIAL + made.name.name] = slope * sym(DIFFERENTIAL + old.name)
    elif len(names) > 1:
        is_chosen = any(side == sym(DIFFERENTIAL + _FROM_ITS_DIFFERENTIAL) for side in written.args)
        return Site(link, sides, written, given("a definition")) if is_chosen else None
    claim = substitute(written, slopes)
    attempts = compared(place, claim.args[0], "=", claim.args[1])
    attempts = (
        [_by_substitution(attempt, made, names) for attempt in attempts] if made else attempts
    )
    elsewhere = tuple(made.run.sides) if made and made.run else ()
    return Site(link, sides, written, task_for(place, attempts, None, ()), elsewhere)


def _by_substitution(attempt: Attempt, made: Entry, names: set[str]) -> Attempt:
    """A capital is a physical quantity, whose element dV need not be the slope of its total."""
    letter = made.name.name
    fixed = sorted(made.value.free & _VARIABLES - names)
    return replace(
        attempt.provided(*(f"{name} is fixed" for name in fixed)),
        sources=(made.fact,),
        accuses=attempt.accuses and letter.islower() and letter != _FROM_ITS_DIFFERENTIAL,
    )


def _with_differentials(side: Side) -> Term | None:
    return replace(side, notation=replace(side.notation, reading="differentials")).term


def _varying(term: Term) -> set[str]:
    return {name.removeprefix(DIFFERENTIAL) for name in term.free if name.startswith(DIFFERENTIAL)}


def _ties(entry: Entry, names: set[str]) -> bool:
    """Whether it gives one of the two variables as a function of the other."""
    is_symbol = entry.name.op == "sym" and entry.name.name in names
    return is_symbol and len(names) == 2 and names & entry.value.free == names - {entry.name.name}
