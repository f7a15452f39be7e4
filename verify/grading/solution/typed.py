"""Finding the maths in a line that has no delimiters: whatever is not a word or its punctuation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.reading import vocabulary
from verify.terms import Span
from verify.terms.alphabet import LETTERS

_WORD = re.compile(
    r"(?<![\\\w])(?:i\.e\.?|e\.g\.?|w\.r\.t\.?|s\.t\.|Q\.E\.D\.?)"
    r"|\\?[A-Za-zÀ-ÖØ-öø-ÿА-я一-鿿]+(?:['’](?:t|s|ll|ve|m|d|re)\b)?"
)
_SHORT = frozenset(
    """a an am as at be by do eg go ie if in is it me my no of oh ok on or so to up us vs we all
    and any ans are bad bar but can day far had has may max min say way was why try sum top
    eq eqn qed""".split()  # noqa: SIM905
)
_PREFIX = (
    r"(?:arc|a)?(?:sin|cos|tan|sec|csc|cosec|cot)h?|ln|log|exp|sqrt|lim|int|det|Var|Cov|adj|Pr"
)
_GREEK = "|".join(name for name in LETTERS if len(name) > 3)
_JOINED = re.compile(
    rf"(?!cost$)[dxyznt]?(?:(?:{_PREFIX}|{_GREEK})[xyztLAB]?)+|(?:\w|{_GREEK}|mu)(?:bar|hat)"
    r"|[dnk]?(?:pi|mu|rho|tau|phi|psi|eta)|[LR]HS|oo|inf(?:ty|inity)?|[A-Z]?[t-z]{0,2}d[r-z]"
)
_ENGLISH = frozenset({"that", "what", "chat"})
_COMMAND = re.compile(
    rf"\\(?:[dt]?frac|sum|prod|cdot|times|[lgn]eq?|pm|infty|boxed|left|right|approx|in|cup|hat|bar"
    rf"|begin|end|pi|mu|sim|propto|binom|{_PREFIX}|{_GREEK})"
)
_FUNCTIONS = frozenset({*vocabulary.FUNCTION_WORDS, *vocabulary.OPERATOR_WORDS})
_OPERATORS = "+-−*/×·÷^=<>≤≥"
_MARKS = re.compile(
    r"<=+>|=+>|-+>|[⇒⇔⟹⟺→∴∵✓✔✗✘∎□■\"“”`#?]|\*\*(?![\d(a-z])|(?<![\w)])\*\*|:(?!=)|;"
    r"|,(?!\d{3}(?!\d))|(?<!\.)\.(?=\s|$)|(?<![\w)])!|!(?=\s*$)(?<=[A-Za-z]{2}!)|\s[–—]\s|(?<=\s)%\s"
)
_LIST_OF_WORDS = re.compile(r"(?:\b(?:Pr?|[Pp]rob|E|n|odds)|\\[a-z]+(?:\{\w+\})?)$")
_RELATION = re.compile(r"(?<![-=])>|[=<≤≥≠]")


def islands(line: str) -> list[Span]:
    """The stretches of maths, in order."""
    is_prose = bytearray(len(line))
    words = list(_WORD.finditer(line))
    for word in reversed(words):
        following = len(line) - len(line[word.end() :].lstrip())
        if _is_word(word, line, any(is_prose[following : following + 1])):
            is_prose[word.start() : word.end()] = b"\1" * len(word[0])
    is_inside = bytearray(len(line))
    for start, end in _brackets(line):
        if _is_remark(line, start, end, is_prose):
            is_prose[start] = is_prose[end] = 1
        else:
            is_prose[start:end] = bytes(end - start)
            is_inside[start:end] = b"\1" * (end - start)
    for mark in _MARKS.finditer(line):
        if not is_inside[mark.start()]:
            is_prose[mark.start() : mark.end()] = b"\1" * len(mark[0])
    stretches = re.finditer(rb"\0+", bytes(is_prose))
    return [span for each in stretches if (span := _trimmed(line, *each.span()))]


def _is_word(word: re.Match[str], line: str, next_is_word: bool) -> bool:
    text, (start, end) = word[0], word.span()
    before, after = line[max(start - 12, 0) : start], line[end : end + 12]
    if text[0] == "\\":
        return not _COMMAND.fullmatch(text)
    if not text.isalpha() or not text.isascii():
        return True
    if _is_attached(text, before, after):
        return False
    left, right = before.rstrip()[-1:], after.lstrip()[:1]
    if len(text) == 1:
        is_article = text in "aAI" and re.match(r" +[A-Za-z\d]", after)
        goes_on = (next_is_word and right.isalpha()) or re.match(
            r" +(?:\d|log|[A-Z][a-z]+\()", after
        )
        is_subject = text != "I" and re.match(r" +(?:and|is|or|are|has|be)\b", after)
        return bool(is_article and goes_on and not is_subject) and left not in set(_OPERATORS)
    if text in ("sum", "prod"):
        return next_is_word or not re.match(r" +(?:\(|[a-z][_iᵢ]|ln|log)", after)
    if text == "in":
        return not re.match(r" +(?:[\[{(].*,|\{|[RNZ]\b)", after + line[end + 12 : end + 30])
    if _JOINED.fullmatch(text) and text.lower() not in _ENGLISH:
        has_no_argument = right in (",", ".", "") or (next_is_word and right.isalpha())
        return bool(re.fullmatch(_PREFIX, text)) and has_no_argument
    if text.lower() in _SHORT:
        return not (len(text) == 2 and left in set(_OPERATORS) and right in {*"+-−=/*^", ""})
    is_operand = left in set(_OPERATORS) or right in set(_OPERATORS)
    vowels = "[eiou]" if is_operand else "[aeiou]"
    is_short_word = len(text) == 3 and re.search(vowels, text.lower()) and set(text) - set("uvwxyz")
    return len(text) > 3 or bool(is_short_word)


def _is_attached(text: str, before: str, after: str) -> bool:
    """Whether it touches maths, as in `2ab`, `sum(` and `x_max`."""
    if text in ("st", "nd", "rd", "th") and before[-1:].isdigit():
        return False
    is_short = len(text) < 4 or text in _FUNCTIONS or text in ("odds", "Beta", "Gamma")
    return (
        before[-1:] in ("_", "^")
        or before[-2:] in ("_{", "^{")
        or (before.rstrip().endswith("|") and after.lstrip().startswith(("~", "∼")))
        or (len(text) < 3 and before[-1:].isdigit())
        or bool(re.match(r"_[\w{(]|\^|\((?!s\))(?![a-z]{3,} )", after))
        or (is_short and bool(re.match(r"[\[(\d²³]", after)))
    )


def _brackets(line: str) -> Iterator[Span]:
    """Each pair, the inner ones first. `[0, 1)` is a pair."""
    opened = []
    for bracket in re.finditer(r"[(\[{]|[)\]}]|\\begin|\\end", line):
        if bracket[0] in ("(", "[", "{", r"\begin"):
            opened.append(bracket.start())
        elif opened:
            yield opened.pop(), bracket.start()


def _is_remark(line: str, start: int, end: int, is_prose: bytearray) -> bool:
    before = line[max(start - 20, 0) : start]
    if _LIST_OF_WORDS.search(before) or line[start] == "\\" or before[-1:] in ("_", "^"):
        return False
    if any(is_prose[start:end]):
        return True
    is_set_apart = before.endswith(" ") and before.strip()[-1:] not in _OPERATORS
    is_last = not line[end + 1 :].strip(" .")
    has_relation = _RELATION.search(line, start, end) and line[start] != "{"
    return is_set_apart and bool(has_relation or (is_last and before.endswith("  ")))


def _trimmed(line: str, start: int, end: int) -> Span | None:
    text = line[start:end]
    opening = re.match(r"[\s)\]}'’]*(?:-(?=\s*$))?", text)
    closing = re.search(r"[\s(\[{]*$", text)
    assert opening
    assert closing
    first, last = opening.end(), closing.start()
    is_maths = re.search(r"[^\W_]|[=≈∝<>≤≥∞∅½⅓¼¾]", text[first:last])
    return (start + first, start + last) if is_maths else None
