"""What a first look over the whole page says about its letters."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from verify.documents.elaboration.passages import Passage
from verify.documents.elaboration.words import EXPLAINS, OTHER_NUMBERS, says, stipulates
from verify.documents.rows import Chain, Side
from verify.reading import ReadError, read
from verify.sorts import used_as_numbers
from verify.terms import MOMENTS, Term, subterms, unknowns

_ON = ("on", "on the interval", "auf", "sur")
_AHEAD = 6  # formulas
_AROUND = 40  # formulas, beyond which a letter is another one
_LETTER = re.compile(r"\\[a-zA-Z]+|[a-zA-Z](?:_\w)?")
_RING = r"\\(?:mathbb|mathbf)\s*\{?[ZF]\}?\s*(?:_(?!\{?\s*[+>\\0])|/)|GF\}?\("
_MODULAR = re.compile(rf"\\[bp]?mod\b|{_RING}")
_LOG_BASE = r"\blog(?:arithm)?s are (?:\w+ ){0,2}base ([2-9]|1[0-9]|two|ten)\b"


class Survey:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages

    def laid_down_after(self, passage: Passage) -> Iterator[Chain]:
        """The equations that the next few formulas stipulate or explain."""
        at = self._places[passage] + 1
        for later in self.passages[at : at + _AHEAD]:
            if later.paragraph > passage.paragraph + 1:
                return
            is_explained = later.explains or says(EXPLAINS, later.lead) or stipulates(later)
            for chain in (
                chain for chain in later.chains if chain.links and chain.links[0].sign == "="
            ):
                yield from [chain] * (is_explained or chain.links[0].defines)

    def is_modular(self, passage: Passage) -> bool:
        """Whether a formula near it names a modulus or a finite ring."""
        at = self._places[passage]
        near = self.passages[max(at - 2 * _AHEAD, 0) : at + _AHEAD]
        return any(
            _MODULAR.search(each.formula.text[:300]) or says(OTHER_NUMBERS, each.gap[-120:])
            for each in near
        )

    def domain_after(self, passage: Passage) -> list[Term]:
        """The condition on x in "f(x) = ... on [0, 1]"."""
        at, head = self._places[passage] + 1, passage.chains[0].sides[0].term
        following = self.passages[at].chains if at < len(self.passages) else []
        if not (head and len(head.free) == 1 and following and passage.tail in _ON):
            return []
        with suppress(ReadError):
            where = following[0].whole
            return [read(rf"{min(head.free)} \in {where.text}", where.notation)]
        return []

    @cached_property
    def _places(self) -> dict[Passage, int]:
        return {passage: at for at, passage in enumerate(self.passages)}

    @cached_property
    def words(self) -> str:
        return " ".join(f"{each.gap[-200:]} {each.tail[:80]}" for each in self.passages)

    @cached_property
    def log_base(self) -> int | None:
        """Where the words state one."""
        base = re.search(_LOG_BASE, self.words)
        return int({"two": "2", "ten": "10"}.get(base[1], base[1])) if base else None

    def strays(self, passage: Passage, sides: Sequence[Side]) -> frozenset[str]:
        """The letters of these sides that no other side near them has."""
        at = self._places[passage]
        names = {name for side in sides if side.term for name in unknowns(side.term)}
        return frozenset(
            name for name in names if self._uses(name, at - _AROUND, at + _AROUND) == 1
        )

    def _uses(self, name: str, first: int, last: int) -> int:
        places = self._letters[name]
        return bisect_right(places, last) - bisect_left(places, first)

    @cached_property
    def _letters(self) -> dict[str, list[int]]:
        """The place of each side that has it. One that was not read has all that it spells."""
        places = defaultdict(list)
        for at, each in enumerate(self.passages):
            for side in (side for chain in each.chains for side in chain.sides):
                for name in unknowns(side.term) if side.term else set(_LETTER.findall(side.text)):
                    places[name].append(at)
        return places

    @cached_property
    def numbers(self) -> set[str]:
        """The symbols that somewhere count, index or divide."""
        terms = (
            side.term for each in self.passages for chain in each.chains for side in chain.sides
        )
        return {leaf.name for term in terms if term for leaf in used_as_numbers(term)}

    @cached_property
    def random(self) -> Counter[str]:
        """The symbols that stand alone in some E[...], each with how many such brackets hold it."""
        chains = (chain for each in self.passages for chain in each.chains if chain.links)
        terms = (side.term for chain in chains for side in chain.sides)
        brackets = [names for term in terms if term for names in bracketed(term)]
        held = Counter(name for names in brackets for name in names)
        return Counter({min(names): held[min(names)] for names in brackets if len(names) == 1})


def bracketed(term: Term) -> list[set[str]]:
    """The symbols and families inside each E, Var, Cov and Pr."""

    def names(part: Term) -> set[str]:
        if part.op in ("sym", "index"):
            return {part.name}
        inner = {name for arg in part.args for name in names(arg)}
        return inner - {part.args[1].name} if part.op in ("sum", "prod") else inner

    return [names(part) for part in subterms(term) if part.op in MOMENTS]
