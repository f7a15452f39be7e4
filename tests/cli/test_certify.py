import json
import subprocess
import sys

import pytest

JSON = "--format=json"
CHAIN = """from sympy import gamma, symbols
from verify import Derivation
a = symbols("a")
print("noise")
with Derivation("Shift", assume=[a > 0]) as d:
    d.start(gamma(a + 2) / gamma(a))
    d.equals((a + 1) * a)
    d.equals(LAST)
"""
WITHOUT_FORK = """
import multiprocessing, sys
from verify.cli import main
from verify.workers import batch
multiprocessing.set_start_method("spawn")
batch.hasattr = lambda *_: False
sys.exit(main())
"""


def test_own_chains(stepcheck, write):
    write("mine.py", CHAIN.replace("LAST", "a**2 + a"))
    ending = stepcheck("certify", "mine.py", JSON, "--digits", "50")
    assert ending.status == 0
    assert [(s["file"], s["line"], s["derivation"], s["erratum"]) for s in ending.steps] == [
        ("mine.py", 7, "shift", False),
        ("mine.py", 8, "shift", False),
    ]
    assert all(step["digits"] >= 50 for step in ending.steps)


def test_a_wrong_step_fails(stepcheck, write):
    write("mine.py", CHAIN.replace("LAST", "a**2 - a"))
    ending = stepcheck("certify", "mine.py")
    assert ending.status == 1
    assert ending.out.startswith("FAILED  shift (2 steps): Shift\nmine.py:8:")
    assert "counterexample: at a = " in ending.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "no such file"),
        ("x = 1", "no Derivation"),
        ("\n1 / 0", "b.py:2: error: ZeroDivision"),
    ],
)
def test_a_bad_file_does_not_stop_the_others(stepcheck, write, text, message):
    write("a.py", CHAIN.replace("LAST", "a**2 + a"))
    if text:
        write("b.py", text)
    ending = stepcheck("certify", "b.py", "a.py")
    assert ending.status == 2
    assert message in ending.out
    assert "2 proved" in ending.out


def test_a_name_selects_a_derivation_with_its_errata(stepcheck):
    from derivations import library

    name = next(each.corrects for each in library().values() if each.corrects)
    ending = stepcheck("certify", name, JSON)
    assert ending.status == 0
    assert {step["derivation"] for step in ending.steps} == {name}
    assert {step["verdict"] for step in ending.steps if step["erratum"]} == {"refuted"}


def test_an_unknown_name_gets_a_suggestion(stepcheck):
    ending = stepcheck("certify", "mgf-serie")
    assert (ending.status, "did you mean mgf-series?" in ending.err) == (2, True)


def test_list(stepcheck):
    listed = json.loads(stepcheck("certify", "poisson", "--list", JSON).out)["derivations"]
    assert {row["topic"] for row in listed} == {"poisson"}
    assert "mgf-series" in stepcheck("certify", "--list").out


def test_under_spawn(write):
    write("mine.py", CHAIN.replace("LAST", "a**2 + a"))
    command = [sys.executable, "-c", WITHOUT_FORK, "certify", "mine.py", "mgf-series"]
    assert subprocess.run(command, capture_output=True).returncode == 0
