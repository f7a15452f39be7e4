"""What stands in a font: a letter, a name, an array or prose."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.lexing.tokens import Token
from verify.reading.lexing.words import parts_of, plain_words

if TYPE_CHECKING:
    from verify.reading.lexing.tokenizer import Tokenizer

_ARG_EXTREMUM = re.compile(r"\s*\\?arg(?:\s|~|\\[,;:! ])*\\?(max|min)?\s*")
_BOLD_MATH = re.compile(r"\s*\\boldmath\s*\{?\s*\$([^$]+)\$\s*\}?\s*")
_NESTED_FONT = re.compile(r"\\text(?:rm|up|normal|sf)?\{([A-Za-z]+)\}")
_WIDE_SPACE = re.compile(r"\s*(?:\\q?quad|(?:(?:\\[ ;]|~)\s*){2})")
_ARRAY_FONTS = ("mathbf", "vec")
_ZEROS = re.compile(r"\}*\s*[_^']")
# A bold 1 before a bracket, or with an event as its subscript, is an indicator.
_ONES = re.compile(
    r"\}*+\s*+(?:_\s*(?:[a-zN]|\{\s*[a-zN]\s*\})\s*+)?+(?![_(\[]|\\(?:\{|left|[bB]ig))"
)


def in_font(t: Tokenizer, font: str) -> None:
    start, end = t.argument()
    raw = t.text[start:end]
    if font == "text" and (bold := _BOLD_MATH.fullmatch(t.text, start, end)):
        (start, end), raw, font = bold.span(1), bold[1], "mathbf"
    elif font == "text" and (nested := _NESTED_FONT.fullmatch(t.text, start, end)):
        (start, end), raw = nested.span(1), nested[1]
    word = raw.strip() if font != "text" or raw.strip() in known.FUNCTION_WORDS else raw
    word = re.sub(r"^\\[,;!]|\\[,;!]$", "", word)
    if place := _ARG_EXTREMUM.fullmatch(word):
        word = f"arg{place[1] or ''}"
    letter = known.SIGNS.get(word, ("", ""))[0] == "letter" or re.fullmatch("[A-Za-z]", word)
    if word in known.TRANSPOSES:
        t.add("letter", "T", "upright")
    elif word == "ar" and t.tokens and t.tokens[-1].text == r"\mathbb{V}":
        t.tokens[-1].end = t.at
    elif letter and font == "text" and _is_set_off(t):
        prose(t, start, end)  # "and" is one letter in many languages
    elif letter and font in ("text", "mathrm"):
        t.add("d" if word == "d" else "letter", word, "upright")
    elif letter:
        t.add("letter", _styled(font, word))
    elif font == "mathrm" and re.fullmatch("d[a-z]", word):
        t.add("d", "d")
        t.add("letter", word[1])
    elif font in _ARRAY_FONTS and _is_array(t, word):
        is_a_script = bool(t.tokens) and t.tokens[-1].kind in ("_", "^")
        t.tokens += [Token("open", "{", t.start, t.start)] * is_a_script
        _emboldened(t, font, start, end)
        t.tokens += [Token("close", "}", t.at, t.at)] * is_a_script
    elif re.fullmatch("[A-Za-z][A-Za-z0-9]+", word) and word.lower() not in known.PROSE_WORDS:
        t.add("name", word, "upright")
    elif font == "text" or re.fullmatch(r"[A-Za-z][A-Za-z .:]+", word):
        prose(t, start, end)
    elif word == "1" and font != "mathrm":
        t.add("letter", rf"\{font}{{1}}")
    else:
        t.at = start - (t.text[start - 1] == "{")


def _is_set_off(t: Tokenizer) -> bool:
    is_after_a_space = bool(t.tokens) and t.tokens[-1].kind == "quad"
    return is_after_a_space and bool(_WIDE_SPACE.match(t.text, t.at, t.end))


def _is_array(t: Tokenizer, word: str) -> bool:
    """Whether bold type marks vectors or matrices here, and no word, figure or indicator."""
    if word in ("0", "1"):
        return bool((_ZEROS if word == "0" else _ONES).match(t.text, t.at, t.end))
    if re.fullmatch("[A-Za-z][A-Za-z0-9 .:]+", word):
        is_text = t.text.startswith(r"\text", t.start) or word in known.MATRIX_WORDS
        is_letters = all(kind == "letter" for kind, *_ in parts_of(word, True, False))
        return not is_text and word.isalpha() and (is_letters or word.isupper())
    return not re.fullmatch(r"(?:[-0-9./{}]|\\[dt]?frac)+", word)


def _emboldened(t: Tokenizer, font: str, start: int, end: int) -> None:
    r"""`\mathbf{X^T y_i}` has a bold X and a bold y."""
    if (digit := t.text[start:end].strip()) in ("0", "1"):
        return t.add("letter", rf"\mathbf{{{digit}}}")
    whole, first = (t.start, t.at), len(t.tokens)
    t.unwrapped((start, end))
    inside, t.tokens[first:] = t.tokens[first:], []
    in_script = 0
    for token in inside:
        if in_script:
            in_script += {"open": 1, "close": -1}.get(token.kind, 0)
            in_script *= in_script > 1
        elif token.kind in ("_", "^"):
            in_script = 1
        elif token.kind == "letter" or (token.kind == "name" and token.text.isupper()):
            letters = [token.text] if token.kind == "letter" else token.text
            t.tokens += (Token("letter", _styled(font, x), *whole) for x in letters)
            continue
        t.tokens.append(token)
    if inside:
        t.tokens[first].start, t.tokens[-1].end = whole
    return None


def prose(t: Tokenizer, start: int, end: int) -> None:
    """Words, and any `$...$` among them."""
    whole = t.start, t.at
    for place, part in enumerate(t.text[start:end].split("$")):
        words = plain_words(part).lower()
        if place % 2:
            t.unwrapped((start, start + len(part)))
        elif words:
            t.start = start if place else whole[0]
            t.at = start + len(part) if start + len(part) < end else whole[1]
            t.add(*((words, words) if words in (".", ",", ";") else ("words", words)))
        start += len(part) + 1
    t.at = whole[1]


def _styled(font: str, letter: str) -> str:
    if letter.startswith((r"\mathbf", r"\boldsymbol")):
        return letter
    font = "boldsymbol" if font == "mathbf" and len(letter) > 1 else font
    return rf"\{font}{{{letter}}}"
