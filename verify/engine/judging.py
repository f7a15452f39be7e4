"""From a proof, a counterexample or neither, to a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.engine import conditions, doubts, dropped, proving, rounding, vacuity, verdicts
from verify.engine.analysis import asymptotics, transforms
from verify.engine.definitions import Unclear
from verify.engine.matrices import layouts, properties
from verify.engine.options import Options
from verify.engine.probability import parametrisations
from verify.engine.proving import BRIEF
from verify.engine.question import Question, prepare
from verify.numeric import (
    TOO_MUCH_WORK,
    Agreement,
    NoValue,
    Outcome,
    constant_ratio,
    examine,
    holds_in_places,
    likely_variables,
    shared_unknowns,
)
from verify.proof import WORK, Theorem, in_closed_form, prove
from verify.proof.statements import is_range
from verify.results import Code, Counterexample, Fact, Judgement, Verdict, WarningCode, unchecked
from verify.results.wording import describe
from verify.terms import Term, subterms, transform
from verify.terms.matrices import has_matrices
from verify.terms.probability.densities import has_the_same_densities, outcomes_of
from verify.terms.text import to_text

_DEFAULTS = Options()


def judge(claim: Term, facts: Sequence[Fact] = (), options: Options = _DEFAULTS) -> Judgement:
    """Decide one relation or implication under the facts."""
    if claim.name == "~":
        options = replace(options, fixes=False)
    check = partial(_judged, options=Options(fixes=False))
    ask = partial(_judged, options=options)
    usual = partial(parametrisations.judged, claim, judge=ask, check=check)
    judgement = layouts.in_any_layout(claim, facts, usual, options.strict)
    if claim.name == "~" and judgement.verdict is not Verdict.UNCHECKED:
        return replace(judgement, message=f"{judgement.message} (comparing densities)")
    return judgement


def _judged(claim: Term, facts: Sequence[Fact], options: Options) -> Judgement:
    try:
        question = prepare(claim, facts)
        if question.fixed_counts and options.strict:
            raise Unclear(
                f"the number of terms, {to_text(question.fixed_counts[0])}, may be random"
            )
        first = replace(options, fixes=False) if question.omits_moments else options
        judgement = _decide(question, first)
        if question.omits_moments and (judgement.suspicion or judgement).counterexample:
            question = prepare(claim, facts, all_moments=True)
            judgement = _decide(question, options)
        if judgement.verdict is not Verdict.UNCHECKED and vacuity.has_impossible_moment(question):
            return vacuity.verdict(question)
        has_other_reading = question.definitions.met_choice and not options.strict
        if (judgement.suspicion or judgement).counterexample and has_other_reading:
            other = _decide(prepare(claim, facts, follow_binders=False), options)
            if not (other.suspicion or other).counterexample:
                return unchecked(
                    "it holds only if a defined symbol is held fixed under a binder", Code.AMBIGUOUS
                )
        return judgement
    except Unclear as unclear:
        warning, fix = unclear.warning, None
        if warning and warning.code == WarningCode.SHAPE and options.fixes:
            from verify.engine.matrices.fixes import mend_shapes

            if fix := mend_shapes(claim, facts, options):
                advice = f"it holds with {to_text(fix.new)} for {to_text(fix.old)}"
                warning = replace(warning, message=f"{warning.message}; {advice}")
        return replace(unchecked(str(unclear), unclear.code), warning=warning, fix=fix)
    except RecursionError:
        return unchecked("it is nested too deeply", Code.LIMIT)


def is_true_of_a_case(claim: Term, facts: Sequence[Fact]) -> bool:
    """Whether a relation that has a counterexample holds on a whole range, or for every other n."""
    with suppress(Unclear, RecursionError):
        question = prepare(claim, facts)
        return holds_in_places(question.evaluable, question.facts)
    return False


def _decide(question: Question, options: Options) -> Judgement:
    if question.claim.name == "propto":
        return _proportion(question, options)
    if question.claim.name == "offset":
        return _offset(question, options)
    if any(part.op == "rel" and part.name == "approx" for part in subterms(question.claim)):
        return _approximation(question, options)
    # A charitable reading may still lack a condition, so the long search comes last.
    result = proving.attempt(question, options, WORK if options.strict else 2 * BRIEF)
    if isinstance(result, Theorem):
        return _cross_checked(question, result, [], options)
    if options.quick:
        fails = proving.fails_at_once(question, options)
        return unchecked("no proof was found", Code.MISSING_FACT if fails else Code.UNDECIDED)
    search = _searched(question, [], options) if options.strict else None
    if search is None or not isinstance(search[0], Counterexample):
        if has_matrices(question.claim):
            granted, proof = properties.search(question, options)
        else:
            granted, proof = conditions.search(question, result, options)
        if proof:
            return _cross_checked(question, proof, granted, options)
        search = search or _searched(question, granted, options)
    return _by_values(question, *search, options)


def _searched(
    question: Question, granted: list[Term], options: Options
) -> tuple[Outcome, list[Term]]:
    """The author may have meant the conditions, so a counterexample must meet them too."""
    granted = [condition for condition in granted if not conditions.is_sign_of_a_product(condition)]
    under_conditions = question.given(granted)
    if example := proving.quick_example(under_conditions, options):
        return example, granted
    found = None
    if granted and not proving.quick_example(question, options):
        found = _examined(question, options)
        if isinstance(found, Agreement):
            return found, []
    if found != NoValue(TOO_MUCH_WORK):
        found = _examined(under_conditions, options)
    assert found
    if isinstance(found, NoValue):
        found = _by_closed_forms(under_conditions, options) or found
    return found, granted


def _by_values(
    question: Question, found: Outcome, granted: list[Term], options: Options
) -> Judgement:
    if isinstance(found, Counterexample):
        return _refuted(question, found, options, granted)
    if isinstance(found, NoValue):
        if not vacuity.can_hold(question):
            return vacuity.verdict(question)
        if not options.strict and has_the_same_densities(question.claim):
            return _decide(question.without_laws(), options)
        return unchecked(f"no proof was found, and {found.reason}")
    if question.held_fixed:
        return unchecked(f"no proof was found, and {question.doubt}", Code.AMBIGUOUS)
    if question.claim.name == "=":
        unequal = Term("rel", question.claim.args, "!=")
        if isinstance(prove(unequal, (*question.facts, *granted), work=BRIEF), Theorem):
            return unchecked("the sides are never equal, though too close to tell apart by value")
    return verdicts.numeric(question, found, granted)


def _examined(question: Question, options: Options, *, thorough: bool = True) -> Outcome:
    return examine(
        question.evaluable,
        question.facts,
        digits=options.digits,
        thorough=thorough,
        arithmetic=options.arithmetic,
    )


def _by_closed_forms(question: Question, options: Options) -> Counterexample | None:
    """An integral that is too hard to evaluate may still have a proved value."""
    if question.claim.op != "rel" or not (worked := in_closed_form(question.claim, question.facts)):
        return None
    closed, conditions_met = worked
    found = _examined(replace(question, claim=closed).given(conditions_met), options)
    return found if isinstance(found, Counterexample) else None


def _cross_checked(
    question: Question, proof: Theorem, granted: list[Term], options: Options
) -> Judgement:
    granted = [*granted, *asymptotics.lost_cases(question.claim, proof.excluded)]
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
            f"or in a lemma of yours ({describe(found)})",
            Code.FAULT,
        )
    if isinstance(found, NoValue) and not vacuity.can_hold(question.given(granted)):
        return vacuity.verdict(question)
    if isinstance(found, NoValue) and proof.domain:
        nowhere = _examined(question.given(granted), options)  # a side may be real nowhere
        if isinstance(nowhere, Counterexample):
            return _refuted(question, nowhere, options, granted)
        if vacuity.has_no_domain(question.given(granted), proof.domain):
            return unchecked("no point was found at which both sides are defined")
    if isinstance(found, NoValue):
        if granted and vacuity.rules_out(question, granted):
            return vacuity.verdict(question)
        found = _under_ranges_alone(question.given(granted), options) or found
    check = found if isinstance(found, Agreement) else None
    return verdicts.proved(question, proof, granted, check)


def _under_ranges_alone(question: Question, options: Options) -> Agreement | None:
    """Facts that no point was made to meet may be idle: agreement without them is a check too."""
    ranges = tuple(fact for fact in question.facts if is_range(fact) or fact.op != "rel")
    if ranges == question.facts:
        return None
    found = _examined(replace(question, facts=ranges), options, thorough=False)
    return found if isinstance(found, Agreement) else None


def _refuted(
    question: Question, example: Counterexample, options: Options, granted: Sequence[Term] = ()
) -> Judgement:
    if explained := rounding.judge_figures(question.given(granted), options):
        return explained
    if question.doubt:
        return unchecked(f"no proof was found, and {question.doubt}", Code.AMBIGUOUS)
    stated = [part for part, _ in question.origins]
    diverges = "divergent" in (example.left, example.right)
    if diverges and transforms.has_a_guessed_range(question.claim, stated):
        return unchecked("no proof was found, and it may be meant for larger s", Code.AMBIGUOUS)
    is_real = not (question.sorts and question.sorts.is_complex)
    if is_real and (doubt := dropped.undefined_at(example, question.definitions)):
        return unchecked(f"no proof was found, and {doubt}", Code.AMBIGUOUS)
    if not options.strict and doubts.may_mean_any_branch(question.claim, question.facts):
        return unchecked(f"no proof was found, and {doubts.ANY_BRANCH}", Code.AMBIGUOUS)
    if has_matrices(question.claim) and (number := properties.may_be_a_number(question)):
        return unchecked(f"it holds if {to_text(number)} is a number", Code.AMBIGUOUS)
    fix = None
    if options.fixes and has_matrices(question.claim):
        from verify.engine.matrices.fixes import mend

        fix = mend(question, granted, options)
    elif options.fixes:
        from verify.engine.fixes import suggest_fix

        facts, unfold = (*question.facts, *granted), question.unfolded

        is_plain = question.evaluable == question.written  # and so is every edit of it

        def evaluable(claim: Term) -> Term:
            return claim if is_plain else replace(question, claim=unfold(claim)).evaluable

        def proves(claim: Term) -> bool:
            result = prove(unfold(claim), facts, options.lemmas, 2 * BRIEF)
            return isinstance(result, Theorem) and not (result.assumed and options.strict)

        with suppress(Unclear):  # an edit may make nonsense of a definition
            fix = suggest_fix(question.written, example, evaluable, proves, facts)
    refutation = verdicts.refuted(question, example, fix)
    if doubts.has_unstated_laws([question.claim, *question.facts]):
        judgement = unchecked(f"no proof was found, and {doubts.UNSTATED_LAWS}")
        return replace(judgement, suspicion=refutation)
    return refutation


def _approximation(question: Question, options: Options) -> Judgement:
    def exactly(part: Term) -> Term:
        return Term("rel", part.args, "=") if part.op == "rel" and part.name == "approx" else part

    exact = replace(question, claim=transform(question.claim, exactly))
    result = prove(exact.claim, exact.facts, options.lemmas, BRIEF)
    if isinstance(result, Theorem):
        return _cross_checked(exact, result, [], options)
    if explained := rounding.judge_figures(question, options):
        return explained
    if rounding.is_plain_figure(question.claim):
        if isinstance(found := _examined(exact, options), Counterexample):
            return _refuted(exact, found, replace(options, fixes=False))
    return unchecked("an approximation is checked only against a printed figure", Code.APPROXIMATE)


def _in_variables(question: Question, names: list[str], options: Options) -> Judgement:
    """Whether the ratio of the sides is the same at other values of these."""
    ratio, facts = constant_ratio(question.claim, list(question.facts), *names)
    constant = replace(question, claim=ratio, facts=tuple(facts))
    judgement = _decide(constant, replace(options, fixes=False))
    variables = ", ".join(to_text(Term("sym", name=name)) for name in names)
    return replace(judgement, message=f"as functions of {variables}, {judgement.message}")


def _offset(question: Question, options: Options) -> Judgement:
    """It is refuted only if the gap moves with every unknown that both sides use."""
    shared, likely = shared_unknowns(question.claim), likely_variables(question.claim)
    tried = []
    for name in sorted(shared, key=lambda name: name not in likely):
        tried.append(judgement := _in_variables(question, [name], options))
        if judgement.verdict is not Verdict.REFUTED and name not in likely:
            break
        if judgement.verdict not in (Verdict.REFUTED, Verdict.UNCHECKED):
            return judgement
    if tried and all(judgement.verdict is Verdict.REFUTED for judgement in tried):
        return tried[0]
    return unchecked("it is not clear what the unnamed constant may depend on", Code.AMBIGUOUS)


def _proportion(question: Question, options: Options) -> Judgement:
    claim = question.claim
    if claim.args[0].op == "density" and (names := outcomes_of(claim.args[0])):
        return _in_variables(question, names, options)
    likely = likely_variables(question.written) or likely_variables(claim)
    shared = shared_unknowns(claim)
    tried = []
    for name in [name for name in shared if name in likely] or shared:
        judgement = _in_variables(question, [name], options)
        if judgement.verdict not in (Verdict.REFUTED, Verdict.UNCHECKED):
            return judgement
        tried.append(judgement)
    if tried and all(judgement.verdict is Verdict.REFUTED for judgement in tried):
        if isinstance(found := _examined(question, options), Counterexample):
            return _refuted(question, found, replace(options, fixes=False))
    return unchecked("it is not clear in which variable the sides are proportional", Code.AMBIGUOUS)
