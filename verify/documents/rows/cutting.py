"""Cut a formula into chains: join rows that continue one another, and set remarks aside."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from verify.documents.files import Formula
from verify.documents.rows.chain import ARROWS, Chain, Joint, Link, Side
from verify.documents.rows.plain_lines import split_lines
from verify.documents.rows.systems import unbraced
from verify.reading import Notation, Piece, split
from verify.terms import MOMENTS

_SPACE = (
    r"\\(?:left|right|[bB]igg?[lr]?)\s*\.|\\[hv]?phantom\s*\{[^{}]*\}|\\q?quad|\\[,;:! ]|[\s&~]"
)
_OPERATOR = r"[-+*/−×·]|\\(?:cdot|times|pm|mp|div)(?![a-zA-Z])"
_OPENS_WITH_OPERATOR = re.compile(rf"(?:{_SPACE}|\{{\}})*+({_OPERATOR})")
_ENDS_WITH_OPERATOR = re.compile(rf"(?<![\^_])(?:{_OPERATOR})(?:{_SPACE}|\{{\}})*+$")
_DECORATION = re.compile(
    rf"(?:{_SPACE}|\\(?:vdots|ldots|dots|blacksquare|square|qed|Box)\b|[.{{}}])*+"
)
_TAG = re.compile(rf"(?:{_SPACE})*+\((?:[\d.]+[a-z]?|[a-z]|[ivx]+|[*\\a-z ]+)\)(?:{_SPACE}|\.)*+")
_BRACKETED = re.compile(rf"(?:{_SPACE})*+(?:\\left)?[(\[].*[)\]](?:{_SPACE}|\.)*+", re.DOTALL)
_ONE_WORD = re.compile(r"\\(?:text[a-z]*|mbox|emph)\s*\{[^{}]*\}")
_LONGEST_UNIT = 2  # words; more are a remark
_DOTS = re.compile(r"\\[lc]?dots|\.\.\.|…")
_QUALIFIES = re.compile(
    r"\W*(?:for|if|when|whenever|where|with|given|let|put|set|since|because|as|assum\w+|provided"
    r"|such that|s\.t|subject|using|substitut\w+|take|suppose|recall|by)\b"
)
_CONCLUDES = re.compile(r"\W*(?:and )?(?:so|thus|hence|therefore|then|which gives|gives)\b")
_CONNECTS = re.compile(r"\s*(?:[(\[,.]|(?:and|or|i\.e|otherwise|which|that|is|from|in|on|at)\b)")


def cut(formula: Formula, notation: Notation, last: Side | None = None) -> list[Chain]:
    """The chains of a formula. One that opens with a relation sign goes on from `last`."""
    pieces = split_lines(formula.text) if formula.bare else split(unbraced(formula.text))
    pieces = [
        piece
        for before, piece in zip([None, *pieces], pieces, strict=False)
        if piece.kind != "math"
        or not _DECORATION.fullmatch(piece.text)
        or (before and before.name == ",")
    ]
    has_blanks = any(map(_is_blank, pieces))
    chains = _Cutter(formula, notation, _without_blanks(pieces), last).chains()
    for before, chain in pairwise(chains):
        if chain.joint == "beside" and _are_alternatives(before, chain):
            chain.joint = "or"
    if (
        "=" in formula.text
        and chains
        and not has_blanks
        and not any(chain.links for chain in chains)
    ):
        whole = Side(formula, notation, 0, len(formula.text))
        if whole.error and (formula.display or len(formula.text) > 1000):
            return [Chain([whole, whole], [Link(formula, whole.span[0], "=")])]  # hidden by a fault
    return chains


def _are_alternatives(before: Chain, chain: Chain) -> bool:
    """As `x = 2, x = 3` are: one letter cannot have both values."""
    head = chain.sides[0].term
    are_values = all(each.links and each.links[0].sign == "=" for each in (before, chain))
    is_same = head is not None and head.op == "sym" and head == before.sides[0].term
    return are_values and is_same and (before.arrow is not None or before.joint != "first")


def _is_blank(piece: Piece) -> bool:
    return (piece.name or piece.text) == "?"


def _without_blanks(pieces: list[Piece]) -> list[Piece]:
    """`v = ?` asks, and claims nothing."""
    kept: list[Piece] = []
    for piece in pieces:
        if _is_blank(piece) and [each.kind for each in kept[-2:]] == ["math", "relation"]:
            is_in_a_chain = len(kept) > 2 and kept[-3].kind == "relation"
            del kept[-1 if is_in_a_chain else -2 :]
        else:
            kept.append(piece)
    return kept


class _Cutter:
    def __init__(
        self, formula: Formula, notation: Notation, pieces: list[Piece], last: Side | None
    ) -> None:
        self.formula, self.notation, self.pieces, self.last = formula, notation, pieces, last
        self.found: list[Chain] = []
        self.main: Chain | None = None  # what a row that opens with a relation continues
        self.gap: list[Piece] = []  # all that has come since the last side or sign
        self.awaited: Chain | None = None  # its last sign has no right side yet

    def chains(self) -> list[Chain]:
        for at, piece in enumerate(self.pieces):
            if piece.kind == "relation":
                self._relation(piece)
            elif piece.kind != "math":
                self.gap.append(piece)
                continue
            elif not self._math(piece, at):
                continue
            self.gap = []
        self._close(len(self.formula.text))
        self._note_units()
        return self.found

    def _side(self, start: int, end: int, fault: str = "") -> Side:
        return Side(self.formula, self.notation, start, end, fault)

    def _in_gap(self, kind: str, *names: str) -> bool:
        return any(p.kind == kind and (not names or p.name in names) for p in self.gap)

    def _close(self, offset: int) -> None:
        if self.awaited:
            words = [piece for piece in self.gap if piece.kind == "words"]
            start, end = (words[0].start, words[0].end) if words else (offset, offset)
            fault = "this side is words" if words else "nothing follows the relation sign"
            self.awaited.sides.append(self._side(start, end, fault))
            self.awaited = None

    def _relation(self, piece: Piece) -> None:
        opens_row = self._in_gap("row")
        if self.awaited and (opens_row or self._skips_steps(piece)) and not self._in_gap("words"):
            self.awaited.links.pop()  # The sign is repeated, after a line break or after dots.
            chain = self.awaited
        else:
            self._close(piece.start)
            chain = self._continued(piece, opens_row)
        defines = piece.name in (":=", "=:")
        sign = "=" if defines else piece.name
        chain.links.append(Link(self.formula, piece.start, sign, piece.label, defines, opens_row))
        self.awaited = chain

    def _skips_steps(self, sign: Piece) -> bool:
        """As `(x + 1)² = ... = 2` does. In `x_1 = ... = x_n`, the dots say more."""
        assert self.awaited
        before, link = self.awaited.sides[-1].term, self.awaited.links[-1]
        is_worked = before is not None and before.op not in ("sym", "index", "call", *MOMENTS)
        is_dotted = _DOTS.search(self.formula.text, link.offset, sign.start)
        return bool(is_worked and is_dotted) and link.sign == sign.name == "=" and not self.gap

    def _continued(self, piece: Piece, opens_row: bool) -> Chain:
        """The chain that a relation sign extends."""
        if not self.found:
            worded = self._in_gap("words") or not self.last
            nothing = self._side(piece.start, piece.start, "the left side is missing, or is words")
            self.main = Chain([nothing if worded or not self.last else self.last], joint="resumed")
            self.found.append(self.main)
        chain = (self.main if opens_row else None) or self.found[-1]
        row = self.gap
        while any(p.kind == "row" for p in row):
            row = row[1:]
        if any(p.kind == "words" for p in row) and chain.sides[0].formula is self.formula:
            if opens_row or self._in_gap("separator") or self._in_gap("arrow"):
                words = self._side(row[0].start, piece.start, "this side is words")
                return self._begin(words)
            chain.sides[-1].fault = "words stand inside this side"
        return chain

    def _math(self, piece: Piece, at: int) -> bool:
        """Place a chunk of maths; False if it is only a remark."""
        is_set_off = self._in_gap("separator", ",", ";") or self._in_gap("arrow")
        is_left_blank = [each.name for each in self.gap] == ["&"] and self._is_related(at)
        if self.awaited and not (is_set_off or is_left_blank):
            fault = "words stand inside this side" if self._in_gap("words") else ""
            self.awaited.sides.append(self._side(piece.start, piece.end, fault))
            self.awaited = None
            return True
        self._close(piece.start)
        related = self._is_related(at)
        if not related and _TAG.fullmatch(piece.text) and not self._dangles():
            return False
        if self.found and self._lists(at, related):
            self.found[-1].listed = True
            self.found[-1].sides[-1].end = piece.end
        elif self.main and self._continues(piece, at, related):
            self.main.sides[-1].end = piece.end
        elif related or not self._is_remark():
            self._begin(self._side(piece.start, piece.end), aside=self._interrupts(at))
        else:
            self._note_units()
            remark = Chain([self._side(piece.start, piece.end)], joint="qualifier")
            self.found.append(remark)
            self.gap = [piece for piece in self.gap if piece.kind == "words"][-1:]
            return False
        return True

    def _is_related(self, at: int) -> bool:
        return self._next_in_row(at) == "relation"

    def _next_in_row(self, at: int) -> str:
        """The kind of the next piece, looking past wide spaces."""
        for piece in self.pieces[at + 1 : at + 6]:
            if piece.kind != "separator" or piece.name not in ("quad", "&"):
                return piece.kind
        return ""

    def _interrupts(self, at: int) -> bool:
        """Whether words open this row and the chain goes on in the next, past them."""
        if not (self.main and self.main.links and self._in_gap("words")):
            return False
        kinds = [piece.kind for piece in self.pieces[at : at + 12]]
        ends = kinds.index("row") if "row" in kinds else len(kinds)
        aligned = "&" in self.formula.text[self.pieces[at].end : self.pieces[at].end + 3]
        opens = self.gap[-1].kind != "row" and not _CONCLUDES.match(self.gap[-1].name)
        resumes = next((kind for kind in kinds[ends:] if kind != "row"), "") == "relation"
        return opens and resumes and not (aligned or self._in_gap("arrow") or self.formula.bare)

    def _dangles(self) -> bool:
        return bool(self.main and _ENDS_WITH_OPERATOR.search(self.main.sides[-1].text[-200:]))

    def _is_remark(self) -> bool:
        """Whether maths with no relation of its own is part of a comment on the row."""
        row = self.gap
        while any(p.kind in ("row", "arrow") for p in row):
            row = row[1:]
        return bool(self.found) and (row is self.gap or any(p.kind == "words" for p in row))

    def _lists(self, at: int, related: bool) -> bool:
        """Whether a comma joins this piece to the last side, as in `a, b > 0` or `i = 1, 2`."""
        if not self._in_gap("separator", ",") or any(p.kind != "separator" for p in self.gap):
            return False
        chain = self.found[-1]
        if not chain.links:
            return True
        if related or _BRACKETED.fullmatch(self.pieces[at].text):
            return False
        ahead = self.pieces[at : at + 12]
        items = next((n for n, p in enumerate(ahead) if p.kind not in ("math", "separator")), 12)
        opens_another = items < len(ahead) and ahead[items].kind == "relation"
        dotted = any(_DOTS.search(p.text) for p in [*self.gap, *ahead[:items]])
        return chain.listed or not opens_another or (dotted and chain.links[-1].sign == "=")

    def _continues(self, piece: Piece, at: int, related: bool) -> bool:
        """Whether this piece is more of the last side, after a line break or a wide space."""
        assert self.main
        plain = all(p.kind == "row" or p.name in ("quad", "&") for p in self.gap)
        plain = plain and not _ONE_WORD.fullmatch(piece.text)
        if not plain or self.main is not self.found[-1]:
            return False
        if self._dangles():
            return True
        operator = _OPENS_WITH_OPERATOR.match(piece.text)
        before = self.formula.text[self.gap[-1].start if self.gap else 0 : piece.start]
        indented = (before + piece.text).replace("\\\\", "").lstrip().startswith(("&", "\\q"))
        if operator:
            return (
                not related or operator[1] not in "-−" or (indented and "&" not in piece.text[1:])
            )
        if related:
            return False
        if not self._in_gap("row"):
            is_remark = self._in_gap("separator", "&") or _BRACKETED.fullmatch(piece.text)
            is_set_off = [each.name for each in self.pieces[at + 1 : at + 2]] == ["quad"]
            is_a_word = is_set_off and piece.text.isalpha()  # such as "und"
            return not (is_remark or is_a_word) and self._next_in_row(at) not in (
                "separator",
                "words",
            )
        if self._next_in_row(at) == "words":
            return False
        following = self.pieces[at + 1 : at + 3]
        heads_a_chain = [p.kind for p in following] == ["row", "relation"]
        return (indented or not heads_a_chain) and not self.formula.bare and bool(self.main.links)

    def _begin(self, side: Side, *, aside: bool = False) -> Chain:
        self._note_units()
        words = " ".join(piece.name for piece in self.gap if piece.kind == "words")
        chain = Chain([side], joint="qualifier" if aside else self._joint(words), words=words)
        if arrow := next((piece for piece in self.gap if piece.kind == "arrow"), None):
            chain.arrow = Link(self.formula, arrow.start, arrow.name, arrow.label)
        if self._in_gap("separator", ":") and self.found and not self.found[-1].links:
            self.found.pop()
            chain.labelled = True
            chain.joint = "stacked" if self.found else "first"
        elif self.found and self.found[-1].labelled and chain.joint == "beside":
            chain = replace(chain, labelled=True)
        self.found.append(chain)
        if chain.joint not in ("qualifier", "beside") or not (self.main and self.main.links):
            self.main = chain
        return chain

    def _joint(self, words: str) -> Joint:
        for arrow in ARROWS:
            if self._in_gap("arrow", arrow):
                return arrow  # type: ignore[return-value]
        last_words = next((p.name for p in reversed(self.gap) if p.kind == "words"), "")
        same_row = not self._in_gap("row")
        if self.gap and self.gap[-1].kind == "row":
            last_words = ""  # A comment on a row of its own says nothing of the next.
        if _QUALIFIES.match(last_words) and self.found:
            return "qualifier"
        if not self.found:
            return "first"
        if last_words == "or":
            return "or"
        if _CONCLUDES.match(last_words):
            return "stacked"
        if same_row or words.startswith("and"):
            return "qualifier" if self.found[-1].joint == "qualifier" else "beside"
        return "stacked"

    def _note_units(self) -> None:
        first = self.gap[0] if self.gap else None
        if first and first.kind == "words" and self.found and self.found[-1].links:
            known = (_QUALIFIES, _CONCLUDES, _CONNECTS)
            is_short = len(first.name.split()) <= _LONGEST_UNIT
            self.found[-1].units |= is_short and not any(words.match(first.name) for words in known)
