"""The little of a long document that bears on an edit, so that it can be read at once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents import Document
from verify.documents.files import Formula, Prose
from verify.reading import Notation

_BEFORE, _AFTER = 24, 10  # blocks: formulas and runs of prose
_AROUND_A_FACT = 3


@dataclass(frozen=True)
class Focus:
    """The lines that were edited, and what the last reading of the whole document knew."""

    first: int
    last: int
    premises: frozenset[int]  # the lines that gave facts to the steps nearby
    notations: Sequence[Notation]

    def touches(self, formula: Formula) -> bool:
        return formula.line(0) <= self.last and self.first <= formula.line(len(formula.text))

    def needs(self, formula: Formula) -> bool:
        """Whether its steps are edited, or may weaken one that is."""
        lines = range(formula.line(0), formula.line(len(formula.text)) + 1)
        return self.touches(formula) or any(line in lines for line in self.premises)

    def narrowed(self, document: Document) -> Document:
        """Directives and headings all stay, and so do the words around each formula that does."""
        own = [
            (block.source.line(block.start), at)
            for at, block in enumerate(document.blocks)
            if isinstance(block, Formula) and block.source.file == document.file
        ]
        own.sort()

        def around(first: int, last: int, before: int, after: int) -> range:
            start, end = bisect_left(own, (first, 0)), bisect_right(own, (last + 1, 0))
            places = [at for _, at in own[max(start - 1, 0) : end]]
            return range(min(places) - before, max(places) + after + 1) if places else range(0)

        kept = set(around(self.first, self.last, _BEFORE, _AFTER))
        kept.update(*(around(n, n, _AROUND_A_FACT, _AROUND_A_FACT) for n in self.premises))
        blocks = (
            block
            for at, block in enumerate(document.blocks)
            if at in kept or not isinstance(block, Formula | Prose)
        )
        return replace(document, blocks=tuple(blocks))
