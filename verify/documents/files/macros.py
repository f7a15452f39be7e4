"""The author's own commands: reading their definitions, and expanding them as TeX would."""

from __future__ import annotations

import re
from typing import NamedTuple

from verify.terms import Span

MAX_EXPANSION = 20_000  # tokens that macros may add to one formula
MAX_TOTAL_EXPANSION = 2_000_000  # and to one document

DEFINITION = (
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator"
    r"|DeclarePairedDelimiter|(?:New|Renew)DocumentCommand|[gex]?def|let)(?![a-zA-Z])"
)
_HEAD = re.compile(rf"({DEFINITION})\*?\s*(?:\{{\s*(\\[a-zA-Z@]+|\\.)\s*\}}|(\\[a-zA-Z@]+|\\.))")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[1-9#]|.", re.DOTALL)
_COMMAND = re.compile(r"\\[a-zA-Z]+|\\.")
_BRACE = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_COMMENT = re.compile(r"(\\.)|%[^\n]*")
_GAP = re.compile(r"(?:\s|%[^\n]*)*")
_COUNT = re.compile(r"\s*\[\s*(\d)\s*\](?:\s*\[([^\]]*)\])?")
_PARAMETERS = re.compile(r"[^{}]{0,80}(?=\{)")
_ALIAS = re.compile(r"\s*=?\s*(\\[a-zA-Z@]+|\\.|.)")


class MacroError(Exception):
    pass


class Macro(NamedTuple):
    body: str
    ends: tuple[str, ...] = ()  # for each parameter, the token that ends it, or ""
    opens: str = ""  # a token that must come first, as in `\def\p(#1){...}`
    default: str | None = None  # makes the first parameter optional
    final: bool = False  # `\let` keeps the built-in meaning, whatever is defined later
    starred: bool = False  # may be followed by `*` or a size


class _Token(NamedTuple):
    text: str
    span: Span
    final: bool = False


class Macros:
    def __init__(self) -> None:
        self.known: dict[str, Macro] = {"\\ensuremath": Macro("#1", ("",)), "\\xspace": Macro("")}
        self._allowance = MAX_TOTAL_EXPANSION

    def define(self, text: str, start: int) -> int:
        """Learn the definition that begins at `start`, and return where it ends."""
        head = _HEAD.match(text, start)
        if not head:
            raise MacroError("this definition names no command")
        command, name = head[1][1:], head[2] or head[3]
        macro, end = self._meaning(command, text, head.end())
        if command != "providecommand" or name not in self.known:
            self.known[name] = macro
        return end

    def _meaning(self, command: str, text: str, at: int) -> tuple[Macro, int]:
        if command == "let" and (alias := _ALIAS.match(text, at)):
            return self.known.get(alias[1], Macro(alias[1], final=True)), alias.end()
        if command.endswith("def") and (parameters := _PARAMETERS.match(text, at)):
            opens, *ends = (part.strip() for part in re.split(r"#\d", parameters[0]))
            body, at = argument(text, parameters.end())
            return Macro(body, tuple(ends), opens), at
        count = _COUNT.match(text, at)
        body, at = argument(text, count.end() if count else at)
        if command == "DeclareMathOperator":
            return Macro(rf"\operatorname{{{body}}}"), at
        if command == "DeclarePairedDelimiter":
            right, at = argument(text, at)
            return Macro(rf"\left{body} #1\right{right} ", ("",), starred=True), at
        if command.endswith("DocumentCommand"):
            signature = re.fullmatch(r"\s*(?:O\{([^{}]*)\})?([m\s]*)", body)
            body, at = argument(text, at)
            if not signature:
                return Macro(rf"\{command}", final=True), at  # Its uses will be unread.
            arity = signature[2].count("m") + (signature[1] is not None)
            return Macro(body, ("",) * arity, default=signature[1]), at
        if count:
            return Macro(body, ("",) * int(count[1]), default=count[2]), at
        return Macro(body), at

    def expand(self, text: str, start: int) -> tuple[str, tuple[Span, ...]]:
        """The expanded text, with each character's place in the source if any has moved.

        An argument keeps its own place, and a macro's body takes the place of the call.
        """
        if self.known.keys().isdisjoint(_COMMAND.findall(text)):
            return text, ()
        pending = [
            _Token(match[0], (start + match.start(), start + match.end()))
            for match in _TOKEN.finditer(text)
        ][::-1]
        done: list[_Token] = []
        added = 0
        while pending:
            token = pending.pop()
            if token.final or token.text not in self.known:
                done.append(token)
                continue
            body = _call(self.known[token.text], token, pending)
            added += len(body) + 1
            self._allowance -= len(body) + 1
            if added > MAX_EXPANSION or self._allowance < 0:
                raise MacroError(f"{token.text} expands without end, or past the limit")
            pending.extend(reversed(body))
        return _joined(done)


def argument(text: str, at: int) -> tuple[str, int]:
    """One argument of a definition, without its braces and comments, and where it ends."""
    at += len(_GAP.match(text, at)[0])  # type: ignore[index]
    if not text.startswith("{", at):
        if single := _TOKEN.match(text, at):
            return single[0], single.end()
        raise MacroError("this definition has no body")
    depth = 0
    for brace in _BRACE.finditer(text, at, at + MAX_EXPANSION):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return _COMMENT.sub(r"\1", text[at + 1 : brace.start()]), brace.end()
    raise MacroError("a { in this definition is never closed")


def _call(macro: Macro, name: _Token, pending: list[_Token]) -> list[_Token]:
    """Take the macro's arguments off `pending`, and return its body with them put in."""
    end = name.span[1]

    def take(expected: str) -> bool:
        while pending and pending[-1].text.isspace():
            pending.pop()
        return bool(pending and pending[-1].text == expected and pending.pop())

    def until(closer: str) -> list[_Token]:
        nonlocal end
        taken: list[_Token] = []
        depth = 0
        while pending:
            token = pending.pop()
            end = max(end, token.span[1])
            if not depth and token.text == closer:
                return taken
            taken.append(token)
            depth += {"{": 1, "}": -1}.get(token.text, 0)
            if not closer:
                return taken
        raise MacroError(f"{name.text} lacks an argument")

    if macro.starred and not take("*") and take("["):
        until("]")
    if macro.opens and not take(macro.opens):
        raise MacroError(f"{name.text} must be followed by {macro.opens}")
    arguments: list[list[_Token]] = []
    for closer in macro.ends:
        if macro.default is not None and not arguments:
            default = [_Token(text, name.span) for text in _TOKEN.findall(macro.default)]
            arguments.append(until("]") if take("[") else default)
        else:
            arguments.append(until(closer or ("}" if take("{") else "")))
    body = []
    for text in _TOKEN.findall(macro.body):
        if text[0] == "#" and text[1:].isdigit() and int(text[1]) <= len(arguments):
            body.extend(arguments[int(text[1]) - 1])
        else:
            body.append(_Token(text, (name.span[0], end), macro.final))
    return body


def _joined(tokens: list[_Token]) -> tuple[str, tuple[Span, ...]]:
    parts: list[str] = []
    origins: list[Span] = []
    for token in tokens:
        if token.text.isalpha() and parts and parts[-1][0] == "\\" and parts[-1][1:].isalpha():
            parts.append(" ")
            origins.append(token.span)
        parts.append(token.text)
        origins.extend([token.span] * len(token.text))
    return "".join(parts), tuple(origins)
