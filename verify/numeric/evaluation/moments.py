"""E, Var, Cov and Pr on a finite probability space.

The space is a product of dice, each with `FACES` equally likely faces. An `outcome` term is the
face shown by the die that its name and arguments pick. Only the dice that are read are rolled.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.numeric.evaluation.frame import Code, Frame
from verify.numeric.evaluation.shape import shape
from verify.numeric.numbers.values import Value, integer
from verify.terms import ONE, OTHERWISE, ZERO, Term, node

FACES = 3
LOADED = "loaded"  # names a moment for which the faces are far from equally likely
_LOADED_WEIGHTS = (1, 10**3, 10**6)


class _NotRolled(Exception):
    pass


def compile_outcome(term: Term, compile_part: Callable[[Term], Code]) -> Code:
    codes = [compile_part(arg) for arg in term.args]
    if term.op == "turn":  # the face so many places further on
        face, places = codes
        return lambda frame: integer(int((face(frame) + places(frame)).floor()) % FACES + 1)

    def run(frame: Frame) -> Value:
        die = (term.name, *(str(code(frame)) for code in codes))
        if die not in frame.outcomes:
            raise _NotRolled(die)
        return frame.outcomes[die]

    return run


def compile_moment(term: Term, compile_part: Callable[[Term], Code]) -> Code:
    x, y = term.args[0], term.args[-1]
    mean = partial(node, "expect", name=term.name)
    if term.op == "prob":
        return compile_part(mean(node("cases", ONE, x, ZERO, OTHERWISE)))
    if term.op != "expect":
        return compile_part(mean(x * y) - mean(x) * mean(y))
    weights = _LOADED_WEIGHTS if term.name == LOADED else (1,) * FACES
    code, cost = compile_part(x), 4 * shape(x).cost + 20

    def average(frame: Frame, rolled: dict[object, Value]) -> Value:
        frame.work.spend(cost)
        frame.outcomes = rolled
        try:
            return code(frame)
        except _NotRolled as missing:
            die = missing.args[0]
        values = (average(frame, {**rolled, die: integer(face + 1)}) for face in range(FACES))
        return sum(w * value for w, value in zip(weights, values, strict=True)) / sum(weights)

    def run(frame: Frame) -> Value:
        outer = frame.outcomes
        try:
            return average(frame, {})
        finally:
            frame.outcomes = outer

    return run
