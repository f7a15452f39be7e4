"""The nodes of complex numbers.

op              name    args
--------------  ------  ------------------------------------------------
const           "i"     the imaginary unit; its style is the letter written
set             "C"
conjugate               a number
real_part               a number
imaginary_part          a number
argument                a number other than zero; the angle is in (-π, π]

A symbol, family or function is complex if a fact puts it in ℂ, and real otherwise. If a claim or
one of its facts mentions any of these, its logarithms and powers take their principal values.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from verify.terms.build import fn, rel
from verify.terms.term import FIRST_INTEGER, Term
from verify.terms.walk import subterms

UNIT = Term("const", name="i")
COMPLEXES = Term("set", name="C")
REAL, IMAGINARY = "ℜ", "ℑ"  # before the name of a complex unknown, these name its parts
REAL_VALUED = frozenset({"real_part", "imaginary_part", "argument"})
OPS = REAL_VALUED | {"conjugate"}
# The functions whose `definition` holds for complex arguments too.
DEFINED_ALIKE = frozenset(
    {"sqrt", "logbase", "tan", "cot", "sec", "csc", "sinc", "sigmoid"}
    | {"sinh", "cosh", "tanh", "coth", "sech", "csch"}
)


@lru_cache(maxsize=4096)
def mentions_complex(term: Term) -> bool:
    own = {(UNIT.op, UNIT.name), (COMPLEXES.op, COMPLEXES.name)}
    return any(part.op in OPS or (part.op, part.name) in own for part in subterms(term))


def is_over_complexes(claim: Term, facts: Iterable[Term]) -> bool:
    return mentions_complex(claim) or any(map(mentions_complex, facts))


def declared_unit(fact: Term) -> Term | None:
    """The letter of `j² = -1`, or of `j = √(-1)`."""
    if fact.op != "rel" or fact.name != "=":
        return None
    left, right = fact.args
    if (
        left.op == "pow"
        and left.args[0].op in ("sym", "const")
        and fact == rel(left.args[0] ** 2, "=", -1)
    ):
        return left.args[0]
    return left if left.op in ("sym", "const") and right == fn("sqrt", -1) else None


def says_complex(fact: Term) -> bool:
    return fact.op == "rel" and fact.args[1] == COMPLEXES


def complex_names(facts: Iterable[Term]) -> frozenset[str]:
    subjects = (fact.args[0] for fact in facts if says_complex(fact))
    return frozenset(each.name for each in subjects if each.op in ("sym", "index", "call"))


def is_complex(term: Term, names: frozenset[str]) -> bool:
    """Whether it has the unit or one of these names, outside every modulus, angle and part."""
    if term.op in REAL_VALUED or (term.op, term.name) == ("fn", "abs"):
        return False
    if term == UNIT or (term.op in ("sym", "index", "call") and term.name in names):
        return True
    return any(is_complex(arg, names) for arg in term.args)


def is_holomorphic(term: Term, name: str) -> bool:
    """Whether it has a complex derivative in the symbol, away from its poles and cuts."""
    if name not in term.free:
        return True
    if term.op == "fn" and term.name not in (*DEFINED_ALIKE, "exp", "log", "sin", "cos"):
        return False
    return term.op not in (*OPS, "cases") and all(is_holomorphic(arg, name) for arg in term.args)


def part_of(unknown: Term, mark: str) -> Term:
    return Term(unknown.op, unknown.args, mark + unknown.name)


def root_as_power(part: Term) -> Term:
    """Among complex numbers ∛u is the principal root, also where u is real."""
    is_root = part.op == "fn" and part.name == "root"
    return part.args[0] ** (1 / part.args[1]) if is_root else part


def is_plainly_positive(term: Term) -> bool:
    if term.op in ("add", "mul", "div"):
        return all(map(is_plainly_positive, term.args))
    return bool(term.value) if term.op == "num" else term.op == "const" and term != UNIT


def whole_names(facts: Iterable[Term]) -> frozenset[str]:
    members = (fact.args for fact in facts if (fact.op, fact.name) == ("rel", "in"))
    integers = ("Z", *FIRST_INTEGER)
    return frozenset(
        x.name for x, s in members if (x.op, s.op) == ("sym", "set") and s.name in integers
    )


def is_whole(term: Term, names: frozenset[str]) -> bool:
    """Whether it is a polynomial with integer coefficients in these symbols."""
    if term.op in ("add", "neg", "mul"):
        return all(is_whole(arg, names) for arg in term.args)
    if term.op == "pow":
        return is_whole(term.args[0], names) and term.args[1].name.isdigit()
    return term.name.isdigit() if term.op == "num" else term.op == "sym" and term.name in names


def whole_exponent(exponent: Term) -> int | None:
    """Its value, if it is written as an integer."""
    if exponent.op == "neg":
        size = whole_exponent(exponent.args[0])
        return None if size is None else -size
    is_whole = exponent.op == "num" and exponent.name.isdigit() and len(exponent.name) < 10
    return int(exponent.name) if is_whole else None
