"""Powers, exponentials, logarithms and absolute values. They split only under proved signs."""

from __future__ import annotations

from fractions import Fraction
from math import comb

from flint import fmpz

from verify.proof.algebra import requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    LARGEST_BITS,
    MINUS_ONE,
    ONE,
    ZERO,
    Atom,
    E,
    Factor,
    Form,
    Number,
    Stuck,
    add_all,
    as_form,
    function,
    monomial_form,
    multiply_all,
    prime,
    raised,
)
from verify.proof.algebra.polynomials import cancel, multiply_out, term_power

MOST_EXPANDED_TERMS = 60
MOST_STEPS_DOWN = 20  # of the argument of Γ


def value_of(atom: Atom) -> Form:
    return atom.args[0] if atom.kind == "base" else raised(atom, 1)


def _as_atom(form: Form) -> Atom:
    return form.atom or Atom("base", args=(form,))


def factored(ctx: Context, form: Form) -> tuple[Number, list[Factor]]:
    """The form as a product, with each sum turned so that it is positive if its sign is known."""
    product = signs.as_product(ctx, form)
    if not product:
        return 0, []
    ((monomial, coefficient),) = product.terms.items()
    factors = []
    for atom, exponent in monomial:
        turnable = atom.kind == "base" and isinstance(exponent, int)
        if turnable and not signs.of_atom(ctx, atom) & signs.POSITIVE:
            assert isinstance(exponent, int)
            atom, coefficient = _as_atom(-atom.args[0]), coefficient * (-1) ** (exponent % 2)
        factors.append((atom, exponent))
    return coefficient, factors


def primes(number: Number) -> list[Factor]:
    """Factors of the size of a number. Those of a huge one need not be prime to be right."""
    found: list[Factor] = []
    for part, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        if part.bit_length() > 4_000:
            found.append((prime(part), direction))
        elif part > 1:
            split = fmpz(part).factor() if part.bit_length() < 70 else fmpz(part).factor_smooth(16)
            found += [(prime(int(p)), times * direction) for p, times in split]
    return found


def inverse(ctx: Context, form: Form) -> Form:
    return whole_power(ctx, form, -1)


def whole_power(ctx: Context, base: Form, times: int) -> Form:
    if times in (0, 1):
        return base if times else ONE
    size = len(base.terms)
    if size > 1 and 0 < times < 9 and comb(times + size - 1, times) <= MOST_EXPANDED_TERMS:
        return base**times
    coefficient, factors = factored(ctx, base)
    if not coefficient:
        if times < 0:
            raise Stuck
        return ZERO
    if abs(times) * (coefficient.numerator * coefficient.denominator).bit_length() > LARGEST_BITS:
        factors += [*primes(coefficient), (MINUS_ONE, int(coefficient < 0))]
        return monomial_form((atom, exponent * times) for atom, exponent in factors)
    return _tidied(term_power(monomial_form(factors, coefficient), times))


def _tidied(form: Form) -> Form:
    return multiply_out(without_even_abs(form), highest=1)


def without_even_abs(form: Form) -> Form:
    """|u|² is u², and a step is its own square."""

    def plainer(atom: Atom, exponent: Form | int) -> Form:
        if isinstance(exponent, int) and atom.is_fn("abs"):
            return raised(_as_atom(atom.args[0]), exponent - exponent % 2) * raised(
                atom, exponent % 2
            )
        if isinstance(exponent, int) and exponent > 1 and atom.is_fn("step"):
            return as_form(atom)
        return raised(atom, exponent)

    if not any(atom.is_fn("abs", "step") and e != 1 for atom, e in form.factors()):
        return form
    return form.mapped(plainer)


def power(ctx: Context, base: Form, exponent: Form) -> Form:
    exponent = cancel(exponent)
    if (times := exponent.integer) is not None:
        return whole_power(ctx, base, times)
    if base.atom == E:
        return exp(ctx, exponent)
    if (exponent * 2).integer is not None and (simpler := _denested(ctx, base)):
        return power(ctx, simpler, exponent * 2)
    coefficient, factors = factored(ctx, base)
    if not coefficient:
        if signs.holds(ctx, exponent, ">"):
            return ZERO
        if signs.holds(ctx, exponent, "<"):
            raise Stuck
        ctx.ledger.splits[exponent] = None
        return raised(Atom("base", args=(ZERO,)), exponent)
    if (number := exponent.number) is not None and number.denominator % 2:
        if coefficient < 0 or any(signs.of_atom(ctx, a) & signs.NEGATIVE for a, _ in factors):
            return _odd_power(ctx, coefficient, factors, number)
    return _of_product(ctx, coefficient, factors, exponent)


def _of_product(ctx: Context, coefficient: Number, factors: list[Factor], exponent: Form) -> Form:
    if signs.is_integer(ctx, exponent):
        split = [*primes(coefficient), *factors]
        rest = _minus_one_to(ctx, exponent) if coefficient < 0 else ONE
    else:
        split, unsplit = _positive_parts(ctx, coefficient, factors)
        if unsplit == -ONE:
            requirements.note_unmet(ctx, exponent, "integer")
        if unsplit != ONE and not signs.holds(ctx, exponent, "<"):
            # √(x²y) has a value at x = 0 whatever y is, and |x|√y has none.
            zeros = [factor for factor in split if signs.of_power(ctx, *factor) & signs.NULL]
            split = [factor for factor in split if factor not in zeros]
            ctx.ledger.splits |= {value_of(atom): None for atom, _ in zeros}
            unsplit = _tidied(unsplit * monomial_form(zeros)) if zeros else unsplit
        rest = ONE if unsplit == ONE else raised(_as_atom(unsplit), exponent)
    return _tidied(multiply_all([rest, *(_atom_power(ctx, a, e * exponent) for a, e in split)]))


def _odd_power(ctx: Context, coefficient: Number, factors: list[Factor], exponent: Number) -> Form:
    """An odd root is real whatever the sign, so it is taken factor by factor."""
    degree, parts = exponent.denominator, []
    for atom, times in factors:
        base, count = raised(atom, times), 1
        if isinstance(times, int) and not atom.is_fn("gamma"):
            base, count = value_of(atom), times
        if count % degree:
            base = _odd_root(ctx, base, degree)
        else:
            count //= degree
        parts.append(whole_power(ctx, base, count * exponent.numerator))
    size = _of_product(ctx, max(coefficient, -coefficient), [], as_form(exponent))
    return multiply_all([-size if coefficient < 0 and exponent.numerator % 2 else size, *parts])


def _odd_root(ctx: Context, form: Form, degree: int) -> Form:
    """Signs are read as if a fractional power had no negative base, so this is a function."""
    for direction in (1, -1):
        if signs.holds(ctx, form * direction, ">="):
            coefficient, factors = factored(ctx, form * direction)
            return _of_product(ctx, coefficient, factors, ONE / degree) * direction
    requirements.note_unmet(ctx, form, ">")
    ctx.ledger.splits[form] = None
    return ctx.known(Atom("fn", "root", (form, as_form(degree))))


def _denested(ctx: Context, base: Form) -> Form | None:
    """√(a + b) = √((a + d)/2) ± √((a - d)/2), when b is a surd and d = √(a² - b²) is rational."""
    a = base.constant
    if len(base.terms) != 2 or a <= 0 or base.variables:
        return None
    gap = (a * a - (base - a) ** 2).number
    if gap is None or gap < 0 or (d := root(ctx, as_form(gap)).number) is None:
        return None
    larger, smaller = (root(ctx, as_form(a + side) / 2) for side in (d, -d))
    direction = {signs.POSITIVE: 1, signs.NEGATIVE: -1}.get(signs.sign(ctx, base - a))
    return larger + smaller * direction if direction else None


def _minus_one_to(ctx: Context, exponent: Form) -> Form:
    """For a whole exponent. The atom -1 reduces its exponent modulo 2, term by term, so there each
    monomial must be whole by itself: 2x may be odd."""
    for parity in (0, 1):
        if signs.is_integer(ctx, (exponent + parity) / 2):
            return -ONE if parity else ONE
    if all(
        c.denominator == 1 and signs.is_integer(ctx, Form({m: 1}))
        for m, c in exponent.terms.items()
    ):
        return raised(MINUS_ONE, exponent)
    return raised(Atom("base", args=(-ONE,)), exponent)


def _atom_power(ctx: Context, atom: Atom, exponent: Form) -> Form:
    if atom == MINUS_ONE:
        return _minus_one_to(ctx, exponent)
    if atom == E:
        return exp(ctx, exponent)
    if signs.of_atom(ctx, atom) == signs.POSITIVE:
        if any(a.is_fn("log") for a, _ in exponent.factors()):
            return exp(ctx, exponent * _log_atom(ctx, atom))
        if atom.is_fn("gamma") and exponent.integer is None and (parts := lowered_gamma(ctx, atom)):
            return multiply_all(power(ctx, part, exponent) for part in parts)
    elif atom.kind == "base" and signs.holds(ctx, atom.args[0], "<=") and atom.args[0].variables:
        if signs.is_integer(ctx, exponent) and exponent.integer is None:
            return _minus_one_to(ctx, exponent) * raised(_as_atom(-atom.args[0]), exponent)
    return raised(atom, cancel(exponent))


def _positive_parts(
    ctx: Context, coefficient: Number, factors: list[Factor]
) -> tuple[list[Factor], Form]:
    """Split a product into powers of atoms that are not negative, and the rest."""
    split, rest, direction = primes(coefficient), [], 1 if coefficient > 0 else -1
    for atom, exponent in factors:
        possible, number = signs.of_atom(ctx, atom), as_form(exponent).number
        if not possible & signs.NEGATIVE or (number is not None and number.denominator != 1):
            split.append((atom, exponent))
        elif isinstance(exponent, int) and not possible & signs.POSITIVE:
            split.append((_as_atom(-value_of(atom)), exponent))
            direction *= (-1) ** (exponent % 2)
        elif isinstance(exponent, int) and exponent % 2 == 0 and not atom.is_fn("gamma"):
            split.append((_abs_atom(ctx, atom), exponent))
        else:
            rest.append((atom, exponent))
    for atom, _ in rest:
        lone_turned = len(rest) == 1 and direction < 0
        requirements.note_unmet(ctx, -value_of(atom) if lone_turned else value_of(atom), ">")
    return split, multiply_out(monomial_form(rest, direction), highest=1)


def _abs_atom(ctx: Context, atom: Atom) -> Atom:
    inside = value_of(atom)
    if len(inside.terms) == 1 and min(inside.terms.values()) < 0:
        inside = -inside
    requirements.note_unmet(ctx, inside, ">=")
    ctx.ledger.splits[inside] = None
    return Atom("fn", "abs", (inside,))


def absolute(ctx: Context, form: Form) -> Form:
    possible = signs.sign(ctx, form)
    if not possible & signs.NEGATIVE:
        return form
    if not possible & signs.POSITIVE:
        return -form
    coefficient, factors = factored(ctx, form)
    parts = [as_form(max(coefficient, -coefficient))]
    for atom, exponent in factors:
        if not signs.of_power(ctx, atom, exponent) & signs.NEGATIVE:
            parts.append(raised(atom, exponent))
        elif atom.is_fn("gamma"):
            parts.append(function("abs", raised(atom, exponent)))
        elif not signs.of_atom(ctx, atom) & signs.POSITIVE:
            parts.append(power(ctx, -value_of(atom), as_form(exponent)))
        else:
            parts.append(raised(_abs_atom(ctx, atom), exponent))
    return _tidied(multiply_all(parts))


def exp(ctx: Context, argument: Form) -> Form:
    rest, parts = [], []
    for monomial, coefficient in cancel(argument).terms.items():
        logs = [factor for factor in monomial if factor[0].is_fn("log")]
        if len(logs) == 1 and logs[0][1] == 1:
            ctx.use("log-rules")
            others = Form({tuple(f for f in monomial if f != logs[0]): coefficient})
            parts.append(power(ctx, logs[0][0].args[0], others))
        else:
            rest.append(Form({monomial: coefficient}))
    return multiply_all([raised(E, add_all(rest)), *parts])


def log(ctx: Context, argument: Form) -> Form:
    coefficient, factors = factored(ctx, argument)
    split, rest = _positive_parts(ctx, coefficient, factors) if coefficient else ([], ZERO)
    if rest.number is not None and rest != ONE:
        raise Stuck
    if len(split) + (rest != ONE) > 1 or any(exponent != 1 for _, exponent in split):
        ctx.use("log-rules")
    logs = [_log_atom(ctx, atom) * exponent for atom, exponent in split]
    return add_all(logs if rest == ONE else [*logs, ctx.known(Atom("fn", "log", (rest,)))])


def _log_atom(ctx: Context, atom: Atom) -> Form:
    if atom == E:
        return ONE
    if atom.is_fn("gamma") and (parts := lowered_gamma(ctx, atom)):
        return add_all(log(ctx, part) for part in parts)
    return ctx.known(Atom("fn", "log", (value_of(atom),)))


def root(ctx: Context, form: Form, degree: int = 2) -> Form:
    return power(ctx, form, as_form(Fraction(1, degree)))


def steps_down(ctx: Context, argument: Form) -> int:
    """How often 1 can be taken from the argument of Γ while it stays positive."""
    steps = 0
    while 1 <= argument.constant - steps <= MOST_STEPS_DOWN:
        if not signs.holds(ctx, argument - steps - 1, ">"):
            break
        steps += 1
    return steps


def lowered_gamma(ctx: Context, atom: Atom) -> list[Form]:
    """Positive factors of Γ(u), with u as low as it can be kept positive. Empty if it is."""
    (argument,) = atom.args
    if not (steps := steps_down(ctx, argument)):
        return []
    ctx.use("gamma-recurrence")
    return [function("gamma", argument - steps), *(argument - s for s in range(1, steps + 1))]
