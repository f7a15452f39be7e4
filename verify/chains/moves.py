"""A derivation as recorded: each step with all that must be proved for it to stand."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from mpmath import mp, mpf
from mpmath.libmp import to_rational

from verify.chains.hypotheses import Hypotheses
from verify.chains.lemma import Lemma
from verify.chains.written import Place, values_of
from verify.numeric import value_of
from verify.proof import Theorem
from verify.proof.schemas import Schema
from verify.results import Judgement
from verify.terms import Term, as_term, substitute, unknowns
from verify.terms.sympy_bridge import Expr, latex_name
from verify.terms.text import to_text


@dataclass(frozen=True)
class Check:
    """One question for the engine."""

    claim: Term
    hypotheses: Hypotheses
    purpose: str = ""  # what a side condition is for


@dataclass(frozen=True)
class Plan:
    """The mathematics of one step."""

    shown: Term  # the step as the reader sees it
    statement: Term  # what is known after it
    check: Check | None = None  # if this is false, so is the step
    conditions: tuple[Check, ...] = ()  # if one of these is false, the step is only unjustified
    refusal: str = ""  # why no check could justify it
    rule: str = ""  # the lemma that the conditions are for
    operation: Callable[[Theorem], Theorem] | None = None  # on both sides of the line before
    values: Mapping[str, Term] = field(default_factory=dict)  # that it puts into that line
    given: bool = False
    schema: Schema | None = None  # that gives the line
    premises: tuple[Check, ...] = ()  # of the schema; the first is the line before, if there is one


@dataclass(eq=False)
class Move:
    plan: Plan
    hypotheses: Hypotheses
    place: Place
    first_line: int
    previous: Move | None  # the line that it continues
    reason: str = ""
    rules: tuple[str, ...] = ()  # the built-in lemmas that the author named
    lemmas: tuple[Lemma, ...] = ()
    results: tuple[Result, ...] = ()
    judged: dict[int, Judgement] = field(default_factory=dict)  # by digits

    @property
    def rounded(self) -> bool:
        return self.plan.shown.op == "rel" and self.plan.shown.name == "approx"


@dataclass(eq=False)
class Record:
    name: str
    is_erratum: bool
    moves: list[Move] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Result:
    """What a derivation has shown by one of its lines. Every step returns one."""

    record: Record
    move: Move
    values: Mapping[str, Term] = field(default_factory=dict)
    reach: int = 0  # how many of the derivation's steps must stand, for a step that uses this
    written: tuple[Expr, ...] = ()  # the values as given, whose symbols may have flags

    @property
    def statement(self) -> Term:
        return substitute(self.move.plan.statement, self.values)

    @property
    def hypotheses(self) -> Hypotheses:
        """What the statement rests on, before any values are put in."""
        return self.move.hypotheses.about(self.move.plan.statement)

    def at(self, values: Mapping[Expr, Expr]) -> Result:
        """The special case with these values in place of its symbols."""
        new = values_of(values)
        earlier = {name: substitute(value, new) for name, value in self.values.items()}
        return replace(self, values=new | earlier, written=(*self.written, *values.values()))

    def function(self, *arguments: Expr | str) -> Callable[..., mpf]:
        """The right side as a function of numbers, right to mpmath's working precision."""
        names = [latex_name(str(argument)) for argument in arguments]
        statement = self.statement
        if statement.op != "rel" or statement.name != "=":
            raise ValueError(f"{to_text(statement)} is not an equation")
        formula = statement.args[1]
        if missing := sorted(unknowns(formula).difference(names)):
            raise ValueError(f"{to_text(formula)} also depends on {', '.join(missing)}")

        def evaluate(*numbers: float | mpf) -> mpf:
            # Not by `lambdify`, which takes a regularized Beta function for the plain one.
            point = {name: _exactly(number) for name, number in zip(names, numbers, strict=True)}
            value = value_of(substitute(formula, point), mp.dps + 2)
            if value is None:
                raise ArithmeticError(f"{to_text(formula)} has no known value at {numbers}")
            return mpf(value.numerator) / value.denominator

        return evaluate


def _exactly(number: float | mpf) -> Term:
    binary = mp.convert(number)
    if not mp.isfinite(binary):
        raise ArithmeticError(f"{number} is not a finite number")
    return as_term(Fraction(*map(int, to_rational(binary._mpf_))))
