"""Index notation: sums with no range, Kronecker's δ, and derivatives by one element of a family.

Letters that index the same place of a family, or are compared, share one range. It is the range
that some sum gives them, or else runs from 1 to a number of terms about which nothing is known.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Unclear
from verify.engine.implication import follows
from verify.results import Code
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ONE,
    ORDERS,
    WHOLE_RANGE,
    ZERO,
    Term,
    contains,
    fresh,
    member,
    node,
    product,
    rel,
    substitute,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.alphabet import SLOT
from verify.terms.analysis.nodes import kinds_in, only_where
from verify.terms.text import to_text

_TERMS = r"\mathrm{terms}"
_DELTA = r"\delta"
_COUNTS = frozenset("nNmMKTdDLJ")
_INDEX_LETTERS = frozenset("ijkl")
_OF_THE_WHOLE = ("bar", "overline", "mathbf", "boldsymbol", "vec")
_UNSTATED = "it may depend on a range that is not stated"


def counted(found: Lowered) -> Lowered:
    if contains(found.claim, "derivative", "by_element"):
        _refuse_hidden_elements(found.claim)
    if not _uses_indices(found.claim) and not any(map(_uses_indices, found.facts)):
        return found
    terms = [found.claim, *found.facts]
    if not any(_DELTA in unknowns(fact) for fact in found.facts):
        terms[0] = transform(terms[0], _as_kronecker_delta)
    terms[0] = transform(terms[0], _as_directional_derivative)
    facts, conditions = list(found.facts), list(found.conditions)
    for letters in _sharing_a_range(terms):
        sums = [p for t in terms for p in subterms(t) if _is_counted(p, letters)]
        unstated = [each for each in sums if each.args[2] == WHOLE_RANGE]
        stated = {each.args[2:] for each in sums if _is_whole_range(each, letters)}
        if not all(_only_indexes(each.args[0], each.args[1].name) for each in unstated):
            continue
        if len(stated) > 1 or not (stated or unstated):
            continue
        if unstated and (stated or _hangs_on_its_length(terms, unstated, letters)):
            found = found.doubting(_UNSTATED)
        taken = frozenset().union(*map(unknowns, terms))
        first, last = stated.pop() if stated else (ONE, fresh(_TERMS, taken))
        terms = [transform(term, partial(_with_ends, unstated, first, last)) for term in terms]
        free = [sym(name) for name in sorted(terms[0].free & letters - last.free)]
        indices = [letter for letter in free if _is_an_index(letter, found.claim)]
        for letter in (x for x in free if x not in indices and _is_equated(x, found.claim)):
            found = found.doubting(f"{to_text(letter)} may be an index")
        for need in _range_facts(indices, first, last):
            if _is_a_further_condition(need, terms[0], found.facts, letters):
                conditions.append(need)
            terms.append(need)
        facts = terms[1:]
    return found._replace(claim=terms[0], facts=tuple(facts), conditions=tuple(conditions))


def with_shared_ranges(claim: Term) -> Term:
    """With the range that a sum which has none will take from another."""
    if not (contains(claim, "sum_over", "prod_over") and contains(claim, "sum", "prod")):
        return claim
    for letters in _sharing_a_range([claim]):
        sums = [part for part in subterms(claim) if _is_counted(part, letters)]
        if len(stated := {each.args[2:] for each in sums if _is_whole_range(each, letters)}) == 1:
            unstated = [each for each in sums if each.args[2] == WHOLE_RANGE]
            claim = transform(claim, partial(_with_ends, unstated, *stated.pop()))
    return claim


def _is_a_further_condition(
    need: Term, claim: Term, facts: Sequence[Term], letters: set[str]
) -> bool:
    """The j of δ_kj is put in the range of k. That is to be said if j has a range of its own."""
    letter = need.args[0]
    own = [fact for fact in facts if fact.op == "rel" and letter in fact.args]
    if any(letter in _indices_of(part) for part in subterms(claim)):
        own = [fact for fact in own if _is_rival_bound(fact, need, letters)]
    return _TERMS not in need.free and bool(own) and not follows(need, facts)


def _is_rival_bound(fact: Term, need: Term, letters: set[str]) -> bool:
    """Whether it says how far the index goes on the side of the need. i < j does not."""
    if need.name not in ORDERS or fact.name not in ORDERS:
        return need.name in ORDERS and fact.name == "in"
    is_first = fact.args[0] == need.args[0]
    is_same_side = (fact.name[0] == need.name[0]) == is_first
    return is_same_side and fact.args[is_first].free.isdisjoint(letters - need.args[1].free)


def _refuse_hidden_elements(claim: Term) -> None:
    """x̄, x₍₁₎ and a bold x move with x_j, and nothing has said how."""
    for part in subterms(claim):
        if part.op == "by_element" or part.style == "element":
            body, element = part.args[0], part.args[-1]
            wholes = (rf"\{mark}{{{element.name}}}" for mark in _OF_THE_WHOLE)
            marks = (*wholes, f"{element.name}_{{(")
            for name in sorted(name for name in body.free if name.startswith(marks))[:1]:
                message = f"it is not known how {to_text(sym(name))} depends on {to_text(element)}"
                raise Unclear(message, Code.MISSING_FACT)


@lru_cache(maxsize=4096)
def _uses_indices(term: Term) -> bool:
    kinds = kinds_in(term)
    has_delta = "index" in kinds and _DELTA in unknowns(term)
    return has_delta or "range" in kinds or "by_element" in kinds or {"sum", "!=", "index"} <= kinds


def _as_kronecker_delta(part: Term) -> Term:
    is_delta = part.op == "index" and part.name == _DELTA and len(part.args) == 2
    return _delta(*part.args) if is_delta else part


def _delta(first: Term, second: Term) -> Term:
    return only_where(ONE, rel(first, "=", second))


def _as_directional_derivative(part: Term) -> Term:
    """∂/∂z_j is d/dt at 0, with each z_k moved by t·δ_kj."""
    if part.op != "by_element":
        return part
    body, element = part.args
    if not any(_is_sibling(each, element) for each in subterms(body)):
        message = f"it is not known how {to_text(body)} depends on {to_text(element)}"
        raise Unclear(message, Code.MISSING_FACT)
    if any(each.op == "sym" and each.name == element.name for each in subterms(body)):
        raise Unclear(f"{to_text(sym(element.name))} stands for a whole family", Code.UNSUPPORTED)
    step = fresh("h", {each.name for each in subterms(part)})
    return node("derivative", _moved(body, element, step), step, ZERO)


def _is_sibling(part: Term, element: Term) -> bool:
    return (part.op, part.name, len(part.args)) == ("index", element.name, len(element.args))


def _moved(term: Term, element: Term, step: Term) -> Term:
    if _is_sibling(term, element):
        pairs = zip(term.args, element.args, strict=True)
        return term + product([step, *(_delta(k, j) for k, j in pairs if k != j)])
    if term.op in BINDERS and term.args[1].name in element.free:
        other = fresh(term.args[1].name, term.args[0].free | element.free)
        body = substitute(term.args[0], {term.args[1].name: other})
        term = term.with_args([body, other, *term.args[2:]])
    return term.with_args(_moved(arg, element, step) for arg in term.args)


def _indices_of(part: Term) -> tuple[Term, ...]:
    if part.op == "call":
        return part.args[: part.name.count(SLOT)]
    return part.args if part.op == "index" else ()


def _sharing_a_range(terms: Sequence[Term]) -> list[set[str]]:
    """The index letters, in groups. The letter of a fact on every index is in none."""
    places: dict[object, set[str]] = defaultdict(set)
    events = _events_in(terms[0])
    for term in terms:
        general = term.free if term is not terms[0] else frozenset()
        for part in subterms(term):
            for place, index in enumerate(_indices_of(part)):
                if index.op == "sym" and index.name not in general:
                    places[part.name, place].add(index.name)
            if _compares_letters(part) and term is terms[0] and part not in (term, *events):
                places[part] = set(part.free)
    groups: list[set[str]] = []
    for letters in places.values():
        joined = letters.union(*(group for group in groups if group & letters))
        groups = [*(group for group in groups if not group & letters), joined]
    return groups


def _compares_letters(part: Term) -> bool:
    return part.op == "rel" and all(side.op == "sym" for side in part.args)


def _events_in(term: Term) -> list[Term]:
    """The X of Pr(X = k) or E[Y | X = k] is no index, and has a range of its own."""
    moments = [part for part in subterms(term) if part.op == "prob"]
    moments += [x for part in subterms(term) if part.op == "given" for x in part.args[1:]]
    return [part for moment in moments for part in subterms(moment) if _compares_letters(part)]


def _is_counted(part: Term, letters: set[str]) -> bool:
    return part.op in ("sum", "prod", "sum_over", "prod_over") and part.args[1].name in letters


def _is_whole_range(total: Term, letters: set[str]) -> bool:
    """From 0 or 1 to an end, and not a part such as 2 to n, 1 to n − 1 or 1 to i."""
    if len(total.args) != 4 or total.args[3].free & letters:
        return False
    return total.args[2] == ZERO or (total.args[2] == ONE and not total.args[3].args)


def _only_indexes(term: Term, letter: str) -> bool:
    """Whether the letter is never used as a number, so that it is no matter where it starts."""
    if letter not in term.free or _compares_letters(term):
        return True
    if term.op in ("prob", "given") and any(letter in event.free for event in _events_in(term)):
        return False
    indices = _indices_of(term)
    if term.op == "sym" or any(letter in index.free for index in indices if index.op != "sym"):
        return False
    return all(_only_indexes(arg, letter) for arg in term.args[len(indices) :])


def _hangs_on_its_length(terms: Sequence[Term], sums: Iterable[Term], letters: set[str]) -> bool:
    """Whether the author may count on how many terms there are, or on which is the first."""
    claim, has_equations = terms[0], any(fact.name == "=" for fact in terms[1:])
    elements = [part for part in subterms(claim) if part.op == "index"]
    families = {part.name for part in elements if part.free & letters}
    is_numbered = any(
        part.name in families and any(arg.op != "sym" for arg in part.args) for part in elements
    )
    has_constant = any(_has_constant_part(each.args[0], each.args[1].name) for each in sums)
    # The N of a mean 1/N Σ that is only copied along does not have to be the count.
    is_algebra = claim.name == "=" and not contains(claim, *MOMENTS) and not has_equations
    copied = claim.args[0].free & claim.args[-1].free if is_algebra else frozenset()
    return bool(claim.free & _COUNTS - copied) or is_numbered or has_constant


def _has_constant_part(body: Term, letter: str) -> bool:
    if letter not in body.free:
        return True
    parts = (_has_constant_part(arg, letter) for arg in body.args)
    if body.op in ("add", "neg"):
        return any(parts)
    if body.op == "pow" and body.args[1].op == "num":
        return next(parts)
    if body.op in ("mul", "div"):
        return all(parts)
    return (body.op == "cases" or body.op in BINDERS or body.name == "log") and next(parts)


def _with_ends(unstated: Sequence[Term], first: Term, last: Term, part: Term) -> Term:
    is_unstated = part.op.endswith("_over") and part.args[2] == WHOLE_RANGE
    if is_unstated and any(part.args[1] == each.args[1] for each in unstated):
        return Term(part.op.removesuffix("_over"), (*part.args[:2], first, last), span=part.span)
    return part


def _is_an_index(letter: Term, claim: Term) -> bool:
    """The t of 1(k ≤ t) and 1(k = t) indexes nothing, and may be any real number."""
    return letter.name in _INDEX_LETTERS or any(letter in _indices_of(p) for p in claim.inner_parts)


def _is_equated(letter: Term, claim: Term) -> bool:
    return any(part.name in ("=", "!=") and letter in part.args for part in claim.inner_parts)


def _range_facts(indices: Sequence[Term], first: Term, last: Term) -> Iterator[Term]:
    if last.name.startswith(_TERMS):
        yield member(last, "N")
    for index in indices:
        yield from (member(index, "Z"), rel(index, ">=", first))
        if last != INFINITY:
            yield rel(index, "<=", last)
