"""A statement: one chain of relations, or one value that stands alone, with the words around it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from verify.documents import Link, Side
from verify.documents.elaboration.passages import Passage
from verify.grading.solution import cues
from verify.grading.solution.lines import Boxed
from verify.grading.solution.remainders import REST
from verify.reading import Notation, Piece, ReadError, read, split
from verify.reading.vocabulary import DISTRIBUTION_WORDS
from verify.terms import ORDERS, Term, node, rel, substitute, subterms, sym

Place = tuple[int, int]  # a notebook's cell, or 0, and the line
EQUALS = ("=", "approx", "propto")
ELEMENT = sym("#")  # stands for the member of a set that was written on its own

_LAW = re.compile(
    r"[\s&]*(?:\\[a-z]+\s*\{)?(?P<name>[A-Z][A-Za-z]*|\\chi\^2)\}?(?:\\[,;! ]|\s)*(?:\\left)?"
    r"[(\[](?P<inside>.*?)(?:\\right)?[)\]][\s}]*",
    re.DOTALL,
)
_DANGLES = re.compile(r"^\s*[*/×·÷]|(?<![\^_])[-+*/×·÷−]\s*$|^\s*$")


@dataclass(eq=False)
class Statement:
    sides: list[Side]
    links: list[Link]
    passage: Passage
    gap: str = ""  # the words and marks since the statement before, in lower case
    lead: str = ""  # its sentence so far, with § for each statement
    tail: str = ""  # the gap after it, to the end of its sentence
    sentence: int = 0
    part: str = ""
    is_aside: bool = False  # it stands in a remark in brackets
    others: list[Side] = field(default_factory=list)  # as the -3 of "x = 2 or -3"
    resumed: set[Link] = field(default_factory=set)  # words part these from the side before
    is_condition: bool = False  # it says when other statements hold, and claims nothing
    conditions: list[Statement] = field(default_factory=list)  # those said of it
    group: list[Statement] = field(default_factory=list)  # joined to it by "or", "and" or a comma

    @property
    def place(self) -> Place:
        return place_of(self.sides[0] if self.sides[0].text else self.sides[-1])

    @property
    def signs(self) -> list[str]:
        return [link.sign for link in self.links]

    @property
    def head(self) -> Term | None:
        return self.sides[0].term if self.links else None

    @property
    def is_equality(self) -> bool:
        return bool(self.links) and self.links[0].sign in EQUALS

    @property
    def is_bound(self) -> bool:
        """Whether it is an inequality, or gives a set that something lies in."""
        return bool(self.links) and all(sign in (*ORDERS, "!=", "in") for sign in self.signs)

    @property
    def modulus(self) -> int:
        formula = self.sides[-1].formula
        return formula.modulus if isinstance(formula, Boxed) else 0

    @property
    def is_check(self) -> bool:
        return bool(cues.CHECKS.search(self.lead))

    @property
    def is_denied(self) -> bool:
        return bool(cues.DENIES.search(self.gap))

    @property
    def is_rejected(self) -> bool:
        """Whether the words next to it, and none beyond a "so", take it back."""
        before = cues.LEADS_ON.split(re.split(r"[,;.:)\n]|\b(?:and|but)\b", self.gap)[-1])[-1]
        after = cues.LEADS_ON.split(re.split(r"\b(?:but|and|or)\b|[;,] (?!which)", self.tail)[0])[0]
        is_open = re.search(r"(?:reject|not|discard|ignore)\W*$", self.tail)
        is_about_the_next = is_open and not re.search(r"[)\n.]\W*$", self.tail)
        return bool(
            (cues.REJECTS.search(before) and "§" not in self.lead[-len(before) - 2 :][:1])
            or (cues.REJECTS.search(after) and not is_about_the_next)
        )

    @property
    def opens_in_words(self) -> bool:
        """As "10% of 50 = 5" does, and "the variance of p = 1/12"."""
        head, words = self.head, self.gap.rstrip(" ")
        if head is None or not self.is_equality or not words[-1:].isalpha():
            return False
        is_led = cues.LEADS_ON.search(words[-12:]) or words.endswith(("and", "but", "since", "as"))
        if head.op == "num" and not is_led:
            return not any(value.free for value in self.values(1))
        is_a_source = words.endswith(("from", "by")) and head.free  # "from x + y = 5"
        is_a_root = re.search(r"(?:root|solution|side|value)s? of$", words)
        return bool(cues.OPERATES.search(words) and not (is_a_source or is_a_root))

    @cached_property
    def label(self) -> str:
        """The words that stand for its left side, if any do."""
        head = self.sides[0]
        if self.opens_in_words:
            return f"{self.lead} §"
        if not self.links or (head.term and not is_wordy(head.term)):
            return self.lead if not self.links else ""
        words = " ".join(re.findall(r"(?<![\\a-z])[a-z]{3,}", head.text.lower()))
        return words or self.lead

    def values(self, at: int = -1) -> list[Term]:
        """All that a side stands for, by ± or in a list. Empty if it was not read."""
        is_last = at in (-1, len(self.links))
        sides = [self.sides[at], *(self.others if is_last else ())]
        is_law = bool(self.links) and self.links[at - 1 if at > 0 else -1].sign == "~"
        found = [_values_of(side, is_law and at != 0) for side in sides]
        return [value for values in found for value in values] if all(found) else []

    @cached_property
    def claim(self) -> Term | None:
        """What a bound says as a whole, or what the first sign of an equality does."""
        if not self.links:
            return _as_a_set(self.sides[0])
        if self.signs == ["in"] and not self.sides[1].term:
            return self._whole()
        lefts, rights = self.values(0), self.values(1)
        if not (lefts and rights):
            return None
        if not self.is_bound:
            return _either([rel(a, self.signs[0], b) for a in lefts for b in rights])
        terms = [side.term for side in self.sides if side.term]
        parts = list(map(rel, terms, self.signs, terms[1:]))
        if len(terms) < len(self.sides):
            return None
        return parts[0] if len(parts) == 1 else node("and", *parts)

    @property
    def sets(self) -> list[Term]:
        """The intervals that it ends in, each as a condition on ELEMENT."""
        found = [_as_a_set(side) for side in (self.sides[-1], *self.others)]
        return [each for each in found if each] if all(found) else []

    def _whole(self) -> Term | None:
        first, last = self.sides[0], self.sides[-1]
        return replace(first, end=last.end).term if first.formula is last.formula else None


def place_of(side: Side) -> Place:
    return side.formula.source.cell or 0, side.line


def is_boxed(side: Side) -> bool:
    boxes = side.formula.boxes if isinstance(side.formula, Boxed) else ()
    return any(start < side.end and side.start < end for start, end in boxes)


def is_wordy(term: Term) -> bool:
    return term.op == "sym" and term != REST and term.name.startswith((r"\text", r"\mathrm"))


def is_words(side: Side) -> bool:
    """Whether a side that was not read only describes something, in words or in part."""
    return bool(_DANGLES.search(side.text) or (side.fault and "inside" not in side.fault))


def _either(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else node("or", *parts)


def _values_of(side: Side, is_law: bool) -> list[Term]:
    if law := _law_of(side, is_law):
        return [law]
    if side.term:
        return list(side.term.args) if side.term.op == "finite_set" else [side.term]
    if both := side.both_ways:
        return list(both)
    term = replace(side, notation=replace(side.notation, reading="differentials")).term
    return [term] if term else []


def _as_a_set(side: Side) -> Term | None:
    """A union of intervals, or a set given by a condition, as what is true of its members."""
    if side.term and side.term.op == "set_builder":
        return _with_element(side.term.args[0], side.term.args[1].name)
    if len(sets := re.split(r"(?<=\})\s*(?:\\cup|∪)\s*(?=(?:\\left)?\\?\{)", side.text)) > 1:
        terms = (_read(text, side.notation) for text in sets)
        parts = [
            _with_element(t.args[0], t.args[1].name) for t in terms if t and t.op == "set_builder"
        ]
        return node("or", *parts) if len(parts) == len(sets) else None
    if "," not in side.text:
        return None
    term = _read(rf"x \in {side.text}" if "\\" in side.text else f"x ∈ {side.text}", side.notation)
    if term is None or "x" in side.text:
        return None
    return _with_element(term, "x")


def _with_element(term: Term, name: str) -> Term:
    return substitute(term, {name: ELEMENT})


def _law_of(side: Side, is_sure: bool) -> Term | None:
    """A distribution by its name. With no ~ before it, B(2, 3) and N(t) are functions."""
    match = _LAW.fullmatch(side.text)
    if not match:
        return None
    word = "Bin" if is_sure and match["name"] == "B" else match["name"]
    name = DISTRIBUTION_WORDS.get(word.lower(), "")
    items = [piece.text for piece in _items(match["inside"])]
    is_a_function = len(items) < 2 and (len(word) < 2 or word in ("Gamma", "Exp"))
    if (not is_sure and (not name or is_a_function)) or _is_a_density(match["inside"]):
        return None
    stated = _read(f"X ∼ {word}({', '.join(items)})", side.notation)
    return stated.args[1] if stated and stated.args[1].op == "distribution" else None


def _is_a_density(inside: str) -> bool:
    return bool(re.search(r"[;|)]\s*[-+*/]|[;|]|\\mid", inside))


def _items(text: str) -> list[Piece]:
    """In `α = 7, β = 20`, the values."""
    found = split(text)
    ahead = [*found[1:], None]
    return [
        piece
        for piece, after in zip(found, ahead, strict=True)
        if piece.kind == "math" and not (after and after.kind == "relation")
    ]


@lru_cache(maxsize=1024)
def _read(text: str, notation: Notation) -> Term | None:
    try:
        return read(text, notation)
    except ReadError:
        return None


def terms_in(statement: Statement) -> list[Term]:
    """Every part of every side that was read."""
    values = (value for at in range(len(statement.sides)) for value in statement.values(at))
    return [part for value in values for part in subterms(value)]
