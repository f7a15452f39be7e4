"""Which of the things asked for a solution reaches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations

from verify.grading.exercise.setting import Target, cumulative
from verify.grading.solution.mentions import Mention
from verify.grading.solution.script import Place, place_of
from verify.grading.steps.records import Calculation, Line, Marked
from verify.grading.truth.comparing import Comparer, Finding, best
from verify.grading.truth.forms import has_form, is_closed
from verify.grading.truth.rounding import has_decimal, is_close
from verify.terms import Term, substitute, sym


@dataclass
class Progress:
    """How far the solution got with one target."""

    target: Target
    reached: Place | None = None
    is_named: bool = False  # the answer was given as the answer, and not only in passing
    chains: list[Calculation] = field(default_factory=list)  # those that have its value
    laws: list[Mention] = field(default_factory=list)  # those that name its distribution
    shortfall: str = ""

    def reach(self, place: Place, by_name: bool) -> None:
        self.reached = self.reached or place
        self.is_named |= by_name


class Examiner:
    def __init__(self, comparer: Comparer, calculations: list[Calculation], words: str) -> None:
        self.words = words  # the whole solution, in lower case
        self.comparer = comparer
        self.glossary = comparer.glossary
        self.setting = comparer.setting
        self.calculations = [c for c in calculations if c.lines and not c.is_special]
        self.progress = [Progress(target) for target in self.setting.targets]
        self.steps: list[Marked] = []  # on answers that are wrong or in doubt
        self.wrong_values: list[Term] = []

    def credit(self, calculation: Calculation) -> bool:
        """Note the target whose value this chain has. False if there is none."""
        claimed = calculation.target or calculation.announced
        is_symbol = calculation.name is not None and calculation.name.op == "sym"
        if (is_symbol or self.setting.solution) and not (claimed or calculation.is_own):
            return False  # α = 1 is no answer, though the answer be 1; nor is an equation
        for progress in self.progress:
            target = progress.target
            if claimed in (None, target) and self._has_value(target, calculation):
                progress.chains.append(calculation)
                for line in calculation.lines:
                    if line.sound and not self._shortfall(target, line):
                        progress.reach(place_of(line.side), bool(claimed) or calculation.is_own)
                progress.shortfall = self._shortfall(target, calculation.lines[-1])
                return True
        return False

    def renamings(self, target: Target, term: Term) -> Iterator[dict[str, Term]]:
        """The ways in which the student's letters may stand for the target's variables."""
        letters = sorted(term.free - self.setting.parameters)
        names = [variable.name for variable in target.variables]
        if set(letters) <= set(names):
            yield {}
        elif len(letters) == len(names):
            for order in permutations(letters):
                yield dict(zip(names, map(sym, order), strict=True))

    def value(self, line: Line) -> Term:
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

    def compared(self, target: Target, term: Term, scaled: bool) -> Finding | None:
        """None if the term has letters that the target's value cannot have."""
        values = [substitute(target.value, each) for each in self.renamings(target, term)]
        if not values:
            return None
        if scaled:
            return best(self.comparer.up_to_a_constant(value, term) for value in values)
        if target.distribution and len(letters := term.free - self.setting.parameters) == 1:
            values.append(cumulative(target.distribution, sym(min(letters))))
        return best(self.comparer.equal(value, term) for value in values)

    def _has_value(self, target: Target, calculation: Calculation) -> bool:
        if calculation.is_own and any(step.solved for step in calculation.steps[1:2]):
            return False  # a named quantity that is set equal to something
        lines = [x for x in calculation.lines if x.sound and x.written is not calculation.name]
        finished = [line for line in lines if self._is_finished(target, line)]
        if not (finished or (lines and not target.is_unknown)):
            return False
        line = finished[0] if finished else lines[-1]
        if line.scaled and not (target.distribution or target.form == "factored"):
            return False
        if calculation.target is target and not (calculation.is_own or target.value.free):
            return True  # its steps were judged, each with its own rounding
        meant = self.glossary.fully(line.written)
        finding = self.compared(target, self.value(line) if finished else meant, line.scaled)
        if finding and finding.fails:
            finding = self.compared(target, meant, line.scaled)
        is_offered = finished and (calculation.is_own or calculation.target)
        if is_offered and finding and not (finding.holds or finding.fails):
            self.steps.append(line.doubted("it could not be decided whether this is the answer"))
        return finding is not None and finding.holds

    def _is_finished(self, target: Target, line: Line) -> bool:
        value = self.value(line)
        if line.scaled and target.form != "factored":
            return False
        in_form = has_form(line.written, target.form, value.free - self.setting.parameters)
        return in_form and any(True for _ in self.renamings(target, value))

    def _shortfall(self, target: Target, line: Line) -> str:
        """Why a line that has the target's value will not do as the answer."""
        if self._is_finished(target, line):
            rounded = has_decimal(line.written - target.value) or line.link.sign == "approx"
            if not rounded or target.value.free or line.written.free:
                return ""
            close = is_close(line.written, target.value, self.setting.tolerance)
            return "" if close else "is rounded too coarsely"
        if line.scaled:
            return "is found only up to a constant factor"
        if is_closed(line.written) and target.form == "factored":
            return "is not yet split into factors"
        return "is not yet worked out to a closed form"
