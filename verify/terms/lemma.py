"""An identity as data."""

from __future__ import annotations

from dataclasses import dataclass

from verify.terms.term import Term


@dataclass(frozen=True)
class Identity:
    """`left = right` for all values of the free symbols that meet the hypotheses."""

    name: str
    left: Term
    right: Term
    hypotheses: tuple[Term, ...] = ()
