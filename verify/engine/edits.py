"""The small edits of a claim. Those that make a side more like the other come first."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from verify.results.judgement import Fix
from verify.terms import (
    BINDERS,
    ONE,
    ZERO,
    Term,
    as_term,
    fn,
    product,
    replaced,
    substitute,
    subterms,
    sym,
    total,
)

_OPPOSITES = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MIXED_UP = [("sin", "cos"), ("sinh", "cosh"), ("min", "max"), ("floor", "ceil"), ("erf", "erfc")]
_PARTNERS = dict(_MIXED_UP) | {b: a for a, b in _MIXED_UP}
_NOT_NUMBERS = ("rel", "and", "or", "set", "interval", "finite_set")
RANGES = ("sum", "prod", "integral")
_EASILY_LOST = ("log", "exp", "gamma")
_TWO = as_term(2)

Path = tuple[tuple[Term, int], ...]  # the parents of a part, outermost first, and its place in each


def candidates(claim: Term, solved: Iterable[Fix] = ()) -> Iterator[Fix]:
    """`solved` are edits of the right side, which rank after a sign and before the rest."""
    if claim.op not in ("rel", "implies", "iff"):
        return
    sets = {part.args[2].name for part in subterms(claim) if part.op.endswith("_over")}
    letters = [sym(name) for name in sorted(claim.free - sets)]
    letters += dict.fromkeys(part for part in subterms(claim) if part.op == "index")
    yield from (Fix(claim, turned, turned) for turned in _turned(claim))
    # The right side first: the left has usually been checked already, by the step before.
    order = [(1, _slips), (1, _larger_slips), (0, _slips), (0, _larger_slips)]
    if any(
        p.op in RANGES and (p.args[2] == p.args[3] or is_idle(p)) for p in subterms(claim.args[0])
    ):
        order.insert(0, order.pop(2))  # A range from n to n is a slip by itself.
    if claim.op != "rel":
        order = order[:2]  # The premise is the question, and is not ours to change.
    tried = {claim}
    # What both sides have was only copied, so it is edited last.
    for shared, (side, edits) in itertools.product((False, True), order):
        if (shared, side, edits) == (False, 1, _larger_slips):
            yield from solved
            yield from _lone_letters(claim)
            yield from _lost_letters(claim)
        opposite = set(subterms(claim.args[1 - side]))
        ranked = []
        for old, path, is_shared in sites(claim.args[side], ((claim, side),), opposite):
            for new in edits(old, path, letters) if is_shared == shared else ():
                if says_nothing(new, path):
                    continue
                likeness = sum(part in opposite for part in spine(new, path[-2:]) if part.args)
                likeness += old.op in ("sym", "index") and old not in opposite and new in opposite
                is_far_fetched = new.name in _EASILY_LOST and new.args == (old,)
                grows = len(new.inner_parts) > len(old.inner_parts)
                ranked.append(((-likeness, is_far_fetched, grows, len(path)), old, new, path))
        for _, old, new, path in sorted(ranked, key=lambda entry: entry[0]):
            edited = spine(new, path)[-1]
            if edited not in tried:
                tried.add(edited)
                yield Fix(old, new, edited)


def _lone_letters(claim: Term) -> Iterator[Fix]:
    """A letter that stands once on the left, for one that stands only on the right."""
    left, right = claim.args[0], claim.args[-1]
    lost, gained = left.free - right.free, right.free - left.free
    if claim.op == "rel" and len(lost) == len(gained) == 1:
        old, new = sym(min(lost)), sym(min(gained))
        if left.inner_parts.count(old) == 1 < right.inner_parts.count(new):
            written = next(part for part in left.inner_parts if part == old)
            yield Fix(written, new, substitute(claim, {old.name: new}))


def _lost_letters(claim: Term) -> Iterator[Fix]:
    """The one letter that the right side lacks, where another was copied once too often."""
    left, right = claim.args[0], claim.args[-1]
    if claim.op == "rel" and right.free < left.free and len(lost := left.free - right.free) == 1:
        new = sym(min(lost))
        for old, path, _ in sites(right, ((claim, 1),), set()):
            if old.op == "sym" and right.inner_parts.count(old) > left.inner_parts.count(old):
                yield Fix(old, new, spine(new, path)[-1])


def throughout(claim: Term) -> Iterator[Fix]:
    """One slip that stands several times in a term of the right side, or in all of that side."""
    side, top = claim.args[1], ((claim, 1),)
    terms = side.args if side.op == "add" else ()
    scopes = [(term, (*top, (side, at))) for at, term in enumerate(terms)][::-1]
    leaves = dict.fromkeys(part for part in claim.inner_parts if part.op in ("sym", "num"))
    for scope, path in [*scopes, (side, top)] if claim.op == "rel" else ():
        counts = Counter(part for part in subterms(scope) if part.op in ("sym", "num", "pow"))
        for old in (
            part for part, count in counts.items() if count > 1 and part.free <= scope.free
        ):
            others = old.args[:1] if old.op == "pow" else (x for x in leaves if x.op == old.op)
            for new in (replaced(scope, {old: x}) for x in others if x not in (old, ZERO)):
                yield Fix(scope, new, spine(new, path)[-1])


def sites(term: Term, path: Path, opposite: set[Term]) -> Iterator[tuple[Term, Path, bool]]:
    """The parts that may be edited, and whether the other side has each with its grandparent."""
    yield term, path, len(path) > 2 and path[-2][0] in opposite
    for place, arg in enumerate(term.args if term.op != "index" else ()):
        is_variable = place == 1 or (term.op in ("derivative", "antiderivative") and place == 2)
        is_a_set = place == 2 and term.op.endswith("_over") and arg.op != "finite_set"
        if term.op not in BINDERS or not (is_variable or is_a_set):
            yield from sites(arg, (*path, (term, place)), opposite)


def says_nothing(new: Term, path: Path) -> bool:
    """Nobody writes a + 0, a - a, 1x, x/x, x^1, or a sum from n to n."""
    parent, place = path[-1]
    sums = (part.args for part in spine(new, path[-3:]) if part.op == "add")
    if any(-term in terms for terms in sums if len(terms) == 2 for term in terms):
        return True
    if new.op == "add" and any(new.args[-1] == -x or -new.args[-1] == x for x in new.args[:-1]):
        return True
    if parent.op in RANGES and place > 1:
        return new == parent.args[5 - place]
    if parent.name in _OPPOSITES and new == -parent.args[place]:
        return True  # Negating a whole side mends almost any inequality.
    if len(path) == 2 and parent.name == "=" and parent.args[place].op == "sym" and not place:
        return new == -parent.args[0]  # The sign of a solution is mended on the right.
    if parent.op == "div" and new == parent.args[1 - place]:
        return True
    if new == ZERO:
        return parent.op in ("add", "neg")
    return new == ONE and (parent.op == "mul" or (parent.op in ("pow", "div") and place == 1))


def spine(new: Term, path: Path) -> list[Term]:
    """The new part, and each of its parents along the path."""
    parts = [new]
    for parent, place in reversed(path):
        parts.append(parent.with_args((*parent.args[:place], parts[-1], *parent.args[place + 1 :])))
    return parts


def is_idle(binder: Term) -> bool:
    """Whether it is a sum, an integral or a derivative whose body lacks its variable."""
    is_a_binder = binder.op in (*RANGES, "sum_over", "derivative")
    return is_a_binder and binder.args[1].name not in binder.args[0].free


def _turned(relation: Term) -> Iterator[Term]:
    if relation.op == "rel" and relation.name in _OPPOSITES:
        for name in dict.fromkeys((relation.name[0] + "=", _OPPOSITES[relation.name])):
            if name != relation.name:
                yield Term("rel", relation.args, name, relation.span)


def _slips(part: Term, path: Path, letters: list[Term]) -> Iterator[Term]:
    """A sign, a bound, or something off by one."""
    parent, place = path[-1]
    if part.op in _NOT_NUMBERS:
        yield from _turned(part)
        return
    if is_idle(parent) and place == 0:  # as in Σ_N x^n
        yield from (substitute(part, {name: parent.args[1]}) for name in sorted(part.free))
    if is_idle(part):  # as in Σ_x p(y)
        body, _, *ends = part.args
        yield from (part.with_args([body, sym(name), *ends]) for name in sorted(body.free))
    is_bound = parent.op in BINDERS and place > 1
    is_argument = parent.op in ("fn", "call") or (parent.op, place) == ("pow", 1)
    has_number = part.op == "num" or (part.op == "add" and _integer(part.args[-1]) is not None)
    if is_bound or is_argument or has_number or (parent.op, place) == ("div", 1):
        yield from _shifted(part)
    if is_bound and place == 2:
        yield from (ONE, ZERO)
    if part.op == "neg":
        yield part.args[0]
    elif part != ZERO and (parent.op == "rel" or (parent.op == "add" and place)):
        yield -part


def _larger_slips(part: Term, path: Path, letters: list[Term]) -> Iterator[Term]:
    """A factor, term, square or function that is lost or spare, or one symbol for another."""
    parent, place = path[-1]
    if part.op in _NOT_NUMBERS:
        return
    is_whole = parent.op in ("rel", "add") or (parent.op in BINDERS and place == 0)
    yield from _rearranged(part)
    yield from _rebracketed(part)
    cells = [letter for letter in letters if letter.args]
    letters = [letter for letter in letters if not letter.args]
    if part.op != "neg" and (is_whole or parent.op in ("fn", "pow")):
        yield -part
    if is_whole or parent.op == "div":
        bound = [outer.args[1] for outer, at in path if outer.op in BINDERS and not at]
        yield from _scaled(part, [*bound, *letters])
    is_a_bound = parent.op in BINDERS and place > 0
    if part.op in ("sym", "add", "index", "expect") and parent.op != "pow" and not is_a_bound:
        yield part**2
    if part.op == "sym" or part in (ZERO, ONE, _TWO):
        yield from letters
    if (parent.op == "rel" and parent.free) or part.op == "add":
        yield from (part + other for other in (ONE, -ONE, *letters))
    if part.op in ("sym", "index"):
        yield from (cell for cell in cells if cell.name == part.name or cell.args == part.args)
    if part.op == "call":
        names = (
            p.name
            for p in path[0][0].inner_parts
            if (p.op, len(p.args)) == ("call", len(part.args))
        )
        yield from (Term("call", part.args, name) for name in dict.fromkeys(names))
    if part.op == "sym":  # θ for 1 - θ
        yield from (b for b in path[0][0].inner_parts if b.op == "add" and b.args == (ONE, -part))
    is_argument = part.op in ("sym", "index", "call", "add", "mul", "div") or part.name == "abs"
    is_argument = is_argument and parent.op != "pow"
    if is_argument and path[0][0].name not in _OPPOSITES:
        yield from (fn(name, part) for name in _EASILY_LOST)


def _rebracketed(part: Term) -> Iterator[Term]:
    """The last term of a sum, moved out of a bracket or into one."""
    place = {"fn": 0, "div": 0, "mul": len(part.args) - 1}.get(part.op)
    if place is not None and (inner := part.args[place]).op == "add" and inner.args[0] != ONE:
        yield spine(total(inner.args[:-1]), ((part, place),))[-1] + inner.args[-1]
    if part.op != "add":
        return
    *head, before, last = part.args
    place = {"fn": 0, "div": 0, "mul": len(before.args) - 1}.get(before.op)
    if place is not None:
        yield total([*head, spine(before.args[place] + last, ((before, place),))[-1]])
    power = last.args[0] if last.op == "neg" else last
    if power.op == "pow":
        base = power.args[0] if power is last else -power.args[0]
        yield total([*head, (before + base) ** power.args[1]])


def _shifted(part: Term) -> Iterator[Term]:
    """One more and one less, written as an author would."""
    head, constant = [part], 0
    if part.op == "add" and (last := _integer(part.args[-1])) is not None:
        head, constant = list(part.args[:-1]), last
    elif (alone := _integer(part)) is not None:
        head, constant = [], alone
    elif part.op == "add":
        head = list(part.args)
    elif part.op in ("num", "const"):
        return
    for shifted in (constant - 1, constant + 1):
        yield total([*head, as_term(shifted)] if shifted else head)


def _integer(term: Term) -> int | None:
    digits = term.args[0] if term.op == "neg" else term
    if digits.op != "num" or not digits.name.isdigit() or len(digits.name) > 100:
        return None
    return int(digits.name) * (-1 if term.op == "neg" else 1)


def _rearranged(part: Term) -> Iterator[Term]:
    """With an operand dropped or turned over."""
    args = part.args
    if part.op in ("add", "mul"):
        join = total if part.op == "add" else product
        yield from (join(args[:place] + args[place + 1 :]) for place in range(len(args)))
        if len(args) == 2 and args[1].op != "neg":
            yield product(args) if part.op == "add" else total(args)
        if part.op == "mul" and args[-1].name in ("factorial", "sqrt"):  # 2k! for (2k)!
            yield args[-1].with_args([product([*args[:-1], *args[-1].args])])
    elif part.op == "pow":
        yield args[0]
        yield from [part.with_args(args[::-1])] if args[0].op == args[1].op == "sym" else ()
    elif part.op == "div":
        yield from (part.with_args(args[::-1]), args[0])
    elif part.op in ("integral", "bar"):
        yield part.with_args((*args[:2], args[3], args[2]))
    elif part.op == "fn" and part.name in _PARTNERS:
        yield Term("fn", args, _PARTNERS[part.name], part.span)
    elif part.op == "fn" and part.name in ("sqrt", "abs", "factorial", *_EASILY_LOST):
        yield args[0]


def _scaled(part: Term, letters: list[Term]) -> Iterator[Term]:
    if part.op == "neg":
        yield from (-scaled for scaled in _scaled(part.args[0], letters))
    elif part != ZERO:
        factors = part.args if part.op == "mul" else () if part == ONE else (part,)
        new = [letter for letter in letters if letter not in factors]  # The others are squared.
        yield from (product((factor, *factors)) for factor in (*new, _TWO))
        yield from (_divided(part, factor) for factor in (_TWO, *new))


def _divided(part: Term, factor: Term) -> Term:
    if part.op != "div":
        return part / factor
    top, bottom = part.args
    if factor == _TWO and (number := _integer(bottom)):
        return part.with_args([top, as_term(2 * number)])
    return part.with_args(
        [top, product((factor, *(bottom.args if bottom.op == "mul" else [bottom])))]
    )
