"""The statement and the solution of an exercise, read in one notation."""

from __future__ import annotations

import re

from verify.documents.elaboration.declarations import Declarations
from verify.documents.elaboration.scopes import Scopes
from verify.documents.elaboration.survey import Survey
from verify.documents.elaboration.symbols import SymbolTable
from verify.grading.exercise.fields import Fields
from verify.grading.exercise.schema import Exercise
from verify.grading.solution.script import Background, Script, script_of
from verify.grading.solution.statements import terms_in
from verify.reading import Notation
from verify.terms import (
    Term,
)

_SAMPLE = re.compile(r"([A-Za-z])_\{?1\}?\s*,[^$]{0,30}?\1_\{?n\b")


def conditions_in_words(statement: Script) -> list[Term]:
    """ "Let n be a positive integer", as the elaborator reads it."""
    table, scopes = SymbolTable(Survey(statement.passages)), Scopes()
    declarations = Declarations(table)
    for passage in statement.passages:
        declarations.take(passage, scopes)
    found = (binding.fact.term for known in table.conditions.values() for binding in known)
    return [t for t in dict.fromkeys(found) if t.name != "in" or t.args[1].op == "set"]


def scripts_of(exercise: Exercise, fields: Fields) -> tuple[Script, Script, Background]:
    """Each is read once for its notation, and again with that of both."""
    texts = exercise.statement, exercise.solution
    first = [script_of(text, "exercise.txt", fields.background) for text in texts]
    stated = (*fields.background.formulas, *first[0].formulas)
    whole = fields.background.for_page([*stated, *first[1].formulas])
    families = frozenset(
        part.name
        for script in first
        for each in script.statements
        for part in terms_in(each)
        if part.op == "index" and part.args[0].op == "sym"
    )
    families |= set(_SAMPLE.findall(exercise.statement))
    families |= {name.swapcase() for name in families & set("xyXY")}
    shared = Notation(families=families, ranges=whole.ranges) | fields.background.notation
    is_warm = bool(re.search(r"(?i:temperature)|(?:°|circ\W*(?:\w+\{)?)[CF]\b", exercise.statement))
    both = Background((*stated, *first[1].formulas), shared, is_warm)
    statement, solution = (script_of(text, "exercise.txt", both) for text in texts)
    return statement, solution, Background(stated, shared, is_warm)
