"""From a claim and its facts to the likeliest sorts under which every shape fits."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from verify.sorts import evidence as known
from verify.sorts import normal
from verify.sorts.complexes import complex_entries, with_adjoints, with_complexes
from verify.sorts.errors import NotUnderstood, ShapeError, SortError
from verify.sorts.evidence import FAR_FETCHED, LEAVES, Evidence, Key, Kind, is_declaration, key
from verify.sorts.shapes import Checker, Fault, whole_names
from verify.terms import BINDERS, ONE, Term, node, subterms, sym, transform, unknowns
from verify.terms.complexes import (
    UNIT,
    declared_unit,
    is_over_complexes,
    mentions_complex,
    says_complex,
)
from verify.terms.matrices import READ_OPS, Shape, has_matrices, sides
from verify.terms.text import to_text
from verify.terms.walk import subject_names

MOST_CHOICES = 24
_CHOICES_FOR_A_FACT = 5
FAULT_COST = 3

_SIGNALS = READ_OPS | {"matrices", "vectors", "property", "opaque", "convention"}
_MARKED = re.compile(r"([^_]+)\^\{?(?:[-+*]|\\dagger|\\ast|\\star)\}?")
_UNUSED = "facts about matrices may bear on it"


Changes = dict[Key, tuple[int, Kind]]  # from the likeliest kinds, each with its cost


class Sorted(NamedTuple):
    """A claim and its facts, rewritten as `verify.terms.matrices` describes.

    Declarations of shape are spent. `z ∈ ℂ` stays, and a declared unit is the constant i.
    """

    claim: Term
    facts: tuple[Term, ...]
    is_complex: bool = False
    doubt: str = ""  # why a counterexample would not be believed
    guessed: tuple[Term, ...] = ()  # symbols that are matrices only by the case of their letters
    unnamed: tuple[Term, ...] = ()  # the sizes that nothing names

    @property
    def has_matrices(self) -> bool:
        return has_matrices(self.claim)


def infer(
    claim: Term, facts: Sequence[Term], unfold: Callable[[Term], Term] | None = None
) -> Sorted:
    """Raises a `SortError` if no sorts fit. `unfold` gives what a defined symbol stands for."""
    if not speaks_of_sorts(claim) and not any(map(speaks_of_sorts, facts)):
        return Sorted(claim, tuple(facts))
    facts, doubt = _understood(claim, facts)
    claim, facts = _with_unit(claim, facts)
    (claim, *facts), unsure = with_adjoints([claim, *facts])
    doubt = doubt or unsure
    found = _with_matrices(claim, facts, unfold)
    if not found.has_matrices and (entries := complex_entries([found.claim, *found.facts], facts)):
        doubt = doubt or (_UNUSED if any(fact.op == "property" for fact in facts) else "")
        facts = [*facts, *entries]
    names = {name for term in (found.claim, *found.facts) for name in subject_names(term)}
    facts = [*found.facts, *(f for f in facts if says_complex(f) and _subjects(f) & names)]
    claim, doubt = found.claim, found.doubt or doubt
    if is_over_complexes(claim, facts) and not found.has_matrices:
        claim, facts, unsure = with_complexes(claim, facts)
        doubt = doubt or unsure
    is_complex = is_over_complexes(claim, facts) or any(map(_has_complex_array, (claim, *facts)))
    return found._replace(claim=claim, facts=tuple(facts), is_complex=is_complex, doubt=doubt)


def retyped(claim: Term, model: Term) -> Term:
    """An edit of a claim, under the sorts and sizes that were inferred for that one."""
    arrays = {key(part.args[0]): part for part in subterms(model) if part.op == "array"}
    leaves = (part for part in subterms(claim) if part.op in LEAVES)
    kinds = {key(x): Kind.IDENTITY for x in leaves if known.identity_size(x) is not None}
    kinds |= dict.fromkeys(arrays, Kind.MATRIX)
    shapes = {each: sides(array) for each, array in arrays.items()}
    complexes = frozenset(each for each, array in arrays.items() if array.name == "C")
    checker = Checker(Evidence({}, shapes, complexes, frozenset()), kinds, "", _bare((claim,)))
    typed = checker.typed(claim)
    if checker.faults:
        raise SortError(checker.faults[0].problem)
    return checker.finished([typed])[0]


def constant_matrices(terms: Sequence[Term]) -> frozenset[str]:
    """The names, such as I, that need no definition among these terms."""
    if not any(map(speaks_of_sorts, terms)):
        return frozenset()
    leaves = (part for term in terms for part in subterms(term) if part.op in LEAVES)
    return frozenset(
        x.name for x in leaves if known.identity_size(x) is not None or known.constant_entry(x)
    )


@lru_cache(maxsize=4096)
def speaks_of_sorts(term: Term) -> bool:
    """All that a claim about real numbers pays."""
    for part in subterms(term):
        if part.op in _SIGNALS or known.is_bold(part.name) or part.name == "nabla":
            return True
    return mentions_complex(term) or declared_unit(term) is not None


def _understood(claim: Term, facts: Sequence[Term]) -> tuple[list[Term], str]:
    """The facts that mention nothing opaque, and a doubt if there were others."""
    subjects = [arg for fact in facts if fact.op == "opaque" for arg in fact.args]
    opaque = {name for subject in subjects for name in _subjects(subject)}
    if blocked := sorted(unknowns(claim) & opaque):
        raise NotUnderstood(f"what was said of {to_text(sym(blocked[0]))} was not understood")
    stated = [fact for fact in facts if fact.op != "opaque"]
    kept = [fact for fact in stated if unknowns(fact).isdisjoint(opaque)]
    return kept, "a fact that bears on it was not understood" if kept != stated else ""


def _subjects(term: Term) -> frozenset[str]:
    """What a term is about: its symbols, families and functions, but not their indices."""
    if term.op in LEAVES:
        return frozenset((term.name,))
    return frozenset().union(*map(_subjects, term.args))


def _bearing_on(claim: Term, facts: list[Term], declarations: list[Term]) -> list[Term]:
    """Two matrices that only share a size have nothing to do with each other."""
    sizes = frozenset().union(*(fact.args[-1].free for fact in declarations if fact.op == "rel"))
    if not sizes:
        return facts
    names, kept = set(unknowns(claim) - sizes), set()
    while more := [f for f in facts if f not in kept and not names.isdisjoint(_subjects(f))]:
        kept.update(more)
        names.update(*(_subjects(fact) - sizes for fact in more))
    return [fact for fact in facts if fact in kept or _subjects(fact) <= sizes]


def _with_unit(claim: Term, facts: list[Term]) -> tuple[Term, list[Term]]:
    units = {unit for fact in facts if (unit := declared_unit(fact))}
    if len(units - {UNIT}) > 1:
        raise SortError("two letters are declared to be the imaginary unit")

    def change(term: Term) -> Term:
        if term in units:
            return Term(UNIT.op, name=UNIT.name, span=term.span, style=term.name)
        if term.op == "index" or not term.args:
            return term
        if term.op in BINDERS and term.args[1] in units:
            return term.with_args([*term.args[:2], *map(change, term.args[2:])])
        return term.with_args(map(change, term.args))

    if not units:
        return claim, facts
    return change(claim), [change(fact) for fact in facts if not declared_unit(fact)]


def _has_complex_array(term: Term) -> bool:
    return any((part.op, part.name) == ("array", "C") for part in subterms(term))


def _with_matrices(claim: Term, facts: list[Term], unfold: Callable[[Term], Term] | None) -> Sorted:
    declarations = [fact for fact in facts if is_declaration(fact)]
    arrays = {key(f.args[0]) for f in declarations if f.args[-1].op != "set"}
    layout = next((fact.name for fact in facts if fact.op == "convention"), "")
    stated = [fact for fact in facts if fact.op != "convention" and not is_declaration(fact)]
    stated = _bearing_on(claim, stated, declarations)

    def is_of_vectors(part: Term) -> bool:
        return normal.is_density(part) and any(map(calculates, part.args))

    def calculates(term: Term) -> bool:
        return any(
            part.op in READ_OPS or key(part) in arrays or _is_bold_operand(part)
            for part in known.operands(term)
        ) or any(part.name == "nabla" or is_of_vectors(part) for part in subterms(term))

    plain = tuple(fact for fact in stated if not calculates(fact))
    if not calculates(claim) and len(plain) == len(stated):
        return Sorted(claim, plain)
    # A defined matrix leaves its declaration behind, as a constraint on what it stands for.
    stated += [f for f in declarations if f.op == "property" or _constrains_a_shape(f)]
    if unfold:
        claim = _with_defined_entries(claim, unfold)
    about_numbers = Sorted(claim, plain, doubt=_UNUSED)
    found = _remembered(claim, tuple(stated), tuple(declarations), layout)
    if isinstance(found, SortError):
        if calculates(claim):
            raise found.with_traceback(None)
        return about_numbers
    return found if calculates(claim) or _needs_shapes(found.claim) else about_numbers


def _is_bold_operand(leaf: Term) -> bool:
    is_operator = leaf.op == "call" and known.letter_of(leaf.name).isupper()
    return known.is_bold(leaf.name) and not is_operator


def _needs_shapes(typed: Term) -> bool:
    if typed.op in known.PASSES_ON:
        return False
    return typed.op == "array" or any(map(_needs_shapes, typed.args))


def _constrains_a_shape(fact: Term) -> bool:
    return fact.args[0].op not in LEAVES and fact.args[-1].op == "matrices"


def _with_defined_entries(claim: Term, unfold: Callable[[Term], Term]) -> Term:
    def change(part: Term) -> Term:
        for name in whole_names(part.name, len(part.args)) if part.op == "index" else ():
            whole = unfold(sym(name))
            if whole != sym(name) and speaks_of_sorts(whole):
                return node("entry", whole, *part.args)
        return part

    return transform(claim, change)


class _Choice(NamedTuple):
    checker: Checker
    typed: list[Term]
    changes: Changes


def _fitted(claim: Term, facts: list[Term], evidence: Evidence, layout: str) -> _Choice:
    """The claim chooses first. A fact that fits under no nearby choice is left out."""
    bare = _bare((claim, *facts))
    choice = _best([claim], evidence, layout, bare, {}, MOST_CHOICES)
    fitting = [claim]
    for fact in () if choice.checker.faults else facts:
        checker = choice.checker.copy()
        wider = _Choice(checker, [*choice.typed, checker.typed(fact)], choice.changes)
        if checker.faults and any(
            evidence.options.get(x, ())[1:] for x in _involved(checker.faults[0])
        ):
            terms = [*fitting, fact]
            wider = _best(terms, evidence, layout, bare, choice.changes, _CHOICES_FOR_A_FACT)
        if not wider.checker.faults:
            choice, fitting = wider, [*fitting, fact]
    return choice


@lru_cache(maxsize=64)
def _remembered(
    claim: Term, facts: tuple[Term, ...], declarations: tuple[Term, ...], layout: str
) -> Sorted | SortError:
    try:
        return _solved(claim, list(facts), list(declarations), layout)
    except SortError as error:
        return error


def _solved(claim: Term, facts: list[Term], declarations: list[Term], layout: str) -> Sorted:
    evidence = known.gather([claim, *facts], declarations)
    choice = _fitted(claim, facts, evidence, layout)
    doubts = ["a fact that bears on it was not understood"] * (len(choice.typed) <= len(facts))
    checker = choice.checker
    if checker.faults:
        raise _error(checker, checker.faults[0])
    typed, *rest = checker.finished(choice.typed)
    doubts += checker.doubts
    if not has_matrices(typed) and any(map(has_matrices, rest)):
        rest = [fact for fact in rest if not has_matrices(fact)]
        doubts.append(_UNUSED)
    for (_, name), (cost, _) in choice.changes.items():
        if cost >= FAR_FETCHED:
            doubts.append(f"it is not clear what sort of thing {to_text(sym(name))} is")
    arrays = {key(part.args[0]): part.args[0] for part in subterms(typed) if part.op == "array"}
    entries = (part for part in subterms(typed) if part.op == "entry")
    numbered = (x.args[0] for x in entries if any(i.op == "num" and i != ONE for i in x.args[1:]))
    if any(size in checker.sizes.unnamed for whole in numbered for size in sides(whole)):
        doubts.append("it may be meant for one size, which is not stated")
    doubts += _namesakes(typed, arrays, checker)
    return Sorted(
        typed,
        tuple(fact for fact in rest if fact.op == "property" or not is_declaration(fact)),
        doubt=next(iter(doubts), ""),
        guessed=tuple(leaf for each, leaf in arrays.items() if each in evidence.guessed),
        unnamed=tuple(checker.sizes.unnamed),
    )


def _namesakes(typed: Term, arrays: dict[Key, Term], checker: Checker) -> Iterator[str]:
    """x_i may be a row of X, and y_n an entry of a y that has some accent."""
    for _, name in arrays:
        marked = _MARKED.fullmatch(name)
        if marked and known.is_capital(name) and ("sym", marked[1]) in arrays:
            yield f"{to_text(sym(name))} may be an adjoint or a generalised inverse"
    wholes = {known.letter_of(name).lower(): name for op, name in arrays if op == "sym"}
    shapes = {key(part.args[0]): sides(part) for part in subterms(typed) if part.op == "array"}
    for part in subterms(typed):
        is_member = part.op == "index" or (part.op == "sym" and "_" in part.name)
        whole = wholes.get(known.letter_of(part.name).lower()) if is_member else None
        if whole and "_" not in whole and key(part) not in checker.entries:
            is_as_large = shapes.get(key(part)) == shapes["sym", whole]  # as x_k and x* are
            if not is_as_large and (key(part) not in checker.evidence.shapes or part.op == "index"):
                yield f"{to_text(part)} may be a part of {to_text(sym(whole))}"


@lru_cache(maxsize=64)
def _bare(terms: tuple[Term, ...]) -> frozenset[str]:
    """The symbols that are more than the whole exponent of something."""

    def names(term: Term) -> frozenset[str]:
        if term.op == "pow" and term.args[1].op == "sym" and term.args[0].op != "const":
            return names(term.args[0])
        return term.free if term.op == "sym" else frozenset().union(*map(names, term.args))

    return frozenset().union(*map(names, terms))


def _best(
    terms: list[Term],
    evidence: Evidence,
    layout: str,
    bare: frozenset[str],
    start: Changes,
    most: int,
) -> _Choice:
    """The cheapest choice with no fault, changing only symbols that a fault involves.

    If there is none, the one with the fewest faults.
    """
    order = count()
    waiting: list[tuple[int, int, Changes]] = [(0, next(order), start)]
    seen: set[frozenset[tuple[Key, tuple[int, Kind]]]] = set()
    ranked: list[tuple[int, int, _Choice]] = []
    while waiting and len(ranked) < most:
        changes = heapq.heappop(waiting)[2]
        kinds = {x: changes.get(x, options[0])[1] for x, options in evidence.options.items()}
        checker = Checker(evidence, kinds, layout, bare)
        choice = _Choice(checker, [checker.typed(term) for term in terms], changes)
        if not (faults := choice.checker.faults):
            return choice
        score = sum(cost for cost, _ in choice.changes.values()) + FAULT_COST * len(faults)
        ranked.append((score, next(order), choice))
        for each in _involved(faults[0]):
            for option in evidence.options.get(each, ())[1:] if each not in choice.changes else ():
                changes = {**choice.changes, each: option}
                if (items := frozenset(changes.items())) not in seen:
                    seen.add(items)
                    heapq.heappush(waiting, (score + option[0] - FAULT_COST, next(order), changes))
    return min(ranked)[2]


def _involved(fault: Fault) -> list[Key]:
    leaves = (part for written in fault.parts for part in subterms(written) if part.op in LEAVES)
    return list(dict.fromkeys(map(key, leaves)))


def _error(checker: Checker, fault: Fault) -> SortError:
    if not fault.shapes:
        return SortError(f"{fault.problem}: {_shown(fault.parts[0])}")
    shapes = tuple(
        shape and (checker.sizes.resolved(shape[0]), checker.sizes.resolved(shape[1]))
        for shape in fault.shapes
    )
    pairs = zip(fault.parts, shapes, strict=True)
    described = " and ".join(f"{_shown(part)} is {_described(shape)}" for part, shape in pairs)
    certain = (checker.evidence.guessed | checker.evidence.unsure).isdisjoint(_involved(fault))
    return ShapeError(f"{described}, so {fault.problem}", shapes, certain)


def _shown(term: Term) -> str:
    text = to_text(term)
    return text if len(text) <= 40 else text[:39] + "…"


def _described(shape: Shape | None) -> str:
    if shape is None:
        return "a number"
    sizes = ["?" if any(p.op == "hole" for p in subterms(s)) else to_text(s) for s in shape]
    plain = {("?", "1"): "a column", ("1", "?"): "a row", ("?", "?"): "a matrix"}
    return plain.get((sizes[0], sizes[1]), " × ".join(sizes))
