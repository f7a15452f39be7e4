"""Bring Γ and ψ whose arguments differ by integers to one argument.

Shifting upwards, Γ(u) = Γ(u + 1)/u, holds wherever Γ(u) is defined, and for 1/Γ everywhere.
Shifting down would bring in poles, so it is never done here.
"""

from __future__ import annotations

from math import factorial

from verify.proof.algebra.forms import (
    Atom,
    Form,
    add_all,
    as_form,
    function,
    monomial_form,
    raised,
)

FURTHEST_SHIFT = 300


def shifts(form: Form) -> dict[Atom, int]:
    """How far each atom lies below the highest of its class."""
    classes: dict[tuple[object, ...], list[Atom]] = {}
    for atom, exponent in form.factors():
        if atom.is_fn("gamma", "polygamma") and isinstance(exponent, int):
            *order, argument = atom.args
            key = (*order, argument - argument.constant, argument.constant % 1)
            classes.setdefault(key, []).append(atom)
    found = {}
    for atoms in classes.values():
        highest = max(atom.args[-1].constant for atom in atoms)
        for atom in atoms:
            if 0 < (gap := int(highest - atom.args[-1].constant)) <= FURTHEST_SHIFT:
                found[atom] = gap
    return found


def shift_up(form: Form) -> Form:
    gaps = shifts(form)
    if not gaps:
        return form
    return form.mapped(
        lambda a, e: _shifted(a, e, gaps[a]) if a in gaps and isinstance(e, int) else raised(a, e)
    )


def _shifted(atom: Atom, exponent: int, gap: int) -> Form:
    argument = atom.args[-1]
    passed = [Atom("base", args=(argument + step,)) for step in range(gap)]
    if atom.name == "gamma":
        top = Atom("fn", "gamma", (argument + gap,))
        return monomial_form([(top, exponent), *((base, -exponent) for base in passed)])
    order = atom.args[0].integer
    if order is None or not 0 < exponent < 8:
        return raised(atom, exponent)
    jumps = add_all(raised(base, -order - 1) for base in passed)
    highest = function("polygamma", as_form(order), argument + gap)
    scale: int = (-1) ** order * factorial(order)
    return (highest - jumps * scale) ** exponent
