"""What an exercise asks for: what its solution boxes, what it says to show, or the last line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from verify.documents.elaboration.names import is_name
from verify.grading.exercise.schema import ExerciseError
from verify.grading.solution import cues
from verify.grading.solution.remainders import without_remainder
from verify.grading.solution.script import Script
from verify.grading.solution.statements import ELEMENT, Statement, is_boxed, is_wordy
from verify.numeric.sampling import approximate, is_close, is_true
from verify.reading import ReadError, read
from verify.terms import OTHERWISE, ZERO, Term, conjuncts, node, substitute, subterms, sym

Kind = Literal["value", "roots", "region", "law", "goal", "words", "equation"]

SHOW = re.compile(r"\b(?:show|prove|verify|deduce|establish)\b")
_ASKS_FOR_A_SET = re.compile(
    r"interval|\bset\b|range|domain|inequalit|creasing|values of|conver|concave"
)
_NOUN = re.compile(r"\b([a-z]{3,})(?: of \S+)? (?:is|are|equals)\W*(?:§\W*)?$")
_COMMON = frozenset({"this", "that", "which", "there", "these", "they", "what"})


@dataclass(frozen=True, eq=False)
class Answer:
    """`values` holds the roots; or else the one value, law, equation or condition on ELEMENT."""

    kind: Kind
    values: tuple[Term, ...]
    name: Term | None = None
    part: str = ""
    names: tuple[Term, ...] = ()  # others that it goes by
    words: tuple[str, ...] = ()  # by which a sentence may announce it
    form: str = "closed"
    is_explicit: bool = False  # the exercise file states it, so its name can mean nothing else

    @property
    def value(self) -> Term:
        return self.values[0]


def answers_of(statement: Script, solution: Script) -> list[Answer]:
    found: list[Answer] = []
    parts = [part for part in statement.words if part] or [p for p in solution.words if p]
    if any(part not in solution.words for part in parts):
        parts = []
    for part in parts or [""]:
        asked = f"{statement.words.get('', '')} {statement.words_of(part)}"
        is_a_set = bool(_ASKS_FOR_A_SET.search(asked)) or _poses_an_inequality(statement, part)
        boxed = [each for each in solution.of(part) if _boxed_side(each) is not None]
        own = list(_offered(boxed, is_a_set, asked))
        goals = list(_goals(statement, part))
        own = [*goals, *(a for a in own if not goals or not SHOW.match(asked.strip(" §.")))]
        own = _without_repeats(own, goals) or list(_offered(_last(solution, part), is_a_set, asked))
        if not own:
            where = f" for part ({part})" if part else ""
            raise ExerciseError(f"solution: no answer was found{where}; put it in \\boxed{{}}")
        found += [replace(answer, part=part) for answer in own]
    return found


def _without_repeats(answers: list[Answer], goals: list[Answer]) -> list[Answer]:
    shown = {side for goal in goals for value in goal.values for side in value.args}
    return [a for a in answers if a in goals or shown.isdisjoint({a.value, *a.value.args[1:2]})]


def _poses_an_inequality(statement: Script, part: str) -> bool:
    return any(each.is_bound and not is_a_range(each) for each in statement.of(part))


def is_a_range(statement: Statement) -> bool:
    """Whether it only bounds a letter, as `0 < x < 1` does."""
    terms = [side.term for side in statement.sides if side.term]
    letters = [term for term in terms if term.op in ("sym", "index")]
    others = [term for term in terms if term not in letters]
    return bool(letters) and not any(a.free & b.free for a in letters for b in others)


def _goals(statement: Script, part: str) -> Iterator[Answer]:
    """A goal in words, such as "is divisible by 6", has the expression that it speaks of."""
    after = [each for each in statement.of(part) if SHOW.search(each.lead)]
    claims = [each for each in after if each.links and each.claim and not each.is_condition]
    claims = [each for each in claims if not (each.is_bound and is_a_range(each))] or [
        each for each in claims if len(after) == 1
    ]
    for each in claims[-1:]:
        law = each.values()[0]
        if law.op == "distribution":
            yield Answer("law", (law,), each.head)
        elif each.claim:
            yield Answer("goal", (each.claim,))
    subjects = [value for each in after for value in each.values() if not each.links and value.args]
    if not claims and SHOW.search(statement.words_of(part)):
        laws = [value for value in subjects if value.op == "distribution"]
        yield Answer("law", (laws[-1],)) if laws else Answer("goal", tuple(subjects[:1]))


def _last(solution: Script, part: str) -> list[Statement]:
    stated = [each for each in solution.of(part) if not (each.is_aside or each.is_check)]
    claims = [each for each in stated if not each.is_condition] or stated
    claims = [each for each in claims if each.links or any(v.op != "sym" for v in each.values())]
    return claims[-1].group if claims else []


def _boxed_side(statement: Statement) -> int | None:
    for at in reversed(range(len(statement.sides))):
        if is_boxed(statement.sides[at]):
            return at
    return None


def _offered(statements: list[Statement], is_a_set: bool, asked: str) -> Iterator[Answer]:
    claims = [each for each in statements if not each.is_condition] or statements
    found: list[Answer] = []
    for _, group in groupby(claims, key=lambda each: id(each.group)):
        together = list(group)
        if region := region_of(together, is_a_set):
            found.append(Answer("region", (region[0],), region[1]))
        else:
            found += [answer for each in together for answer in _values(each, asked)]
    named: dict[object, list[Answer]] = {}
    for answer in found:
        named.setdefault(_stem(answer, found) or answer, []).append(answer)
    yield from map(_merged, named.values())


def _stem(answer: Answer, answers: list[Answer]) -> Term | None:
    """λ for λ_1 and λ_2. The x_1 and x_2 of a linear system are told apart by the statement."""
    name = answer.name
    if name and name.op == "sym" and re.fullmatch(r"(?:\\lambda|[rm])_\{?[\d,]+\}?", name.name):
        return sym(name.name.partition("_")[0]) if len(answers) > 1 else name
    return name if answer.kind in ("value", "roots") else None


def _merged(answers: list[Answer]) -> Answer:
    first, values = answers[0], [value for answer in answers for value in answer.values]
    if len(answers) > 1 and all(value.op == "cases" for value in values):
        return replace(first, values=(node("cases", *(x for v in values for x in v.args)),))
    if len(answers) == 1 and first.value.op == "cases" and len(first.value.args) == 2:
        return replace(first, values=first.value.args[:1])  # the range only says where it is meant
    if len(values) > 1:
        return replace(first, kind="roots", values=tuple(values), name=_stem(first, answers))
    return first


def region_of(statements: list[Statement], is_a_set: bool) -> tuple[Term, Term | None] | None:
    """The set that they give together, as a condition on ELEMENT, and its letter."""
    parts: list[Term] = []
    for each in statements:
        is_short = len(each.links) < 2 and not each.is_bound
        is_listed = each.signs == ["in"] and len(each.values()) > 1
        if each.is_bound and each.claim and is_a_range(each) and not is_listed:
            parts.append(each.claim)
        elif is_short and (is_a_set or _is_half_closed(each)) and (sets := each.sets):
            parts += sets
        elif each.is_equality and each.claim and is_a_range(each) and parts:  # "or x = 3"
            parts.append(each.claim)
        else:
            return None
    names = {s.term for each in statements if each.is_bound for s in each.sides if s.term}
    letters = (term for term in names if term.op == "sym")
    letter = min(letters, key=lambda term: (term.name not in "xt", term.name), default=None)
    parts = [substitute(part, {letter.name: ELEMENT}) if letter else part for part in parts]
    is_either = any("or" in each.gap or not each.is_bound for each in statements)
    both = node("and", *parts)
    ends = {approximate(end) or 0 for end in subterms(both) if not end.free and end.op != "rel"}
    places = (end + shift for end in ends for shift in (-1e-3, 0, 1e-3))
    is_empty = both.free == ELEMENT.free and not any(
        is_true(both, {ELEMENT.name: x}) for x in places
    )
    return parts[0] if len(parts) == 1 else node(
        "or", *parts
    ) if is_either or is_empty else both, letter


def _is_half_closed(statement: Statement) -> bool:
    """Which no pair is."""
    return any(v.op == "interval" and v.name in ("[)", "(]") for v in statement.values())


def components(value: Term) -> tuple[Term, ...]:
    """Of a pair or a row, which the reader takes for an interval or a matrix."""
    is_row = value.op == "matrix" and int(value.name) == len(value.args)
    return value.args if is_row or (value.op, value.name) == ("interval", "()") else ()


def _values(statement: Statement, asked: str) -> Iterator[Answer]:
    at = _boxed_side(statement)
    values, head = _unrounded(statement, len(statement.links) if at is None else at), statement.head
    if not values:
        words = re.findall(r"\\text\w*\s*\{([^{}]*)\}", statement.sides[-1].formula.text)
        side = statement.sides[-1 if at is None else at]
        if words and side.fault:
            yield Answer("words", (sym(words[-1].strip().lower()),))
            return
        why = side.error.message if side.error else "it is not a value"
        raise ExerciseError(
            f"solution: line {side.line}: the answer '{side.text.strip()}' cannot be read: {why};"
            " write it in the notation of docs/notation.md"
        )
    noun = _NOUN.search(statement.lead)
    words = [noun[1]] if noun and noun[1] in asked and noun[1] not in _COMMON else []
    if is_wordy(values[0]) and not statement.links:
        yield Answer("words", (sym(re.sub(r"\\\w+|[{}]", "", values[0].name).strip().lower()),))
    elif all(map(components, values)) or (head and _lists_letters(head, values[0])):
        names = head.args if head and (components(head) or head.op == "matrix") else ()
        count = len(values[0].args)
        for place, name in enumerate(names or map(sym, "xyzw"[:count])):
            own = tuple(value.args[place] for value in values)
            yield Answer("roots", own, name, words=tuple(words))
    elif values[0].op == "distribution":
        yield Answer("law", (values[0],), head, words=tuple(words))
    elif head and at != 0 and _is_implicit(statement, head):
        yield Answer("equation", (statement.claim or head,))
    else:
        base = head.args[0] if head and head.op == "pow" else head
        called = head if base and at != 0 and is_name(base) else None
        values = list(map(without_remainder, values))
        yield Answer("value", _on_its_range(statement, values), called, words=tuple(words))


def _lists_letters(head: Term, value: Term) -> bool:
    """As the column of x and y does, when it is given a column of numbers."""
    is_listed = head.op == value.op == "matrix" and all(cell.op == "sym" for cell in head.args)
    return is_listed and not value.free


def _unrounded(statement: Statement, at: int) -> list[Term]:
    """The values of a side; or the exact one that it is a rounding of, as √2 is for 1.414."""
    values, side = statement.values(at), statement.sides[at]
    if not values and is_boxed(side):  # what stands around it may be what was not read
        with suppress(ReadError):
            return [read(side.text, side.notation)]
    figure = approximate(values[0]) if len(values) == 1 and "." in side.text else None
    before = statement.values(at - 1) if at and figure and statement.is_equality else []
    exact = approximate(before[0]) if len(before) == 1 and not before[0].free else None
    if figure and exact and not is_close(figure, exact) and is_close(figure, exact, 5e-3):
        return before if "." not in statement.sides[at - 1].text else values
    return values


def _is_implicit(statement: Statement, head: Term) -> bool:
    is_whole = is_boxed(statement.sides[0]) and len(statement.links) == 1
    return is_whole and head.op in ("add", "mul", "div") and "y" in head.free


def _on_its_range(statement: Statement, values: list[Term]) -> tuple[Term, ...]:
    ranges = [each.claim for each in statement.conditions if each.is_bound and each.claim]
    if not ranges or len(values) > 1 or not (statement.head and statement.head.op == "call"):
        return tuple(values)
    piece = [values[0], node("and", *(part for each in ranges for part in conjuncts(each)))]
    words = " ".join(each.tail for each in statement.conditions) + statement.passage.tail[:40]
    is_whole = any(cues.ELSEWHERE.match(word) for word in words.split())
    return (node("cases", *piece, *([ZERO, OTHERWISE] if is_whole else [])),)
