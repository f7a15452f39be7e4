"""The evidence that can be read off a claim, in any language."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.clues import Clue, present
from verify.documents.difference import drops_a_total, escaped_variables, only_drops_terms, stripped
from verify.documents.elaboration.chance import laws_in
from verify.documents.elaboration.names import Key, mentions, only_names
from verify.documents.elaboration.symbols import Binding, SymbolTable
from verify.documents.oddities import has_an_oddity
from verify.sorts import constant_matrices
from verify.terms import (
    BINDERS,
    MOMENTS,
    ORDERS,
    PI,
    E,
    Term,
    has_a_constant,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import stem_of
from verify.terms.analysis.nodes import CONSTANT
from verify.terms.analysis.orders import orders_in

MARKS = (r"\bar", r"\overline", r"\hat")  # of a letter that may be made of the data
_SMALL = 10  # nodes
_ALIKE = 0.5  # the share of their compound parts that two sides have in common


def symbol_clues(
    claim: Term, sides: tuple[set[Key], set[Key]], used: Sequence[Binding], table: SymbolTable
) -> frozenset[Clue]:
    """`sides` is what the two sides mention once the definitions in `used` are put in."""
    laws = laws_in(claim)
    left, right = (_under_laws(_without(side, laws), table) for side in sides)
    opaque = [key for key in left ^ right if isinstance(key, Term)]
    values = [key for key in opaque if key.op not in MOMENTS]
    has_values = bool(values) and not _is_written_out(values, claim)
    escaped = escaped_variables(claim)
    excused = escaped | {side.args[-1].name for side in claim.args if has_a_constant(side)}
    excused |= {CONSTANT.name, *constant_matrices([claim])}
    new, lost = only_names(right - left) - excused, only_names(left - right) - excused
    parts, names = list(subterms(claim)), only_names(left | right)
    return present(
        {
            Clue.NUMBERS: not (left | right or laws),
            Clue.SAME_SYMBOLS: (names or laws) and not (new or lost or has_values),
            Clue.NEW_SYMBOL: new,
            Clue.LOST_SYMBOL: lost,
            Clue.ODDITY: has_an_oddity(claim) and not only_drops_terms(claim),
            Clue.DROPS_TERMS: not used and only_drops_terms(claim) and not drops_a_total(claim),
            Clue.ESCAPED: escaped,
            Clue.CHARITABLE: _varies_together(claim)
            or _is_about_a_letter(claim)
            or _is_about_bits(claim)
            or any(map(_is_a_commutator, parts))
            or (claim.name == "!=" and names),  # That the sides can differ is all that it says.
            Clue.UNKNOWN_VALUES: has_values,
            Clue.OTHER_MOMENTS: len(opaque) > len(values) and not _is_inside_a_mean(claim),
            Clue.UNKNOWN_FUNCTION: any(
                isinstance(k, Term) and k.op == "call" for k in left | right
            ),
            Clue.RANDOM: any(isinstance(k, Term) and k.op in MOMENTS for k in left | right),
            Clue.SWAPPED_SYMBOLS: not (new or lost) and _swaps_symbols(claim, used, table),
            Clue.SOLE_CHANGE: names and not used and _is_one_small_change(claim),
            Clue.DROPS_A_TOTAL: not laws and (drops_a_total(claim) or _drops_weights(claim, used)),
            Clue.STATISTIC: _has_statistic(names, claim),
            Clue.EVALUATES: not laws
            and not (has_values or new or lost)
            and _evaluates(claim, left | right),
            Clue.INEQUALITY: any(
                p.op == "rel" and p.name in (*ORDERS, "!=") for p in parts[:1] + list(claim.args)
            ),
            Clue.APPROXIMATE: claim.name in ("approx", "propto"),
            Clue.ALIKE: _likeness(claim) >= _ALIKE,
        }
    )


def _is_about_a_letter(claim: Term) -> bool:
    """Nobody miscalculates a power of π or e as itself: the letter names a map or an element."""
    bases = {side.args[0] if side.op == "pow" else side for side in claim.args}
    return claim.name == "=" and bases in ({PI}, {E}) and not bases.isdisjoint(claim.args)


def _is_about_bits(claim: Term) -> bool:
    """Nobody adds up noughts and ones wrongly, to 0 or 1, or starts a number with a nought."""
    figures = {part.name for part in claim.inner_parts if part.op == "num"}
    is_plain = claim.name == "=" and claim.ops <= {"rel", "num", "add", "mul"}
    are_strings = any(len(figure) > 1 and figure[0] == "0" for figure in figures)
    are_bits = figures <= {"0", "1"} and "add" in claim.ops
    return is_plain and all(map(str.isdecimal, figures)) and (are_strings or are_bits)


def _is_a_commutator(part: Term) -> bool:
    """Whoever writes xp - px, and nothing else, does not take it for 0."""
    first = part.args[0] if part.op == "add" and len(part.args) == 2 else part
    is_a_pair = first.op == "mul" and [x.op for x in first.args] == ["sym", "sym"]
    is_small = is_a_pair and all(x.name.islower() and "math" not in x.name for x in first.args)
    return is_small and part.args[1] == -first.with_args(first.args[::-1])


def _varies_together(claim: Term) -> bool:
    """Where `∫ u dv` stands beside `∫ v du`, u and v are functions of something else."""
    integrals = (part.args for part in subterms(claim) if part.op in ("integral", "antiderivative"))
    pairs = {(body, variable) for body, variable, *_ in integrals if body != variable}
    return any((variable, body) in pairs for body, variable in pairs)


def _without(side: set[Key], laws: set[str]) -> set[Key]:
    """The densities of a law determine one another, so no value of one is new."""
    kept = {key for key in side if (key if isinstance(key, str) else key.name) not in laws}
    return {key for key in kept if not laws or isinstance(key, str) or key.op not in MOMENTS}


def equation_clues(relation: Term) -> frozenset[Clue]:
    """Of a relation that stands alone, and so may be an equation and not an identity."""
    left, right = relation.args
    is_expansion = relation.name == "approx" and right.free and degree(left) is None
    if is_expansion or relation.name == "asymp" or orders_in(right):
        return frozenset({Clue.REWRITES})  # Nobody solves for x in a statement about its limit.
    if not unknowns(relation) or _operators(left) - MOMENTS or _operators(right) - MOMENTS:
        return present({Clue.EQUATION: unknowns(right) and not unknowns(left)})
    degrees = degree(left), degree(right)
    is_plain = degrees == (1, 1) or not (_has_brackets(left) or _has_brackets(right))
    is_plain = is_plain or _is_transcendental(left) != _is_transcendental(right)
    is_plain = is_plain or (None not in degrees and degrees[0] != degrees[1])
    is_equation = is_only_an_equation(relation)
    return present(
        {
            Clue.EQUATION: is_equation,
            Clue.NO_REWRITING: is_plain and not _operators(relation),
            Clue.REWRITES: not (is_plain or is_equation) and unknowns(left) == unknowns(right),
            Clue.ONE_UNKNOWN: len(unknowns(relation)) == 1,
            Clue.UNLIKE: not _likeness(relation) and unknowns(left) != unknowns(right),
        }
    )


def looks_like_an_identity(statement: Term) -> bool:
    return statement.name == "=" and Clue.REWRITES in equation_clues(statement)


def is_an_unlikely_identity(relation: Term) -> bool:
    """Two polynomials with nothing left to multiply out or to collect."""

    def is_collected(side: Term) -> bool:
        terms = side.args if side.op == "add" else (side,)
        kinds = {(unknowns(term), degree(term)) for term in terms}
        return degree(side) is not None and not _has_brackets(side) and len(kinds) == len(terms)

    left, right = relation.args
    return bool(unknowns(left) & unknowns(right)) and is_collected(left) and is_collected(right)


def is_only_an_equation(relation: Term) -> bool:
    """Nobody offers `0 = a - b`, `(x - 2)(x - 3) = 0` or `x = x + 1` as an identity."""
    left, right = relation.args
    is_solvable = not unknowns(right) and degree(left) is not None
    return bool(unknowns(relation)) and (not unknowns(left) or left.op == "sym" or is_solvable)


def degree(term: Term) -> int | None:
    """Of a polynomial as written, or None if it is not one."""
    if not unknowns(term):
        return 0
    if term.op in ("sym", "index"):
        return 1
    degrees = [found for arg in term.args if (found := degree(arg)) is not None]
    if len(degrees) < len(term.args):
        return None
    if term.op == "pow" and term.args[1].name.isdecimal() and len(term.args[1].name) < 4:
        return degrees[0] * int(term.args[1].name)
    if term.op == "mul" or (term.op == "div" and not degrees[1]):
        return sum(degrees)
    return max(degrees) if term.op in ("add", "neg") else None


def _operators(term: Term) -> set[str]:
    return {part.op for part in subterms(term)} & (BINDERS | MOMENTS)


def _evaluates(claim: Term, mentioned: set[Key]) -> bool:
    is_explicit = not any(isinstance(key, Term) or key.endswith("_i") for key in mentioned)
    return is_explicit and claim.op == "rel" and bool(_operators(claim) & BINDERS)


def _is_inside_a_mean(claim: Term) -> bool:
    """Whether the step only rewrites what a mean is taken of."""
    old, new = stripped(claim.args[0], claim.args[-1])
    return not (_operators(old) | _operators(new)) & MOMENTS and "prob" not in _operators(claim)


def _is_one_small_change(claim: Term) -> bool:
    """Then the change is what the author meant. A slip is more often made on the way."""
    old, new = stripped(claim.args[0], claim.args[-1])
    size = len(old.inner_parts) + len(new.inner_parts)
    return size <= _SMALL and 2 * size < len(claim.inner_parts) - 2


def _likeness(claim: Term) -> float:
    left, right = ({part for part in subterms(side) if part.args} for side in claim.args[:2])
    return len(left & right) / max(min(len(left), len(right)), 1)


def _is_transcendental(term: Term) -> bool:
    return any(
        (part.op == "fn" and part.name not in ("sqrt", "abs") and unknowns(part))
        or (part.op == "pow" and unknowns(part.args[1]))
        for part in subterms(term)
    )


def _has_brackets(term: Term) -> bool:
    """Whether there is anything to multiply out, or to take apart."""
    return any(
        arg.op in (("add", "mul", "div", "pow") if part.op in ("fn", "pow") else ("add", "div"))
        for part in subterms(term)
        if part.op in ("mul", "div", "pow", "fn")
        for arg in part.args
    )


def _swaps_symbols(claim: Term, used: Sequence[Binding], table: SymbolTable) -> bool:
    """As when Σ y_i becomes n, though both sides have y and n elsewhere."""
    changed = stripped(claim.args[0], claim.args[-1])
    old, new = (only_names(_under_laws(set(mentions(part)), table)) for part in changed)
    defined = {binding.key for binding in used}
    hidden = {key for binding in used if binding.key in new for key in mentions(binding.value)}
    is_totalled = any(name.endswith("_i") for name in old - new - defined - hidden)
    return is_totalled or bool(old - new and new - old and defined.isdisjoint(old ^ new))


def _has_statistic(names: set[str], claim: Term) -> bool:
    """An undefined x̄ or θ̂ beside the x_i."""
    marked = {stem_of(name) for name in names if name.startswith(MARKS)}
    return bool(marked) and any(part.op == "index" for part in subterms(claim))


def _drops_weights(claim: Term, used: Sequence[Binding]) -> bool:
    """Whether a sum or integral of an unknown function or family goes, as one of weights does."""

    def totals(side: Term) -> int:
        found = {p for p in subterms(side) if p.op in BINDERS - {"derivative", "limit"}}
        return sum(p.args[0].op in ("call", "index") for p in found)

    def is_weighted(side: Term) -> bool:
        binders = (p for p in subterms(side) if p.op in BINDERS - {"derivative"})
        inside = (p.args[0] for p in binders if p.args[-1].op != "finite_set")
        cells = (cell for body in inside for cell in subterms(body) if cell.op in ("call", "index"))
        return any(cell.name[0] in "pqfgwP" and cell.name not in defined for cell in cells)

    (old, new), defined = claim.args[:2], {binding.name.name for binding in used}
    return is_weighted(old) and (not is_weighted(new) or totals(old) > totals(new))


def _is_written_out(values: list[Term], claim: Term) -> bool:
    """Whether they differ only as f(x) in a sum over a few numbers does from f(0) and f(1)."""
    sums = (part for part in subterms(claim.args[0]) if part.op in ("sum", "sum_over"))
    few = {part.args[1].name for part in sums if not any(end.free for end in part.args[2:])}
    general = {value.name for value in values if value.free}
    return all(v.op == "call" and v.free <= few and v.name in general for v in values)


def _under_laws(side: set[Key], table: SymbolTable) -> set[Key]:
    """The moments of a variable with a known distribution depend only on its parameters."""
    moments = {key for key in side if isinstance(key, Term) and key.op in MOMENTS}
    laws = {name: found for m in moments for name in m.free if (found := table.laws_of(sym(name)))}
    if len(laws) != 1:
        return side
    ((name, (law, *_)),) = laws.items()
    if law.name == "uniform":  # It may be discrete.
        return side
    return (side - {moment for moment in moments if name in moment.free} - {name}) | unknowns(law)
