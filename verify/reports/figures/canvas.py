"""A drawing as the bytes of an image, the same on every run."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, RED, GREY, PALE = "#1f3f66", "#b3261e", "#59616b", "#c9d6e6"

# Each format, and the metadata that would otherwise hold the time.
FORMATS: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
_STYLE: dict[Any, Any] = {
    "font.family": "cmr10",
    "font.size": 9,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.unicode_minus": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": 9,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "svg.hashsalt": "stepcheck",
}
_WIDTH = 6.6  # inches: the text width of a report, so that labels keep their size


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def render(draw: Callable[[Figure], None], height: float, image_format: str) -> bytes:
    from matplotlib import style
    from matplotlib.figure import Figure

    image = BytesIO()
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(_WIDTH, height))
        # Fixed margins: a layout engine would draw everything twice.
        figure.subplots_adjust(0.08, 0.45 / height, 0.98, 1 - 0.3 / height, 0.28, 0.35)
        draw(figure)
        figure.savefig(image, format=image_format, metadata=FORMATS[image_format], dpi=200)
    return image.getvalue()
