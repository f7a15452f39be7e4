"""How a theory beyond the real numbers hands its claim to the scalar kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from verify.results import SideCondition
from verify.terms import Term, substitute, sym, transform


@dataclass(frozen=True)
class Reduction:
    """A scalar claim that implies the original one, under scalar facts that follow from its facts.

    Several claims go in one `and`; an empty `and` leaves nothing to prove.
    """

    claim: Term
    facts: tuple[Term, ...]
    rules: tuple[str, ...] = ()  # that it used, as `verify.engine.RULES` names them
    side_conditions: tuple[SideCondition, ...] = ()
    assumed: tuple[Term, ...] = ()  # taken on trust, which makes the verdict conditional
    # What each symbol that it made up stands for, so that conditions are shown as written.
    meanings: Mapping[str, Term] = field(default_factory=dict)
    # If so, the sides may have values at a point that is given up, so it becomes a condition.
    brings_divisors: bool = False

    def shown(self, term: Term) -> Term:
        """With the meanings put in. That of a family or a function has a `slot` for each place."""

        def applied(part: Term) -> Term:
            if part.op not in ("index", "call") or part.name not in self.meanings:
                return part
            places = {slot(at).name: arg for at, arg in enumerate(part.args)}
            return substitute(self.meanings[part.name], places)

        return substitute(transform(term, applied), self.meanings)


def slot(place: int) -> Term:
    return sym(f"#slot{place}")


# From a claim and its facts to the reductions to try, in order; None if the claim is not its kind.
# A theory runs within the claim's budget, so it may `spend` work, and raise `Stuck` to give up.
Theory = Callable[[Term, tuple[Term, ...]], Iterable[Reduction] | None]
