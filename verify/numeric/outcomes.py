"""What an examination finds when it finds no counterexample."""

from __future__ import annotations

from dataclasses import dataclass

from verify.results.judgement import Counterexample

TOO_MUCH_WORK = "it needs more work than one step is allowed"


@dataclass(frozen=True)
class Agreement:
    """The claim held at so many points, each to at least so many digits."""

    digits: int
    points: int


@dataclass(frozen=True)
class NoValue:
    """Nothing was learnt."""

    reason: str


Outcome = Agreement | Counterexample | NoValue
