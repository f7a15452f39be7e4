"""The precedence parser: sums, products, powers and brackets.

It holds the position and the state. Names, functions, calculus and statements each have a module
of their own, whose functions take the parser as their first argument.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from verify.reading import calculus, calls, ellipses, moments, series, statements, tables
from verify.reading.differentials import is_differential
from verify.reading.errors import MATRICES, MIXED_NUMBER, ReadError
from verify.reading.groups import LAYOUT, MAX_NESTING, TOO_DEEP, cut
from verify.reading.notation import Notation, Question, Usage, Use
from verify.reading.tokens import WIDE_SPACE, Token
from verify.terms import INFINITY, E, Term, as_term

T = TypeVar("T")
Stop = Callable[[list[Term]], bool]

END = Token("end", "", 0, 0)
BRACKETS = ("()", "[]", "set", "{}")
_STARTS_FACTOR = frozenset({"number", "letter", "name", "group", "command", "accent", "d", "error"})
_NOT_NUMBERS = frozenset({"interval", "finite_set", "set", "rel", "and", "or", "implies", "iff"})
_CONTINUES_PRODUCT = _STARTS_FACTOR | {"*", "/", "dots"}
_SIGNS = ("+", "-")
_POSTFIXES = frozenset({"^", "**", "!", "%"})
# After a letter, these may make it part of a longer name, a call or an operator.
_BINDS_LETTER = frozenset({"_", "^", "'", "group"})
_OPEN_ENDED = ("sum", "prod", "int", "lim", "dv")


def _is_mixed(left: Term, right: Term) -> bool:
    """Whether a whole number ends one factor, and a proper fraction opens the next."""
    while left.op == "neg" or left.style == "/":
        left = left.args[-1]
    fraction = right.args[0] if right.op == "pow" else right
    parts = (left, *fraction.args)
    digits = fraction.op == "div" and all(p.op == "num" and p.name.isdigit() for p in parts)
    return digits and parts[1].value < parts[2].value


class Parser:
    def __init__(self, text: str, notation: Notation) -> None:
        self.text = text
        self.is_latex = "\\" in text
        self._notation = notation
        self.usage = Usage()
        self.tokens = [END]
        self.at = 0
        self.indices: list[str] = []  # bound by the sums, products and limits around
        self.in_integral = False
        self.depth = 0
        # A few constructs are read twice, which nesting could make exponential.
        self.factors_left = 4 * len(text) + 4

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def peek(self, ahead: int) -> Token:
        place = self.at + ahead
        return self.tokens[place if place < len(self.tokens) else -1]

    def take(self) -> Token:
        token = self.tokens[self.at]
        if token.kind == "end":
            raise self.unexpected()
        self.at += 1
        return token

    def accept(self, kind: str) -> bool:
        found = self.tokens[self.at].kind == kind
        self.at += found
        return found

    def prefers(self, reading: str) -> bool:
        """Note that the text could be read another way here, and say if that way is wanted."""
        return self.knows("reading", reading)

    def knows(self, question: Question, name: str) -> bool:
        """Whether the page lists the name under that heading of its notation."""
        answer = self.usage.answers[question, name] = self._notation.says(question, name)
        return answer

    def note(self, use: Use, name: str) -> None:
        self.usage.noted.add((use, name))

    def ranges_of(self, index: str) -> list[list[Term]]:
        """The first and last values that the page gives an index."""
        self.usage.borrows = True
        return [ends for name, *ends in self._notation.ranges if name == index]

    def unexpected(self) -> ReadError:
        token = self.next
        if token.kind == "error":
            return ReadError(token.text, token.start)
        if token.kind == "end":
            return ReadError("something is missing here", token.start)
        return ReadError(f"{self.source(token)} is not understood here", token.start)

    def source(self, token: Token) -> str:
        text = " ".join(self.text[token.start : token.end].split())
        return f"'{text}'" if len(text) <= 30 else f"'{text[:29]}…'"

    def make(self, op: str, start: int, *args: Term, name: str = "", style: str = "") -> Term:
        """A term that spans from `start` to the last token taken."""
        end = self.tokens[self.at - 1].end
        return Term(op, args, name, (start, end if end > start else start), style)

    def within(self, tokens: list[Token], rule: Callable[[Parser], T], place: int) -> T:
        """Read all of some other tokens. `place` is blamed if there are none."""
        outer = self.tokens, self.at, self.in_integral
        end = tokens[-1].end if tokens else place
        self.tokens = [token for token in tokens if token.kind not in LAYOUT]
        self.tokens.append(Token("end", "", end, end))
        self.at, self.in_integral = 0, False
        result = rule(self)
        if self.tokens[self.at].kind != "end":
            raise self.unexpected()
        self.tokens, self.at, self.in_integral = outer
        return result

    def value(self, tokens: list[Token], place: int) -> Term:
        if len(tokens) == 1 and (atom := self._atom(tokens[0])):
            return atom
        rule = (
            Parser.factor if len(tokens) == 1 and tokens[0].kind == "group" else Parser.expression
        )
        return self.scalar(self.within(tokens, rule, place))

    def number_valued(self) -> Term:
        return self.scalar(self.expression())

    def scalar(self, term: Term) -> Term:
        if term.op in _NOT_NUMBERS:
            complaint = "a pair, a set or a statement is used as a number"
        elif term.op == "sym" and term.name.startswith((r"\mathbf", r"\boldsymbol")):
            complaint = MATRICES
        else:
            return term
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
                term = self._signed(self.product) if sign.kind in _SIGNS else self.product()
                negative = sign.kind == "-"
                terms.append(self.make("neg", sign.start, self.scalar(term)) if negative else term)
                if self.tokens[self.at].kind == "at":
                    calculus.evaluate_terms(self, terms)
            if self.tokens[self.at].kind not in _SIGNS or (more and not more()):
                return self.joined("add", start, terms)

    def _signed(self, rule: Callable[[], Term]) -> Term:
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
            if self._at_differential() or (stop and stop(factors)):
                break
            if token.text == "{}" and not token.items:
                self.at += 1
            elif self.accept("/"):
                above = self.scalar(self.joined("mul", start, factors))
                below = self.scalar(self._denominator(above))
                factors = [self.make("div", start, above, below, style="/")]
            elif self.accept("dots"):
                if factors[-1].op == "num" and "." in factors[-1].name:
                    raise ReadError("write a rounded decimal without the dots", token.start)
                factors.append(ellipses.DOTS)
            elif not self.accept("*"):
                factors.append(self._juxtaposed(factors[-1]))
                calculus.widen_bar(factors)
            elif self.next.kind != "dots" and not self._at_differential():
                factors.append(self._signed(self.factor))
        return self.joined("mul", start, factors)

    def _at_differential(self) -> bool:
        return self.in_integral and is_differential(self.tokens, self.at)

    def _juxtaposed(self, left: Term) -> Term:
        """The next factor, if standing side by side can only mean a product."""
        before, token = self.tokens[self.at - 1], self.next
        ends_number = before.kind == "%" or (before.kind == "number" and left.op == "num")
        if token.kind == "number" and ends_number:
            raise ReadError("two numbers stand side by side", token.start)
        if token.text == "{}" and token.items[0].kind in ("+", "-"):
            raise self.unexpected()
        if left.op == "sym" and left.name.endswith("'") and left.name[0].isupper():
            raise ReadError(MATRICES, before.start)
        word = before if left.style == "word" else token if calls.is_word(self) else None
        if word:
            raise ReadError(f"the word {self.source(word)} is not understood here", word.start)
        if left.name == "D_x":
            raise ReadError("write a derivative as d/dx, not D_x", before.start)
        right = self.factor()
        if before.kind == "number" and token.text == "frac" and _is_mixed(left, right):
            raise ReadError(MIXED_NUMBER, before.start)
        return right

    def _denominator(self, above: Term) -> Term:
        """`x/2σ` divides by 2σ, while `1/2 x` and `1/t(a + b)` multiply the quotient."""
        start = self.next.start
        factors = [self._signed(self.factor)]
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
            raise ReadError(TOO_DEEP, token.start)
        term = self._primary(token)
        if self.tokens[self.at].kind in _POSTFIXES:
            term = self.postfix(term, token.start)
        self.depth -= 1
        return term

    def postfix(self, term: Term, start: int) -> Term:
        while True:
            kind = self.next.kind
            if kind in ("^", "**"):
                term = self.make("pow", start, self.scalar(term), self.exponent(term))
            elif self.accept("!"):
                double = not self.next.gap and self.accept("!")
                name = "double_factorial" if double else "factorial"
                term = self.make("fn", start, self.scalar(term), name=name)
            elif term.op == "num" and self.accept("%"):
                term = self.make("div", start, term, as_term(100), style="%")
            else:
                return term

    def exponent(self, base: Term | None = None) -> Term:
        mark = self.take()
        token = self.next
        transposes = token.text == "T" and (token.label or not self.knows("symbols", "T"))
        if transposes and base is not None and base != E and base.op != "num":
            raise ReadError(MATRICES, token.start)
        if mark.kind == "**":
            return self.scalar(self._signed(self.factor))
        if base is not None and (base == E or base.op == "num") and self._runs_on():
            if self.prefers("long-exponent"):
                return self.scalar(
                    self._signed(lambda: self.product(lambda _: bool(self.next.gap)))
                )
        if base != E and [(item.text, len(item.items)) for item in token.items] == [("[]", 1)]:
            raise ReadError("a superscript in square brackets may be a label", token.start)
        return self._signed(self._tower)

    def _runs_on(self) -> bool:
        """As in `e^-2x`, where nothing but a space could tell where the exponent ends."""
        signed = self.next.kind in _SIGNS
        first, after = self.peek(signed), self.peek(signed + 1)
        touches = after.kind in ("letter", "/", "^") and not after.gap
        return first.kind in ("letter", "number") and touches and (signed or not self.is_latex)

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
            raise ReadError(message, token.start)
        return self.value([self.take()], token.start)

    def argument(self) -> list[Token]:
        r"""The tokens of one TeX argument. `\frac12` has two."""
        token = self.next
        if token.kind == "number" and token.text.isdigit() and len(token.text) > 1:
            self.tokens[self.at] = Token("number", token.text[1:], token.start + 1, token.end)
            return [Token("number", token.text[0], token.start, token.start + 1)]
        self.take()
        return token.items if token.text == "{}" else [token]

    def limits(self, digitwise: bool = False) -> dict[str, list[Token]]:
        """The tokens of the subscript and the superscript that follow, by their marks."""
        found: dict[str, list[Token]] = {}
        while self.next.kind in ("_", "^") and self.next.kind not in found:
            mark = self.take().kind
            sign = [self.take()] if self.next.kind in ("+", "-") else []
            if self.next.text == "frac":
                found[mark] = [*sign, self.take(), self.take(), self.take()]
            elif self.next.text == "()" and len(cut(self.next.items, ",")) == 1:
                found[mark] = sign + ([self.take()] if sign else self.take().items)
            elif self.next.kind == "number" and not (digitwise and self.is_latex):
                found[mark] = [*sign, self.take()]
            else:
                found[mark] = sign + self.argument()
        return found

    def _atom(self, token: Token) -> Term | None:
        """A number or an ordinary letter, given that nothing after it belongs to it."""
        if token.kind == "number":
            return Term("num", (), token.text, (token.start, token.end))
        if token.kind != "letter" or token.text not in calls.ORDINARY_LETTERS:
            return None
        self.note("bare", token.text)
        return Term("sym", (), token.text, (token.start, token.end))

    def _primary(self, token: Token) -> Term:
        alone = token.kind == "letter" and self.tokens[self.at + 1].kind not in _BINDS_LETTER
        if (alone or token.kind == "number") and (atom := self._atom(token)):
            self.at += 1
            return atom
        if token.kind == "group":
            return self._group()
        if token.kind == "command":
            return self._command()
        if derivative := calculus.slashed_derivative(self):
            return derivative
        if token.text in (r"\Sigma", r"\Pi") and series.is_operator(self):
            return series.sum_or_product(self, "sum" if token.text == r"\Sigma" else "prod")
        if self.peek(2).text == "T" and (squares := series.inner_product(self)):
            return squares
        if token.kind in ("letter", "name", "accent", "words"):
            return calls.named(self)
        if token.kind == "d" and self.peek(1).kind == "_":
            return calculus.subscripted_derivative(self)
        if token.kind == "d":
            raise ReadError(calculus.LONE_DIFFERENTIAL, token.start)
        raise self.unexpected()

    def _command(self) -> Term:
        token = self.next
        start = token.start
        if token.text in ("sum", "prod"):
            return series.sum_or_product(self, token.text)
        if token.text in calculus.COMMANDS:
            return calculus.COMMANDS[token.text](self)
        if token.text in ("det", "cases"):
            return tables.command(self)
        self.at += 1
        if token.text == "infty":
            return self.make("const", start, name=INFINITY.name)
        if token.text == "sqrt":
            return self._root(start)
        above, below = self.argument(), self.argument()
        if token.text == "binom":
            return series.coefficient(self, above, below, start)
        return calculus.leibniz(self, above, below, start) or self.make(
            "div", start, self.value(above, start), self.value(below, start)
        )

    def _root(self, start: int) -> Term:
        is_tex = self.text[start] == "\\"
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
        if group.text == "angle":
            return moments.average(self, group)
        if table := tables.environment(self, group):
            return table
        if group.text in ("abs", "floor", "ceil"):
            return self.make("fn", start, self.value(items, start), name=group.text)
        kinds = {item.kind for item in items}
        if "choose" in kinds and len(parts := cut(items, "choose")) == 2:
            return series.coefficient(self, parts[0], parts[1], start)
        if "," in kinds or group.text not in BRACKETS:
            return statements.collection(self, group)
        if "over" in kinds and len(parts := cut(items, "over")) == 2:
            return self.make("div", start, *(self.value(part, start) for part in parts))
        if items and items[-1].kind == "at" and self.next.kind == "_":  # [F|_a^b
            items = items[:-1]
        if self.next.text == "()" and calls.combines_functions(self, group):
            raise ReadError(calls.BARE_FUNCTIONS, start)
        term = self.value(items, start + 1)
        if self.next.kind == "_" or (self.next.kind == "^" and self.peek(2).kind == "_"):
            return calculus.subscripted_group(self, term, group)
        if self.next.kind == "'":
            return calculus.primed_group(self, term, start)
        if term.op in ("add", "mul") and group.text != "{}":
            return Term(term.op, term.args, span=term.span, style="()")
        return term
