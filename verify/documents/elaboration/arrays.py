"""What words say of matrices: "the n × p design matrix X", "let A be symmetric"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents.elaboration.passages import Passage
from verify.reading.grammar.matrices.spaces import properties_in
from verify.sorts import is_bold, is_capital
from verify.terms import Term, node, rel

_MATRIX = r"matri(?:x|zes|z|zen|ces?|ci)"
_NOUN = rf"(?P<noun>{_MATRIX}|ve[ck]?tor(?:s|es|en)?|vecteurs?|operators?)\b"
_LINKS = r"of|with|for|in|on|to|by|from|than|that|which|whose|or|not|an?|the|is|are|if|but|as"
_WORDS = rf"(?P<words>(?: (?!(?:{_LINKS})\b)[\w§-]+,?){{0,5}}?)"
_IS = r"(?:,| be| is| are| as| denotes?)(?: both| all| each| assumed| to be)*(?: an?| the| any)?"
_COLUMNS = r"(?P<columns> (?:with|has|whose) (?:orthonormal columns|columns are orthonormal))?"
_NOUN_AFTER = re.compile(rf" ?{_IS}{_WORDS} {_NOUN}{_COLUMNS}")
_NOUN_BEFORE = re.compile(rf"{_WORDS.replace('}?', '}')} {_NOUN}(?: §,?(?: and)?)*$")
_SAID_AFTER = re.compile(rf" ?(?: be| is| are){_WORDS}(?= ?(?:[.,;:]|\b(?:and|then|so)\b|$))")
_SIZE_AFTER = re.compile(
    r"(?:§ (?:be|is|are|denotes?)(?: an?| the| both)?(?: [\w-]+){0,2}|both|(?:size|dimensions?))$"
)
_IN_DOUBT = re.compile(r"\b(?:if|when|whenever|not|unless|whether|case|example)\b")


class Arrays:
    """Reads the inline formulas of a page one by one, since a size is a formula of its own."""

    def __init__(self) -> None:
        self.sentence = -1
        self.named: list[Term] = []  # the symbols last listed in this sentence
        self.large: list[Term] = []  # all its capitals
        self.size: tuple[Term, ...] = ()  # stated by the formula just before

    def take(self, passage: Passage, listed: Sequence[Term]) -> list[Term]:
        """`listed` are the symbols that this formula ends a list of."""
        if passage.sentence != self.sentence:
            self.sentence, self.named, self.large, self.size = passage.sentence, [], [], ()
        lead, tail = f" {passage.lead[-100:]}".rstrip(), f" {passage.tail}"
        symbols = [symbol for symbol in listed if symbol.op in ("sym", "index")]
        size, self.size = self.size, _size(passage)
        is_asserted = not _IN_DOUBT.search(lead)
        if self.size and _SIZE_AFTER.search(lead):
            subjects = self.large if lead.endswith("both") else self.named
            subjects = [x for x in subjects if is_capital(x.name)]
            return _declared(subjects, self.size, _NOUN_AFTER.match(f" is{tail}"), is_asserted)
        if not symbols:
            return []
        self.named = symbols
        self.large += [x for x in symbols if is_capital(x.name) and x not in self.large]
        if words := _NOUN_AFTER.match(tail) or (symbols[1:] and _NOUN_AFTER.match(f" be{tail}")):
            return _declared(symbols, (), words, is_asserted)
        if words := _NOUN_BEFORE.search(lead):
            return _declared(symbols, size if "§" in words["words"] else (), words, is_asserted)
        said = _SAID_AFTER.match(tail) if is_asserted else None
        names = [x for x in _predicates(said["words"]) if x != "orthogonal"] if said else []
        large = [x for x in symbols if is_capital(x.name)]
        return [
            node("property", x, name=name)
            for x in large
            for name in names
            if _is_of_matrices(name, x)
        ]


def speaks_of_matrices(passage: Passage) -> bool:
    """Whether the formula is a statement, and its own sentence does."""
    sentence = f"{passage.lead} {passage.tail.partition('.')[0]}"
    return any(chain.links for chain in passage.chains) and bool(
        re.search(rf"\b{_MATRIX}\b", sentence)
    )


def _predicates(words: str) -> list[str]:
    """None if a noun follows them, as in "symmetric random walk"."""
    names = list(properties_in(words))
    return names if names != list(properties_in(words.rpartition(" ")[0])) else []


def _is_of_matrices(name: str, symbol: Term) -> bool:
    """A random variable may be symmetric too, and a map invertible."""
    return (
        name not in ("symmetric", "invertible")
        or is_bold(symbol.name)
        or symbol.name not in "XYZTF"
    )


def _size(passage: Passage) -> tuple[Term, ...]:
    """The n and p of a formula that is just `n × p`."""
    sides = [side for chain in passage.chains for side in chain.sides]
    if passage.formula.display or len(sides) != 1 or not re.search(r"\\times|×", sides[0].text):
        return ()
    term = sides[0].term
    return term.args if term and term.op in ("mul", "cross") and len(term.args) == 2 else ()


def _declared(
    symbols: Sequence[Term], size: tuple[Term, ...], words: re.Match[str] | None, is_asserted: bool
) -> list[Term]:
    is_vector = bool(words and words["noun"][0] == "v")
    space = Term("vectors" if is_vector and not size else "matrices", size, "R")
    names = properties_in(words["words"]) if words and is_asserted and not is_vector else []
    if words and is_asserted and words.groupdict().get("columns"):
        names.append("orthonormal")
    if size and size[0] != size[1]:
        names = ["orthonormal"] * (not {"orthonormal", "orthogonal"}.isdisjoint(names))
    facts = [rel(symbol, "in", space) for symbol in symbols]
    return facts + [node("property", x, name=name) for x in symbols for name in names]
