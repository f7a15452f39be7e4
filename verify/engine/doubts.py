"""Why a point at which the sides differ may still be no counterexample."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from verify.engine import dependence, names
from verify.engine.definitions import Definition
from verify.results import Fact
from verify.sorts import is_declaration, whole_names
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ORDERS,
    WHOLE_RANGE,
    Term,
    conjuncts,
    contains,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import stem_of
from verify.terms.analysis.polynomials import degree
from verify.terms.complexes import complex_names, is_complex
from verify.terms.matrices import has_matrices
from verify.terms.probability.randomness import undefined_statistics, variables_in
from verify.terms.probability.variables import function_of_a_law
from verify.terms.text import to_text

ANY_BRANCH = "its angles or logarithms may be meant up to a multiple of 2π"
UNSTATED_LAWS = "functions such as p(x|y) obey laws that are not stated"
_OF_A_SPECTRUM = (r"\lambda", r"\sigma", r"\rho", r"\kappa")
_COUNTERS = frozenset("ijkmnN")


def about(
    claim: Term,
    facts: Sequence[Fact],
    ties: Sequence[tuple[Term, Term]],
    missed: Sequence[Definition],
    random: Sequence[Term],
) -> Iterator[str]:
    for statistic in undefined_statistics(random, [fact.term for fact in facts]):
        yield f"{to_text(statistic)} is not defined, and depends on the other random variables"
    for name in sorted(name for name in claim.free if name.startswith("\\overline{")):
        yield f"{to_text(sym(name))} may be a conjugate or a mean"
    for binder, other in ties:
        yield f"{to_text(other)} may depend on {to_text(binder.args[1])}"
    if dependence.with_functions(claim) != claim:
        yield "it differentiates a function that is not defined"
    for variable in (part.args[1] for part in subterms(claim) if part.op == "derivative"):
        if f"{variable.name}'" in claim.free:
            yield f"{to_text(variable)} may itself be a function"
    if contains(claim, "const") and _has_infinite_arithmetic(claim):
        yield "it does arithmetic with ∞"
    for definition in missed:
        if definition.head.free:
            yield f"what is given of {to_text(definition.head)} may bear on it"
    for function in _of_stated_laws(claim, facts):
        yield f"the chances that are given may bear on {to_text(function)}"
    for letter in _sequences(claim, facts):
        yield f"{to_text(letter)} may be a sequence"
    for letter in _on_a_subsequence(claim, [x for fact in facts for x in conjuncts(fact.term)]):
        yield f"{to_text(letter)} takes only some values on its way to the limit"


def of_notation(written: Term, typed: Term) -> Iterator[str]:
    """Where the claim was given one meaning, and authors use the same notation for another."""
    for part in names.powers_of_entries(written):
        yield f"in {to_text(part)}, the indices may apply first or last"
    for part in subterms(typed):
        if part.op == "call" and stem_of(part.name) in _OF_A_SPECTRUM and has_matrices(part):
            yield f"{to_text(sym(part.name))} may stand for an eigenvalue or a singular value"
    for part in subterms(written):
        if part.op == "extremum" and part.args[2] == WHOLE_RANGE and part.args[1].name in _COUNTERS:
            if contains(typed, "extremum") and not contains(part, "index", "call"):
                yield f"{to_text(part.args[1])} may run over whole numbers only"
        if part.op == "index" and part.name == r"\delta" and len(part.args) == 2:
            if any(not part.free & written.free <= side.free for side in written.args):
                yield "a repeated index may be summed over"
        if part.op == "sym" and "_{(" in part.name and "n" not in written.free:
            yield from ["the size of the sample is not stated"] * ("n" in typed.free)


def of_independence(facts: Sequence[Term]) -> Iterator[str]:
    """X ⊥ X² confines the law of X, and the laws that are tried only keep variables apart."""
    for fact in (f for f in facts if f.op in ("independent", "independent_given")):
        groups = fact.args if fact.op == "independent" else fact.args[0].args
        for first, second in combinations(groups, 2):
            for shared in (x for x in variables_in(first) if x in variables_in(second)):
                yield f"{to_text(shared)} is on both sides of an independence"


def unused_wholes(claim: Term, relevant: Sequence[Term], facts: Sequence[Term]) -> Iterator[str]:
    """What is said of a vector x or of every a_n does not reach the symbols x_1 and a_0."""
    arrays = {f.args[0].name for f in facts if is_declaration(f) and f.args[-1].op != "set"}
    stated = (part for fact in facts if not is_declaration(fact) for part in subterms(fact))
    wholes = {p.name for p in stated if p.name in arrays or (p.op == "index" and p.free)}
    for name in sorted(claim.free.union(*(fact.free for fact in relevant if fact.name == "="))):
        if (whole := names.whole_of(sym(name))) in wholes - claim.free:
            yield f"what is given of {to_text(sym(whole))} may bear on {to_text(sym(name))}"


def unused_entries(typed: Sequence[Term], not_imposed: Sequence[Term]) -> Iterator[str]:
    """A matrix A is drawn whole, without regard to what is given of A_ii, A_12 or a_ij."""
    arrays = (part.args[0] for term in typed for part in subterms(term) if part.op == "array")
    drawn = {array.name for array in arrays if array.op == "sym"}
    stated = (fact for fact in not_imposed if drawn and not is_declaration(fact))
    for part in (part for fact in stated for part in subterms(fact)):
        if part.op == "index" or (part.op == "sym" and part.name not in drawn):
            stem = part.name if part.op == "index" else names.whole_of(part)
            for whole in sorted(drawn.intersection(whole_names(stem, 2))):
                yield f"what is given of {to_text(part)} may bear on {to_text(sym(whole))}"


def has_unstated_laws(terms: Sequence[Term]) -> bool:
    """Whether a function is conditional, or takes now more arguments and now fewer."""
    calls = {(p.name, len(p.args)) for term in terms for p in subterms(term) if p.op == "call"}
    called = {name for name, _ in calls}
    laws = {p.name for term in terms for p in subterms(term) if p.op == "density"}
    return len(called) < len(calls) or bool(called & laws) or any("|" in name for name in called)


def may_mean_any_branch(claim: Term, facts: Sequence[Term]) -> bool:
    """Many books let arg and log take every value, as in arg(zw) = arg z + arg w."""
    known = complex_names(facts)
    return any(
        part.op == "argument" or ((part.op, part.name) == ("fn", "log") and is_complex(part, known))
        for part in subterms(claim)
    )


def _has_infinite_arithmetic(term: Term) -> bool:
    if term.op in ("add", "mul") and (INFINITY in term.args or -INFINITY in term.args):
        return True
    return any(map(_has_infinite_arithmetic, term.args[:1] if term.op in BINDERS else term.args))


def _of_stated_laws(claim: Term, facts: Sequence[Fact]) -> Iterator[Term]:
    """Beside P(X = k) = 1/6, p_X is not just any function."""
    chances = (part for fact in facts for part in subterms(fact.term) if part.op == "prob")
    spoken_of = {name for chance in chances for name in chance.free}
    for call in (part for part in subterms(claim) if spoken_of and part.op == "call"):
        if (named := function_of_a_law(call.name)) and named[1].name in spoken_of:
            yield call


def _on_a_subsequence(claim: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """Limits are evaluated on an interval or on whole numbers, and heed no other fact."""
    moving = [part.args[1:3] for part in subterms(claim) if part.op == "limit"]
    moving += [fact.args for fact in facts if fact.name == "to"]
    for (x, point), fact in product(moving, facts):
        if x.name not in fact.free or fact.free != unknowns(fact) or contains(fact, *MOMENTS):
            continue
        if fact.name == "=":
            is_heeded = not fact.args[1].free if x == fact.args[0] else fact.args[0].op == "sym"
        elif fact.name == "in":
            is_heeded = fact.args[0] == x and fact.args[1].op in ("set", "interval")
        elif fact.name in (*ORDERS, "!="):
            is_far = INFINITY in subterms(point)
            is_heeded = not is_far or all(degree(side, x.name) is not None for side in fact.args)
        else:
            is_heeded = fact.op != "or"
        if not is_heeded:
            yield x


def _sequences(claim: Term, facts: Sequence[Fact]) -> Iterator[Term]:
    """Names such as a_n in `a_n = 2n`, where the claim has a_m or a_0, perhaps a term of it."""
    for equation in [fact.term for fact in facts if fact.term.name == "="]:
        head, body = equation.args
        stem, _, index = head.name.partition("_")
        if head.op == "sym" and index in body.free:
            pattern = re.escape(stem) + "_[a-z0]"
            yield from (head for name in claim.free - {head.name} if re.fullmatch(pattern, name))
