"""A bar, a star or an i means a complex number only where the page shows that it does."""

import pytest

from verify.documents import check

SQUARE = r"$$|a + b|^2 = (a + b)(\bar a + \bar b)$$"
EULER = r"$$\frac{e^{ix} + e^{-ix}}{2} = \frac{e^{ix}(1 %s e^{-2ix})}{2}$$"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Let $a$ and $b$ be complex numbers. {SQUARE}", "proved"),
        (rf"Let $a, b \in \mathbb{{C}}$. {SQUARE}", "proved"),
        (EULER % "+", "proved"),
        (EULER % "-", "refuted"),
        (
            EULER % "+" + r"$$\sum_{k=1}^n (x_k - \bar x) = \sum_{k=1}^n x_k - n\bar x$$",
            "conditional",
        ),
        (r"Let $z = x + iy$. $$z z^* = x^2 + y^2$$", "proved"),
        (r"Let $w = e^{2\pi i/3}$. $$y = 2 + w + w^2 = 1$$", "proved"),
        (r"$$\sqrt{i^2} \ge i$$", "proved"),
    ],
)
def test_last_verdict(text, expected):
    assert check(text).steps[-1].verdict == expected


def test_a_symbol_with_a_complex_definition_is_not_real():
    steps = check(r"Let $z = x + iy$. $$y = |z|^2 + 1 = z^2 + 1$$").steps
    assert steps[-1].verdict in ("refuted", "unchecked")


@pytest.mark.parametrize("whole", ["x", r"\mathbf{x}"])
@pytest.mark.parametrize(("numbers", "is_proved"), [("C", False), ("R", True)])
def test_the_entries_of_a_complex_vector_are_not_real(whole, numbers, is_proved):
    text = rf"Let ${whole} \in \mathbb{{{numbers}}}^n$. Then $$s = |x_1|^2 = x_1^2$$"
    assert (check(text).steps[-1].verdict == "proved") == is_proved
