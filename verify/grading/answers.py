"""Which answers a solution reaches, and which wrong ones it gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import permutations

from verify.documents.sites import unchecked
from verify.grading import cues
from verify.grading.comparing import Comparer, Finding, best
from verify.grading.forms import has_form, is_closed
from verify.grading.laws import Mention
from verify.grading.rounding import has_decimal, is_close
from verify.grading.setting import Target, cumulative, density, key_of
from verify.grading.work import Calculation, Line, Marked, Place, marked
from verify.results import Judgement, Step, Verdict
from verify.terms import Term, rel, substitute, subterms, sym, unknowns
from verify.terms.text import to_text

WRONG_ANSWER = "this is not the answer to the exercise"
WRONG_START = "the steps from here hold, but this is not the quantity asked for"


@dataclass
class Progress:
    """How far the solution got with one target."""

    target: Target
    reached: Place | None = None
    chains: list[Calculation] = field(default_factory=list)  # those that have its value
    laws: list[Mention] = field(default_factory=list)  # those that name its distribution
    is_named: bool = False  # the answer was given as the answer, and not only in passing
    shortfall: str = ""


class Examiner:
    def __init__(self, comparer: Comparer, calculations: list[Calculation]) -> None:
        self.comparer = comparer
        self.glossary = comparer.glossary
        self.setting = comparer.setting
        self.calculations = [c for c in calculations if c.lines and not c.is_special]
        self.progress = [Progress(target) for target in self.setting.targets]
        self.steps: list[Marked] = []  # wrong or doubtful answers
        self.wrong_values: list[Term] = []
        self._tolerance = Fraction(self.setting.exercise.tolerance)

    def examine(self, mentions: list[Mention]) -> None:
        unmatched = [c for c in self.calculations if not self._credit(c)]
        wrong_laws = [mention for mention in mentions if not self._credit_law(mention)]
        for calculation in unmatched:
            self._blame(calculation)
        for mention in wrong_laws:
            self._blame_law(mention)

    def renamings(self, target: Target, term: Term) -> Iterator[dict[str, Term]]:
        """The ways in which the student's letters may stand for the target's variables."""
        letters = sorted(term.free - self.setting.parameters)
        names = [variable.name for variable in target.variables]
        if set(letters) <= set(names):
            yield {}
        elif len(letters) == len(names):
            for order in permutations(letters):
                yield dict(zip(names, map(sym, order), strict=True))

    def _value(self, line: Line) -> Term:
        """A line with the student's constants put in. `m_2 - m_1^2` is not yet a number."""
        if not is_closed(line.written):
            return line.meant
        letters = line.written.free - self.setting.letters
        values = {name: self.glossary.fully(sym(name)) for name in letters}
        constants = {
            name: value
            for name, value in values.items()
            if is_closed(value)
            and value.free <= self.setting.parameters
            and (value.free or (sym(name) in self.glossary.own and line.meant.free))
        }
        return substitute(line.written, constants)

    def _compared(self, target: Target, term: Term, scaled: bool = False) -> Finding | None:
        renamings = list(self.renamings(target, term))
        if not renamings:
            return None
        values = [substitute(target.value, renaming) for renaming in renamings]
        if scaled:
            return best(self.comparer.up_to_a_constant(value, term) for value in values)
        if target.distribution and len(letters := term.free - self.setting.parameters) == 1:
            values.append(cumulative(target.distribution, sym(min(letters))))
        return best(self.comparer.equal(value, term) for value in values)

    def _is_finished(self, target: Target, line: Line) -> bool:
        value = self._value(line)
        variables = value.free - self.setting.parameters
        finished = has_form(line.written, target.form, variables)
        finished &= target.form == "factored" or not line.scaled
        if not target.variables and variables:
            return False
        return finished and bool(list(self.renamings(target, value)))

    def _credit(self, calculation: Calculation) -> bool:
        """Note each target whose value this chain has. False if there is none."""
        claimed = calculation.target or calculation.announced
        name = calculation.name
        if name and name.op == "sym" and not (claimed or calculation.is_own):
            return True  # α = 1 is no answer, though the answer be 1
        if self.setting.solution and not (claimed or calculation.is_own):
            return True  # an equation, which was judged as one
        for progress in self.progress:
            target = progress.target
            if claimed not in (None, target) or not self._has_value(target, calculation):
                continue
            progress.chains.append(calculation)
            for line in calculation.lines:
                if (
                    line.sound
                    and self._is_finished(target, line)
                    and self._is_precise(target, line)
                ):
                    place = (line.side.formula.source.cell or 0, line.side.line)
                    progress.reached = progress.reached or place
                    progress.is_named |= bool(claimed) or calculation.is_own
            if not progress.reached:
                progress.shortfall = self._shortfall(target, calculation.lines[-1])
            return True
        return False

    def _has_value(self, target: Target, calculation: Calculation) -> bool:
        lines = [
            line
            for line in calculation.lines
            if line.sound and line.written is not calculation.name
        ]
        if calculation.is_own and any(m.solved for m in calculation.steps[1:2]):
            return False  # a named quantity that is set equal to something
        if target.is_unknown:  # the sides of an equation are equal at the solution only
            lines = [line for line in lines if self._is_finished(target, line)]
        if not lines:
            return False
        line = next((line for line in lines if self._is_finished(target, line)), lines[-1])
        if line.scaled and not (target.distribution or target.form == "factored"):
            return False
        if not calculation.is_own and calculation.target is target and not target.value.free:
            return True  # its steps were judged, each with its own rounding
        value = self._value(line) if is_closed(line.written) else self.glossary.fully(line.written)
        finding = self._compared(target, value, line.scaled)
        if finding and finding.fails and line.written.op != "num":
            finding = self._compared(target, self.glossary.fully(line.written), line.scaled)
        undecided = finding and not (finding.holds or finding.fails)
        if (
            undecided
            and self._is_finished(target, line)
            and (calculation.is_own or calculation.target)
        ):
            reason = unchecked("it could not be decided whether this is the answer")
            self.steps.append(marked(line.link, (line.side,), None, reason))
        return finding is not None and finding.holds

    def _is_precise(self, target: Target, line: Line) -> bool:
        rounded = (
            has_decimal(line.written) or has_decimal(target.value) or line.link.sign == "approx"
        )
        if not rounded or target.value.free or line.written.free:
            return True
        return is_close(line.written, target.value, self._tolerance)

    def _shortfall(self, target: Target, line: Line) -> str:
        if line.scaled:
            return "it is found only up to a constant factor"
        if self._is_finished(target, line):
            return "it is rounded too coarsely"
        if is_closed(line.written) and target.form == "factored":
            return "it is not yet split into factors"
        return "it is not yet worked out to a closed form"

    def _blame(self, calculation: Calculation) -> None:
        """A chain without any target's value is a wrong answer if it is given as an answer."""
        if any(m.step.verdict is Verdict.REFUTED for m in calculation.steps):
            self.wrong_values.append(self._value(calculation.lines[-1]))
            return None
        claimed = calculation.announced or (calculation.target if calculation.is_own else None)
        line = calculation.lines[-1]
        if calculation.name and line.written is calculation.name:
            return None
        for progress in self.progress:
            target, value = progress.target, self._value(line)
            if claimed not in (None, target) or not (
                claimed or self._may_answer(calculation, target)
            ):
                continue
            finding = self._compared(target, value, line.scaled)
            if finding is None or not finding.fails or not (claimed or is_closed(line.written)):
                continue
            place = (line.side.formula.source.cell or 0, line.side.line)
            later = progress.reached is None or progress.reached <= place
            by_name = claimed is not None and calculation.target is claimed
            if by_name or (claimed and later) or progress.reached is None:
                return self._refute(calculation, finding, value)
            if later and self._contradicts(calculation, progress, value):
                return self._refute(calculation, finding, value)
            if claimed or (later and not progress.is_named):
                reason = unchecked("this differs from the answer given elsewhere; which is meant?")
                return self.steps.append(marked(line.link, (line.side,), None, reason))
        return None

    def _may_answer(self, calculation: Calculation, target: Target) -> bool:
        """Whether an unexplained result could be meant as the answer."""
        name, later = (
            calculation.name,
            self.calculations[self.calculations.index(calculation) + 1 :],
        )
        concludes = bool(cues.SOME_RESULT.search(calculation.lead))
        if calculation.is_aside or not (
            calculation.is_own or (concludes and "is" in calculation.lead)
        ):
            return False
        if name is None and not calculation.steps and not concludes:
            return len(self.calculations) == 1
        letters = calculation.lines[-1].meant.free - self.setting.parameters
        if name and cues.LIKELIHOOD.match(name.name):
            return False
        if name and name.op != "call" and len(letters) < len(target.variables):
            return False
        if len(self.progress) > 1 and name and name.op == "call" and letters:
            return name.name[0] == target.quantity.name[0]
        used = name and any(name.name in unknowns(line.written) for c in later for line in c.lines)
        return not used and not any(c.steps for c in later)

    def _contradicts(self, calculation: Calculation, progress: Progress, value: Term) -> bool:
        names = {key_of(c.name) for c in progress.chains if c.name}
        if calculation.name and key_of(calculation.name) in names:
            return True
        if len(self.progress) > 1:
            return False
        known_wrong = not names and hint_for(self.comparer, [value])
        return bool(known_wrong) or (calculation.name is None and not calculation.steps)

    def _refute(self, calculation: Calculation, finding: Finding, value: Term) -> None:
        first = calculation.lines[0]
        worked = len(calculation.lines) > 1
        judgement = replace(finding.judgement, message=WRONG_START if worked else WRONG_ANSWER)
        claim = rel(calculation.name, "=", first.written) if calculation.name else None
        step = marked(first.link, (first.side,), claim, judgement)
        step.telling, step.slip = True, "a wrong starting point" if worked else "a wrong answer"
        calculation.steps = [
            m for m in calculation.steps if m.step.judgement.message != "a definition"
        ]
        self.steps.append(step)
        self.wrong_values.append(value)

    def same_law(self, one: Term, other: Term) -> bool:
        one, other = self.glossary.fully(one), self.glossary.fully(other)
        if one.name == other.name:
            pairs = zip(one.args, other.args, strict=True)
            return all(self.comparer.equal(a, b).holds for a, b in pairs)
        return self.comparer.equal(density(one, sym("z")), density(other, sym("z"))).holds

    def _credit_law(self, mention: Mention) -> bool:
        """False if the distribution is none that the exercise has."""
        truth = self.glossary.law_of(mention.subject) if mention.subject else None
        for progress in self.progress:
            target = progress.target
            about = (
                truth is None
                or truth == target.distribution
                or mention.subject not in self.setting.laws
            )
            if target.distribution and about and self.same_law(mention.law, target.distribution):
                progress.laws.append(mention)
                progress.reached, progress.is_named = progress.reached or mention.place, True
                return True
        if self._credit_parameters(mention):
            return True
        asked = truth is not None and truth in (t.distribution for t in self.setting.targets)
        if truth and (asked or mention.subject in self.setting.laws):
            return self.same_law(mention.law, truth)
        others = [*self.setting.laws.values(), *(usual for _, usual in self.setting.usual_laws)]
        return any(self.same_law(mention.law, substitute(o, self.setting.solution)) for o in others)

    def _credit_parameters(self, mention: Mention) -> bool:
        """Beta(1/17, 19/17) gives both α and β, when those are the unknowns."""
        solution = self.setting.solution
        for _, usual in self.setting.usual_laws:
            asked = all(arg.op == "sym" and arg.name in solution for arg in usual.args)
            if (
                asked
                and not mention.law.free
                and self.same_law(mention.law, substitute(usual, solution))
            ):
                for progress in self.progress:
                    written = mention.law.args[usual.args.index(progress.target.quantity)]
                    if is_close(written, progress.target.value, self._tolerance):
                        progress.reached, progress.is_named = (
                            progress.reached or mention.place,
                            True,
                        )
                return True
        return False

    def _blame_law(self, mention: Mention) -> None:
        law = self.glossary.fully(mention.law)
        solution = self.setting.solution
        asked = [t.distribution for t in self.setting.targets if t.distribution]
        asked += [
            usual
            for _, usual in self.setting.usual_laws
            if solution and usual.free == solution.keys()
        ]
        known = mention.subject is not None and self.glossary.law_of(mention.subject) is not None
        if law.free - self.setting.parameters or not (known or asked):
            return
        if not known and law.name not in ("beta", *(other.name for other in asked)):
            return
        reached = all(progress.reached for progress in self.progress)
        if reached and mention.law.free - self.setting.parameters:
            return  # a general formula, whose letters have changed their values since
        sure = not reached or mention.is_claim
        message = f"{to_text(mention.law)} is not the distribution" + (" asked for" * (not known))
        judgement = Judgement(Verdict.REFUTED, message) if sure else unchecked(message)
        cell, line = mention.place
        step = Step(mention.source.file, line, (line, line), None, judgement, cell=cell or None)
        self.steps.append(Marked(step, slip="a wrong distribution"))
        self.wrong_values.append(law)


def hint_for(comparer: Comparer, values: Sequence[Term]) -> str:
    """What the teacher says of the first of these wrong values that they foresaw."""
    setting = comparer.setting
    for value in values:
        for hint in setting.exercise.hints:
            wrong = setting.wrong_answer(hint.wrong)
            if wrong.op == "distribution" or value.op == "distribution":
                pairs = list(zip(wrong.args, value.args, strict=False))
                same = (wrong.op, wrong.name) == (value.op, value.name)
            else:
                pairs, same = [(wrong, value)], not any(p.op == "call" for p in subterms(value))
            if same and all(comparer.equal(one, other).holds for one, other in pairs):
                return hint.say
    return ""
