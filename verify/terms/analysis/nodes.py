r"""The nodes of analysis.

op           name                                args
-----------  ----------------------------------  ---------------------------------------------
extremum     one of EXTREMA                      body, variable, a set or the whole range
set_builder                                      condition, variable; nested for {(x, y) : ...}
within                                           a named region, and the coordinates of a point
transform    "laplace", "inverse_laplace",       body, variable, point
             "fourier", "z", "one_sided_z"
order        "O", "o", "Θ" or "Ω"                the function that bounds it
operator     "norm", "inner", "plus", "minus",   its arguments, then the marks of its subscript,
             "held" or "nabla"                   or the order of the ∇
column                                           a sum, whose terms are the entries
named_set    a word such as "dom", or "space"    what it is of, or the shape of ℝ^d
by_element                                       body, the element of a family that varies
bounded                                          a limit, whose body stays bounded on the way
smooth                                           the functions that are said to be smooth
rel          "asymp" (∼), "to" (the limit meant) left, right
rel          "offset"                            two sides that differ by a constant

A multiple integral is an `integral_over` ℝ for each variable, of `cases` that are 0 outside it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from verify.terms.build import INFINITY, OTHERWISE, ZERO, node, rel
from verify.terms.term import FIRST_INTEGER, NEGATED, Term
from verify.terms.walk import conjuncts, substitute, subterms

# 1 for a greatest value, and -1 for a least.
EXTREMA = {"max": 1, "sup": 1, "argmax": 1, "min": -1, "inf": -1, "argmin": -1}
OPS = frozenset({"extremum", "set_builder", "within", "transform", "order", "by_element"})
OPS |= {"operator", "named_set", "column"}
CONSTANT = Term("sym", name=r"\mathrm{const}")  # it may be another in each place
IMPULSE = r"\delta"  # as a function that nothing defines, it is Dirac's or Kronecker's
IMPLIED = "implied"  # the style of a call that was written without its argument
REALS = Term("set", name="R")


@lru_cache(maxsize=4096)
def kinds_in(term: Term) -> frozenset[str]:
    """Its ops, and the names of its relations."""
    return frozenset(part.name if part.op == "rel" else part.op for part in subterms(term))


def only_where(value: Term, condition: Term, otherwise: Term = ZERO) -> Term:
    return node("cases", value, condition, otherwise, OTHERWISE)


def conditions_on(point: Term, where: Term) -> list[Term] | None:
    """What it is for the point to be in the set; None if the set is only a name."""
    match where.op:
        case "range":
            return []
        case "set_builder" if where.args[0].op != "set_builder":
            return conjuncts(substitute(where.args[0], {where.args[1].name: point}))
        case "interval":
            low, high = where.args
            above = rel(point, ">" if where.name[0] == "(" else ">=", low)
            below = rel(point, "<" if where.name[1] == ")" else "<=", high)
            return [each for each in (above, below) if each.args[1] not in (INFINITY, -INFINITY)]
        case "set" | "finite_set" if where.name in ("", "Z", *FIRST_INTEGER):
            return [rel(point, "in", where)]
    return [] if where == REALS else None


def is_place(term: Term) -> bool:
    return term.op == "extremum" and term.name.startswith("arg")


def functions_in(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if part.op in ("call", "index")}


def applied_outside(term: Term) -> list[Term]:
    """The values of functions and families that stand outside every extremum."""
    inner = (part for arg in term.args for part in applied_outside(arg))
    return [] if term.op == "extremum" else [term] * (term.op in ("call", "index")) + [*inner]


def range_of(extremum: Term, point: Term, facts: Sequence[Term]) -> list[Term] | None:
    """What it is for the point to be in the range. One that is not stated is left to the facts."""
    _, x, where = extremum.args
    if where.op != "range":
        return conditions_on(point, where)
    strict = [{*f.args} for f in facts if f.name in ("<", ">")]
    ranges = [f for f in facts if _confines(f, x) and not (f.name == "!=" and {*f.args} in strict)]
    inside = [conditions_on(*f.args) if f.name == "in" else [f] for f in ranges]
    if None in inside:
        return None
    return [substitute(each, {x.name: point}) for parts in inside for each in parts or ()]


def _confines(fact: Term, x: Term) -> bool:
    """As x² ≤ 1 does. f(x) > 0 speaks of f instead."""
    if fact.op != "or" and (fact.op != "rel" or fact.name not in (*NEGATED, "in")):
        return False
    applied = (part for part in subterms(fact) if part.op in ("call", "index"))
    is_general = any(x.name in part.free for part in applied)
    return x.name in fact.free and (not is_general or (x in fact.args and fact.name != "="))


def multiple_integral(term: Term) -> tuple[Term, list[Term], Term | None] | None:
    """The integrand, variables and region of an integral over part or all of ℝ² or ℝ³."""
    variables = []
    while term.op == "integral_over" and term.args[2] == REALS:
        variables.append(term.args[1])
        term = term.args[0]
    if len(variables) < 2:
        return None
    if term.op == "cases" and term.args[2:] == (ZERO, OTHERWISE):
        return term.args[0], variables, term.args[1]
    return term, variables, None
