"""The values that a variable can take, and whether a sum or an integral runs over them all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from verify.terms.alphabet import stem_of
from verify.terms.build import INFINITY, ONE, ZERO, sym
from verify.terms.distributions import law as law_at
from verify.terms.probability.model.space import Space
from verify.terms.probability.nodes import TOTALS
from verify.terms.probability.randomness import is_capital
from verify.terms.probability.variables import letter_of, variable_of
from verify.terms.term import FIRST_INTEGER, Term, as_term
from verify.terms.walk import subterms

_MOST_VALUES = 6


class Ranges:
    def __init__(self, space: Space) -> None:
        self.space = space

    def is_partition(self, total: Term) -> bool:
        """Whether it sums over the members of one. With no range stated, they are 1 to n."""
        if total.op not in ("sum", "sum_over"):
            return False
        ends = total.args[2:]
        is_usual = (
            not ends
            or ends[0].op == "range"
            or (ends[0] == ONE and not ends[-1].args and ends[-1].op != "num")
        )
        return any(
            part.op == "index" and part.args == total.args[1:2]
            for part in subterms(total.args[0])
            if self.space.partitions.get(part.name) in (ends, () if is_usual else ends)
        )

    def is_whole(self, total: Term, variables: Sequence[Term] = ()) -> bool:
        """Whether a sum or an integral runs over all that the variables can be."""
        _, bound, *ends = total.args
        if total.op == "antiderivative" or not ends or ends[0].op == "range":
            return True
        variables = [*variables] or [self.space.variable(bound)]
        if len(ends) == 1:
            return all(_names_a_range(ends[0], letter_of(x.name), total) for x in variables)
        is_sum = total.op == "sum" or total.name == "sum"
        return all(self._vanishes_past(end, total.args[0], bound) for end in ends) and all(
            self._lies_in(variable, ends[0], ends[1], is_sum) for variable in variables
        )

    def _vanishes_past(self, end: Term, body: Term, bound: Term) -> bool:
        """Beside x > y, p(x | y) is 0 below y. The marginal p(x) is not."""
        space = self.space
        letters = (x for x in subterms(end) if x.op in ("sym", "index"))
        moving = {x for x in letters if space.is_random(x) or space.is_variable(space.variable(x))}
        if body.op == "mul":
            return any(self._vanishes_past(end, factor, bound) for factor in body.args)
        if body.op == "div" or body.op in TOTALS:
            return self._vanishes_past(end, body.args[0], bound)
        return not moving or (
            body.op in ("density", "prob") and {bound, *moving} <= {*subterms(body)}
        )

    def may_be_whole(self, total: Term) -> bool:
        """Whether its set is the claim's only one, and nothing else speaks of it."""
        where = total.args[2]
        sets = [part.args[2] for part in self.space.parts if part.op.endswith("_over")]
        return (
            where.op == "sym" and {*sets} == {where} and self.space.parts.count(where) == len(sets)
        )

    def _lies_in(self, variable: Term, low: Term, high: Term, is_sum: bool) -> bool:
        lows, highs, is_whole = {-INFINITY}, {INFINITY}, False
        for subject, sign, other in self._bounds():
            if variable_of(subject) and self.space.variable(subject) == variable:
                if sign == "in" and other.op == "set":
                    is_whole |= other.name in ("Z", *FIRST_INTEGER)
                    first = FIRST_INTEGER.get(other.name)
                    lows |= set() if first is None else {as_term(first), ZERO}
                elif sign == "in" and other.op == "interval":
                    lows.add(other.args[0])
                    highs.add(other.args[1])
                elif sign[0] in "<>":
                    (highs if sign[0] == "<" else lows).add(other)
        return low in lows and high in highs and (is_whole or not is_sum)

    @cached_property
    def finite(self) -> dict[Term, list[Term]]:
        """The variables that the facts leave a few values, with those."""
        found: dict[Term, list[Term]] = {}
        bounds = [each for each in self._bounds() if each[0].op in ("sym", "index")]
        for subject, sign, other in bounds:
            ends = [
                [
                    int(x.name)
                    for s, way, x in bounds
                    if (s, way) == (subject, side) and x.name.isdigit()
                ]
                for side in (">=", "<=")
            ]
            if sign == "in" and other.op == "finite_set" and not other.free:
                found[subject] = list(dict.fromkeys(other.args))
            elif sign == "in" and other.name in ("Z", "N0") and all(ends):
                found[subject] = [
                    *map(as_term, range(max(ends[0]), min(ends[1]) + 1)[: _MOST_VALUES + 1])
                ]
        are_distinct = {
            x: v
            for x, v in found.items()
            if len({(y.args[0] if y.op == "neg" else y).op for y in v} - {"num"}) == 0
        }
        return {
            self.space.variable(x): v
            for x, v in are_distinct.items()
            if 0 < len(v) <= _MOST_VALUES and not (x.args and x.free)
        }

    def _bounds(self) -> Iterator[tuple[Term, str, Term]]:
        supports = (
            x for subject, own in self.space.laws for x in law_at(own, subject).support(subject)
        )
        for fact in (*self.space.facts, *supports):
            if fact.op == "rel":
                yield fact.args[0], fact.name, fact.args[1]
                if fact.name[0] in "<>":
                    flipped = "<" if fact.name[0] == ">" else ">"
                    yield fact.args[1], flipped + fact.name[1:], fact.args[0]


def is_over_own_range(total: Term) -> bool:
    """Whether its set is named as the range of a variable in one of its probabilities."""
    if total.op not in ("sum_over", "integral_over"):
        return False
    names = (x for part in _weights(total.args[0]) for x in part.free if is_capital(x))
    return any(_names_a_range(total.args[2], letter_of(x), total) for x in names)


def _names_a_range(where: Term, letter: str, total: Term) -> bool:
    """As 𝒳, Θ, Ω, R_X, Val(X) and supp(p) do for p(x). Any other set may be a part."""
    name = re.sub(r"\\math(?:cal|bb|frak)\{(.*?)\}", r"\1", where.name)
    if where.op == "call":
        if not re.fullmatch(r"\\mathrm\{(val|im|supp|dom|range)\w*\}", name.lower()):
            return where.args == (sym(r"\Omega"),) and letter_of(name) == letter
        weights = [*_weights(total.args[0])]
        return all(
            letter_of(of.name) == letter or (weights and all(_is_law(of, x) for x in weights))
            for of in where.args
        )
    subscript = name.partition("_")[2].strip("{}")
    is_own = letter_of(name) == letter and not subscript and stem_of(name) == name
    is_marked = stem_of(name) in ("R", "S", r"\Omega") and letter_of(subscript) == letter
    return where.op == "sym" and (is_own or is_marked or name == r"\Omega")


def _weights(term: Term) -> Iterator[Term]:
    """Its densities and probabilities, less those in a logarithm."""
    if term.op in ("density", "prob"):
        yield term
    elif not (term.op == "fn" and term.name.startswith("log")):
        yield from (x for arg in term.args for x in _weights(arg))


def _is_law(name: Term, weight: Term) -> bool:
    """Whether p, f_X or p(x) names the law of that density."""
    is_bare = not name.args and not weight.args[2:]
    return name == weight or (is_bare and name.name == (weight.style or weight.name))
