"""A teacher's answer key, in any format that is read, cut into its problems and their parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from string import ascii_lowercase

from verify.documents import Document
from verify.documents.files import Assumption, Boundary, Formula, Prose
from verify.grading.exercise.schema import NUMBERED_ID, Exercise
from verify.grading.solution.script import without_colours

_OPENING = r"(?:[\s#*_{]|\\(?:textbf|textit|emph|noindent|paragraph|underline|bf|it)\b)*"
_CLOSING = r"[\s.:)}*_]*"
_NAMED = r"(?:problem|exercise|question|task|ex\.?|q)[\s~#]*(?P<number>\d+(?:\.\d+)?)\b"
_PROBLEM = re.compile(rf"{_OPENING}{_NAMED}(?-i:(?! [a-z])){_CLOSING}", re.IGNORECASE)
_SOLUTION = re.compile(
    rf"{_OPENING}(?:model )?(?:solution|answer|proof|sol|ans)"
    r"(?: (?:(?:to|of) \w+ )?(?P<number>\d+(?:\.\d+)?)(?= *(?:[.:}*]|$)))?[}*_]* *(?:[.:]|$)[}*_]*",
    re.IGNORECASE,
)
_APPENDIX = re.compile(rf"{_OPENING}(?:solutions|answers|answer key){_CLOSING}", re.IGNORECASE)
_COUNTED = re.compile(rf"{_OPENING}\[?(?P<number>\d{{1,2}})[.)][\]}}*]*(?:\s+|$)")
_PART = re.compile(rf"{_OPENING}(?:[Pp]art )?\[?\(?(?P<label>[a-h])(?:\)|\.(?= ))[\]}}*]*\s*")
_POINTS = re.compile(
    r"[(\[]\s*(\d+(?:\.\d+)?) ?(?:points?|pts?|marks?)\.?\s*[)\]]|^\[(\d+)\]", re.IGNORECASE
)
# The options of a list or a box, and what is left of the emphasis around a word that opened it.
_LEFTOVER = re.compile(
    r"^\s*(?:[*:]+(?=\s|$)|\[[\d.]+ ?(?:in|cm|em)\])|\[(?:\(?a[.)]+|label=.*)\]\s*$"
)
_ASKS = re.compile(
    r"(?i)\b(?:find|solve|show|prove|compute|evaluate|calculate|determine|simplify|differentiate"
    r"|integrate|expand|derive|factor\w*)\b|\?"
)


@dataclass
class _Line:
    text: str = ""
    opens: list[Boundary] = field(default_factory=list)  # those since the line before

    def has(self, part: str, *kinds: str) -> bool:
        return any(b.part == part and (not kinds or b.kind in kinds) for b in self.opens)

    @property
    def depth(self) -> int:
        """Of the list whose item it opens; else 0."""
        return max((b.level for b in self.opens if b.part == "item"), default=0)


@dataclass
class _Entry:
    text: str
    part: str
    is_solution: bool


@dataclass
class _Problem:
    number: str
    entries: list[_Entry] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)  # by part

    @property
    def is_solved(self) -> bool:
        return any(entry.is_solution for entry in self.entries)

    def parts(self, *, in_solution: bool) -> list[str]:
        labels = (e.part for e in self.entries if e.part and e.is_solution == in_solution)
        return list(dict.fromkeys(labels))

    def text(self, *, of_solution: bool) -> str:
        last = max((at for at, e in enumerate(self.entries) if e.is_solution), default=10**9)
        lines, part = [], ""
        for entry in self.entries[: last + 1]:
            if entry.is_solution == of_solution:
                lines.append(f"({entry.part}) " * (entry.part not in (part, "")) + entry.text)
                part = entry.part or part
        return "\n".join(lines).strip()

    def guess_solutions(self) -> None:
        """Where no word announces them, they are what follows each question."""
        part, is_asked, has_ended = "", False, False
        for entry in self.entries:
            if entry.part != part:
                part, is_asked, has_ended = entry.part, False, False
            entry.is_solution = has_ended
            is_asked |= bool(_ASKS.search(entry.text))
            has_ended |= is_asked and entry.text.rstrip().endswith((".", "?", "\\]", "$"))

    def exercise(self) -> Exercise:
        if not self.is_solved:
            self.guess_solutions()
        return Exercise(
            id=NUMBERED_ID + self.number,
            title=f"Problem {self.number}",
            statement=self.text(of_solution=False),
            solution=self.text(of_solution=True),
            points=self.points.get("") or sum(self.points.values()) or 1,
        )


def exercises_in(document: Document) -> list[Exercise]:
    lines = list(_lines(document))
    is_headed = any(line.has("aside", "exercise") or _PROBLEM.match(line.text) for line in lines)
    cutter = _Cutter(is_headed)
    before = lines[: next((at for at, line in enumerate(lines) if _is_solution(line)), 0)]
    if before and not is_headed and not any(map(_is_counted, before)):  # one problem alone
        cutter.is_headed = True
        cutter.open_problem("1")
    for line in lines:
        cutter.take(line)
    return [problem.exercise() for problem in cutter.problems.values()]


def _is_counted(line: _Line) -> bool:
    return bool(line.depth or _COUNTED.match(line.text)) and not _PART.match(line.text)


def _is_solution(line: _Line) -> bool:
    return line.has("proof") or bool(_SOLUTION.match(line.text))


def _lines(document: Document) -> Iterator[_Line]:
    """With each formula in LaTeX, its macros expanded."""
    line = _Line()
    for block in document.blocks:
        if isinstance(block, Boundary):
            if line.text.strip():
                yield line
                line = _Line()
            line.opens.append(block)
        elif isinstance(block, Assumption):
            line.text += f" Assume ${block.formula.text}$. "
        elif isinstance(block, Formula) and not block.bare:
            text = " ".join(block.text.split())
            is_aligned = "&" in re.sub(r"\\begin\{.*\\end\{", "", text)
            text = f"\\begin{{aligned}} {text} \\end{{aligned}}" if is_aligned else text
            line.text += f"\\[ {text} \\]" if block.display else f"${text}$"
        else:
            first, *others = without_colours(_words(block)).split("\n")
            line.text += first
            for text in others:
                if line.text.strip():
                    yield line
                    line = _Line()
                line.text = text
    yield line


def _words(block: Prose | Formula) -> str:
    if isinstance(block, Prose):
        return block.text
    return block.source.text[block.start : block.start + len(block.text)]


class _Cutter:
    def __init__(self, is_headed: bool) -> None:
        self.is_headed = is_headed  # and not only a numbered list
        self.problems: dict[str, _Problem] = {}
        self.problem: _Problem | None = None
        self.part = ""
        self.in_solution = False
        self.in_appendix = False  # the solutions follow all the problems
        self.counted = 0  # problems since the start of the key, or of its appendix
        self.step = 0  # the last of a numbered list within the problem

    def take(self, line: _Line) -> None:
        text = _LEFTOVER.sub("", line.text).strip()
        if line.has("end", "solution", "proof") and not self.in_appendix:
            self.in_solution = False
        is_unsolved = not any(problem.is_solved for problem in self.problems.values())
        if _APPENDIX.fullmatch(text) and len(self.problems) > 1 and is_unsolved:
            self.in_appendix, self.counted, self.problem = True, 0, None
            return
        rest = self._after_a_problems_label(line, text)
        is_new = rest is not None
        text = text if rest is None else rest
        if line.has("heading") and not is_new and self.problem and self.problem.is_solved:
            is_within = self.in_solution or _PART.match(text) or _is_solution(line)
            self.problem = self.problem if is_within else None
        text = self._after_a_solutions_label(line, text)
        if self.problem:
            text = self._after_points(text) if is_new and not _PART.match(text) else text
            text = self._after_a_parts_label(line, text, is_new)
            text = self._after_a_solutions_label(_Line(), self._after_points(text))
            if text.strip(" }*_.:"):
                self.problem.entries.append(_Entry(text.strip(), self.part, self.in_solution))

    def open_problem(self, number: str | None) -> None:
        """One that has been met is opened again for its solution, if it has none."""
        self.counted += 1
        number = number or str(self.counted)
        known = self.problems.get(number)
        if known and known.is_solved:
            number, known = next(str(n) for n in count(1) if str(n) not in self.problems), None
        self.problem = self.problems.setdefault(number, _Problem(number))
        self.part, self.step, self.in_solution = "", 0, known is not None

    def _after_a_problems_label(self, line: _Line, text: str) -> str | None:
        label = (_PROBLEM if self.is_headed else _COUNTED).match(text)
        number = label["number"] if label else None
        if self.is_headed:
            opens = bool(label) or line.has("aside", "exercise")
        else:
            is_within = self.in_solution and not self.in_appendix
            is_next = number == str(self.counted + 1) and self.step != self.counted
            is_next |= bool(number) and (not self.counted or (line.depth == 1 and not is_within))
            opens = is_next or (line.depth == 1 and not is_within and text[:1] not in "-*+")
            opens = opens and line.depth < 2 and not (_PART.match(text) and self.problem)
            if number and not opens and int(number) == self.step + 1:
                self.step += 1
        if not opens:
            return None
        self.open_problem(number)
        self.counted = int(number) if number and number.isdigit() else self.counted
        return text[label.end() :] if label else text

    def _after_a_solutions_label(self, line: _Line, text: str) -> str:
        label = _SOLUTION.match(text)
        if label and label["number"] in self.problems:
            self.problem, self.part = self.problems[label["number"]], ""
        if self.problem and (label or line.has("proof")) and not self.in_solution:
            parts = self.problem.parts
            is_for_all = len(parts(in_solution=False)) - len(parts(in_solution=True)) > 1
            self.part, self.in_solution = "" if is_for_all else self.part, True
        elif label and not line.opens and not label["number"]:
            return text  # "Answer: 3" at the end of a solution
        return text[label.end() :] if label else text

    def _after_a_parts_label(self, line: _Line, text: str, is_new: bool) -> str:
        assert self.problem
        asked = self.problem.parts(in_solution=False)
        if label := _PART.match(text):
            self.part = label["label"]
            self.in_solution &= self.part in asked or not asked or self.in_appendix
            return text[label.end() :]
        is_item = line.depth == (1 if self.is_headed else 2) and not is_new
        if (is_item or line.depth == 2) and not re.match(r"[-*+] |\d+[.)] ", text):
            done = self.problem.parts(in_solution=self.in_solution)
            if not self.in_solution or (len(done) < len(asked) and is_item):
                self.part = ascii_lowercase[min(len(done), 7)]
        return text

    def _after_points(self, text: str) -> str:
        assert self.problem
        found = None if self.in_solution else _POINTS.search(text)
        if not found or text[: found.start()].count("$") % 2:
            return text
        self.problem.points[self.part] = float(found[1] or found[2])
        return (text[: found.start()] + text[found.end() :]).strip().removeprefix(". ")
