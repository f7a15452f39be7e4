"""From a term, as written, to its normal form, noting what it needs in order to be defined."""

from __future__ import annotations

from verify.proof import definitions, user_lemmas
from verify.proof.algebra import divisors, functions, powers, rebuilding, signs, trigonometry
from verify.proof.algebra.context import Context, Undefined
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    PI,
    Atom,
    E,
    Form,
    Stuck,
    add_all,
    as_form,
    multiply_all,
)
from verify.proof.calculus import definedness, expectations, written
from verify.proof.facts import hypotheses, stated
from verify.proof.work import spend
from verify.terms import BINDERS, OTHERWISE, Term, as_term, by_definition, subterms
from verify.terms import INFINITY as UNBOUNDED
from verify.terms.matrices import root_order


def normal(ctx: Context, term: Term) -> Form:
    if term.op == "sym":
        known = ctx.values.get(term.name)
        return ctx.known(Atom("sym", term.name)) if known is None else known
    if term.op == "num":
        return as_form(
            int(term.name) if len(term.name) < 99 and term.name.isdigit() else term.value
        )
    spend()
    if ctx.lemmas and (rewritten := user_lemmas.rewrite(ctx, term)) is not None:
        return rewritten
    return _compound(ctx, term)


def _compound(ctx: Context, term: Term) -> Form:
    op, args = term.op, term.args
    match op:
        case "add":
            return add_all([normal(ctx, arg) for arg in args])
        case "neg":
            return -normal(ctx, args[0])
        case "mul":
            return multiply_all([normal(ctx, arg) for arg in args])
        case "div":
            return normal(ctx, args[0]) * _whole_power(ctx, args[1], -1)
        case "pow":
            return _power(ctx, *args)
        case "const" if term.name in ("pi", "e"):
            return PI if term.name == "pi" else as_form(E)
        case "fn":
            return _function(ctx, term)
        case "atan2":  # of y and x, as the theory of complex numbers writes an angle
            return functions.apply(ctx, op, *(normal(ctx, arg) for arg in args))
        case "index" | "call":
            return stated.unknown(ctx, op, term.name, [_argument(ctx, arg) for arg in args])
        case "cases":
            return _cases(ctx, args)
        case "det":
            return normal(ctx, definitions.determinant(args))
        case "expect" | "var" | "cov" | "prob":
            return _moment(ctx, term)
        case "sum":
            return _with_sign(ctx, args[0], written.shared_binder(ctx, term))
    if op in BINDERS:
        return written.shared_binder(ctx, term)
    raise Stuck


def _moment(ctx: Context, term: Term) -> Form:
    args = term.args
    match term.op:
        case "expect":
            return _with_sign(ctx, args[0], expectations.expectation(ctx, normal(ctx, args[0])))
        case "var":
            return _with_sign(ctx, args[0] ** 2, normal(ctx, definitions.covariance(*args, *args)))
        case "cov":
            return normal(ctx, definitions.covariance(*args))
    chance = expectations.expectation(ctx, _indicator(ctx, args[0]))
    return 1 - _not_negative(ctx, 1 - _not_negative(ctx, chance))


def _argument(ctx: Context, term: Term) -> Form:
    """An unknown function may take an event, as p(X = x) does. It stays as written."""
    if term.op in ("rel", "and", "or", "set", "interval", "finite_set"):
        parts = tuple(_argument(ctx, part) for part in term.args)
        return as_form(Atom("fn", f"{term.op} {term.name}", parts))
    return normal(ctx, term)


def _with_sign(ctx: Context, body: Term, total: Form) -> Form:
    """A sum or mean of squares is not negative, which is hard to see once it is multiplied out."""
    return _not_negative(ctx, total) if _is_square(body) else total


def _is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[1].name == "2"


def _not_negative(ctx: Context, form: Form) -> Form:
    if len(form.terms) > 1 or form.constant < 0:  # a negative number shows that the facts conflict
        ctx.learn_positive(form, strictly=False)
    return form


def end(ctx: Context, term: Term) -> Form:
    """The end of a range, which may be infinite."""
    if term.op == "neg":
        return -end(ctx, term.args[0])
    if term == UNBOUNDED:
        return INFINITY
    parts = list(subterms(term))
    if parts.count(UNBOUNDED) == 1 and not any(part.op in BINDERS for part in parts):
        return written.at_infinity(ctx, term)
    return normal(ctx, term)


def _whole_power(ctx: Context, base: Term, times: int) -> Form:
    """Factor by factor, so that a product is never multiplied out only to be factored again."""
    if base.op == "mul":
        return multiply_all([_whole_power(ctx, factor, times) for factor in base.args])
    if base.op == "pow" and base.args[1].op == "num" and base.args[1].name in ("2", "3", "4"):
        return _whole_power(ctx, base.args[0], times * int(base.args[1].name))
    form = normal(ctx, base)
    if times < 0:
        _divisor(ctx, form)
    return powers.whole_power(ctx, form, times)


def _divisor(ctx: Context, form: Form) -> None:
    if any(atom.is_fn("sin", "cos") for atom, _ in form.factors()) and trigonometry.vanishes(form):
        raise Stuck
    if not form and not any(ctx.ranges.values()):  # a range might be empty
        raise Undefined
    if signs.termwise(ctx, form) & signs.NULL:
        for factor in divisors.vanishing_factors(ctx, form, exactly=True):
            definedness.defined_if(ctx, factor, "!=")


def _power(ctx: Context, base_term: Term, exponent_term: Term) -> Form:
    exponent = normal(ctx, exponent_term)
    if exponent.integer is not None:
        return _whole_power(ctx, base_term, exponent.integer)
    base = normal(ctx, base_term)
    if base_term.op == "add" and all(map(_is_square, base_term.args)):
        _not_negative(ctx, base)
    if exponent.number is not None:
        if (root_order(exponent_term) or exponent.number.denominator) % 2 == 0:  # as written: 2/6
            definedness.defined_if(ctx, base, ">=")
        if exponent.number < 0:
            _divisor(ctx, base)
    elif not base:
        definedness.defined_if(ctx, exponent, ">=")
    elif not signs.holds(ctx, base, ">=") and not signs.is_integer(ctx, exponent):
        definedness.defined_if(ctx, base, "raised")
    return powers.power(ctx, base, exponent)


def _function(ctx: Context, term: Term) -> Form:
    if defined := by_definition(term):
        return normal(ctx, defined)
    if term.name == "root":
        return normal(ctx, term.args[0] ** (as_term(1) / term.args[1]))
    args = [normal(ctx, arg) for arg in term.args]
    u = args[0]
    if term.name == "log":
        definedness.defined_if(ctx, u, ">")
    elif term.name in ("arcsin", "erfinv"):
        for side in (1 - u, 1 + u):
            definedness.defined_if(ctx, side, ">=" if term.name == "arcsin" else ">")
    elif term.name == "gamma" and signs.is_integer(ctx, u):
        definedness.defined_if(ctx, u, ">")
    return functions.apply(ctx, term.name, *args)


def _cases(ctx: Context, args: tuple[Term, ...]) -> Form:
    for value, condition in zip(args[::2], args[1::2], strict=True):
        truth = _indicator(ctx, condition)
        if truth == ONE:
            return normal(ctx, value)
        if truth:
            for atom in [a for a in truth.atoms() if a.is_fn("step")]:
                for variable, point in ctx.near.items():
                    there = rebuilding.substitute(ctx, atom.args[0], variable, point)
                    ctx.ledger.splits[there] = None
            return _by_delta(ctx, args)
    raise Stuck


def _by_delta(ctx: Context, cases: tuple[Term, ...]) -> Form:
    """Cases that single out one index, as a sum over k ≠ j does, through Kronecker's delta."""
    if cases[3:] != (OTHERWISE,) or cases[1].op != "rel" or cases[1].name not in ("=", "!="):
        raise Stuck
    gap = normal(ctx, cases[1].args[0] - cases[1].args[1])
    if gap.variables.isdisjoint(ctx.ranges) or not signs.is_integer(ctx, gap):
        raise Stuck
    # Both values are read at every index, so neither may need anything in order to be defined.
    with hypotheses.apart(ctx, ctx.values) as needs:
        try:
            there, elsewhere = (normal(ctx, value) for value in cases[::2])
        except Undefined:
            raise Stuck from None
    if needs:
        raise Stuck
    if cases[1].name == "!=":
        there, elsewhere = elsewhere, there
    return elsewhere + (there - elsewhere) * functions.apply(ctx, "delta", gap)


def _indicator(ctx: Context, condition: Term) -> Form:
    """1 where the condition holds, and 0 elsewhere."""
    if condition.op in ("and", "or"):
        parts = [_indicator(ctx, part) for part in condition.args]
        if condition.op == "and":
            return powers.without_even_abs(multiply_all(parts))
        return 1 - powers.without_even_abs(multiply_all(1 - part for part in parts))
    if condition.op != "rel":
        raise Stuck
    if condition.name == "in" and condition.args[1] == written.REALS:
        normal(ctx, condition.args[0])
        return ONE
    if condition.name == "in":
        return multiply_all(_indicator(ctx, part) for part in hypotheses.membership(condition))
    if condition.name not in signs.ALLOWED:
        raise Stuck
    gap = normal(ctx, condition.args[0]) - normal(ctx, condition.args[1])
    possible, allowed = signs.sign(ctx, gap), signs.ALLOWED[condition.name]
    if not possible & ~allowed or not possible & allowed:
        return as_form(int(bool(possible & allowed)))
    above, below = (functions.apply(ctx, "step", side) for side in (gap, -gap))
    weights = {signs.POSITIVE: above, signs.NEGATIVE: below, signs.NULL: 1 - above - below}
    return add_all(w for sign, w in weights.items() if sign & allowed)
