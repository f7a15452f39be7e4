"""Printed decimals: is the figure a correct rounding of what it stands for?"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from verify.engine.matrices import figures
from verify.engine.options import Options
from verify.engine.question import Question
from verify.numeric import Agreement, NoValue, examine, value_of
from verify.results import Code, Judgement, Verdict, unchecked
from verify.terms import Term, as_term, fn, node, rel, subterms, total, unknowns
from verify.terms.complexes import complex_names, is_complex
from verify.terms.matrices import has_matrices

MOST_FIGURES = 8


def _equation(claim: Term) -> Term | None:
    goal = claim.args[1] if claim.op == "implies" else claim
    return goal if goal.op == "rel" and goal.name in ("=", "approx") else None


def _is_lone_number(term: Term) -> bool:
    return term.op == "num" or (term.op == "neg" and _is_lone_number(term.args[0]))


def _figures(side: Term, other: Term, approximate: bool) -> list[Term]:
    """The numbers that may have been rounded. One that the other side has too was only copied."""
    if side.style == "%" and side.args[0].op == "num":
        return [side.args[0]]
    if _is_lone_number(side):
        return [p for p in subterms(side) if p.op == "num" and (approximate or "." in p.name)]
    copied, weights = set(subterms(other)), list(_weights(side))
    return [
        part
        for part in subterms(side)
        if part.op == "num" and "." in part.name and part not in copied
        if _significant(part) >= (2 if any(part is weight for weight in weights) else 3)
    ]


def _may_be_rounded(left: Term, right: Term) -> bool:
    """A whole number after `=` may be rounded if it has several digits, or is a quotient."""
    if right.op != "num" or not right.name.isdigit() or unknowns(left):
        return False
    value = value_of(left, 30)
    is_quotient = left.op == "div" and left.args[1].op == "num"
    is_whole = value is None or value.denominator == 1
    return not is_whole and (len(right.name) > 1 or (is_quotient and right.value >= 2))


def _weights(term: Term) -> Iterator[Term]:
    """The terms, factors and divisors, whose rounding cannot grow much."""
    yield term
    if term.op in ("add", "neg", "mul", "div"):
        for arg in term.args:
            yield from _weights(arg)


def _significant(figure: Term) -> int:
    return len(str(figure.value / _unit(figure)))


def _unit(figure: Term) -> Fraction:
    whole, point, decimals = figure.name.partition(".")
    if point:
        return Fraction(1, 10 ** len(decimals))
    return Fraction(10 ** (len(whole) - len(whole.rstrip("0") or "0")))


def _moved(term: Term, figure: Term, units: Fraction) -> Term:
    if term is figure:
        return as_term(figure.value + units * _unit(figure))
    return term.with_args(_moved(arg, figure, units) for arg in term.args) if term.args else term


def judge_figures(question: Question, options: Options) -> Judgement | None:
    """For an equation that is not exactly true. None if rounding cannot explain it."""
    claim = question.evaluable
    if has_matrices(claim):
        return figures.judge_figures(question)
    if (equation := _equation(claim)) is None:
        return None
    left, right = equation.args
    if claim is equation and is_complex(claim, complex_names(question.facts)):
        return _of_both_parts(question, options)
    if _is_lone_number(left) and not _is_lone_number(right):
        left, right = right, left
    approximate, gap = equation.name == "approx", left - right
    is_loose = approximate or (not options.strict and _may_be_rounded(left, right))
    printed, inputs = _figures(right, left, is_loose), _figures(left, right, False)
    if not printed + inputs:
        return None

    undecided = []

    def holds(condition: Term) -> bool:
        whole = claim.with_args([claim.args[0], condition]) if claim.op == "implies" else condition
        found = examine(
            whole, question.facts, thorough=True, sampled=True, arithmetic=options.arithmetic
        )
        if isinstance(found, NoValue):
            undecided.append(
                unchecked(f"a figure may be rounded, and {found.reason}", Code.APPROXIMATE)
            )
        return isinstance(found, Agreement)

    def is_within(figure: Term) -> bool:
        half = Fraction(1, 2)
        if right is figure and not unknowns(claim) and not question.premises:
            value = value_of(left, len(figure.name) + 6, arithmetic=options.arithmetic)
            if value is not None:
                return abs(value - figure.value) <= half * _unit(figure)
        return holds(rel(_moved(gap, figure, -half) * _moved(gap, figure, half), "<=", 0))

    for figure in printed[:MOST_FIGURES]:
        if is_within(figure):
            is_decimal = "." in figure.name or right.style == "%"
            if not (approximate or is_decimal or _significant(figure) > 2):
                return unchecked(f"{figure.name} may be a whole-number quotient", Code.APPROXIMATE)
            digits = _significant(figure)
            message = f"{figure.name} is a correct rounding, to {digits} digits"
            return Judgement(Verdict.NUMERIC, message, digits=digits, facts=question.sources)
    return _near_miss(gap, printed, inputs, approximate, options, holds) or next(
        iter(undecided), None
    )


def _of_both_parts(question: Question, options: Options) -> Judgement | None:
    """A complex figure is rounded part by part."""
    claim = question.evaluable
    parts = (
        claim.with_args(node(op, side) for side in claim.args)
        for op in ("real_part", "imaginary_part")
    )
    first, second = (judge_figures(replace(question, claim=part), options) for part in parts)
    return first and second and (second if first.verdict is Verdict.NUMERIC else first)


def _near_miss(
    gap: Term,
    printed: list[Term],
    inputs: list[Term],
    approximate: bool,
    options: Options,
    holds: Callable[[Term], bool],
) -> Judgement | None:
    loose = printed if options.strict else printed + [f for f in inputs if _significant(f) > 2]
    slack = [fn("abs", _moved(gap, figure, Fraction(1, 2)) - gap) for figure in loose]
    percent = 2 if any(_significant(figure) > 2 for figure in printed) else 5
    if len(printed) == 1 and holds(rel(gap * _moved(gap, printed[0], Fraction(1)), "<=", 0)):
        why = f"{printed[0].name} is cut short rather than rounded"
    elif len(loose) > bool(printed) and holds(rel(fn("abs", gap), "<=", total(slack))):
        why = "the sides differ by no more than the rounding of their figures"
    elif (
        approximate
        and not options.strict
        and holds(rel(fn("abs", gap / gap.args[0]) * 100, "<=", percent))
    ):
        why = f"the figure is within {percent}%, but is not a correct rounding"
    else:
        return None
    return unchecked(why, Code.APPROXIMATE)


def is_plain_figure(claim: Term) -> bool:
    """A `≈` between two constants, one of them a printed number, can be wrong."""
    equation = _equation(claim)
    return bool(equation and not unknowns(claim) and any(map(_is_lone_number, equation.args)))
