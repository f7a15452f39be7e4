"""Sums and products written with dots.

Dots become a sum or a product only when a pattern gives every term written before them, and the
term after them. Terms are compared by their exact values at one arbitrary point, so `1`, `t` and
`t^2/2!` all fit `t^k/k!`. Patterns that fit but disagree about the rest are refused. Where
all the terms but one show a pattern, that one is taken as it is written, so that its slip is seen.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from itertools import product as combinations
from typing import TYPE_CHECKING
from zlib import crc32

from verify.reading.errors import ReadError
from verify.reading.lexing.groups import LAYOUT
from verify.reading.lexing.tokens import Token
from verify.terms import (
    INFINITY,
    Span,
    Term,
    as_term,
    contains,
    fn,
    substitute,
    subterms,
    sym,
    total,
    unknowns,
)
from verify.terms.analysis.polynomials import degree

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

DOTS = Term("dots")
RUN = "run"
_STEPS = (0, 1, 2, -1)
_MAX_NUMBERS = 5
_MAX_SIZE = 60
_MAX_FORMS = 200
_EXPANDED_IN = frozenset({*"xhtuz", r"\theta", r"\epsilon", r"\varepsilon", r"\delta"})
_EXPANDED_IN |= {rf"\Delta {letter}" for letter in "xt"}

Pattern = tuple[Term, int, Term]  # the general term, and its first and last index
Linear = dict[Term | None, Fraction]  # coefficients; None has the constant


def closed(op: str, parts: list[Term], span: Span) -> list[Term]:
    """The operands of a sum or a product, with the run around its dots made one term."""
    found = _closed(op, parts, span)
    if not found and op == "add" and parts.count(DOTS) == 1:
        is_endless = parts[-1] is DOTS
        found = _truncated(parts[:-1], span) if is_endless else _closed(op, parts[::-1], span)
    if not found:
        raise ReadError("the pattern that the dots stand for is not clear", span[0], "dots")
    return found


def _truncated(terms: list[Term], span: Span) -> list[Term]:
    """The start of a power series says that the rest is smaller than its last term."""
    powers = []
    for name in sorted(terms[-1].free & _EXPANDED_IN) if terms[1:] else ():
        degrees = [each for term in terms if (each := degree(term, name)) is not None]
        bases = {base for term in terms for base in _bases(term, name)}
        if len(degrees) == len(terms) and degrees == sorted(set(degrees)) and len(bases) == 1:
            powers.append(bases.pop() ** degrees[-1])
    return [*terms, Term("order", (powers[0],), "o", span)] if len(powers) == 1 else []


def _bases(term: Term, name: str) -> Iterator[Term]:
    """The x or the x − a of which a term holds a power."""
    if term.op in ("sym", "add") and name in term.free:
        yield Term(term.op, term.args, term.name)
    elif name in term.free:
        yield from (base for arg in term.args for base in _bases(arg, name))


def _closed(op: str, parts: list[Term], span: Span) -> list[Term]:
    place = next(i for i, part in enumerate(parts) if part is DOTS)
    before, after = parts[:place], parts[place + 1 :]
    if not before:
        return []
    if after and after[0] is DOTS:
        return closed(op, before + after, span)
    later = next((at for at, part in enumerate(after) if part is DOTS), 0)
    if 1 < later < len(after) - 1:  # a second run follows the first
        return [*closed(op, parts[: place + 2], span), *closed(op, after[1:], span)]
    last = after[0] if after else None
    if len(after) == 2 and after[1] is DOTS:  # 1 + r + ... + r^n + ...
        *others, run = closed(op, parts[:-1], span)
        if run.op in ("sum", "prod") and run.args[3].op == "sym":
            return [*others, run.with_args([*run.args[:3], INFINITY])]
    taken = frozenset().union(*map(unknowns, parts))
    index = sym(next((name for name in "jkimlr" if name not in taken), "j''"))
    small = len(before) <= 12 and all(
        len(list(subterms(t))) <= _MAX_SIZE for t in before + after[:1]
    )
    for skipped in _openings(op, before) if small and DOTS not in after else ():
        patterns = list(_patterns(before[skipped:], last, index))
        upcoming = len(before) - skipped
        if len({_at(body, index, first + upcoming) for body, first, _ in patterns}) == 1:
            return [*before[:skipped], _run(op, patterns[0], index, span), *after[1:]]
    if op == "add" and small and DOTS not in after and (slip := _slip(before, after, index)):
        pattern, wrong, place_of_it = slip
        meant = substitute(pattern[0], {index.name: place_of_it})
        return [_run(op, pattern, index, span), wrong, -meant, *after[2:]]
    return []


def listed(p: Parser, items: list[list[Token]], start: int) -> list[Term]:
    """The items of a list, in which each run around dots is a sum of the style RUN."""
    items = [[token for token in item if token.kind not in LAYOUT] for item in items]
    parts = [DOTS if [t.kind for t in item] == ["dots"] else p.value(item, start) for item in items]
    found = closed("list", parts, (start, p.tokens[p.at - 1].end)) if DOTS in parts else []
    if not found:
        raise ReadError("the list with dots is not understood", start, "dots")
    return found


def _run(op: str, pattern: Pattern, index: Term, span: Span) -> Term:
    body, first, end = pattern
    args = body, index, as_term(first), end
    return Term("prod" if op == "mul" else "sum", args, "", span, RUN if op == "list" else "")


def _slip(before: list[Term], after: list[Term], index: Term) -> tuple[Pattern, Term, Term] | None:
    """The pattern that all the terms but one show; that term; and its index.

    Two terms must follow the dots and end the run, or almost any last term would fit.
    """
    if len(after) < 2:
        return None
    found = []
    for pattern in _patterns(before, after[1], index) if len(before) > 2 else ():
        found.append((pattern, after[0], pattern[2] - 1))
    for pattern in _patterns(before[:-1], after[1], index) if len(before) > 2 else ():
        body, first, end = pattern
        if _gives(body, index, end - 1, after[0]):
            found.append((pattern, before[-1], as_term(first + len(before) - 1)))
    alike = [each for each in found if _is_alike(each[1], before[1]) and each[1].op != "num"]
    return alike[0] if alike else None


def _is_alike(term: Term, other: Term) -> bool:
    return term.op == other.op and unknowns(term) <= unknowns(other)


def _openings(op: str, before: list[Term]) -> Iterator[int]:
    """How many operands may stand in front of the run, as c does in c·n(n − 1)···(n − k + 1)."""
    for skipped in range(len(before)):
        run = before[skipped:]
        if not skipped:
            yield 0
        elif before[skipped - 1].op == "num" and run[0].op == "num":
            return
        elif (op == "mul" and run[1:]) or _stands_apart(before[skipped - 1], run):
            yield skipped


def _stands_apart(term: Term, run: list[Term]) -> bool:
    """Whether it lacks a family that the whole run has, and so is no mistyped term of it."""
    own, *families = ({p.name for p in subterms(x) if p.op == "index"} for x in (term, *run))
    return bool(set.intersection(*families) - own)


def _patterns(written: list[Term], last: Term | None, index: Term) -> Iterator[Pattern]:
    indexed = contains(written[-1], "index")
    enough = (2 if last else 3) - (indexed or (last is not None and last.op == "sym"))
    if len(written) < enough:
        yield from _from_its_ends(written[0], last, index) if last else ()
        return
    for candidates in (_candidates, _geometric, _nonlinear):
        found = [
            (body, first, end)
            for body, first, end in candidates(written, last, index)
            if all(_gives(body, index, as_term(first + k), term) for k, term in enumerate(written))
            if index.name in body.free
        ]
        if found:
            yield from found
            return


def _from_its_ends(first: Term, last: Term, index: Term) -> Iterator[Pattern]:
    """(b − 1)···(b − k) and 1² + ··· + n² show their pattern. 1 + ··· + n² does not."""
    for name, start in combinations(sorted(last.free - first.free), range(3)):
        body = substitute(last, {name: index})
        is_spelled_alike = substitute(last, {name: as_term(start)}) == first
        if is_spelled_alike or (first.free and _gives(body, index, as_term(start), first)):
            yield body, start, sym(name)


def _with_first_powers(model: Term, before: Term) -> Term:
    """The γ that is new in `γ R_2`, after `R_1`, is γ¹."""
    if model.op != "mul":
        return model
    is_new = [each.op == "sym" and each.name not in before.free for each in model.args]
    return model.with_args(x**1 if new else x for x, new in zip(model.args, is_new, strict=True))


def _unsigned(written: list[Term]) -> tuple[Term, bool]:
    """The latest term, without its sign if the signs alternate, and whether they do."""
    model = written[-1]
    alternates = len(written) > 1 and (model.op == "neg") != (written[-2].op == "neg")
    return model.args[0] if alternates and model.op == "neg" else model, alternates


def _alternating(body: Term, index: Term, latest: int, model: Term) -> Term:
    odd = (latest + (model.op == "neg")) % 2
    return as_term(-1) ** (index + 1 if odd else index) * body


def _whole_numbers(term: Term) -> list[int]:
    return [int(part.name) for part in subterms(term) if part.op == "num" and part.name.isdigit()]


def _nonlinear(written: list[Term], last: Term | None, index: Term) -> Iterator[Pattern]:
    """A series whose squares, powers or factorials are worked out, as in x + x²/2 + x³/6."""
    model, alternates = _unsigned(written)
    numbers = _whole_numbers(model)
    linear = [index, 2 * index, 2 * index - 1, 2 * index + 1]
    laws = [*linear, index**3, *(as_term(base) ** index for base in (2, 3, 10))]
    laws += [index * (index + 1)]
    laws += [*(each**2 for each in linear), *(fn("factorial", each) for each in linear)]
    for first in (0, 1) if not last and len(numbers) <= _MAX_NUMBERS else ():
        latest = first + len(written) - 1
        values = [(law, _at(law, index, latest)) for law in laws]
        options = [[as_term(n), *(law for law, value in values if value == n)] for n in numbers]
        for forms in islice(combinations(*options), _MAX_FORMS):
            body = _renumbered(model, iter(forms))
            signed = _alternating(body, index, latest, written[-1]) if alternates else body
            yield signed, first, INFINITY


def _candidates(written: list[Term], last: Term | None, index: Term) -> Iterator[Pattern]:
    model, alternates = _unsigned(written)
    model = _with_first_powers(model, written[0]) if len(written) == 2 else model
    numbers = _whole_numbers(model)  # those of the latest term may be counting
    for steps in combinations(_STEPS, repeat=len(numbers)) if len(numbers) <= _MAX_NUMBERS else ():
        counting = [(number, step) for number, step in zip(numbers, steps, strict=True) if step]
        if not counting or (len(written) == 1 and min(steps) < 0):
            continue
        number, step = counting[0]
        latest = number // step if step > 0 else len(written) - 1
        forms = [
            _term({index: Fraction(step), None: Fraction(number - step * latest)})
            for number, step in zip(numbers, steps, strict=True)
        ]
        body = _renumbered(model, iter(forms))
        if alternates:
            body = _alternating(body, index, latest, written[-1])
        if end := _solved(body, index, last) if last else INFINITY:
            yield body, latest - len(written) + 1, end
    # The term after the dots may be the general one.
    for name in sorted(last.free) if last else ():
        for first in range(4):
            yield substitute(last or DOTS, {name: index}), first, sym(name)


def _geometric(written: list[Term], last: Term | None, index: Term) -> Iterator[Pattern]:
    """Numbers such as 1/2, 1/4, 1/8, which show no exponent."""
    kinds = {part.op for term in written for part in subterms(term)}
    if len(written) < 3 or not kinds <= {"num", "neg", "div"}:
        return
    first, second = map(_value, written[:2])
    if first and second and abs(second) != abs(first):
        body = as_term(first) * as_term(second / first) ** index
        ends = (as_term(k) for k in range(3, 40) if last and _gives(body, index, as_term(k), last))
        yield from ((body, 0, end) for end in (ends if last else [INFINITY]))


def _renumbered(term: Term, forms: Iterator[Term]) -> Term:
    if term.op == "num" and term.name.isdigit():
        return next(forms)
    return Term(term.op, tuple([_renumbered(arg, forms) for arg in term.args]), term.name)


def _solved(body: Term, index: Term, last: Term) -> Term | None:
    """The index at which the general term is the last one."""
    part, target = body, last
    while not _linear(part).get(index):
        pairs = zip(part.args, target.args, strict=False)
        inside = [(a, b) for a, b in pairs if index.name in a.free]
        if not inside or (part.op, part.name) != (target.op, target.name):
            return None
        part, target = inside[0]
    form = _linear(Term("add", (target, -part)))
    slope = -form.pop(index, Fraction(0))
    if not slope:
        return None
    end = {key: value / slope for key, value in form.items() if value}
    if any(v.denominator != 1 or (k and k.op != "sym") for k, v in end.items()):
        return None
    solution = _term(end)
    return solution if _gives(body, index, solution, last) else None


def _gives(body: Term, index: Term, place: Term, written: Term) -> bool:
    """A bracket such as (4 − 3) must match in its parts, or any difference of 1 would."""
    general = substitute(body, {index.name: place})
    value = _value(written)
    if written.op == general.op == "add" and not unknowns(written):
        return value is not None and [*map(_value, general.args)] == [*map(_value, written.args)]
    return value is not None and _value(general) == value


def _linear(term: Term) -> Linear:
    if term.op == "num":
        return {None: term.value}
    if term.op == "neg":
        return {key: -value for key, value in _linear(term.args[0]).items()}
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        return {key: term.args[0].value * value for key, value in _linear(term.args[1]).items()}
    if term.op != "add":
        return {term: Fraction(1)}
    form: Linear = {}
    for arg in term.args:
        for key, value in _linear(arg).items():
            form[key] = form.get(key, Fraction(0)) + value
    return form


def _term(form: Linear) -> Term:
    terms = []
    for key, value in sorted(form.items(), key=lambda item: (item[1] < 0, item[0] is None)):
        size = as_term(abs(value))
        term = size if key is None else key if abs(value) == 1 else size * key
        terms += [term if value > 0 else -term] if value else []
    return total(terms)


def _at(body: Term, index: Term, place: int) -> Fraction | None:
    return _value(substitute(body, {index.name: as_term(place)}))


def _value(term: Term) -> Fraction | None:
    """The value at an arbitrary point, with an arbitrary function for each one not worked out."""
    if term.op == "num":
        return term.value
    values = [value for arg in term.args if (value := _value(arg)) is not None]
    if len(values) < len(term.args):
        return None
    small = bool(values) and values[-1].denominator == 1 and abs(values[-1]) <= 40
    small = small and values[0].numerator.bit_length() + values[0].denominator.bit_length() < 999
    match term.op:
        case "add":
            return sum(values, Fraction(0))
        case "mul":
            return math.prod(values, start=Fraction(1))
        case "neg":
            return -values[0]
        case "div":
            return values[0] / values[1] if values[1] else None
        case "pow" if small:
            return values[0] ** int(values[1]) if values[0] or values[1] >= 0 else None
        case "fn" if small and term.name == "factorial":
            return Fraction(math.factorial(int(values[0]))) if values[0] >= 0 else None
    return Fraction(crc32(f"{term.op}{term.name}{list(map(hash, values))}".encode()), 1009)
