"""What symbols usually mean when a page does not say. Each use is named in the verdict."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.elaboration.chance import over_supports
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.names import Key, only_names
from verify.documents.elaboration.survey import bracketed
from verify.documents.elaboration.symbols import Binding, SymbolTable
from verify.documents.readings import Reading, not_in_force
from verify.reading import ReadError, read
from verify.reading.grammar.complexes import USES_COMPLEXES, has_unit
from verify.results import Fact
from verify.sorts import is_bold
from verify.terms import (
    ONE,
    OTHERWISE,
    Term,
    fn,
    fresh,
    member,
    node,
    rel,
    substitute,
    subterms,
    sym,
    transform,
)
from verify.terms.alphabet import SLOT, accent_of, stem_of
from verify.terms.distributions import law
from verify.terms.probability.rivals import called_law, has_one_meaning
from verify.terms.text import to_text

_CONVENTIONAL = re.compile(r"\\(?:bar|overline|math|text)|[FM]_|f|\\beta|\\(?:var)?phi$")
_AVERAGE = re.compile(r"\\(?:bar|overline)\{(.*?)\}(?:_\{?(n(?:[-+]1)?)\}?)?")
_OF_A_VARIABLE = re.compile(r"([fFM])_\{?(?:\\mathrm\{)?([A-Z])\}?\}?")
_OVER = {"integral_over": "integral", "sum_over": "sum"}
_X, _A, _B = map(sym, "xab")


def meanings(
    claim: Term, keys: set[Key], used: Iterable[Binding], table: SymbolTable
) -> list[Fact]:
    """For those of `keys` that the page leaves undefined."""
    names = sorted(name for name in only_names(keys) if _CONVENTIONAL.match(name))
    terms = (claim, *(binding.value for binding in used)) if names else ()
    parts = [part for term in terms for part in subterms(term)]
    facts: list[Fact] = []
    for name in names:
        call = next((part for part in parts if part.op == "call" and part.name == name), None)
        if call and name[0] == "f" and any(part.name == f"F{name[1:]}" for part in parts):
            facts += _derivative(call)
        else:
            facts += _function(call, claim, table) if call else _average(name, parts)
    return facts


def totals(claim: Term) -> list[Fact]:
    counts = sorted(filter(None, map(_counted, set(subterms(claim)))), key=repr)
    return [Fact(count, None, "convention: a multinomial's parts add up", True) for count in counts]


def _counted(part: Term) -> Term | None:
    """`Σ y_j = n`, if this is n! over the product of the y_j!."""
    if part.op != "div" or part.args[0].name != "factorial" or part.args[1].op != "prod":
        return None
    factor, *ends = part.args[1].args
    if factor.name != "factorial" or factor.args[0].op != "index":
        return None
    return rel(node("sum", factor.args[0], *ends), "=", part.args[0].args[0])


def presumed(names: Iterable[str], facts: Sequence[Fact]) -> list[Fact]:
    """Conditions that go without saying, though a step that needs one is still conditional."""
    bounded = {arg.name for fact in facts if fact.term.name != "~" for arg in fact.term.args}
    return [
        Fact(rel(sym(name), ">", 0), origin="convention: a standard deviation is positive")
        for name in sorted(set(names) - bounded)
        if re.fullmatch(r"\\sigma(?:_.*)?", name)
    ]


def with_plain_events(claim: Term) -> Term:
    """Beside p(x), `p(X = 0)` is p(0)."""
    calls = [part for part in subterms(claim) if part.op == "call" and len(part.args) == 1]
    events = {call.args[0] for call in calls if call.args[0].name == "="}
    variables = {event.args[0].name.lower() for event in events}
    plain = {
        call.name for call in calls if call.args[0].op == "sym" and {call.args[0].name} == variables
    }

    def change(part: Term) -> Term:
        known = part.op == "call" and part.name in plain and part.args[0] in events
        return part.with_args(part.args[0].args[1:]) if known else part

    return transform(claim, change) if plain else claim


def restated(plain: Reading, context: Context) -> list[Reading]:
    """The claim as the page's conventions have it, the likelier form first."""
    claim, proviso = _with_supports(plain.claim, context.table)
    claim, ranges = over_supports(claim)
    readings = [replace(plain, claim=claim).provided(proviso, ranges)]
    if base := context.table.survey.log_base:
        readings = _to_base(readings[0], base, context)
    if unit := _imaginary_unit(claim, context.table):
        fact = _as_unit(unit)
        readings.insert(0, replace(readings[0], facts=(fact,), clues=frozenset({Clue.NOT_SCALAR})))
        real = [replace(each, clues=frozenset({Clue.CHARITABLE})) for each in readings[1:]]
        readings[1:] = [] if USES_COMPLEXES in context.passage.notation.habits else real
    return readings


def _as_unit(letter: Term) -> Fact:
    return Fact(rel(letter**2, "=", -1), origin=f"convention: {letter.name} is the imaginary unit")


def among_complexes(reading: Reading, context: Context) -> Reading:
    """After z = x + iy, the i of that definition is the unit, and z is complex without it."""
    if USES_COMPLEXES not in context.passage.notation.habits:
        return reading
    table, terms = context.table, [fact.term for fact in reading.facts]
    units = (_imaginary_unit(term, table) for term in terms if has_unit(term))
    facts = [_as_unit(unit) for unit in units if unit]
    for name in sorted(reading.claim.free & context.passage.notation.complexes):
        if any(b.in_scope and has_unit(b.value) for b in table.definitions_of(name)[:1]):
            facts.append(Fact(member(sym(name), "C"), origin="its definition"))
    more = [fact for fact in dict.fromkeys(facts) if fact.term not in terms]
    return replace(reading, facts=(*reading.facts, *more))


def _to_base(reading: Reading, base: int, context: Context) -> list[Reading]:
    """`log` and `ln` are read alike, so they can be told apart only where one is absent."""
    natural = replace(reading, clues=frozenset({Clue.CHARITABLE}))
    if not any(part.name == "log" for part in subterms(reading.claim)):
        return [reading]
    if any("ln" in side.text for side in context.chain.sides):
        return [natural]
    claim = transform(
        reading.claim, lambda p: fn("logbase", *p.args, base) if p.name == "log" else p
    )
    stated = replace(reading, claim=claim, note=f"log is to base {base}")
    # The words may have been meant for another part of the page.
    return [stated, replace(natural, instead=not_in_force("log is natural"))]


def _takes_counts(term: Term) -> bool:
    """As x_i, f^{(j)}(x), i! and a binomial coefficient do."""
    return (
        term.op in ("index", "entry") or SLOT in term.name or term.name in ("factorial", "binomial")
    )


def _imaginary_unit(claim: Term, table: SymbolTable) -> Term | None:
    """A free i or j that is no index and no count, and of which nothing is said."""
    letters = claim.free & {"i", "j"}
    parts = list(subterms(claim)) if letters else []
    counts = (end for p in parts if p.op in ("sum", "prod") for end in p.args[1:])
    indices = (x for part in parts if _takes_counts(part) for x in part.args[part.op == "entry" :])
    free = letters.difference(*(each.free for each in (*counts, *indices)))
    is_known = any(b.fact.term.name != "!=" for b in table.conditions_for(free)) or any(
        table.declared.get(name) or name in table.restricted for name in free
    )
    return sym(min(free)) if len(free) == 1 and not is_known else None


def randomness(claim: Term, facts: Sequence[Fact], table: SymbolTable) -> list[Fact]:
    """The page's candidate, where the claim's own symbols do not say which is random."""
    names = set().union(*bracketed(claim))
    told = any(fact.term.op == "random" or fact.term.name == "~" for fact in facts)
    is_marked = any(accent_of(name) for name in names)  # or the engine may take it for a statistic
    if told or len(names) < 2 - is_marked or any(stem_of(name).isupper() for name in names):
        return []
    best = max(sorted(names), key=table.survey.random.__getitem__)
    origin = "it stands alone in such a bracket on the page"
    return [Fact(node("random", sym(best)), origin=origin)] if table.survey.random[best] else []


def _with_supports(claim: Term, table: SymbolTable) -> tuple[Term, str]:
    """A set that only one side sums or integrates over is the range that the other writes out."""
    left, right = (list(subterms(side)) for side in (claim.args[0], claim.args[-1]))
    ranges: dict[Term, tuple[Term, ...]] = {}
    for over, written in ((left, right), (right, left)):
        for part in (p for p in over if p.op in _OVER and p.args[2].op in ("sym", "call")):
            alike = (p for p in written if p.op == _OVER[part.op] and p.args[1] == part.args[1])
            unknown = part.args[2] not in written and not table.definitions_of(part.args[2].name)
            if unknown and len(ends := {p.args[2:] for p in alike}) == 1:
                ranges[part.args[2]] = ends.pop()

    def change(part: Term) -> Term:
        if part.op in _OVER and part.args[2] in ranges:
            return Term(_OVER[part.op], (*part.args[:2], *ranges[part.args[2]]), span=part.span)
        return part

    said = [f"{to_text(s)} runs from {to_text(a)} to {to_text(b)}" for s, (a, b) in ranges.items()]
    return (transform(claim, change), " and ".join(said)) if ranges else (claim, "")


def _average(name: str, parts: list[Term]) -> Iterator[Fact]:
    """A bar over x, or over an expression in x, where the formulas sum over the x_i."""
    barred = _AVERAGE.fullmatch(name)
    try:
        quantity = read(barred[1]) if barred else None
        count = read(barred[2]) if barred and barred[2] else None
    except ReadError:
        return
    for total in (part for part in parts if part.op in ("sum", "prod") and quantity):
        assert quantity
        body, index, first, last = total.args
        data = {p.name: p for p in subterms(body) if p.op == "index" and p.args == (index,)}
        is_all = last == count if count else last.op != "add"
        if first == ONE and is_all and quantity.free & data.keys():
            mean = node("sum", substitute(quantity, data), index, first, last) / last
            meaning = f"{to_text(sym(name))} is the mean of the {to_text(mean.args[0].args[0])}"
            yield Fact(rel(sym(name), "=", mean), origin=f"convention: {meaning}")
            return


def _derivative(call: Term) -> Iterator[Fact]:
    if len(call.args) == 1:
        whole = node("call", _X, name=f"F{call.name[1:]}")
        meaning = f"{to_text(sym(call.name))} is the derivative of {to_text(sym(whole.name))}"
        definition = rel(call.with_args([_X]), "=", node("derivative", whole, _X, _X))
        yield Fact(definition, origin=f"convention: {meaning}")


def _function(call: Term, claim: Term, table: SymbolTable) -> Iterator[Fact]:
    head, (point, distribution) = call.name.partition("|")[0], called_law(call) or (None, None)
    if point and (is_bold(point.name) or table.is_array(point)):
        return  # the engine knows the normal density of a vector
    if point and distribution:
        general = distribution.with_args([_A, _B][: len(distribution.args)])
        meaning = f"{to_text(sym(head))} is the {general.name.replace('_', '-')} density"
        definition = rel(call.with_args([_X, *general.args]), "=", law(general, _X).density)
        yield Fact(definition, origin=f"convention: {meaning}")
    elif call.name in (r"\beta", r"\beta^{-1}") and len(call.args) == 2:
        value = fn("beta", _A, _B) if call.name == r"\beta" else 1 / fn("beta", _A, _B)
        origin = "convention: β is the Beta function"
        yield Fact(rel(call.with_args([_A, _B]), "=", value), origin=origin)
    elif head in (r"\phi", r"\varphi") and len(call.args) == 1 and "normal" in table.survey.words:
        density = law(node("distribution", 0, 1, name="normal"), _X).density
        meaning = f"{to_text(sym(head))} is the standard normal density"
        yield Fact(rel(call.with_args([_X]), "=", density), origin=f"convention: {meaning}")
    elif (match := _OF_A_VARIABLE.fullmatch(call.name)) and len(call.args) == 1:
        # At a number or a bound letter, the support is part of the formula. See `supports` too.
        is_whole = not call.free or (call in claim.inner_parts and not call.free <= claim.free)
        yield from _of_a_variable(call.name, match[1], sym(match[2]), table, whole=is_whole)


def generating_function(name: str, moment: Term, table: SymbolTable) -> tuple[Fact, ...]:
    """What `M_p` is, if p is what the moment is of."""
    variables = [sym(v) for v in moment.free if name.lower() in (f"m_{v}".lower(), f"m_{{{v}}}")]
    return tuple(fact for v in variables for fact in _of_a_variable(name, "M", v, table))


def _stated_law(variable: Term, table: SymbolTable) -> Term | None:
    """A uniform one is left out, since it may be discrete."""
    laws = table.laws_of(variable)
    if len(laws) != 1:
        return None
    (found,) = laws
    return found if has_one_meaning(found) and found.name != "uniform" else None


def supports(claim: Term, facts: Sequence[Fact], table: SymbolTable) -> Iterator[Fact]:
    """The formula that convention gives to f_X holds only where X can be."""
    assumed = {fact.term.args[0].name for fact in facts if fact.origin and fact.term.name == "="}
    for call in (part for part in subterms(claim) if part.op == "call" and part.name in assumed):
        match = _OF_A_VARIABLE.fullmatch(call.name)
        distribution = match and match[1] == "f" and _stated_law(sym(match[2]), table)
        if distribution and call.free and call.free <= claim.free:
            for condition in law(distribution, _X).support(call.args[0]):
                yield Fact(condition, origin="convention: a density is taken on its support")


def pieces(facts: Sequence[Fact]) -> Iterator[Fact]:
    """A function with a piece for `a < t < b` is defined only where a < b."""
    for term in (fact.term for fact in facts if fact.term.name == "="):
        conditions = term.args[1].args[1::2] if term.args[1].op == "cases" else ()
        for bounds in (each.args for each in conditions if each.op == "and"):
            if len(bounds) == 2 and all(bound.name in ("<", "<=") for bound in bounds):
                (low, x), (same, high) = bounds[0].args, bounds[1].args
                ends = rel(low, "<", high)
                if x == same and ends.free and ends.free.isdisjoint(term.args[0].free):
                    yield Fact(ends, origin="convention: no piece of a definition is empty")


def _of_a_variable(
    name: str, letter: str, variable: Term, table: SymbolTable, *, whole: bool = False
) -> Iterator[Fact]:
    taken = variable.free.union(*(each.free for each in table.laws_of(variable)))
    point = fresh("t" if letter == "M" else "x", taken)
    if letter == "F":
        value, meaning = node("prob", rel(variable, "<=", point)), "distribution function"
    elif letter == "M":
        value, meaning = node("expect", fn("exp", point * variable)), "moment-generating function"
    else:
        if not (distribution := _stated_law(variable, table)):
            return
        value, meaning = law(distribution, point).density, "density"
        if whole and (inside := law(distribution, point).support(point)):
            closed = (rel(c.args[0], "<=", c.args[1]) if c.name == "<" else c for c in inside)
            value = node("cases", value, node("and", *closed), 0, OTHERWISE)
    origin = f"convention: {to_text(sym(name))} is the {meaning} of {to_text(variable)}"
    yield Fact(rel(node("call", point, name=name), "=", value), origin=origin)
