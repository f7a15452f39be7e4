"""Any text as LaTeX that prints it and does nothing else.

The result is ASCII and needs only amssymb, so it compiles whatever the font encoding.
"""

from __future__ import annotations

import re
import unicodedata

from verify.terms.alphabet import LETTERS

# Each word is a character, and then the command that prints it.
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi §S …dots"
_SYMBOLS = """≤le ≥ge ≠ne ≈approx ∝propto ∼sim ∈in ∉notin ∞infty ±pm ×times ·cdot ⋅cdot
    ÷div √surd ∛surd ∫int ∑Sigma ∏Pi ∂partial →to ←leftarrow ↦mapsto ⇒Rightarrow ⇐Leftarrow
    ⇔Leftrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ∧wedge ∨vee ¬neg ∪cup ∩cap ⊂subset
    ⊥perp ∀forall ∃exists ≡equiv ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⋯cdots ∣mid •bullet
    ✓checkmark ∘circ †dagger ⋆star"""

_TEXT = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"{}`{}",
    '"': "''",
    "[": "{[}",
    "]": "{]}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{EN SPACE}": r"\hspace{.6em}",
    **dict(zip("–—‘’“”", ("--", "---", "{}`", "'", "{}``", "''"), strict=True)),
    **{pair[0]: rf"{{\{pair[1:]}}}" for pair in _LETTERS.split()},
}
_MATH = {
    **{char: char for char in "<>|"},
    **{char: "\\" + name for name, char in LETTERS.items()},
    "−": "-",
    "′": "{}'",
    "″": "{}''",
    "°": r"{}^\circ",
    **{char: rf"\mathbb{{{name}}}" for char, name in zip("ℝℕℤℚℂ𝔼ℙ", "RNZQCEP", strict=True)},
    **{pair[0]: "\\" + pair[1:] for pair in _SYMBOLS.split()},
}
# A combining mark, as an accent in text and in mathematics.
_ACCENTS = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0305": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030b": ("H", "ddot"),
    "\u030c": ("v", "check"),
    "\u0323": ("d", ""),
    "\u0327": ("c", ""),
}
_CHARACTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)
_LONGEST_WORD = 24


def escape_tex(text: str) -> str:
    # Runs of white space become one space: a blank line would end a macro's argument.
    spaced = re.sub(r"[^\S\xa0\u2002]+", " ", unicodedata.normalize("NFD", text))
    return " ".join(map(_word, spaced.split(" ")))


def _word(word: str) -> str:
    characters = [_character(char) for char in _CHARACTER.findall(word)]
    # A path or a long number must be able to break, or it runs off the page.
    return (r"\allowbreak{}" if len(characters) > _LONGEST_WORD else "").join(characters)


def _character(character: str) -> str:
    if (composed := unicodedata.normalize("NFC", character)) in _MATH:
        return rf"\ensuremath{{{_MATH[composed]}}}"
    base, marks = character[0], [_ACCENTS[mark] for mark in character[1:] if mark in _ACCENTS]
    if base in _MATH:
        latex = _MATH[base]
        for _, accent in marks:
            latex = rf"\{accent}{{{latex}}}" if accent else latex
        return rf"\ensuremath{{{latex}}}"
    latex = _plain(base)
    for accent, _ in marks if base.isascii() and base.isalpha() else ():
        latex = rf"\{accent}{{{latex}}}"
    return latex


def _plain(char: str) -> str:
    if char in _TEXT:
        return _TEXT[char]
    if char.isascii() and char.isprintable():
        return char
    kind = unicodedata.decomposition(char).partition(" ")[0]
    if kind.startswith("<"):
        plain = escape_tex(unicodedata.normalize("NFKC", char))
        command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
        return f"{command}{{{plain}}}"
    return rf"{{\footnotesize[U+{ord(char):04X}]}}\allowbreak{{}}"
