"""Faults that the kernel once had, each put back by switching off what mends it.

python -m benchmarks.differential --faults
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

from verify.proof.algebra.forms import MINUS_ONE, raised
from verify.terms import ZERO, node


def _always(value: object) -> Any:
    return lambda *_, **__: value


FAULTS: dict[str, dict[str, Any]] = {
    "2x whole is taken for x whole": {
        "proof.algebra.powers._minus_one_to": lambda _, exponent: raised(MINUS_ONE, exponent)
    },
    "a case on a random variable is taken for certain": {
        "proof.cases.Search.is_event": _always(False)
    },
    "a law's parameter escapes its binder": {"engine.dependence.ties": _always([])},
    "a rule divides while a fact is read": {
        "proof.algebra.context.Context.without_new_divisors": lambda _: nullcontext([])
    },
    "x^(k-1) is factored as x^k/x": {"proof.algebra.signs.hides_a_divisor": _always(False)},
    "antiderivatives are compared at isolated points": {
        f"{module}.on_an_open_range": lambda fact, _, widened: [fact]
        for module in ("proof.cases", "engine.question")
    },
    "a corner has a derivative": {"proof.calculus.derivatives._note_corners": _always(None)},
    "f(c) = c defines f": {"engine.definitions._is_at_a_point": _always(False)},
    "sides that are defined nowhere are equal": {
        "proof.domains.is_vacuous": _always(False),
        "engine.vacuity.has_no_domain": _always(False),
    },
    "facts that contradict each other prove a claim": {
        "engine.vacuity.can_hold": _always(True),
        "engine.vacuity.has_impossible_moment": _always(False),
    },
    "a random number of terms is held fixed": {
        "engine.question.possibly_random_counts": _always([])
    },
    "an angle is not brought back into (-π, π]": {
        "proof.complexes.polar.Number.argument": lambda z: (
            (z.turn or ZERO) + node("atan2", z.im or 0, z.re or 0)
        )
    },
    "up to a constant becomes equal": {"proof.inference._require_exact": _always(None)},
}


@contextmanager
def put_back(fault: str) -> Iterator[None]:
    """What the kernel remembers outlives the block, so give each fault a process of its own."""
    with ExitStack() as stack:
        for target, broken in FAULTS[fault].items():
            stack.enter_context(patch(f"verify.{target}", broken))
        yield
