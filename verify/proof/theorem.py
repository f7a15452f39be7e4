"""What has been proved. Only `prover.py`, `inference.py` and `schemas.py` can make one."""

from __future__ import annotations

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, NoReturn

from verify.results import SideCondition
from verify.terms import Term


class Relation(StrEnum):
    EQUAL = "equal"
    UP_TO_A_CONSTANT = "equal up to a constant"
    PROPORTIONAL = "proportional"
    ORDER = "order"
    IMPLICATION = "implication"
    OTHER = "other"  # such as ≠, ∈, or several statements together


@dataclass(frozen=True, slots=True, init=False)
class Theorem:
    """The statement holds wherever its sides are defined, and all of `hypotheses`, `excluded` and
    `assumed` hold."""

    statement: Term
    relation: Relation
    # The variables in which some equation of it leaves a constant term or factor open.
    up_to: frozenset[str]
    hypotheses: tuple[Term, ...]  # the facts that it used, and perhaps some more
    definitions: frozenset[Term]  # the hypotheses, as `f(x) = x^2`, that speak of every argument
    excluded: tuple[Term, ...]  # the isolated points given up, as `t != 0`
    assumed: tuple[Term, ...]  # of unknown functions; with any, the verdict is conditional
    domain: tuple[Term, ...]  # what the sides need in order to be defined, beyond the facts
    random: frozenset[str]  # the names that it takes to be random,
    constant: frozenset[str]  # and those inside E, Var, Cov or Pr that it takes not to be
    rules: tuple[str, ...]
    lemmas: tuple[str, ...]  # the user's own, which are trusted
    side_conditions: tuple[SideCondition, ...]
    work: int  # the counted steps that it took

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("only the kernel makes a Theorem: call prove(), or a rule of inference")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Theorem cannot be subclassed")


_NAMES = tuple(field.name for field in fields(Theorem))
_BLANK: dict[str, Any] = dict.fromkeys(_NAMES, ()) | {"work": 0}
_BLANK |= dict.fromkeys(("up_to", "definitions", "random", "constant"), frozenset())


def seal(like: Theorem | None = None, **parts: Any) -> Theorem:
    """A theorem with these parts. The others are those of `like`, or empty."""
    theorem = object.__new__(Theorem)
    for name in _NAMES:
        value = parts.pop(name, getattr(like, name) if like else _BLANK[name])
        object.__setattr__(theorem, name, value)
    assert not parts, parts
    return theorem
