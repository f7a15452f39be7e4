"""The precedence parser: sums, products, powers and brackets.

Names, functions, calculus and statements each have a module of their own, whose functions take
the parser as their first argument.
"""

from __future__ import annotations

from collections.abc import Callable

from verify.reading.errors import MIXED_NUMBER, ReadError
from verify.reading.grammar import (
    calls,
    combinations,
    complexes,
    ellipses,
    moments,
    numerals,
    operators,
    series,
    sets,
    tables,
)
from verify.reading.grammar.analysis import opaque, regions, transforms
from verify.reading.grammar.calculus import bars, derivatives, gradients, integrals, limits
from verify.reading.grammar.calculus.differentials import is_differential, lone
from verify.reading.grammar.cursor import Cursor
from verify.reading.grammar.matrices import marks, operations, spaces
from verify.reading.grammar.probability import events
from verify.reading.lexing.groups import MAX_NESTING, TOO_DEEP, cut
from verify.reading.lexing.tokens import WIDE_SPACE, Token
from verify.reading.notation import Notation
from verify.terms import INFINITY, E, Term, as_term
from verify.terms.alphabet import stem_of

Stop = Callable[[list[Term]], bool]

_BRACKETS = ("()", "[]", "set", "{}")
_STARTS_FACTOR = frozenset({"number", "letter", "name", "group", "command", "accent", "d", "error"})
_NOT_NUMBERS = frozenset({"interval", "finite_set", "set", "rel", "and", "or", "implies", "iff"})
_NOT_NUMBERS |= {"set_builder", "matrices", "property", "named_set"}
_CONTINUES_PRODUCT = _STARTS_FACTOR | {"*", "/", "dots", "otimes", "odot", "circ"}
_SIGNS = ("+", "-")
_POSTFIXES = frozenset({"^", "**", "!", "%", "degree", "'"})
# After a letter, these may make it part of a longer name, a call or an operator.
_BINDS_LETTER = frozenset({"_", "^", "'", "group"})
_TWO_LETTER_WORDS = (("K", "L"), ("t", "r"))
_OPEN_ENDED = ("sum", "prod", "int", "iint", "iiint", "lim", "dv")
_COMMANDS: dict[str, Callable[[Parser], Term]] = {
    "int": integrals.integral,
    "iint": integrals.integral,
    "iiint": integrals.integral,
    "lim": limits.limit,
    "limsup": limits.outer_limit,
    "liminf": limits.outer_limit,
    "dv": derivatives.macro,
    "diff": derivatives.function,
    "eval": bars.macro,
    "det": tables.command,
    "cases": tables.command,
    "nabla": gradients.gradient,
}
_SPECIAL_GROUPS: tuple[Callable[[Parser, Token], Term | None], ...] = (
    operations.group,
    tables.environment,
    spaces.listed,
    regions.set_builder,
    transforms.applied_convolution,
    combinations.applied,
)


def _is_mixed(left: Term, right: Term) -> bool:
    """Whether a whole number ends one factor, and a proper fraction opens the next."""
    while left.op == "neg" or left.style == "/":
        left = left.args[-1]
    fraction = right.args[0] if right.op == "pow" else right
    parts = (left, *fraction.args)
    digits = fraction.op == "div" and all(p.op == "num" and p.name.isdigit() for p in parts)
    return digits and parts[1].value < parts[2].value


class Parser(Cursor):
    def __init__(self, text: str, notation: Notation) -> None:
        super().__init__(text, notation)
        self.indices: list[str] = []  # bound by the sums, products and limits around
        self.depth = 0
        # A few constructs are read twice, which nesting could make exponential.
        self.factors_left = 4 * len(text) + 4

    def value(self, tokens: list[Token], place: int) -> Term:
        if len(tokens) == 1 and (atom := self._atom(tokens[0])):
            return atom
        if len(parts := cut(tokens, "over")) == 2:
            return self._fraction(parts[0], parts[1], place)
        is_group = len(tokens) == 1 and tokens[0].kind == "group"
        return self.scalar(
            self.within(tokens, Parser.factor if is_group else Parser.expression, place)
        )

    def number_valued(self) -> Term:
        return self.scalar(self.expression())

    def scalar(self, term: Term) -> Term:
        if term.op not in _NOT_NUMBERS:
            return term
        complaint = "a pair, a set or a statement is used as a number"
        raise ReadError(complaint, term.span[0] if term.span else self.next.start)

    def expression(self, more: Callable[[], bool] | None = None) -> Term:
        """A sum of terms; `more` is asked before each later one."""
        start = self.tokens[self.at].start
        terms: list[Term] = []
        while True:
            sign = self.tokens[self.at]
            self.at += sign.kind in _SIGNS
            if terms and self.accept("dots"):
                terms.append(ellipses.DOTS)
            else:
                term = self.signed(self.product) if sign.kind in _SIGNS else self.product()
                negative = sign.kind == "-"
                terms.append(self.make("neg", sign.start, self.scalar(term)) if negative else term)
                if self.tokens[self.at].kind == "at":
                    bars.evaluate_terms(self, terms)
            goes_on = self.tokens[self.at].kind in _SIGNS or self._omits_a_sign(terms)
            if not goes_on or (more and not more()):
                return self.joined("add", start, terms)

    def _omits_a_sign(self, terms: list[Term]) -> bool:
        """On one side of the dots, as in a + b ... + z and a + b + ... z."""
        return self._at_dots_of_a_sum() or (terms[-1] is ellipses.DOTS and self.starts_factor())

    def _at_dots_of_a_sum(self) -> bool:
        before = self.tokens[self.at - 1]
        is_decimal = before.kind == "number" and "." in before.text
        return self.next.kind == "dots" and self.peek(1).kind in _SIGNS and not is_decimal

    def signed(self, rule: Callable[[], Term]) -> Term:
        signs = []
        while self.tokens[self.at].kind in _SIGNS:
            signs.append(self.take())
        term = rule()
        for sign in reversed(signs):
            term = self.make("neg", sign.start, self.scalar(term)) if sign.kind == "-" else term
        return term

    def joined(self, op: str, start: int, parts: list[Term]) -> Term:
        if len(parts) == 1:
            return parts[0]
        if "dots" in [part.op for part in parts]:
            parts = ellipses.closed(op, parts, (start, self.tokens[self.at - 1].end))
        return self.make(op, start, *map(self.scalar, parts)) if len(parts) > 1 else parts[0]

    def starts_factor(self) -> bool:
        return self.next.kind in _STARTS_FACTOR and not self._at_differential()

    def product(self, stop: Stop | None = None) -> Term:
        """Factors side by side or joined by `*` and `/`; `stop` is asked before each later one."""
        start = self.tokens[self.at].start
        factors = [self.factor()]
        while (token := self.tokens[self.at]).kind in _CONTINUES_PRODUCT:
            if self._at_differential() or self._at_dots_of_a_sum() or (stop and stop(factors)):
                break
            if token.text == "{}" and not token.items:
                self.at += 1
            elif op := operations.at_product(self, factors):
                left = self.joined("mul", start, factors)
                factors = [operations.product(self, op, left, start, stop)]
            elif self.accept("/"):
                above = self.scalar(self.joined("mul", start, factors))
                below = self.scalar(self._denominator(above))
                factors = [self.make("div", start, above, below, style="/")]
            elif self.accept("dots"):
                factors += self._dots(factors, token)
            elif not self.accept("*"):
                factors.append(self._juxtaposed(factors[-1]))
                bars.widen_bar(factors)
            elif self.next.kind != "dots" and not self._at_differential():
                factors.append(self.signed(self.factor))
                operators.join(self, token, factors)
        return self.joined("mul", start, factors)

    def _dots(self, factors: list[Term], token: Token) -> list[Term]:
        """Those of a decimal that stands alone only say that it is cut short."""
        last = factors[-1]
        if last.op != "num" or "." not in last.name:
            return [ellipses.DOTS]
        is_alone = [t.kind for t in self.tokens if t.kind != "-"] == ["number", "dots", "end"]
        if not is_alone or self.depth or last.name.endswith("99"):
            raise ReadError("write a rounded decimal without the dots", token.start, "dots")
        return []

    def _at_differential(self) -> bool:
        return self.in_integral and is_differential(self.tokens, self.at)

    def _juxtaposed(self, left: Term) -> Term:
        """The next factor, if standing side by side can only mean a product."""
        before, token = self.tokens[self.at - 1], self.next
        ends_number = before.kind == "%" or (before.kind == "number" and left.op == "num")
        if token.kind == "number" and ends_number:
            raise ReadError("two numbers stand side by side", token.start, "ambiguous")
        if token.text == "{}" and token.items[0].kind in ("+", "-"):
            raise self.unexpected()
        if left.op == "sym" and left.name.endswith("'") and left.name[0].isupper():
            raise ReadError("this prime may be a transpose", before.start, "ambiguous")
        if token.kind == "name":
            marks.split_product(self)
        word = before if left.style == "word" else token if calls.is_word(self) else None
        if word:
            raise ReadError(
                f"the word {self.source(word)} is not understood here", word.start, "unknown-word"
            )
        is_a_d = left.op != "call" and stem_of(left.name) in ("D", r"\mathcal{D}")
        if left.name == "D_x" or (is_a_d and token.kind == "name"):
            raise ReadError("this D may be a derivative; write d/dx", before.start, "ambiguous")
        right = self.factor()
        if before.kind == "number" and token.text == "frac" and _is_mixed(left, right):
            raise ReadError(MIXED_NUMBER, before.start, "ambiguous")
        return right

    def _denominator(self, above: Term) -> Term:
        """`x/2σ` divides by 2σ, while `1/2 x` and `1/t(a + b)` multiply the quotient."""
        start = self.next.start
        factors = [self.signed(self.factor)]
        while self.starts_factor() and self.next.text not in _OPEN_ENDED:
            token, before = self.next, self.tokens[self.at - 1]
            # A space after a command only ends its name.
            touching = not token.gap or (token.gap != WIDE_SPACE and before.text[:1] == "\\")
            simple = factors[-1].op in ("num", "sym") and before.kind != "group"
            fraction = above.op == "num" and factors[-1].op == "num" and token.text != r"\pi"
            if touching and not fraction and not (simple and token.kind == "group"):
                if self.prefers("short-denominator"):
                    break
            elif not self.prefers("long-denominator"):
                break
            factors.append(self._juxtaposed(factors[-1]))
        return self.joined("mul", start, factors)

    def factor(self) -> Term:
        token = self.tokens[self.at]
        self.depth += 1
        self.factors_left -= 1
        if self.depth > MAX_NESTING or self.factors_left < 0:
            raise ReadError(TOO_DEEP, token.start, "too-large")
        term = self._primary(token)
        if self.tokens[self.at].kind in _POSTFIXES:
            term = self.postfix(term, token.start)
        self.depth -= 1
        return term

    def postfix(self, term: Term, start: int) -> Term:
        while True:
            kind = self.next.kind
            if operators.at_degrees(self):
                term = operators.degrees(self, term, start)
            elif opaque.at_a_raised_sign(self):
                term = opaque.with_raised_sign(self, term, start)
            elif flipped := marks.postfix(self, term, start) or complexes.postfix(
                self, term, start
            ):
                term = flipped
            elif kind in ("^", "**"):
                term = self.make("pow", start, self.scalar(term), self.exponent(term))
            elif self.accept("!"):
                double = not self.next.gap and self.accept("!")
                name = "double_factorial" if double else "factorial"
                term = self.make("fn", start, self.scalar(term), name=name)
            elif (term.op == "num" or self.peek(1).kind == "end") and self.accept("%"):
                term = self.make("div", start, term, as_term(100), style="%")
            else:
                return term

    def exponent(self, base: Term | None = None) -> Term:
        mark = self.take()
        token = self.next
        if mark.kind == "**":
            return self.scalar(self.signed(self.factor))
        is_constant = base is not None and (base == E or base.op == "num")
        if is_constant and self._runs_on() and self.prefers("long-exponent"):
            return self.scalar(self.signed(lambda: self.product(lambda _: bool(self.next.gap))))
        if base != E and [(item.text, len(item.items)) for item in token.items] == [("[]", 1)]:
            raise ReadError(
                "a superscript in square brackets may be a label", token.start, "ambiguous"
            )
        return self.signed(self._tower)

    def _runs_on(self) -> bool:
        """As in `e^-2x`, where nothing but a space could tell where the exponent ends."""
        signed = self.next.kind in _SIGNS
        first, after = self.peek(signed), self.peek(signed + 1)
        touches = after.kind in ("letter", "/", "^") and not after.gap
        bare = first.kind in ("letter", "number") and self.text[first.start] != "{"
        return bare and touches and (signed or not self.is_latex)

    def _tower(self) -> Term:
        start = self.next.start
        power = self.script()
        if self.next.kind == "^" and self.tokens[self.at - 1].text != "{}":
            self.tokens[self.at] = Token("**", "^", self.next.start, self.next.end)
            return self.make("pow", start, power, self.exponent())
        return power

    def script(self) -> Term:
        """What follows `^`: a group, or a single letter, number or function."""
        token = self.next
        if token.kind in ("name", "accent") or token.text in ("frac", "sqrt"):
            return self.scalar(self._primary(token))
        if not self.is_latex and token.kind == "letter" and self.peek(1).kind == "_":
            return self.scalar(self._primary(token))  # p^x_i; in LaTeX the subscript would be p's
        if self.is_latex and token.kind == "number" and token.text.isdigit() and token.text[1:]:
            message = f"LaTeX raises only the first digit of {token.text}; put it in braces"
            raise ReadError(message, token.start, "ambiguous")
        return self.value([self.take()], token.start)

    def _atom(self, token: Token) -> Term | None:
        """A number or an ordinary letter, given that nothing after it belongs to it."""
        if token.kind == "number":
            return numerals.numeral(self, token)
        if token.kind != "letter" or token.text not in calls.ORDINARY_LETTERS:
            return None
        if token.label and (unit := complexes.unit(token)):
            return unit
        self.note("bare", token.text)
        return Term("sym", (), token.text, (token.start, token.end))

    def _primary(self, token: Token) -> Term:
        if token.kind == "end":
            raise self.unexpected()
        if token.text == "1" and (indicator := events.indicator(self)):
            return indicator
        if self.tokens[self.at + 1].kind == "_" and (numeral := numerals.with_base(self)):
            return numeral
        alone = token.kind == "letter" and self.tokens[self.at + 1].kind not in _BINDS_LETTER
        alone = alone and (token.text, self.tokens[self.at + 1].text) not in _TWO_LETTER_WORDS
        if (alone or token.kind == "number") and (atom := self._atom(token)):
            self.at += 1
            return atom
        if token.kind == "group":
            return self._group()
        if token.kind == "command":
            return self._command()
        if derivative := derivatives.slashed_derivative(self):
            return derivative
        if token.text in (r"\Sigma", r"\Pi") and series.is_operator(self):
            return series.sum_or_product(self, "sum" if token.text == r"\Sigma" else "prod")
        if self.peek(2).text == "T" and (squares := series.inner_product(self)):
            return squares
        if token.kind in ("letter", "name", "accent", "words"):
            return complexes.primary(self) or operations.word(self) or calls.named(self)
        if token.kind == "d" and self.peek(1).kind == "_":
            return derivatives.subscripted_derivative(self)
        if token.kind == "d":
            return lone(self)
        raise self.unexpected()

    def _command(self) -> Term:
        token = self.next
        start = token.start
        if token.text in ("sum", "prod"):
            return series.sum_or_product(self, token.text)
        if token.text in _COMMANDS:
            return _COMMANDS[token.text](self)
        self.at += 1
        if token.text == "infty":
            return self.make("const", start, name=INFINITY.name)
        if token.text == "sqrt":
            return self._root(start)
        above, below = self.argument(), self.argument()
        if token.text == "cancelto":
            return self.value(below if self.prefers("uncancelled") else above, start)
        if token.text == "falling":
            return series.falling(self, self.value(above, start), self.value(below, start), start)
        if token.text == "binom":
            return series.coefficient(self, above, below, start)
        return self._fraction(above, below, start)

    def _fraction(self, above: list[Token], below: list[Token], start: int) -> Term:
        return derivatives.leibniz(self, above, below, start) or self.make(
            "div", start, self.value(above, start), self.value(below, start)
        )

    def _root(self, start: int) -> Term:
        is_tex = self.text[start] == "\\"
        self.at += is_tex and self.next.text == "[]" and not self.next.items
        if is_tex and self.next.text == "[]":
            degree = self.value(self.take().items, start)
            return self.make("fn", start, self.value(self.argument(), start), degree, name="root")
        if is_tex and self.next.kind in ("number", "letter", "group"):
            return self.make("fn", start, self.value(self.argument(), start), name="sqrt")
        if self.next.kind == "group":
            radicand = self.value([self.take()], start)
        else:
            radicand = self.product(lambda _: not self.prefers("long-argument"))
        return self.make("fn", start, self.scalar(radicand), name="sqrt")

    def _group(self) -> Term:
        group = self.take()
        start, items = group.start, group.items
        for rule in _SPECIAL_GROUPS:
            if special := rule(self, group):
                return special
        if group.text == "angle":
            return moments.average(self, group)
        if group.text in ("abs", "floor", "ceil"):
            return self.make("fn", start, self.value(items, start), name=group.text)
        kinds = {item.kind for item in items}
        if parts := tables.binomial_parts(group):
            return series.coefficient(self, parts[0], parts[1], start)
        if group.text == "set" and kinds == {"letter"} and not items[1:]:
            raise ReadError("these braces may mean a set or a fractional part", start, "ambiguous")
        if "," in kinds or group.text not in _BRACKETS:
            return sets.collection(self, group)
        if items and items[-1].kind == "at" and self.next.kind == "_":  # [F|_a^b
            items = items[:-1]
        return self._bracketed(self.value(items, start + 1), group)

    def _bracketed(self, term: Term, group: Token) -> Term:
        start = group.start
        if self.next.kind == "_" or (self.next.kind == "^" and self.peek(2).kind == "_"):
            entry = operations.entry(self, term, group)
            return entry or bars.subscripted_group(self, term, group)
        if self.next.kind == "'" and not marks.prime_transposes(self, term):
            return derivatives.primed_group(self, term, start)
        if term.op in ("add", "mul") and group.text != "{}":
            return Term(term.op, term.args, span=term.span, style="()")
        is_alone = term.op == "num" and group.text == "()" and len(self.tokens) == 2
        if is_alone and self.depth == 1 and self.prefers("loss"):
            return self.make("neg", start, term)
        return term
