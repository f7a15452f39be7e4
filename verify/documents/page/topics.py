"""What a page as a whole is about, which changes what some of its letters mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.page import cues
from verify.documents.page.passages import Passage

_CONDITIONAL = re.compile(r"(?<![A-Za-z_])p\}?(?:\\left)?\([^()]*(?:[|,]|\\vert|\\mid)")
_LOG_BASE = re.compile(r"\blog(?:arithm)?s are (?:\w+ ){0,2}base ([2-9]|1[0-9]|two|ten)\b")
_INEXACT = re.compile(r"nearest|\bround|\\mathbb\{[ZF]\}_\{?[2-9p]")
_TRANSPOSE = re.compile(r"\^\{?(?:\\top|\\intercal|\\(?:mathrm|mathsf|text)\{T\}|T\}?\s*[A-Z])")


class Topics(NamedTuple):
    densities: bool = False  # p(...) stands for many of them
    matrices: bool = False  # |A| is a determinant
    normals: bool = False  # φ is their density
    interest: bool = False  # i is its rate, and not the imaginary unit
    samples: bool = False  # s_xy is their covariance, and not a sum of products
    extremes: bool = False  # a derivative is there to be set to zero
    parity: bool = False  # a formula in k may be for odd or even k only
    log_base: str = ""  # where the words state one
    other_numbers: bool = False  # some of its arithmetic is modular, or rounded
    altered_laws: bool = False  # a variable may not have just the distribution after its ~
    complement: bool = False  # q is what p leaves


def topics_of(passages: Sequence[Passage]) -> Topics:
    formulas = "\n".join(passage.formula.text for passage in passages)
    words = " ".join(passage.lead[-80:] + passage.tail[:80] for passage in passages)

    def beside(letter: str) -> str:
        alone = (passage for passage in passages if passage.formula.text.strip() == letter)
        return " ".join(f"{passage.lead[-50:]} {passage.tail[:50]}" for passage in alone)

    is_opposite = "failure" in beside("q") and "success" in words
    has_normals = "standard normal" in words or ("normal" in words and r"\Phi" in formulas)
    prose = " ".join(passage.gap[-200:] for passage in passages)
    base = _LOG_BASE.search(prose)
    return Topics(
        densities=bool(_CONDITIONAL.search(formulas)),
        matrices=bool(_TRANSPOSE.search(formulas)),
        normals=has_normals and "characteristic" not in words,
        interest=bool(
            re.search(r"interest rate|rate of interest|annuit|loan|present value", words)
        ),
        samples=bool(re.search(r"sample (?:co)?variance", words)),
        extremes=bool(cues.EXTREMES.search(words)),
        parity=bool(cues.PARITY.search(words)),
        log_base={"two": "2", "ten": "10"}.get(base[1], base[1]) if base else "",
        other_numbers=bool(cues.OTHER_NUMBERS.search(prose) or _INEXACT.search(prose + formulas)),
        altered_laws=bool(re.search(r"truncat|shifted|censor|restrict|instead §", prose)),
        complement="complement" in beside("q") or is_opposite,
    )
