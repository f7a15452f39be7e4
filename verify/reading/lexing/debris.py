"""What macros leave behind, and what prints nothing: empty scripts and idle braces."""

from __future__ import annotations

from verify.reading.lexing.tokens import Token

_WITH_TWO_ARGUMENTS = ("frac", "binom", "dv", "cancelto", "falling", "sqrt")
_OPERATORS = ("int", "iint", "iiint", "sum", "prod")


def without_debris(tokens: list[Token]) -> list[Token]:
    r"""`x^{}` and `x_{{}}` are x, `^{\prime}` is ′, and `\mathop{\{}` is the bracket itself."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "'" and kept and kept[-1].kind == "^":
            token.start, token.gap = kept[-1].start, kept[-1].gap
            kept[-1] = token
        elif token.text != "}" or token.kind != "close" or len(kept) < 2:
            kept.append(token)
        elif _opens(kept[-1]) and kept[-2].kind in ("^", "_"):
            del kept[-2:]
        elif [each.kind for each in kept[-3:]] == ["^", "open", "'"]:
            kept[-3:] = [Token("'", kept[-1].text, kept[-3].start, token.end, kept[-3].gap)]
        elif _opens(kept[-1]) and _opens(kept[-2]):
            kept.pop()
        elif _opens(kept[-2]) and _is_a_bracket(kept[-1]) and not is_an_argument(kept[-4:-2]):
            bracket = kept.pop()
            del kept[-2 if len(kept) > 1 and kept[-2].text == "wrapper" else -1 :]
            kept.append(bracket)
        else:
            kept.append(token)
    return kept


def _opens(token: Token) -> bool:
    return token.text == "{" and token.kind == "open"


def _is_a_bracket(token: Token) -> bool:
    return token.kind in ("open", "close") and token.text in ("(", ")", "[", "]", "set")


def is_an_argument(before: list[Token]) -> bool:
    """Whether what comes after these tokens is taken by a command or a script."""
    last = before[-1] if before else None
    if last and last.kind in ("^", "_", "accent", "command") and last.text not in _OPERATORS:
        return True
    return any(t.kind == "command" and t.text in _WITH_TWO_ARGUMENTS for t in before[-3:-1])


def is_one_unit(items: list[Token]) -> bool:
    r"""As `\hat x` and `\mathrm d x` are, which mean the same without braces."""
    return len(items) == 2 and items[0].kind in ("accent", "d") and items[1].kind != "_"


def is_a_braced_name(token: Token) -> bool:
    kinds = [item.kind for item in token.items] if token.text == "{}" and not token.label else []
    return kinds[:2] == ["letter", "_"] and len(kinds) == 3
