"""The object that an author writes a derivation on."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from types import FrameType
from typing import Any, Literal, Self

import sympy

from verify.chains import operations
from verify.chains.certifying import conclusion_of, step_of
from verify.chains.citing import inherit
from verify.chains.hypotheses import Hypotheses, all_of, can_be_defined
from verify.chains.lemma import Lemma
from verify.chains.moves import Check, Move, Plan, Record, Result
from verify.chains.unevaluated import unevaluated
from verify.chains.written import Facts, Place, Scribe, place_of, term_of, unreadable, values_of
from verify.engine import RULES
from verify.proof.schemas import ChangeOfVariables, Integration, Maximum
from verify.results import Chain, Judgement, Step
from verify.terms import Term, conjuncts, node, rel, unknowns
from verify.terms.sympy_bridge import Expr, decimal
from verify.terms.text import to_text

# A module lists here the derivations it makes, so one whose variable is reused is not lost.
REGISTER = "__derivations__"


class Derivation:
    """A chain of steps, written inside `with`, where SymPy leaves each line as it stands.

    >>> from sympy import gamma, symbols
    >>> a = symbols("a")
    >>> with Derivation("Two steps down", assume=[a > 0]) as d:
    ...     d.start(gamma(a + 2) / gamma(a))
    ...     _ = d.equals((a + 1) * a * gamma(a) / gamma(a), by="gamma-recurrence")
    ...     _ = d.equals(a * (a + 1), "cancel")
    >>> [str(step.verdict) for step in d.certify().steps]
    ['proved', 'proved']

    `where` defines names. A derivation that `corrects` another is an erratum: its last step is the
    mistake as printed, and must be refuted.
    """

    def __init__(
        self,
        title: str,
        *,
        assume: Facts = (),
        where: Mapping[Expr, Expr] | None = None,
        name: str = "",
        note: str = "",
        topic: str = "",
        kind: Literal["derivation", "exercise"] = "derivation",
        corrects: Derivation | None = None,
    ) -> None:
        self.title, self.note, self.topic = title, note, topic
        self.name = name or "-".join(re.findall(r"\w+", title.lower()))
        self.kind = "erratum" if corrects else kind
        self.corrects = corrects.name if corrects else ""
        caller = sys._getframe(1)
        self.file, self.line = caller.f_code.co_filename, caller.f_lineno
        _register(self, caller)
        self._record = Record(self.name, is_erratum=corrects is not None)
        self._scribe = Scribe(assume)
        self._setting = Hypotheses(self._scribe.assumptions)
        self._used: set[str] = set()
        self._line: Term | None = None  # the statement that the next step continues
        self._previous: Move | None = None
        self._opened = place_of(caller)  # where that statement was written
        self._premise: tuple[Term, ...] = ()  # the suppositions that the present chain began with
        self._change: ChangeOfVariables | None = None  # the last one
        self._conclusions: list[Result] = []
        self._entered = ExitStack()
        for symbol, meaning in (where or {}).items():
            self._define(self._term(symbol), self._term(meaning))

    def __enter__(self) -> Self:
        self._entered.enter_context(unevaluated())
        return self

    def __exit__(self, *error: object) -> None:
        self._entered.close()

    def __len__(self) -> int:
        return len(self._record.moves)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Derivation {self.name}>"

    def start(self, expression: Expr) -> None:
        """Open a chain of equalities."""
        term = self._term(expression)
        if term.op in ("rel", "and"):
            raise ValueError("start() takes an expression; open with an equation by suppose()")
        self._open(rel(term, "=", term))
        self._opened = place_of(sys._getframe(1))

    def define(self, name: Expr, meaning: Expr, reason: str = "definition") -> Result:
        """Give a new symbol or function its meaning, and open a chain with that equation."""
        definition = self._define(self._term(name), self._term(meaning))
        self._open(None)
        return self._step(Plan(definition, definition, given=True), reason)

    def suppose(self, statement: Facts, reason: str = "") -> Result:
        """Open a chain with a hypothesis, such as an equation to solve. What follows carries it."""
        term = self._statement(statement)
        self._open(None)
        self._premise = tuple(conjuncts(term))
        self._setting = self._setting.plus(suppositions=self._premise)
        return self._step(Plan(term, term, given=True), reason)

    def recall(self, result: Derivation | Result, reason: str = "") -> Result:
        """Open a chain with an earlier result, whose assumptions must hold here."""
        earlier = _result_of(result)
        self._open(None)
        carried = [s for s in earlier.hypotheses.suppositions if s.free.isdisjoint(earlier.values)]
        plan = Plan(_under(carried, earlier.statement), earlier.statement)
        return self._step(plan, reason, earlier)

    def show(self, statement: Facts, reason: str = "", *, by: By = ()) -> Result:
        """Prove an equation or inequality that stands by itself, and open a chain with it."""
        term = self._statement(statement)
        self._open(None)
        return self._step(lambda: Plan(term, term, Check(term, self._setting)), reason, by)

    def equals(self, expression: Expr, reason: str = "", *, by: By = ()) -> Result:
        """Rewrite the right side of the line before."""
        line, new = self._relation("equals"), self._term(expression)
        if new.op in ("rel", "and"):
            raise ValueError("equals() takes an expression; pass an equation to implies()")
        claim, statement = rel(line.args[1], "=", new), line.with_args((line.args[0], new))
        return self._step(lambda: Plan(claim, statement, Check(claim, self._setting)), reason, by)

    def rounds_to(self, digits: str, reason: str = "", *, by: By = ()) -> Result:
        """End a chain with a printed figure, such as "0.348"."""
        line, figure = self._equation("rounds_to"), term_of(decimal(digits))
        claim, statement = (rel(side, "approx", figure) for side in reversed(line.args))
        return self._step(lambda: Plan(claim, statement, Check(claim, self._setting)), reason, by)

    def implies(self, statement: Facts, reason: str = "", *, by: By = ()) -> Result:
        """Every solution of the line before solves this one."""
        if self._line is None or self._previous is None:
            raise ValueError("implies() needs an equation before it; begin with suppose()")
        new = self._statement(statement)
        claim = node("implies", self._line, new)

        def plan() -> Plan:
            # The arrow speaks of the line before, not of where that came from.
            others = tuple(s for s in self._setting.suppositions if s not in self._premise)
            return Plan(claim, new, Check(claim, replace(self._setting, suppositions=others)))

        return self._step(plan, reason, by)

    def differentiate(
        self, variable: Expr, gives: Expr, reason: str = "", *, by: By = ()
    ) -> Result:
        """Differentiate both sides. `gives` is the new right side, or the whole new equation."""
        line, symbol, new = self._equation("differentiate"), self._term(variable), self._term(gives)
        if symbol.op != "sym":
            raise ValueError(f"differentiate() takes a symbol first, not {variable}")
        return self._step(
            lambda: operations.differentiated(line, symbol, new, self._setting),
            reason or f"differentiate in {to_text(symbol)}",
            by,
        )

    def substitute(
        self, values: Mapping[Expr, Expr], gives: Expr, reason: str = "", *, by: By = ()
    ) -> Result:
        """Put values into both sides. They must meet all that the line before assumed."""
        line, put, new = self._equation("substitute"), values_of(values), self._term(gives)
        return self._step(
            lambda: operations.substituted(line, put, new, self._setting),
            reason or "substitute",
            by,
        )

    def integrate(
        self, limits: tuple[Expr, Expr, Expr], gives: Expr, reason: str = "", *, by: By = ()
    ) -> Result:
        """Integrate both sides over (x, low, high), all through which the line before holds."""
        variable, low, high = map(self._term, limits)
        if variable.op != "sym":
            raise ValueError(f"integrate() takes a symbol and its two ends, not {limits}")
        schema = Integration(self._equation("integrate"), variable, low, high)
        new = self._term(gives)
        return self._step(
            lambda: operations.integrated(schema, new, self._setting),
            reason or f"integrate over {to_text(variable)}",
            by,
        )

    def take_logs(self, gives: Expr, reason: str = "take logs", *, by: By = ()) -> Result:
        """Take the logarithm of both sides, which must be positive."""
        line, new = self._equation("take_logs"), self._term(gives)
        return self._step(lambda: operations.logged(line, new, self._setting), reason, by)

    def change_variables(
        self,
        name: Expr,
        density: Expr,
        *,
        maps: Mapping[Expr, Expr],
        inverse: Mapping[Expr, Expr],
        jacobian: Expr,
    ) -> Result:
        """Define `name`, such as g(x, y), as the density of new variables, and open a chain.

        `maps` gives the new variables in terms of the old, and `inverse` the old in terms of the
        new. `jacobian` is the determinant of the inverse. The assumptions give both ranges.
        """
        called, forward, back = self._term(name), values_of(maps), values_of(inverse)
        arguments = [argument.name for argument in called.args]
        if not forward or len(forward) != len(back) or sorted(arguments) != sorted(forward):
            raise ValueError(f"{name} must take the new variables, which are as many as the old")
        old, scale = self._term(density), self._term(jacobian)
        for symbol in (*maps, *inverse):
            self._term(symbol)
        ranges = self._setting.assumptions
        self._change = ChangeOfVariables(called, old, forward, back, scale, ranges)
        plans = operations.changed_variables(self._change, self._setting)
        self._define(*plans[-1].statement.args)
        reasons = ["invert the map"] * len(back) + ["Jacobian", "change of variables"]
        for plan, reason in zip(plans, reasons, strict=True):
            self._open(None)
            result = self._step(plan, reason)
        return result

    def keep_total(self, reason: str = "the total is kept") -> Result:
        """Open a chain with: the last change's new density has the same total as the old."""
        if self._change is None:
            raise ValueError("keep_total() needs change_variables() before it")
        self._open(None)
        plan = operations.by_schema(self._change, "change-of-variables", self._setting)
        return self._step(plan, reason)

    def maximum(
        self,
        reason: str = "the one maximum",
        *,
        at: Mapping[Expr, Expr],
        along: Sequence[Expr],
        by: By = (),
    ) -> Result:
        """From f = formula: if f is level `at` a point, it is less everywhere else.

        Its second derivative `along` any direction, a symbol for each variable, must be negative.
        `by` is for that. The assumptions give the range, and keep the variables off the point.
        """
        if not at or len(along) != len(at):
            raise ValueError("maximum() takes a value and a direction for each variable")
        terms = self._equation("maximum"), values_of(at), tuple(map(self._term, along))
        for symbol in (*at, *at.values()):
            self._term(symbol)
        schema = Maximum(*terms, self._setting.assumptions)
        return self._step(
            lambda: operations.by_schema(schema, "concavity", self._setting), reason, by
        )

    def conclude(self, *lines: Result) -> None:
        """Make earlier lines the result. Using the derivation then uses the first of them."""
        if not all(isinstance(x, Result) and x.record is self._record for x in lines):
            raise ValueError("conclude() takes what steps of this derivation returned")
        self._conclusions = [Result(self._record, line.move) for line in lines]

    @property
    def result(self) -> Result:
        """Unless another line was concluded, the last one that was shown exactly."""
        moves = self._record.moves
        if not moves:
            raise ValueError(f"{self.name} has no steps")
        if self._conclusions:
            return self._conclusions[0]
        exact = [move for move in moves if not move.rounded and not move.plan.given]
        return Result(self._record, (moves if self.corrects else exact or moves)[-1])

    def at(self, values: Mapping[Expr, Expr]) -> Result:
        """The result, with these values in place of its symbols."""
        return self.result.at(values)

    def function(self, *arguments: Expr | str) -> Callable[..., Any]:
        """The right side of the result, as a function of numbers."""
        return self.result.function(*arguments)

    def place(self, index: int) -> Place:
        """Where a step was written, counting from 0."""
        return self._record.moves[index].place

    def certify_step(self, index: int, digits: int = 30) -> Step:
        """Judge one step, counting from 0."""
        if digits < 30:
            raise ValueError("the cross-check takes at least 30 digits")
        with sympy.evaluate(True):
            return step_of(self._record, self._record.moves[index], digits)

    @property
    def cited(self) -> set[str]:
        """The names of the derivations whose results it uses."""
        return {result.record.name for move in self._record.moves for result in move.results}

    def certify(self, digits: int = 30, judgements: Sequence[Judgement] = ()) -> Chain:
        """Judge every step, with a cross-check to so many digits.

        `judgements` are those that `certify_step` has already given in another process.
        """
        for move, judgement in zip(self._record.moves, judgements, strict=False):
            move.judged[digits] = judgement
        steps = tuple(self.certify_step(index, digits) for index in range(len(self)))
        results = self._conclusions or [self.result]
        supposed = dict.fromkeys(s for result in results for s in result.hypotheses.suppositions)
        lines = [conclusion_of(result.move, digits) for result in results]
        shown = [_under(excluded, statement) for statement, excluded in lines]
        claim = _under(list(supposed), all_of(shown))
        stated = {move.plan.statement for move in self._record.moves}
        facts = self._setting.assumptions + self._setting.definitions
        return Chain(
            steps,
            self.name,
            self.title,
            tuple(fact for fact in facts if fact not in stated and not unreadable([fact])),
            None if unreadable([claim]) else claim,
            self.note,
            self.topic,
            self.kind,
            self.corrects,
        )

    def _term(self, written: Expr) -> Term:
        term = self._scribe.term(written)
        self._setting = replace(self._setting, assumptions=self._scribe.assumptions)
        return term

    def _statement(self, written: Facts) -> Term:
        facts = self._scribe.facts(written)
        self._setting = replace(self._setting, assumptions=self._scribe.assumptions)
        return all_of(facts)

    def _define(self, name: Term, meaning: Term) -> Term:
        if not can_be_defined(name):
            raise ValueError("only a symbol, f(x) or x[i] can be defined")
        defined = {definition.args[0].name for definition in self._setting.definitions}
        if name.name in self._used | defined | unknowns(meaning):
            raise ValueError(f"{to_text(name)} is in use already, so it cannot be defined here")
        definition = rel(name, "=", meaning)
        self._setting = self._setting.plus(definitions=[definition])
        return definition

    def _open(self, line: Term | None) -> None:
        self._line, self._previous, self._premise = line, None, ()

    def _relation(self, verb: str) -> Term:
        line = self._line
        if line is not None and line.op == "unreadable":
            return rel(line, "=", line)
        if line is None or line.op != "rel" or line.name in ("approx", "in", "~"):
            raise ValueError(f"{verb}() has no line to continue; begin with start() or define()")
        return line

    def _equation(self, verb: str) -> Term:
        line = self._relation(verb)
        if line.name != "=":
            raise ValueError(f"{verb}() needs an equation before it")
        return line

    def _cited(self, result: Result) -> Result:
        """All of another derivation must stand, and of this one, the steps up to the line."""
        moves = result.record.moves
        own = result.record is self._record
        return replace(result, reach=moves.index(result.move) + 1 if own else len(moves))

    def _step(self, plan: Plan | Callable[[], Plan], reason: str, by: By = ()) -> Result:
        """Record a step. Its plan may wait for the definitions that its results bring."""
        sources = list(by) if isinstance(by, list | tuple) else [by]
        rules = [source for source in sources if isinstance(source, str)]
        lemmas = [source for source in sources if isinstance(source, Lemma)]
        results = [self._cited(_result_of(s)) for s in sources if not isinstance(s, str | Lemma)]
        for result in results:
            for value in result.written:
                self._term(value)  # which takes in its flags
            self._setting = inherit(result, self._setting, self._used)
        plan = plan if isinstance(plan, Plan) else plan()
        if (named := reason.lower().replace(" ", "-")) in RULES:
            rules.append(named)
        names = [*rules, *(lemma.name for lemma in lemmas), *(r.record.name for r in results)]
        place = place_of(sys._getframe(2))
        before = self._opened if self._line is not None else place
        move = Move(
            plan,
            self._setting,
            place,
            min(before.line, place.line) if before.file == place.file else place.line,
            self._previous,
            reason or ", ".join(names),
            tuple(rules),
            tuple(lemmas),
            tuple(results),
        )
        self._record.moves.append(move)
        self._used |= unknowns(plan.shown)
        self._line, self._previous, self._opened = plan.statement, move, place
        return Result(self._record, move)


Source = str | Lemma | Derivation | Result
By = Source | Sequence[Source]


def _result_of(source: object) -> Result:
    if isinstance(source, Derivation):
        return source.result
    if isinstance(source, Result):
        return source
    raise ValueError(f"{source!r} is not a lemma, a derivation or one of its lines")


def _under(conditions: Sequence[Term], statement: Term) -> Term:
    premises = [condition for condition in conditions if condition != statement]
    if not premises:
        return statement
    return node("implies", all_of(premises), statement)


def _register(derivation: Derivation, caller: FrameType | None) -> None:
    while caller and caller.f_code.co_name != "<module>":
        caller = caller.f_back
    if caller:
        caller.f_globals.setdefault(REGISTER, []).append(derivation)
