"""Input built to exhaust a checker. Each must get a quick answer, with little memory."""

import json
import resource
from collections.abc import Iterator

from benchmarks.measuring import STEPCHECK, Figure, duration, folder_of, run_program

CAP_BYTES = 2 * 2**30
SIX = "(a+b+c+d+f+g)"

# Each is the text of main.tex.
HOSTILE = {
    "A tower of powers": "$$9^{9^{9^{9^9}}} = 9^{9^{9^{9^9}}} + 1$$",
    "A tower of powers of x": f"$${'x^{' * 40}x{'}' * 40} = x + x$$",
    "(10^12)!": "$$(10^{12})! = 10^{12} (10^{12} - 1)! + 1$$",
    "A 900th power of a six-term sum": f"$${SIX}^{{900}} = {SIX}^{{899}} (a+b+c+d+f) + 1$$",
    "A sum of 10^15 terms": r"$$\sum_{k=1}^{10^{15}} \sin(k^2) = \frac{1}{3}$$",
    "A number of a million digits": f"$${'7' * 10**6} + 1 = 8$$",
    "50,000 nested brackets": f"$${'(' * 50_000}x{')' * 50_000} = x$$",
    "A macro that loops": r"\newcommand{\again}{\again\again} $$\again + 1 = 2$$",
    "A file that includes itself": r"\input{main} $$1 + 1 = 2$$",
    "20,000 unclosed groups": "$$x + x = " + r"\frac{" * 20_000 + "$$",
    "20,000 unclosed environments": "\\begin{align} x &= x\n" * 20_000,
    "A file of 20 MB": "$x + x = 2x$ " * 1_600_000,
}


def measure() -> Iterator[Figure]:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    for what, text in HOSTILE.items():
        with folder_of({"main.tex": text}) as folder:
            command = [STEPCHECK, "check", "main.tex", "--no-cache", "--format", "json"]
            done = run_program(command, folder)
        report = json.loads(done.stdout)
        answers = [f"{step['verdict']}: {step['message']}" for step in report["steps"]]
        answer = [*(problem["message"] for problem in report["problems"]), *answers, "no steps"][0]
        cost = f"{duration(done.wall)}, {done.memory_mb:.0f} MB"
        yield Figure(what, f"{cost}; {answer[:90].replace('|', '∣')}", "15 s, 2 GB")
