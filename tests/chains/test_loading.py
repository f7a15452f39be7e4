import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify.chains import LoadError, derivation, load_file

OPENING = "from sympy import *\nfrom verify import Derivation\na = Symbol('a')\n"


def test_a_reused_variable_loses_no_derivation(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        OPENING + "for n in (1, 2):\n"
        "    with Derivation(f'Times {n}') as d:\n"
        "        d.show(Eq(n * a, a * n))\n"
    )
    assert [d.name for d in load_file(path)] == ["times-1", "times-2"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Derivation('Range', assume=[0 < a < 1])", "write the range in quotes"),
        ("Derivation('Empty')", "empty has no steps"),
        ("b + 1", "NameError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("1 +", "invalid syntax"),
    ],
)
def test_a_broken_file_is_explained_at_its_line(tmp_path, line, message):
    path = tmp_path / "mine.py"
    path.write_text(OPENING + line)
    with pytest.raises(LoadError, match=message) as caught:
        load_file(path)
    assert caught.value.line == 4


def test_importing_the_package_imports_nothing_else():
    code = "import sys; known = set(sys.modules); import verify; print(*set(sys.modules) - known)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = [
        name for name in run.stdout.split() if name.split(".")[0] not in sys.stdlib_module_names
    ]
    assert loaded == ["verify"]


def test_every_public_name_exists():
    assert all(getattr(verify, name) for name in verify.__all__)
    assert not hasattr(verify, "nothing")


def test_the_docstring_runs():
    assert doctest.testmod(derivation) == (0, 4)


def test_the_guide_runs():
    """Its plain blocks make one file of passing chains, and its sessions continue that file."""
    guide = (Path(__file__).parents[2] / "docs" / "chains.md").read_text(encoding="utf-8")
    namespace = {"__name__": "guide"}
    code = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL))
    exec(compile(code, "chains.py", "exec"), namespace)
    chains = [d.certify() for d in verify.derivations_in(namespace)]
    assert len(chains) >= 5
    assert all(verify.passes(step) for chain in chains for step in chain.steps)
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", guide, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(sessions, namespace, "chains.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.attempted and not outcome.failed
