"""The distributions that a solution names, in its formulas or in its sentences."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from verify.documents.files.blocks import Formula, Prose, Source
from verify.grading.solution import cues
from verify.grading.solution.script import Place, Script
from verify.reading import Notation, ReadError, read
from verify.terms import Term

_NAME = (
    r"(?<![A-Za-z\\])(?P<name>[Bb]eta|Bet|Be|Gam(?:ma)?|Ga|[Uu]nif(?:orm)?|U|Exp(?:onential)?"
    r"|Bin(?:om(?:ial)?)?|Pois(?:son)?|Bern(?:oulli)?|N(?:ormal)?)"
)
_OPENS = r"[\s}]*(?:\\[,;!]\s*)?(?:\\left|\\big+l?)?\s*[(\[]"
LAW = re.compile(rf"(?:\\[a-z]+\s*\{{)?{_NAME}{_OPENS}(?=[^;|]*$)")
_WRITTEN = re.compile(_NAME + _OPENS)
_SPELLED = re.compile(
    r"\b(?P<name>beta|gamma|normal)\b[^.\n]{0,40}?parameters?,?\s+(?P<first>[^\n]{1,60}?)"
    r"(?:,?\s+and\s+|,\s+)(?P<second>[^\n]{1,60}?)\s*(?:[.,;](?!\d)|$| (?:which|as|so|respect))",
    re.IGNORECASE | re.MULTILINE,
)
_UNIFORM = re.compile(r"\b(?:is|has|have|hence|therefore|so)\b[^.\n]{0,30}\buniform", re.IGNORECASE)
_SUBJECT = re.compile(
    r"(?:^|[\s&,{])([^\s&,]+(?: ?- ?\w)?)\s*&?\s*(?:\\sim|~|∼)\s*(?:\\[a-z]+\s*\{)?$"
)


@dataclass(frozen=True)
class Mention:
    law: Term
    subject: Term | None
    is_claim: bool  # it follows a ~, a = or "is", so it is more than a passing mention
    place: Place
    source: Source


def mentions(script: Script, notation: Notation) -> list[Mention]:
    text, starts, blocks = "", [], []
    for block in script.blocks:
        if isinstance(block, Prose | Formula):
            starts.append(len(text))
            blocks.append(block)
            text += (
                f"\n{block.text}\n" if isinstance(block, Formula) and block.display else block.text
            )
    found = []
    for start, written in sorted(_written(text)):
        before = text[max(start - 80, 0) : start]
        law = _read(f"X ∼ {written}", notation)
        if (
            law is None
            or law.op != "rel"
            or cues.NOT_ASSERTED.search(re.sub(r"\\\w+\{$", "", before))
        ):
            continue
        at = bisect_right(starts, start) - 1
        source, line = _located(script, blocks, at, start - starts[at])
        subject = _SUBJECT.search(before)
        is_claim = bool(
            re.search(r"(?:\\sim|[~∼=]|\bis(?: an?| the)?)\s*(?:\\[a-z]+\s*\{)?$", before)
        )
        named = _read(subject[1], notation) if subject else None
        found.append(Mention(law.args[1], named, is_claim, (source.cell or 0, line), source))
    return found


def _written(text: str) -> Iterator[tuple[int, str]]:
    """Each distribution that is named, with where, spelled so that it can be read."""
    for match in _WRITTEN.finditer(text):
        depth = 1
        for bracket in re.finditer(r"[(\[]|[)\]]", text[match.end() : match.end() + 200]):
            depth += 1 if bracket[0] in "([" else -1
            if not depth:
                end = match.end() + bracket.start()
                in_a_formula = text[max(match.start() - 9, 0) : match.start()].rstrip()[-1:] in (
                    "/",
                    "*",
                )
                if not in_a_formula and text[end + 1 : end + 2] != "/":
                    inside = re.sub(r"\\(?:right|big+r?)\s*$", "", text[match.end() : end])
                    yield match.start(), f"{match['name'].capitalize()}({inside})"
                break
    for match in _SPELLED.finditer(text):
        values = (match[part].rpartition("=")[2] for part in ("first", "second"))
        yield match.start(), f"{match['name'].capitalize()}({', '.join(values)})"
    for match in _UNIFORM.finditer(text):
        if not re.search(r"\bnot\b", match[0]) and not _WRITTEN.match(text, match.end() - 7):
            yield match.end() - 7, "Uniform(0, 1)"


def _read(text: str, notation: Notation) -> Term | None:
    try:
        return read(text, notation)
    except ReadError:
        return None


def _located(
    script: Script, blocks: list[Prose | Formula], at: int, offset: int
) -> tuple[Source, int]:
    block = blocks[at]
    if isinstance(block, Formula):
        return block.source, block.line(min(max(offset - block.display, 0), len(block.text) - 1))
    earlier = next((b for b in reversed(blocks[:at]) if isinstance(b, Formula)), None)
    source, after = (earlier.source, earlier.start) if earlier else (script.source, 0)
    words = block.text[offset : offset + 12].partition("\n")[0]
    return source, source.line(max(source.text.find(words, after), after))
