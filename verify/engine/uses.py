"""Where a term takes its families and its laws, and whether that is shown to be in a range."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.engine import in_range
from verify.engine.implication import follows
from verify.terms import BINDERS, WHOLE_RANGE, Term, conjuncts, contains, substitute, sym
from verify.terms.walk import range_of


class Use(NamedTuple):
    part: Term
    binders: tuple[Term, ...] = ()  # around it, outermost first, each with a letter of its own
    guards: tuple[Term, ...] = ()  # the premises, and the conditions of the cases that it is in

    @property
    def known(self) -> list[Term]:
        return [*self.guards, *(each for binder in self.binders for each in range_of(binder))]

    def is_bound(self, term: Term) -> bool:
        return any(binder.args[1].name in term.free for binder in self.binders)

    def unmet(self, need: Term, stated: Sequence[Term]) -> list[Term] | None:
        """What is left to show for the need to hold throughout; None if it cannot."""
        if self.guards and (need in self.guards or follows(need, [*stated, *self.known])):
            return []
        return in_range.unmet(need, self.binders, stated, has_its_ends=False)


def uses(around: Use, ops: Sequence[str], mark: str = "#") -> Iterator[Use]:
    """The parts of these kinds. Bound letters are marked, so that no fact speaks of them."""
    term, binders, guards = around
    if not contains(term, *ops):
        return
    if term.op in ops:
        yield around
    inner = [Use(arg, binders, guards) for arg in term.args]
    if term.op == "cases":
        for place in range(0, len(inner), 2):
            inner[place] = Use(
                term.args[place], binders, (*guards, *conjuncts(term.args[place + 1]))
            )
    elif term.op == "implies":
        inner[1] = Use(term.args[1], binders, (*guards, *conjuncts(term.args[0])))
    elif term.op in BINDERS and not _stays_at_its_letter(term):
        body, variable, *rest = term.args
        letter = sym(f"{mark}{len(binders)}.{variable.name}")
        body = substitute(body, {variable.name: letter})
        inner[:2] = [Use(body, (*binders, term.with_args([body, letter, *rest])), guards)]
    for each in inner:
        yield from uses(each, ops, mark)


def _stays_at_its_letter(binder: Term) -> bool:
    """Whether it runs only over what the facts allow its letter."""
    if binder.op == "extremum":
        return binder.args[2] == WHOLE_RANGE
    return binder.op in ("derivative", "antiderivative") and binder.args[1] == binder.args[2]
