"""Whether a "show that" solution shows anything.

Restating the goal, rearranging it, and leaping to it from the definition are not working.
"""

from __future__ import annotations

from typing import Literal

from verify.grading.answers.progress import Examiner, Progress
from verify.grading.exercise.setting import Target, key_of
from verify.grading.solution import cues
from verify.grading.steps.records import Calculation, Line
from verify.grading.truth.forms import has_form, is_closed, looks_like
from verify.terms import BINDERS, MOMENTS, Term, contains, substitute, subterms

Shown = Literal["yes", "no", "perhaps"]


def working_shown(examiner: Examiner, progress: Progress) -> Shown:
    target = progress.target
    rooted = [chain for chain in progress.chains if _is_rooted(examiner, target, chain)]
    lines = [line for chain in rooted for line in _leading_to_the_goal(examiner, target, chain)]
    concrete = any(_has_binder(line.written) for line in lines)
    if any(_is_work(examiner, target, line, concrete) for line in lines):
        return "yes"
    if target.distribution and progress.laws:
        # Citing a result on a wider family, or working out a joint density, is an argument.
        wider = any(mention.law.name != target.distribution.name for mention in progress.laws)
        if wider and cues.CITES.search(examiner.words):
            return "yes"
        if any(_is_joint_density(chain) for chain in examiner.calculations):
            return "yes"
    others = [chain for chain in examiner.calculations if chain not in rooted and chain.steps]
    names = {variable.name for variable in target.variables}
    for chain in others:  # as in t M(t) = ...
        uses_it = any(
            key_of(p) == key_of(target.quantity) for p in subterms(chain.lines[0].written)
        )
        steps = (
            x for x in chain.lines if x.sound and _has_binder(x.written) and names <= x.meant.free
        )
        if uses_it and sum(not _is_leap(examiner, line) for line in steps) > 1:
            return "yes"
    for line in (line for chain in others for line in chain.lines):
        alike = any(
            part.args[2:] == target.quantity.args[2:] != () for part in subterms(line.meant)
        )
        integrates = any(p.op in ("integral", "antiderivative") for p in subterms(line.written))
        if integrates and (names <= line.meant.free if names else alike):
            return "perhaps"
    return "no"


def _has_binder(term: Term) -> bool:
    return any(part.op in BINDERS for part in subterms(term))


def _is_joint_density(chain: Calculation) -> bool:
    name = chain.name
    in_two = name is not None and name.op == "call" and len(name.args) == 2
    return in_two and not chain.is_own and len(chain.lines) > 2 and chain.lines[-1].sound


def _is_rooted(examiner: Examiner, target: Target, chain: Calculation) -> bool:
    """Many things equal 1, so a chain must start from the quantity unless its value tells."""
    if target.value.free:
        parts = (part for line in chain.lines for part in subterms(line.written))
        return bool(chain.name) or any(p.op in ("integral", "call", *MOMENTS) for p in parts)
    if target.distribution:
        head = chain.name or chain.lines[0].written
        return head.op in ("call", "prob") or (head.op == "integral" and bool(head.free))
    quantity = examiner.glossary.fully(target.quantity)
    meant = (part for line in chain.lines for part in subterms(line.meant))
    return chain.target is target or any(_same_integral(examiner, quantity, p, True) for p in meant)


def _same_integral(examiner: Examiner, one: Term, other: Term, scaled: bool = False) -> bool:
    if not (one.op == other.op == "integral" and one.args[2:] == other.args[2:]):
        return False
    comparer, glossary = examiner.comparer, examiner.glossary
    body = substitute(one.args[0], {one.args[1].name: other.args[1]})
    other = glossary.fully(other)
    spare = sorted(body.free - other.args[0].free - {other.args[1].name})
    own = other.args[0].free - body.free - {other.args[1].name}
    if len(spare) == len(own) == 1:
        body = substitute(body, {spare[0]: Term("sym", name=min(own))})
    if scaled:
        return comparer.up_to_a_constant(body, other.args[0]).holds
    return comparer.equal(body, other.args[0]).holds


def _is_work(examiner: Examiner, target: Target, line: Line, concrete: bool) -> bool:
    term = line.written
    is_name = term.op == "call" and all(arg.op == "sym" for arg in term.args)
    if is_name or term.op == "sym" or term.op in MOMENTS or _is_leap(examiner, line):
        return False
    variables = line.meant.free - examiner.setting.parameters
    if not has_form(term, target.form, variables):
        return not is_closed(term) or target.form == "factored"
    if target.form == "factored" or not (concrete or target.distribution):
        return False
    return not _is_goal(examiner, target, line)


def _is_goal(examiner: Examiner, target: Target, line: Line) -> bool:
    term, variables = line.written, line.meant.free - examiner.setting.parameters
    goals = (substitute(target.value, renaming) for renaming in examiner.renamings(target, term))
    return term.op == "num" or any(looks_like(term, goal, variables) for goal in goals)


def _leading_to_the_goal(examiner: Examiner, target: Target, chain: Calculation) -> list[Line]:
    """What follows the goal only rearranges it, unless it works back to the definition."""
    lines = [line for line in chain.lines if line.sound]
    goal = next((at for at, line in enumerate(lines) if _is_goal(examiner, target, line)), None)
    later = (part for line in lines[goal:] for part in subterms(line.written))
    return lines if any(part.op in ("integral", "call") for part in later) else lines[:goal]


def _is_leap(examiner: Examiner, line: Line) -> bool:
    for leap in (*examiner.setting.leaps, *(t.quantity for t in examiner.setting.targets)):
        if looks_like(line.written, leap, leap.free) and not _has_binder(leap):
            return True
        written_out = not contains(leap, "call")
        meant = examiner.glossary.fully(leap)
        if (written_out or line.rests_on_given) and _same_integral(examiner, meant, line.meant):
            return True
    return False
