"""Whether one value that a student wrote is the answer."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import permutations

from verify.grading.exercise.answers import Answer, components
from verify.grading.exercise.key import CONSTANT, Key
from verify.grading.solution.remainders import without_remainder
from verify.grading.truth.comparing import compare, fails, has_decimal, holds, up_to_a_constant
from verify.grading.truth.forms import has_form, is_closed
from verify.grading.truth.meanings import Meanings
from verify.numeric.sampling import approximate, fitted, is_close, points
from verify.terms import ZERO, Term, contains, node, rel, substitute, subterms, sym

COARSEST = 0.01  # the relative error of a rounded answer


class Match(Enum):
    RIGHT = auto()
    COARSE = auto()  # rounded too far
    NEAR = auto()  # close, but no rounding of it
    NO_CONSTANT = auto()  # an antiderivative without one
    IN_OWN_LETTER = auto()  # a substitution was not undone
    UNDECIDED = auto()
    WRONG = auto()
    UNFINISHED = auto()  # it is not of the form that an answer has


def match(answer: Answer, true: Term, written: Term, meanings: Meanings) -> Match:
    key = meanings.key
    true, written = key.meaning(true), without_remainder(written)
    if true.op == "matrix" and len(entries := _entries(written)) == len(true.args):
        written = true.with_args(entries)
    if not _is_finished(answer, true, written, meanings):
        return Match.UNFINISHED
    found = [
        _compared(answer, true, value, key)
        for meant in dict.fromkeys(meanings.final(written))
        if not meanings.is_opaque(meant)
        for value in _renamed(answer, true, meant, key)
    ]
    best = min(found, key=lambda each: each.value, default=Match.UNFINISHED)
    own = (value for name, value in meanings.own.items() if name.name in written.free - true.free)
    is_substituted = any(value.free & key.variables for value in own if true.free & key.variables)
    return Match.IN_OWN_LETTER if best is Match.RIGHT and is_substituted else best


def _entries(written: Term) -> tuple[Term, ...]:
    """Of a vector, whether it is written as a row or as a column."""
    return components(written.args[0] if written.op == "transpose" else written)


def _is_finished(answer: Answer, true: Term, written: Term, meanings: Meanings) -> bool:
    key = meanings.key
    if written.op in ("distribution", "interval") or contains(written, "rel") != contains(
        written, "cases"
    ):
        return False
    if is_closed(true) and not has_form(written, answer.form, key.variables):
        return False
    if any(part.op == "div" and part.args[1] == ZERO for part in subterms(written)):
        return False
    if contains(true, "matrix") != contains(written, "matrix"):
        return False
    plain = {name.name for name, value in key.given.items() if name.op == "sym" and not value.free}
    numbers = {n.name for n, v in meanings.own.items() if n.op == "sym" and not v.free} | plain
    return bool(true.free) or not written.free & numbers


def _renamed(answer: Answer, true: Term, meant: Term, key: Key) -> Iterator[Term]:
    """The student's letters may stand for the variables."""
    wanted = sorted(true.free & key.variables)
    known = key.parameters | true.free | {"i"}
    own = meant.free - known
    if key.constants(answer) or (key.integrates and wanted):
        own = frozenset(name for name in own if name in key.variables or name in "tuθ")
    if not own:
        if meant.free & key.variables or not wanted or not meant.free or key.integrates:
            yield meant
    elif len(own) == len(wanted) and not key.integrates and not any(map(CONSTANT.fullmatch, own)):
        for order in permutations(sorted(own)):
            yield substitute(meant, dict(zip(order, map(sym, wanted), strict=True)))


def _compared(answer: Answer, true: Term, value: Term, key: Key) -> Match:
    if key.constants(answer) or (key.integrates and true.free & key.variables and not answer.name):
        return _as_a_family(answer, true, value, key)
    if true.op == "matrix" and "eigenvector" in key.statement.words_of(answer.part):
        return Match.RIGHT if _is_parallel(true, value) else Match.WRONG
    found = compare(rel(true, "=", value), key.conditions)
    exact, figure = approximate(true), approximate(value)
    if not (true.free or value.free) and exact is not None and figure is not None:
        tolerance = key.exercise.tolerance
        if has_decimal(value) or has_decimal(true):
            is_rounded = holds(found) or holds(compare(rel(value, "=", true), ()))
            if tolerance and is_close(figure, exact, tolerance):
                return Match.RIGHT
            if is_close(figure, exact, COARSEST):
                return Match.RIGHT if is_rounded else Match.NEAR
            return Match.COARSE if is_rounded else Match.WRONG
    return Match.RIGHT if holds(found) else Match.WRONG if fails(found) else Match.UNDECIDED


def _as_a_family(answer: Answer, true: Term, value: Term, key: Key) -> Match:
    """Each must take in the other, by some choice of its constants."""
    own, constants = value.free - key.parameters - key.variables, key.constants(answer)
    x = sym(min(true.free & key.variables))
    if key.integrates:
        found = up_to_a_constant(rel(true, "=", value), x, key.conditions)
        if holds(found):
            return Match.RIGHT if own or not constants else Match.NO_CONSTANT
        is_trial = own and not all(sym(name) in value.args for name in own)
        return Match.UNFINISHED if is_trial else Match.WRONG if fails(found) else Match.UNDECIDED
    apart = {name: sym(f"{name}''") for name in own}
    gap = true - substitute(value, apart)
    first = next(iter(points([gap], key.conditions, 1)), {})
    places = [{**first, x.name: first.get(x.name, 1) * (1 - 0.06 * at)} for at in range(7)]
    names = [each.name for each in apart.values()]
    covers = bool(names) and fitted(gap, names, places) is not None
    if covers and fitted(gap, constants, places) is not None:
        return Match.RIGHT
    return Match.UNDECIDED if covers else Match.WRONG


def _is_parallel(true: Term, value: Term) -> bool:
    matrices = [part for part in subterms(value) if part.op == "matrix"]
    if len(matrices) != 1 or len(matrices[0].args) != len(true.args):
        return False
    pairs = list(zip(true.args, matrices[0].args, strict=True))
    minors = (rel(a * d, "=", b * c) for a, b in pairs for c, d in pairs)
    is_zero = all(approximate(b) == 0 for _, b in pairs)
    return not is_zero and holds(compare(node("and", *minors), ()))
