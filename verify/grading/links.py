"""The verdict on one relation sign of a solution."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.documents import Link, Run, Side
from verify.documents.page.passages import Passage
from verify.documents.sites import given, unchecked
from verify.grading import cues
from verify.grading.comparing import Comparer, Finding, best
from verify.grading.forms import is_closed
from verify.grading.setting import Key, key_of
from verify.grading.work import Calculation, Line, Marked, marked
from verify.reading import other_readings
from verify.results import Judgement, Verdict
from verify.terms import Term, node, rel, substitute, subterms, transform

CARRIED = Judgement(Verdict.GIVEN, "it follows from the earlier slip, and costs nothing more")
_RECENT_EQUATIONS = 4


@dataclass
class Context:
    run: Run
    passage: Passage
    calculation: Calculation
    conditions: list[Term]  # stated for this chain alone
    scaled: bool = False


class Linker:
    def __init__(self, comparer: Comparer) -> None:
        self.comparer = comparer
        self.glossary = comparer.glossary
        self.setting = comparer.setting
        self.letters: set[str] = set()  # the student's own for the unknown
        self.scaled: set[Key] = set()  # names known only up to a factor
        self.believed: dict[Term, Term] = {}  # wrong values that later lines may build on
        self.equations: list[tuple[Term, bool]] = []  # each with whether it is sound

    def has_unknown(self, term: Term) -> bool:
        return bool(term.free - self.setting.parameters - {v.name for v in self.setting.variables})

    def step(self, context: Context, before: Line, link: Link, side: Side, term: Term) -> Marked:
        sign = link.sign
        if context.scaled and context.run.sides[0] is before.side and sign == "=":
            sign = "propto"
        if key_of(before.written) in self.scaled and sign == "=":
            sign = "propto"
        finding = best(self._findings(context, before, sign, side, term))
        judgement = finding.judgement
        if finding.holds:
            self.letters.update(finding.letters)
        elif sign in ("=", "approx", "propto"):
            judgement = self._excused(context, before, term, finding) or judgement
        elif not self._is_asserted(context, finding):
            judgement = given("a condition")
        if finding.solved and sign == "=":
            self.equations.append(
                (self.glossary.fully(rel(before.written, "=", term)), finding.holds)
            )
        if judgement.verdict is Verdict.REFUTED and finding.solved:
            judgement = replace(judgement, message="the exercise's solution does not satisfy this")
        elif finding.holds and finding.solved:
            judgement = replace(judgement, message="the exercise's solution satisfies this")
        step = marked(link, (before.side, side), rel(before.written, link.sign, term), judgement)
        step.judged, step.telling = finding.claim, finding.solved and not finding.claim.free
        step.solved = finding.solved
        return step

    def _findings(
        self, context: Context, before: Line, sign: str, side: Side, term: Term
    ) -> Iterator[Finding]:
        comparer, left = self.comparer, before.written
        solved = None
        if self.setting.solution and self._may_be_equation(context, left, sign, term):
            solved = comparer.at_solution(left, sign, term)
        if solved is None or not solved.fails:
            yield from [solved] if solved and solved.holds else []
            identity = comparer.identity(left, sign, term)
            yield identity if solved is None or identity.holds else solved
        else:  # an identity that fails at the solution is no identity
            yield solved
        yield from (
            finding
            for finding in self._charities(context, before, sign, side, term)
            if finding.holds
        )

    def _charities(
        self, context: Context, before: Line, sign: str, side: Side, term: Term
    ) -> Iterator[Finding]:
        """Further ways in which the step may have been meant."""
        comparer, left = self.comparer, before.written
        # A student may narrow the range of a variable, but not assume anything of the parameters.
        ranges = [
            c for c in context.conditions if c.name != "=" and c.free - self.setting.parameters
        ]
        if ranges and sign not in ("=", "approx"):
            yield comparer.identity(left, sign, term, [self.glossary.fully(c) for c in ranges])
        lefts = [left, *(other for _, other in other_readings(*before.side.written))]
        rights = [term, *(other for _, other in other_readings(*side.written))]
        for one, other in [(one, other) for one in lefts for other in rights][1:9]:
            if not self.glossary.is_opaque(rel(one, sign, other)):
                yield comparer.identity(one, sign, other)
                if self.setting.solution and self._may_be_equation(context, one, sign, other):
                    yield from filter(None, [comparer.at_solution(one, sign, other)])

    def _may_be_equation(self, context: Context, left: Term, sign: str, right: Term) -> bool:
        """Working out f'(x) must give f'(x) everywhere, and not only where it is 0."""
        lines = [line.written for line in context.calculation.lines]
        works_out = any(
            part.op == "derivative" or (part.op == "call" and self.has_unknown(part))
            for part in subterms(lines[0])
        )
        name = context.calculation.name
        works_out |= name is not None and isinstance(key_of(name), tuple)
        if sign == "propto":
            return False
        is_level = any(not self._varies(term) for term in (*lines, left, right))
        return not works_out or is_level or context.calculation.target is not None

    def _varies(self, term: Term) -> bool:
        """Whether it depends on the unknown, and is more than a letter for the level sought."""
        meant = self.glossary.fully(term)
        if meant.op == "sym" and meant.name not in (*self.setting.solution, *self.letters):
            return False
        return self.has_unknown(meant)

    def _is_asserted(self, context: Context, finding: Finding) -> bool:
        """An inequality is often a case, or holds only on a range that the words give."""
        if not finding.fails:
            return False
        in_chain = len(context.run.links) > 1 and context.run.links[0].sign == "="
        return not finding.claim.free or (in_chain and not context.conditions and finding.solved)

    def _excused(
        self, context: Context, before: Line, term: Term, finding: Finding
    ) -> Judgement | None:
        if before.written is context.calculation.name and self._redefines(context, before, term):
            context.calculation.is_own = True
            return given("a definition")
        if before.written is context.calculation.name and self._takes_next_case(before, term):
            return Judgement(Verdict.GIVEN, "the next case")
        if self._holds_in_the_case(context, before.written, term):
            context.calculation.is_special = True
            return given("a special case")
        if not finding.fails:
            return None
        if self._is_carried(before.written, term, finding):
            return CARRIED
        if stray := self.comparer.stray(finding.claim) - self.letters:
            if self.setting.solution or not self._was_bound(context, stray):
                return unchecked(f"it is not said what {min(stray)} stands for")
        return None

    def _holds_in_the_case(self, context: Context, left: Term, right: Term) -> bool:
        """As in "for t = 0, M(t) = 1"."""
        equations = (c.args for c in context.conditions if c.op == "rel" and c.name == "=")
        values = {name.name: value for name, value in equations if name.op == "sym"}
        if not values:
            return False
        claim = substitute(self.glossary.fully(rel(left, "=", right)), self.setting.solution)
        return self.comparer.judge(substitute(claim, values)).holds

    def _was_bound(self, context: Context, names: frozenset[str]) -> bool:
        lines = context.calculation.lines
        return (
            names
            <= {part.name for line in lines for part in subterms(line.written)}
            - lines[-1].written.free
        )

    def _redefines(self, context: Context, before: Line, term: Term) -> bool:
        """Whether the student may give this name a meaning of their own."""
        calculation, name = context.calculation, before.written
        meanings = self.glossary.meanings(name)
        taken = self.setting.parameters | self.setting.solution.keys() | self.letters
        if calculation.target or name.name in taken or name.name in term.free:
            return False
        if name.op == "sym":
            if not meanings:  # a variable of the exercise
                foreign = term.free - self.setting.letters - self.setting.meanings.keys()
                return calculation.is_aside or (bool(foreign) and not self.setting.solution)
            earlier = meanings[0]
            return not earlier.firm and (calculation.is_aside or is_closed(earlier.value))
        if not meanings or meanings[0].firm or any(arg.op != "sym" for arg in name.args):
            return False
        words = f"{calculation.lead} {context.passage.tail[:60]}"
        return calculation.is_aside and not cues.IS_DENSITY.search(words)

    def _takes_next_case(self, before: Line, term: Term) -> bool:
        """f(x) may be each of several densities in turn."""
        key = key_of(before.written)
        if key not in self.glossary.own or len(self.setting.meanings.get(key, ())) < 2:
            return False
        earlier = self.glossary.own.pop(key)
        if self.comparer.identity(before.written, "=", term).holds:
            return True
        self.glossary.own[key] = earlier
        return False

    def _is_carried(self, left: Term, right: Term, finding: Finding) -> bool:
        claim = rel(left, "=", right)
        believed = transform(claim, lambda part: self.believed.get(part, part))
        if (
            believed != claim
            and self.comparer.identity(believed.args[0], "=", believed.args[1]).holds
        ):
            return True
        recent = self.equations[-_RECENT_EQUATIONS:]
        if not finding.solved or all(sound for _, sound in recent):
            return False
        premises = [equation for equation, _ in recent]
        claim = self.glossary.fully(claim)
        tries = (premises[-1], node("and", *premises))
        return not all(self.comparer.judge(node("implies", p, claim)).fails for p in tries)
