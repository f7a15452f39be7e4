"""Colour and a progress bar. Away from a terminal there is neither, and rich is not imported."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from verify.results.formats.text import Line, plain

STYLES = {
    "proved": "green",
    "conditional": "yellow",
    "numeric": "cyan",
    "refuted": "bold red",
    "given": "blue",
    "unchecked": "magenta",
    "place": "bold",
    "margin": "dim",
    "label": "cyan",
}
QUIET_SECONDS = 0.4  # work that is over by then needs no bar


def print_lines(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty():
        print(plain(lines))
        return
    from rich.console import Console
    from rich.text import Text

    styled = (Text.assemble(*((text, STYLES.get(role, "")) for text, role in ln)) for ln in lines)
    Console(soft_wrap=True).print(Text("\n").join(styled))


@contextmanager
def progress(total: int, label: str) -> Iterator[Callable[[], object]]:
    """Gives the function to call as each of `total` things is done."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    done, drawn = 0, time.monotonic() + QUIET_SECONDS

    @cache
    def bar() -> Callable[[int], None]:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        # With no thread of its own to redraw it, the bar is safe beside forked workers.
        columns = label, BarColumn(), MofNCompleteColumn()
        display = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False
        )
        task = stack.enter_context(display).add_task(label, total=total)
        return lambda done: display.update(task, completed=done, refresh=True)

    def advance() -> None:
        nonlocal done, drawn
        done += 1
        if time.monotonic() > drawn + 0.1:
            bar()(done)
            drawn = time.monotonic()

    with ExitStack() as stack:
        yield advance
