"""The HTML templates, and the filters that they set mathematics with."""

from __future__ import annotations

from base64 import b64encode
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.reports.breaking import pieces, width
from verify.reports.figures import Figure
from verify.reports.mathml import mathml
from verify.reports.prose import Prose
from verify.results import Verdict
from verify.terms.latex import to_latex

MARKS = {
    Verdict.PROVED: "✓",
    Verdict.CONDITIONAL: "◇",
    Verdict.NUMERIC: "≈",
    Verdict.REFUTED: "✗",
    Verdict.GIVEN: "•",
    Verdict.UNCHECKED: "?",
}
_WIDEST_LEFT_SIDE = 16


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("verify.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"math": _math, "prose": _prose, "mark": MARKS.get, "inline_image": _image}
    templates.tests["wide"] = lambda latex: width(latex) > _WIDEST_LEFT_SIDE
    return templates


@lru_cache(maxsize=4096)  # the page sets the same lines again at every key
def _math(latex: str, display: bool = True) -> Markup:
    if not latex:
        return Markup()
    summands = []
    for position, (first, *factors) in enumerate(pieces(latex)):
        # After an empty group, a leading minus is spaced as the binary sign that it is.
        parts = [("{}" if position else "") + first, *factors]
        summands.append(Markup().join(mathml(part, display=display) for part in parts))
    if len(summands) == 1 and not factors:
        return summands[0]
    return Markup().join(Markup('<span class="summand">{}</span>').format(s) for s in summands)


def _prose(text: Prose, display: bool = False) -> Markup:
    """Among words, a formula keeps the stop after it, and is broken only if no line would fit."""
    parts, pending = [], list(reversed(text))
    while pending:
        part = pending.pop()
        if not isinstance(part, str):
            stop = ""
            if pending and isinstance(after := pending[-1], str) and after[:1] in (".", ","):
                stop, pending[-1] = after[0], after[1:]
            formula = _math(to_latex(part), display)
            part = Markup('<span class="whole">{}{}</span>').format(formula, stop)
        parts.append(part)
    return Markup().join(parts)


def _image(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(figure.render("svg")).decode()
