"""The token, which LaTeX, calculator notation and Unicode all become."""

from __future__ import annotations

from typing import cast

from verify.reading.errors import ReadCode, ReadError

SPACE, WIDE_SPACE = 1, 2


class Token:
    """`gap` is the space before it. A bracketed group is one token, with `items`.

    `label` is what stands over a relation sign, "upright" on a letter or name set in roman type,
    "sized" on a bracket after `\\left` or `\\right`, and the code of an error.
    """

    __slots__ = ("end", "gap", "items", "kind", "label", "start", "text")

    def __init__(
        self, kind: str, text: str, start: int, end: int, gap: int = 0, label: str = ""
    ) -> None:
        self.kind = kind
        self.text = text
        self.start = start
        self.end = end
        self.gap = gap
        self.label = label
        self.items = _NO_ITEMS


def failure(error: Token) -> ReadError:
    return ReadError(error.text, error.start, cast(ReadCode, error.label or "unsupported"))


_NO_ITEMS: list[Token] = []  # shared, and never changed
