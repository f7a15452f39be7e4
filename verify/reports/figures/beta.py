"""The drawings of the Beta chapter. Every curve is a certified formula, evaluated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from derivations import estimators, formulas
from verify.reports.figures.canvas import BLUE, GREY, PALE, RED

Floats = NDArray[np.float64]

_SEED = 1
_SAMPLED = ((10, 10), (5, 1.5))
_SAMPLE_SIZES = (10, 100, 1000, 10000)
_DEPTHS = (0.25, 1, 2, 4)  # below the greatest log-likelihood
_SHADES = ("#a9bdd6", PALE, "#dfe7f1", "#f1f4f8")
# Closer together near the ends, where a density may be unbounded.
_UNIT_INTERVAL = (1 - np.cos(np.linspace(0, np.pi, 122)[1:-1])) / 2


def shapes(figure: Figure) -> None:
    grid = figure.subplots(2, 4, sharex=True)
    for axes, (letter, (alpha, beta)) in zip(grid.flat, formulas.SHAPES.items(), strict=True):
        heights = _curve(formulas.density, _UNIT_INTERVAL, alpha, beta)
        axes.fill_between(_UNIT_INTERVAL, heights, color=PALE, linewidth=0)
        axes.plot(_UNIT_INTERVAL, heights, color=BLUE)
        axes.set_title(f"({letter})  {_parameters(alpha, beta)}")
        axes.set_ylim(0, 3 if min(alpha, beta) <= 2 else 1.1 * heights.max())
        axes.locator_params("y", nbins=3, integer=True)
        _unit_axis(axes)
    for axes in grid[:, 0]:
        axes.set_ylabel("density")


def samples(figure: Figure) -> None:
    grid = figure.subplots(len(_SAMPLED), len(_SAMPLE_SIZES), sharex=True, sharey="row")
    random = Random(_SEED)
    for row, (alpha, beta) in zip(grid, _SAMPLED, strict=True):
        draws = [random.betavariate(alpha, beta) for _ in range(max(_SAMPLE_SIZES))]
        heights = _curve(formulas.density, _UNIT_INTERVAL, alpha, beta)
        row[0].set(ylabel=_parameters(alpha, beta), ylim=(0, 1.3 * heights.max()))
        for axes, size in zip(row, _SAMPLE_SIZES, strict=True):
            _histogram(axes, draws[:size], np.linspace(0, 1, round(4 * size**0.25) + 2))
            axes.plot(_UNIT_INTERVAL, heights, color=BLUE)
            _unit_axis(axes)
    for axes, size in zip(grid[0], _SAMPLE_SIZES, strict=True):
        axes.set_title(f"$n = {size}$")


def mode_lines(figure: Figure) -> None:
    lines, modes = figure.subplots(1, 2)
    near, far = np.linspace(1, 5, 2), np.geomspace(1.001, 30, 120)
    for line, label, style in (
        (formulas.printed_mode_line, "as printed", {"color": RED, "linestyle": "--"}),
        (formulas.mode_line, "as corrected", {"color": BLUE}),
    ):
        lines.plot(near, _curve(line, near), label=label, **style)
        modes.plot(far, [float(formulas.mode(a, line(a))) for a in far], **style)
    lines.set(xlabel=r"$\alpha$", ylabel=r"$\beta$", xlim=(1, 5), ylim=(0, None))
    modes.set(xlabel=r"$\alpha$", ylabel="mode", xlim=(0, 30), ylim=(0, 0.4))
    lines.legend(loc="upper left")


def likelihood(figure: Figure) -> None:
    data, fit = estimators.summarise(estimators.SAMPLE), estimators.fit(estimators.SAMPLE)

    def height(alpha: float, beta: float) -> float:
        mean = formulas.mean_log_likelihood(alpha, beta, data.mean_log, data.mean_log_complement)
        return data.n * float(mean)

    # The ridge is narrow and slanted, so the grid follows it: by the sum, and by the mean.
    size = fit.mle.alpha + fit.mle.beta
    sums, means = np.meshgrid(
        size * np.linspace(0.35, 1.7, 34) ** 2, fit.mle.alpha / size + np.linspace(-0.04, 0.04, 31)
    )
    alphas, betas = sums * means, sums * (1 - means)
    depths = height(fit.mle.alpha, fit.mle.beta) - np.vectorize(height)(alphas, betas)
    plain, turned = figure.subplots(1, 2)
    for axes, across, up in ((plain, alphas, betas), (turned, sums, means)):
        axes.contourf(across, up, depths, (0, *_DEPTHS), colors=_SHADES)
        contours = axes.contour(across, up, depths, _DEPTHS, colors=GREY, linewidths=0.4)
    turned.clabel(contours, fmt="%g", fontsize=7)
    for name, (alpha, beta), colour, marker in (
        ("maximum likelihood", (fit.mle.alpha, fit.mle.beta), BLUE, "o"),
        ("moments", (fit.moments.alpha, fit.moments.beta), RED, "x"),
    ):
        label = f"{name}: {_parameters(alpha, beta)}"
        plain.plot(alpha, beta, marker, color=colour, markersize=4, label=label)
        turned.plot(alpha + beta, alpha / (alpha + beta), marker, color=colour, markersize=4)
    plain.set(xlabel=r"$\alpha$", ylabel=r"$\beta$", xlim=(0, None), ylim=(0, None))
    turned.set(xlabel=r"$\alpha + \beta$", ylabel=r"mean, $\alpha / (\alpha + \beta)$")
    figure.legend(loc="upper center", ncols=2)


def jury(figure: Figure) -> None:
    from mpmath import findroot

    axes = figure.subplots()
    betas = np.linspace(0.5, 100, 60)
    probabilities = _curve(formulas.jury_posterior, betas)
    after = int(np.argmax(probabilities < 0.5))
    crossing = float(
        findroot(
            lambda b: formulas.jury_posterior(b) - 0.5,
            tuple(betas[after - 1 : after + 1]),
            tol=1e-12,
        )
    )
    axes.plot(betas, probabilities, color=BLUE)
    axes.plot([0, crossing, crossing], [0.5, 0.5, 0], color=GREY, linestyle=":", linewidth=0.9)
    axes.plot(crossing, 0.5, "o", color=BLUE, markersize=4)
    axes.annotate(rf"$\beta = {crossing:.2f}$", (crossing, 0.5), (6, 5), textcoords="offset points")
    axes.set(xlabel=r"$\beta$", ylabel="posterior probability", xlim=(0, 100), ylim=(0, 1.03))


def fitted(figure: Figure, values: Sequence[float], fit: estimators.Fit) -> None:
    axes = figure.subplots()
    data = np.asarray(values, dtype=float)
    margin = 0.35 * np.ptp(data)
    low, high = max(0.0, data.min() - margin), min(1.0, data.max() + margin)
    bins = np.histogram_bin_edges(data, min(60, round(2 * len(data) ** (1 / 3))))
    top = _histogram(axes, data, bins, label=f"data, $n = {len(data)}$")
    points = low + (high - low) * _UNIT_INTERVAL
    points = points[(points > 0) & (points < 1)]
    for name, estimate, colour, dashes in (
        ("maximum likelihood", fit.mle, BLUE, "-"),
        ("moments", fit.moments, RED, "--"),
    ):
        heights = _curve(formulas.density, points, estimate.alpha, estimate.beta)
        label = f"{name}: {_parameters(estimate.alpha, estimate.beta)}"
        axes.plot(points, heights, dashes, color=colour, label=label)
        if min(estimate.alpha, estimate.beta) >= 1:  # otherwise the density is unbounded
            top = max(top, heights.max())
    if len(data) <= 200:
        axes.plot(data, np.zeros_like(data), marker=2, linestyle="", color=GREY)
    axes.set(xlabel="value", ylabel="density", xlim=(low, high), ylim=(0, 1.1 * top))
    figure.legend(loc="upper center", ncols=3, columnspacing=1.2, fontsize=8)


def _curve(function: Callable[..., Any], points: Floats, *others: object) -> Floats:
    return np.array([float(function(float(point), *others)) for point in points])


def _histogram(
    axes: Axes, values: Sequence[float] | Floats, bins: Floats, label: str = ""
) -> float:
    heights, _ = np.histogram(values, bins, density=True)
    axes.stairs(heights, bins, fill=True, color=PALE, label=label)
    return float(heights.max())


def _unit_axis(axes: Axes) -> None:
    axes.set_xlim(0, 1)
    axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])


def _parameters(alpha: float | Fraction, beta: float | Fraction) -> str:
    return rf"$\alpha = {float(alpha):.4g},\ \beta = {float(beta):.4g}$"
