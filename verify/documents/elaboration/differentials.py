"""`du = 2x dx`, checked against the substitution that was just made."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.facts import compared
from verify.documents.elaboration.symbols import Binding
from verify.documents.elaboration.tasks import task_for
from verify.documents.readings import Reading, confirming, weighed
from verify.documents.rows import Side
from verify.documents.sites import Site
from verify.reading import DIFFERENTIAL
from verify.results import given
from verify.terms import Term, node, rel, substitute, subterms, sym, total, transform, unknowns
from verify.terms.text import to_text

_VARIABLES = frozenset("xyz")
_FROM_ITS_DIFFERENTIAL = "v"  # In integrating by parts, dv is chosen first.


def differential_site(context: Context, at: int) -> Site | None:
    link, sides = context.chain.links[at], tuple(context.chain.sides[at : at + 2])
    left, right = map(_with_differentials, sides)
    if not (left and right and (_varying(left) or _varying(right))) or link.sign != "=":
        return None
    written, names = rel(left, "=", right), _varying(left) | _varying(right)
    if not all(_varying(side) or DIFFERENTIAL in unknowns(side) for side in (left, right)):
        return None
    claim = transform(written, lambda part: _expanded(part, names))
    made = next((e for e in reversed(context.nearby) if _ties(e, names)), None)
    if made:
        name = made.name.name
        claim = substitute(claim, {DIFFERENTIAL + name: _total(made.value, names - {name})})
    readings = compared(context, claim.args[0], "=", claim.args[1], Clue.ADJACENT)
    otherwise = None
    if made:
        readings = _by_substitution(readings, made, names)
    elif len(names) > 1 or claim != written:  # The variables may be tied in a way not seen here.
        readings = [each.provided(*_held(written, names)) for each in confirming(readings)]
        otherwise = given("a definition") if at == 0 and "sym" in (left.op, right.op) else None
    elsewhere = tuple(made.chain.sides) if made and made.chain else ()
    return Site(link, sides, written, task_for(context, readings, otherwise), elsewhere)


def _total(value: Term, names: set[str]) -> Term:
    """The total differential, where these vary."""
    moving = map(sym, sorted(names & value.free))
    return total(node("derivative", value, x, x) * sym(DIFFERENTIAL + x.name) for x in moving)


def _expanded(part: Term, names: set[str]) -> Term:
    return _total(part.args[0], names) if (part.op, part.name) == ("call", DIFFERENTIAL) else part


def _held(claim: Term, names: set[str]) -> list[str]:
    """That the letters under a d which have no differential of their own are fixed."""
    inside = (p.free for p in subterms(claim) if (p.op, p.name) == ("call", DIFFERENTIAL))
    return [f"{to_text(sym(name))} is fixed" for name in sorted(set().union(*inside) - names)]


def _by_substitution(readings: list[Reading], made: Binding, names: set[str]) -> list[Reading]:
    """A capital is a physical quantity, whose element dV need not be the slope of its total."""
    letter = made.name.name
    fixed = sorted(made.value.free & _VARIABLES - names)
    if not letter.islower() or letter == _FROM_ITS_DIFFERENTIAL:
        readings = weighed(readings, Clue.CHARITABLE)
    provisos = [f"{name} is fixed" for name in fixed]
    return [replace(each.provided(*provisos), sources=(made.fact,)) for each in readings]


def _with_differentials(side: Side) -> Term | None:
    return replace(side, notation=replace(side.notation, reading="differentials")).term


def _varying(term: Term) -> set[str]:
    return {name.removeprefix(DIFFERENTIAL) for name in term.free if name.startswith(DIFFERENTIAL)}


def _ties(binding: Binding, names: set[str]) -> bool:
    """Whether it gives one of the variables as a function of the others."""
    others = names - {binding.name.name}
    is_symbol = binding.name.op == "sym" and binding.name.name in names
    return is_symbol and bool(others) and names & binding.value.free == others
