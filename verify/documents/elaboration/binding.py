"""What a chain adds to the symbol table: conditions, definitions and equations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.documents.elaboration.functions import application
from verify.documents.elaboration.names import (
    defined_by,
    estimated,
    function_of,
    generalised,
    has_parameters,
    is_name,
    mentions,
)
from verify.documents.elaboration.recurrences import is_a_recurrence
from verify.documents.elaboration.scopes import Scope
from verify.documents.elaboration.symbols import Binding, Calculation, SymbolTable
from verify.documents.rows import Chain, Side
from verify.reading import split
from verify.results import Fact
from verify.sorts import is_bold
from verify.terms import (
    INFINITY,
    ORDERS,
    ZERO,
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
_NAMED_SETS = ("sym", "call", "index")
_GROUP = re.compile(r"(?:G|(?:\\mathrm\{)?(?:GL|SL|SO|SU)\}?)(?:_.*)?")


def bind_conditions(
    chain: Chain, table: SymbolTable, scope: Scope, sentence: int, *, stipulated: bool
) -> list[Binding]:
    """Unless it is laid down, only a bound on a symbol is taken for a fact."""
    if not chain.listed and any(link.sign == "=" for link in chain.links):
        return []
    whole = chain.whole.term
    parts = list(map(_of_a_group, conjuncts(whole))) if whole else _not_understood(chain)
    bindings = [
        Binding(Fact(part, chain.whole.line), scope, chain, table.position, sentence)
        for part in parts
        if _is_condition(part, stipulated)
    ]
    for binding in bindings:
        table.assume(binding)
    if not bindings:
        note_inequality(chain, table, scope)
        _note_restriction(chain, table, scope)
    return bindings


def _of_a_group(condition: Term) -> Term:
    """The members of a group need not commute, so they are no numbers."""
    is_member = condition.name == "in" and condition.args[1].op in _NAMED_SETS
    if is_member and _GROUP.fullmatch(condition.args[1].name):
        return node("opaque", condition.args[0])
    return condition


def listed_names(side: Side) -> list[Term]:
    """The items of `a, b, c`, if each is a symbol or a member of a family."""
    pieces = split(side.formula.text) if side.end - side.start < 200 else ()
    items = [
        replace(side, start=piece.start, end=piece.end).term
        for piece in pieces
        if piece.kind == "math" and side.start <= piece.start < side.end
        if "dots" not in piece.text
    ]
    names = [term for term in items if term and term.op != "call" and is_name(term)]
    return names if len(names) == len(items) else []


def _not_understood(chain: Chain) -> list[Term]:
    """A member of a set that we cannot read may be anything, and not a number."""
    is_declaration = chain.links[0].sign == "in" and chain.sides[1].error
    lists_values = chain.sides[1].text.lstrip().startswith((r"\{", r"\left\{", "{", "[", "("))
    if not is_declaration or lists_values:
        return []
    # Bold type says what it is, whichever set it is in.
    return [node("opaque", name) for name in listed_names(chain.sides[0]) if not is_bold(name.name)]


def _note_restriction(chain: Chain, table: SymbolTable, scope: Scope) -> None:
    """What could not be made a fact may still be why a step holds."""
    for name in listed_names(chain.sides[0]):
        table.restricted[name.name] = table.bind(Fact(node("opaque", name)), scope, chain)


def note_inequality(chain: Chain, table: SymbolTable, scope: Scope) -> None:
    stated = chain.relation(0) if len(chain.links) == 1 else None
    if stated and stated.name in ORDERS and unknowns(stated):
        table.inequalities.append(table.bind(Fact(stated, chain.links[0].line), scope, chain))


def _is_condition(term: Term, stipulated: bool) -> bool:
    if term.op != "rel":
        return term.op not in ("or", "implies", "iff")
    if term.name not in _CONDITIONS or INFINITY in term.args or not unknowns(term):
        return False
    if term.name == "in" and term.args[1].op in _NAMED_SETS:
        return False
    subjects = term.args[:1] if term.name in ("in", "~") else term.args
    if term.name == "~" and subjects[0].op in ("given", "joint"):
        return True
    if any(side.op in ("sym", "index") for side in subjects):
        return stipulated or len(subjects) == 1 or not term.args[0].free & term.args[1].free
    squared = any(side.op == "pow" and is_name(side) for side in subjects)
    return (stipulated or squared) and term.name not in ("in", "~")


def bind_equalities(
    chain: Chain, table: SymbolTable, scope: Scope, guards: Sequence[Term] = (), *, general: bool
) -> list[Binding]:
    """Each name in a chain of equalities stands for its last value, which equals its first."""
    count = next((at for at, link in enumerate(chain.links) if link.sign != "="), len(chain.links))
    sides = chain.sides[: count + 1]
    if len(sides) < 2:
        return []
    terms = [(side, side.term) for side in sides if side.term]
    head = sides[0].term
    bindings = _bindings(chain, terms, table, scope, guards) if len(terms) > 1 else []
    if len(terms) == 1:
        _forget(terms[0][1], chain, table, scope)
    if not (head and _is_root(head, sides[1].term, table)):
        learnt = bindings[-1].fact if bindings else None
        is_its_own = learnt and learnt.term.args[0] == head
        table.calculations[sides[0].key].append(
            Calculation(sides, scope, table.position, general, learnt if is_its_own else None)
        )
    return bindings


def _bindings(
    chain: Chain,
    terms: list[tuple[Side, Term]],
    table: SymbolTable,
    scope: Scope,
    guards: Sequence[Term],
) -> list[Binding]:
    values = [pair for pair in terms if not is_name(pair[1]) or _is_reached(pair[1], terms)]
    symbols = [pair for pair in terms[1:] if pair[1].op in ("sym", "pow")]
    last, value = (values or symbols or terms)[-1]
    names = [term for _, term in terms if is_name(term) and term != value]
    # In f'(x) = 2x - 2 = 0, the 0 is no formula for f'.
    formula = values[-2][1] if value == ZERO and len(values) > 1 else value
    bindings = [
        _define(
            name, formula if function_of(name) else value, last.line, chain, table, scope, guards
        )
        for name in names
    ]
    first = values[0][1] if values else value
    for binding in bindings if first != value else ():
        if binding.name.op in ("sym", "index") and binding.key not in mentions(first):
            binding.outset = replace(binding.fact, term=rel(binding.name, "=", first))
    # Two sides that each equal an antiderivative may still differ by a constant.
    through = any(contains(term, "antiderivative") for _, term in values[1:])
    is_loose = through and not contains(first, "antiderivative")
    if first != value and chain.sides[0].term not in names and not is_loose:
        bindings.append(table.bind(Fact(rel(first, "=", value), last.line), scope, chain))
        bindings[-1].constrains = len(chain.links) == 1 or not unknowns(first)
        table.equate(bindings[-1])
    return bindings


def _forget(name: Term, chain: Chain, table: SymbolTable, scope: Scope) -> None:
    """A definition that was not read still ends the one before it."""
    if is_name(name):
        for old in table.definitions.get(defined_by(name), ()) if name.op == "sym" else ():
            old.hidden_by = scope
        table.restricted[name.name] = table.bind(Fact(node("opaque", name)), scope, chain)


def _is_reached(name: Term, terms: list[tuple[Side, Term]]) -> bool:
    """Whether a symbol at the end of a calculation is its result, not a new name for it."""
    earlier = (term for _, term in terms[1:-1])
    key = function_of(name) or defined_by(name)
    return name is terms[-1][1] and any(key in mentions(term) for term in earlier)


def _is_root(name: Term, value: Term | None, table: SymbolTable) -> bool:
    """`f'(x) = 0` of a known function seeks an x, and says nothing new of f."""
    call = application(name)
    if not call or value is None or unknowns(value) or not name.free:
        return False
    known = any(binding.in_scope for binding in table.functions.get(call.name, ()))
    return known and not contains(value, "integral")


def _define(
    name: Term,
    value: Term,
    line: int,
    chain: Chain,
    table: SymbolTable,
    scope: Scope,
    guards: Sequence[Term],
) -> Binding:
    name, value = generalised(name, value)
    call = application(name)
    root = chain.sides[1].term if name is chain.sides[0].term else value
    letter = name.args[0] if name.op == "pow" else name
    if name in mentions(value) or (letter.op == "sym" and letter.name in value.free):
        root = None
    if (root is None and chain.sides[1].term) or _is_root(name, root, table):
        binding = table.bind(
            Fact(rel(name, "=", root or value), line, particular=True), scope, chain
        )
        binding.constrains = True
        table.equate(binding)
        for old in table.definitions.get(name.name, ()) if name.op == "sym" else ():
            old.hidden_by = scope  # It may be an update, as x = x + 1 is.
        return binding
    particular = bool(call or name.op == "index") and not _is_general(name, value, table)
    particular = particular or bool(call and _is_met_at_a_point(name, value, chain))
    variables = name.free if call and len(call.point) == 1 else name.free & _VARIABLES
    limits = [guard for guard in guards if call and guard.free & variables]
    if limits and not particular:
        value = node("cases", value, limits[0] if len(limits) == 1 else node("and", *limits))
    binding = table.bind(Fact(rel(name, "=", value), line, particular=particular), scope, chain)
    if name.op not in ("derivative", "div"):
        table.definitions[binding.key].append(binding)
    if name.op == "sym" and estimated(name.name) != name.name and unknowns(value):
        table.likely_values[estimated(name.name)] = binding
    if is_a_recurrence(name, value):
        table.recurrences[name.name].append(binding)
    if function := function_of(name):
        table.functions[function].append(binding)
    return binding


def _is_met_at_a_point(name: Term, value: Term, chain: Chain) -> bool:
    """In the text, f(x) = 0, f(x) = g(x) and f(a) = a usually single out an x or an a."""
    is_alike = value.op == "call" and value.args == name.args
    is_fixed = name.args == (value,) and value.name not in _VARIABLES
    is_inline = len(chain.links) == 1 and not chain.links[0].formula.display
    return is_inline and not chain.links[0].defines and (value == ZERO or is_alike or is_fixed)


def _is_general(name: Term, value: Term, table: SymbolTable) -> bool:
    """Whether `f(x) = ...` speaks of every x, as `F(m) = 1/2` does not."""
    call = application(name)
    if not call:
        return has_parameters(name)
    if is_unknown_moment(name) or (
        call.name.partition("|")[0] in ("p", r"\mathrm{p}") and "|" in call.name
    ):
        return False
    bases = (arg.args[0] if arg.op == "pow" and is_name(arg) else arg for arg in call.point)
    symbols = [base for base in bases if base.op == "sym"]
    if len(set(symbols)) < len(call.point) or call.name in unknowns(value):
        return False
    for binding in table.functions.get(call.name, ()):
        known = application(binding.name)
        parameters = binding.value.free - binding.name.free
        if binding.in_scope and known and known.point != call.point and name.free & parameters:
            return False
    return any(arg.name in value.free | _VARIABLES for arg in symbols)
