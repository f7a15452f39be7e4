"""Puts test functions, test sets and a finite probability space in place of unknown ones."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache

from verify.numeric.evaluation.binders import OVER_INTEGERS
from verify.numeric.evaluation.shape import JUMPS, counts_in, parts_in, shape
from verify.numeric.numbers.values import Unsure
from verify.numeric.search import complexes
from verify.numeric.search.domains import seeded
from verify.numeric.search.facts import flattened
from verify.numeric.search.randomness import Space, chances, with_unequal_chances
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    RUNNING_LETTERS,
    Operand,
    Term,
    as_term,
    contains,
    fn,
    member,
    node,
    rel,
    set_of,
    substitute,
    subterms,
    sym,
    total,
    transform,
)
from verify.terms.complexes import complex_names, is_complex, is_over_complexes

_OVER_SETS = frozenset({"sum_over", "prod_over", "integral_over"})
_NEEDING = _OVER_SETS | MOMENTS | {"call"}
_MOVING = ("derivative", "integral", "limit")


class Variant(IntEnum):
    """The first give the simplest counterexamples. Only agreement on the last is evidence."""

    SIMPLE = 0  # polynomials that change sign, three equally likely outcomes, sets of three
    SMOOTH = 1  # bumps that fade at infinity, and sets of five
    GENERAL = 2  # other bumps, five unequally likely outcomes, and sets with fractions in them


class Instance:
    """A claim and its facts, with only numbers left unknown."""

    def __init__(self, claim: Term, facts: list[Term]) -> None:
        self.claim = claim
        self.facts = facts
        self.shown: dict[Term, Term] = {}  # each test function or set, under what it replaces
        self.has_functions = False
        self.is_complex = is_over_complexes(claim, facts)
        self.cannot_refute = ""  # why a failure at a point would not be a counterexample
        self.cannot_confirm = ""  # why agreement at points would not mean much


def needs_instantiating(terms: Sequence[Term]) -> bool:
    return any(not _NEEDING.isdisjoint(shape(term).kinds) for term in terms)


def last_variant(terms: Sequence[Term]) -> Variant:
    return Variant.GENERAL if needs_instantiating(terms) else Variant.SIMPLE


def instantiate(claim: Term, facts: Sequence[Term], variant: Variant) -> Instance:
    instance = Instance(claim, [_without_processes(fact) for fact in flattened(facts)])
    if any(x.op == "call" for fact in facts if fact.op == "random" for x in fact.args):
        instance.cannot_confirm = "a random function cannot be sampled"
    if any("index" in shape(part).kinds for part in _limits_in(claim)):
        instance.cannot_confirm = "the sequences that were tried are all bounded"
    if instance.is_complex:
        _split_complex_unknowns(instance)
    if needs_instantiating([claim, *instance.facts]):
        _replace_sets(instance, variant)
        _replace_functions(instance, variant)
    if instance.is_complex:
        _take_principal_values(instance)
    else:
        instance.claim, *instance.facts = map(_with_odd_roots, (instance.claim, *instance.facts))
    if not shape(claim).kinds.isdisjoint(_MOVING):
        _mind_moving_variables(instance)
    space = Space(instance.claim, instance.facts)
    instance.claim, instance.facts = space.rewritten()
    instance.cannot_confirm = instance.cannot_confirm or space.weakness
    kinds = frozenset().union(*(shape(term).kinds for term in (instance.claim, *instance.facts)))
    if variant is Variant.GENERAL and "outcome" in kinds and "turn" not in kinds:
        instance.claim, *instance.facts = map(
            with_unequal_chances, (instance.claim, *instance.facts)
        )
        instance.shown |= chances()
    if space.is_loosened:
        instance.cannot_refute = "a fact on the moments of a named distribution was not imposed"
    return instance


def _split_complex_unknowns(instance: Instance) -> None:
    terms, names = (instance.claim, *instance.facts), complex_names(instance.facts)
    if any(f.op in ("random", "independent", "identical") and is_complex(f, names) for f in terms):
        raise Unsure("complex random variables are not supported")
    calls = (part for term in terms for part in subterms(term) if part.op == "call")
    if any(is_complex(arg, names) for call in calls for arg in call.args):
        instance.cannot_confirm = "the functions that were tried are all analytic"
    instance.claim, *instance.facts = (complexes.in_real_unknowns(t, names) for t in terms)


def _take_principal_values(instance: Instance) -> None:
    instance.claim = complexes.principal_claim(instance.claim)
    instance.facts = flattened(complexes.real_facts(instance.facts))
    obstacle = complexes.why_points_are_few(instance.claim, instance.facts)
    instance.cannot_confirm = instance.cannot_confirm or obstacle


@lru_cache(maxsize=1024)
def _with_odd_roots(term: Term) -> Term:
    """x^(1/3) is real at a negative x, as ∛x is."""

    def change(part: Term) -> Term:
        if part.op != "pow" or part.args[0].op in ("num", "const"):
            return part
        base, exponent = part.args
        signs = [each for each in subterms(exponent) if each.op == "neg"]
        bare = transform(exponent, lambda each: each.args[0] if each.op == "neg" else each)
        if bare.op != "div" or not all(x.op == "num" and x.value for x in bare.args):
            return part
        power = (-1) ** len(signs) * bare.args[0].value / bare.args[1].value
        is_odd = bare.args[1].value % 2 == 1 and power.denominator > 1
        return fn("root", base, power.denominator) ** power.numerator if is_odd else part

    return transform(term, change) if contains(term, "pow") else term


def _without_processes(fact: Term) -> Term:
    """A function that may be random, such as W(t), is tried as an ordinary one."""
    return fact.with_args(x for x in fact.args if x.op != "call") if fact.op == "random" else fact


def _limits_in(term: Term) -> list[Term]:
    has_any = "limit" in shape(term).kinds
    return [part for part in subterms(term) if part.op == "limit"] if has_any else []


def _mind_moving_variables(instance: Instance) -> None:
    """In dy/dx, or under x^2 + y^2 = 1, y is no constant. Given x > 0, x falls to 0."""
    equations = [f for f in instance.facts if f.name == "=" and "derivative" not in shape(f).kinds]
    for part in subterms(instance.claim):
        if part.op in _MOVING:
            body, variable = part.args[:2]
            others = body.free - {variable.name}
            if part.op == "derivative" and any(map(_averages_a_jump, subterms(body))):
                instance.cannot_confirm = "the distributions that were tried are all discrete"
            is_tied = any(variable.name in fact.free and fact.free & others for fact in equations)
            if is_tied or (part.op == "derivative" and body.op == "sym" and others):
                instance.cannot_refute = f"a symbol may be a function of {variable.name}"

    def sided(term: Term) -> Term:
        if term.op == "limit" and not term.name:
            _, x, point = term.args
            is_whole = any(member(x, name) in instance.facts for name in ("N", "N0", "Z"))
            if is_whole and point in (INFINITY, -INFINITY):
                return Term("limit", term.args, OVER_INTEGERS)
            for side, sign, flipped in (("+", ">", "<"), ("-", "<", ">")):
                stated = {rel(x, sign, point), rel(x, f"{sign}=", point)}
                stated |= {rel(point, flipped, x), rel(point, f"{flipped}=", x)}
                if not stated.isdisjoint(instance.facts):
                    return Term("limit", term.args, side)
        return term

    if "limit" in shape(instance.claim).kinds:
        instance.claim = transform(instance.claim, sided)


def _averages_a_jump(term: Term) -> bool:
    return term.op == "expect" and not shape(term).kinds.isdisjoint(JUMPS)


def _replace_sets(instance: Instance, variant: Variant) -> None:
    parts = [part for term in (instance.claim, *instance.facts) for part in subterms(term)]
    sets: dict[Term, Term] = {}
    for part in parts:
        if part.op in _OVER_SETS and (where := set_of(part)).op in ("sym", "call"):
            shift = len(sets)
            listed = _test_set(part, variant, shift)
            span = node("interval", Fraction(1, 2 + variant), 2 + shift + variant, name="[]")
            sets.setdefault(where, span if part.op == "integral_over" else listed)
            if not shape(part.args[0]).kinds.isdisjoint((*JUMPS, "abs", "sqrt")):
                instance.cannot_confirm = (
                    "the sets that were tried hold only small positive numbers"
                )
            if where != part.args[2]:
                instance.cannot_refute = "it may depend on a range that is not stated"

    def replaced(term: Term) -> Term:
        if term.op in _OVER_SETS or (term.op, term.name) == ("rel", "in"):
            *head, where = term.args
            return term.with_args([*head, sets.get(set_of(term) if head[1:] else where, where)])
        return term

    if sets:
        instance.claim = transform(instance.claim, replaced)
        instance.facts = flattened([transform(fact, replaced) for fact in instance.facts])
        instance.shown |= sets
        if variant is Variant.GENERAL:
            instance.cannot_refute = "it fails for a set whose elements are not all integers"
        if instance.claim.name != "=":
            instance.cannot_confirm = "only one set was tried"
        rest = [part for term in (instance.claim, *instance.facts) for part in subterms(term)]
        if any(where in rest for where in sets):
            raise Unsure("a set is also used as a number")


def _test_set(loop: Term, variant: Variant, place: int) -> Term:
    """Its size and its elements differ with the variant, and from those of the other sets."""
    elements: list[Operand] = [1, *(2**k + place for k in range(1, 3 + place + 2 * bool(variant)))]
    index = loop.args[1].name
    counts = any(index in x.free for part in subterms(loop.args[0]) for x in counts_in(part))
    if variant is Variant.GENERAL and not counts:
        elements[1:3] = [Fraction(7, 3) + place]
    return node("finite_set", *elements)


def _replace_functions(instance: Instance, variant: Variant) -> None:
    terms = (instance.claim, *instance.facts)
    calls = {(p.name, len(p.args)): p for term in terms for p in subterms(term) if p.op == "call"}
    if not calls:
        return
    instance.has_functions = True
    kinds = shape(instance.claim).kinds
    if "inf" in kinds and not kinds.isdisjoint(("limit", "bar", "derivative")):
        instance.cannot_confirm = "the functions that were tried all vanish at infinity"
    if any(arg.op == "rel" for p in subterms(instance.claim) if p.op == "call" for arg in p.args):
        instance.cannot_confirm = "a function of an event cannot be sampled"
    numbers = _replace_single_values(instance)
    calls = {key: call for key, call in calls.items() if key[0] not in {x.name for x in numbers}}
    known = {call for fact in instance.facts if (call := _signed_call(fact))}
    signed = {call.name for call in known}
    if _may_change_sign(instance, known):
        instance.cannot_confirm = "the functions that were tried keep their sign everywhere"
    instance.cannot_confirm = _too_tame(instance.claim, signed) or instance.cannot_confirm
    for fact in instance.facts:
        uses = (part for part in parts_in(fact, "") if part.op == "call" or part.op in BINDERS)
        inside = (part for use in uses if use.free for part in subterms(use))
        if any(part.op == "call" and part.free for part in inside) and not _signed_call(fact):
            raise Unsure("no function was found that satisfies the facts for every argument")
    templates = {}
    for place, (name, arity) in enumerate(calls):
        slots = [sym(f"#{k}") for k in range(arity)]
        curved = variant > 0 or name in signed
        form = _bump(slots, seeded(name, int(variant))) if curved else _polynomial(slots, place)
        templates[name, arity] = template = sym(f"#size {name} {arity}") * form
        letters = [sym("xyz"[k] if arity <= 3 else f"x_{k + 1}") for k in range(arity)]
        instance.shown[node("call", *letters, name=name)] = _applied(template, letters)

    def replaced(term: Term) -> Term:
        is_call = term.op == "call"
        return _applied(templates[term.name, len(term.args)], term.args) if is_call else term

    def on_size(fact: Term) -> Term:
        """A bump has the sign of its size everywhere."""
        call = _signed_call(fact)
        if call is None:
            return transform(fact, replaced)
        size = sym(f"#size {call.name} {len(call.args)}")
        return fact.with_args([size if side == call else side for side in fact.args])

    instance.claim = transform(instance.claim, replaced)
    sizes = [rel(template.args[0], "!=", 0) for template in templates.values()]
    instance.facts = [*map(on_size, instance.facts), *sizes]


def _too_tame(claim: Term, signed: set[str]) -> str:
    """Why smooth functions of one sign that fade at infinity may satisfy a false claim."""
    for part in subterms(claim):
        kind = part.name if part.op == "fn" else part.op
        if kind not in (*JUMPS, "abs", "sqrt", "limit", "sum", "integral"):
            continue
        calls = {inner for inner in part.inner_parts if inner.op == "call"}
        names = {call.name for call in calls}
        if kind in ("sum", "integral"):
            is_endless = any("inf" in shape(end).kinds for end in part.args[2:])
            if is_endless and len(calls) > len(names) and "add" in shape(part).kinds:
                return "the functions that were tried all vanish at infinity"  # It may telescope.
        elif kind == "limit":
            if calls and "derivative" not in shape(claim).kinds:
                return "the functions that were tried are all continuous"
        elif calls and not (kind in ("abs", "sqrt") and names <= signed and len(calls) == 1):
            return "the functions that were tried do not take every sign and size"
    return ""


def _replace_single_values(instance: Instance) -> Collection[Term]:
    """A function in an equation that is only ever taken at one place is just a number."""
    signs = [fact for fact in instance.facts if _signed_call(fact)]
    terms = [instance.claim, *(fact for fact in instance.facts if fact not in signs)]
    parts = [part for term in terms for part in subterms(term)]
    enclosing = (part for part in parts if part.op in BINDERS or part.op in MOMENTS)
    varying = {inner.name for part in enclosing for inner in subterms(part) if inner.op == "call"}
    calls = list(dict.fromkeys(part for part in parts if part.op == "call"))
    names = [call.name for call in calls]
    equated = {part for fact in instance.facts if fact.name == "=" for part in subterms(fact)}
    numbers = {
        call: sym(f"#value {call.name}")
        for call in calls
        if call in equated
        and names.count(call.name) == 1
        and call.name not in varying
        and not any(shape(arg).kinds & {"call", "index"} for arg in call.args)
    }
    # A sign that is given elsewhere is met here too, which can only lose a counterexample.
    named = {call.name: number for call, number in numbers.items()}
    if any(call.name in named and call not in numbers for call in map(_signed_call, signs) if call):
        instance.cannot_confirm = "the functions that were tried keep their sign everywhere"
    instance.claim, *instance.facts = (
        transform(term, lambda part: named.get(part.name, part) if part.op == "call" else part)
        for term in (instance.claim, *instance.facts)
    )
    instance.shown |= numbers
    return numbers


def _signed_call(fact: Term) -> Term | None:
    if fact.op != "rel" or fact.name not in ("<", "<=", ">", ">=", "!="):
        return None
    others = [side for side in fact.args if side != as_term(0)]
    return others[0] if len(others) == 1 and others[0].op == "call" else None


def _may_change_sign(instance: Instance, known: set[Term]) -> bool:
    """Whether the claim takes a function where the facts may not give its sign."""
    limited = {name for fact in instance.facts if not _signed_call(fact) for name in fact.free}
    everywhere = {
        call.name
        for call in known
        if all(x.op == "sym" and x.name in RUNNING_LETTERS - limited for x in call.args)
    }
    in_places = {call.name for call in known} - everywhere
    parts = list(subterms(instance.claim))
    # Under an integral, f(t) is taken at other t than those that the facts allow.
    bound = {part.args[1].name for part in parts if part.op in BINDERS and part.op != "derivative"}
    return any(
        part.op == "call" and part.name in in_places and (part not in known or part.free & bound)
        for part in parts
    )


def _applied(template: Term, args: Sequence[Term]) -> Term:
    return substitute(template, {f"#{k}": arg for k, arg in enumerate(args)})


def _polynomial(slots: list[Term], place: int) -> Term:
    return total(x ** (2 + place + k) for k, x in enumerate(slots)) - (2 + place)


def _bump(slots: list[Term], seed: int) -> Term:
    shifts = [Fraction(1 + seed // 7**k % 7, 5) for k in range(len(slots) + 1)]
    mixed = total([*((k + 1) * x for k, x in enumerate(slots)), as_term(shifts[-1])])
    spread = total((x - shift) ** 2 for x, shift in zip(slots, shifts, strict=False))
    return (1 + mixed**2) * fn("exp", -spread / (5 + seed % 4))
