"""Marking students' solutions line by line.

`setting` turns an exercise into terms, `following` judges each step of a solution in it, `answers`
and `working` say what was reached and shown, and `marking` gives the mark. `classes` does that for
every submission, and `gradebook` writes the results.
"""

from verify.grading.catalogue import bundled, load_exercise, load_sheet
from verify.grading.exercise import Exercise, ExerciseError
from verify.grading.marking import grade_text
from verify.grading.marks import Mark

__all__ = [
    "Exercise",
    "ExerciseError",
    "Mark",
    "bundled",
    "grade_text",
    "load_exercise",
    "load_sheet",
]
