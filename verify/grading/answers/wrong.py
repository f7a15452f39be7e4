"""Chains whose every step holds, and that still give a wrong answer.

A chain is wrong if it is called the answer, or is the last thing that the student works out. A
result on the way to the answer is only unfinished work.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.grading.answers.progress import Examiner, Progress
from verify.grading.exercise.setting import Target, key_of
from verify.grading.solution import cues
from verify.grading.solution.script import place_of
from verify.grading.steps.records import DEFINITION, Calculation, marked
from verify.grading.truth.comparing import Comparer, Finding
from verify.grading.truth.forms import is_closed
from verify.terms import BINDERS, MOMENTS, Term, contains, rel

WRONG_ANSWER = "this is not the answer to the exercise"
WRONG_START = "the steps from here hold, but this is not the quantity asked for"


def judge_results(examiner: Examiner) -> None:
    unmatched = {chain for chain in examiner.calculations if not examiner.credit(chain)}
    for chain in examiner.calculations:
        if not chain.is_sound:
            examiner.wrong_values.append(examiner.value(chain.lines[-1]))
        elif chain in unmatched and chain.lines[-1].written is not chain.name:
            any(_blame(examiner, progress, chain) for progress in examiner.progress)
    # A list of bare values earns nothing by having the right one among them.
    bare = [chain for chain in examiner.calculations if not (chain.steps or chain.announced)]
    right = [chain for progress in examiner.progress for chain in progress.chains]
    if right and set(right) < set(bare):
        reason = "several values are given, and none is called the answer"
        examiner.steps.append(right[0].lines[0].doubted(reason))


def _blame(examiner: Examiner, progress: Progress, chain: Calculation) -> bool:
    target, line = progress.target, chain.lines[-1]
    claimed = chain.announced or (chain.target if chain.is_own else None)
    if claimed is not target and (claimed or not _may_answer(examiner, target, chain)):
        return False
    value = examiner.value(line)
    finding = examiner.compared(target, value, line.scaled)
    if finding is None or not finding.fails:
        return False
    is_later = progress.reached is None or progress.reached <= place_of(line.side)
    overrules = is_later and (claimed or _contradicts(examiner, progress, chain))
    if progress.reached is None or chain.target is target or overrules:
        _refute(examiner, chain, finding)
    elif claimed or (is_later and not progress.is_named):
        examiner.steps.append(line.doubted("this differs from the answer given elsewhere"))
    else:
        return False
    return True


def _may_answer(examiner: Examiner, target: Target, chain: Calculation) -> bool:
    """Whether a result that nothing calls the answer could be meant as one."""
    name, first, last = chain.name, chain.lines[0], chain.lines[-1]
    letters = last.meant.free - examiner.setting.parameters
    is_function = name is not None and name.op == "call"
    if chain.is_aside or not is_closed(last.written) or (name and cues.LIKELIHOOD.match(name.name)):
        return False
    if not is_function and len(letters) < len(target.variables):
        return False
    if name and is_function and letters and chain.is_own and len(examiner.progress) > 1:
        return name.name[0] == target.quantity.name[0]
    later = examiner.calculations[examiner.calculations.index(chain) + 1 :]
    if any(other.steps and not cues.CHECKS.search(other.lead) for other in later):
        return False
    if not chain.steps:
        return bool(cues.CONCLUDES.search(chain.lead)) or len(examiner.calculations) == 1
    if chain.is_own or cues.SOME_RESULT.search(chain.lead):
        return True
    # A moment or an integral may be a piece of the answer; a formula made of them is the whole.
    is_piece = name is not None or first.written.op in (*MOMENTS, *BINDERS)
    return not is_piece and bool(hint_for(examiner.comparer, [examiner.value(last)]))


def _contradicts(examiner: Examiner, progress: Progress, chain: Calculation) -> bool:
    names = {key_of(right.name) for right in progress.chains if right.name}
    if chain.name and key_of(chain.name) in names:
        return True
    if len(examiner.progress) > 1 or not chain.is_own:
        return False
    foreseen = not names and hint_for(examiner.comparer, [examiner.value(chain.lines[-1])])
    return bool(foreseen) or not chain.steps


def _refute(examiner: Examiner, chain: Calculation, finding: Finding) -> None:
    first, worked = chain.lines[0], len(chain.lines) > 1
    judgement = replace(finding.judgement, message=WRONG_START if worked else WRONG_ANSWER)
    claim = rel(chain.name, "=", first.written) if chain.name else None
    step = marked(first.link, (first.side,), claim, judgement)
    step.telling, step.slip = True, "a wrong starting point" if worked else "a wrong answer"
    chain.steps = [each for each in chain.steps if each.step.judgement is not DEFINITION]
    examiner.steps.append(step)
    examiner.wrong_values.append(examiner.value(chain.lines[-1]))


def hint_for(comparer: Comparer, values: Sequence[Term]) -> str:
    """What the teacher says of the first of these wrong values that they foresaw."""
    for value in values:
        if contains(value, "call"):
            continue
        for wrong, say in comparer.setting.hints:
            if wrong.op == value.op == "distribution":
                if comparer.same_law(wrong, value):
                    return say
            elif "distribution" not in (wrong.op, value.op) and comparer.equal(wrong, value).holds:
                return say
    return ""
