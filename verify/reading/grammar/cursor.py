"""A position among tokens, and the parser's only way to ask the page about a name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self, TypeVar

from verify.reading.errors import ReadError
from verify.reading.lexing.groups import LAYOUT, cut
from verify.reading.lexing.tokens import Token, failure
from verify.reading.notation import Notation, Question, Usage, Use
from verify.terms import Term

T = TypeVar("T")


class Cursor:
    def __init__(self, text: str, notation: Notation) -> None:
        self.text = text
        self.is_latex = "\\" in text
        self._notation = notation
        self.usage = Usage()
        self.tokens = [Token("end", "", 0, 0)]
        self.at = 0
        self.in_integral = False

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
            return failure(token)
        if token.kind in ("circ", "bullet", "dagger", "not"):
            message = f"the operator {self.source(token)} is not known"
            return ReadError(message, token.start, "unknown-operator")
        if token.kind == "end":
            return ReadError("something is missing here", token.start, "syntax")
        return ReadError(f"{self.source(token)} is not understood here", token.start, "syntax")

    def source(self, token: Token) -> str:
        text = " ".join(self.text[token.start : token.end].split())
        return f"'{text}'" if len(text) <= 30 else f"'{text[:29]}…'"

    def make(self, op: str, start: int, *args: Term, name: str = "", style: str = "") -> Term:
        """A term that spans from `start` to the last token taken."""
        end = self.tokens[self.at - 1].end
        return Term(op, args, name, (start, end if end > start else start), style)

    def within(self, tokens: list[Token], rule: Callable[[Self], T], place: int) -> T:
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

    def drop_unseen_braces(self) -> None:
        r"""Braces are not printed, so `\log{a - b}` may be meant as it looks: log a - b."""
        group = self.next
        holds_terms = group.text == "{}" and any(t.kind in ("+", "-") for t in group.items[1:])
        if holds_terms and self.is_latex and self.prefers("as-printed"):
            self.tokens[self.at : self.at + 1] = [t for t in group.items if t.kind not in LAYOUT]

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
