"""What declarations, type face and use say of each symbol."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from verify.terms import ONE, ORDERS, Term, rel, subterms, sym
from verify.terms.matrices import READ_OPS, Shape

Key = tuple[str, str]  # a leaf's op and name: the symbol x and the family x_i are two things

LEAVES = ("sym", "index", "call")
# The arguments of these may be anything, so a vector that is only passed on needs no algebra.
PASSES_ON = frozenset({"call", "prob", "density", "random", "fixed", "independent", "identical"})
PASSES_ON |= {"divergence", "entropy", "information", "independent_given", "joint", "run"}
_ONLY_OF_THEIR_FIRST = ("integral", "antiderivative", "total", "given", "under")

_OF_ARRAYS = ("transpose", "adjoint", "diag", "vec", "softmax", "kronecker", "hadamard")
_ACCENTS = r"(?:\\(?:wide|over)?(?:hat|bar|line|tilde|d?dot|check|breve|underline)\{)*"
_BOLD = re.compile(_ACCENTS + r"\\(?:mathbf|boldsymbol|vec)\{")
_LETTER = re.compile(
    _ACCENTS + r"(?:\\(?:math[a-z]+|boldsymbol|vec)\{)*" + _ACCENTS + r"(\\?\w+?)\b"
)
_IDENTITY = re.compile(
    r"(?:I|\\math(?:bf|bb|rm)\{I\}|\\mathrm\{Id\})(?:_\{?(\w|\d+)(?:\\times ?\1)?\}?)?"
)
_BLOCK = re.compile(r".+_\{\d\d\}")
_CONSTANT = re.compile(r"\\math(?:bf|bb)\{([01])\}(?:_.*)?")


class Kind(Enum):
    NUMBER = "number"
    COLUMN = "column"
    MATRIX = "matrix"
    IDENTITY = "identity"


Options = tuple[tuple[int, Kind], ...]  # the kinds that a symbol may have, each with its cost
FAR_FETCHED = 3  # a counterexample is not believed under a choice that costs this much

_NUMBER: Options = ((0, Kind.NUMBER),)
_COLUMN: Options = ((0, Kind.COLUMN), (FAR_FETCHED, Kind.MATRIX))
_MATRIX: Options = ((0, Kind.MATRIX), (1, Kind.COLUMN))
_IDENTITY_FIRST: Options = ((0, Kind.IDENTITY), (FAR_FETCHED, Kind.NUMBER))
_GUESSED_NUMBER: Options = (*_NUMBER, (1, Kind.COLUMN), (FAR_FETCHED, Kind.MATRIX))
_GUESSED_VALUE: Options = (*_NUMBER, (1, Kind.COLUMN), (1, Kind.MATRIX))
_GUESSED_COLUMN: Options = ((0, Kind.COLUMN), (1, Kind.NUMBER), (FAR_FETCHED, Kind.MATRIX))
_GUESSED_MATRIX: Options = ((0, Kind.MATRIX), (1, Kind.NUMBER), (1, Kind.COLUMN))


class Evidence(NamedTuple):
    options: dict[Key, Options]
    shapes: dict[Key, Shape]  # as declared
    complex: frozenset[Key]
    guessed: frozenset[Key]  # nothing but the case of the letter speaks for its kind
    unsure: frozenset[Key] = frozenset()  # nothing in the claim itself does
    families: frozenset[tuple[str, int]] = frozenset()  # each name with its number of indices


def key(leaf: Term) -> Key:
    return leaf.op, leaf.name


def is_bold(name: str) -> bool:
    return name[:1] == "\\" and bool(_BOLD.match(name))


@lru_cache(maxsize=1024)
def letter_of(name: str) -> str:
    r"""Without accents, type face and scripts: `\hat{\mathbf{x}}_1` gives `x`."""
    match = _LETTER.match(name.replace("_", " "))
    return match[1] if match else name


def is_capital(name: str) -> bool:
    letter = letter_of(name)
    return letter.lstrip("\\")[:1].isupper() and (len(letter) == 1 or letter[0] == "\\")


def identity_size(leaf: Term) -> tuple[Term, ...] | None:
    """For a name such as I or I_n, the size that it states, if any; None for other names."""
    match = _IDENTITY.fullmatch(leaf.name)
    if not match or leaf.op == "call" or len(leaf.args) > 1:
        return None
    if match[1]:
        return (Term("num", name=match[1]) if match[1].isdigit() else sym(match[1]),)
    return leaf.args


def constant_entry(term: Term) -> str:
    """ "0" or "1" for a bold zero or one, and otherwise nothing."""
    match = _CONSTANT.fullmatch(term.name) if term.op in ("sym", "index") else None
    return match[1] if match else ""


def is_declaration(fact: Term) -> bool:
    """Whether the fact only says what sort of thing something is."""
    if fact.op == "rel" and fact.name == "in":
        within = fact.args[1]
        return within.op in ("matrices", "vectors") or (within.op, within.name) == ("set", "C")
    return fact.op in ("property", "opaque")


@lru_cache(maxsize=4096)
def operands(term: Term) -> tuple[Term, ...]:
    """The leaves and matrix operations that a term calculates with."""
    found = [term] if term.op in LEAVES or term.op in READ_OPS else []
    args = term.args
    if term.op in PASSES_ON:
        args = tuple(arg for arg in args if not _is_passed_on(arg))
    elif term.op.endswith("_over") or term.op in _ONLY_OF_THEIR_FIRST:
        args = args[:1]
    return (*found, *(each for arg in args for each in operands(arg)))


def _is_passed_on(term: Term) -> bool:
    if term.op in ("rel", "and", "call", "joint", "takes", "given"):
        return all(map(_is_passed_on, term.args))
    return term.op in ("sym", "index", "num", "variable", "run")


def _spine(term: Term) -> Iterator[Term]:
    """The leaves that must be matrices or vectors if the term is one."""
    if term.op in LEAVES:
        yield term
    elif term.op in ("neg", "div", "pow", "expect", "sum", *_OF_ARRAYS):
        yield from _spine(term.args[0])
    elif term.op == "add":
        for arg in term.args:
            yield from _spine(arg)


def _used_as_arrays(term: Term, but: str = "") -> Iterator[Term]:
    for part in subterms(term):
        if part.op in READ_OPS and part.op not in ("matrix", "dot", "cross", but):
            for arg in part.args[:1] if part.op == "entry" else part.args:
                yield from _spine(arg)
        elif part.op == "derivative" and part.name == "nabla":
            yield part.args[1]


def _hinted_matrices(term: Term) -> Iterator[Term]:
    """`(I - P)` as a factor, `(sI - A)⁻¹` and `AB - BA` are hardly ever written of numbers."""
    for part in subterms(term):
        for total in (arg for arg in part.args if arg.op == "add"):
            summands = [arg.args[0] if arg.op == "neg" else arg for arg in total.args]
            pairs = {s.args for s in summands if s.op == "mul" and len(s.args) == 2}
            for pair in pairs:
                if pair[0] != pair[1] and pair[::-1] in pairs and all(map(_is_matrix_letter, pair)):
                    yield from pair
            is_operand = part.op in ("mul", "pow") and len(summands) == 2
            if is_operand and summands[0] == sym("I") and _is_matrix_letter(summands[1]):
                yield summands[1]
            if part.op == "pow" and part.args[1] == -ONE and any(map(_scales_i, summands)):
                yield from (x for x in summands if _is_matrix_letter(x) and x.name != "I")


def _scales_i(term: Term) -> bool:
    return term.op == "mul" and term.args[-1] == sym("I") and not is_capital(term.args[0].name)


def _is_matrix_letter(term: Term) -> bool:
    return term.op == "sym" and is_capital(term.name)


def declarations_by_use(term: Term) -> list[Term]:
    """The facts of sort that one formula implies: the X of `X^T X` is a matrix."""
    leaves = dict.fromkeys((*_used_as_arrays(term), *_hinted_matrices(term)))
    return [
        rel(leaf, "in", Term("matrices" if is_capital(leaf.name) else "vectors", name="R"))
        for leaf in leaves
        if leaf.op != "call" and identity_size(leaf) is None and not constant_entry(leaf)
    ]


def multiplied_with(term: Term, is_array: Callable[[Term], bool]) -> Iterator[Term]:
    """The capitals that stand in a product with a matrix, or with the inverse of a block."""
    for part in subterms(term):
        factors = [next(_spine(arg), arg) for arg in part.args] if part.op == "mul" else []
        capitals = [leaf for leaf in factors if _is_matrix_letter(leaf)]
        inverses = (x.args[0] for x in part.args if x.op == "pow" and x.args[1] == -ONE)
        is_of_blocks = len(capitals) > 2 and any(_BLOCK.fullmatch(x.name) for x in inverses)
        if is_of_blocks or (len(capitals) > 1 and any(map(is_array, capitals))):
            yield from (leaf for leaf in capitals if identity_size(leaf) is None)


def used_as_numbers(term: Term) -> Iterator[Term]:
    counted: Sequence[Term]
    for part in subterms(term):
        if part.op in ("sum", "prod") and len(part.args) == 4:
            counted = part.args[1:]
        elif part.op in ("index", "matrices", "entry"):
            counted = part.args[part.op == "entry" :]
        elif part.op == "div" and part.args[1].op in LEAVES:
            counted = part.args[1:]
        elif part.op == "rel" and part.name == "in" and part.args[1].op in ("set", "interval"):
            counted = part.args[:1]
        elif part.op == "rel" and part.name in ORDERS and not all(a.free for a in part.args):
            counted = tuple(arg for arg in part.args if arg.op in LEAVES)
        else:
            continue
        yield from (leaf for arg in counted for leaf in _outside_calls(arg))


def _outside_calls(term: Term) -> Iterator[Term]:
    """That f(x) is a number says nothing of x."""
    yield from [term] * (term.op in LEAVES)
    for arg in term.args if term.op != "call" else ():
        yield from _outside_calls(arg)


def _in_arithmetic(term: Term) -> Iterator[Term]:
    """The leaves that are used as no vector can be: in powers, divisors and sums with figures."""
    for part in subterms(term):
        is_shifted = part.op == "add" and any(arg.op == "num" and arg.value for arg in part.args)
        if is_shifted or part.op == "div" or (part.op == "pow" and part.args[1].name != "T"):
            yield from _spine(part if is_shifted else part.args[part.op == "div"])


def _multiplied_by_matrices(term: Term, arrays: set[Key]) -> Iterator[Term]:
    """Numbers are written before matrices, so the β of `Xβ` is likely to be a vector."""
    for part in subterms(term):
        if part.op == "mul":
            before = part.args[-2]
            if before.op == "transpose" or any(
                key(leaf) in arrays and is_capital(leaf.name) for leaf in _spine(before)
            ):
                yield from _spine(part.args[-1])


def gather(terms: Sequence[Term], declarations: Sequence[Term]) -> Evidence:
    """What may be said of each leaf of the terms, before any shapes are compared."""
    options: dict[Key, Options] = {}
    shapes: dict[Key, Shape] = {}
    complex_keys = set()
    for fact in declarations:
        subject, within = fact.args[0], fact.args[-1]
        if subject.op not in LEAVES:
            continue
        if within.name == "C" and fact.op == "rel":
            complex_keys.add(key(subject))
        if fact.op == "property":
            options[key(subject)] = ((0, Kind.MATRIX),)
        elif within.op == "set":
            options[key(subject)] = _NUMBER
        elif within.args:
            shapes.setdefault(key(subject), (within.args[0], within.args[1]))
        elif within.op == "vectors" or key(subject) not in options:
            options[key(subject)] = _COLUMN if within.op == "vectors" else _MATRIX
    options |= dict.fromkeys(shapes, ((0, Kind.MATRIX),))
    leaves = {key(p): p for term in terms for p in subterms(term) if p.op in LEAVES}
    used = {key(leaf) for term in terms for leaf in _used_as_arrays(term)}
    numbers = {key(leaf) for term in (*terms, *declarations) for leaf in used_as_numbers(term)}
    for each, leaf in leaves.items():
        if each not in options and (said := _by_use(leaf, each in used, each in numbers)):
            options[each] = said
    marked = {key(leaf) for term in terms for leaf in _used_as_arrays(term, but="inner")}
    # Words, or a use elsewhere, may have been about something else of the same name.
    unsure = {
        each
        for each in (options.keys() & leaves.keys()) - marked - shapes.keys()
        if options[each] in (_MATRIX, _COLUMN) and not is_bold(each[1])
    }
    small = {each for each in unsure if options[each] == _COLUMN or not is_capital(each[1])}
    if any(key(leaf) in small for leaf in _in_arithmetic(terms[0])):
        options |= {each: (*options[each], (FAR_FETCHED, Kind.NUMBER)) for each in small}
    members = (part for term in terms for part in subterms(term) if part.op == "index")
    families = frozenset((member.name, len(member.args)) for member in members)
    for name, count in families:  # A bold letter with two indices may be an entry.
        if count > 1 and is_bold(name) and (name, count - 1) not in families:
            is_open = ("index", name) not in marked | shapes.keys()
            options["index", name] += ((2, Kind.NUMBER),) * is_open
    arrays = {each for each, kinds in options.items() if kinds[0][1] is not Kind.NUMBER}
    guessed = frozenset(leaves.keys() - options.keys())
    arrays |= {each for each in guessed if is_capital(each[1])}
    columns = {key(leaf) for term in terms for leaf in _multiplied_by_matrices(term, arrays)}
    for each in guessed:
        options[each] = _guess(leaves[each], each in columns)
    return Evidence(options, shapes, frozenset(complex_keys), guessed, frozenset(unsure), families)


def _by_use(leaf: Term, as_array: bool, as_number: bool) -> Options:
    if identity_size(leaf) is not None and not as_number:
        return _IDENTITY_FIRST
    is_operator = leaf.op == "call" and is_capital(leaf.name)  # E and P are often set in bold
    if (is_bold(leaf.name) and not is_operator) or (as_array and not as_number):
        return _MATRIX if is_capital(leaf.name) else _COLUMN
    return _NUMBER if as_number else ()


def _guess(leaf: Term, follows_a_matrix: bool) -> Options:
    if leaf.op == "call":
        return _GUESSED_VALUE
    if is_capital(leaf.name):
        return _GUESSED_VALUE if leaf.op == "index" or leaf.name in "NT" else _GUESSED_MATRIX
    return _GUESSED_COLUMN if follows_a_matrix else _GUESSED_NUMBER
