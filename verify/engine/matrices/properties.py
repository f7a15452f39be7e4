"""Finding the plain properties that an author left unsaid: symmetric, invertible, positive."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from verify.engine import proving
from verify.engine.options import Options
from verify.engine.question import Question
from verify.numeric import Agreement, examine
from verify.proof import Theorem, prove
from verify.terms import ONE, Term, member, node, rel, replaced, subterms, sym
from verify.terms.matrices import bare, leaves, matmul, sides, stated_property, transposed

_WORK = 4_000  # for each of the several proofs that a search tries


def search(question: Question, options: Options) -> tuple[list[Term], Theorem | None]:
    """The fewest conditions that give a proof; or else those that the values need."""
    conditions = [each for each in _customary(question) if each not in question.facts]
    conditions = [each for each in conditions if not _restates(question.claim, [each])]

    def fails(granted: list[Term]) -> bool:
        return proving.quick_example(question.given(granted), options) is not None

    def proof(granted: list[Term]) -> Theorem | None:
        result = prove(question.claim, (*question.facts, *granted), options.lemmas, _WORK)
        return result if isinstance(result, Theorem) else None

    if not fails(conditions):
        found = proof(conditions)
    else:
        cases = (x for x in _special_cases(question) if not _restates(question.claim, x))
        wider = (base + case for case in cases for base in ([], conditions))
        proofs = ((granted, proof(granted)) for granted in wider if not fails(granted))
        conditions, found = next((each for each in proofs if each[1]), (conditions, None))
        if not found:
            return conditions, None
    for condition in conditions[::-1]:
        rest = [other for other in conditions if other != condition]
        if fails(rest):
            continue
        if not found or (simpler := proof(rest)):
            conditions, found = rest, found and simpler
    return conditions, found


def _customary(question: Question) -> list[Term]:
    """The weakest come first, and are given up last."""
    claim = question.claim
    parts = list(subterms(claim))
    moving = {part.args[1] for part in parts if part.op == "gradient"}
    arrays = dict.fromkeys(part for part in parts if part.op == "array")
    skew = {x[0] for fact in question.facts if (x := stated_property(fact)) and "skew" in x[1]}
    squares = [each for each in arrays if len(set(sides(each))) == 1 and each not in skew]
    has_roots = any(
        (part.op == "fn" and part.name in ("log", "sqrt")) or part.op in ("power", "pow")
        for part in parts
        if part.op == "fn" or (part.args and part.args[-1].op != "num")
    )
    names = ["invertible"] * bool(question.premises or _has_equations(question)) + ["symmetric"]
    is_order = any(part.op == "rel" and part.name[0] in "<>" for part in parts)
    names += ["positive_definite"] * (has_roots or is_order or bool(moving & set(squares)))
    inside = {leaf for each in arrays for leaf in leaves(each)} | set(question.random)
    numbers = dict.fromkeys(x for x in leaves(claim) if x.op == "sym" and x.free <= claim.free)
    ends = (part.args[3] for part in parts if part.op == "sum")
    counts = dict.fromkeys(end for end in ends if end in numbers)
    densities = (x for x in parts if has_roots and x.op == "density" and x.free <= claim.free)
    numbers |= dict.fromkeys(densities)
    return [
        *(member(count, "N") for count in counts),
        *(rel(number, ">", 0) for number in numbers if number not in {*inside, *counts}),
        *(node("property", each, name=name) for name in names for each in squares),
    ]


def _has_equations(question: Question) -> bool:
    return any(fact.name == "=" for fact in question.facts)


def _special_cases(question: Question) -> Iterator[list[Term]]:
    """Stronger properties, each only where the product that it would simplify is written."""
    claim = question.claim
    parts = [part for side in claim.args for part in subterms(side)]
    words = [_letters(part) for part in parts if part.op in ("matmul", "power")]
    pairs = {pair for word in words for pair in pairwise(word)}
    cases = []
    for each in dict.fromkeys(part for part in parts if part.op == "array"):
        (rows, columns), flipped = sides(each), transposed(each)
        swaps = rows == columns and {flipped, node("inverse", each)} <= set(parts)
        is_paired = not pairs.isdisjoint([(flipped, each), (each, flipped)])
        is_inverted = node("inverse", matmul(flipped, each)) in parts  # Nobody inverts I.
        if columns != ONE and (swaps or is_paired) and not is_inverted:
            cases.append(rel(matmul(flipped, each), "=", node("identity", columns, columns)))
        if (each, each) in pairs:
            cases.append(node("property", each, name="idempotent"))
    yield from ([case] for case in cases)
    orthogonal = [case for case in cases if case.op == "rel"]
    yield from [orthogonal] if len(orthogonal) > 1 else ()


def _letters(term: Term) -> list[Term]:
    if term.op == "matmul":
        return [letter for factor in term.args for letter in _letters(factor)]
    if term.op == "transpose":
        return [transposed(letter) for letter in reversed(_letters(term.args[0]))]
    return [term.args[0]] * 2 if term.op == "power" else [term]


def _restates(claim: Term, case: list[Term]) -> bool:
    stated = stated_property(claim)
    return claim in case or bool(stated and stated in map(stated_property, case))


def may_be_a_number(question: Question) -> Term | None:
    """A capital that was only guessed to be a matrix, and that would do as a number."""
    guessed = question.sorts.guessed if question.sorts else ()
    arrays = dict.fromkeys(part for part in subterms(question.claim) if part.op == "array")
    squares = [each for each in arrays if len(set(sides(each))) == 1]
    for each in squares if len(guessed) < len(squares) else ():
        number = node("scale", sym(r"\mathrm{number}"), node("identity", *sides(each)))
        claim = replaced(question.claim, {each: number})
        if bare(each) in guessed and isinstance(examine(claim, question.facts), Agreement):
            return bare(each)
    return None
