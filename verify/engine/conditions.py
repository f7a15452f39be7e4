"""Finding the plain conditions that an author left unsaid: signs, ranges and integrality."""

from __future__ import annotations

from collections.abc import Iterable

from verify.engine import proving
from verify.engine.implication import follows
from verify.engine.options import Options
from verify.engine.question import Question
from verify.numeric import satisfiable
from verify.proof import NoProof, Theorem, prove
from verify.proof.statements import outside_means
from verify.terms import (
    BINDERS,
    NEGATED,
    Term,
    contains,
    member,
    node,
    rel,
    subterms,
    sym,
    unknowns,
)
from verify.terms.alphabet import stem_of
from verify.terms.complexes import complex_names, is_complex

WORK = 3_000  # for each of the several proofs that a search tries
ROUNDS = 4
COUNTING_LETTERS = frozenset("ijkmnN")
_INEQUALITIES = NEGATED.keys() - {"="}


def search(
    question: Question, failure: NoProof, options: Options
) -> tuple[list[Term], Theorem | None]:
    """The fewest conditions that give a proof; or else all that a reader would grant."""
    conditions: list[Term] = []
    result: Theorem | NoProof = failure
    is_last = False
    for attempt in range(ROUNDS + 1):
        assert isinstance(result, NoProof)
        unmet = result.unmet if attempt < ROUNDS else ()
        more = _granted(question, conditions, (c for u in unmet for c in _plainest(question, u)))
        if not more and not is_last:
            more, is_last = _granted(question, conditions, _customary(question)), True
        if not more:
            break
        conditions += more
        result = proving.attempt(question.given(conditions), options, WORK)
        if isinstance(result, Theorem):
            break
    if isinstance(result, NoProof) and not (result.is_final or options.strict):
        if not proving.quick_example(question.given(conditions), options):
            result = prove(question.claim, (*question.facts, *conditions), options.lemmas)
    if isinstance(result, NoProof):
        return conditions, None
    conditions, proof = _fewest(question, conditions, result, options)
    return (conditions, proof) if _are_plain(question, conditions) else ([], None)


def is_sign_of_a_product(condition: Term) -> bool:
    """Test functions cannot meet λf(x)/g(x) > 0, which only says that a log is defined."""
    quantity = condition.args[0]
    sums = (part for part in subterms(quantity) if part.op == "add")
    return (
        quantity.op in ("mul", "div")
        and condition == rel(quantity, ">", 0)
        and contains(quantity, "call")
        and not any(contains(each, "call") for each in sums)
    )


def _granted(question: Question, conditions: list[Term], wanted: Iterable[Term]) -> list[Term]:
    """Those of the wanted conditions that are new, and that leave the facts some room."""
    more: list[Term] = []
    has_law = {f.args[0].name for f in question.facts if f.name == "~"} & {
        v.name for v in question.random
    }
    complexes = complex_names(question.facts)
    for condition in dict.fromkeys(wanted):
        if condition.name != "!=" and is_complex(condition, complexes):
            continue  # z > 0 would make z real
        if _ties_a_random_variable(condition, question):
            continue
        known = [*question.facts, *conditions, *more]
        if (
            condition in known
            or has_law & unknowns(condition)
            or len(known) - len(question.facts) > 16
        ):
            continue
        if condition.name in _INEQUALITIES:
            left, right = condition.args
            closed = NEGATED[condition.name] + "=" * (condition.name in ("<=", ">="))
            if follows(condition, known) or follows(rel(left, closed, right), known):
                continue
            if question.premises and follows(
                node("implies", *question.premises, rel(left, closed, right)), known
            ):
                continue
        more.append(condition)
    return more


def _ties_a_random_variable(condition: Term, question: Question) -> bool:
    """X > 0 may go without saying, but not that X exceeds Y or t on every outcome."""
    names = outside_means(condition)
    return len(names) > 1 and any(x.op == "sym" and x.name in names for x in question.random)


def _subjects(question: Question, term: Term) -> list[Term]:
    """The symbols, families and unknown functions of a term, each for every index or argument."""
    found, indices = [], set()
    for part in subterms(term):
        if part.op in ("index", "call"):
            unbound = [x for x in "xyzuvwst" if not any(x in f.free for f in question.facts)]
            letters = [*"ijklmn"] if part.op == "index" else [*unbound, *"xyzuvwst"]
            found.append(part.with_args(map(sym, letters[: len(part.args)])))
            indices |= {arg.name for arg in part.args if part.op == "index"}
    sets = {p.args[2].name for p in subterms(question.claim) if p.op.endswith("_over")}
    symbols = map(sym, sorted(term.free & _all_names(question) - indices))
    return [subject for subject in (*symbols, *dict.fromkeys(found)) if subject.name not in sets]


def _plainest(question: Question, need: Term) -> list[Term]:
    """`σ > 0` rather than `σ²/n > 0`, when that is enough."""
    subjects = _subjects(question, need)
    if need.name in (">", ">=", "<", "<="):
        positive = [rel(subject, ">", 0) for subject in subjects]
        positive = _granted(question, [], positive)
        if positive and follows(need, [*question.facts, *positive]):
            return positive
    is_internal = contains(need, *BINDERS) or not _outside_arguments(need) <= _all_names(question)
    if is_internal:
        return [rel(s, ">", 0) for s in subjects if s.name in _all_names(question)]
    return [need]


def _outside_arguments(term: Term) -> frozenset[str]:
    if term.op in ("sym", "index", "call"):
        return frozenset([term.name])
    return frozenset().union(*map(_outside_arguments, term.args))


def _all_names(question: Question) -> frozenset[str]:
    return unknowns(question.claim).union(*map(unknowns, question.facts))


def _customary(question: Question) -> list[Term]:
    skipped = {variable.name for variable in question.random}
    subjects = _subjects(question, question.claim)
    subjects = [s for s in subjects if s.op != "call" and s.name not in skipped]
    whole = [member(s, "Z") for s in subjects if _counts(s)]
    return [*(rel(subject, ">", 0) for subject in subjects), *whole]


def _counts(letter: Term) -> bool:
    """m₁ is as often a mass or a mean, and k₁ a rate."""
    return stem_of(letter.name) in ("n", "N") or (
        letter.op == "sym" and letter.name in COUNTING_LETTERS
    )


def _fewest(
    question: Question, conditions: list[Term], proof: Theorem, options: Options
) -> tuple[list[Term], Theorem]:
    for condition in conditions[::-1]:
        rest = [other for other in conditions if other != condition]
        if condition not in proof.hypotheses:
            conditions = rest
            continue
        result = prove(
            question.claim, (*question.facts, *rest), options.lemmas, proof.work * 5 // 4 + 20
        )
        if isinstance(result, Theorem):
            conditions, proof = rest, result
    return _as_natural(conditions), proof


def _as_natural(conditions: list[Term]) -> list[Term]:
    """`n ∈ ℕ` for `n ∈ ℤ and n > 0`."""
    positive = [c.args[0] for c in conditions if c == rel(c.args[0], ">", 0)]
    natural = [each for each in positive if member(each, "Z") in conditions]
    return [
        member(c.args[0], "N") if c.name == "in" and c.args[0] in natural else c
        for c in conditions
        if not (c.args[0] in natural and c == rel(c.args[0], ">", 0))
    ]


def _relations(goal: Term) -> list[Term]:
    if goal.op in ("and", "or"):
        return [relation for part in goal.args for relation in _relations(part)]
    return [goal] if goal.op == "rel" and goal.name != "=" else []


def _restates(question: Question, condition: Term, goal: Term) -> bool:
    if condition.name not in _INEQUALITIES or (goal.name == "in" and goal.args[1].op == "set"):
        return goal.name == "in"
    weak = rel(
        condition.args[0],
        {">": ">=", "<": "<="}.get(condition.name, condition.name),
        condition.args[1],
    )
    return follows(weak, [*question.facts, goal]) and follows(goal, [*question.facts, condition])


def _are_plain(question: Question, conditions: list[Term]) -> bool:
    """Conditions leave every variable room, and are never the claim itself in other words."""
    goal = question.claim.args[1] if question.premises else question.claim
    if not conditions:
        return True
    if any(_restates(question, c, part) for part in _relations(goal) for c in conditions):
        return False
    random = {variable.name for variable in question.random}
    if any(len(random & unknowns(condition)) > 1 for condition in conditions):
        return False  # Nobody leaves U ≥ V unsaid.
    ranges = [fact for fact in question.facts if fact.name in _INEQUALITIES or fact.name == "in"]
    touched = frozenset().union(*map(unknowns, conditions))
    bearing = [fact for fact in ranges if not touched.isdisjoint(unknowns(fact))]
    plain = [c for c in (*bearing, *conditions) if not contains(c, "call")]
    return satisfiable(plain, roomy=True)
