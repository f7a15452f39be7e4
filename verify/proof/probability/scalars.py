"""From normal forms to claims that the scalar kernel reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product as choices

from verify.proof.probability.totals import Normaliser, is_positive
from verify.terms import (
    BINDERS,
    ONE,
    WHOLE_RANGE,
    Term,
    node,
    product,
    rel,
    substitute,
    subterms,
    sym,
    total,
)
from verify.terms.probability.masses import AMBIENT, DUMMY, is_lowered, is_total, values_of
from verify.terms.probability.model import Model
from verify.terms.probability.nodes import IMPOSSIBLE, joint
from verify.terms.probability.variables import takes, variable_of, written
from verify.terms.text import to_text

MOST_EVENTS = 5
_ATOMS = ("mass", "partial", "unknown", "event", "run")
_SLOTS = "uvwxyzst"  # a fact on f(u, v) speaks of every u and v


class Scalars:
    """Names each mass and total.

    If `is_open`, a total is a mean or a sum that the kernel can look into. With `by_atoms`, the
    probability of some events is the share of the atoms that lie in them.
    """

    def __init__(
        self, model: Model, normaliser: Normaliser, *, is_open: bool = False, by_atoms: bool = False
    ) -> None:
        self.model = model
        self.normaliser = normaliser
        self.is_open = is_open
        self.by_atoms = by_atoms
        self.meanings: dict[str, Term] = {}
        self.facts: list[Term] = []
        self._names: dict[Term, Term] = {}
        self._bound: set[str] = set()
        self._atoms: dict[frozenset[Term], Term] = {}

    def of(self, claim: Term, facts: Sequence[Term]) -> tuple[Term, tuple[Term, ...]]:
        """A lowered claim and its lowered facts."""
        terms = [self._normalised(term) for term in (claim, *facts)]
        parts = [part for term in terms for part in subterms(term)]
        self._bound = {p.args[1].name for p in parts if p.op in BINDERS}
        if self.by_atoms:
            self._make_atoms(parts)
        claim, *rest = map(self._scalar, terms)
        names = {name.name: name for name in self._names.values()}
        positive = [names[x.name] for x in _needed(claim) if x.name in names]
        signed = {fact.args[0] for fact in self.facts}
        self.facts += [rel(x, ">", 0) for x in dict.fromkeys(positive) if x in signed]
        return claim, (*rest, *self.facts)

    def _normalised(self, term: Term) -> Term:
        """The arithmetic outside all totals is left to the kernel, which minds its domain."""
        if term.op == "mass" or is_total(term) or (term.op == "derivative" and is_lowered(term)):
            return self.normaliser.canonical(term)
        if term.op == "unknown" or not is_lowered(term):
            return term
        return term.with_args(map(self._normalised, term.args))

    def _scalar(self, term: Term) -> Term:
        if term.op == "mass" and self._atoms and _is_of_events(term):
            inside = (w for atom, w in self._atoms.items() if atom >= values_of(term).keys())
            return total(inside) / total(self._atoms.values())
        if self.is_open and (term.op == "mass" or is_total(term)):
            if mean := self._as_mean(term):
                return mean
            if is_total(term):
                body, dummy = term.args[:2]
                return Term("sum_over", (self._scalar(body), dummy, sym(r"\mathcal{X}")))
        if term.op in _ATOMS or is_total(term):
            return self._named(term)
        return term.with_args(map(self._scalar, term.args)) if term.args else term

    def _named(self, atom: Term) -> Term:
        """A symbol; or a function, of the variables in it that are bound somewhere."""
        moving = list(dict.fromkeys(p for p in subterms(atom) if p.name in atom.free & self._bound))
        moving = [part for part in moving if part.op == "sym"]
        pattern = substitute(atom, {x.name: sym(f"{DUMMY}{k}") for k, x in enumerate(moving)})
        if pattern not in self._names:
            name, stated = f"Π{len(self._names)}", joint(self.model.facts).free
            slots = [sym(letter) for letter in _SLOTS if letter not in stated][: len(moving)]
            general = node("call", *slots, name=name) if moving else sym(name)
            self._names[pattern] = general
            self.meanings[name] = (
                sym(rf"\text{{{to_text(shown(atom))}}}") if moving else shown(atom)
            )
            if len(slots) == len(moving):
                self.facts += _known_of(atom, general)
        return self._names[pattern].with_args(moving)

    def _as_mean(self, term: Term) -> Term | None:
        """E[g(X, Y)], if the total is that of g against the joint mass of X and Y."""
        dummies, body = self.normaliser.opened(term)
        normal = self.normaliser.normal(body)
        if len(normal) != 1:
            return None
        ((factors, weight),) = normal.items()
        masses = [(atom, n) for atom, n in factors if atom.op == "mass"]
        if weight != 1 or [n for _, n in masses] != [1]:
            return None
        whole = masses[0][0]
        randoms = {x: self._random(x) for x in values_of(whole)}
        if (whole.name, whole.args[0].args) != (AMBIENT, ()) or None in randoms.values():
            return None
        pairs = [(randoms[x] or x, value) for x, value in values_of(whole).items()]
        values = {value.name: x for x, value in pairs if value in dummies}
        fixed = [(x, value) for x, value in pairs if value not in dummies]
        names = {dummy.name for dummy in dummies}
        if len(values) + len(fixed) < len(pairs) or values.keys() != names:
            return None
        if fixed and (self.model.space.densities or any(names & value.free for _, value in fixed)):
            return None
        rest = product(atom**n if n != 1 else atom for atom, n in factors if atom != whole)
        if any(
            self.model.space.is_random(part) and part.op != "variable"
            for part in _free(rest, fixed)
        ):
            return None  # it is a function of a variable that is given
        if any(p.op in _ATOMS and p.free & names for p in subterms(rest)):
            return None
        hits = [node("indicator", rel(x, "=", value)) for x, value in fixed]
        return node("expect", product([substitute(self._scalar(rest), values), *hits]))

    def _random(self, variable: Term) -> Term | None:
        """The random symbol or entry that the variable is."""
        if variable.op == "event" or any(arg.op == "span" for arg in variable.args):
            return None
        candidates = (
            written(Term("variable", variable.args, x)) for x in sorted(self.model.space.random)
        )
        return next((x for x in candidates if self.model.space.variable(x) == variable), None)

    def _make_atoms(self, parts: list[Term]) -> None:
        masses = [part for part in parts if part.op == "mass" and _is_of_events(part)]
        nulls = list(self.model.structure.impossible.values())
        letters = (p for event in nulls for p in subterms(event) if p.op == "event")
        events = {x for each in masses for x in values_of(each)} | {
            *map(self.model.space.variable, letters)
        }
        if len(events) > MOST_EVENTS or any(x.free & self._bound for x in events):
            return
        for picks in choices(*(((x,), ()) for x in sorted(events, key=repr))):
            atom = frozenset(x for pick in picks for x in pick)
            if not any(self._happens(event, atom) for event in nulls):
                name = f"Ω{len(self._atoms)}"
                self._atoms[atom] = sym(name)
                sides = (
                    written(x) if x in atom else node("complement", written(x)) for x in events
                )
                self.meanings[name] = node("prob", node("intersection", *sorted(sides, key=repr)))
        self.facts += [rel(weight, ">=", 0) for weight in self._atoms.values()]
        self.facts.append(rel(total(self._atoms.values()), ">", 0))

    def _happens(self, event: Term, atom: frozenset[Term]) -> bool:
        if event == IMPOSSIBLE or event.op == "event":
            return event.op == "event" and self.model.space.variable(event) in atom
        parts = (self._happens(arg, atom) for arg in event.args)
        return all(parts) if event.op == "intersection" else any(parts) ^ (event.op == "complement")


def _free(rest: Term, fixed: Iterable[tuple[Term, Term]]) -> Iterator[Term]:
    for term in (rest, *(value for _, value in fixed)):
        yield from (part for part in subterms(term) if part.op in ("sym", "index", "event"))


def _is_of_events(term: Term) -> bool:
    is_plain = (term.name, term.args[0].args) == (AMBIENT, ())
    return is_plain and all(x.op == "event" and v == ONE for x, v in values_of(term).items())


def _known_of(atom: Term, name: Term) -> list[Term]:
    if atom.op == "event":
        return [rel(name, "in", node("finite_set", 0, 1))]
    if not is_positive(atom):
        return []
    is_chance = atom.op == "mass" and _is_of_events(atom)
    return [rel(name, ">=", 0), *([rel(name, "<=", 1)] if is_chance else [])]


def _needed(term: Term, is_needed: bool = False) -> Iterator[Term]:
    """The factors of what is divided by, and of what has a logarithm: these cannot be 0."""
    if term.op in ("cases", "or"):
        return  # what one alternative divides by may be 0 in another
    if term.op in ("sym", "call") and is_needed:
        yield term
    passes_on = term.op in ("mul", "div", "prod", "prod_over") or (
        term.op == "pow" and term.args[1].op == "num" and term.args[1].value > 0
    )
    for place, arg in enumerate(term.args):
        starts = (term.op, place) == ("div", 1) or (
            term.op == "fn" and term.name in ("log", "logbase")
        )
        yield from _needed(arg, starts or (is_needed and passes_on))


def shown(term: Term) -> Term:
    """A lowered term in an author's notation."""
    if term.op == "unknown":
        return term.args[0]
    if term.op == "partial":
        whole = shown(term.args[0])
        for variable in map(written, term.args[1:]):
            whole = Term("derivative", (whole, variable, variable), style="partial")
        return whole
    if term.op == "mass" and _is_of_events(term):
        events = [written(x) for x in values_of(term)]
        return node("prob", events[0] if len(events) == 1 else node("intersection", *events))
    if term.op == "mass":
        pairs = (
            (x.args[0] if x.op == "event" else x, shown(v)) for x, v in values_of(term).items()
        )
        outcomes = joint(takes(x, value) for x, value in pairs)
        return Term("density", (outcomes, joint([]), *term.args[0].args), term.name)
    if is_total(term):
        body, dummy = term.args[:2]
        own = (p.args[0] for p in subterms(body) if p.op == "takes" and p.args[1] == dummy)
        letter = next((x for x in own if variable_of(sym(x.name)) == x), sym("x")).name.lower()
        while letter in body.free:
            letter += "'"
        return Term(
            "sum_over",
            (shown(substitute(body, {dummy.name: sym(letter)})), sym(letter), WHOLE_RANGE),
        )
    return term.with_args(map(shown, term.args)) if term.args else term
