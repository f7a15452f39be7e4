"""LaTeX commands: those that mean something, and those that only set the type."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.lexing import fonts, units
from verify.reading.lexing.words import has_modulus, plain_words

if TYPE_CHECKING:
    from verify.reading.lexing.tokenizer import Tokenizer

_ARGUMENT = re.compile(r"\s*(\\[a-zA-Z]+|\\.|.)", re.DOTALL)
_OPTION = re.compile(r"\s*\[[tbc]\]")
_ONE_LETTER = re.compile(r"\s*(?:\{\s*(?:\\[A-Za-z]+|[A-Za-z])\s*\}|[A-Za-z])")
_SKIPPED = {
    "[": re.compile(r"\*?\s*\[[^\[\]]*\]"),
    "d": re.compile(r"\s*[-+]?\s*[0-9.]*\s*(?:pt|em|ex|mu|cm|mm|in|bp|pc|\\[a-z]+)"),
}
_EMPTY_GROUP = re.compile(r"\s*\{\s*\}")
_TAKES_LIMITS = re.compile(r"(?<![a-z])(?:sum|prod|int|lim|(?:arg)?(?:max|min)|sup|inf)(?![a-z])")
_CAPTION = re.compile(r"\\(?:text|mbox|times)|×")
_DIFFERENTIAL = re.compile(r"\\d(?:iffp?|[rstuxyz])")
_TWO_ARGUMENTS = re.compile(r"(?:\[\d\])?\{(?:[^{}]|\{[^{}]*\})*+\}\{")
_NEGATED = {"=": "!=", "in": "notin"}


def control_word(t: Tokenizer, command: str) -> None:
    word = command[1:]
    if command in (r"\left", r"\right", r"\mleft", r"\mright"):
        _delimiter(t, "open" if command.endswith("left") else "close")
    elif command in known.FONTS or command in known.TEXT_FONTS:
        if not units.takes_a_unit(t):
            fonts.in_font(t, known.FONTS.get(command, "text"))
    elif command in known.FENCES:
        t.at += t.text.startswith("*", t.at)
        t.add("fence", known.FENCES[command])
    elif any(
        word in w for w in (known.FUNCTION_WORDS, known.MOMENT_WORDS, known.OPAQUE_WORDS)
    ) or word in ("tr", "Tr", "trace", "diag", "rank"):
        t.add("name", word, "upright")
    elif command in (r"\begin", r"\end"):
        _environment(t, command)
    elif command in known.LABELLED or command in known.LABELLED_ARROWS:
        _labelled(t, command)
    elif command == r"\order":
        t.add("letter", "O")
        t.add("fence", "()")
    elif _DIFFERENTIAL.fullmatch(command):
        _differential(t, command)
    elif command == r"\not":
        sign = known.SIGNS.get(t.raw_argument(), ("", ""))[1]
        t.add("rel", _NEGATED.get(sign, "other"))
    elif command in (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref"):
        t.argument()
        t.add("words", "reference")
    else:
        _typesetting(t, command)


def _differential(t: Tokenizer, command: str) -> None:
    r"""`\dx` and `\diff x`, as preambles define them. `\diff{f}{x}` is a derivative."""
    if _TWO_ARGUMENTS.match(t.text, t.at, t.end) and command.startswith(r"\diff"):
        return t.add("command", "dv")
    t.add("d", "d")
    if len(command) == 3:
        t.add("letter", command[-1])
    return None


def _typesetting(t: Tokenizer, command: str) -> None:
    """A command that changes only how the formula looks."""
    if command in known.SKIPPED:
        _skip(t, known.SKIPPED[command])
    elif command in known.WRAPPERS:
        _wrapper(t, command)
    elif command in known.BOXES:
        _skip(t, known.BOXES[command])
        fonts.prose(t, *t.argument())
    elif command in (r"\mathopen", r"\mathclose"):
        empty = _EMPTY_GROUP.match(t.text, t.at, t.end)
        t.at = empty.end() if empty else t.at
    elif command in (r"\splitfrac", r"\splitdfrac", r"\smashoperator"):
        _skip(t, "[")
        for _ in range(1 if command == r"\smashoperator" else 2):
            t.unwrapped(t.argument())
    elif command in (r"\eqno", r"\leqno"):
        t.at = t.end
    elif not _only_ends_rows(t.text, command):
        t.add("error", f"the command {command} is not known", "unknown-command")


def _only_ends_rows(text: str, command: str) -> bool:
    """As an author's own name for \\nonumber does. After a full stop, it can be no factor."""
    uses = re.findall(rf"(\S?)\s*{re.escape(command)}(?![A-Za-z])\s*(\\\\|\Z)?(?=(.?))", text, re.S)
    ends_rows = all(row or not more for _, row, more in uses)
    return ends_rows and any(before in (".", ",") for before, *_ in uses)


def _skip(t: Tokenizer, arguments: str) -> None:
    for kind in arguments:
        if kind == "{":
            t.argument()
        elif found := _SKIPPED[kind].match(t.text, t.at, t.end):
            t.at = found.end()


def _wrapper(t: Tokenizer, command: str) -> None:
    if command == r"\underline" and [token.text for token in t.tokens[-2:]] == ["^", "{"]:
        t.add("error", "write a falling factorial with factorials")
    elif command == r"\underline" and _ONE_LETTER.match(t.text, t.at, t.end):
        t.add("accent", "underline")
    else:
        _skip(t, known.WRAPPERS[command])
        t.add("fence", "brace" if command.endswith(("brace", "bracket")) else "wrapper")


def _labelled(t: Tokenizer, command: str) -> None:
    r"""`\overset` and its like: a label on a relation, an operator's script, or a caption."""
    if command in known.LABELLED_ARROWS:
        _skip(t, "[")
        label = plain_words(t.raw_argument())
        return t.add(*known.SIGNS[known.LABELLED_ARROWS[command]], label)
    script, base = t.argument(), t.argument()
    label, sign = t.text[slice(*script)], t.text[slice(*base)].strip(" &")
    kind, text = known.SIGNS.get(sign, ("", ""))
    if kind in ("rel", "arrow"):
        is_congruence = sign in known.CONGRUENT and has_modulus(t.text)
        return t.add(kind, "other" if is_congruence else text, plain_words(label))
    if _TAKES_LIMITS.search(sign):
        t.unwrapped(base)
        mark = "_" if command == r"\underset" else "^"
        t.add(mark, mark)
        return t.braced(script)
    if _CAPTION.search(label):
        return t.braced(base)
    return t.add("error", f"{command} is understood only on a relation or an operator")


def _delimiter(t: Tokenizer, side: str) -> None:
    match = _ARGUMENT.match(t.text, t.at, t.end)
    kind, text = known.SIGNS.get(match[1], ("", "")) if match else ("", "")
    if match and (kind in ("|", ".") or text == "abs"):
        t.at = match.end()
        t.add(side, "." if kind == "." else "abs", "sized")
    elif match and (kind == "||" or text == "norm"):
        t.at = match.end()
        t.add(side, "norm", "sized")
    elif match and text in ("<", ">"):
        t.at = match.end()
        t.add(side, "angle", "sized")


def _environment(t: Tokenizer, command: str) -> None:
    name = t.raw_argument().rstrip("*")
    if name == "minipage" and (end := t.text.find(r"\end{minipage}", t.at, t.end)) > 0:
        t.at = end + len(r"\end{minipage}")
        return t.add("words", "remark")
    if command == r"\begin":
        option = _OPTION.match(t.text, t.at, t.end)
        if option and name.endswith(("array", "ed", "edat")):
            t.at = option.end()
        if name in ("array", "subarray", "alignat", "alignedat", "IEEEeqnarray"):
            t.argument()
    if name.endswith("cases") or name in known.MATRIX_ENVIRONMENTS:
        name = "cases" if name.endswith("cases") else name
        t.add("open" if command == r"\begin" else "close", name)
    else:
        t.add("row", "")
    return None
