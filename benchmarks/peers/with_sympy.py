"""Ask `simplify` whether the sides of each step are equal, allowing it 5 s of CPU a step."""

import signal
from contextlib import suppress

import sympy

from benchmarks.measuring import cases

SECONDS = 5


def are_equal(left: str, right: str) -> bool:
    with suppress(KeyboardInterrupt, Exception):
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            return bool(sympy.simplify((sympy.sympify(left) - sympy.sympify(right)).doit()) == 0)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return False


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, signal.default_int_handler)  # which SymPy does not catch
    for case in cases("race"):
        print("answer", "equal" if are_equal(*case["sympy"]) else "unknown")
