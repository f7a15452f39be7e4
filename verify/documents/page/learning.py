"""What a reader remembers of a run: conditions, definitions and equations."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.page.functions import application
from verify.documents.page.memory import Entry, Memory, Scope, Value
from verify.documents.page.names import (
    defined_by,
    estimated,
    function_of,
    has_parameters,
    is_name,
    letters_of,
    mentions,
)
from verify.documents.rows import Run, Side
from verify.results import Fact
from verify.terms import (
    INFINITY,
    ORDERS,
    Term,
    conjuncts,
    contains,
    is_unknown_moment,
    node,
    rel,
    unknowns,
)

_VARIABLES = frozenset("xyztuk")
_CONDITIONS = (*ORDERS, "!=", "in", "~")


def learn_conditions(
    run: Run, memory: Memory, scope: Scope, sentence: int, *, stipulated: bool
) -> list[Entry]:
    """Unless it is laid down, only a bound on a symbol is taken for a fact."""
    if not run.listed and any(link.sign == "=" for link in run.links):
        return []
    whole = run.whole.term
    entries = [
        Entry(Fact(part, run.whole.line), scope, run, sentence)
        for part in (conjuncts(whole) if whole else ())
        if _is_condition(part, stipulated)
    ]
    if not entries:
        note_inequality(run, memory, scope)
    for entry in entries:
        memory.assume(entry, real=r"\mathbb{R}" in run.whole.text)
    return entries


def note_inequality(run: Run, memory: Memory, scope: Scope) -> None:
    stated = run.relation(0) if len(run.links) == 1 else None
    if stated and stated.name in ORDERS and unknowns(stated):
        memory.inequalities.append(Entry(Fact(stated, run.links[0].line), scope, run))


def _is_condition(term: Term, stipulated: bool) -> bool:
    if term.op != "rel":
        return term.op in ("random", "independent", "identical")
    if term.name not in _CONDITIONS or INFINITY in term.args or not unknowns(term):
        return False
    if term.name == "in" and term.args[1].op in ("sym", "call", "index"):
        return False
    subjects = term.args[:1] if term.name in ("in", "~") else term.args
    if any(side.op in ("sym", "index") for side in subjects):
        return stipulated or len(subjects) == 1 or not term.args[0].free & term.args[1].free
    squared = any(side.op == "pow" and is_name(side) for side in subjects)
    return (stipulated or squared) and term.name not in ("in", "~")


def equal_sides(run: Run) -> list[Side]:
    """The sides that the run says are equal to its first."""
    count = next((at for at, link in enumerate(run.links) if link.sign != "="), len(run.links))
    return run.sides[: count + 1]


def learn_equalities(
    run: Run, memory: Memory, scope: Scope, guards: Sequence[Term], *, binding: bool
) -> list[Entry]:
    sides = equal_sides(run)
    terms = [(side, side.term) for side in sides if side.term]
    if len(sides) < 2:
        return []
    entries = []
    head = sides[0].term
    values = [pair for pair in terms if not is_name(pair[1]) or _is_reached(pair[1], terms)]
    if len(terms) > 1:
        symbols = [pair for pair in terms[1:] if pair[1].op in ("sym", "pow")]
        last, value = (values or symbols or terms)[-1]
        names = [term for side, term in terms if is_name(term) and term != value]
        entries = [_defined(name, value, last.line, run, memory, scope, guards) for name in names]
        if values and values[0][1] != value and not (names and head in names):
            fact = Fact(rel(values[0][1], "=", value), last.line)
            restricts = len(sides) == 2 or not unknowns(values[0][1])
            entries.append(Entry(fact, scope, run, constrains=restricts))
            memory.equate(entries[-1])
    if not (head and _is_root(head, sides[1].term, memory)):
        learnt = entries[-1].fact if entries and head and not is_name(head) else None
        memory.values[sides[0].key].append(Value(sides, scope, binding, learnt))
    return entries


def _is_reached(name: Term, terms: list[tuple[Side, Term]]) -> bool:
    """Whether a symbol at the end of a calculation is its result, not a new name for it."""
    earlier = (term for _, term in terms[1:-1])
    key = function_of(name) or defined_by(name)
    return name is terms[-1][1] and any(key in mentions(term) for term in earlier)


def _is_root(name: Term, value: Term | None, memory: Memory) -> bool:
    """`f'(x) = 0` of a known function seeks an x, and says nothing new of f."""
    call = application(name)
    if not call or value is None or unknowns(value) or not name.free:
        return False
    known = any(entry.live for entry in memory.functions.get(call.name, ()))
    return known and not contains(value, "integral")


def _defined(
    name: Term,
    value: Term,
    line: int,
    run: Run,
    memory: Memory,
    scope: Scope,
    guards: Sequence[Term],
) -> Entry:
    call = application(name)
    root = run.sides[1].term if name is run.sides[0].term else value
    letter = name.args[0] if name.op == "pow" else name
    if name in mentions(value) or (letter.op == "sym" and letter.name in value.free):
        root = None
    if (root is None and run.sides[1].term) or _is_root(name, root, memory):
        entry = Entry(
            Fact(rel(name, "=", root or value), line, particular=True), scope, run, constrains=True
        )
        memory.equate(entry)
        return entry
    particular = bool(call or name.op == "index") and not _is_general(name, value, memory)
    is_density = memory.topics.densities and name.op == "call" and _is_probability(name)
    particular = particular or is_density
    limits = [guard for guard in guards if call and guard.free & name.free & _VARIABLES]
    if limits and not particular:
        value = node("cases", value, limits[0] if len(limits) == 1 else node("and", *limits))
    entry = Entry(Fact(rel(name, "=", value), line, particular=particular), scope, run)
    if name.op not in ("derivative", "div"):
        memory.definitions[entry.key].append(entry)
    if is_density:
        memory.densities[name.name, letters_of(name)].append(entry)
    if name.op == "sym" and estimated(name.name) != name.name and unknowns(value):
        memory.likely_values[estimated(name.name)] = entry
    if function := function_of(name):
        memory.functions[function].append(entry)
    if name.op == "call" and name.name[0] == "f" and name.args[0].op == "sym":
        memory.density = entry
    return entry


def _is_probability(call: Term) -> bool:
    return call.name.partition("|")[0] in ("p", r"\mathrm{p}") and all(letters_of(call))


def _is_general(name: Term, value: Term, memory: Memory) -> bool:
    """Whether `f(x) = ...` speaks of every x, as `F(m) = 1/2` does not."""
    call = application(name)
    if not call:
        return has_parameters(name)
    if is_unknown_moment(name):
        return False
    bases = (arg.args[0] if arg.op == "pow" and is_name(arg) else arg for arg in call.point)
    symbols = [base for base in bases if base.op == "sym"]
    if not symbols or len(set(symbols)) < len(symbols) or any(not a.free for a in call.point):
        return False
    if any(arg.op not in ("sym", "pow") for arg in call.point) or call.name in unknowns(value):
        return False
    for entry in memory.functions.get(call.name, ()):
        known = application(entry.name)
        parameters = entry.value.free - entry.name.free
        if entry.live and known and known.point != call.point and name.free & parameters:
            return False
    return any(arg.name in value.free | _VARIABLES for arg in symbols)
