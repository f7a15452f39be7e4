"""Brackets that do not nest as they are typed, though they print well."""

from __future__ import annotations

from verify.reading.lexing.tokens import Token

_ENDS_OPERAND = frozenset({"number", "letter", "name", "group", "!", "'", "%"})
_TAKES_AN_ARGUMENT = frozenset({"^", "_", "accent", "fence", "command"})
_OPERATORS = ("int", "sum", "prod")


def with_round_ends(tokens: list[Token]) -> list[Token]:
    """]a, b[ is the open interval. Such a bracket stands where no other could."""
    edge = Token("rel", "", 0, 0)
    for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
        opens = before.kind in ("rel", "cup", "cap") or (before.kind, before.text) == ("open", "{")
        closes = after.kind in ("rel", "cup", "cap") or (after.kind, after.text) == ("close", "}")
        if (token.kind, token.text) == ("close", "]") and opens and after.kind != "_":
            token.kind, token.text = "open", "("
        elif (
            (token.kind, token.text) == ("open", "[")
            and closes
            and (ends_operand(before) or before.kind == "close")
        ):
            token.kind, token.text = "close", ")"
    return tokens


def ends_operand(token: Token) -> bool:
    return token.kind in _ENDS_OPERAND or token.text == "infty"


def without_crossed_braces(tokens: list[Token]) -> list[Token]:
    """Braces are not printed, so `{f(x})` is f(x), unless a command takes them as its argument."""
    opened: list[tuple[int, int]] = []  # the place of each brace, and the depth of brackets there
    crossed: set[int] = set()
    depth = 0
    for at, token in enumerate(tokens):
        if token.kind not in ("open", "close"):
            continue
        if token.text == "{":
            opened.append((at, depth))
        elif token.text == "}" and opened:
            first, outer = opened.pop()
            if depth != outer and not (first and _takes_an_argument(tokens[first - 1])):
                crossed |= {first, at}
        elif token.text in ("(", "[", ")", "]"):
            depth += 1 if token.kind == "open" else -1
    return [token for at, token in enumerate(tokens) if at not in crossed] if crossed else tokens


def _takes_an_argument(token: Token) -> bool:
    is_after_another = (token.kind, token.text) == ("close", "}")
    return is_after_another or (token.kind in _TAKES_AN_ARGUMENT and token.text not in _OPERATORS)
