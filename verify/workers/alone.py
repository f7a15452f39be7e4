"""One forked worker. A small job is done sooner than `multiprocessing` could be imported."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Generator, Sequence
from typing import NoReturn

from verify.workers.limits import Item, Lost, Result, attempt, confine, die_after


def run_alone(
    function: Callable[[Item], Result], items: Sequence[Item], seconds: float
) -> Generator[Result | Lost, None, None]:
    """The results in order. When a worker dies, a new one takes up the item after."""
    done = 0
    while done < len(items):
        reading, writing = os.pipe()
        worker = os.fork()
        if worker == 0:
            os.close(reading)
            _work(function, items[done:], seconds, writing)
        try:
            os.close(writing)
            with open(reading, "rb") as pipe:
                while done < len(items):
                    try:
                        result = pickle.load(pipe)
                    except (EOFError, pickle.UnpicklingError):
                        break
                    done += 1
                    yield result
        finally:
            os.kill(worker, signal.SIGKILL)
            ending = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
        if done < len(items):
            done += 1
            yield Lost.died(ending, seconds)


def _work(
    function: Callable[[Item], Result], items: Sequence[Item], seconds: float, writing: int
) -> NoReturn:
    try:
        confine()
        with open(writing, "wb") as pipe:
            for item in items:
                die_after(seconds)
                data = attempt(lambda item: pickle.dumps(function(item)), item)
                die_after(0)
                pipe.write(pickle.dumps(data) if isinstance(data, Lost) else data)
                pipe.flush()
    finally:
        os._exit(0)  # the rest of the program is the parent's to run
