"""Which unknowns are complex: those that are declared so, and those that are used so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.sorts.errors import SortError
from verify.sorts.evidence import LEAVES
from verify.sorts.shapes import whole_names
from verify.terms import BINDERS, ORDERS, Term, conjuncts, node, rel, subterms, transform
from verify.terms.alphabet import stem_of
from verify.terms.complexes import COMPLEXES, OPS, UNIT, complex_names, is_complex, says_complex
from verify.terms.text import to_text

_MARKED = re.compile(r"\\(?:bar|overline)\{(.+)\}(_.*)?|(.+)\^\{(?:\*|\\dagger)\}()")


def with_complexes(claim: Term, facts: Sequence[Term]) -> tuple[Term, list[Term], str]:
    """The claim, its facts with `z ∈ ℂ` for each complex unknown, and any doubt about that."""
    stated = [fact for fact in facts if not says_complex(fact)]
    real = {leaf.name for fact in stated for leaf in _said_to_be_real(fact)}
    terms = [claim, *stated]
    operands = [part.args[0] for term in terms for part in subterms(term) if part.op in OPS]
    operands += [fact.args[0] for fact in facts if says_complex(fact)]
    found = {each.name: each for each in operands if each.op in LEAVES and each.name not in real}
    declared = complex_names(facts)
    unsure = [
        leaf for name, leaf in found.items() if name not in declared and stem_of(name) not in "zw"
    ]
    for operand in operands:
        if not is_complex(operand, frozenset(found)):
            for leaf in (leaf for leaf in _values_in(operand) if leaf.name not in real):
                unsure.append(found.setdefault(leaf.name, leaf))
    equations = [*stated, *(claim.args if claim.op in ("implies", "iff") else ())]
    groups = [*operands, *(p for each in equations for p in _alternatives(each) if p.name == "=")]
    guessed = frozenset(leaf.name for leaf in unsure)

    def new(leaves: Iterable[Term]) -> dict[str, Term]:
        return {x.name: x for x in leaves if x.name not in real and x.name not in found}

    while True:
        more = new(_given_complex_values(terms, equations, frozenset(found)))
        if not more:
            more = new(x for each in operands for x in _peers(each, guessed))
            more |= new(x for each in groups for x in _akin(each, frozenset(found)))
            unsure += more.values()
        if not more:
            break
        found |= more
    doubt = f"it is not clear whether {to_text(unsure[0])} is complex" if unsure else ""
    names = frozenset(found)
    claim, *stated = (transform(term, lambda part: _conjugated(part, names)) for term in terms)
    if any(
        p.op in ("var", "cov") and is_complex(node("and", *p.args), names) for p in subterms(claim)
    ):
        raise SortError("the variance of a complex quantity is not supported")
    for part in (part for term in (claim, *stated) for part in subterms(term)):
        if part.op in LEAVES and _MARKED.fullmatch(part.name):
            doubt = f"{to_text(part)} may be a conjugate"
    return claim, [*stated, *(rel(leaf, "in", COMPLEXES) for leaf in found.values())], doubt


def with_adjoints(terms: Sequence[Term]) -> tuple[list[Term], str]:
    """Of a complex matrix, Ā is the conjugate and A* the adjoint, though books differ on that."""
    sets = (fact.args for fact in terms if (fact.op, fact.name) == ("rel", "in"))
    names = frozenset(x.name for x, where in sets if where.name == "C" and where.op != "set")
    starred = []

    def change(leaf: Term) -> Term:
        changed = _conjugated(leaf, names)
        if changed is leaf or "^" not in leaf.name:
            return changed
        starred.append(f"{to_text(leaf)} may not be the adjoint")
        return node("adjoint", *changed.args)

    return [transform(term, change) if names else term for term in terms], next(iter(starred), "")


def complex_entries(terms: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
    """`x_k ∈ ℂ` for each entry in these terms of a vector or matrix that is declared complex."""
    sets = {f.args[0].name: f.args[1] for f in facts if (f.op, f.name) == ("rel", "in")}
    wholes = {name for name, where in sets.items() if where.name == "C" and where.op != "set"}
    if not wholes:
        return []
    found = []
    for leaf in (part for term in terms for part in subterms(term) if part.op in ("sym", "index")):
        letter, _, subscript = leaf.name.partition("_")
        indices = len(leaf.args) + sum(map(str.isalnum, subscript))
        if indices and wholes.intersection(whole_names(letter, indices)):
            found.append(rel(leaf, "in", COMPLEXES))
    return found


def _peers(operand: Term, guessed: frozenset[str]) -> list[Term]:
    """If only Im a makes a complex, Im(a + b) does so for b. In Re(ae^(it)), t is real."""
    is_alike = is_complex(operand, guessed) and UNIT not in subterms(operand)
    return list(_values_in(operand)) if is_alike else []


def _akin(term: Term, names: frozenset[str]) -> list[Term]:
    """Beside a complex z₁, as in z₁w = 1 or Re(z₁z̄₂), z₂ and w are complex too."""
    leaves = [Term(leaf.op, leaf.args, _unmarked(leaf) or leaf.name) for leaf in _values_in(term)]
    stems = {stem_of(leaf.name) for leaf in leaves if leaf.name in names}
    stems |= {"z", "w"} if stems & {"z", "w"} else set()
    return [leaf for leaf in leaves if stem_of(leaf.name) in stems and is_complex(term, names)]


def _said_to_be_real(fact: Term) -> Iterator[Term]:
    if fact.op == "rel" and (fact.name in ORDERS or fact.args[1].op in ("set", "interval")):
        yield from (side for side in fact.args if side.op == "sym")


def _values_in(term: Term) -> Iterator[Term]:
    """Its unknowns, without indices, exponents and the variables that it binds."""
    if term.op in LEAVES:
        yield term
    elif term.op in BINDERS:
        yield from (leaf for leaf in _values_in(term.args[0]) if leaf != term.args[1])
    else:
        is_power = term.op == "pow" and term.args[0].op != "const"
        yield from (
            leaf for arg in term.args[: 1 if is_power else None] for leaf in _values_in(arg)
        )


def _given_complex_values(
    terms: Sequence[Term], equations: Sequence[Term], names: frozenset[str]
) -> Iterator[Term]:
    """The x of `x = 1 + i`, and the f of `f(z)`."""
    for part in (part for term in terms for part in subterms(term) if part.op == "call"):
        if any(is_complex(arg, names) for arg in part.args):
            yield part
    for equation in (part for each in equations for part in _alternatives(each)):
        if equation.name == "=" and any(is_complex(side, names) for side in equation.args):
            yield from (side for side in equation.args if side.op in LEAVES)


def _alternatives(statement: Term) -> list[Term]:
    if statement.op == "or":
        return [each for option in statement.args for each in _alternatives(option)]
    return conjuncts(statement)


def _unmarked(leaf: Term) -> str:
    """The z of z̄ and z*, and nothing for any other term."""
    marked = _MARKED.fullmatch(leaf.name) if leaf.op in LEAVES else None
    return (marked[1] or marked[3]) + (marked[2] or "") if marked else ""


def _conjugated(leaf: Term, names: frozenset[str]) -> Term:
    """The reader takes z̄ and z* for names, unless the formulas show that z is complex."""
    name = _unmarked(leaf)
    if not name or name not in names:
        return leaf
    return node("conjugate", Term(leaf.op, leaf.args, name))
