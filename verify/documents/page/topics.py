"""What a page as a whole is about, which changes what some of its letters mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.page import cues
from verify.documents.page.passages import Passage

_CONDITIONAL = re.compile(r"(?<![A-Za-z_])p\}?(?:\\left)?\([^()]*(?:[|,]|\\vert|\\mid)")
_TRANSPOSE = re.compile(r"\^\{?(?:\\top|\\intercal|\\(?:mathrm|mathsf|text)\{T\}|T\}?\s*[A-Z])")


class Topics(NamedTuple):
    densities: bool = False  # p(...) stands for many of them
    matrices: bool = False  # |A| is a determinant
    normals: bool = False  # φ is their density
    interest: bool = False  # i is its rate, and not the imaginary unit
    samples: bool = False  # s_xy is their covariance, and not a sum of products
    extremes: bool = False  # a derivative is there to be set to zero
    parity: bool = False  # a formula in k may be for odd or even k only
    complement: bool = False  # q is what p leaves


def topics_of(passages: Sequence[Passage]) -> Topics:
    formulas = "\n".join(passage.formula.text for passage in passages)
    words = " ".join(passage.lead[-80:] + passage.tail[:80] for passage in passages)

    def beside(letter: str) -> str:
        alone = (passage for passage in passages if passage.formula.text.strip() == letter)
        return " ".join(f"{passage.lead[-50:]} {passage.tail[:50]}" for passage in alone)

    is_opposite = "failure" in beside("q") and "success" in words
    has_normals = "standard normal" in words or ("normal" in words and r"\Phi" in formulas)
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
        complement="complement" in beside("q") or is_opposite,
    )
