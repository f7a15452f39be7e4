"""What a page as a whole is about, which changes what some of its letters mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.page.passages import Passage

_CONDITIONAL = re.compile(r"(?<![A-Za-z_])p\}?(?:\\left)?\([^()]*(?:[|,]|\\vert|\\mid)")
_TRANSPOSE = re.compile(r"\^\{?(?:\\top|\\intercal|\\(?:mathrm|mathsf|text)\{T\}|T\}?\s*[A-Z])")


class Topics(NamedTuple):
    densities: bool = False  # p(...) stands for many of them
    matrices: bool = False  # |A| is a determinant
    normals: bool = False  # φ is their density
    interest: bool = False  # i is its rate, and not the imaginary unit
    complement: bool = False  # q is what p leaves


def topics_of(passages: Sequence[Passage]) -> Topics:
    formulas = "\n".join(passage.formula.text for passage in passages)
    words = " ".join(passage.lead[-80:] + passage.tail[:80] for passage in passages)
    beside_q = (f"{p.lead[-50:]} {p.tail[:50]}" for p in passages if p.formula.text.strip() == "q")
    return Topics(
        densities=bool(_CONDITIONAL.search(formulas)),
        matrices=bool(_TRANSPOSE.search(formulas)),
        normals="standard normal" in words or r"\Phi" in formulas,
        interest=bool(
            re.search(r"interest rate|rate of interest|annuit|loan|present value", words)
        ),
        complement=any("complement" in near or "failure" in near for near in beside_q),
    )
