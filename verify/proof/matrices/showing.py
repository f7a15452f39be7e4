"""Normal forms back in an author's notation, for conditions. No proof depends on this."""

from __future__ import annotations

from verify.proof.matrices.definitions import ONES, UNIT_COLUMN, selected
from verify.proof.matrices.indices import OUTCOMES
from verify.terms import Term, as_term, node, subterms
from verify.terms.matrices import bare

_LINEAR = ("neg", "mul", "scale", "matmul", "trace")  # in each argument


def shown(term: Term) -> Term:
    """With a mean for each sum over outcomes, and a name for each of the kernel's own matrices."""
    leaf = bare(term)
    if term.op == "array" and leaf == ONES:
        return node("ones", *term.args[1:])
    if term.op == "array" and leaf.op == "block":
        return _with_leaf(term, node("index", as_term(int(leaf.name) + 1), name="E"))
    if term.op == "array" and leaf.op == "mean":
        return node("expect", _with_leaf(term, leaf.args[0]))
    if term.op == "trace" and (cell := _entry(term.args[0])):
        return cell
    if term.args[2:] != OUTCOMES:
        return term.with_args(map(shown, term.args)) if term.args else term
    outcomes = []
    while term.args[2:] == OUTCOMES:
        term, outcome = term.args[:2]
        outcomes.append(outcome)
    return _mean(shown(term), outcomes)


def _entry(word: Term) -> Term | None:
    """A_ij, for the trace of A between unit columns."""
    factors = word.args if word.op == "matmul" else ()
    units = [at for at, x in enumerate(factors) if (e := selected(x)) and e.name == UNIT_COLUMN]
    others = [at for at in range(len(factors)) if at not in units]
    if len(others) != 1 or len(units) not in (1, 2):
        return None
    matrix = factors[others[0]]
    # The row is the unit that is transposed.
    ends = sorted((factors[at] for at in units), key=lambda x: x.op != "transpose")
    indices = [e.args[0] for x in ends if (e := selected(x))]
    if matrix.op == "transpose":
        matrix, indices = matrix.args[0], indices[::-1]
    if (leaf := bare(matrix)).op == "sym":
        return node("index", *indices, name=leaf.name)
    return node("entry", shown(matrix), *indices)


def _with_leaf(term: Term, leaf: Term) -> Term:
    return term.with_args([leaf, *term.args[1:]]) if term.op == "array" else leaf


def _mean(body: Term, outcomes: list[Term]) -> Term:
    """As a product of means, as far as the outcomes keep to factors of their own."""
    for outcome in outcomes if len(outcomes) > 1 else ():
        others = [other for other in outcomes if other != outcome]
        if (apart := _apart(body, outcome, others)) is not None:
            return _mean(apart, others)
    return _joint_mean(body, outcomes)


def _apart(body: Term, outcome: Term, others: list[Term]) -> Term | None:
    if body.free.isdisjoint(other.name for other in others):
        return _joint_mean(body, [outcome])
    places = [at for at, arg in enumerate(body.args) if outcome.name in arg.free]
    if body.op not in _LINEAR or not places:
        return None
    start, end = places[0], places[-1] + 1
    if end - start == len(body.args) > 1:
        return None
    own = body.with_args(body.args[start:end]) if end - start > 1 else body.args[start]
    mean = _apart(own, outcome, others)
    return None if mean is None else body.with_args([*body.args[:start], mean, *body.args[end:]])


def _joint_mean(body: Term, outcomes: list[Term]) -> Term:
    """A variable that is taken at a second outcome is there an independent copy, x′."""
    taken = [part for part in subterms(body) if part.op == "outcome" and part.args[1] in outcomes]

    def written(part: Term) -> Term:
        if (marked := bare(part)) not in taken:
            return part.with_args(map(written, part.args)) if part.args else part
        leaf, outcome = marked.args
        copies = [*dict.fromkeys(x.args[1] for x in taken if x.args[0].name == leaf.name)]
        value = _with_leaf(part, Term(leaf.op, leaf.args, leaf.name + "'" * copies.index(outcome)))
        return value - node("expect", value) if marked.name == "centred" else value

    return node("expect", written(body))
