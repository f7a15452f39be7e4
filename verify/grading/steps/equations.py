"""A sign that is no identity, as an equation: for the unknowns, or for the student's constants."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.elaboration.names import is_name
from verify.documents.elaboration.shape import equation_clues
from verify.grading.exercise.definitions import base_name
from verify.grading.exercise.key import CONSTANT
from verify.grading.solution import cues
from verify.grading.steps import records
from verify.grading.steps.identities import Identities, Sign
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import CARRIED, RESTS, Finding, Standing
from verify.grading.steps.solving import is_equation, is_solved
from verify.grading.truth.comparing import compare, fails, holds
from verify.terms import (
    BINDERS,
    ZERO,
    Term,
    contains,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
)

_LOOK_AHEAD = 5
_FITS = records.sound("it agrees with what the earlier lines require")


class Equations:
    def __init__(self, progress: Progress, identities: Identities) -> None:
        self.progress, self.identities = progress, identities
        self.meanings, self.key = progress.meanings, progress.key
        self.solver, self.constants = progress.solver, progress.constants

    def judge(self, sign: Sign, claim: Term) -> Finding | None:
        """None if it was surely meant as an identity."""
        constants = self.constants
        for each in (claim, *(substitute(claim, values) for values in sign.values)):
            reduced = constants.reduced(each)
            is_settled = reduced != each and holds(compare(reduced, sign.conditions))
            if is_settled or constants.against_the_fit(each):
                self.progress.equations[sign.statement] = _FITS
                return _FITS
        if any(values.keys() & self.key.parameters for values in sign.values):
            is_settled = not (claim.free - self.key.parameters).issubset(sign.values[0])
            if is_settled and not self.key.is_induction:
                return records.assumed("a special case")
        if not self._may_be_an_equation(sign, claim):
            strays = self.identities.strays(claim) - constants.fitted.keys()
            return _FITS if constants.fit(claim, strays, sign.conditions) else None
        if not sign.opens and all(side.free - self.key.parameters for side in claim.args):
            if (head := sign.statement.head) and not head.free:
                claim = rel(head, "=", claim.args[1])
                sign = replace(sign, claim=rel(head, "=", sign.claim.args[1]))
        if self._has_a_function_sought(sign):
            return self._of_the_function_sought(sign)
        for other in self.meanings.readings(sign.claim)[1:]:
            if not self.meanings.is_opaque(other):
                if constants.fit(other, constants.own_letters(other), sign.conditions):
                    return _FITS
        if sign.values and constants.own_letters(claim):
            claim = substitute(claim, sign.values[-1])
        finding = self._in_constants(sign, claim) or self._in_unknowns(sign, claim)
        if finding:
            self.progress.equations.setdefault(sign.statement, finding)
        return finding

    def _may_be_an_equation(self, sign: Sign, claim: Term) -> bool:
        """Working out f'(x) must give f'(x) everywhere, and not only where it is 0."""
        varies = [bool(side.free - self.key.parameters) for side in claim.args]
        left, right = sign.claim.args
        if not any(varies):
            return False
        if not all(varies) or (right.op == "sym" and self.progress.has_unknown(left)):
            is_worked_out = any(p.op in ("integral", "limit", "bar") for p in subterms(left))
            is_known = not is_name(left) or bool(
                claim.args[0].free and self.progress.has_unknown(right)
            )
            return varies[0] or (sign.opens and not is_worked_out and is_known)
        if not sign.opens:
            head = sign.statement.head
            is_level = head is not None and not head.free  # 0 = a = b
            is_system = len(claim.free & self.key.unknowns) > 1
            return sign.statement in self.progress.equations and (is_level or is_system)
        spelled = self.meanings.spelled(left)
        is_sought = any(name in subterms(spelled) for name in self.key.true)
        if is_name(spelled) or spelled.op == "derivative":
            return is_sought or self.meanings.plain(left) == spelled
        if any(part.op in BINDERS - {"derivative"} for part in subterms(sign.claim)):
            return is_sought or bool(claim.free & self.key.unknowns)
        return True

    def _has_a_function_sought(self, sign: Sign) -> bool:
        functions = (
            name for name, value in self.key.true.items() if value.free & self.key.variables
        )
        parts = list(subterms(self.meanings.spelled(sign.claim)))
        is_level = not sign.claim.args[1].free and not sign.statement.conditions
        is_level = is_level and is_name(sign.claim.args[0]) and bool(self.key.unknowns)
        return not is_level and any(
            name in parts or base_name(name) in {base_name(p) for p in parts} - {""}
            for name in functions
        )

    def _of_the_function_sought(self, sign: Sign) -> Finding | None:
        """With the answer put in, some values of the student's constants must make it hold."""
        claim, constants = self.meanings.true(sign.claim), self.constants
        own, name = constants.own_letters(claim), self.meanings.spelled(sign.claim.args[0])
        if self.meanings.is_opaque(claim):
            return RESTS
        if constants.fit(claim, own, sign.conditions):
            return _FITS
        value = self.meanings.plain(sign.claim.args[1])
        if name.op == "sym" and constants.solves_part_of_the_problem(name, value, sign.conditions):
            return records.sound("it solves the equation, or its homogeneous part")
        if self._is_homogeneous(sign):
            return records.assumed("the homogeneous equation")
        if not own:
            return None
        if not claim.free & self.key.variables:
            return self._in_constants(sign, claim) or self._in_unknowns(sign, claim)
        if self.progress.has_error:
            return CARRIED
        if any(len(letter) > 3 or letter in "uvwz" for letter in own):
            constants.eliminate(self.meanings.plain(sign.claim), own)
            return records.assumed("a substitution")
        if cues.DEFINES.search(sign.statement.lead):
            return records.assumed("a trial")
        return records.wrong(
            "no value of its constants makes it true of the answer", is_local=False
        )

    def _is_homogeneous(self, sign: Sign) -> bool:
        """Whether 0 solves it, and does not solve the differential equation that is posed."""
        zero = {name: ZERO for name in self.key.true if name.op == "sym"}
        posed = (self.meanings.spelled(sign.claim), *self.key.problems[:1])
        found = [holds(compare(replaced(claim, zero), sign.conditions)) for claim in posed]
        return found == [True, False] and contains(posed[1], "derivative")

    def _in_constants(self, sign: Sign, claim: Term) -> Finding | None:
        constants = self.constants
        own = constants.own_letters(claim)
        if constants.against_the_fit(claim) is False:
            message = "the values that the earlier lines require do not satisfy it"
            return CARRIED if self.progress.has_error else records.wrong(message)
        if own and claim.free & self.key.variables - self.key.unknowns - self.key.parameters:
            if constants.fit(claim, own, sign.conditions):
                return _FITS
            if all(map(CONSTANT.fullmatch, own)) and len(claim.free - own) == 1:
                return records.conflicting("no values of its constants make it hold throughout")
            constants.eliminate(claim, own)
            return records.assumed("an equation for the student's own letters")
        reduced = constants.reduced(claim)
        if reduced != claim and not reduced.free - self.key.parameters:
            constants.eliminated.clear()
            message = "it does not follow from the equations before it"
            return (
                records.wrong(message)
                if is_name(sign.claim.args[0])
                else records.conflicting(message)
            )
        return None

    def _in_unknowns(self, sign: Sign, claim: Term) -> Finding | None:
        constants = self.constants
        if finding := self.in_one_letter(sign, claim):
            return finding
        if len(claim.free - self.key.parameters) < 2:
            return None
        finding = constants.at_the_answer(claim, sign.conditions)
        if finding and finding.standing is Standing.WRONG and self.progress.has_error:
            return CARRIED
        reduced = constants.reduced(claim)
        if finding or not (own := constants.own_letters(reduced)):
            return finding
        if Clue.REWRITES in equation_clues(claim) and claim.args[0].free == claim.args[1].free:
            return records.conflicting("it looks like an identity, and is not one")
        constants.eliminate(reduced, own)
        finding = records.assumed("an equation to be solved")
        if all(sym(letter) in self.key.labels for letter in claim.free - self.key.parameters):
            if fails(compare(self.key.meaning(claim), sign.conditions)):
                return finding._replace(standing=Standing.SUSPECT)
        return finding

    def in_one_letter(self, sign: Sign, claim: Term) -> Finding | None:
        statement = sign.statement
        if statement in self.progress.equations and sign.at == 1:
            return self.progress.equations[statement]._replace(standing=Standing.GIVEN)
        written = self.meanings.spelled(sign.claim).free - self.key.parameters
        is_as_written = len(written) == 1 and self.solver.knows(min(written))
        letters = written if is_as_written else claim.free - self.key.parameters
        if len(letters) != 1 or (is_equation(claim) and self._is_rewriting(sign, claim)):
            return None
        letter = min(letters)
        finding = self._solved(sign, letter, plainly=not is_as_written)
        if is_as_written and claim.free - self.key.parameters != written:
            inner = claim.free - self.key.parameters
            if len(inner) == 1:
                self._solved(sign, min(inner), plainly=True)
        elif len(written) == 1 and written != letters and not is_name(sign.claim.args[0]):
            self._solved(sign, min(written), plainly=False)
        return finding

    def _solved(self, sign: Sign, letter: str, *, plainly: bool) -> Finding:
        statement = sign.statement
        meaning = self.meanings.plain if plainly else self.meanings.spelled
        first = statement.claim if sign.at == 1 and statement.claim else sign.claim
        joined = [(statement, meaning(first))]
        for other in statement.group[statement.group.index(statement) + 1 :]:
            meant = other.claim and meaning(other.claim)
            if not meant or other.is_condition or other.is_bound != statement.is_bound:
                break
            if meant.free - self.key.parameters != {letter} or self.meanings.is_opaque(meant):
                break
            joined.append((other, meant))
        claims = [part for _, claim in joined for part in _alternatives(claim)]
        is_either = is_equation(claims[0]) or any("or" in each.gap for each, _ in joined[1:])
        whole = claims[0] if len(claims) == 1 else node("or" if is_either else "and", *claims)
        conditions = [*sign.conditions]
        finding = self.solver.take(statement, self.progress.before, whole, letter, conditions)
        if (
            self.progress.has_error
            and not finding.is_local
            and finding.standing is not Standing.SOUND
        ):
            finding = CARRIED
        self.progress.equations |= dict.fromkeys((each for each, _ in joined), finding)
        if whole.op == "rel" and whole.name == "=" and letter not in self.key.letters:
            if not is_solved(whole, letter) or self.constants.is_pending(letter):
                self.constants.eliminate(self.constants.reduced(whole), frozenset({letter}))
        return finding

    def _is_rewriting(self, sign: Sign, claim: Term) -> bool:
        """Whether a relation in a variable of the exercise is one that nobody goes on to solve."""
        letters = claim.free - self.key.parameters
        is_posed = any(answer.kind == "region" for answer in self.key.answers)
        if letters & self.key.unknowns or is_posed or claim.op != "rel":
            return False
        if not all(side.free & letters for side in claim.args):
            return contains(sign.claim.args[0], "integral")
        if any(answer.kind == "goal" for answer in self.key.answers):
            return True
        if self.solver.knows(min(letters)) or any(side.op == "sym" for side in claim.args):
            return False
        statements = self.progress.script.statements
        later = statements[statements.index(sign.statement) + 1 :][:_LOOK_AHEAD]
        ends = (
            (each.head, *each.values()[:1])
            for each in later
            if each.is_equality and not each.is_condition
        )
        return not any(sym(min(letters)) in pair for pair in ends)


def _alternatives(claim: Term) -> tuple[Term, ...]:
    if claim.op == "rel" and claim.name == "in" and claim.args[1].op == "finite_set":
        return tuple(rel(claim.args[0], "=", value) for value in claim.args[1].args)
    return claim.args if claim.op == "or" and is_equation(claim) else (claim,)
