"""Telling the densities among an author's functions.

One letter serves for the joint, marginal and conditional densities of a law, and the letters of
the arguments say which is meant. A function that is defined, and used only as it was defined,
stays a function.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from verify.terms.alphabet import SLOT, stem_of
from verify.terms.build import INFINITY, node, rel, sym
from verify.terms.probability.nodes import MEASURES, OF_PROBABILITY, arguments_of, joint
from verify.terms.probability.variables import letter_of, place_of, takes, variable_of
from verify.terms.term import Term
from verify.terms.walk import replaced, subterms, transform, unknowns

USUAL = ("q", *OF_PROBABILITY)
_WITH_A_BAR = (*USUAL, "f", "g", r"\pi")
_TOTALS = ("sum_over", "integral_over", "total")
_CAPITAL = r"\\mathbf\{[A-Z]\}|\\[A-Z][a-z]+|[A-Z](?:_\d|_\{\d+\})?"
_OF_VARIABLES = re.compile(rf"([fpPF])_\{{?((?:{_CAPITAL}|[,| ]|\\mathrm\{{[A-Z]+\}})+?)\}}?")
_GREEK = re.compile(r"\\(?!ell)")


def with_densities(claim: Term, facts: Sequence[Term]) -> tuple[Term, list[Term]]:
    """The claim and its facts, with `density` for each call that is one."""
    if not any(map(_may_have_laws, (claim, *facts))):
        return claim, list(facts)
    claim, *facts = _with_distribution_functions([claim, *facts])
    claim = _with_small_letters(claim)
    laws = _laws(claim, facts)

    def change(part: Term) -> Term:
        is_a_law = part.op == "call" and law_of(part) in laws
        return (is_a_law and _density(_with_its_variable(part, claim))) or part

    return transform(transform(claim, change), _chained), [transform(f, change) for f in facts]


def _chained(product: Term) -> Term:
    """The product of the p(x_t | x_1, ..., x_{t-1}) telescopes, as does the sum of their logs."""
    if product.op == "sum" and (product.args[0].op, product.args[0].name) == ("fn", "log"):
        whole = _chained(node("prod", *product.args[0].args, *product.args[1:]))
        return product if whole.op == "prod" else product.args[0].with_args([whole])
    if product.op != "prod" or product.args[0].op != "density":
        return product
    density, t, first, last = product.args
    outcomes, conditions = ([taken.args[1] for taken in side.args] for side in density.args[:2])
    pasts = [x for x in conditions if t.name in x.free]
    if (
        len(outcomes) != 1
        or [x.op for x in pasts] != ["run"]
        or t.name in joint(density.args[2:]).free
    ):
        return product
    (entry,), (start, end) = outcomes, pasts[0].args
    if (entry.op, entry.args, end) != (
        "index",
        (t,),
        entry.with_args([t - 1]),
    ) or t.name in start.free:
        return product
    given = joint(taken for taken in density.args[1].args if taken.args[1] != pasts[0])

    def up_to(index: Term) -> Term:
        run = start if index == start.args[0] else node("run", start, entry.with_args([index]))
        return density.with_args([joint(filter(None, [_taking(run)])), given, *density.args[2:]])

    if first == start.args[0]:
        return up_to(last)
    is_second = place_of(first) == (place_of(start.args[0])[0], place_of(start.args[0])[1] + 1)
    return up_to(last) / up_to(start.args[0]) if is_second else product


@lru_cache(maxsize=4096)
def _may_have_laws(term: Term) -> bool:
    return any(
        part.op in MEASURES
        or part.op == "under"
        or (part.op == "call" and stem_of(arguments_of(part)[0]) in (*_WITH_A_BAR, "F"))
        for part in subterms(term)
    )


@lru_cache(maxsize=4096)
def as_densities(claim: Term) -> Term:
    """The claim with the densities that it shows by itself."""
    return with_densities(claim, [])[0]


def variables_named(claim: Term) -> set[str]:
    """The x and the X whose values p(x) speaks of, even where x is bound."""
    taken = (part.args[0] for part in subterms(as_densities(claim)) if part.op == "takes")
    return {name for x in taken for name in (x.name, x.name.upper())}


def unread_density(claim: Term, facts: Sequence[Term]) -> str:
    """The name of what may be a density but is left any function, if its sign or total matters."""
    defined = {f.args[0].name for f in facts if f.op == "rel" and f.name == "="}
    for part in subterms(with_densities(claim, facts)[0]):
        is_whole = part.op in _TOTALS or part.args[2:] == (-INFINITY, INFINITY)
        is_order = part.op == "rel" and part.name[0] in "<>"
        if is_whole or is_order or part.op in ("integral", "sum"):
            for call in subterms(part):
                may_be_one = named_variables(call.name) or (is_whole and call.name in USUAL)
                if call.op == "call" and may_be_one and call.name not in defined:
                    return call.name
                for letter, bracket in pairwise(call.args if is_whole and call.op == "mul" else ()):
                    is_shifted = bracket.op == "add" and part.args[1].name in bracket.free
                    if is_shifted and letter.op == "sym" and letter.name in USUAL:
                        return letter.name  # p(x - μ) was read as a product
    return ""


def has_the_same_densities(claim: Term) -> bool:
    """Whether both sides have the same ones, so that the step may use no law of theirs."""
    sides = [{part for part in subterms(side) if part.op == "density"} for side in claim.args]
    return len(sides) == 2 and bool(sides[0]) and sides[0] == sides[1]


def as_functions(term: Term) -> Term:
    """With each density as a function of its values, of which no law is known."""

    def change(part: Term) -> Term:
        if part.op != "density":
            return part
        outcomes, conditions = ([t.args for t in side.args] for side in part.args[:2])
        letters = "".join(x.name for x, _ in (*outcomes, *conditions))
        values = (value for _, value in (*outcomes, *conditions))
        return node(
            "call", *values, *part.args[2:], name=f"{part.name}_{{{letters}}}|{len(outcomes)}"
        )

    return transform(term, change)


def outcomes_of(density: Term) -> list[str]:
    """The names that it is a density in; none if some outcome is at a value."""
    values = [taken.args[1] for taken in density.args[0].args]
    names = [value.name for value in values if value.op in ("sym", "index")]
    is_given = not unknowns(density.args[1]).isdisjoint(names)
    return names if len(names) == len(values) and not is_given else []


def law_of(call: Term) -> str:
    """Its name, less any subscript that holds only parameters."""
    name, subscripts, *_ = arguments_of(call)
    if subscripts and all(map(_is_parameter, subscripts)):
        return re.sub(rf"_\{{(?:{re.escape(SLOT)},?)+\}}", "", name)
    return name


def _is_parameter(subscript: Term) -> bool:
    return bool(variable_of(subscript) and _GREEK.match(letter_of(subscript.name)))


def named_variables(name: str) -> tuple[list[Term], list[Term]] | None:
    """The Y and the X of f_{Y|X}."""
    match = _OF_VARIABLES.fullmatch(name)
    if not match:
        return None
    before, _, after = match[2].replace(r"\mathrm", "").partition("|")
    first, second = ([sym(x) for x in re.findall(_CAPITAL, side)] for side in (before, after))
    return first, second


def _laws(claim: Term, facts: Sequence[Term]) -> set[str]:
    calls: dict[str, list[Term]] = defaultdict(list)
    parts = [part for term in (claim, *facts) for part in subterms(term)]
    for part in dict.fromkeys(parts):
        if part.op == "call":
            calls[law_of(part)].append(part)
    named = {law_of(call) for part in parts for call in _named_as_laws(part)}
    summed = {law_of(call) for part in subterms(claim) for call in _summed(part)}
    has_chance = any(part.op in ("prob", "expect", "var", "cov", *MEASURES) for part in parts)
    laws = named | {
        name
        for name, uses in calls.items()
        if _looks_like_a_law(name, uses, name in summed, has_chance)
    }
    if any(stem_of(name) == "f" for name in laws) and r"\pi" in calls:
        laws.add(r"\pi")
    if any(map(named_variables, laws)):
        laws |= {name for name in calls if named_variables(name) and name[0] != "F"}
    if laws & {"p", "q"}:
        laws |= {"p", "q"} & calls.keys()
    heads = [f.args[0] for f in facts if f.op == "rel" and f.name == "=" and f.args[0].op == "call"]
    used = [part for part in subterms(claim) if part.op == "call" and law_of(part) in laws]
    defined = {
        name
        for name in laws
        if all(_is_defined(call, heads, calls[name]) for call in used if law_of(call) == name)
        and any(law_of(head) == name for head in heads)
    }
    are_all_defined = all(law_of(call) in defined for call in used)
    is_needed = any(part.op in (*MEASURES, "under", "prob", "expect") for part in subterms(claim))
    if are_all_defined and not is_needed:
        return laws - defined
    return laws - {name for name in defined - named if _is_plain(calls[name]) and name[1:2] != "_"}


def _named_as_laws(part: Term) -> Iterator[Term]:
    """The calls that stand where only a distribution can, apart from such as N(0, 1)."""
    if part.op == "under":
        measure = part.args[1]
        places = measure.args[1:] if measure.op == "rel" else (measure,)
    elif part.op in ("divergence", "entropy"):
        places = part.args
    else:
        return
    for place in places:
        for call in place.args if place.op == "mul" else (place,):
            if call.op == "call" and not (arguments_of(call)[2] and _is_upright(call.name)):
                yield call


def _is_upright(name: str) -> bool:
    return name.startswith((r"\mathrm", r"\mathcal", "N", "U")) and not name.startswith(USUAL)


def _summed(part: Term) -> Iterator[Term]:
    is_whole_line = part.op == "integral" and part.args[2:] == (-INFINITY, INFINITY)
    if part.op in _TOTALS or is_whole_line:
        body, variable = part.args[:2]
        yield from (p for p in subterms(body) if p.op == "call" and variable in p.args)


def _looks_like_a_law(name: str, uses: list[Term], is_summed: bool, has_chance: bool) -> bool:
    if stem_of(name) not in _WITH_A_BAR or not name.startswith(stem_of(name)):
        return False  # p̃ is often not normalised
    if any(arguments_of(use)[3] for use in uses):
        return True
    if named_variables(name):
        return is_summed or has_chance or len(uses[0].args) > 1
    if stem_of(name) not in USUAL:
        return False
    has_parameter = any(law_of(use) != use.name for use in uses)
    has_value = any(arg.op in ("rel", "run") for use in uses for arg in use.args)
    return (
        is_summed
        or has_parameter
        or has_value
        or not _is_plain(uses)
        or (has_chance and name != "q")
    )


def _is_plain(uses: list[Term]) -> bool:
    """Whether it has no bar, and always the same number of arguments."""
    return len({len(use.args) for use in uses}) == 1 and not any(arguments_of(u)[3] for u in uses)


def _is_defined(call: Term, heads: list[Term], uses: list[Term]) -> bool:
    """Whether it is an instance of its first definition, with no letter that says otherwise."""
    head = next((h for h in heads if (h.name, len(h.args)) == (call.name, len(call.args))), None)
    if head is None or _is_plain(uses):
        return head is not None
    letters = {letter_of(x.name) for use in uses for x in use.args if x.op in ("sym", "index")}
    pairs = [(a, b) for a, b in zip(head.args, call.args, strict=True) if a != b]
    is_only_form = len({(use.name, len(use.args)) for use in uses}) == 1
    own = {letter_of(arg.name) for arg in head.args}
    return all(
        old.op == "sym"
        and new.op not in ("rel", "run")
        and (
            letter_of(old.name) == letter_of(new.name)
            or letter_of(new.name) not in (own if is_only_form else letters)
        )
        for old, new in pairs
    )


def _with_small_letters(claim: Term) -> Term:
    """Beside p(x), the P of KL(P ‖ Q) is the law whose density that is."""
    calls = [part for part in subterms(claim) if part.op == "call"]
    applied = {call.name.partition("|")[0] for call in calls if call.args}
    bare = (x for x in calls if x.name not in applied and x.name.lower() in applied)
    return replaced(claim, {x: Term("call", name=x.name.lower()) for x in bare if not x.args})


def _with_its_variable(call: Term, claim: Term) -> Term:
    """Beside p(x), p(0) is p(x = 0)."""
    if len(call.args) != 1 or _taking(call.args[0]) or named_variables(call.name):
        return call
    alike = (
        p.args[0] for p in subterms(claim) if (p.op, p.name, len(p.args)) == ("call", call.name, 1)
    )
    variables = {x for x in alike if variable_of(x)}
    return (
        call.with_args([rel(variables.pop(), "=", call.args[0])]) if len(variables) == 1 else call
    )


def _density(call: Term) -> Term | None:
    name, subscripts, before, after = arguments_of(call)
    law = law_of(call)
    indices = list(subscripts) if law == name else []
    after = (*after, *(() if law == name else subscripts))
    if own := named_variables(name):
        if len(own[0]) + len(own[1]) > len(before) + len(after) or len(own[0]) > len(before):
            return None
        values = [*before, *after]
        pairs = [rel(x, "=", value) for x, value in zip([*own[0], *own[1]], values, strict=False)]
        pairs += values[len(pairs) :]
        before, after, law = tuple(pairs[: len(own[0])]), tuple(pairs[len(own[0]) :]), "p"
        if any(x.op != "rel" for x in after[: len(own[1])]) or len(before) < len(own[0]):
            return None
    outcomes = [_taking(arg) for arg in before]
    if None in outcomes:
        return None
    conditions = [_taking(arg) for arg in after]
    indices += [arg for arg, taken in zip(after, conditions, strict=True) if taken is None]
    lists = (joint(filter(None, each)) for each in (outcomes, conditions))
    return Term("density", (*lists, *indices), law, call.span, style=name if own else "")


def _taking(argument: Term) -> Term | None:
    is_equation = argument.op == "rel" and argument.name == "="
    subject, value = argument.args if is_equation else (argument, argument)
    variable = variable_of(subject)
    return variable and takes(variable, value)


def _with_distribution_functions(terms: list[Term]) -> list[Term]:
    """F_X(x) is Pr(X ≤ x) beside a probability or a law, and has the derivative f_X."""
    parts = [part for term in terms for part in subterms(term)]
    found = {p.name for p in parts if p.op == "call" and p.name[0] == "F" and len(p.args) == 1}
    found = {name for name in found if len((named_variables(name) or [[]])[0]) == 1}
    if not found:
        return terms
    has_laws = any(part.name == "~" for part in parts)
    heads = {t.args[0].name for t in terms[1:] if t.op == "rel" and t.name == "="}
    moving = {p.name for d in parts if d.op == "derivative" for p in subterms(d)} & found
    is_chance = has_laws or any(p.op == "prob" or p.op == "integral" for p in subterms(terms[0]))

    def change(part: Term) -> Term:
        if part.op != "call" or len(part.args) != 1:
            return part
        if (
            part.name[0] == "f"
            and (whole := f"F{part.name[1:]}") in moving
            and part.name not in heads
        ):
            x = sym("x" if "x" not in part.free or part.args[0].op == "sym" else "x'")
            return Term("derivative", (node("call", x, name=whole), x, *part.args), style="prime")
        if part.name in found - moving and is_chance and (has_laws or part.name not in heads):
            (variable,), _ = named_variables(part.name) or ([], [])
            point = part.args[0]
            if not any(x.name[0].isupper() for x in subterms(point) if x.op in ("sym", "index")):
                return Term("prob", (rel(variable, "<=", point),), span=part.span)
        return part

    return [transform(term, change) for term in terms]
