"""Unicode: small scripts, accents, fractions and letters in a font."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.errors import MIXED_NUMBER
from verify.reading.lexing import numbers
from verify.reading.lexing.tokens import Token
from verify.terms.alphabet import ACCENTS, FONTS, LETTERS

if TYPE_CHECKING:
    from verify.reading.lexing.tokenizer import Tokenizer

SMALL = {
    "^": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ",
    "_": "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ",
}
_COMBINING = {mark: name for name, mark in ACCENTS.items()} | {"\u0305": "bar"}


def unicode(t: Tokenizer, character: str) -> None:
    plain = unicodedata.normalize("NFKD", character)
    described = unicodedata.name(character, "")
    font = next((font for font, word in FONTS.items() if word in described.split()), "")
    if character in _COMBINING and t.tokens and t.tokens[-1].kind == "letter":
        letter = t.tokens[-1]
        letter.end = t.at
        t.tokens.insert(-1, Token("accent", _COMBINING[character], letter.start, t.at))
        t.tokens[-2].gap = letter.gap
    elif "VULGAR FRACTION" in described:
        if t.tokens and t.tokens[-1].kind == "number":
            t.add("error", MIXED_NUMBER, "ambiguous")
        numbers.fraction(t, *plain.split("⁄"))
    elif unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
        t.add("error", f"write {character} with ^ or _", "unknown-character")
    elif re.fullmatch("[A-Za-z]", plain[0]) and all(c in _COMBINING for c in plain[1:]):
        for mark in plain[1:]:
            t.add("accent", _COMBINING[mark])
        t.add("letter", rf"\{font}{{{plain[0]}}}" if font else plain[0])
    elif plain != character and (plain in known.SIGNS or plain in LETTERS.values()):
        t.add(*known.SIGNS[plain])
    elif character == "″":
        t.add("'", "'")
        t.add("'", "'")
    else:
        shown = character if character.isprintable() else f"U+{ord(character):04X}"
        t.add("error", f"the character {shown} is not understood", "unknown-character")


def small(t: Tokenizer, spelling: str) -> None:
    mark = "^" if spelling[0] in SMALL["^"] else "_"
    plain = unicodedata.normalize("NFKC", spelling)
    t.add(mark, mark)
    t.add("open", "{")
    for part in re.findall("[0-9]+|.", plain):
        t.add(*known.SIGNS.get(part, ("number" if part.isdigit() else "letter", part)))
    t.add("close", "}")
