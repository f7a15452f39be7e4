"""Deriving a page's notation from how all of its formulas use their symbols."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from verify.reading.grammar import complexes
from verify.reading.grammar.calls import CONSTANTS
from verify.reading.grammar.matrices import marks
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.reading.lexing.words import has_modulus
from verify.reading.notation import UNKNOWN, Notation, Usage, Use
from verify.reading.pieces import Piece, layout
from verify.terms import Term, rel
from verify.terms.alphabet import INCREMENT, stem_of
from verify.terms.complexes import COMPLEXES, declared_unit

# A letter that is defined without any of these is the author's own, and no standard function.
_KIN = {
    r"\psi": r"amma|\\psi",
    r"\Phi": r"\\int|erf|P",
    r"\zeta": r"\\(?:sum|prod|int|zeta)|dots",
    "B": r"amma|\\int|[B!]",
}
# Books scale the incomplete gamma and beta functions in several ways, so the page's own way counts.
_INCOMPLETE = re.compile(
    r"\s*(\\[Gg]amma|B)\s*(?:\\left)?\(((?:\s*\\?[a-z]+\s*[,;])+)\s*\\?[a-z]+\s*(?:\\right)?\)"
    r"[\s&:]*=[^=]*\\int"
)
_DOTS = re.compile(r"dots|\.\.\.|…|⋯")
_SUBSCRIPTED = re.compile(r"(\\[A-Za-z]+|[A-Za-z])_(\{[^{}]{1,9}\}|\([^()]{1,9}\)|\w)")
_PRIME = re.compile(r"['′’]|\\prime")
_GENERAL_HEAD = re.compile(
    r"\s*(\\[A-Za-z]+|[A-Za-z])(?:_\{?([a-z])\}?|\(([ntk])\))[\s&]*(?:[=<>]|:=|\\[gl]eq?\b)"
)
_COUNTERS = frozenset("ntkm")
_PI_AS_PROBABILITY = re.compile(r"\(\s*1\s*[-−]\s*(?:\\pi|π)\s*(?:\\right)?\)|\\hat\s*\{?\\pi\b")


def notation_of(formulas: Iterable[str]) -> Notation:
    """Give it the assumed facts as well, so that they and the claims name the same things."""
    usage = Usage()
    subscripts: dict[str, set[str]] = defaultdict(set)
    texts = dict.fromkeys(formulas)
    for text in texts:
        _survey(text, usage)
        for stem, subscript in _SUBSCRIPTED.findall(text):
            subscripts[stem].add("".join(subscript.strip("{}()").split()))
    names: dict[Use, set[str]] = defaultdict(set)
    for use, name in usage.noted:
        names[use].add(name)
    sequences = {stem for stem, used in subscripts.items() if _is_sequence(stem, used)}
    sequences |= {stem for stem in names["general"] if _has_other_terms(subscripts[stem])}
    sequences |= _in_step(texts, names["family"] | sequences | names["called"], subscripts)
    throughout = len(names["measure"]) == 1 and names["measured"].isdisjoint(names["moment"])
    primed = [layout(text).chunks[0, len(text)].tokens for text in texts if _PRIME.search(text)]
    if marks.primes_transpose(primed, names["array"], marks.WRITES_T in names["habit"]):
        names["habit"] |= {marks.PRIMES_TRANSPOSE, marks.USES_MATRICES}
    if complexes.USES_COMPLEXES in names["habit"]:
        names["complex"] |= complexes.USUAL_LETTERS - names["family"] - names["array"]
    return Notation(
        complexes=frozenset(names["complex"]),
        arrays=frozenset(names["array"]),
        habits=frozenset(names["habit"]),
        iterates=frozenset(names["numbered"] & names["shifted"]),
        functions=frozenset(names["called"] | (names["bracketed"] - names["bare"])),
        families=frozenset(names["family"] | sequences),
        symbols=frozenset(names["bare"]),
        tables=frozenset(names["table"]),
        variables=frozenset(names["variable"]),
        ranges=frozenset(usage.ranges),
        measures=frozenset(names["measure"] if throughout else ()),
        has_congruences=any(map(has_modulus, texts)),
        stages=frozenset(
            stem
            for stem, used in subscripts.items()
            if {"0j", "nj"} <= used or {"0i", "ni"} <= used
        ),
    )


def _is_sequence(stem: str, subscripts: set[str]) -> bool:
    """As `a_n` is beside `a_{n+1}` or `a_1`. Beside `a_0` alone it may be a posterior's label."""
    if any(re.fullmatch(r"\d?[ntkm][-+]\d|\d[ntkm]", subscript) for subscript in subscripts):
        return len(subscripts) > 1 and not any(re.fullmatch(r"[01][ntkm]", s) for s in subscripts)
    numbered = any(subscript.isdigit() and subscript != "0" for subscript in subscripts)
    return len(stem) == 1 and numbered and not subscripts.isdisjoint(_COUNTERS)


def _in_step(texts: Iterable[str], general: set[str], subscripts: dict[str, set[str]]) -> set[str]:
    """The u of `y_t = 2u_t`, where y is a family or a function: it moves with t too."""
    heads = filter(None, map(_GENERAL_HEAD.match, texts))
    return {
        stem
        for head in heads
        if head[1] in general
        for stem, _ in _SUBSCRIPTED.findall(head.string, head.end())
        if subscripts[stem] == {head[2] or head[3]}
    }


def _general_term(left: Term, right: Term) -> str:
    """The a of `a_n = 2n`. In `α_n = α_0 + n`, the n only labels a posterior."""
    stem, _, index = left.name.partition("_")
    updates = len(stem) > 1 and f"{stem}_0" in right.free
    return stem if left.op == "sym" and index in right.free & _COUNTERS and not updates else ""


def _has_other_terms(subscripts: set[str]) -> bool:
    """Beside `a_n = 2n`, both `a_m` and `a_{n^2}` are terms of it, but `a_{max}` is not."""
    return sum(bool(re.fullmatch(r"(?!0$)[-+^\dntkmNTKM]+", s)) for s in subscripts) > 1


def _listed(pieces: list[Piece], last: int) -> Iterator[Piece]:
    """The A, B and C of `A, B, C ∈ ℝ^{n×n}`."""
    yield pieces[last]
    for place in range(last - 2, -1, -2):
        if pieces[place + 1].text != "," or (place and pieces[place - 1].kind == "relation"):
            return
        yield from [pieces[place]] * (pieces[place].kind == "math")


def _says_more(lone: Token) -> bool:
    return lone.kind != "letter" or lone.text == r"\mathbb{C}"


def _note_complexes(pieces: list[Piece], terms: dict[int, Term], usage: Usage) -> None:
    """The z of `z ∈ ℂ` and of `z = x + iy`."""
    for place, term in terms.items():
        if complexes.shows_complexes(term):
            usage.noted.add(("habit", complexes.USES_COMPLEXES))
        if place < 2 or pieces[place - 1].kind != "relation":
            continue
        left, sign = terms.get(place - 2), pieces[place - 1].name
        if left and declared_unit(rel(left, sign, term)):
            usage.noted.add(("habit", complexes.USES_COMPLEXES))
        elif term == COMPLEXES or (sign in ("=", ":=") and complexes.has_unit(term)):
            written = pieces[place - 2].text.strip()
            listed = _listed(pieces, place - 2) if term == COMPLEXES else ()
            names = [each.text.strip() for each in listed]
            if left and left.op in ("sym", "index", "call") and left.free.isdisjoint("ij"):
                written = stem_of(left.name)
            usage.noted.update(("complex", name) for name in (written, *names))
            if written in complexes.USUAL_LETTERS:
                usage.noted.add(("habit", complexes.USES_COMPLEXES))


def _dotted_families(tokens: list[Token]) -> Iterator[str]:
    """x_1, ..., x_n and x_1 + x_2 + ... make x a family, though no i is in sight."""
    for side in cut(tokens, "rel", "arrow"):
        dots = [at for at, token in enumerate(side) if token.kind == "dots"]
        if dots:
            counted = set(_subscripted(side[: dots[-1]], is_first=True))
            later = set(_subscripted(side[dots[0] :], is_first=False))
            yield from counted & later if later else counted
    for token in tokens:
        if token.items:
            yield from _dotted_families(token.items)


def _subscripted(tokens: list[Token], *, is_first: bool) -> Iterator[str]:
    """The letters that have a subscript, which for a first term is 0 or 1."""
    plain = [token for token in tokens if token.kind != "'"]
    for letter, mark, script in zip(plain, plain[1:], plain[2:], strict=False):
        is_start = (script.items or [script])[0].text[:1] in ("0", "1")
        if letter.kind == "letter" and mark.kind == "_" and (is_start or not is_first):
            yield letter.text
    for token in tokens:
        yield from _subscripted(token.items, is_first=is_first)


def _note_spellings(text: str, usage: Usage) -> None:
    """What shows even in a formula that cannot be read."""
    if _DOTS.search(text):
        tokens = layout(text).chunks[0, len(text)].tokens
        usage.noted.update(("family", stem) for stem in _dotted_families(tokens))
    for letter, kin in _KIN.items():
        defined = re.match(rf"\s*{re.escape(letter)}\s*(?:\\left)?\([a-z\\, ]+\)[\s&:]*=", text)
        if defined and not re.search(kin, text[defined.end() :]):
            usage.noted.add(("called", letter))
    if own := _INCOMPLETE.match(text):
        count = len(re.split("[,;]", own[2]))
        usage.noted.update([("called", f"{own[1]}/{count}")] * ((own[1], count) != ("B", 2)))
    if _PI_AS_PROBABILITY.search(text):
        usage.noted.add(("bare", r"\pi"))


def _survey(text: str, usage: Usage) -> None:
    _note_spellings(text, usage)
    pieces, chunks = layout(text)
    terms: dict[int, Term] = {}
    for place, piece in enumerate(pieces):
        chunk = chunks[piece.start, piece.end] if piece.kind == "math" else None
        # A letter on its own, as in "the function f", says nothing of what it is.
        if chunk and (len(chunk.tokens) > 1 or _says_more(chunk.tokens[0])):
            term, its = chunk.reading(UNKNOWN)
            usage.noted |= its.noted
            usage.ranges |= its.ranges
            if isinstance(term, Term):
                terms[place] = term
    _note_complexes(pieces, terms, usage)
    for place, piece in enumerate(pieces[:-2]):
        sign = pieces[place + 1]
        if piece.kind != "math" or sign.kind != "relation":
            continue
        tokens = chunks[piece.start, piece.end].tokens
        left, right = terms.get(place), terms.get(place + 2)
        starts = place == 0 or pieces[place - 1].kind != "relation"
        defines = starts and sign.name in ("=", ":=")
        if sign.name == "in" and right and right.op == "matrices":
            listed = (chunks[each.start, each.end].tokens for each in _listed(pieces, place))
            usage.noted.update(("array", each[0].text) for each in listed if len(each) == 1)
        if defines and len(tokens) == 3 and left and right and (stem := _general_term(left, right)):
            usage.noted.add(("general", stem))
        elif left and left.op == "call" and starts and left.args[-1].op in ("sym", "index"):
            usage.noted.add(("called", left.name))
        elif tokens[0].text == r"\pi" and [t.text for t in tokens[1:]] == ["()"] and starts:
            if len(tokens[1].items) == 1:
                usage.noted.add(("called", r"\pi"))
        elif [token.text for token in tokens] == [INCREMENT]:
            usage.noted.add(("bare", INCREMENT))
        elif len(tokens) == 1 and tokens[0].text in CONSTANTS:
            constant = Term("const", name=CONSTANTS[tokens[0].text])
            defined = defines and right and right.free and constant not in right.inner_parts
            small = right and right.op == "num" and right.value <= 1 and sign.name[0] in "=<"
            is_count = defines and tokens[0].text == "e" and right and right.name.isdigit()
            if defined or small or is_count or sign.name in ("in", "~", ":="):
                usage.noted.add(("bare", tokens[0].text))
