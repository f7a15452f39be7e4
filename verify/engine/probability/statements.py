"""Claims and facts that speak of distributions, as claims and facts about numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Unclear
from verify.engine.probability import conditioning, joint, named
from verify.engine.probability.transformations import (
    Derived,
    Piece,
    Variables,
    order_statistics,
    sample_of,
)
from verify.engine.randomness import by_means, stated_law, unused
from verify.results import Code, Fact
from verify.sorts import is_bold
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ZERO,
    Term,
    conjuncts,
    contains,
    fn,
    member,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.distributions import law
from verify.terms.matrices import has_matrices
from verify.terms.probability.densities import as_densities, unread_density
from verify.terms.probability.model.ranges import is_over_own_range
from verify.terms.probability.nodes import is_probabilistic
from verify.terms.probability.randomness import is_capital, variables_in
from verify.terms.probability.variables import function_of_a_law
from verify.terms.text import to_text


def completed(claim: Term, facts: Sequence[Fact]) -> tuple[Term, Sequence[Fact]]:
    """Before definitions are unfolded: with what the names of laws and of their functions mean."""
    stated = [part for fact in facts for part in conjuncts(fact.term)]
    claim, needs = named.as_totals(claim, stated)
    implied = [Fact(x, origin="a parameter of a distribution") for x in needs if unknowns(x)]
    return _with_functions(_by_components(claim), stated), [*facts, *implied] if implied else facts


def _by_components(claim: Term) -> Term:
    """A step on densities that is linear in its gradients holds for each parameter alone."""
    gradients = [part for part in subterms(claim) if part.name == "nabla"]
    if not gradients or not contains(as_densities(claim), "density"):
        return claim
    plain = transform(claim, lambda p: Term(p.op, p.args, span=p.span) if p in gradients else p)

    def degree(term: Term) -> int:
        inner = [degree(arg) for arg in term.args]
        if term.op in ("mul", "div", "derivative"):
            return sum(inner) + (term in gradients)
        return max(inner, default=0) * (1 + (term.op in ("pow", "fn", "var", "cov")))

    is_scalar = not has_matrices(plain) and not any(map(is_bold, unknowns(claim)))
    return plain if is_scalar and degree(claim) == 1 else claim


def _with_functions(claim: Term, stated: Sequence[Term]) -> Term:
    if not any(part.name == "~" for part in stated):
        return claim
    subjects = {part.args[0].name for part in stated if part.name in ("~", "=")}
    drawn = {part.args[0].name for part in stated if part.name == "~"}
    if any(part.op == "call" and "|" in part.name for part in subterms(claim)):
        return claim  # they are the densities of a joint law

    def change(part: Term) -> Term:
        found = part.op == "call" and len(part.args) == 1 and function_of_a_law(part.name)
        if not found or part.name in subjects or found[1].name not in subjects:
            return part
        is_random = any(x.name in drawn or is_capital(x.name) for x in variables_in(part.args[0]))
        if is_random and found[0] in "FM":
            return part  # F(X) is not P(X ≤ X)
        return meaning_of(*found, part.args[0])

    return transform(claim, change)


def meaning_of(letter: str, variable: Term, point: Term) -> Term:
    if letter == "F":
        return node("prob", rel(variable, "<=", point))
    if letter == "M":
        return node("expect", fn("exp", point * variable))
    return node("density_at", variable, point)


def lowered(found: Lowered, stated: Sequence[Term] = ()) -> Lowered:
    """After definitions are unfolded: with the densities that the stated laws give."""
    laws = [fact for fact in found.facts if fact.name == "~"]
    samples = (sample_of(x, stated) for x in order_statistics(found.claim) if laws)
    # What is said of a size or a rank is not at hand unless the claim has its letter.
    if any(x.free - found.claim.free for sample in samples if sample for x in sample[2:]):
        found = found.doubting("the size of the sample is not stated")
    if name := unread_density(found.claim, found.facts):
        found = found.doubting(f"{name} may be a density")
    if any(map(is_over_own_range, subterms(found.claim))) and not is_probabilistic(
        as_densities(found.claim)
    ):
        found = found.doubting("the range of a variable would be tried as any set")
    for fact in (fact for fact in laws if fact.args[1].op == "joint_distribution"):
        found = joint.marginally(found, fact)
    if found.claim.op == "rel" and found.claim.name == "~":
        return _same_density(found, stated)
    found = _with_entropies(conditioning.resolved(found)) if laws else found
    calls = list(dict.fromkeys(p for p in subterms(found.claim) if p.op == "density_at"))
    for call in calls:
        found = _with_density(found, call, calls, stated)
    if order_statistics(found.claim) and (variables := Variables(found.facts, stated)).laws:
        return found._replace(claim=transform(found.claim, lambda x: _of_an_order(x, variables)))
    return found


def _same_density(found: Lowered, stated: Sequence[Term]) -> Lowered:
    """Both densities have total 1, so it is enough that they agree on the support of one."""
    (subject, distribution), variables = found.claim.args, Variables(found.facts, stated)
    if distribution.op != "distribution" or is_probabilistic(subject):
        raise Unclear("this kind of distribution is not checked", Code.UNSUPPORTED)
    if variables.inside(distribution):
        raise Unclear("a parameter of the distribution is random", Code.UNSUPPORTED)
    if lawless := [x for x in _lawless(subject, variables) if is_capital(x.name)]:
        raise Unclear(f"{to_text(lawless[0])} may be random too")
    z = unused("z", found.claim, *found.facts)
    target = law(distribution, z)
    is_bounded = target.high != INFINITY and target.low != -INFINITY
    if is_bounded and not variables.holds(has_room := rel(target.low, "<=", target.high)):
        raise Unclear(f"it needs {to_text(has_room)}", Code.MISSING_FACT)
    variables = variables.assuming(target.support(z))
    derived = variables.derived(subject, z)
    if derived.discrete != target.discrete:
        raise Unclear("one distribution is discrete and the other is not", Code.UNSUPPORTED)
    _refuse_degenerate(derived, found.claim, target.conditions, variables)
    claim = rel(variables.density(derived), "=", target.density)
    found = Lowered(claim, tuple(_on_parameters(variables)), found.doubt)
    return found.doubting(next(_doubts(subject, distribution, variables), ""))


def _refuse_degenerate(
    derived: Derived, claim: Term, conditions: Sequence[Term], variables: Variables
) -> None:
    """The density of aX divides by a, which the author did not: at a = 0 the law is another."""
    own = (x for x in _divisors(claim) if not variables.inside(x))
    meant = [*_on_parameters(variables), *conditions, *(rel(x, "!=", 0) for x in own)]
    counts = (member(sym(name), "N0") for name in sorted(_counts(claim)))
    known = Variables([*meant, *counts])
    parts = (part for piece in derived.pieces for part in (piece.formula, *piece.conditions))
    parameters = unknowns(node("and", claim, *(each for _, each in variables.laws)))
    for divisor in dict.fromkeys(x for part in parts for x in _divisors(part)):
        if divisor.free and divisor.free <= parameters and not known.holds(rel(divisor, "!=", 0)):
            raise Unclear(f"it needs {to_text(rel(divisor, '!=', 0))}", Code.MISSING_FACT)


def _divisors(term: Term) -> Iterator[Term]:
    """The factors of all that it divides by."""
    for part in subterms(term):
        if part.op == "div":
            yield from _factors(part.args[1])


def _factors(term: Term) -> list[Term]:
    """What must not vanish for a divisor to be finite and other than 0."""
    if term.op in ("mul", "neg") or (term.op == "fn" and term.name in ("abs", "sqrt", "gamma")):
        return [x for arg in term.args for x in _factors(arg)]
    return _factors(term.args[0]) if term.op in ("div", "pow") else [term]


def _on_parameters(variables: Variables) -> Iterator[Term]:
    yield from (fact for fact in variables.facts if not variables.inside(fact))
    for subject, distribution in variables.laws:
        yield from (x for x in law(distribution, subject).conditions if unknowns(x))


def _counts(subject: Term) -> set[str]:
    return {x for part in subterms(subject) if part.op == "sum" for x in part.args[3].free}


def _lawless(subject: Term, variables: Variables) -> list[Term]:
    """Its symbols that have no law, and that are no count and no parameter of a stated law."""
    parameters = unknowns(node("and", *(each for _, each in variables.laws)))
    names = unknowns(subject) - parameters - _counts(subject)
    return [x for x in variables_in(subject) if x.name in names and not variables.inside(x)]


def _doubts(subject: Term, distribution: Term, variables: Variables) -> Iterator[str]:
    for x in _lawless(subject, variables):
        if x.name not in unknowns(distribution):
            yield f"{to_text(x)} may be random too"
    is_exact = all(each.name == "normal" for _, each in variables.laws)
    if distribution.name == "normal" and _counts(subject) and not is_exact:
        yield "it may be meant for a large sample only"


def _with_entropies(found: Lowered) -> Lowered:
    """H(X) under a stated law. So is h(X), where nothing else in the claim is random."""
    claim, variables = found.claim, Variables(found.facts)
    bases = [part.args[1] for part in subterms(claim) if part.name == "logbase"]
    changes = {}
    for part in subterms(claim):
        is_named = part.op == "entropy" or (part.op == "call" and part.name in ("h", "H"))
        if is_named and len(part.args) == 1 and part.args[0].op == "sym":
            if distribution := stated_law(part.args[0], found.facts):
                own = law(distribution, unused("x", claim, distribution))
                surprise = (
                    -fn("logbase", own.density, bases[0]) if bases else -fn("log", own.density)
                )
                changes[part] = own.mean_of(surprise)
    is_averaged = any(p.op in MOMENTS and {*subterms(p)} & {*changes} for p in subterms(claim))
    if not changes or is_averaged or variables.inside(explicit := replaced(claim, changes)):
        return found
    has_base = bases or any(part.name == "log" for part in subterms(claim))
    return found._replace(claim=explicit).doubting("" if has_base else "the entropy may be in bits")


def _with_density(
    found: Lowered, call: Term, calls: Sequence[Term], stated: Sequence[Term]
) -> Lowered:
    """A formula for a density is meant on the support, unless the claim speaks of both."""
    subject, point = call.args
    z = unused("z", found.claim, *found.facts)
    derived = Variables(found.facts, stated).derived(subject, z)
    pieces = [
        Piece(
            substitute(formula, {z.name: point}),
            tuple(substitute(x, {z.name: point}) for x in needs),
        )
        for formula, needs in derived.pieces
    ]
    support = []
    is_free = point.op == "sym" and point.name in found.claim.free
    if is_free and ZERO not in found.claim.args and not contains(found.claim, "cases"):
        support = [x for x in pieces[0].conditions if all(x in each.conditions for each in pieces)]
    is_compared = any(x != call and x.args[0] == subject and x.free & point.free for x in calls)
    if support and is_compared and not derived.discrete:
        # f(x) = f(|x|) is no formula for f, though a recurrence for masses is.
        support, found = [], found.doubting("it may be meant on the support only")
    assumed = []

    def explicit(term: Term, bound: frozenset[str]) -> Term:
        if term != call:
            inside = bound | (_ranging(term) & point.free)
            return term.with_args(
                explicit(arg, bound if place else inside) for place, arg in enumerate(term.args)
            )
        # What is known of a free letter says nothing of a bound one.
        own = [] if bound else support
        assumed.extend(own)
        facts = [fact for fact in found.facts if fact.free.isdisjoint(bound)]
        return Variables([*facts, *own], stated).density(derived._replace(pieces=pieces))

    claim = explicit(found.claim, frozenset())
    return Lowered(claim, (*found.facts, *dict.fromkeys(assumed)), found.doubt)


def _ranging(term: Term) -> set[str]:
    """The letter that it binds, unless its body is taken at that very letter, as in f'(x)."""
    is_local = term.op in ("derivative", "antiderivative") and term.args[1] in term.args[2:]
    return {term.args[1].name} if term.op in BINDERS and not is_local else set()


def _of_an_order(moment: Term, variables: Variables) -> Term:
    """A moment in which only one order statistic is random, as an integral."""
    if moment.op not in MOMENTS or is_probabilistic(moment):
        return moment
    z = unused("z", moment, *variables.facts)
    for statistic in order_statistics(moment)[:1]:
        rest = replaced(moment, {statistic: z})
        is_alone = not any(variables.inside(x) or is_capital(x.name) for x in variables_in(rest))
        if is_alone and (own := variables.ordered(statistic, z)):
            return by_means(rest, own.mean_of)
    return moment
