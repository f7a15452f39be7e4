r"""The terms of probability.

op                  name                 args
------------------  -------------------  ---------------------------------------------------------
given                                    the last subject of a moment or measure, then conditions:
                                         Cov(X, Y | Z) is cov(X, given(Y, Z))
under                                    the last subject of a moment, and what its subscript says
event                                    a letter, or words
complement                               an event
union, intersection                      events; the empty event is an empty `finite_set`
indicator                                an event or a condition
entropy             "H", or "h"          variables; or one law; or two, for their cross-entropy
information                              two variables, or `joint`s
divergence                               two laws: letters, densities or products of densities
independent_given                        a `joint` of the independent ones, then the conditions
partition                                a family of events
joint                                    several variables, taken as one
run                                      the first and the last of x_1, ..., x_n
total               "sum", "integral"    body, a variable that is no plain symbol, then any ends
density             the law's LaTeX      a `joint` of outcomes, one of conditions, then the law's
                                         indices, and conditions that are no variables
takes                                    a `variable` and its value
variable            LaTeX                its indices; of a run, the `span` of its two ends
mass                the law's LaTeX      a `joint` of the law's indices, then `takes`
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from verify.terms.alphabet import SLOT
from verify.terms.build import ONE, OTHERWISE, ZERO
from verify.terms.term import MOMENTS, Term
from verify.terms.walk import contains

SET_OPERATIONS = frozenset({"complement", "union", "intersection"})
EVENTS = SET_OPERATIONS | {"event"}
MEASURES = frozenset({"entropy", "information", "divergence"})
# A claim with none of these is an ordinary scalar one.
UP_TO = "…"  # The X_i that stands for X_1, ..., X_m has the style "1…m".
OWN = EVENTS | MEASURES | {"given", "under", "density", "total", "independent_given", "partition"}
AVERAGES = MOMENTS | MEASURES
TOTALS = ("sum", "integral", "sum_over", "integral_over", "antiderivative", "total")
# The letters for the densities of the law that Pr and E are under.
OF_PROBABILITY = ("p", "P", r"\mathrm{p}", r"\mathrm{P}", r"\mathrm{Pr}", r"\mathbb{P}")
IMPOSSIBLE = Term("finite_set")
CERTAIN = Term("complement", (IMPOSSIBLE,))


def is_probabilistic(term: Term) -> bool:
    return not term.ops.isdisjoint(OWN)


def speaks_of_chance(term: Term) -> bool:
    return is_probabilistic(term) or not term.ops.isdisjoint(MOMENTS)


@lru_cache(maxsize=4096)
def with_cases(term: Term) -> Term:
    """With each indicator of a condition as the `cases` that it is short for."""
    if not contains(term, "indicator"):
        return term
    args = tuple(map(with_cases, term.args))
    if term.op == "indicator" and not is_probabilistic(term):
        return Term("cases", (ONE, *args, ZERO, OTHERWISE), span=term.span)
    return term.with_args(args)


def joint(parts: Iterable[Term]) -> Term:
    return Term("joint", tuple(parts))


def members(term: Term) -> tuple[Term, ...]:
    """The variables of a `joint`, or the one variable."""
    return tuple(x for arg in term.args for x in members(arg)) if term.op == "joint" else (term,)


def conditioned(op: str, subjects: Iterable[Term], conditions: Iterable[Term] = ()) -> Term:
    """A moment or measure of the subjects, given the conditions."""
    *others, last = subjects
    conditions = tuple(conditions)
    return Term(op, (*others, Term("given", (last, *conditions)) if conditions else last))


def parts_of(term: Term) -> tuple[tuple[Term, ...], tuple[Term, ...], Term | None]:
    """The subjects of a moment or measure, its conditions, and what its subscript says."""
    *others, last = term.args
    last, measure = last.args if last.op == "under" else (last, None)
    last, *conditions = last.args if last.op == "given" else (last,)
    return (*others, last), tuple(conditions), measure


def arguments_of(call: Term) -> tuple[str, tuple[Term, ...], tuple[Term, ...], tuple[Term, ...]]:
    """The name of a call, its subscripts, its arguments before any bar, and those after it."""
    name, bar, before = call.name.rpartition("|")
    if not (bar and before.isdigit()):
        name, before = call.name, str(len(call.args))
    slots = name.count(SLOT)
    return name, call.args[:slots], call.args[slots : int(before)], call.args[int(before) :]


def about_the_bar(part: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """What stands before its bar, and what after."""
    if part.op == "call":
        return arguments_of(part)[2:]
    subjects, conditions, _ = parts_of(part)
    is_listed = part.op == "prob" and subjects[0].op == "joint"
    return subjects[0].args if is_listed else subjects, conditions
