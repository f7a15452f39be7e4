"""The one score that turns a counterexample into a finding, a warning or nothing.

It is the log-odds that the step is a slip. `python -m benchmarks.weights` fits the weights.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

from verify.documents.clues import FOR_A_SLIP, VETOES, Clue

FINDING = 1.1
WARNING = -0.3
DOUBTFUL = -2.5  # above this, nothing may be proved from the step
WEIGHTS = Path(__file__).with_name("weights.json")

_BY_SEARCH = (Clue.LIKELY_EDIT, Clue.LARGE)
_BY_NEIGHBOURS = (Clue.PREVIOUS_CONFIRMED, Clue.NEXT_CONFIRMED)
_IN_A_CHAIN = (Clue.DETOUR, *_BY_NEIGHBOURS)


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))


def _weight(clue: Clue) -> float:
    return weights().get(clue.name, 0.0)


def score(clues: frozenset[Clue]) -> float:
    if clues & VETOES:
        return float("-inf")
    return round(weights()["PRIOR"] + sum(map(_weight, clues)), 6)


def may_be_reported(clues: frozenset[Clue], *, is_in_a_chain: bool) -> bool:
    """Whether the evidence that is still to be sought could make it a warning."""
    has_strays = not clues.isdisjoint({Clue.NEW_SYMBOL, Clue.LOST_SYMBOL})
    hoped = (*_BY_SEARCH, *_IN_A_CHAIN * is_in_a_chain, *[Clue.IDLE_SYMBOLS] * has_strays)
    return score(clues.union(hoped)) >= WARNING


def may_still_be_reported(clues: frozenset[Clue]) -> bool:
    """Whether confirmed neighbours could make it a warning."""
    return score(clues.union(_BY_NEIGHBOURS)) >= WARNING


def explained(clues: frozenset[Clue]) -> tuple[tuple[str, float], ...]:
    """Each clue in words with its weight, the weightiest first."""
    ordered = sorted(clues, key=lambda clue: (-abs(_weight(clue)), clue.name))
    return tuple((clue.value, _weight(clue)) for clue in ordered if _weight(clue))


def strongest_against(clues: frozenset[Clue]) -> str:
    against = min(clues - FOR_A_SLIP - VETOES, key=lambda c: (_weight(c), c.name), default=None)
    return against.value if against else "too little shows that it is a slip"
