"""What a run of Latin letters is: a known word, a name, prose, or letters that multiply."""

from __future__ import annotations

import re
from functools import lru_cache

from verify.reading import vocabulary as known
from verify.terms.alphabet import LETTERS

Part = tuple[str, str, int]  # a token's kind and text, and how many letters it takes

_KNOWN: dict[str, tuple[str, str]] = {
    **{
        word: ("name", word) for word in (*known.FUNCTION_WORDS, *known.NAME_WORDS, *known.ACRONYMS)
    },
    **{word: ("name", word) for word in known.MOMENT_WORDS if len(word) > 1},
    **{
        word: ("name", word)
        for word in ("gcd", "lcm", "sup", "arg", "Arg", "conj", "diag", "softmax")
    },
    **{word: ("command", name) for word, name in known.OPERATOR_WORDS.items()},
    **{word: ("letter", f"\\{word}") for word in LETTERS},
    "Pi": ("letter", r"\pi"),
    **{word: ("accent", word) for word in ("bar", "hat", "tilde")},
}
# Words that are still recognised when they touch others, as in `xsinx` or `alphabeta`.
_JOINED = re.compile(
    "alpha|beta|[gG]amma|delta|theta|lambda|sigma|sqrt|exp|log|ln|arc(?:sin|cos|tan)"
    "|(?:sin|cos|tan)h?|sec|csc|cot|pi|[A-Za-z]"
)
_MODULUS = re.compile(r"(?<![A-Za-z])[bp]?mod(?:ulo)?(?![A-Za-z])|\\pod\b|\\equiv\s*_|≡[_₀-₉ₙₘₚ]")
_SHORT_WORDS = {"ln", "Pr", *known.ACRONYMS}
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


@lru_cache(maxsize=4096)
def parts_of(word: str, is_latex: bool, alone: bool) -> tuple[Part, ...]:
    """`alone` says that spaces or punctuation stand on both sides of the word."""
    size = len(word)
    # In LaTeX, `mu` and `pi` are what they look like: products.
    if word in _KNOWN and not (is_latex and size == 2 and word not in _SHORT_WORDS):
        return ((*_KNOWN[word], size),)
    if word in ("mod", "modulo"):
        return (("error", "the operator mod is not known", size),)
    if word.startswith("i.i.d"):
        return (("name", "iid", size),)
    if word.lower() in known.PROSE_WORDS and (size > 3 or alone) and word not in ("an", "as"):
        if word == "iff":
            return (("arrow", word, size),)
        return (("rel" if word == "in" else "words", word.lower(), size),)
    stem, accent = word[:-3], word[-3:]
    if accent in ("bar", "hat") and (stem in LETTERS or (len(stem) == 1 and stem not in "cwWtT")):
        return ("accent", accent, 0), ("letter", f"\\{stem}" if stem in LETTERS else stem, size)
    pieces = _JOINED.findall(word)
    if is_latex:
        pieces = [part for piece in pieces for part in (piece if piece == "pi" else [piece])]
    if _is_name(word, pieces):
        return (("name", word, size),)
    return tuple(_part(piece) for piece in pieces)


def _part(piece: str) -> Part:
    kind, text = _KNOWN.get(piece, ("letter", piece))
    return kind, text, len(piece)


def _is_name(word: str, pieces: list[str]) -> bool:
    if word.lower() in _ALPHABET or set(word) <= set("uvwxyz"):
        return False
    if word.isupper():
        return len(word) > 2
    letters = "".join(piece for piece in pieces if len(piece) == 1)
    if len(letters) < len(word):
        return len(letters) > 2 or (len(letters) == 2 and not set(letters) <= set("abdntxyz"))
    differentials = re.fullmatch("[a-z]{0,2}(?:d[p-z])+", word)
    return len(word) > 3 and not differentials and bool(re.search("[aeiou]", word[1:-1] + word[0]))


def has_modulus(text: str) -> bool:
    return ("mod" in text or "\\pod" in text or "equiv" in text or "≡" in text) and bool(
        _MODULUS.search(text)
    )


def plain_words(latex: str) -> str:
    """The words of a label or of `\\text`, without its fonts, braces and spacing."""
    bare = re.sub(r"\\(?:text[a-z]*|math[a-z]+|emph|rm|tiny|q?quad)\b|\\[,;:! ]|~", " ", latex)
    return " ".join((bare if "ref{" in bare else re.sub("[{}]", "", bare)).split())
