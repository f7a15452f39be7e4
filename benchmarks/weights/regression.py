"""Logistic regression, in which each clue may count only for the side that it is named for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.weights.samples import OWN, Sample
from verify.documents.clues import FOR_A_SLIP, VETOES, Clue

NAMES = [clue.name for clue in Clue if clue not in VETOES]
_RIDGE = 0.3
_EXPECTED = 0.6  # the weight of a clue that the samples say little about
_PLANTED_SHARE = 0.12  # of all the weight: about the share of counterexamples that are real slips
_OWN = 2.0  # each example stands for a kind of page
_MOST_BY_WORDS = 1.2  # so that putting it in other words seldom changes a verdict
_WORDS = (Clue.UNIVERSAL, Clue.QUALIFIED, Clue.REDEFINED)
# Most false alarms on a new author come from a definition that was meant for something else. The
# samples understate that: slips are planted only where the definitions fit, and the reader has been
# mended on the real pages.
_AT_LEAST = {
    Clue.DEFINITION: 1.2,
    Clue.DISTANT: 0.8,
    Clue.OUT_OF_SCOPE: 1.2,
    Clue.SOLVED_LATER: 1.0,
    Clue.CONTINUED: 3.0,
    Clue.OPERATION: 1.0,
    Clue.SUPPOSED: 1.5,
    Clue.ISOLATED: 1.5,
    # These are too rare to fit.
    Clue.MODULAR: 4.0,
    Clue.USUAL_LICENCE: 4.5,
    Clue.LAST_DIGITS: 2.0,
    Clue.OTHER_UNIT: 2.0,
    Clue.DROPS_TERMS: 2.0,
}
_AT_MOST = {
    **dict.fromkeys(_WORDS, _MOST_BY_WORDS),
    Clue.DETOUR: 3.0,  # With more, nearly every failing row of a chain is worth a dear search.
}


def _bounds(clue: Clue) -> tuple[float, float]:
    least, most = _AT_LEAST.get(clue, 0.0), _AT_MOST.get(clue, np.inf)
    return (least, most) if clue in FOR_A_SLIP else (-most, -least)


def fit(samples: Sequence[Sample]) -> dict[str, float]:
    x = np.array([[1.0, *(name in each.clues for name in NAMES)] for each in samples])
    y = np.array([each.is_slip for each in samples], dtype=float)
    kinds = Counter(each.is_planted for each in samples)
    planted = _PLANTED_SHARE * kinds[False] / max(kinds[True], 1)
    weight = np.array(
        [planted if each.is_planted else _OWN if each.author == OWN else 1.0 for each in samples]
    )

    expected = np.array([_EXPECTED * (1 if Clue[name] in FOR_A_SLIP else -1) for name in NAMES])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        z, offsets = x @ w, np.r_[0, w[1:] - expected]
        value = weight @ (np.logaddexp(0, z) - y * z) + _RIDGE * offsets @ offsets / 2
        return value, x.T @ (weight * (expit(z) - y)) + _RIDGE * offsets

    bounds = [(-np.inf, np.inf), *(_bounds(Clue[name]) for name in NAMES)]
    found = minimize(loss, np.zeros(x.shape[1]), jac=True, bounds=bounds, method="L-BFGS-B").x
    return {
        name: round(float(w), 2) + 0.0 for name, w in zip(["PRIOR", *NAMES], found, strict=True)
    }


def score(sample: Sample, weights: dict[str, float]) -> float:
    return weights["PRIOR"] + sum(weights[name] for name in sample.clues)


def held_out_scores(samples: Sequence[Sample]) -> list[float]:
    """Each sample's score, by weights that were fitted without its author."""
    authors = {each.author for each in samples}
    without = {name: fit([each for each in samples if each.author != name]) for name in authors}
    return [score(each, without[each.author]) for each in samples]
