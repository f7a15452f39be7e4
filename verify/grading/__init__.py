"""Marking students' solutions line by line.

`marking` takes one solution through the folders, each of which imports only those before it:
`exercise`, `solution`, `truth`, `steps`, `answers`. `feedback` words the result. Around that,
`catalogue` finds exercises, `submissions` and `sheets` find the students' work, `classes` marks
all of it, and `gradebook` writes the results.
"""

from verify.grading.catalogue import bundled, load_exercise, load_sheet
from verify.grading.exercise.schema import Exercise, ExerciseError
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
