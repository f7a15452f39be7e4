"""Ten times the input should cost about ten times the time. No two steps are the same."""

from collections.abc import Callable, Iterator

from benchmarks.measuring import Figure, duration, folder_of, run

ROWS_A_PAGE = 10


def chain(length: int, first: int = 0) -> str:
    rows = (rf"&= (x + {k})(x - {k}) + {k * k} \\" for k in range(first + 1, first + length + 1))
    return "\n".join(["$$", r"\begin{aligned}", "x^2", *rows, r"\end{aligned}", "$$", ""])


def section(number: int) -> str:
    """A page with facts, a definition and a chain that uses them."""
    return rf"""
## Section {number}

Let $a > 0$ and $g(x) = x^{{a + {number}}}$. Then
$$
\int_0^1 g(x) \, dx = \int_0^1 x^{{a + {number}}} \, dx = \frac{{1}}{{a + {number + 1}}}.
$$
{chain(ROWS_A_PAGE, number * ROWS_A_PAGE)}"""


INPUTS: dict[str, tuple[int, Callable[[int], dict[str, str]]]] = {
    "files": (100, lambda size: {f"{n}.md": section(n) for n in range(size)}),
    "sections of one file": (100, lambda size: {"a.md": "".join(map(section, range(size)))}),
    "rows of one chain": (500, lambda size: {"a.md": chain(size)}),
}


def measure() -> Iterator[Figure]:
    for what, (size, make) in INPUTS.items():
        runs = []
        for count in (size, 10 * size):
            with folder_of(make(count)) as folder:
                runs.append(run("check", ".", "--no-cache", cwd=folder))
        small, large = runs
        yield Figure(
            f"{size:,} and {10 * size:,} {what}",
            f"{duration(small.cpu)} and {duration(large.cpu)} of CPU, "
            f"{large.cpu / small.cpu:.1f} times; {large.memory_mb:.0f} MB",
            "12 times; 300 MB",
        )
