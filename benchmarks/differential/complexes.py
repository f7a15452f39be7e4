"""Seeded claims about complex numbers, and a model for them in mpmath's complex arithmetic."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from operator import eq, ge, gt, le, lt, ne
from pathlib import Path
from random import Random

import mpmath

from benchmarks.differential.checking import Claimed, Finding
from benchmarks.differential.rewrites import Pair, slip
from benchmarks.differential.values import Undefined, Unknown, Value
from verify.reading import Notation, read
from verify.terms import INFINITY, Term, as_term, fn, member, node, rel, substitute, sym
from verify.terms.complexes import UNIT

mp = mpmath.MPContext()
mp.dps = 40
NOISE, CLOSE = 1e-28, 1e-9  # so small a share is rounding; so small a gap is no counterexample
POINTS = 24
TAIL = 400  # where a series or an integral is cut off, if it has faded by then
x, y, z, w, n = map(sym, "xyzwn")
_REALS = (0, 1, -1, 2, -2, 0.5, -0.5, 0.25, -0.75, 3, -4, 5, 7)
_NOTATION = Notation(symbols=frozenset("uvrsmxyzwn"), complexes=frozenset("uvzw"))
_SIGNS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


@cache
def rules() -> list[list[Term]]:
    lines = (Path(__file__).parent / "complex_rules.txt").read_text("utf-8").splitlines()
    rows = (line.replace("@", ";").split(";") for line in lines if line[:1] not in ("", "#"))
    return [[read(text, _NOTATION) for text in row if text.strip()] for row in rows]


def _term(rng: Random, leaves: list[Term], is_complex: bool) -> Term:
    a, b = rng.choice(leaves), rng.choice(leaves)
    options = [a, a, a, a + b, a * b, -a, a - 1, 2 * a, 1 / a, a**2]
    if is_complex:
        options += [
            x + UNIT * y,
            UNIT * a,
            fn("exp", UNIT * x),
            node("conjugate", a),
            fn("sqrt", a),
        ]
    return rng.choice(options)


def case(seed: int) -> Pair:
    """A rule with terms put in, and then with a slip, a fact less, or a complex term for a real."""
    rng = Random(seed)
    holes = {name: _term(rng, [z, z, w, x, UNIT, as_term(2)], True) for name in "uv"}
    holes |= {name: _term(rng, [x, x, y, as_term(2)], False) for name in "rs"}
    holes |= {"m": rng.choice([n, n, n - 1, -n, 2 * n, as_term(3)]), "i": UNIT}
    choice = rng.random()
    if choice < 0.3:
        holes[rng.choice("rm")] = rng.choice([z, UNIT * x, fn("sqrt", x), fn("log", x), n / 2, y])
    *facts, claim = (substitute(term, holes) for term in rng.choice(rules()))
    if choice > 0.8 and claim.name in _SIGNS:
        claim = slip(rng, claim)
    elif choice > 0.55 and facts:
        weak = facts.pop(rng.randrange(len(facts)))
        facts += [rel(weak.args[0], rng.choice(list(_SIGNS)), weak.args[1])] * rng.randint(0, 1)
    return Pair("complex", claim, (member(z, "C"), member(w, "C"), member(n, "Z"), *facts), False)


def check(claimed: Claimed, seed: int) -> Finding:
    rng, held = Random(seed), 0
    for _ in range(POINTS):
        point = {name: mp.mpc(rng.choice(_REALS), rng.choice((0, *_REALS))) for name in "zw"}
        point |= {name: mp.mpf(rng.choice(_REALS)) for name in "xy"}
        point["n"] = mp.mpf(rng.randint(-3, 5))
        with suppress(Undefined, Unknown, ZeroDivisionError, OverflowError):
            if all(_holds(fact, point) for fact in (*claimed.hypotheses, *claimed.excluded)):
                if not _holds(claimed.statement, point):
                    return Finding(held, f"it fails at {point}")
                held += 1
        if held >= (2 if "integral" in repr(claimed.statement) else POINTS):
            break
    return Finding(held)


def _holds(statement: Term, point: dict[str, Value]) -> bool:
    if statement.op != "rel":
        truths = [_holds(part, point) for part in statement.args]
        joined = {"and": all(truths), "or": any(truths), "iff": len(set(truths)) == 1}
        return joined.get(statement.op, truths[-1] or not truths[0])
    left = _value(statement.args[0], point)
    if statement.name == "in":
        where = statement.args[1].name
        return where == "C" or (not left.imag and (where == "R" or mp.isint(left)))
    right = _value(statement.args[1], point)
    gap = _cleaned(left - right, max(abs(left), abs(right)))
    if abs(left) > 1 / CLOSE:
        raise Unknown
    if gap and abs(gap) < CLOSE * (1 + abs(left)):
        if statement.name != "=":
            raise Unknown
        return True
    if statement.name not in ("=", "!=") and (left.imag or right.imag):
        raise Undefined
    return bool(_SIGNS[statement.name](gap if gap.imag else gap.real, 0))


def _cleaned(value: Value, size: Value = 1) -> Value:
    """Without the rounding that numbers of this size leave, which would put a point of a cut on the
    wrong side of it."""
    value = mp.mpc(value)
    if not mp.isfinite(value):
        raise Undefined
    noise = NOISE * min(size, 1)
    return mp.mpc(*(part if abs(part) > noise else 0 for part in (value.real, value.imag)))


def _value(term: Term, point: dict[str, Value]) -> Value:
    if term.op == "sym":
        return point[term.name]
    if term.op in ("num", "const"):
        return {"i": mp.j, "pi": +mp.pi, "e": +mp.e}.get(term.name) or mp.mpf(term.name)
    if term.op in _BINDERS:
        body, variable, *ends = term.args
        limits = [_end(end, point) for end in ends]
        total = _BINDERS[term.op](lambda at: _value(body, point | {variable.name: at}), *limits)
        return _cleaned(total)
    kind = term.name if term.op == "fn" else term.op
    args = [_value(arg, point) for arg in term.args]
    if kind not in _OPERATIONS or (kind == "arctan" and args[0].imag):
        raise Unknown
    if kind == "argument" and not args[0]:
        raise Undefined
    value = _OPERATIONS[kind](*args)
    may_cancel = kind not in ("mul", "div", "pow", "exp")
    return _cleaned(value, max(map(abs, args)) if may_cancel else abs(value))


def _end(term: Term, point: dict[str, Value]) -> Value:
    return {INFINITY: mp.inf, -INFINITY: -mp.inf}.get(term) or _value(term, point)


def _terms(f: Callable[[Value], Value], first: Value, last: Value) -> list[Value]:
    if not (mp.isint(first) and (last == mp.inf or mp.isint(last))):
        raise Undefined
    stop = TAIL if last == mp.inf else int(last.real)
    terms = [f(mp.mpf(k)) for k in range(int(first.real), stop + 1)]
    if last == mp.inf and (abs(terms[-1]) > NOISE or max(map(abs, terms)) > 1 / CLOSE):
        raise Unknown
    return terms


def _integral(f: Callable[[Value], Value], *ends: Value) -> Value:
    if any(end.imag or (mp.isinf(end) and abs(f(mp.sign(end) * 30)) > CLOSE**1.5) for end in ends):
        raise Unknown
    low, high = (mp.sign(end) * 30 if mp.isinf(end) else end.real for end in ends)
    with mp.workdps(16):
        value, error = mp.quad(f, mp.linspace(low, high, 7), error=True)
    if error > CLOSE**1.5:
        raise Unknown
    return value


def _derivative(f: Callable[[Value], Value], at: Value) -> Value:
    step = mp.mpf(10) ** -8
    return (f(at + step) - f(at - step)) / (2 * step)


_BINDERS: dict[str, Callable[..., Value]] = {
    "sum": lambda *loop: mp.fsum(_terms(*loop)),
    "prod": lambda *loop: mp.fprod(_terms(*loop)),
    "integral": _integral,
    "derivative": _derivative,
}
_NAMES = "exp log sqrt sin cos tan tanh factorial binomial"
_OPERATIONS: dict[str, Callable[..., Value]] = {
    **{name: getattr(mp, name) for name in _NAMES.split()},
    "add": lambda *terms: mp.fsum(terms),
    "mul": lambda *factors: mp.fprod(factors),
    "neg": lambda a: -a,
    "div": lambda a, b: a / b,
    "pow": mp.power,
    "abs": abs,
    "arctan": mp.atan,
    "conjugate": mp.conj,
    "real_part": mp.re,
    "imaginary_part": mp.im,
    "argument": mp.arg,
}
