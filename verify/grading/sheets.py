"""Which part of a submission answers which exercise of a sheet."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from verify.grading.exercise.schema import Exercise

_HEADING = re.compile(
    r"\s*(?P<mark>#+|\*\*|\\(?:(?:sub)*section|paragraph|textbf)\*?\{|%|=+)?\s*(?P<words>.*)"
)
_NUMBERED = re.compile(r"(?:exercise|problem|question|task|ex\.?|q)\s*(\d{1,3})\b", re.IGNORECASE)


def named_for(name: PurePosixPath, sheet: Sequence[Exercise]) -> tuple[str, Exercise | None]:
    """The student, and the exercise if the file is named after one: `ann/beta-mode.tex`."""
    stem = name.with_suffix("") if name.suffix else name
    for exercise in sorted(sheet, key=lambda each: -len(each.id)):
        pattern = re.sub(r"\\?[-_ ]", "[-_ ]", re.escape(exercise.id))
        if match := re.search(rf"(?:^|[-_ /]+){pattern}$", str(stem), re.IGNORECASE):
            return str(stem)[: match.start()] or "student", exercise
    return str(stem), None


def section(text: str, path: str, sheet: Sequence[Exercise], wanted: Exercise) -> str | None:
    """The text with the other exercises blanked, so that lines keep their numbers.

    What stands before the first heading is kept for its macros. None if there is no heading.
    """
    sections = _Sections(sheet, wanted)
    if path.lower().endswith(".ipynb"):
        try:
            notebook = json.loads(text)
            for cell in notebook["cells"]:
                if cell["cell_type"] == "markdown":
                    cell["source"] = sections.kept("".join(cell["source"]))
            text = json.dumps(notebook)
        except (ValueError, KeyError, TypeError, RecursionError):
            return text  # reading it will say what is wrong
    else:
        text = sections.kept(text)
    if sections.current is None:
        return None
    return text if sections.found else ""


class _Sections:
    def __init__(self, sheet: Sequence[Exercise], wanted: Exercise) -> None:
        self.sheet, self.wanted = sheet, wanted
        self.current: Exercise | None = None
        self.found = False

    def kept(self, text: str) -> str:
        lines = re.split(r"\r\n?|\n", text)
        for place, line in enumerate(lines):
            self.current = self._announced(line) or self.current
            self.found |= self.current is self.wanted
            is_frame = re.match(r"\s*\\(?:end\{document|(?:re)?newcommand|def\b|DeclareMath)", line)
            if self.current not in (None, self.wanted) and not is_frame:
                lines[place] = ""
        return "\n".join(lines)

    def _announced(self, line: str) -> Exercise | None:
        heading = _HEADING.match(line[:200])
        if heading is None:
            return None
        words, marked = heading["words"].lower(), bool(heading["mark"])
        for exercise in sorted(self.sheet, key=lambda each: -len(each.id)):
            names = (exercise.id.lower(), exercise.title.lower())
            if words.strip(" :.*}") in names or (marked and names[0] in words):
                return exercise
        number = _NUMBERED.match(words) or (marked and re.match(r"(\d{1,3})[.)}]?(?:\s|$)", words))
        if number and (marked or not re.match(r" [a-z]", words[number.end() :])):
            return self.sheet[int(number[1]) - 1] if 0 < int(number[1]) <= len(self.sheet) else None
        return None
