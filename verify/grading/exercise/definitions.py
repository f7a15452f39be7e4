"""Names with their values. The engine unfolds them; here each name only gets one spelling."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from verify.documents.elaboration.names import has_parameters, is_name
from verify.engine import unfolded
from verify.reading import DIFFERENTIAL
from verify.results import Fact
from verify.terms import (
    MOMENTS,
    ONE,
    WHOLE_RANGE,
    Term,
    contains,
    is_unknown_moment,
    node,
    rel,
    replaced,
    subterms,
    sym,
    transform,
    unknowns,
)

Named = Mapping[Term, Term]

_PRIMED = re.compile(r"(?P<name>[A-Za-z]|\\[a-z]+)(?P<primes>'+)|\\(?P<dots>d?dot)\{(?P<of>.)\}")


def respelled(term: Term, variable: Term, functions: frozenset[str]) -> Term:
    """With y' as dy/dx, for y in `functions`, and a sum with no range as one from 1 to n."""

    def change(part: Term) -> Term:
        if part.op in ("sum_over", "prod_over") and part.args[2] == WHOLE_RANGE:
            return node(part.op.removesuffix("_over"), *part.args[:2], ONE, sym("n"))
        if is_posterior(part) and "_" not in part.name:  # p(θ | x) is no value of p(x | θ)
            return node("call", *part.args[:1], name=f"{base_name(part)}_{{post}}")
        primed = _PRIMED.fullmatch(part.name) if part.op == "sym" else None
        if not primed or (name := primed["name"] or primed["of"]) not in functions:
            return part
        result = sym(name)
        for _ in range(len(primed["primes"]) if primed["primes"] else len(primed["dots"]) - 2):
            result = node("derivative", result, variable, variable)
        return result

    return transform(term, change)


def as_observed(term: Term) -> Term:
    """With X_i as x_i, which differ only inside a mean or a probability."""
    if term.op in MOMENTS or not contains(term, "index"):
        return term
    name = term.name.lower() if term.op == "index" and term.name in ("X", "Y") else term.name
    return Term(term.op, tuple(map(as_observed, term.args)), name, term.span, term.style)


def is_posterior(name: Term) -> bool:
    """Whether it is the density of a parameter, given the data."""
    if name.op != "call" or not name.name.endswith("|1") or base_name(name) in ("L", "l", r"\ell"):
        return False
    first, *rest = name.args
    is_parameter = first.op == "sym" and (first.name == "p" or first.name[0] == "\\")
    return is_parameter and len(rest) == 1 and not re.fullmatch(r"\\[a-z]+", rest[0].name)


def primed_letters(term: Term) -> set[str]:
    found = (_PRIMED.fullmatch(name) for name in term.free)
    return {primed["name"] or primed["of"] for primed in found if primed}


def is_general(name: Term) -> bool:
    """Whether it is a letter, or a function of any arguments, and no single value."""
    is_function = (
        name.op in ("call", "derivative") and is_name(name) and not is_unknown_moment(name)
    )
    while name.op == "derivative" and name.args[1] == name.args[2]:
        name = name.args[0]
    is_call = is_function and name.op == "call" and has_parameters(name)
    return is_call or (name.op == "sym" and not is_function)


def base_name(name: Term) -> str:
    """The f of f, f(x) and f(x | θ)."""
    return name.name.partition("|")[0] if name.op in ("sym", "call", "index") else ""


def with_values(term: Term, named: Named, parameters: frozenset[str]) -> Term:
    """The term with every name replaced. Raises ValueError if that makes it too large."""
    relevant: dict[Term, Term] = {}
    wanted = _letters(term)
    while new := {n: v for n, v in named.items() if n not in relevant and _letters(n, v) & wanted}:
        relevant |= new
        wanted = wanted.union(*map(_letters, new.values()))
    return _with_values(term, tuple(relevant.items()), parameters) if relevant else term


def _letters(term: Term, value: Term | None = None) -> set[str]:
    if value is not None and is_general(term):
        return {base_name(p) for p in subterms(term) if p.op == "call"} or {term.name}
    names = {name.partition("|")[0].removeprefix(DIFFERENTIAL) for name in unknowns(term)}
    return names | {part.op for part in subterms(term) if part.op == "prob"}


@lru_cache(maxsize=8192)
def _with_values(
    term: Term, named: tuple[tuple[Term, Term], ...], parameters: frozenset[str]
) -> Term:
    single = {name: value for name, value in named if not is_general(name)}
    general = [(name, value) for name, value in named if is_general(name)]
    twins = [twin for pair in general if (twin := _twin(*pair, parameters))]
    facts = [Fact(rel(name, "=", value)) for name, value in (*reversed(general), *twins[::-1])]
    functions = {base_name(n): n for n, _ in general if n.op == "call"}
    term = transform(term, lambda part: _with_usual_arguments(part, functions))
    term = unfolded(replaced(term, single), facts)
    return unfolded(replaced(term, single), facts) if single else term


def _twin(name: Term, value: Term, parameters: frozenset[str]) -> tuple[Term, Term] | None:
    """With v(t) defined, so is v; and with y = x², so is y(1)."""
    if name.op == "call":
        return (sym(base_name(name)), value) if base_name(name) not in value.free else None
    moving = value.free - parameters
    moving = moving & set("xt") or moving
    if name.op != "sym" or len(moving) != 1:
        return None
    return node("call", sym(min(moving)), name=name.name), value


def _with_usual_arguments(part: Term, functions: Mapping[str, Term]) -> Term:
    """f(x | θ) is the f(x) that was defined, and the other way round."""
    known = functions.get(base_name(part)) if part.op == "call" else None
    if not known or known.name == part.name or part.args[0] in known.args[1:]:
        return part
    count = int(part.name.partition("|")[2] or len(part.args))
    if count != int(known.name.partition("|")[2] or len(known.args)):
        return part
    is_usual = all(arg.op != "num" for arg in part.args[count:])
    return known.with_args([*part.args[:count], *known.args[count:]]) if is_usual else part


def sample_statistics(letter: str, families: frozenset[str]) -> dict[Term, Term]:
    """The mean of a family, and its sums of products about the mean."""
    i, n = sym("i"), sym("n")

    def cell(name: str) -> Term:
        return node("index", i, name=name)

    def mean(name: str) -> Term:
        return node("sum", cell(name), i, ONE, n) / n

    found = {sym(rf"\bar{{{letter}}}"): mean(letter), sym(rf"\overline{{{letter}}}"): mean(letter)}
    for other in sorted(families):
        deviations = (cell(letter) - mean(letter)) * (cell(other) - mean(other))
        found[sym(f"S_{{{letter}{other}}}")] = node("sum", deviations, i, ONE, n)
    return found
