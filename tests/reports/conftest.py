import os
import re
import shutil
import subprocess

import pytest

from verify.reading import notation_of, read
from verify.results import Chain, Judgement, Step, Verdict


@pytest.fixture
def chain():
    """A chain with the verdicts given, so that a test of layout does not depend on the engine."""

    def make(*claims, judgement=None, **fields):
        notation = notation_of(claim for claim in claims if isinstance(claim, str))
        judgement = judgement or Judgement(Verdict.PROVED, "by algebra", rules=("algebra",))
        steps = tuple(
            Step(
                "notes.md",
                line,
                (line, line),
                read(claim, notation) if isinstance(claim, str) else claim,
                judgement,
            )
            for line, claim in enumerate(claims, 1)
        )
        return Chain(steps, **fields)

    return make


@pytest.fixture
def pdflatex():
    """Compiles a file, requires no error and no line over 5 pt too wide, and gives the log."""
    if not shutil.which("pdflatex"):
        lacking = pytest.fail if os.environ.get("STEPCHECK_REQUIRE_TOOLS") else pytest.skip
        lacking("pdflatex is not on the PATH, so no report was compiled")

    def compile_file(source):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name]
        run = subprocess.run(command, cwd=source.parent, capture_output=True, timeout=120)
        log = source.with_suffix(".log").read_text("latin-1")
        assert run.returncode == 0, log[-1500:]
        excess = re.findall(r"Overfull \\[hv]box \(([\d.]+)pt too", log)
        assert [points for points in excess if float(points) > 5] == []
        return log

    return compile_file
