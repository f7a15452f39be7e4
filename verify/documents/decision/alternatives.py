"""Before a step is called wrong, the other ways in which its lines can be read are tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.documents.decision.units import TRIGONOMETRIC, in_other_units
from verify.documents.readings import Reading, not_in_force
from verify.documents.rows import Written
from verify.reading import ReadError, other_readings, read
from verify.results import Fact
from verify.terms import (
    DISTRIBUTIONS,
    INFINITY,
    ONE,
    PI,
    ZERO,
    E,
    Term,
    contains,
    fn,
    has_a_constant,
    node,
    rel,
    replaced,
    substitute,
    subterms,
)
from verify.terms.probability.rivals import called_law, parametrisations_of
from verify.terms.text import to_text


def otherwise_read(reading: Reading, sides: Sequence[Written]) -> Iterator[Reading]:
    """Each reading is given to one side at a time, and then to all."""
    ways: dict[str, dict[Term, Term]] = {}
    for side in sides:
        with suppress(ReadError):
            usual = read(*side)
            for how, term in other_readings(*side):
                if _idle_terms(term) <= _idle_terms(usual):
                    ways.setdefault(how, {})[usual] = term
    yield from _with_longer_arguments(reading)
    yield from _with_limits(reading)
    yield from _with_constants(reading)
    yield from _with_another_constant(reading)
    yield from _reparametrised(reading)
    yield from _densities_reparametrised(reading)
    yield from in_other_units(reading, " ".join(text[start:end] for text, _, start, end in sides))
    seen = {reading.claim}
    for how, changes in ways.items():
        for chosen in [*({old: new} for old, new in changes.items()), changes]:
            if (claim := replaced(reading.claim, chosen)) not in seen:
                seen.add(claim)
                yield replace(reading, claim=claim, proviso=how)


def _with_longer_arguments(reading: Reading) -> Iterator[Reading]:
    """`log(a + 1)(a - 1)` may be the logarithm of a product."""
    changes = {
        part: part.args[0].with_args([part.args[0].args[0] * part.args[1]])
        for part in subterms(reading.claim)
        if part.op == "mul" and len(part.args) == 2 and part.args[1].op in ("add", "neg")
        if part.args[0].name in ("log", *TRIGONOMETRIC) and part.args[0].args[0].args
    }
    if changes:
        claim = replaced(reading.claim, changes)
        yield replace(reading, claim=claim, proviso="the function applies to both brackets")


def _with_limits(reading: Reading) -> Iterator[Reading]:
    """In the middle of a calculation, an integral is often written without its range."""
    parts = list(subterms(reading.claim))
    ranges = {(p.op, p.args[1:]) for p in parts if p.op in ("integral", "integral_over")}
    if len(ranges) == 1:
        ((op, (x, *ends)),) = ranges
        bare = (p for p in parts if p.op == "antiderivative" and p.args[1:] == (x, x))
        if changes := {p: node(op, p.args[0], x, *ends) for p in bare}:
            claim = replaced(reading.claim, changes)
            yield replace(reading, claim=claim, proviso="the integrals all have the same range")


def _with_constants(reading: Reading) -> Iterator[Reading]:
    """A page that gives π or e a value of its own may use the constant too."""
    for name, constant in ((r"\pi", PI), ("e", E)):
        if name in reading.claim.free:
            claim = substitute(reading.claim, {name: constant})
            facts = tuple(fact for fact in reading.facts if name not in fact.term.free)
            proviso = f"{to_text(constant)} is the constant"
            yield replace(reading, claim=claim, facts=facts, proviso=proviso)


def _with_another_constant(reading: Reading) -> Iterator[Reading]:
    """A constant of integration takes up a factor or a function that is applied to it."""
    claim = reading.claim
    added = (part.args[-1] for part in subterms(claim.args[0]) if has_a_constant(part))
    numbers = list(dict.fromkeys(p for p in subterms(claim) if p.op == "num" and p.value > 1))[:3]
    for c in dict.fromkeys(c for c in added if c.name in claim.args[-1].free):
        is_a_parameter = c.name != "C" and len(claim.free) > 3
        if is_a_parameter or (claim.op == "rel" and has_a_constant(claim.args[0])):
            continue
        scaled = (*(k * c for k in numbers), *(c / k for k in numbers))
        for other in (*scaled, -c, fn("exp", c), fn("exp", 2 * c)):
            sides = *claim.args[:-1], substitute(claim.args[-1], {c.name: other})
            proviso = f"{to_text(c)} is an arbitrary constant"
            yield replace(reading, claim=claim.with_args(sides), proviso=proviso)


def _idle_terms(term: Term) -> int:
    """Nobody stretches d/dx, without a bracket, over terms that have no x in them."""
    derivatives = (part.args for part in subterms(term) if part.op == "derivative")
    return sum(
        body.op == "add" and by.name not in body.args[-1].free for body, by, _ in derivatives
    )


def in_a_usual_range(reading: Reading, *, has_no_value: bool) -> Iterator[Reading]:
    yield from _on_its_support(reading, has_no_value=has_no_value)
    yield from _at_an_acute_angle(reading)


def _at_an_acute_angle(reading: Reading) -> Iterator[Reading]:
    """A trigonometric substitution is made on the branch where roots and inverses undo it."""
    terms = [reading.claim, *(fact.term for fact in reading.facts)]
    parts = [part for term in terms for part in subterms(term)]
    angles = {p.args[0] for p in parts if p.name in TRIGONOMETRIC and p.args[0].op == "sym"}
    if len(angles) == 1 and any(part.name == "sqrt" or part.name[:3] == "arc" for part in parts):
        (angle,) = angles
        bounds = (Fact(rel(ZERO, "<", angle)), Fact(rel(angle, "<", PI / 2)))
        acute = replace(reading, facts=(*reading.facts, *bounds))
        said = f"{to_text(angle)} is acute"
        is_usual = contains(reading.claim, "antiderivative", "integral") or reading.facts
        yield acute.provided(said) if is_usual else replace(acute, instead=not_in_force(said))


def _on_its_support(reading: Reading, *, has_no_value: bool) -> Iterator[Reading]:
    """A density is often integrated from -∞, with the formula that holds only on its support."""
    whole = [p for p in subterms(reading.claim) if p.op == "integral" and p.args[2] == -INFINITY]
    whole = [p for p in whole if has_no_value or not p.span or contains(p.args[0], "call")]
    for top, where in ((INFINITY, "below 0"), (ONE, "outside (0, 1)")) if whole else ():
        changes = {
            p: p.with_args([*p.args[:2], ZERO, top if p.args[3] == INFINITY else p.args[3]])
            for p in whole
        }
        claim = replaced(reading.claim, changes)
        yield replace(reading, claim=claim, proviso=f"the integrand is 0 {where}")


def _reparametrised(reading: Reading) -> Iterator[Reading]:
    """Each law alone; but a law that is derived has the meaning of those it comes from.

    The engine tries those families itself that have no usual parametrisation.
    """
    terms = (reading.claim, *(fact.term for fact in reading.facts))
    stated = dict.fromkeys(term.args[1] for term in terms if term.name == "~")
    laws = [law for law in stated if _other_meanings(law)]
    densities = [f.term for f in reading.facts if f.origin and f.term.name == "="]
    for group in [laws] if reading.claim.name == "~" else [[law] for law in laws]:
        for rivals in zip(*map(_other_meanings, group), strict=False):
            lasts = {law: last for law, (_, last) in zip(group, rivals, strict=True)}
            changes = {law: law.with_args([*law.args[:-1], last]) for law, last in lasts.items()}
            moved = {law.args[-1]: last for law, last in lasts.items()}
            changes |= {density: replaced(density, moved) for density in densities}
            facts = tuple(replace(f, term=replaced(f.term, changes)) for f in reading.facts)
            claim = replaced(reading.claim, changes)
            yield replace(reading, claim=claim, facts=facts, proviso=rivals[-1][0])


def _densities_reparametrised(reading: Reading) -> Iterator[Reading]:
    for call in dict.fromkeys(part for part in subterms(reading.claim) if part.op == "call"):
        found = called_law(call)
        for meaning, last in _other_meanings(found[1]) if found else ():
            claim = replaced(reading.claim, {call: call.with_args([*call.args[:-1], last])})
            yield replace(reading, claim=claim, proviso=meaning)


def _other_meanings(law: Term) -> list[tuple[str, Term]]:
    """What else its last parameter may be, and what that makes it in the usual terms."""
    family = DISTRIBUTIONS.get(law.name)
    if not family or family.meaning:
        return []
    return [(rival.meaning, rival.distribution.args[-1]) for rival in parametrisations_of(law)[1:]]
