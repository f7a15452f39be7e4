"""From a proof, a counterexample or neither, to a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.engine import conditions, rounding, verdicts
from verify.engine.definitions import Unclear
from verify.engine.options import Options
from verify.engine.question import Question, prepare
from verify.engine.verdicts import unchecked
from verify.numeric import Agreement, NoValue, Outcome, examine, quick_counterexample, satisfiable
from verify.numeric.search.proportion import constant_ratio, likely_variables, shared_unknowns
from verify.proof import WORK, NoProof, Proof, in_closed_form, prove
from verify.results import Counterexample, Fact, Judgement, Verdict
from verify.results.wording import describe
from verify.terms import MOMENTS, Term, subterms, transform
from verify.terms.text import to_text

BRIEF = 600  # counted steps, for a proof that is not expected
_DEFAULTS = Options()


def judge(claim: Term, facts: Sequence[Fact] = (), options: Options = _DEFAULTS) -> Judgement:
    """Decide one relation or implication under the facts."""
    try:
        question = prepare(claim, facts)
        judgement = _decide(question, options)
        has_other_reading = question.definitions.met_choice and not options.strict
        if judgement.verdict is Verdict.REFUTED and has_other_reading:
            other = _decide(prepare(claim, facts, follow_binders=False), options)
            if other.verdict is not Verdict.REFUTED:
                return unchecked("it holds only if a defined symbol is held fixed under a binder")
        return judgement
    except Unclear as unclear:
        return unchecked(str(unclear))
    except RecursionError:
        return unchecked("it is nested too deeply")


def _decide(question: Question, options: Options) -> Judgement:
    if question.claim.name == "propto":
        return _proportion(question, options)
    if any(part.op == "rel" and part.name == "approx" for part in subterms(question.claim)):
        return _approximation(question, options)
    # Two points cost less than a failed proof, except in mpmath.
    found: Outcome | None = None
    if options.arithmetic == "arb":
        found = quick_counterexample(question.evaluable, question.facts)
    if found is None:
        # A charitable reading may still lack a condition, so the long search comes last.
        work = WORK if options.strict else 2 * BRIEF
        result = prove(question.claim, question.facts, options.lemmas, work)
    elif options.strict or options.quick:
        result = NoProof(())
    else:
        result = prove(question.claim, question.facts, options.lemmas, BRIEF)  # for its wishes
    if isinstance(result, Proof):
        return _cross_checked(question, result, [], options)
    if options.quick:
        return unchecked("no proof was found")
    if options.strict:
        found = found or _examined(question, options)
        if isinstance(found, Counterexample):
            return _refuted(question, found, options)
    return _without_proof(question, result, found, options)


def _without_proof(
    question: Question, failure: NoProof, found: Outcome | None, options: Options
) -> Judgement:
    granted, proof = conditions.search(question, failure, options)
    if proof:
        return _cross_checked(question, proof, granted, options)
    # The author may have meant these conditions, so a counterexample must meet them too.
    if options.strict or not granted:
        found, granted = found or _examined(question, options), []
    else:
        fails_without, found = found is not None, _examined(question.given(granted), options)
        if isinstance(found, Agreement) and not fails_without:
            if isinstance(anywhere := _examined(question, options), Agreement):
                found, granted = anywhere, []
    if isinstance(found, Counterexample):
        return _refuted(question, found, options, granted)
    if isinstance(found, NoValue):
        if not _can_hold(question):
            return _vacuous(question)
        return unchecked(f"no proof was found, and {found.reason}")
    if not options.strict:
        result = prove(question.claim, (*question.facts, *granted), options.lemmas)
        if isinstance(result, Proof) and conditions.are_plain(question, granted):
            granted, result = conditions.fewest(question, granted, result, options)
            return _cross_checked(question, result, granted, options)
    if question.held_fixed:
        return unchecked(f"no proof was found, and {question.doubt}")
    if question.claim.name == "=":
        unequal = Term("rel", question.claim.args, "!=")
        if isinstance(prove(unequal, (*question.facts, *granted), work=BRIEF), Proof):
            return unchecked("the sides are never equal, though too close to tell apart by value")
    return verdicts.numeric(question, found, granted)


def _examined(question: Question, options: Options, *, thorough: bool = True) -> Outcome:
    outcome = partial(
        examine, digits=options.digits, thorough=thorough, arithmetic=options.arithmetic
    )
    found = outcome(question.evaluable, question.facts)
    if thorough and isinstance(found, NoValue) and question.claim.op == "rel":
        # An integral that is too hard to evaluate may still have a proved value.
        if worked_out := in_closed_form(question.claim, question.facts):
            closed, conditions_met = worked_out
            exact = outcome(closed, (*question.facts, *conditions_met))
            return exact if isinstance(exact, Counterexample) else found
    return found


def _cross_checked(
    question: Question, proof: Proof, granted: list[Term], options: Options
) -> Judgement:
    # Points are drawn where data under a logarithm or root make sense, which chance seldom finds.
    ranges = [each for each in proof.domain if each.args[0].op == "index" and not each.args[1].free]
    found = _examined(question.given([*granted, *ranges]), options, thorough=False)
    if isinstance(found, Counterexample) and proof.assumed:
        return unchecked(
            "it holds only where the sums and integrals of its unknown functions converge"
        )
    if isinstance(found, Counterexample):
        return unchecked(
            "a proof was found, but the cross-check disagrees, which is a fault in stepcheck "
            f"or in a lemma of yours ({describe(found)})"
        )
    if isinstance(found, NoValue) and not _can_hold(question.given(granted)):
        return _vacuous(question)
    if isinstance(found, NoValue) and proof.domain:
        nowhere = _examined(question.given(granted), options)  # a side may be real nowhere
        if isinstance(nowhere, Counterexample):
            return _refuted(question, nowhere, options, granted)
    check = found if isinstance(found, Agreement) else None
    return verdicts.proved(question, proof, granted, check, options.lemmas)


def _vacuous(question: Question) -> Judgement:
    if question.premises and _can_hold(replace(question, claim=question.claim.args[1])):
        return unchecked("no solution of the premise was found, and without one it proves nothing")
    return unchecked("the facts seem to contradict each other, and then they prove nothing")


def _can_hold(question: Question) -> bool:
    """Facts on unknown functions and moments cannot be searched, so they are left out."""
    searchable = [
        fact
        for fact in (*question.facts, *question.premises)
        if fact.op in ("rel", "and", "or")
        and not any(p.op in ("call", "sum_over", "distribution", *MOMENTS) for p in subterms(fact))
    ]
    return not searchable or satisfiable(searchable)


def _refuted(
    question: Question, example: Counterexample, options: Options, granted: Sequence[Term] = ()
) -> Judgement:
    if explained := rounding.judge_figures(question.given(granted), options):
        return explained
    if question.doubt:
        return unchecked(f"no proof was found, and {question.doubt}")
    fix = None
    if options.fixes:
        from verify.engine.fixes import suggest_fix

        facts, unfold = (*question.facts, *granted), question.definitions.peek

        def proves(claim: Term) -> bool:
            result = prove(unfold(claim), facts, options.lemmas, conditions.WORK)
            return isinstance(result, Proof) and not result.assumed

        with suppress(Unclear):  # an edit may make nonsense of a definition
            fix = suggest_fix(question.written, example, unfold, proves, facts)
    return verdicts.refuted(question, example, fix)


def _approximation(question: Question, options: Options) -> Judgement:
    def exactly(part: Term) -> Term:
        return Term("rel", part.args, "=") if part.op == "rel" and part.name == "approx" else part

    exact = replace(question, claim=transform(question.claim, exactly))
    result = prove(exact.claim, exact.facts, options.lemmas, BRIEF)
    if isinstance(result, Proof):
        return _cross_checked(exact, result, [], options)
    if explained := rounding.judge_figures(question, options):
        return explained
    if rounding.is_plain_figure(question.claim):
        if isinstance(found := _examined(exact, options), Counterexample):
            return _refuted(exact, found, replace(options, fixes=False))
    return unchecked("an approximation is checked only against a printed figure")


def _proportion(question: Question, options: Options) -> Judgement:
    claim = question.claim
    likely = likely_variables(question.written) or likely_variables(claim)
    shared = shared_unknowns(claim)
    tried = []
    for name in [name for name in shared if name in likely] or shared:
        ratio, facts = constant_ratio(claim, list(question.facts), name)
        constant = replace(question, claim=ratio, facts=tuple(facts))
        judgement = _decide(constant, replace(options, fixes=False))
        if judgement.verdict not in (Verdict.REFUTED, Verdict.UNCHECKED):
            variable = to_text(Term("sym", name=name))
            return replace(judgement, message=f"as functions of {variable}, {judgement.message}")
        tried.append(judgement)
    if tried and isinstance(found := _examined(question, options), Counterexample):
        if all(judgement.verdict is Verdict.REFUTED for judgement in tried):
            return _refuted(question, found, replace(options, fixes=False))
    return unchecked("it is not clear in which variable the sides are proportional")
