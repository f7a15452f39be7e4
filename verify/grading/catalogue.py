"""Finding exercises and sheets, and checking them as they are loaded."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from verify.documents import SUFFIXES, check, check_document, decode, load
from verify.engine.definitions import Unclear
from verify.grading.answer_key import exercises_in
from verify.grading.exercise.key import Key, key_of
from verify.grading.exercise.schema import Exercise, ExerciseError, SheetFile
from verify.grading.marking import model_mark
from verify.grading.steps.constants import Constants
from verify.grading.steps.records import Standing
from verify.grading.truth.comparing import compare, fails
from verify.grading.truth.meanings import Meanings
from verify.numeric import satisfiable
from verify.results import Verdict
from verify.terms import ORDERS, rel
from verify.terms.text import to_text

Model = TypeVar("Model", bound=BaseModel)

MAX_BYTES = 100_000
TEMPLATE = files("verify.grading") / "template.toml"
_BUNDLED = files("derivations") / "exercises"
# In double quotes, TOML turns the start of \beta, \frac, \times and their like into these.
_CONTROL = re.compile(r"[\x08\x0c\r]|\t(?=[a-z]{2})")
_QUOTES = "put LaTeX in single quotes, where a backslash is only a backslash"


def bundled() -> list[str]:
    names = (entry.name for entry in _BUNDLED.iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def bundled_text(name: str) -> str:
    if name not in bundled():
        close = get_close_matches(name, bundled(), n=1)
        advice = f"did you mean {close[0]}?" if close else "`stepcheck exercises` lists them"
        raise ExerciseError(f"{name}: no such file or bundled exercise; {advice}")
    return (_BUNDLED / f"{name}.toml").read_text("utf-8")


@cache
def _bundled_exercise(name: str) -> Exercise:
    return _validated(Exercise, {"id": name, **_table(bundled_text(name), name)}, name)


def load_exercise(name: str | Path) -> Exercise:
    """A bundled id, or the path of a TOML file."""
    exercises = load_sheet(name)
    if len(exercises) > 1:
        raise ExerciseError(f"{name}: this is a sheet of {len(exercises)} exercises; name one")
    return exercises[0]


def load_sheet(name: str | Path) -> tuple[Exercise, ...]:
    """One exercise; or several, from an answer key, a sheet file or a list with commas."""
    path = Path(name)
    if _is_a_key(path):
        return _from_a_key(path)
    if not path.is_file():
        names = [part.strip() for part in str(name).split(",")]
        return _distinct([_one(part, Path()) for part in names], name)
    table = _table(_text(path), path)
    if "exercises" not in table:
        return (_one(str(path), Path()),)
    sheet = _validated(SheetFile, table, path)
    return _distinct([_one(part, path.parent) for part in sheet.exercises], name)


def _is_a_key(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def _from_a_key(path: Path) -> tuple[Exercise, ...]:
    """A problem that cannot be marked does not hold up the others."""
    document = load(path)
    if lost := [problem for problem in document.problems if problem.unreadable]:
        raise ExerciseError(f"{path}: {lost[0].message}")
    found = exercises_in(document)
    if not any(exercise.solution for exercise in found):
        raise ExerciseError(
            f"{path}: no problem with a solution was found; open each problem with "
            '"Problem 1" or "1.", and its solution with "Solution"'
        )
    return tuple(
        exercise.model_copy(update={"by_hand": bool(_fault(exercise))}) for exercise in found
    )


def _fault(exercise: Exercise) -> str:
    if not exercise.solution.strip():
        return 'it has no solution; open one with "Solution"'
    try:
        check_exercise(exercise.model_copy(update={"by_hand": False, "reveal": False}))
    except ExerciseError as error:
        return str(error).removeprefix("solution: ")
    return ""


def warnings_of(name: str | Path, sheet: Sequence[Exercise]) -> list[str]:
    """What the teacher should know of their own exercises, before they trust the marks."""
    found = []
    if _is_a_key(Path(name)):
        steps = check_document(load(name)).steps
        found += [
            f"{step.file}:{step.line}: this step of the key is refuted; "
            f"`stepcheck check {name}` shows why."
            for step in steps
            if step.verdict is Verdict.REFUTED
        ]
    for exercise in sheet:
        if exercise.by_hand and exercise.number:
            found.append(f"{exercise.id} is left for you to mark: {_fault(exercise)}.")
        elif not (exercise.by_hand or exercise.answers):
            mark = model_mark(exercise)
            if mark.status != "correct":
                why = " ".join(mark.doubts[:1] or mark.remarks[:2]).rstrip(".")
                found.append(
                    f"{exercise.id}: the model solution is marked {mark.status} ({why}). Mend it, "
                    "or shorten it to its answer in \\boxed{}; until then, more goes to review."
                )
    return found


def _one(name: str, folder: Path) -> Exercise:
    path = folder / name
    if not path.is_file():
        return _bundled_exercise(name)
    table = {"id": re.sub(r"[^\w-]+", "-", path.stem).strip("-"), **_table(_text(path), path)}
    exercise = _validated(Exercise, table, path)
    try:
        if not exercise.by_hand:
            check_exercise(exercise)
    except ExerciseError as error:
        raise ExerciseError(f"{path}: {error}") from error
    return exercise


def _distinct(exercises: list[Exercise], name: str | Path) -> tuple[Exercise, ...]:
    if len({exercise.id for exercise in exercises}) < len(exercises):
        raise ExerciseError(f"{name}: two exercises have the same id; give one another `id`")
    return tuple(exercises)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise ExerciseError(f"{path}: an exercise file may have at most {MAX_BYTES:,} bytes")
    return decode(path.read_bytes())


def _table(text: str, path: str | Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = f"; {_QUOTES}" if "\\" in str(error) else ""
        raise ExerciseError(f"{path}: not valid TOML: {error}{advice}") from error
    pending: list[tuple[str, object]] = list(table.items())
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, str) and _CONTROL.search(value):
            raise ExerciseError(f"{path}: {key}: {_QUOTES}")
    return table


def _validated(model: type[Model], table: dict[str, Any], path: str | Path) -> Model:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in faults[0]["loc"])
        message = faults[0]["msg"].removeprefix("Value error, ").lower()
        if faults[0]["type"] == "extra_forbidden":
            key = str(faults[0]["loc"][-1])
            close = get_close_matches(key, list(model.model_fields), n=1)
            message = (
                f"no such field; did you mean {close[0]}?" if close else "no such field; remove it"
            )
            if close == [key]:
                message = "this field must come before the first [[table]]"
        elif faults[0]["type"] == "missing":
            message += f"; add a line {place} = '...'"
        raise ExerciseError(f"{path}: {place}: {message}") from error


def check_exercise(exercise: Exercise) -> None:
    """The answers must be right, and the model solution must not be wrong or unfinished."""
    try:
        _check_answers(key_of(exercise))
    except (Unclear, RecursionError) as error:
        raise ExerciseError("its definitions go round in a circle; remove one") from error
    mark = model_mark(exercise)
    is_sure = exercise.answers or (mark.status == "incorrect" and _is_refuted(exercise))
    if mark.status in ("incorrect", "incomplete") and is_sure:
        remedy = "Mend that, or shorten the solution to its answer in \\boxed{}"
        why = " ".join(mark.remarks[:2])
        raise ExerciseError(f"solution: it is marked {mark.status}. {why} {remedy}")


def _is_refuted(exercise: Exercise) -> bool:
    """By `check` as well, which knows nothing of the answer."""
    steps = check(exercise.solution, path="<solution>.md", untrusted=True).steps
    return any(step.verdict is Verdict.REFUTED for step in steps)


def _check_answers(key: Key) -> None:
    meanings = Meanings(key)
    ranges = [fact for fact in key.fields.conditions if fact.name in ORDERS]
    if not satisfiable(ranges):
        raise ExerciseError("assume: its conditions contradict one another; remove one")
    for answer in key.fields.answers:
        if answer.kind == "value" and answer.name:
            claim = meanings.plain(rel(answer.name, "=", answer.value))
            if not meanings.is_opaque(claim) and fails(compare(claim, key.conditions)):
                if answer.name.op != "sym":
                    name = to_text(answer.name)
                    raise ExerciseError(
                        f"answers: the value given for {name} is not its value; mend it"
                    )
    for text, equation in zip(key.exercise.equations, key.fields.equations, strict=True):
        found = (
            Constants(meanings).at_the_answer(e, key.conditions)
            for e in meanings.readings(equation)
        )
        if not any(finding and finding.standing is Standing.SOUND for finding in found):
            raise ExerciseError(f"equations: the answers do not satisfy '{text}'; mend either")
