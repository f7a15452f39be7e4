"""Only the figures tell to what base `log` is taken, or in what unit a number is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.documents.readings import Reading, not_in_force
from verify.terms import PI, Term, as_term, fn, replaced, subterms, unknowns

TRIGONOMETRIC = ("sin", "cos", "tan", "sec")

Changes = tuple[str, dict[Term, Term]]  # a way to read the figures, and what it puts for what


def in_other_units(reading: Reading, written: str) -> Iterator[Reading]:
    claim = reading.claim
    for how, changes in _usual(claim, written):
        if changes:
            yield replace(reading, claim=replaced(claim, changes), proviso=how)
    for how, changes in _unusual(claim):  # These only keep the step from being reported.
        yield replace(reading, claim=replaced(claim, changes), instead=not_in_force(how))


def _usual(claim: Term, written: str) -> Iterator[Changes]:
    parts = list(subterms(claim))
    logs = [part for part in parts if part.name == "log" and re.search("log|lg", written)]
    figures = {part.name for log in logs for part in subterms(log) if part.op == "num"}
    if "ln" in written:  # Beside log, it is there to change the base, as in ln 10.
        logs = [log for log in logs if log.args[0].name not in ("2", "10")]
    powers = (part.args for part in parts if part.op == "pow")
    figures |= {
        base.name for base, power in powers if base.op == "num" and {*logs} & {*subterms(power)}
    }
    for base in (10, 2) if figures - {"1"} else ():
        yield f"log is to base {base}", {p: fn("logbase", p.args[0], base) for p in logs}
    angles = [p for p in parts if p.name in TRIGONOMETRIC and not unknowns(p)]
    plain = [angle for angle in angles if PI not in angle.inner_parts]
    yield "angles are in degrees", {p: p.with_args([p.args[0] * PI / 180]) for p in plain}
    commas = re.findall(r"(?<![\d}])(\d{1,3})(?:\{,\}|,)(\d{3})(?![\d{]|[.,]\d)", written)
    decimals = {_figure("".join(digits)): _figure(".".join(digits)) for digits in commas}
    yield "the comma is a decimal point", decimals
    yield from _other_dots(parts, written)
    yield "% only names the unit", {part: part.args[0] for part in parts if part.style == "%"}
    if PI in parts and as_term(22) / 7 in parts:
        yield "22/7 stands for π", {PI: as_term(22) / 7}


def _other_dots(parts: list[Term], written: str) -> Iterator[Changes]:
    """In some countries a dot groups or multiplies, and brackets hold repeating digits."""
    dotted = {p: p.name.split(".") for p in parts if re.fullmatch(r"[1-9]\d*\.\d+", p.name)}
    dotted = {figure: digits for figure, digits in dotted.items() if figure.name in written}
    thousands = {p: _figure(a + b) for p, (a, b) in dotted.items() if len(b) == 3}
    yield "the dot groups thousands", thousands
    products = {p: _figure(a) * _figure(b) for p, (a, b) in dotted.items() if b[0] != "0"}
    yield "the dot multiplies", products
    repeating = {}
    for start, run in re.findall(r"(\d+\.\d+)\((\d{1,9})\)", written):
        nines = _figure("9" * len(run) + "0" * len(start.partition(".")[2]))
        repeating[_figure(start) * _figure(run)] = _figure(start) + _figure(run) / nines
    yield "the digits in brackets repeat", repeating


def _unusual(claim: Term) -> Iterator[Changes]:
    parts = list(subterms(claim))
    figures = [part for part in parts if part.op == "num"]
    if figures and all(re.fullmatch("[01]{2,64}", figure.name) for figure in figures):
        yield "the numbers are binary", {n: as_term(int(n.name, 2)) for n in figures}
    conclusion = claim.args[-1] if claim.op == "implies" else claim
    if conclusion.op != "rel" or unknowns(last := conclusion.args[1]) or parts.count(last) > 1:
        return
    has_inverse = any(part.name in ("arcsin", "arccos", "arctan", "arg") for part in parts)
    if last.op == "num" and last.value >= 5:
        if conclusion.args[0].op == "div" and last.value <= 100:
            yield "the figure is a percentage", {last: last / 100}
        if has_inverse or any(part.name in TRIGONOMETRIC for part in parts):
            yield "the angle is in degrees", {last: last * PI / 180}
    if PI in subterms(last) and (has_inverse or _are_angles(claim)):
        for turn in (2 * PI, PI)[: 1 + has_inverse]:
            yield from (("angles count up to a turn", {last: last + t}) for t in (turn, -turn))


def _are_angles(claim: Term) -> bool:
    """Two plain multiples of π."""
    is_plain = {part.op for part in claim.inner_parts} <= {"num", "const", "neg", "mul", "div"}
    return is_plain and all(PI in subterms(side) for side in claim.args)


def _figure(digits: str) -> Term:
    return Term("num", name=digits)
