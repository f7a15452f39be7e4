"""Pages that were written to get a false step confirmed, or a true one refuted."""

from pathlib import Path

import pytest

from verify import check

LINES = (Path(__file__).parent / "soundness.txt").read_text("utf-8").splitlines()
ALLOWED = {
    "P": {"proved"},
    "C": {"conditional"},
    "U": {"unchecked", "refuted"},
    "F": {"unchecked", "refuted", "conditional"},
    "T": {"unchecked", "proved", "conditional", "numeric"},
}


@pytest.mark.parametrize(
    "line",
    [pytest.param(x, id=f"line-{n}") for n, x in enumerate(LINES, 1) if x and x[0] != "#"],
)
def test_last_step(line):
    judgement = check(line[2:]).steps[-1].judgement
    assert judgement.verdict in ALLOWED[line[0]], judgement.message
