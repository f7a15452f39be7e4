"""The names of distributions, and the meanings that books give to their parameters."""

from __future__ import annotations

import re
from functools import lru_cache

from verify.terms.alphabet import stem_of
from verify.terms.build import ONE, ZERO
from verify.terms.distributions import DISTRIBUTIONS, Rival, at_parameters, named
from verify.terms.term import Term
from verify.terms.text import to_text

SETTLED = "settled"  # the style of a distribution whose parameters are said to be the usual ones


def parametrisations_of(distribution: Term) -> list[Rival]:
    """The record's own parametrisation, and then the others. σ² can only be a variance."""
    family, last = DISTRIBUTIONS[distribution.name], distribution.args[-1]
    is_square = last.op == "pow" and stem_of(last.args[0].name) != r"\tau"
    is_settled = distribution.style == SETTLED or (is_square and "variance" in family.parameters)
    rivals = () if is_settled and not family.meaning else family.rivals
    names = [to_text(parameter) for parameter in distribution.args]
    others = (Rival(words.format(*names), at_parameters(d, distribution)) for words, d in rivals)
    return [Rival(family.meaning.format(*names), distribution), *others]


@lru_cache(maxsize=1024)
def called_law(call: Term) -> tuple[Term | None, Term] | None:
    """The point and the distribution of Gam(x; a, b), or only the distribution of Gam(a, b)."""
    head, _, bar = call.name.partition("|")
    word = re.sub(r"\\math[a-z]+|\\text|^f_|[^A-Za-z0-9]", "", head).lower()
    if call.op != "call" or bar not in ("", "1") or (bar and not head[1:]):
        return None
    for name, family in DISTRIBUTIONS.items():
        is_clear = name != "uniform" or call.args[1:] == (ZERO, ONE)  # or it may be discrete
        if word in family.spellings.split() and not family.meaning and is_clear:
            if len(call.args) == len(family.parameters.split()) + bool(bar):
                return call.args[0] if bar else None, named(name, *call.args[bool(bar) :])
    return None


def has_one_meaning(distribution: Term) -> bool:
    """Whether it is the law of one variable, in a family that has a usual parametrisation."""
    return distribution.op == "distribution" and not DISTRIBUTIONS[distribution.name].meaning
