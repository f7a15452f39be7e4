r"""The letters and decorations that names are made of, in LaTeX and in Unicode.

`\circ` in a name marks where an index goes when the subscript is more than a list of indices:
`\bar{y}_{i\bullet}` is the family `\bar{y}_{\circ\bullet}` at i, and `f_i(x)` is `f_{\circ}` at i
and x.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

SLOT = r"\circ"
INCREMENT = r"\Delta"  # `\Delta x` is one name

_GREEK = """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ
    iota ι kappa κ varkappa ϰ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ
    varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ
    Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ"""
LETTERS = dict(zip(_GREEK.split()[::2], _GREEK.split()[1::2], strict=True))
ACCENTS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
ACCENTS |= {"check": "\u030c", "breve": "\u0306", "underline": "\u0332"}
ACCENTS |= {"mathring": "\u030a", "dddot": "\u20db"}
FONTS = {"mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK", "mathbf": "BOLD", "mathfrak": "FRAKTUR"}
SUPERSCRIPTS = dict(zip("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))

_MARKS = {"circ": "∘", "bullet": "•", "cdot": "·", "times": "×", "infty": "∞", "dagger": "†"}
_MARKS |= {"star": "⋆", "ast": "*", "prime": "′", "mid": "|", "to": "→", "left": "", "right": ""}
_OPERATORS = ("log", "ln", "exp", "sin", "cos", "tan", "max", "min")
_WRAPPERS = (*ACCENTS, *FONTS, "overline", "widehat", "widetilde", "vec", "boldsymbol", "sqrt")
_WRAPPERS += ("mathrm", "mathit", "mathsf", "mathtt", "operatorname")

# "@" stands for a part that has been found well-formed.
_SIMPLE = "|".join((*LETTERS, *_OPERATORS, *(mark for mark in _MARKS if _MARKS[mark])))
_LETTER = rf"\\(?:{_SIMPLE})(?![a-zA-Z])|\\text\{{[A-Za-z0-9 .,:-]*\}}"
_ATOM = r"[A-Za-z0-9@()\[\]+\-*,.|/:=<>!]"
_SUB, _SUPER = rf"_{_ATOM}", rf"(?:'++(?!\^)|'*+\^{_ATOM})"
_RUN = rf"(?:{_ATOM}(?:{_SUB}(?:{_SUPER})?|{_SUPER}(?:{_SUB})?)?| )++"
_GROUP = (
    rf"\\frac\{{{_RUN}\}}\{{{_RUN}\}}|\\left\({_RUN}\\right\)"
    rf"|\\(?:{'|'.join(_WRAPPERS)})\{{{_RUN}\}}|(?<![a-z}}])\{{{_RUN}\}}"
)


@lru_cache(maxsize=4096)
def safe_name(name: str) -> str:
    """The name if it is only letters, decorations and scripts; otherwise its words, as text.

    A SymPy symbol may be called anything at all, and names end up in files that TeX runs.
    """
    if (name.isascii() and name.isalpha()) or (name[:1] == "\\" and name[1:] in LETTERS):
        return name
    rest, groups = re.sub(_LETTER, "@", name), 1
    while groups:
        rest, groups = re.subn(_GROUP, "@", rest)
    if "@" not in name and re.fullmatch(_RUN, rest):
        return name
    return rf"\text{{{re.sub(r'[^A-Za-z0-9]+', ' ', name).strip() or '-'}}}"


@lru_cache(maxsize=4096)
def unicode_name(name: str) -> str:
    r"""`\hat{\alpha}_1` is α̂₁."""
    text = re.sub(r"\\([a-zA-Z]+) ?", _unicode_command, safe_name(name))
    groups = 1
    while groups:
        text, groups = re.subn(r"(?:\\([a-zA-Z]+)|([_^]))?\{([^{}]*)\}", _unicode_group, text)
    return re.sub(r"_([0-9])", lambda match: SUBSCRIPTS[match[1]], text).replace("\\", "")


def _unicode_command(match: re.Match[str]) -> str:
    return LETTERS.get(match[1]) or _MARKS.get(match[1], match[0])


def _unicode_group(match: re.Match[str]) -> str:
    command, script, inside = match.groups()
    if script:
        return script + (inside if len(inside) == 1 else f"({inside})")
    if command in ACCENTS and len(inside) == 1:
        return inside + ACCENTS[command]
    if command in FONTS and len(inside) == 1:
        return _styled(inside, FONTS[command])
    if command in ("mathrm", "text", "operatorname", "boldsymbol"):
        return inside
    return f"{'bar' if command == 'overline' else (command or '').removeprefix('wide')}({inside})"


def _styled(letter: str, font: str) -> str:
    described = f"{font} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter.upper()}"
    # The commonest of these letters were encoded earlier, under shorter names.
    for name in (f"MATHEMATICAL {described}", described):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter


_STEM = re.compile(rf"(?:\\(?:wide|over)?(?:{'|'.join(ACCENTS)}|line)\{{)?(.*?)\}}?(?:[_^'].*)?")


@lru_cache(maxsize=4096)
def stem_of(name: str) -> str:
    r"""The letter under its accent, scripts and primes: `\hat{\beta}_1` gives `\beta`."""
    match = _STEM.fullmatch(name)
    stem = match[1] if match else name
    return stem + "}" * (stem.count("{") - stem.count("}"))


_ACCENT = re.compile(rf"\\(?:wide)?({'|'.join(ACCENTS)}|overline)\{{")


@lru_cache(maxsize=4096)
def accent_of(name: str) -> str:
    r"""Its key in ACCENTS, or nothing: `\widehat{\beta}_1` gives "hat"."""
    match = _ACCENT.match(name)
    return match[1].replace("overline", "bar") if match else ""


_IN_A_SCRIPT = re.compile(r"\\(?:text|mathrm)\{[^{}]*\}|\\[A-Za-z]+|[i-l]{3}|[A-Za-z]{3,}|[A-Za-z]")


@lru_cache(maxsize=4096)
def letters_in_scripts(name: str) -> frozenset[str]:
    r"""The k of `\hat{u}_k`, `u^{(k)}` and `u_{k+1,1}`. The word in `u_{min}` has none."""
    scripts = re.split(r"[_^]", re.sub(r"\|\d+$", "", name), maxsplit=1)[1:]
    found = (each for script in scripts for each in _IN_A_SCRIPT.findall(script))
    return frozenset(x for each in found for x in ([each] if each.strip("ijkl") else each))
