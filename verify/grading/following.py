"""Follow a solution chain by chain, and judge each step against the line before it.

Unlike a page being proofread, an exercise has a known truth. So nothing is taken as given but a
new name: any other starting line must be true in the exercise, or be satisfied by its solution.
"""

from __future__ import annotations

import re
from dataclasses import replace

from verify.documents import Link, Run, Side
from verify.documents.page.passages import Passage
from verify.documents.rows import qualified
from verify.documents.sites import given, unchecked
from verify.grading import cues
from verify.grading.comparing import Comparer
from verify.grading.glossary import Glossary, TooLarge, is_wordy
from verify.grading.laws import LAW, Mention
from verify.grading.links import Context, Linker
from verify.grading.setting import Setting, Target, key_of
from verify.grading.work import Calculation, Line, marked
from verify.results import Verdict
from verify.terms import MOMENTS, ZERO, Term, conjuncts, rel, subterms, sym

_EQUALS = ("=", "approx", "propto")
_ORDER = ("<", "<=", ">", ">=", "!=")
# Names that the reader has no term for: a Jacobian, or the probability of an event.
_DESCRIBES = re.compile(
    r"[\s&]*(?:\\left\s*)?\|?\s*(?:\\frac\{)?(?:(?:\\partial|∂)\s*\(|\\?Pr?\s*[(\\])"
)


class Follower:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.glossary = Glossary(setting)
        self.comparer = Comparer(self.glossary)
        self.linker = Linker(self.comparer)
        self.calculations: list[Calculation] = []
        self.cases: dict[int, list[Term]] = {}  # "for t = 0", by sentence

    def follow(self, passages: list[Passage], mentions: list[Mention]) -> None:
        waiting = list(mentions)
        for passage in passages:
            if passage.formula.broken:
                self._broken(passage)
            for run, qualifiers in qualified(passage.runs):
                place = (run.sides[0].formula.source.cell or 0, run.sides[0].line)
                while waiting and waiting[0].place <= place:
                    self._take_parameters(waiting.pop(0))
                own = [
                    other for other in qualifiers if other.sides[0].line <= run.sides[-1].last_line
                ]
                early = [other for other in own if _defines_a_symbol(other)]
                for each in (*early, run, *(other for other in own if other not in early)):
                    self._take(each, passage, qualifiers if each is run else [])

    def _broken(self, passage: Passage) -> None:
        formula = passage.formula
        whole = Side(formula, self.setting.notation, 0, len(formula.text), formula.broken)
        link = Link(formula, whole.span[0], "other")
        step = marked(link, (whole,), None, unchecked(formula.broken))
        self.calculations.append(Calculation("", steps=[step]))

    def _take_parameters(self, mention: Mention) -> None:
        """After "Beta(2, 2):", the α and β of the exercise's usual formulas are 2."""
        for _, usual in self.setting.usual_laws:
            loose = all(a.op == "sym" and a.name not in self.setting.letters for a in usual.args)
            if loose and usual.name == mention.law.name and not mention.law.free:
                for parameter, value in zip(usual.args, mention.law.args, strict=True):
                    self.glossary.define(parameter, value)

    def _take(self, run: Run, passage: Passage, qualifiers: list[Run]) -> None:
        words = run.words.rstrip(" :,") if run.words else ""
        lead = words or (passage.lead if run is passage.runs[0] else "")
        if cues.NOT_ASSERTED.search(lead) or self._is_remark(run, passage):
            return
        resumed = run.joint == "resumed" and run.sides[0].formula is not passage.formula
        resumed = resumed and bool(self.calculations)
        calculation = self.calculations[-1] if resumed else Calculation(lead)
        conditions = [*self.cases.get(passage.sentence, ())]
        for other in qualifiers:
            conditions += conjuncts(other.whole.term) if other.whole.term else []
        context = Context(run, passage, calculation, conditions)
        try:
            if not resumed:
                self._announce(calculation, run)
                self.calculations.append(calculation)
                self._open(context)
            for at in range(1, len(run.sides)):
                self._extend(context, at)
            self._close(context)
        except TooLarge:
            link = Link(passage.formula, run.sides[-1].span[0], "other")
            reason = unchecked("with its names written out, this line is too large to check")
            calculation.steps.append(marked(link, (run.sides[-1],), None, reason))

    def _is_remark(self, run: Run, passage: Passage) -> bool:
        """Conditions, cases and notes on a substitution claim nothing."""
        terms = [side.term for side in run.sides]
        signs = [link.sign for link in run.links]
        if signs and (signs[0] not in (*_EQUALS, *_ORDER) or "~" in signs):
            return True
        errors = [side.error.message for side in run.sides if side.error]
        if any("a differential outside" in message for message in errors):
            return not any(side.term and side.term.op in MOMENTS for side in run.sides)
        if not run.links:
            return not self._is_stated_value(run.sides[0], passage)
        if run.listed and (run.links[0].sign != "=" or "dots" in run.whole.text or not terms[0]):
            return True
        if any(term and term.op in ("interval", "finite_set") for term in terms[1:]):
            return not _is_pair(run)
        if terms[-1] == ZERO and cues.OUTSIDE.search(f"{passage.tail[:20]} {_rest_of_row(run)}"):
            return True
        if all(link.sign in _ORDER for link in run.links):
            plain = any(t and t.op in ("sym", "index") for t in terms)
            if plain and (whole := run.whole.term) and not passage.formula.display:
                self.cases.setdefault(passage.sentence, []).extend(conjuncts(whole))
            return plain
        return self._is_case(run, passage)

    def _is_stated_value(self, side: Side, passage: Passage) -> bool:
        """Not the `1 - X` of "so 1 - X is", nor an interval or a distribution."""
        term = side.term
        if term is None or term.op in ("interval", "finite_set", "set") or LAW.search(side.text):
            return False
        random = any(
            subject.name in term.free for subject in self.setting.laws if subject.name.isupper()
        )
        return not random and (
            passage.formula.display or bool(cues.ENDS_CLAUSE.match(passage.tail))
        )

    def _is_case(self, run: Run, passage: Passage) -> bool:
        """`t = 0`, and the roots `x = 0` and `x = 1` that lie on the edge of the range."""
        name, value = run.sides[0].term, run.sides[-1].term
        between = [side.term for side in run.sides[1:-1]]
        if not (name and value) or name.op != "sym" or value.free:
            return False
        if not all(term and term.name in self.setting.parameters for term in between):
            return False
        edges = [f.args for f in self.setting.conditions if f.op == "rel" and name in f.args]
        if name.name in self.setting.solution:
            guessed = cues.PROVISIONAL.search(passage.lead) and self.setting.data
            return bool(guessed) or any(value in ends for ends in edges)
        if name.name not in self.setting.letters or self.glossary.meanings(name):
            return False
        self.cases.setdefault(passage.sentence, []).extend(
            rel(symbol, "=", value) for symbol in (name, *between) if symbol
        )
        return True

    def _announce(self, calculation: Calculation, run: Run) -> None:
        targets = self.setting.targets
        named = [target for target in targets if cues.announces(calculation.lead, target.words)]
        if len(targets) == 1 and cues.gives_the_answer(calculation.lead):
            named = list(targets)
        if (
            self.calculations
            and not run.links
            and (run.joint == "or" or calculation.lead.endswith("§ or"))
        ):
            before = self.calculations[-1]
            named = [target for target in targets if target in (before.target, before.announced)]
        calculation.announced = named[0] if len(named) == 1 else None

    def _target_named(self, name: Term | None, label: str) -> Target | None:
        targets = self.setting.targets
        found = [target for target in targets if cues.is_called(label, target.words)]
        if len(targets) == 1 and label in ("answer", "ans", "final answer"):
            found = list(targets)
        if name and not found:
            meanings = self.glossary.meanings(name) if name.op == "sym" else []
            spellings = {key_of(name), *(key_of(m.value) for m in meanings if m.firm)}
            found = [t for t in targets if spellings & {key_of(n) for n in (t.quantity, *t.names)}]
            if name.name in self.linker.letters and len(self.setting.solution) == 1:
                found = [target for target in targets if target.is_unknown]
        return found[0] if len(found) == 1 else None

    def _open(self, context: Context) -> None:
        run, calculation = context.run, context.calculation
        head = run.sides[0]
        name = head.term
        if _is_pair(run):
            return self._pair(context)
        if name is None:
            label = " ".join(re.findall(r"(?<!\\)\b[a-z]{3,}", head.text.lower()))
            calculation.is_own, calculation.target = True, self._target_named(None, label)
            wordy = head.fault or _DESCRIBES.match(head.text) or re.fullmatch(r"[\w ]+", head.text)
            if not wordy and not LAW.search(head.text) and "the word" not in str(head.error):
                self._unread(context, run.links[0], head)
            return None
        if not run.links:
            calculation.is_own = True
        elif name.op in ("sym", "call") or self._is_new(name):
            calculation.name = name
            calculation.target = self._target_named(name, cues.label_of(name))
            calculation.is_aside = bool(cues.DEFINES.search(calculation.lead[-40:]))
            calculation.is_aside |= run.joint == "qualifier" or run.links[0].defines
        elif name in (target.quantity for target in self.setting.targets):
            calculation.target = self._target_named(name, "")
        if run.links and self._is_new(name) and name.name not in self.linker.letters:
            calculation.is_own = True
        elif not self.glossary.is_opaque(name):
            self._append(context, head, Link(head.formula, head.span[0], "="), name)
        return None

    def _pair(self, context: Context) -> None:
        """`(a, b) = (1, 2)` is two statements."""
        run = context.run
        names, values = (side.term.args for side in (run.sides[0], run.sides[-1]) if side.term)
        for name, value in zip(names, values, strict=True):
            sides = [replace(run.sides[0]), replace(run.sides[-1])]
            for side, part in zip(sides, (name, value), strict=True):
                side.start, side.end = part.span or (side.start, side.end)
            self._take(replace(run, sides=sides, links=run.links[-1:]), context.passage, [])
        context.run = replace(run, sides=run.sides[:1], links=[])

    def _is_new(self, term: Term) -> bool:
        """Whether it can only be a name that is being introduced."""
        if self.glossary.is_opaque(term):
            return True
        if term.op == "fn" and term.name in ("abs", "det"):
            term = term.args[0]
        is_letter = term.op == "sym" and term.name not in self.setting.letters
        return is_letter and not self.glossary.meanings(term)

    def _unread(self, context: Context, link: Link, side: Side) -> None:
        reason = side.error.message if side.error else "it uses something that is never defined"
        step = marked(link, (side,), None, unchecked(f"not read: {reason}"))
        context.calculation.steps.append(step)

    def _append(self, context: Context, side: Side, link: Link, term: Term) -> None:
        lines = context.calculation.lines
        line = Line(side, link, term, next(self.glossary.readings(term)))
        line.scaled = context.scaled or any(earlier.scaled for earlier in lines)
        line.sound = all(m.step.verdict is not Verdict.REFUTED for m in context.calculation.steps)
        calls = (part for part in subterms(term) if part.op == "call")
        line.rests_on_given = any(key_of(call) not in self.glossary.own for call in calls)
        lines.append(line)

    def _extend(self, context: Context, at: int) -> None:
        run, calculation = context.run, context.calculation
        if at >= len(run.sides):
            return None
        link, side = run.links[at - 1], run.sides[at]
        term = side.term
        context.scaled |= link.sign == "propto"
        if link.sign not in (*_EQUALS, *_ORDER) or (
            LAW.match(side.text.strip(" &")) and self._has_laws
        ):
            return None
        if term is None:
            if not _DESCRIBES.match(side.text) and side.fault != "this side is words":
                self._unread(context, link, side)
            return None
        before = calculation.lines[-1] if calculation.lines else None
        is_name = term.op in ("sym", "call") and self._is_new(term) and at == len(run.links)
        equation = self.setting.solution and before and self.linker.has_unknown(before.meant)
        if is_name and before and link.sign == "=" and not (equation and not is_wordy(term)):
            return self._name_the_result(context, link, side, term)
        if term.op == "sym" and not before and self._is_new(term) and at < len(run.links):
            calculation.aliases.append(term)
            return None
        if link.sign == "=" and term.op == "sym" and not calculation.target:
            calculation.target = self._target_named(term, "")
        if self.glossary.is_opaque(term):
            described = any(
                "|" in p.name or p.op == "prob" or p.name[:1] == "P" or is_wordy(p)
                for p in subterms(term)
            )
            if before and not described:
                self._unread(context, link, side)
            return None
        if before is None:
            step = marked(
                link, (run.sides[at - 1], side), run.relation(at - 1), given("a definition")
            )
        else:
            step = self.linker.step(context, before, link, side, term)
        calculation.steps.append(step)
        if link.sign in _EQUALS:
            self._append(context, side, link, term)
            if step.step.verdict is Verdict.GIVEN and before:  # the head took a new meaning
                calculation.lines.remove(before)
        return None

    @property
    def _has_laws(self) -> bool:
        return bool(self.setting.usual_laws) or any(t.distribution for t in self.setting.targets)

    def _name_the_result(self, context: Context, link: Link, side: Side, name: Term) -> None:
        calculation = context.calculation
        before = calculation.lines[-1]
        self._define(name, before)
        calculation.target = calculation.target or self._target_named(name, cues.label_of(name))
        claim = rel(before.written, "=", name)
        calculation.steps.append(
            marked(link, (before.side, side), claim, given("names the result"))
        )

    def _close(self, context: Context) -> None:
        """From here on the head means what the student found, so that one slip costs once."""
        calculation = context.calculation
        name, lines = calculation.name, calculation.lines
        if not lines or not context.run.links or calculation.is_special:
            return
        head = lines[0].written
        for alias in calculation.aliases:
            self._define(alias, lines[-1])
        calculation.target = calculation.target or self._as_conditional(name, lines[-1])
        if not lines[-1].sound and head.op in MOMENTS:
            self.linker.believed[head] = lines[-1].meant
        if name is None or name.name in self.setting.parameters | self.setting.solution.keys():
            return
        unscaled = [line for line in lines if not line.scaled and line.written != name]
        if name.op == "call" and self.setting.solution:  # not the 0 of f'(x) = ... = 0
            unscaled = [line for line in unscaled if line.meant.free & name.free] or unscaled[:1]
        if name.op == "call" and key_of(name) != name and not _has_parameters(name):
            return
        if self.setting.solution and (calculation.target or name in self.setting.variables):
            return
        meanings = self.glossary.meanings(name)
        confirmed = unscaled and unscaled[-1].sound and not calculation.is_own
        if confirmed and len(meanings) == 1 and name.op == "call":
            # It may hold where the student's formula does not, as M(t) does at 0.
            self.glossary.define(meanings[0].name, meanings[0].value)
        elif unscaled:
            self._define(name, unscaled[-1])
        elif calculation.is_own:
            self.glossary.define(name, sym("C") * lines[-1].written)
            self.linker.scaled.add(key_of(name))
        self._forget_parameters(name)

    def _as_conditional(self, name: Term | None, line: Line) -> Target | None:
        """Where f(p | x) is asked for, so is π(θ | data); the likelihood L(p | x) is not."""
        if name is None or not name.name.endswith("|1") or cues.LIKELIHOOD.match(name.name):
            return None
        asked = [t for t in self.setting.targets if any(n.name.endswith("|1") for n in t.names)]
        in_its_variable = name.args[0].op == "sym" and line.meant.free == name.args[0].free
        return asked[0] if asked and in_its_variable else None

    def _define(self, name: Term, line: Line) -> None:
        self.glossary.define(name, line.meant)
        self.linker.scaled.discard(key_of(name))

    def _forget_parameters(self, name: Term) -> None:
        """Values given for one of several cases do not carry over to the next."""
        if len(self.setting.meanings.get(key_of(name), ())) > 2:
            for _, usual in self.setting.usual_laws:
                for parameter in usual.args:
                    self.glossary.own.pop(parameter, None)


def _has_parameters(call: Term) -> bool:
    return all(arg.op == "sym" for arg in call.args) and len(set(call.args)) == len(call.args)


def _defines_a_symbol(run: Run) -> bool:
    head = run.sides[0].term
    return head is not None and head.op == "sym"


def _is_pair(run: Run) -> bool:
    ends = run.sides[0].term, run.sides[-1].term
    return bool(run.links) and all(end and end.op == "interval" for end in ends)


def _rest_of_row(run: Run) -> str:
    last = run.sides[-1]
    return re.split(r"\n|\\\\", last.formula.text[last.end : last.end + 30])[0]
