"""The sums and integrals that an author writes, as totals over the values of variables."""

from __future__ import annotations

from verify.terms.build import node, total
from verify.terms.distributions import law
from verify.terms.probability.lowering.events import is_below
from verify.terms.probability.lowering.state import State
from verify.terms.probability.masses import (
    DUMMY,
    Unsupported,
    occurrences,
    taken_in,
    totalled,
    with_values,
)
from verify.terms.probability.nodes import joint
from verify.terms.probability.variables import is_part, variable_of, written
from verify.terms.term import Term, as_term
from verify.terms.text import to_text
from verify.terms.walk import substitute, subterms

_MOST_TERMS = 12


def total_of(state: State, term: Term) -> Term:
    body, bound, *ends = term.args
    if (terms := _written_out(term)) is not None:
        return total(map(state.lower, terms))
    if term.op == "total" and not (variable_of(bound) and state.model.ranges.is_whole(term)):
        raise Unsupported("a sum or integral over a part of a variable's range is not supported")
    is_an_integral = "sum" not in (term.op.removesuffix("_over"), term.name)
    if is_an_integral and any(
        p.op == "indicator" and p.args[0].name == "=" and bound in p.args[0].args
        for p in subterms(body)
    ):
        raise Unsupported("an integral gives no weight to one value")
    inner = state.lower(body)
    own = variable_of(bound)
    assert own
    if state.model.ranges.is_partition(term):
        return _over_partition(state, term, inner)
    variables = [x for x, value in taken_in(inner) if value == bound]
    if (
        state.as_stated
        and state.model.space.is_variable(own)
        and (found := state.model.space.law_of(own))
    ):
        support = law(found, bound)
        if variables or not state.model.ranges.is_whole(term) or support.discrete == is_an_integral:
            raise Unsupported("a stated density is totalled over a part of its support")
        return node(
            "sum" if support.discrete else "integral", inner, bound, support.low, support.high
        )
    if not variables and not state.model.space.is_variable(own):
        return term.with_args([inner, bound, *map(state.lower, ends)])
    if state.model.ranges.is_whole(term, variables):
        return bound_in(state, inner, own)
    if state.is_sampled and len(ends) == 1 and state.model.ranges.may_be_whole(term):
        state.is_special_case = True
        return bound_in(state, inner, own)
    if term.op == "integral" and len(set(variables)) == 1:
        below = [is_below(bound, state.lower(end)) for end in ends]
        state.doubting("a density over a part of its range cannot be sampled")
        return bound_in(state, inner * (below[1] - below[0]), own)
    state.doubting("it sums over a part of a variable's range")
    return term.with_args([inner, bound, *map(state.lower, ends)])


def _over_partition(state: State, term: Term, inner: Term) -> Term:
    """The events B_i are the values of one variable."""
    index = term.args[1]
    dummy = state.dummy(Term("variable", name=index.name))
    if any(
        end.free & state.model.claim.free - term.free for end in term.args[2:]
    ) or not inner.free.isdisjoint(joint(term.args[2:]).free):
        state.doubting("the size of a partition cannot be sampled")
    return totalled(substitute(inner, {index.name: dummy}), [dummy])


def bound_in(state: State, body: Term, whole: Term) -> Term:
    """The total over a variable. What may be a part of it becomes a function of it."""
    pieces = state.model.space.pieces(whole)
    dummies = {written(piece): state.dummy(piece) for piece in pieces}
    changes = dict(dummies)
    for value in occurrences(body):
        variable = variable_of(value)
        if variable is None or value in changes:
            continue
        if any(is_part(variable, piece) for piece in (whole, *pieces)):
            state.doubting(f"{to_text(value)} may be a part of a variable")
            indices = value.args if value.op == "index" else ()
            changes[value] = node("call", *dummies.values(), *indices, name=f"{DUMMY}{value.name}")
            if value.op == "run":
                raise Unsupported(f"{to_text(value)} overlaps another variable")
        elif any(is_part(piece, variable) for piece in pieces):
            raise Unsupported(f"{to_text(value)} overlaps another variable")
    return totalled(with_values(body, changes), dummies.values())


def _written_out(term: Term) -> list[Term] | None:
    """The terms of a short sum."""
    body, index, *ends = term.args
    if term.op == "sum_over" and ends[0].op == "finite_set":
        if all(value.op == "num" for value in ends[0].args) and len({*ends[0].args}) == len(
            ends[0].args
        ):
            return [substitute(body, {index.name: value}) for value in ends[0].args]
    if term.op != "sum" or not all(end.op == "num" and end.name.isdigit() for end in ends):
        return None
    values = range(int(ends[0].name), int(ends[1].name) + 1)
    if len(values) > _MOST_TERMS:
        return None
    return [substitute(body, {index.name: as_term(value)}) for value in values]
