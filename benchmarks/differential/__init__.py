"""The kernel against an independent model, on generated claims and chains.

    python -m benchmarks.differential [CASES] [--first-seed N] [--faults]

A disagreement is a counterexample to what the kernel proved or to what is true by construction, or
a proof of a claim that holds at no point. A crash counts as one too.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from traceback import format_exception
from typing import NamedTuple

from benchmarks.differential import (
    analysis,
    cases,
    chains,
    complexes,
    distributions,
    matrices,
    probability,
    rewrites,
)
from benchmarks.differential.checking import Claimed, check
from benchmarks.differential.rewrites import Pair
from benchmarks.measuring import Figure
from verify.engine import Options, judge
from verify.engine.definitions import Unclear
from verify.engine.question import prepare
from verify.numeric import Agreement, examine, quick_counterexample
from verify.proof import Theorem, prove
from verify.results import Code, Counterexample, Fact, Verdict
from verify.terms.text import to_text

QUICK_SLICE = 2000
WORK = 1000


class Result(NamedTuple):
    family: str
    is_proved: bool = False
    is_confirmed: bool = False  # at some point, by the model
    disagreement: str = ""


def by_numerics(each: Pair) -> Result:
    """A rewrite that is valid by construction tests `verify.numeric` too."""
    is_proved = isinstance(prove(each.claim, each.facts, work=WORK), Theorem)
    if not (is_proved or each.valid):
        return Result("rewrites")
    outcome = quick_counterexample(each.claim, each.facts) or examine(
        each.claim, each.facts, thorough=not each.valid
    )
    if isinstance(outcome, Counterexample):
        point = ", ".join(f"{to_text(x)} = {to_text(value)}" for x, value in outcome.point)
        why = f"{_shown(Claimed(each.claim, each.facts))}: it fails at [{point}]"
        return Result("rewrites", is_proved, disagreement=why)
    return Result("rewrites", is_proved, is_proved and isinstance(outcome, Agreement))


def by_model(each: Pair, seed: int) -> Result:
    """There is no cross-check here, since it would hide a fault of the kernel."""
    facts = [Fact(fact) for fact in each.facts]
    if each.family == "vacuous":
        is_proved = judge(each.claim, facts, Options(strict=True)).verdict is Verdict.PROVED
        why = f"{_shown(Claimed(each.claim, each.facts))}: it holds at no point"
        return Result(each.family, is_proved, disagreement=why * is_proved)
    try:
        question = prepare(each.claim, facts)
    except Unclear:
        return Result(each.family)
    theorem = prove(question.claim, question.facts, work=WORK)
    if not isinstance(theorem, Theorem) or question.held_fixed or question.fixed_counts:
        return Result(each.family)
    needed = (*(fact.term for fact in question.needed(theorem)), *question.conditions)
    return _checked(
        each.family, [Claimed(each.claim, needed, theorem.excluded, theorem.up_to)], seed
    )


def of_complexes(seed: int) -> Result:
    """What is proved must hold in the model, and `verify.numeric` must not refute it."""
    each = complexes.case(seed)
    if not isinstance(theorem := prove(each.claim, each.facts, work=2 * WORK), Theorem):
        return Result(each.family)
    claimed = Claimed(each.claim, each.facts, theorem.excluded)
    finding = complexes.check(claimed, seed)
    example = quick_counterexample(each.claim, (*each.facts, *theorem.excluded))
    why = finding.failure or (f"the numerics find {example}" if example else "")
    return Result(each.family, True, finding.worlds > 0, why and f"{_shown(claimed)}: {why}")


def of_matrices(seed: int) -> Result:
    each = matrices.case(seed)
    try:
        question = prepare(each.claim, [Fact(fact) for fact in each.facts])
    except Unclear:
        return Result(each.family)
    if not isinstance(theorem := prove(question.claim, question.facts, work=4 * WORK), Theorem):
        return Result(each.family)
    outcome = examine(question.claim, (*question.facts, *theorem.excluded), thorough=True)
    why = f"{_shown(Claimed(each.claim, each.facts))}: the numerics find {outcome}"
    is_refuted = isinstance(outcome, Counterexample)
    return Result(each.family, True, isinstance(outcome, Agreement), why * is_refuted)


def of_analysis(seed: int) -> Result:
    """What is proved must hold in the model, and what is valid must not be refuted."""
    each = analysis.case(seed)
    verdict = judge(each.claim, list(map(Fact, each.facts)), Options(strict=True, fixes=False))
    shown = _shown(Claimed(each.claim, each.facts))
    if verdict.code is Code.FAULT or (each.valid and verdict.verdict is Verdict.REFUTED):
        return Result(each.family, disagreement=f"{shown}: {verdict.message}")
    if verdict.verdict not in (Verdict.PROVED, Verdict.NUMERIC):
        return Result(each.family)
    finding = analysis.check(each, seed)
    why = finding.failure and f"{shown}: {finding.failure}"
    return Result(each.family, verdict.verdict is Verdict.PROVED, finding.worlds > 0, why)


def of_probability(seed: int) -> Result:
    """What the kernel proves must hold in the model, and what the numerics refute must fail."""
    if seed % 50 == 5:
        return of_distributions(seed)
    each = probability.case(seed)
    question = prepare(each.claim, [Fact(fact) for fact in each.facts])
    is_proved = isinstance(prove(question.claim, question.facts, work=4 * WORK), Theorem)
    is_refuted = quick_counterexample(question.claim, question.facts) is not None
    failures = list(probability.failures(each, seed))
    why = "it fails in the model" * ((is_proved or each.valid) and any(failures))
    # A false equation may hold in one world by chance, and a false inequality in all of them.
    always_holds = each.claim.name == "=" and bool(failures) and not any(failures)
    if is_refuted and (is_proved or each.valid or always_holds):
        why = "the numerics refute it"
    shown = _shown(Claimed(each.claim, each.facts))
    return Result(each.family, is_proved, is_proved and bool(failures), why and f"{shown}: {why}")


def of_distributions(seed: int) -> Result:
    each = distributions.case(seed)
    verdict = judge(each.claim, [Fact(fact) for fact in each.facts], Options(strict=True)).verdict
    is_proved = verdict is Verdict.PROVED
    why = "it is refuted" * (each.valid and verdict is Verdict.REFUTED)
    if is_proved and distributions.distance(each, seed) > distributions.FAR:
        why = "a simulation disagrees"
    shown = _shown(Claimed(each.claim, each.facts))
    return Result(each.family, is_proved, is_proved, why and f"{shown}: {why}")


def of_chain(seed: int) -> Result:
    lines = [Claimed(t.statement, t.hypotheses, t.excluded, t.up_to) for t in chains.lines(seed)]
    return _checked("chains", lines, seed)


def _checked(family: str, theorems: list[Claimed], seed: int) -> Result:
    findings = {claimed: check(claimed, seed) for claimed in theorems}
    failures = (f"{_shown(each)}: {f.failure}" for each, f in findings.items() if f.failure)
    is_confirmed = any(finding.worlds for finding in findings.values())
    return Result(family, bool(theorems), is_confirmed, next(failures, ""))


def _shown(claimed: Claimed) -> str:
    return f"{to_text(claimed.statement)} given [{', '.join(map(to_text, claimed.hypotheses))}]"


_KINDS = {0: of_chain, 2: of_complexes, 3: of_matrices, 4: of_analysis, 5: of_probability}


def results(first_seed: int = 0) -> Iterator[tuple[int, Result]]:
    """Of ten seeds, one makes a chain, one a rewrite, one a claim on complex numbers, one a claim
    on matrices, one of analysis, one of probability, and the rest a rule. Repeats of a rewrite or
    a rule are skipped."""
    seen = set()
    for seed in count(first_seed):
        try:
            if of_its_own := _KINDS.get(seed % 10):
                yield seed, of_its_own(seed)
                continue
            each = rewrites.pair(seed) if seed % 10 == 1 else cases.case(seed)
            if (key := hash((each.claim, each.facts))) not in seen:
                seen.add(key)
                yield seed, by_numerics(each) if seed % 10 == 1 else by_model(each, seed)
        except Exception as error:  # One crash should not cost a run of an hour.
            yield seed, Result("crashes", disagreement="".join(format_exception(error, limit=-3)))


def run(number: int, first_seed: int = 0) -> Counter[str]:
    """Prints each disagreement, and returns the counts."""
    counts: Counter[str] = Counter(cases=number, disagreements=0)
    for seed, result in islice(results(first_seed), number):
        counts["proved"] += result.is_proved
        counts["proved and confirmed at some point"] += result.is_confirmed
        counts[f"proved: {result.family}"] += result.is_proved
        if result.disagreement:
            counts["disagreements"] += 1
            print(f"seed {seed}: {result.disagreement}", flush=True)
    return counts


def measure() -> Iterator[Figure]:
    for what, number in run(QUICK_SLICE).items():
        yield Figure(what.capitalize(), f"{number:,}", "0" if what == "disagreements" else "")
