"""Showing that a form is zero, or has a sign: by cancelling first, then by each wider argument."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verify.proof.algebra import gamma, monotone, powers, rebuilding, signs, trigonometry
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import BINDING, PI, Atom, Form, Stuck, as_form
from verify.proof.algebra.polynomials import is_zero
from verify.proof.algebra.recurrences import shifts
from verify.proof.calculus import exchange, induction, merging
from verify.proof.facts import equations
from verify.proof.work import at_most, spend

DEEPEST = 4  # arguments nested inside each other
SHARE = 2_000  # of the work, for any one argument
Argument = Callable[[Context, Form, str], bool]


def vanishes(ctx: Context, form: Form) -> bool:
    return holds(ctx, form, "=")


def holds(ctx: Context, form: Form, relation: str) -> bool:
    """The relation is "=", ">=", ">" or "!="."""
    if holds_plainly(ctx, form, relation):
        return True
    ledger = ctx.ledger
    if ledger.depth >= DEEPEST or relation == "!=" or form.number is not None:
        return False
    ledger.depth += 1
    try:
        for argument in _ARGUMENTS:
            spend(2)
            with at_most(SHARE), suppress(Stuck):
                if argument(ctx, form, relation):
                    return True
        return False
    finally:
        ledger.depth -= 1


def holds_plainly(ctx: Context, form: Form, relation: str) -> bool:
    form = powers.without_even_abs(form)
    if relation != "=":
        if signs.holds(ctx, form, relation):
            ctx.use("signs")
            return True
        if relation != ">=":
            return False
    if is_zero(form):
        for atom in shifts(form):
            ctx.use("gamma-recurrence" if atom.name == "gamma" else "digamma-recurrence")
        return True
    has_waves = any(atom.is_fn("sin", "cos") for atom, _ in form.factors())
    if trigonometry.vanishes(form) if has_waves else trigonometry.is_zero_angle(ctx, form):
        ctx.use("trigonometry")
        return True
    return equations.follows_from_zeros(ctx, form)


def _is_first_pass(ctx: Context) -> bool:
    """Closed forms are still to be tried, and they are cheaper than the dearer arguments."""
    return not ctx.evaluate and ctx.ledger.met_binder


def _binders(form: Form) -> list[Atom]:
    return list(dict.fromkeys(atom for atom in form.atoms() if atom.kind in BINDING))


def _by_peeling(ctx: Context, form: Form, relation: str) -> bool:
    (aligned,) = merging.aligned(ctx, [form])
    return aligned != form and holds(ctx, aligned, relation)


def _by_merging(ctx: Context, form: Form, relation: str) -> bool:
    if not form.height or relation == ">":
        return False
    if merging.termwise(ctx, form, relation) or merging.by_joining_ranges(ctx, form):
        return True
    return merging.by_shifting(ctx, form)


def _by_transforming(ctx: Context, form: Form, relation: str) -> bool:
    return (
        relation == "="
        and ctx.evaluate
        and (merging.by_substitution(ctx, form) or merging.by_parts(ctx, form))
    )


def _by_exchanging(ctx: Context, form: Form, relation: str) -> bool:
    before = _binders(form)
    for atom in [atom for atom in before if atom.height > 1 and atom.kind != "prod"]:
        if (other := exchange.other_order(ctx, atom)) is not None:
            changed = rebuilding.replace(ctx, form, {atom: other})
            is_simpler = sum(a.height for a in _binders(changed)) < sum(a.height for a in before)
            if is_simpler and holds(ctx, changed, relation):
                return True
    return False


def _by_matching(ctx: Context, form: Form, relation: str) -> bool:
    """Two atoms that are spelled differently may be equal, or in a plain ratio."""
    atoms = list(dict.fromkeys(form.atoms()))
    for place, atom in enumerate(atoms):
        for other in atoms[:place]:
            if (atom.kind, atom.name) != (other.kind, other.name) or not atom.args:
                continue
            if len(atom.args) != len(other.args) or atom.variables != other.variables:
                continue
            if atom.kind in BINDING:
                is_linear = all(e == 1 for a, e in form.factors() if a in (atom, other))
                same = not is_linear and vanishes(ctx, as_form(atom) - as_form(other))
            else:
                spend()
                pairs = zip(atom.args, other.args, strict=True)
                same = all(holds_plainly(ctx, a - b, "=") for a, b in pairs)
            if same:
                changed = rebuilding.replace(ctx, form, {atom: powers.value_of(other)})
                return changed != form and holds(ctx, changed, relation)
    return False


def _by_gamma_identities(ctx: Context, form: Form, relation: str) -> bool:
    """Legendre's duplication formula and Euler's reflection formula."""
    atoms = [atom for atom in dict.fromkeys(form.atoms()) if atom.is_fn("gamma")]
    for atom in atoms:
        (u,) = atom.args
        others = [other.args[0] for other in atoms if other != atom]
        values = {}
        if any((u - v * 2).integer is not None for v in others) and signs.holds(ctx, u, ">"):
            values["gamma-duplication"] = gamma.duplicated(ctx, u)
        if any((u + v).integer is not None for v in others) and not signs.is_integer(ctx, u):
            sine = trigonometry.sine_and_cosine(ctx, PI * u)[0]
            if signs.holds(ctx, sine, "!="):
                values["gamma-reflection"] = (
                    PI * powers.inverse(ctx, sine) * gamma.gamma(ctx, 1 - u, -1)
                )
        for rule, value in values.items():
            if holds(ctx, rebuilding.replace(ctx, form, {atom: value}), relation):
                ctx.use(rule)
                return True
    return False


def _by_increasing_function(ctx: Context, form: Form, relation: str) -> bool:
    if _is_first_pass(ctx) or len(form.key) > 2_000:
        return False
    return any(holds(ctx, other, relation) for other in monotone.equivalents(ctx, form))


def _along_a_variable(ctx: Context, form: Form, relation: str) -> bool:
    if _is_first_pass(ctx) or any(atom.is_fn("abs", "step", "root") for atom in form.atoms()):
        return False
    if relation == "=" and not any(a.kind == "fn" or a.height for a in form.atoms()):
        return False
    if (relation != "=" or form.height) and induction.by_induction(ctx, form, relation):
        return True
    return ctx.ledger.depth < 4 - 2 * (relation == "=") and induction.by_monotonicity(
        ctx, form, relation
    )


_ARGUMENTS: tuple[Argument, ...] = (
    _by_peeling,
    _by_merging,
    _by_exchanging,
    _by_matching,
    _by_gamma_identities,
    _by_increasing_function,
    _by_transforming,
    _along_a_variable,
)
