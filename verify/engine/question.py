"""A claim made ready to decide: its definitions unfolded, and only the facts that bear on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.engine import analysis, dependence, doubts, dropped, names, randomness, ranges
from verify.engine.averaging import RandomLetters, captured
from verify.engine.definitions import Definitions, Unclear, names_in
from verify.engine.matrices import laws as vector_laws
from verify.engine.matrices.elements import with_gradients
from verify.engine.matrices.randomness import random_vectors
from verify.engine.probability import statements
from verify.engine.sorting import with_sorts
from verify.engine.withholding import Sourced, usable, within_their_ranges
from verify.proof import Theorem, by_derivatives, prove
from verify.proof.statements import (
    is_general_in,
    is_widened,
    on_an_open_range,
    random_names,
    variable_of_integration,
)
from verify.results import MOST_FACTS, Code, Fact
from verify.sorts import Sorted, complex_entries, constant_matrices, is_declaration, whole_names
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    Term,
    as_limit,
    conjuncts,
    contains,
    has_a_constant,
    node,
    rel,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.analysis.nodes import functions_in
from verify.terms.complexes import OPS, complex_names, declared_unit, mentions_complex
from verify.terms.distributions import law
from verify.terms.matrices import has_matrices
from verify.terms.probability.densities import as_functions, variables_named
from verify.terms.probability.randomness import possibly_random_counts, random_variables
from verify.terms.probability.variables import with_variables
from verify.terms.text import to_text
from verify.terms.walk import subject_names


@dataclass(frozen=True)
class Question:
    written: Term
    claim: Term
    facts: tuple[Term, ...]
    sources: tuple[Fact, ...]
    definitions: Definitions
    random: tuple[Term, ...] = ()
    doubt: str = ""  # why a counterexample would not be believed
    held_fixed: tuple[Term, ...] = ()  # what a proof takes for granted of symbols that may move
    fixed_counts: tuple[Term, ...] = ()  # numbers of terms that are taken not to be random
    conditions: tuple[Term, ...] = ()  # those of `facts` that the notation needs, and nobody stated
    origins: tuple[tuple[Term, Fact], ...] = ()  # each of `facts` that one of `sources` gave
    omits_moments: bool = False  # whose given values may rule out a counterexample
    meanings: tuple[tuple[str, Term], ...] = ()  # of the functions that were made up

    def shown(self, condition: Term) -> Term:
        """In the author's notation."""
        meant = dict(self.meanings)
        return transform(condition, lambda p: meant.get(p.name, p) if p.op == "call" else p)

    def needed(self, theorem: Theorem) -> tuple[Fact, ...]:
        """The facts, as stated, behind the claim's definitions and the theorem's hypotheses."""
        spare = set(self.facts).difference(theorem.hypotheses)
        used = [fact for part, fact in self.origins if part not in spare]
        return tuple(dict.fromkeys([*self.definitions.used, *self.definitions.behind(used), *used]))

    sorts: Sorted | None = None
    knows_laws: bool = True  # or else its densities are any functions

    def without_laws(self) -> Question:
        claim, *facts = map(as_functions, (self.claim, *self.facts))
        return replace(self, claim=claim, facts=tuple(facts), knows_laws=False)

    def given(self, conditions: Sequence[Term]) -> Question:
        return replace(self, facts=(*self.facts, *conditions))

    def unfolded(self, edited: Term) -> Term:
        """Another claim on the same symbols, made ready as this one was."""
        completed, _ = analysis.completed(edited, self.sources)
        completed, _ = statements.completed(completed, self.sources)
        stated = [part for part, _ in self.origins]
        plain = statements.lowered(
            analysis.lowered(completed, self.definitions.peek(completed), stated), stated
        )
        claim, _ = randomness.with_laws(plain.claim, plain.facts)
        claim = claim if self.knows_laws else as_functions(claim)
        is_complex = self.sorts and self.sorts.is_complex
        return with_sorts(claim, stated, self.definitions).claim if is_complex else claim

    @property
    def premises(self) -> list[Term]:
        return [self.claim.args[0]] if self.claim.op in ("implies", "iff") else []

    @property
    def evaluable(self) -> Term:
        return randomness.under_laws(self.claim, self.facts, frozenset(v.name for v in self.random))


def prepare(
    written: Term, facts: Sequence[Fact], *, follow_binders: bool = True, all_moments: bool = False
) -> Question:
    if len(facts) > MOST_FACTS:
        raise Unclear(f"the facts that bear on it are past the limit of {MOST_FACTS}", Code.LIMIT)
    definitions = Definitions(follow_binders=follow_binders)
    completed, facts = analysis.completed(written, facts)
    completed, facts = statements.completed(completed, facts)
    parts = [(part, fact) for fact in facts for part in conjuncts(fact.term)]
    as_stated = [part for part, _ in parts]
    parts = [(ranges.as_range(part, completed, as_stated), fact) for part, fact in parts]
    relevant, unusable = usable(completed, _relevant(completed, parts), parts)
    definitions.complexes = _complex_letters(completed, as_stated)
    definitions.random = _random_letters(completed, [part for part, _ in relevant])
    definitions.premises = [*conjuncts(completed.args[0])] if completed.op == "implies" else []
    definitions.constants = constant_matrices([written, *(part for part, _ in relevant)])
    reached = {part for part, _ in relevant}
    on_letters = [p for p, _ in parts if p.op in ("rel", "or") and _is_on_plain_letters(p)]
    on_symbols = (p for p, _ in parts if p in on_letters or (p.op == "rel" and _gives_a_range(p)))
    definitions.index_ranges = [p for p in on_symbols if p not in reached]
    others, about_moments = _adopt(definitions, relevant, on_letters)
    claim = _with_limits(definitions.unfold(completed))
    if (named := _with_antiderivatives_named(written, claim, facts)) is not None:
        return named
    # A value given for E[X] is gone from the claim, but may still conflict with the law of X.
    stated = node("and", claim, *(p for p, fact in about_moments if fact in definitions.used))
    unfolded = _unfolded(definitions, claim, others)
    plain_facts = [part for part, _ in unfolded]
    moments = [(_inside_only(definitions, part), fact) for part, fact in about_moments]
    at_hand = moments if all_moments else _bearing_on(claim, others, moments)
    kept = _relevant(stated, [*unfolded, *at_hand], also_closed=True)
    symbols = unknowns(node("and", claim, *(part for part, _ in kept if part.name == "=")))
    omits_moments = (
        len(at_hand) < len(moments)
        and any(symbols & unknowns(part) for part, _ in moments)
        and dropped.may_confine(claim, [part for part, _ in moments], plain_facts)
    )
    kept, out_of_range = _for_antiderivatives(claim, kept)
    kept, excluded = within_their_ranges(claim, kept, on_letters)
    missed = definitions.missed([claim, *(part for part, _ in kept)])
    kept += [
        (rel(d.head, "=", definitions.peek(d.body)), d.fact) for d in missed if not d.head.free
    ]
    within = [*(part for part, _ in kept), *definitions.conditions]
    if element := definitions.random.moved_in_a_mean(node("and", claim, *within)):
        raise Unclear(f"{to_text(element)} varies, and may also be random in a mean")
    plain = analysis.lowered(completed, with_gradients(claim), within)
    conditions = (*definitions.conditions, *plain.conditions)
    meanings = plain.meanings
    plain = statements.lowered(vector_laws.lowered(plain, definitions), as_stated)
    wholes = _complex_wholes([plain.claim, *plain.facts], as_stated)
    sorts = with_sorts(*randomness.with_laws(plain.claim, [*plain.facts, *wholes]), definitions)
    if sorts.has_matrices and (called := dependence.with_functions(plain.claim)) != plain.claim:
        declared = dependence.declarations(called, plain.facts)
        sorts = with_sorts(called, [*plain.facts, *declared], definitions)
    terms, random = _with_randomness(sorts.claim, list(sorts.facts))
    _refuse_random_indices(sorts.claim, terms, random)
    _refuse_fixed_entries(sorts.claim, as_stated, random)
    if letter := captured(node("and", sorts.claim, *terms), definitions.random.certain, random):
        raise Unclear(f"{to_text(letter)} is a bound variable, and may also be random in a mean")
    # What may depend on what is read from derivatives as they are written.
    claim = plain.claim if sorts.has_matrices else sorts.claim
    premises = conjuncts(claim.args[0]) if claim.op in ("implies", "iff") else []
    given = [*(part for part, _ in relevant), *premises]
    names.refuse_hidden(claim, given, sorts.claim, random)
    spelled = [part for part, fact in relevant if fact in definitions.used_under_binders]
    names.refuse_inverse_entries(claim, given)
    ties = dependence.ties(claim, given)
    estimates = dependence.estimates(claim, given, random)
    counts = possibly_random_counts(claim, [part for part, _ in kept], random)
    spelled_out = dependence.with_functions(claim)
    not_imposed = [
        *(part for part, _ in parts if part not in reached),
        *(part for part, fact in unfolded if (part, fact) not in kept),
        *(definition.head for definition in definitions),
    ]
    return Question(
        written,
        sorts.claim if sorts.has_matrices else spelled_out,
        terms,
        tuple(dict.fromkeys([*definitions.used, *(fact for _, fact in kept)])),
        definitions,
        random,
        doubt=unusable
        or out_of_range
        or excluded
        or plain.doubt
        or sorts.doubt
        or next(doubts.of_independence(within), "")
        or next(doubts.of_notation(completed, sorts.claim), "")
        or next(doubts.unused_wholes(sorts.claim, given, as_stated), "")
        or next(doubts.unused_entries([sorts.claim, *sorts.facts], not_imposed), "")
        or next(doubts.about(claim, facts, ties, missed, [*random, *estimates]), "")
        or dropped.tied_values(symbols, definitions, plain_facts),
        held_fixed=(
            *dependence.held_fixed(spelled_out, ties, given, spelled),
            *(rel(node("var", each), "=", 0) for each in estimates),
        ),
        conditions=conditions,
        fixed_counts=tuple(counts),
        origins=tuple(kept),
        omits_moments=omits_moments,
        meanings=meanings,
        sorts=sorts,
    )


def _complex_letters(claim: Term, facts: Sequence[Term]) -> frozenset[str]:
    units = {unit.name for unit in map(declared_unit, facts) if unit}
    marked = (p for term in (claim, *facts) for p in subterms(term) if p.op in OPS)
    return complex_names(facts) | units | {x.name for p in marked for x in p.args if x.op == "sym"}


def _complex_wholes(terms: Sequence[Term], stated: Sequence[Term]) -> list[Term]:
    """What is declared of a complex x, where these terms have x₁, which shares no name with it."""
    declared = [fact for fact in stated if is_declaration(fact) and fact.args]
    wholes = {f.args[0] for f in declared if f not in terms and complex_entries(terms, [f])}
    return [fact for fact in declared if fact.args[0] in wholes and fact not in terms]


def _random_letters(claim: Term, facts: list[Term]) -> RandomLetters:
    if not any(contains(fact, *MOMENTS) for fact in facts):
        declared = random_names(facts)
        return RandomLetters(declared, declared)
    try:
        is_on_matrices = with_sorts(claim, facts, Definitions()).has_matrices
    except Unclear:  # The sorts may fit once the definitions are unfolded.
        is_on_matrices = False
    return RandomLetters.of(claim, facts, has_matrices=is_on_matrices)


def _is_on_plain_letters(fact: Term) -> bool:
    return fact.name != "~" and not contains(fact, "index", "call", *MOMENTS)


def _refuse_random_indices(claim: Term, facts: Sequence[Term], random: Sequence[Term]) -> None:
    """The N of X_N may be a function of the X_i, unless it is stated to be independent of them."""
    moments = (part for part in subterms(claim) if part.op in MOMENTS)
    groups = [unknowns(fact) for fact in facts if fact.op.startswith("independent")]
    letters = {each.name for each in random}
    for element in (p for moment in moments for p in subterms(moment) if p.op == "index"):
        for name in sorted(element.free & claim.free):
            if name in letters and not any({name, element.name} <= group for group in groups):
                raise Unclear(f"the index of {to_text(element)} may depend on its family")


def _refuse_fixed_entries(claim: Term, stated: Sequence[Term], random: Sequence[Term]) -> None:
    """An entry x₂ of a random vector x is a name of its own, and yet no constant."""
    arrays = {f.args[0].name for f in stated if f.name == "in" and f.args[1].op == "matrices"}
    drawn, settled = random_names(stated), arrays | {each.name for each in random}
    moments = (part for part in subterms(claim) if part.op in MOMENTS)
    for entry in (p for moment in moments for p in subterms(moment) if p.op in ("sym", "index")):
        if entry.name not in settled and (letter := names.whole_of(entry)):
            if drawn.intersection(whole_names(letter, 1)) - ({letter} - arrays):
                raise Unclear(f"{to_text(entry)} may be an entry of a random vector")


def _for_antiderivatives(claim: Term, facts: Sourced) -> tuple[Sourced, str]:
    """The facts that hold inside the range of integration, and why another may be missed."""
    if (x := variable_of_integration(claim)) is None:
        return facts, ""
    widened = is_widened((part for part, _ in facts), x)
    kept = [(each, f) for part, f in facts for each in on_an_open_range(part, x, widened=widened)]
    is_missed = widened and any(is_general_in(part, x) for part, _ in facts)
    return kept, f"what is given holds only for some values of {to_text(x)}" if is_missed else ""


def _with_antiderivatives_named(
    written: Term, unfolded: Term, facts: Sequence[Fact]
) -> Question | None:
    """A name stands for one antiderivative, so F + 1 = F fails, unless a `+ C` takes up the 1."""
    derivatives = by_derivatives(unfolded)
    if (
        derivatives == unfolded
        or contains(written, "antiderivative")
        or has_a_constant(unfolded.args[1])
    ):
        return None
    others = [fact for fact in facts if not contains(fact.term, "antiderivative")]
    gap, x = written.args[0] - written.args[1], derivatives.args[0].args[1]
    is_level = prepare(rel(node("derivative", gap, x, x), "=", 0), others)
    if not isinstance(prove(is_level.claim, is_level.facts), Theorem):
        return None
    return replace(prepare(written, others), doubt="the constant of integration matters here")


def _adopt(
    definitions: Definitions, facts: Sourced, on_letters: Sequence[Term]
) -> tuple[Sourced, Sourced]:
    """Returns the facts that are no definitions, and the definitions of moments."""
    bounds = [part for part, _ in facts if part.name != "=" and part.free == unknowns(part)]
    restricted = frozenset().union(*(part.free for part in bounds))
    definitions.ranges = [part for part, _ in facts if _gives_a_range(part)]
    equations = {part for part in (*on_letters, *(p for p, _ in facts)) if part.name == "="}
    plain = [part for part, _ in facts if part.name == "=" and part in on_letters]
    definitions.ranges += ranges.named_ranges(definitions.ranges, plain)
    subjects = (left if unknowns(left) else right for left, right in (e.args for e in equations))
    valued = Counter(x for x in subjects if x.op == "sym")
    others, about_moments = [], []
    fixed = {part: _fixed_letters(part, valued) for part, _ in facts if part.name == "="}
    for part, fact in sorted(facts, key=lambda each: bool(fixed.get(each[0]))):  # values first
        is_equation = part.op == "rel" and part.name == "=" and not declared_unit(part)
        ties = tuple(tie for tie in bounds if len(tie.free & part.free - names_in(part)) > 1)
        head = definitions.adopt(part, fact, restricted, ties, fixed[part]) if is_equation else None
        if head is None:
            others.append((part, fact))
        elif head.op in MOMENTS:
            about_moments.append((part, fact))
    general = [(part, fact) for part, fact in others if part.op == "rel" and part.name != "~"]
    for part, fact in general:
        others += [(each, fact) for each in definitions.instances(part, restricted, on_letters)]
    return others, about_moments


def _fixed_letters(equation: Term, valued: Counter[Term]) -> frozenset[str]:
    """Beside x = 2, f(x) = 4 and f(x) = g(x) speak of one point. f(x) = x² is still a formula."""
    if valued[equation.args[0]] == 1 or equation.style == ":=":
        return frozenset()  # z = f(x) only defines z.
    for head, body in (equation.args, equation.args[::-1]):
        points = _points_of(head)
        letters = frozenset(x.name for x in points if x in valued)
        is_alike = _points_of(body) == points and functions_in(body) != functions_in(head)
        if letters and (letters.isdisjoint(body.free) or is_alike):
            return letters
    return frozenset()


def _points_of(term: Term) -> tuple[Term, ...]:
    """Where a function, a family or a derivative is taken."""
    if term.op == "derivative":
        return term.args[2:] if _points_of(term.args[0]) else ()
    return term.args if term.op in ("call", "index") else ()


def _gives_a_range(fact: Term) -> bool:
    """An equation that names nothing does, as sin πx = 0."""
    if fact.name != "=":
        return _is_on_symbols(fact)
    is_plain = fact.free == unknowns(fact) and not contains(fact, *MOMENTS, *BINDERS)
    return is_plain and not declared_unit(fact) and all(side.op != "sym" for side in fact.args)


def _is_on_symbols(fact: Term) -> bool:
    """As x > g(0) is, and g(x) > 0 is not."""
    if fact.free == unknowns(fact):
        return True
    applied = (part for part in subterms(fact) if part.op in ("call", "index"))
    return bool(fact.free) and not any(part.free for part in applied)


def _unfolded(definitions: Definitions, claim: Term, others: Sourced) -> Sourced:
    stated = [(definitions.peek(part), fact) for part, fact in others]
    # Among complex numbers, w = log z does not say that z > 0.
    is_complex = mentions_complex(claim) or any(
        mentions_complex(p) or declared_unit(p) for p, _ in stated
    )
    return [
        *stated,
        *(need for need in definitions.requirements() if need[0].name == "!=" or not is_complex),
    ]


def _bearing_on(claim: Term, others: Sourced, moments: Sourced) -> Sourced:
    """E[X] = μ still matters inside E[(X - μ)²], and Var(X) = v says that v ≥ 0."""
    has_law = {part.args[0].name for part, _ in others if part.name == "~"}
    return [
        (part, fact)
        for part, fact in moments
        if contains(claim, *MOMENTS) or has_law & unknowns(part) or _limits_a_symbol(part)
    ]


def _with_randomness(claim: Term, facts: list[Term]) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The facts, with what their distributions require and what is random; and the latter."""
    laws = [f.args[1] for f in facts if f.name == "~" and f.args[1].op == "distribution"]
    facts = [*facts, *(c for each in laws for c in _requirements(each))]
    if not any(contains(term, *MOMENTS) for term in (claim, *facts)):
        return tuple(facts), ()
    find = random_vectors if has_matrices(claim) else random_variables
    if (random := find(claim, facts)) is None:
        raise Unclear("it is not clear which symbol is random")
    return (*facts, node("random", *random)), tuple(random)


def _requirements(distribution: Term) -> Sequence[Term]:
    if not has_matrices(distribution):
        return law(distribution, sym("x")).conditions
    spread = distribution.args[1]
    return [node("property", spread, name="positive_semidefinite")] if spread.op == "array" else []


def _limits_a_symbol(equation: Term) -> bool:
    moment, other = sorted(equation.args, key=lambda side: side.op not in MOMENTS)
    return other.op == "sym" and (moment.op != "expect" or bool(moment.args[0].args))


def _with_limits(term: Term) -> Term:
    """1/∞ and e^(-∞) are how authors write a limit."""
    if term.op in BINDERS or term.op == "interval":
        return term
    parts = list(subterms(term))
    if not any(part.name == "inf" for part in parts):
        return term
    is_whole = term.op in ("div", "pow", "fn") and parts.count(INFINITY) == 1
    if is_whole and not any(part.op in BINDERS for part in parts):
        return as_limit(term)
    return term.with_args(map(_with_limits, term.args))


def _inside_only(definitions: Definitions, equation: Term) -> Term:
    return equation.with_args(
        side.with_args(map(definitions.peek, side.args))
        if side.op in MOMENTS
        else definitions.peek(side)
        for side in equation.args
    )


def _relevant(claim: Term, facts: Sourced, *, also_closed: bool = False) -> Sourced:
    """The facts that share a name with the claim, or with another such fact."""
    reached = with_variables(subject_names(claim)) | variables_named(claim)
    subjects = [names_in(part) for part, _ in facts]
    chosen = [also_closed and not about for about in subjects]
    grew = True
    while grew:
        grew = False
        for place, about in enumerate(subjects):
            if not chosen[place] and not reached.isdisjoint(about):
                chosen[place] = grew = True
                reached |= about
                if len(letters := facts[place][0].free - about) > 1:
                    reached |= letters  # i ≠ j says which entries a fact on a_ij speaks of
    return [fact for fact, is_chosen in zip(facts, chosen, strict=True) if is_chosen]
