"""Which instances a claim about matrices is tried on, and what they show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, cycle, islice, product

from flint import fmpq

from verify.numeric.examination import unless_index_moves
from verify.numeric.matrices import solving, values
from verify.numeric.matrices.evaluation import Budget, Evaluator
from verify.numeric.matrices.instance import Instance, Problem
from verify.numeric.matrices.moments import require_at_every_outcome
from verify.numeric.numbers.values import Exhausted, Failure, Undefined
from verify.numeric.outcomes import TOO_MUCH_WORK, Agreement, Effort, NoValue, Outcome, Request
from verify.precision import FLINT_LOCK, arb_precision
from verify.results import Counterexample
from verify.terms import Term, conjuncts, contains, node, subterms
from verify.terms.text import to_text

STEPS = 60_000
_QUICK_STEPS = 8_000
BITS = 512
# How many instances must have a value, and how many may be drawn for that.
_WANTED = {Effort.PRECHECK: (1, 8), Effort.QUICK: (2, 12), Effort.CROSS_CHECK: (2, 24)}
_SEARCH = 8, 48
_INEQUALITY_SEARCH = 60, 120
_KINKS = ("abs", "sign", "floor", "ceil", "max", "min")
_HOPELESS = 7  # instances without a value, beyond which no more are drawn
_MOST_SHOWN = 12


def examine_matrices(claim: Term, facts: Sequence[Term], request: Request) -> Outcome:
    budget = Budget(_QUICK_STEPS if request.effort in (Effort.PRECHECK, Effort.QUICK) else STEPS)
    with arb_precision(BITS):
        try:
            return _statement(claim, list(facts), request.effort, budget)
        except Exhausted:
            return NoValue(TOO_MUCH_WORK)


def can_be_met(facts: Sequence[Term]) -> bool:
    """False only if every instance could be evaluated, and none met the facts."""
    problem = Problem(node("and"), [part for fact in facts for part in conjuncts(fact)])
    with FLINT_LOCK, arb_precision(BITS):
        for instance in islice(instances(problem, Effort.CROSS_CHECK), 12):
            try:
                meet_facts(Evaluator(instance, Budget(STEPS)))
            except Undefined:
                continue
            except (Failure, Exhausted):
                pass
            return True
    return False


def _statement(claim: Term, facts: list[Term], effort: Effort, budget: Budget) -> Outcome:
    if claim.op == "implies":
        found = _statement(claim.args[1], [*facts, *conjuncts(claim.args[0])], effort, budget)
        return unless_index_moves(found, claim) if effort is Effort.SEARCH else found
    if claim.op not in ("and", "iff"):
        return _relation(claim, facts, effort, budget)
    ways = [Term("implies", claim.args), Term("implies", claim.args[::-1])]
    outcomes = [
        _statement(p, facts, effort, budget) for p in (ways if claim.op == "iff" else claim.args)
    ]
    return min(outcomes, key=lambda each: (Counterexample, NoValue, Agreement).index(type(each)))


def _relation(claim: Term, facts: list[Term], effort: Effort, budget: Budget) -> Outcome:
    problem = Problem(claim, facts)
    found = _tried(problem, effort, budget)
    if effort is Effort.SEARCH and isinstance(found, Agreement) and not _is_analytic(claim):
        return NoValue("it holds at some points, which is not enough for this kind of claim")
    if effort is Effort.SEARCH and isinstance(found, Agreement) and _fails_for_one_row(problem):
        return NoValue("it fails where a size is 1, which may not be meant")
    # Solving finds one branch of an equation's solutions, which is too little for `numeric`.
    is_partial = effort is Effort.SEARCH and isinstance(found, Agreement) and problem.equations
    if is_partial or (isinstance(found, NoValue) and (problem.equations or problem.checks)):
        problem.equations, problem.checks = [], []
        if isinstance(without := _tried(problem, effort, budget), Agreement) and _is_analytic(
            claim
        ):
            return without
        return NoValue("it holds at some solutions of its equations") if is_partial else found
    return found


def _fails_for_one_row(problem: Problem) -> bool:
    """Padding with zeros carries most identities down to size 1, but not one on determinants."""
    if not contains(problem.claim, "determinant"):
        return False
    for name in problem.sizes:
        sizes = dict.fromkeys(problem.sizes, 2) | {name: 1}
        evaluator = Evaluator(Instance(problem, sizes, 0, False), Budget(_QUICK_STEPS))
        with suppress(Failure, Exhausted):
            meet_facts(evaluator)
            if not evaluator.holds(problem.claim):
                return True
    return False


def _is_analytic(claim: Term) -> bool:
    """Whether agreement at random points can be no accident."""
    return claim.name == "=" and not any(
        (part.op == "cases" and not all(map(_is_on_indices, part.args[1::2])))
        or (part.op in ("fn", "entrywise") and part.name in _KINKS)
        or (part.op == "norm" and part.name != "2")
        for part in subterms(claim)
    )


def _is_on_indices(condition: Term) -> bool:
    """As the k ≠ j under a sum is."""
    if condition.op == "and":
        return all(map(_is_on_indices, condition.args))
    return condition.name == "!=" and all(side.op == "sym" for side in condition.args)


def instances(problem: Problem, effort: Effort) -> Iterator[Instance]:
    """For a counterexample, small ones come first, so that it can be checked by hand."""
    small, large = list(problem.assignments(2)), list(problem.assignments(3))
    seeds = range(1000)
    varied = (Instance(problem, sizes, seed, False) for seed, sizes in zip(seeds, cycle(large)))
    if effort in (Effort.PRECHECK, Effort.CROSS_CHECK):
        return varied
    simple = (Instance(problem, sizes, seed, True) for seed, sizes in zip(seeds, cycle(small)))
    return simple if effort is Effort.QUICK else chain(islice(simple, 4), varied)


def _tried(problem: Problem, effort: Effort, budget: Budget) -> Outcome:
    is_order = problem.claim.name not in ("=", "!=")
    wanted, allowed = _WANTED.get(effort) or (_INEQUALITY_SEARCH if is_order else _SEARCH)
    held, reason = 0, ""
    for turn, instance in enumerate(islice(instances(problem, effort), allowed)):
        instance.is_degenerate = effort is Effort.SEARCH and turn % 4 == 3
        evaluator = Evaluator(instance, budget)
        try:
            meet_facts(evaluator)
            if not evaluator.holds(problem.claim):
                return _counterexample(evaluator)
        except Undefined as failure:
            reason = reason or str(failure)
            if not held and turn >= _HOPELESS // (1 + isinstance(failure, solving.Unsolved)):
                break
            continue
        except Failure as failure:
            return NoValue(str(failure))
        except Exhausted:
            if effort is Effort.SEARCH and held < 3:
                raise
            break
        held += not instance.simple
        if held + instance.simple * (effort is Effort.QUICK) * turn >= wanted:
            break
    is_enough = held >= (3 if effort is Effort.SEARCH else 1)
    return Agreement(values.DIGITS, held) if is_enough else NoValue(reason or TOO_MUCH_WORK)


def meet_facts(evaluator: Evaluator) -> None:
    problem = evaluator.instance.problem
    solving.meet(evaluator, problem.equations)
    most = max(evaluator.instance.sizes.values(), default=3)
    for fact in (*problem.equations, *problem.checks):
        # A fact on x_i speaks of every index.
        members = (part for part in subterms(fact) if part.op in ("index", "entry"))
        running = sorted(
            fact.free & problem.indices & frozenset().union(*(m.free for m in members))
        )
        for indices in product(range(1, most + 1), repeat=len(running)):
            with evaluator.binding(dict(zip(running, map(fmpq, indices), strict=True))):
                if not evaluator.holds(fact):
                    raise Undefined("no matrices were found that meet the facts")
                require_at_every_outcome(evaluator, fact)


def _counterexample(evaluator: Evaluator) -> Counterexample:
    claim = evaluator.instance.problem.claim
    sides = [evaluator.value(side) for side in (claim.args[0], claim.args[-1]) if claim.op == "rel"]
    left, right = [to_text(values.to_term(side)) for side in sides] or ["false", "true"]
    shown = [(leaf, value) for leaf, value in evaluator.read.items() if "{dim}" not in leaf.name]
    point = tuple((leaf, values.to_term(value)) for leaf, value in shown[:_MOST_SHOWN])
    return Counterexample(point, left, right)
