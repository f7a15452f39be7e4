"""The figures of the Beta chapter, and which chain each one follows."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.reports.figures import canvas
from verify.reports.prose import Prose, mathematical
from verify.results import Chain


@dataclass(frozen=True)
class Figure:
    name: str  # of its file, and of the function in `beta` that draws it
    height: float  # in inches
    description: str  # for those who cannot see it
    caption: str
    number: int = 0

    @property
    def legend(self) -> Prose:
        return mathematical(self.caption)

    def render(self, image_format: str) -> bytes:
        from verify.reports.figures import beta

        return canvas.render(getattr(beta, self.name), self.height, image_format)


_AFTER = {
    "normalisation": Figure(
        "samples",
        3.0,
        "Histograms of growing samples under two Beta densities",
        "Histograms of the first n draws of one seeded sample settle on the density as n grows.",
    ),
    "mode-frontier-erratum": Figure(
        "mode_lines",
        2.4,
        "The printed and the corrected line, and the mode along each",
        "The parameters whose mode is meant to be 0.35 (left), and the mode that they really have"
        " (right). Along the printed line it comes near 0.35 only for large α.",
    ),
    "mean-log-likelihood": Figure(
        "likelihood",
        3.0,
        "Contours of the log-likelihood, with both estimates marked",
        "Contours of the log-likelihood of the 12 observations, at the depths marked below its"
        " maximum. Both estimates lie on one narrow ridge (left). Seen along the ridge (right), the"
        " data fix the mean far better than they fix α + β.",
    ),
    "ds-jury-threshold": Figure(
        "jury",
        2.4,
        "A falling curve that crosses one half",
        "The jury example: the posterior probability that p ≤ 0.6328, for Beta priors with mean"
        " 0.791. It falls below one half only when the prior is very concentrated.",
    ),
    "beta-shapes-a": Figure(
        "shapes",
        3.1,
        "Eight Beta densities: U-shaped, falling, flat and peaked",
        "The eight densities whose shapes are asked for.",
    ),
}


def figures_for(chain: Chain, *, first: int = 1) -> list[Figure]:
    """Empty without matplotlib, which is optional."""
    figure = illustration(chain)
    return [replace(figure, number=first)] if figure and canvas.can_draw() else []


def illustration(chain: Chain) -> Figure | None:
    return _AFTER.get(chain.name) if chain.topic == "beta" else None
