"""What points cannot show, shown for the whole range of the unknowns.

That is every inequality; that a premise has no solution besides those found; and that a piecewise
formula has no piece besides those that were tried.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

from flint import fmpq

from verify.numeric.enclosure.bounds import Span
from verify.numeric.enclosure.covering import Covering
from verify.numeric.evaluation.compiler import compile_term
from verify.numeric.evaluation.conditions import spelled_out
from verify.numeric.evaluation.frame import Frame, Point, Work
from verify.numeric.evaluation.shape import is_costly, shape
from verify.numeric.numbers.arithmetic import load
from verify.numeric.numbers.values import Exhausted, Failure, Infinite, Value, is_whole
from verify.numeric.search.comparing import bits_for
from verify.numeric.search.showing import as_fraction
from verify.numeric.search.trial import Trial
from verify.terms import (
    BINDERS,
    INFINITY,
    NEGATED,
    ORDERS,
    Term,
    as_term,
    fn,
    node,
    rel,
    substitute,
    subterms,
)
from verify.terms.matrix_laws import degree

_STEPS = 1_500_000
_BITS, _COSTLY_BITS = 1024, 160
_MOST_SYMBOLS = 5
_LONGEST_PERIOD = 4
_BETWEEN_ENDS = ("integral", "sum", "prod")
_SAMPLED = "sampled"  # copies of a switch at some values of a bound variable, perhaps none


def is_inequality(claim: Term) -> bool:
    claim = spelled_out(claim)
    if claim.op in ("and", "or"):
        return any(map(is_inequality, claim.args))
    return claim.name in (*ORDERS, "!=")


def holds_throughout(trial: Trial, claim: Term) -> bool:
    """Whether a condition was shown for every point that the facts allow.

    Where the condition fails, the trial's claim is tested.
    """
    facts = trial.facts
    if facts.families or trial.instance.shown or len(facts.symbols) > _MOST_SYMBOLS:
        return False
    if trial.instance.is_complex:
        return False
    whole = frozenset(name for name in facts.symbols if facts.domain(name).whole)
    conditions = [*facts.conditions, *facts.rounded.values()]
    holds, covering = False, None
    with _frame(trial) as frame:
        covering = Covering(claim, conditions, whole, frame)
        ranges = {name: _range(trial, name, frame) for name in facts.symbols}
        holds = covering.holds_on(ranges) and not frame.work.sampled_limits
    if covering and covering.failure and all(type(x) is fmpq for x in covering.failure.values()):
        trial.steps_left = 4 * _STEPS
        trial.test(Point(frame.point.draw, covering.failure), bits_for(30), 5, 4 * _STEPS)
    return holds


@contextmanager
def _frame(trial: Trial) -> Iterator[Frame]:
    """Always in Arb, whose balls are rigorous."""
    frame = Frame(trial.facts.frame.point, load("arb"), Work(_STEPS), careful=True)
    bits = _COSTLY_BITS if is_costly(trial.claim) else _BITS
    with suppress(Exhausted, Failure), frame.precision(bits):
        yield frame


def _range(trial: Trial, name: str, frame: Frame) -> list[Span | Value]:
    domain, ar = trial.facts.domain(name), frame.ar
    if domain.choices is not None:
        return list(domain.choices)
    low, high = (_end(trial, name, side, frame) for side in (-1, 1))
    cuts = [x for x in domain.excluded if x in domain.without_exclusions()]
    for x in (point[name] for point in trial.solved if len(trial.facts.symbols) == 1):
        cuts.append(x if type(x) is fmpq else ar.widen(trial.ar.fraction(x), trial.ar.error(x)))
    marks = [low]
    for x in sorted(cuts, key=ar.fraction):
        is_rounded = (name, str(x)) in trial.facts.rounded
        if x - marks[-1] > 0 and high - x > 0 and not is_rounded:
            marks += [x] if is_whole(x) or not domain.whole else []
    marks += [] if high == low else [high]
    points = [x for x in marks if not isinstance(x, Infinite)]
    inside = [x for x in points if type(x) is not fmpq or x in domain or _is_edge(trial, name, x)]
    return [*inside, *(Span(*ends) for ends in pairwise(marks))]


def _is_edge(trial: Trial, name: str, x: Value) -> bool:
    """An end that was widened. The facts themselves then decide whether it is in the range."""
    domain = trial.facts.domain(name)
    return x not in domain.without_exclusions() and any(k[0] == name for k in trial.facts.rounded)


def _end(trial: Trial, name: str, side: int, frame: Frame) -> Value:
    """A domain keeps an irrational end rounded inwards, which would leave a sliver out."""
    domain = trial.facts.domain(name)
    end = domain.high if side > 0 else domain.low
    if end is None:
        return Infinite(side)
    if domain.whole:
        return fmpq(end.ceil() if side > 0 else end.floor())
    fact = trial.facts.rounded.get((name, str(end)))
    return compile_term(fact.args[1])(frame) if fact else end


def has_untried_piece(trial: Trial) -> bool:
    """Whether an absolute value, a maximum, a floor or a case may go a way that it never did."""
    if trial.instance.shown or trial.instance.is_complex:  # These have guards of their own.
        return False
    stated = {frozenset(fact.args) for fact in trial.facts.conditions if fact.name in ORDERS}
    for switch in dict.fromkeys(_switches(trial.claim)):
        if switch.op == _SAMPLED:
            if len(set().union(*(_seen(trial, each) for each in switch.args))) < 2:
                return True
            continue
        is_plain = "index" not in shape(switch).kinds and not shape(switch).is_random
        if switch.free and is_plain and not _is_stated(switch, stated):
            condition = _always_seen(trial, switch)
            if condition is None and _hides_steps(trial, switch):
                condition = trial.claim
            if condition and not holds_throughout(trial, condition):
                return True
    return False


def _is_stated(switch: Term, stated: set[frozenset[Term]]) -> bool:
    """As the sign of a - b is by the fact a > b."""
    if switch.op != "rel":
        return False
    gap = switch.args[0]
    is_difference = gap.op == "add" and len(gap.args) == 2 and gap.args[1].op == "neg"
    sides = (gap.args[0], gap.args[1].args[0]) if is_difference else ()
    return frozenset(switch.args) in stated or frozenset(sides) in stated


def _hides_steps(trial: Trial, switch: Term) -> bool:
    """Whether a floor may jump where no point looks. That of n/2 only repeats itself."""
    if switch.op != "fn":
        return False
    domains = [trial.facts.domain(name) for name in switch.free & trial.claim.free]
    if all(domain.whole for domain in domains) and _has_a_short_period(switch.args[0]):
        return False
    return not trial.every_solution and any(domain.is_infinite for domain in domains)


def _has_a_short_period(term: Term) -> bool:
    """Whether it is a polynomial with whole coefficients, over a small whole number."""
    if term.op == "neg":
        return _has_a_short_period(term.args[0])
    if term.op == "div":
        term, divisor = term.args
        if divisor.op != "num" or divisor.value not in range(1, _LONGEST_PERIOD + 1):
            return False
    return all(
        part.op in ("sym", "add", "neg", "mul")
        or (part.op == "num" and part.value.denominator == 1)
        or (part.op == "pow" and part.args[1].op == "num" and part.args[1].value > 0)
        for part in subterms(term)
    )


def _switches(term: Term) -> Iterator[Term]:
    """Floors, and the conditions that choose between the pieces of a formula."""
    kind, args = term.name if term.op == "fn" else term.op, term.args
    if kind in ("abs", "sign"):
        yield rel(args[0], ">", 0)
    elif kind in ("max", "min"):
        yield from (rel(a, ">", b) for place, a in enumerate(args) for b in args[:place])
    elif kind in ("floor", "ceil"):
        yield fn("floor", args[0] if kind == "floor" else -args[0])
    elif kind == "cases":
        yield from filter(is_inequality, map(spelled_out, args[1::2]))
    elif kind == "sqrt" and args[0].op == "pow":
        yield rel(args[0].args[0], ">", 0)
    if term.op in BINDERS:
        yield from (end for switch in _switches(args[0]) for end in _at_the_ends(switch, term))
        args = args[2:]
    for arg in args:
        yield from _switches(arg)


def _at_the_ends(switch: Term, binder: Term) -> Iterator[Term]:
    """A switch that is linear in the bound variable is told by its ends; another is sampled."""
    name, ends = binder.args[1].name, binder.args[2:]
    if "index" in shape(switch).kinds:
        return
    if name not in switch.free:
        yield switch
    elif switch.free == {name} and not any(end.free for end in ends):
        return  # Its pieces are the same at every point.
    elif switch.op in ("and", "or"):
        yield from (end for arg in switch.args for end in _at_the_ends(spelled_out(arg), binder))
    elif binder.op in ("derivative", "antiderivative"):
        yield substitute(switch, {name: ends[0]})
    elif binder.op in _BETWEEN_ENDS and all(degree(side, [name]) <= 1 for side in switch.args):
        finite = (end for end in ends if end not in (INFINITY, -INFINITY))
        yield from (substitute(switch, {name: end}) for end in finite)
    else:
        copies = switch.args if switch.op == _SAMPLED else [switch] * (switch.op == "rel")
        places = _places(*ends) if binder.op == "integral" else []
        yield node(_SAMPLED, *(substitute(each, {name: x}) for each in copies for x in places))


def _places(low: Term, high: Term) -> list[Term]:
    """A few in the range of an integral."""
    near, far = as_term(1) / 7, as_term(7)
    if INFINITY in (low, high) or -INFINITY in (low, high):
        start = next((end for end in (low, high) if end not in (INFINITY, -INFINITY)), as_term(0))
        ways = [way for way in (1, -1) if (INFINITY if way > 0 else -INFINITY) in (low, high)]
        return [start + way * step for way in ways for step in (near, far)]
    return [low + (high - low) * share for share in (near, as_term(1) / 2, 1 - near)]


def _seen(trial: Trial, switch: Term) -> set[Value]:
    """The ways that the switch went at the points tried, up to two."""
    seen = set()
    for point in trial.held:
        frame = Frame(point, trial.ar, Work(_STEPS // 10))
        with suppress(Failure, Exhausted):
            if switch.op != "rel" or compile_term(Term("rel", switch.args, "!="))(frame):
                seen.add(compile_term(switch)(frame))
        if len(seen) > 1:
            break
    return seen


def _always_seen(trial: Trial, switch: Term) -> Term | None:
    """The condition that the switch went as it did at every point tried; None if it varied."""
    if len(seen := _seen(trial, switch)) != 1:
        return None
    (value,) = seen
    if switch.op == "fn":
        step = as_term(as_fraction(value))
        return node("and", rel(switch.args[0], ">=", step), rel(switch.args[0], "<=", step + 1))
    return _closure(switch, negated=not value)


def _closure(condition: Term, negated: bool) -> Term:
    """With its boundary, where the pieces meet and the search for a counterexample has looked."""
    if condition.op in ("and", "or"):
        op = {"and": "or", "or": "and"}[condition.op] if negated else condition.op
        return node(op, *(_closure(spelled_out(arg), negated) for arg in condition.args))
    name = NEGATED.get(condition.name, "") if negated else condition.name
    return Term("rel", condition.args, f"{name}=" if name in ("<", ">") else name)


def may_miss_solutions(trial: Trial) -> bool:
    """Whether an equation in one unknown may have a solution that no change of sign revealed."""
    if len(trial.facts.symbols) != 1 or trial.facts.families or trial.instance.shown:
        return False
    return bool(trial.solved) and not holds_throughout(trial, trial.claim)
