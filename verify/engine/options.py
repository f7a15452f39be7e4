from __future__ import annotations

from dataclasses import dataclass

from verify.terms.lemma import Identity


@dataclass(frozen=True)
class Options:
    strict: bool = False  # the declared facts are all there is, so any counterexample refutes
    digits: int = 30  # of the cross-check
    arithmetic: str = "arb"  # or "mpmath"
    fixes: bool = True  # look for a small edit that mends a refuted step
    quick: bool = False  # answer only if there is a proof from the facts as they stand
    lemmas: tuple[Identity, ...] = ()  # the user's own, which are trusted
