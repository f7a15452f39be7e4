"""For a claim with no proof: the search for a counterexample, and then what can confirm it."""

from __future__ import annotations

from collections.abc import Callable

from verify.numeric.evaluation.shape import shape
from verify.numeric.outcomes import TOO_MUCH_WORK, Agreement, NoValue, Outcome, Request
from verify.numeric.search import ranges
from verify.numeric.search.comparing import bits_for
from verify.numeric.search.instantiation import Variant
from verify.numeric.search.points import simple_points, varied_point
from verify.numeric.search.trial import Trial
from verify.terms import ORDERS

# In counted steps, of which Arb does some five million a second.
QUICK_STEPS = 100_000
CHECK_STEPS = 3_000_000
SEARCH_STEPS = 1_200_000
DEARER = 8  # 100 digits of an integral against 30, or 30 of a double one against a few

_FULL_DIGITS = 100
_LEAST_DIGITS = 30
_ROUGH_DIGITS = 6
_ROUGH_STEPS = 600_000
_SCALE_BITS = 12_000  # the most that are added to see 7 beside 10^600
_CHEAP_BITS = 1200  # where nothing converges slowly, far more than the digits claimed are compared
_ONLY_AT_POINTS = "it held at the points tried, but could not be bounded over its whole range"


def steps_for(digits: int) -> int:
    return CHECK_STEPS * max(1, digits // _LEAST_DIGITS) ** 3


def roughly(trial: Trial) -> tuple[Outcome, int]:
    """A few digits at varied points, and the steps that one point needs, as far as is known."""
    trial.steps_left = _ROUGH_STEPS
    points = trial.try_varied(3, _ROUGH_DIGITS, bits_for(_ROUGH_DIGITS), _ROUGH_STEPS)
    if not points:
        return NoValue(trial.reason), _ROUGH_STEPS if trial.reason == TOO_MUCH_WORK else 0
    return Agreement(_ROUGH_DIGITS, points), (_ROUGH_STEPS - trial.steps_left) // points


def search(trial_for: Callable[[Variant], Trial], request: Request) -> Outcome:
    """Raises `Refuted`, as a trial does."""
    trials = list(dict.fromkeys(map(trial_for, Variant)))
    has_values = [_seek_failure(trial, SEARCH_STEPS // min(2, len(trials))) for trial in trials]
    obstacle = next((trial.cannot_confirm for trial in trials if trial.cannot_confirm), "")
    if any(trial.cannot_confirm and trial.instance.cannot_refute for trial in trials):
        return NoValue(obstacle)
    last = trials[-1]
    is_inequality = ranges.is_inequality(last.claim) and not (last.is_closed or request.sampled)
    if is_inequality and any(trial.sides_differed for trial in trials):
        if not obstacle and ranges.holds_throughout(last, last.claim):
            return Agreement(_LEAST_DIGITS, len(last.held), is_enclosed=True)
        obstacle = obstacle or _ONLY_AT_POINTS
    if obstacle or not has_values[-1]:
        # Agreement is ruled out, or may be out of reach, so a few digits are tried first.
        rough, cost = roughly(last)
        if cost * DEARER > CHECK_STEPS or (isinstance(rough, Agreement) and obstacle):
            return NoValue(obstacle or TOO_MUCH_WORK)
        if isinstance(rough, NoValue) and (obstacle or last.is_hopeless or not last.is_costly):
            return rough
    outcome = _agreement(last, request.digits)
    if isinstance(outcome, Agreement):
        if is_inequality and last.sides_differed:
            obstacle = _ONLY_AT_POINTS
        if obstacle := obstacle or last.cannot_confirm or _overlooked(last, request):
            return NoValue(obstacle)
    return outcome


def _overlooked(trial: Trial, request: Request) -> str:
    """Why agreement at varied points may be an accident; empty if it cannot be."""
    if request.sampled or trial.is_closed:
        return ""
    if ranges.may_miss_solutions(trial):
        return "an equation may have solutions that were not found"
    if ranges.has_untried_piece(trial):
        return "the points tried may have missed a piece of a piecewise formula"
    return ""


def _seek_failure(trial: Trial, steps: int) -> bool:
    """Returns whether the claim had a value at a simple point."""
    if trial.is_costly and trial.cannot_confirm:
        steps //= 4  # No verdict rests on this search coming up empty.
    trial.steps_left = steps * 2 // 3
    held = trial.try_simple(48, steps * 2 // 3)
    if trial.is_hopeless or (not held and trial.steps_left <= 0):
        return bool(held)
    trial.steps_left += steps // 3
    # A point whose values are all 1 hides much, so a less simple one is a base too.
    bases = [(point, found.reads) for point, found in (held[:1] + held[len(held) // 2 :][:1])]
    if trial.instance.is_complex:  # A whole exponent hides every branch cut.
        varied = trial.solutions(varied_point(trial.facts, 0), 0, 1)
        bases += [(point, []) for point in varied]
    for base, reads in bases or [(next(simple_points(trial.facts)), [])]:
        trial.try_extremes(base, reads, steps // 20)
    trial.steps_left = max(trial.steps_left, 0) + QUICK_STEPS
    trial.try_nowhere_real()
    trial.try_zero_exponents(steps // 20)
    if held and trial.claim.name in ORDERS and not trial.is_costly:
        trial.steps_left = steps // 2
        trial.try_tightest(held[0][0])
    return bool(held)


def _agreement(trial: Trial, digits: int) -> Outcome:
    least, full = max(digits, _LEAST_DIGITS), max(digits, _FULL_DIGITS)
    trial.steps_left = steps = steps_for(digits)
    quick = not trial.is_costly and shape(trial.claim).kinds.isdisjoint(("derivative", "bar"))
    wanted = 24 if quick else 5
    points = trial.try_varied(wanted, least, bits_for(least), steps, careful=True)
    facts = trial.facts
    has_room = any(facts.domain(name).is_infinite for name in facts.symbols)
    is_free = has_room and not trial.every_solution and not facts.conditions
    if points < (3 if is_free or facts.has_dice or facts.families else 1):
        return NoValue(trial.reason)
    if (steps - trial.steps_left) * min(points, 3) * DEARER > steps * points:
        return Agreement(least, points)
    trial.steps_left = min(trial.steps_left, steps * 2 // 3)
    bits = max(bits_for(full), _CHEAP_BITS + min(2 * trial.scale(), _SCALE_BITS) if quick else 0)
    closer = trial.try_varied(min(points, wanted // 2 + 1), full, bits, steps // 2, careful=True)
    return Agreement(full, closer) if closer >= min(points, 3) else Agreement(least, points)
