"""Makes a claim about complex numbers ready to evaluate.

A complex unknown becomes two real ones. Arithmetic is then done on complex values, while sums to
infinity, integrals, limits and derivatives are taken of the real and imaginary parts in turn.
Exponentials are written with sines and cosines, so that those methods see what oscillates.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from verify.numeric.evaluation.shape import JUMPS, PRINCIPAL, may_be_complex, shape
from verify.numeric.numbers.values import Unsure
from verify.terms import (
    BINDERS,
    ONE,
    ZERO,
    E,
    Term,
    by_definition,
    fn,
    fresh,
    node,
    rel,
    substitute,
    subterms,
    unknowns,
)
from verify.terms.complexes import (
    COMPLEXES,
    DEFINED_ALIKE,
    IMAGINARY,
    REAL,
    UNIT,
    is_complex,
    is_holomorphic,
    is_plainly_positive,
    is_whole,
    mentions_complex,
    part_of,
    root_as_power,
    says_complex,
    whole_exponent,
    whole_names,
)

_MOST_COST = 20_000
_LINEAR = frozenset({"integral", "integral_over", "limit", "derivative", "bar"})
_KEEPS_SORT = frozenset({"add", "neg", "mul", "div", "cases", "det", "expect", "and", "or"})
_KEEPS_SORT |= {
    "conjugate",
    "real_part",
    "imaginary_part",
    "argument",
    "modulus",
    "complex",
    "real",
}


def in_real_unknowns(term: Term, names: frozenset[str]) -> Term:
    if term.op == "derivative" and any(is_complex(arg, names) for arg in term.args[1:]):
        body, z, point = term.args
        if not is_holomorphic(body, z.name):
            raise Unsure("it differentiates in a complex variable what may not be analytic")
        t = fresh("t", term.free | body.free | names)  # Any direction gives the derivative.
        term = node("derivative", substitute(body, {z.name: point + t}), t, ZERO)
    if term.op in BINDERS:
        body, variable, *rest = term.args
        if variable.name in names and term.op not in ("sum", "prod"):
            raise Unsure("limits and integrals in a complex variable are not supported")
        inside = in_real_unknowns(body, names - {variable.name})
        return term.with_args([inside, variable, *(in_real_unknowns(x, names) for x in rest)])
    args = tuple(in_real_unknowns(arg, names) for arg in term.args)
    if term.op in ("sym", "index", "call") and term.name in names:
        return node("complex", *(part_of(term.with_args(args), mark) for mark in (REAL, IMAGINARY)))
    return term.with_args(args) if args else term


def real_facts(facts: Sequence[Term]) -> list[Term]:
    return [_condition(fact, frozenset()) for fact in facts if not says_complex(fact)]


def principal_claim(claim: Term) -> Term:
    """An equation keeps its complex sides, so that a counterexample can show them."""
    if claim.op in ("and", "or", "implies", "iff"):
        return claim.with_args(map(principal_claim, claim.args))
    if claim.op == "rel" and claim.name in ("=", "!="):
        return claim.with_args(_principal(side, frozenset()) for side in claim.args)
    return _condition(claim, frozenset())


def _re(term: Term) -> Term:
    return node("real_part", term) if may_be_complex(term) else term


def _im(term: Term) -> Term:
    return node("imaginary_part", term) if may_be_complex(term) else ZERO


def _real(term: Term) -> Term:
    return node("real", term) if may_be_complex(term) else term


def _condition(term: Term, endless: frozenset[str]) -> Term:
    if term.op in ("and", "or"):
        return term.with_args(_condition(arg, endless) for arg in term.args)
    if term.op != "rel" or term.name == "~":
        return term
    left, right = term.args
    if right.op == "finite_set":
        return _condition(node("or", *(rel(left, "=", each) for each in right.args)), endless)
    left, right = (_principal(side, endless) for side in term.args)
    if right == COMPLEXES:
        return rel(_re(left), "in", Term("set", name="R"))
    if not (may_be_complex(left) or may_be_complex(right)):
        return term.with_args((left, right))
    across = rel(_re(left), term.name, right if term.name == "in" else _re(right))
    if term.name in ("=", "!="):
        return node(
            "and" if term.name == "=" else "or", across, rel(_im(left), term.name, _im(right))
        )
    if term.name == "in":
        return node("and", rel(_im(left), "=", 0), across)
    return term.with_args((_real(left), _real(right)))


@lru_cache(maxsize=1024)
def _principal(term: Term, endless: frozenset[str]) -> Term:
    """`endless` holds the variables around it that take infinitely many values."""
    written_out = _written_out(term, endless)
    if shape(written_out).cost > _MOST_COST:  # Each function writes its argument several times.
        raise Unsure("its complex functions are nested too deeply")
    return written_out


def _written_out(term: Term, endless: frozenset[str]) -> Term:
    if not term.args:
        return term
    term = root_as_power(term)
    if term.op in BINDERS:
        return _binder(term, endless)
    if term.op == "rel":
        return _condition(term, endless)
    if term.op == "fn" and term.name in DEFINED_ALIKE:
        written_out = _principal(by_definition(term) or term, endless)
        if may_be_complex(written_out):
            return written_out
    args = [_principal(arg, endless) for arg in term.args]
    if term.op == "pow":
        return _power(args[0], args[1], endless)
    if term.op == "fn" and (special := _function(term.name, args[0])):
        return special
    return term.with_args(args if term.op in _KEEPS_SORT else map(_real, args))


def _binder(term: Term, endless: frozenset[str]) -> Term:
    body, variable, *rest = term.args
    is_endless = term.op in _LINEAR or any("inf" in shape(end).kinds for end in rest)
    is_endless |= term.op == "sum_over" and rest[0].op == "set"
    inside = _principal(body, endless | {variable.name} if is_endless or endless else endless)
    ends = [
        end if end.op == "finite_set" else _real(end)
        for end in (_principal(x, endless) for x in rest)
    ]
    if not (is_endless and may_be_complex(inside)):
        return term.with_args([inside, variable, *ends])
    if term.op == "prod":
        return term.with_args([_real(inside), variable, *ends])
    return node(
        "complex", *(term.with_args([part(inside), variable, *ends]) for part in (_re, _im))
    )


def _turn(angle: Term) -> Term:
    return node("complex", fn("cos", angle), fn("sin", angle))


def _log(z: Term) -> Term:
    return node("complex", fn("log", node("modulus", z)), node("argument", z))


def _function(name: str, z: Term) -> Term | None:
    if name == "log" and not is_plainly_positive(z):
        return _log(z)
    if not may_be_complex(z):
        return None
    x, y = _re(z), _im(z)
    match name:
        case "exp":
            return fn("exp", x) * _turn(y)
        case "sin":
            return node("complex", fn("sin", x) * fn("cosh", y), fn("cos", x) * fn("sinh", y))
        case "cos":
            return node("complex", fn("cos", x) * fn("cosh", y), -(fn("sin", x) * fn("sinh", y)))
    return node("modulus", z) if name == "abs" else None


def _power(base: Term, exponent: Term, endless: frozenset[str]) -> Term:
    is_real = not (may_be_complex(base) or may_be_complex(exponent))
    is_whole = whole_exponent(exponent) is not None
    moves = not endless.isdisjoint(exponent.free)
    if is_real and (is_whole or moves or is_plainly_positive(base)):
        return base**exponent
    if base == E:
        return fn("exp", _re(exponent)) * _turn(_im(exponent))
    if is_real or is_whole or endless.isdisjoint(base.free | exponent.free):
        return node("pow", base, exponent, name=PRINCIPAL)
    return _power(E, exponent * _log(base), endless)


def why_points_are_few(claim: Term, facts: Sequence[Term]) -> str:
    """Why agreement at varied points would be no evidence for a claim that was made ready."""
    if any("=" in (f.name, *(x.name for x in f.args)) and mentions_complex(f) for f in facts):
        return "an equation may have complex solutions that were not found"
    whole = whole_names(facts)
    whole |= {part.args[1].name for part in subterms(claim) if part.op in ("sum", "prod")}
    for part in subterms(claim):
        kind = part.name if part.op == "fn" else part.op
        if not unknowns(part):
            continue
        if kind in (*JUMPS, "abs") or (kind == "modulus" and not may_be_complex(part.args[0])):
            return "the points tried may have missed a piece of a piecewise formula"
        if kind == "real":
            return "a function in it was tried only at real values"
        has_cut = kind == "argument" or (
            part.name == PRINCIPAL and not is_whole(part.args[1], whole)
        )
        if has_cut and unknowns(part.args[0]) and not _keeps_positive(part.args[0], facts):
            return "the points tried may all lie on one side of a branch cut"
    return ""


def _keeps_positive(term: Term, facts: Sequence[Term]) -> bool:
    if term.op in ("add", "mul", "div"):
        return all(_keeps_positive(arg, facts) for arg in term.args)
    if term.op == "pow" and not may_be_complex(term):
        return whole_exponent(term.args[1]) == 2 or _keeps_positive(term.args[0], facts)
    stated = rel(term, ">", 0) in facts or rel(0, "<", term) in facts
    return stated or is_plainly_positive(term)


def joined(shown: dict[Term, Term]) -> dict[Term, Term]:
    """The values of a counterexample, with the two parts of each complex unknown put together."""
    whole = {}
    for unknown, value in shown.items():
        if unknown.name.startswith((REAL, IMAGINARY)):
            name = unknown.name[1:]
            re, im = (
                shown.get(Term(unknown.op, unknown.args, m + name), ZERO) for m in (REAL, IMAGINARY)
            )
            whole[Term(unknown.op, unknown.args, name)] = _rectangular(re, im)
        else:
            whole[unknown] = value
    return whole


def split(shown: Iterable[tuple[Term, Term]], names: frozenset[str]) -> Iterator[tuple[Term, Term]]:
    """The inverse of `joined`."""
    for unknown, value in shown:
        if unknown.name in names:
            yield part_of(unknown, REAL), _re(value)
            yield part_of(unknown, IMAGINARY), _im(value)
        else:
            yield unknown, value


def _rectangular(re: Term, im: Term) -> Term:
    if im == ZERO:
        return re
    size = im.args[0] if im.op == "neg" else im
    if size.op == "div":
        imaginary = (UNIT if size.args[0] == ONE else size.args[0] * UNIT) / size.args[1]
    else:
        imaginary = UNIT if size == ONE else size * UNIT
    imaginary = -imaginary if im.op == "neg" else imaginary
    return imaginary if re == ZERO else re + imaginary
