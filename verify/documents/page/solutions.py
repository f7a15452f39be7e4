"""An equation that is solved within a sentence: "$2x = 6$, so $x = 3$"."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.page import cues
from verify.documents.page.equations import is_polynomial
from verify.documents.page.place import Place
from verify.documents.sites import given
from verify.documents.tasks import Attempt
from verify.terms import Term, node, subterms, unknowns

_COUNTS = ("n", "N", "k", "m")  # which are rounded to whole numbers without a word


def as_a_solution(place: Place) -> list[Attempt]:
    """There may be other solutions, but this must be one."""
    equation, solution = _just_stated(place), place.run.relation(0)
    if not (equation and solution) or unknowns(equation) != unknowns(solution):
        return []
    has_decimals = any("." in part.name for part in subterms(node("and", equation, solution)))
    is_inexact = place.setting.memory.topics.other_numbers or solution.args[0].name in _COUNTS
    if has_decimals or is_inexact or equation.args[0].op == "sym" or not is_polynomial(equation):
        return []
    follows = Attempt(node("implies", equation, solution), thorough=True, accuses=True)
    solves = Attempt(node("implies", solution, equation), thorough=True)
    return [follows, replace(solves, agreed=given("one of the solutions"))]


def _just_stated(place: Place) -> Term | None:
    """The equation before the "so", if the sentence says no more of the solution."""
    nearby = place.setting.nearby
    is_final = place.sequel.strip(" ,;") in ("", "and")
    run = nearby[-1].run if nearby and is_final and cues.SO.search(place.passage.gap) else None
    if run and len(run.links) == 1 and run.links[0].line >= place.run.links[0].line - 1:
        return run.relation(0)
    return None
