"""Exercises: their statements, and the grader's feedback. The answers stay on the server."""

from __future__ import annotations

from pathlib import Path

from verify.grading import Exercise, ExerciseError, bundled, grade_text, load_exercise, load_sheet
from verify.reports.prose import prose
from verify.results import Verdict
from verify.web.lines import marked
from verify.web.rendering import Answer, fragment

# Each status takes the colour and the mark of a verdict.
_LOOKS = {
    "correct": Verdict.PROVED,
    "incorrect": Verdict.REFUTED,
    "incomplete": Verdict.GIVEN,
    "review": Verdict.UNCHECKED,
}


def offered(folder: Path | None = None) -> dict[str, Exercise]:
    """The folder's exercises by id, and then the bundled ones. Raises ExerciseError."""
    exercises: dict[str, Exercise] = {}
    if folder:
        for path in sorted(folder.glob("[!.]*.toml")):
            for exercise in load_sheet(path):
                if exercises.setdefault(exercise.id, exercise) != exercise:
                    raise ExerciseError(f"{path}: another exercise has the id {exercise.id}")
        if not exercises:
            raise ExerciseError(f"{folder} is not a folder with exercises (.toml files) in it")
    return exercises | {name: load_exercise(name) for name in bundled() if name not in exercises}


def statement(exercise: Exercise) -> Answer:
    paragraphs = [prose(text) for text in exercise.statement.split("\n\n") if text.strip()]
    solution = exercise.solution.strip() if exercise.reveal else ""
    return {"html": fragment("statement", exercise.title, paragraphs, solution)}


def grade(exercise: Exercise, text: str) -> Answer:
    if not text.strip():
        return {"status": "Each line is marked as you write it."}
    mark = grade_text(exercise, text)
    look, points = _LOOKS[mark.status], round(mark.score * exercise.points, 2)
    # No plots: the curve of a side could be that of the answer.
    answer = marked(mark.report, text, assumes=False)
    answer["html"] += fragment("feedback", look, [prose(remark) for remark in mark.remarks])
    return {"status": fragment("grade", look, mark.status, points, exercise.points), **answer}
