"""What a worker may spend, and what is said of a job that gave no result."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from verify.results import Code, Judgement, Problem, Verdict

Item = TypeVar("Item")
Result = TypeVar("Result")

STEP_SECONDS = 10.0  # a backstop: the engine's counted limits normally stop a step long before
# Where it can be, time is counted on the processor, so that a busy machine changes no verdict.
PATIENCE = 1 if sys.platform == "win32" else 6  # how many times longer the wall clock may run
MEMORY_MB = 1000  # beyond what the worker held when it started
GROWTH_MB = 150  # of caches, beyond what its first job left; then it gives way to a new process
_BLOCK_BYTES = 100  # what one of Python's allocations takes, on average


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a job. Another run might do better, so never keep one."""

    reason: str

    @property
    def judgement(self) -> Judgement:
        """For a job that was one step."""
        return Judgement(Verdict.UNCHECKED, self.reason, timed_out=True, code=Code.LIMIT)

    def problem(self, file: str) -> Problem:
        """For a job that was a whole file."""
        return Problem(file, self.reason, unreadable=True)

    @classmethod
    def late(cls, seconds: float) -> Lost:
        return cls(f"stopped by the clock, at the limit of {seconds:g} s")

    @classmethod
    def died(cls, exit_code: int, seconds: float) -> Lost:
        return cls.late(seconds) if -exit_code in _clock_signals() else cls.killed()

    @classmethod
    def killed(cls) -> Lost:
        return cls(f"the worker was killed, or passed the memory limit of {MEMORY_MB} MB")


def attempt(function: Callable[[Item], Result], item: Item) -> Result | Lost:
    try:
        return function(item)
    except MemoryError:
        return Lost(f"stopped at the memory limit of {MEMORY_MB} MB")
    except Exception as error:
        if os.environ.get("STEPCHECK_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        return Lost(f"internal error: {error!r:.200}")


def confine() -> None:
    """Make this process a worker: bounded, deaf to Ctrl-C, and quick to die when told to."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A handler written in Python would wait for a long call into FLINT to return.
    for number in (signal.SIGTERM, *_clock_signals()):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # FLINT prints as it aborts
    if sys.platform == "linux":  # no other system enforces the limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        wanted = (megabytes_held() + MEMORY_MB) * 2**20
        if soft == resource.RLIM_INFINITY or wanted < soft:
            resource.setrlimit(resource.RLIMIT_AS, (wanted, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def megabytes_held() -> int:
    if sys.platform != "linux":
        return sys.getallocatedblocks() * _BLOCK_BYTES >> 20
    with open("/proc/self/statm", "rb") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE") >> 20


def die_after(seconds: float) -> None:
    """Have the system end this process, whatever it is doing by then. Zero cancels that."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * PATIENCE)


def _clock_signals() -> list[int]:
    return [] if sys.platform == "win32" else [signal.SIGPROF, signal.SIGALRM]
