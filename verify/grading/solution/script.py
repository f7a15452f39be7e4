"""A text as a list of statements, each with its words, its part and its conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, repeat

from verify.documents import Chain, Document, Side, parse
from verify.documents.elaboration import Passage, passages
from verify.documents.elaboration.names import is_name
from verify.documents.files import Formula, Prose, Source
from verify.grading.solution import cues
from verify.grading.solution.habits import Usage
from verify.grading.solution.lines import Part, Piece, pieces
from verify.grading.solution.statements import ELEMENT, Statement, is_words
from verify.reading import Notation, notation_of, split
from verify.results import Problem
from verify.terms import unknowns

_ARROWS = re.compile(
    r"<=+>|=+>|-+>|[⇔⟹⟺→∴]|\\(?:implies|iff|therefore|\w*(?:ight|eft)arrow)(?![a-z])", re.IGNORECASE
)
_MARKUP = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\\[,;:! ]|[*_{}&~$#\\]")
_STOP = re.compile(r"(?<!\bi\.e)(?<!\be\.g)[.!?](?:\s|$)")
_AT_A_NUMBER = re.compile(
    r"(?<![\w\\])([A-Za-z])['′]*\((?:\d+|(?:\\pi|pi|π)(?:/\d)?)\)\s*(?:&?\s*[=≈]|[-−]\s*\1\()"
)


@dataclass(frozen=True)
class Script:
    statements: list[Statement]
    passages: list[Passage]
    words: dict[str, str]  # all of them, by part
    formulas: list[str]
    problems: tuple[Problem, ...]

    def of(self, part: str) -> list[Statement]:
        """The statements of a part; all of them, if the text has no such label."""
        if not part or part not in self.words:
            return self.statements
        return [statement for statement in self.statements if statement.part == part]

    def words_after(self, statement: Statement) -> str:
        later = self.statements[self.statements.index(statement) + 1 :]
        gaps = [each.gap for each in later if each.part == statement.part]
        return " ".join([*gaps, self.words[statement.part].rstrip("§ ").rpartition("§")[2]])

    def words_of(self, part: str) -> str:
        return self.words[part] if part and part in self.words else " ".join(self.words.values())


@dataclass(frozen=True)
class Background:
    """What the exercise says about notation."""

    formulas: tuple[str, ...] = ()
    notation: Notation = Notation()  # noqa: RUF009
    has_temperatures: bool = False

    @property
    def has_degrees(self) -> bool:
        return any(
            re.search(r"(?:90|180|360)\W{0,3}(?:°|circ|degree)", text) for text in self.formulas
        )

    def for_page(self, formulas: Sequence[str]) -> Notation:
        called = {letter for text in formulas for letter in _AT_A_NUMBER.findall(text)}
        page = notation_of([*self.formulas, *formulas]) | self.notation
        return page | Notation(functions=frozenset(called))


def script_of(text: str, path: str, background: Background) -> Script:
    text = without_colours(text)
    document = parse(text, path, untrusted=True)
    found = pieces_of(document, text, background)
    texts = [piece.text for piece in found if isinstance(piece, Formula) and not piece.broken]
    blocks = [piece for piece in found if not isinstance(piece, Part)]
    items = passages(blocks, repeat(background.for_page(texts)))
    by_formula = {item.formula: item for item in items if isinstance(item, Passage)}
    writer = _Writer()
    for piece in found:
        if isinstance(piece, Formula):
            writer.formula(by_formula[piece])
        elif isinstance(piece, Prose):
            writer.words(piece.text)
        else:
            writer.open_part(piece.label)
    statements = writer.finish()
    return Script(statements, list(by_formula.values()), writer.parts, texts, document.problems)


def without_colours(text: str) -> str:
    """As it looked in the terminal that it was copied from."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def pieces_of(document: Document, text: str, background: Background) -> list[Piece]:
    whole = Source(document.file, re.sub("\r\n?", "\n", text.removeprefix("\ufeff")))
    usage = Usage(background.notation.families, background.has_degrees, background.has_temperatures)
    return pieces(document.blocks, whole, usage)


def _plain(text: str) -> str:
    text = _ARROWS.sub(f" {cues.ARROW} ", text.replace("\\\\", "\n").replace("\\qed", "∎"))
    text = re.sub(r"\\(?:black)?square|\\checkmark", "∎", text)
    return re.sub(r"[ \t]+", " ", _MARKUP.sub(" ", text)).lower()


class _Writer:
    def __init__(self) -> None:
        self.found: list[Statement] = []
        self.parts = {"": ""}
        self.part = self.gap = self.lead = ""
        self.sentence = 0
        self.runs_on = False  # a display neither ends nor begins a sentence

    def open_part(self, label: str) -> None:
        self._end_statement(self.gap + ".")
        self.part, self.gap, self.lead = label, ".\n", ""
        self.parts.setdefault(label, "")
        self.sentence += 1

    def words(self, text: str) -> None:
        self.gap += _plain(text)

    def formula(self, passage: Passage) -> None:
        formula, done = passage.formula, 0
        if formula.broken:
            whole = Side(formula, passage.notation, 0, len(formula.text), "")
            whole = replace(whole, fault=f"{formula.broken} inside")
            self._add(Statement([whole], [], passage))
        for chain in passage.chains:
            own = [side for side in chain.sides if side.formula is formula]
            start = max(min(own[0].start, *(link.offset for link in chain.links), 10**9), done)
            start = own[0].end if own[0].fault and chain.links else start
            self.gap += _plain(formula.text[done:start].replace("\n", " "))
            self.runs_on |= formula.display
            for statement in _statements(chain, passage):
                self._add(statement)
                self.gap = ","
            self.gap, done = "", max(own[-1].end, done)
        self.gap += _plain(formula.text[done:].replace("\n", " "))
        self.runs_on = formula.display

    def _add(self, statement: Statement) -> None:
        if self._continues(statement) or self._is_listed(statement):
            return
        self._end_statement(self.gap)
        stop = self._last_stop()
        if stop is not None:
            self.sentence, self.lead = self.sentence + 1, ""
        self.lead = (self.lead + self.gap[stop:])[-300:]
        statement.gap, statement.lead = self.gap[-300:], " ".join(self.lead.split())
        statement.sentence, statement.part = self.sentence, self.part
        statement.is_aside = bool(re.search(r"[(\[][^)\]]*$", self.lead))
        self.lead += "§"
        self.found.append(statement)

    def _end_statement(self, gap: str) -> None:
        self.parts[self.part] += f"{gap} § "
        if self.found and not self.found[-1].tail:
            stop = re.search(rf"{_STOP.pattern}|\n", gap)
            self.found[-1].tail = gap[: stop.end() if stop else None][:200] or " "

    def _last_stop(self) -> int | None:
        """Where in the gap the last sentence ended, if one did."""
        stops = [match.end() for match in _STOP.finditer(self.gap)]
        first, newline, _ = self.gap.partition("\n")
        is_open = re.search(r"(?:[,:]|\b(?:is|are|so|and|or|that|have|then))\s*$", first)
        if newline and not is_open and not (self.runs_on and not self.gap.strip()):
            stops.append(len(first) + 1)
        return max(stops, default=None)

    def _continues(self, statement: Statement) -> bool:
        """Add a row that opens with a relation sign to the chain before it."""
        head = statement.sides[0]
        is_borrowed = head.formula is not statement.passage.formula
        if not statement.links or not (is_borrowed or is_words(head)):
            return False
        chains = (each for each in reversed(self.found[-6:]) if not each.is_aside)
        last, words = next(chains, None), re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", self.gap)
        is_open = last and last.links and is_words(last.sides[-1]) and "\n" not in self.gap
        label = re.search(r"\w[^\n)\]]*\Z", words)
        if last is None or last.part != self.part or (label and not is_open):
            statement.sides[0] = replace(statement.sides[1], end=statement.sides[1].start)
            statement.sides[0].fault = "this side is words"
            return False
        if "\n" in self.gap and not last.links:  # the words after a row may hold a value
            earlier = (each for each in reversed(self.found[-6:]) if each.links)
            row = next(earlier, last)
            last = row if row.sentence == last.sentence else last
        if re.search(r"\n[^\n]*\w", words):
            last.resumed.add(statement.links[0])
        last.sides += statement.sides[1:]
        last.links += statement.links
        self.parts[self.part] += self.gap
        last.tail = ""
        self.lead = re.sub(r"[()\[\]]", "", self.lead)
        return True

    def _is_listed(self, statement: Statement) -> bool:
        """Add a value that follows "or", "and" or a comma to the values before it."""
        last = self.found[-1] if self.found else None
        if not last or statement.links or last.is_bound or not self.gap.strip():
            return False
        values, before = statement.values(), last.values()
        if not (cues.JOINS.fullmatch(self.gap) and values and before) or "\n" in self.gap:
            return False
        is_alike = all((v.op == "interval") == (before[0].op == "interval") for v in values)
        is_value = not any(is_name(value) or value.op == "distribution" for value in values)
        letters = frozenset("i").union(*map(unknowns, before))
        if not (is_alike and is_value and all(unknowns(value) <= letters for value in values)):
            return False
        tail = statement.passage.tail if statement.sides[0].end >= _end(statement) else ""
        if cues.ELSEWHERE.match(tail) or re.match(r"(?:is|for|if|when|on)\b", tail):
            return False
        last.others.append(statement.sides[0])
        return True

    def finish(self) -> list[Statement]:
        self._end_statement(self.gap)
        for _, statements in groupby(self.found, key=lambda statement: statement.sentence):
            sentence = list(statements)
            _group(sentence)
            _find_conditions(sentence)
        return self.found


def _end(statement: Statement) -> int:
    return len(statement.passage.formula.text.rstrip(" .,"))


def _statements(chain: Chain, passage: Passage) -> Iterator[Statement]:
    """A list of values after the last sign is taken apart."""
    last = chain.sides[-1]
    parts = [p for p in split(last.formula.text) if last.start <= p.start < last.end]
    items = [replace(last, start=p.start, end=p.end) for p in parts if p.kind == "math"]
    if not chain.listed or last.term or len(items) < 2 or "dots" in last.text:
        items = [last]
    yield Statement([*chain.sides[:-1], items[0]], list(chain.links), passage)
    yield from (Statement([item], [], passage) for item in items[1:])


def _group(sentence: list[Statement]) -> None:
    group: list[Statement] = []
    for statement in sentence:
        is_joined = statement.gap.strip() and cues.JOINS.fullmatch(statement.gap)
        group = group if is_joined else []
        group.append(statement)
        statement.group = group


def _may_be_a_condition(statement: Statement) -> bool:
    """A bound, or one value for a name. A bare interval is one too, after "on"."""
    if not statement.links:
        return statement.claim is not None and ELEMENT.name in statement.claim.free
    head = statement.head
    is_value = statement.signs == ["="] and head is not None and head.op == "sym"
    return statement.is_bound or (is_value and not any(v.free for v in statement.values()))


def _find_conditions(sentence: list[Statement]) -> None:
    leading: list[Statement] = []
    claim: Statement | None = None  # the last, which a trailing condition may speak of
    for at, statement in enumerate(sentence):
        before, joined = sentence[at - 1] if at else None, len(statement.group) > 1
        cue = cues.SUPPOSES.search(statement.gap)
        opens = re.match(r"\s*:", statement.group[-1].tail) is not None
        is_near = statement.is_bound and re.fullmatch(r"[ ,(;]*", statement.gap)
        is_beside = is_near and claim and claim.is_equality
        is_alike = before and before.is_condition and before.is_bound == statement.is_bound
        goes_on = is_alike and joined and before in statement.group
        if not (_may_be_a_condition(statement) and (cue or opens or is_beside or goes_on)):
            statement.conditions += leading
            claim = statement
            continue
        statement.is_condition = True
        rest = statement.gap[: cue.start()] if cue else ""
        is_trailing = not re.search(r"[a-z;\n]", re.sub(r"\b(?:units|only|valid)\b", "", rest))
        if claim and is_trailing and not opens and not (goes_on and before in leading):
            claim.conditions.append(statement)
        else:
            leading = [*leading, statement] if goes_on else [statement]
            claim = None
