"""An exercise as terms: what its statement gives, what its solution shows, and what it asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from verify.documents.elaboration.names import estimated, is_name
from verify.documents.elaboration.shape import degree
from verify.engine.randomness import by_means
from verify.grading.exercise.answers import SHOW, Answer, answers_of, is_a_range
from verify.grading.exercise.definitions import (
    as_observed,
    base_name,
    is_general,
    primed_letters,
    respelled,
    sample_statistics,
    with_values,
)
from verify.grading.exercise.fields import Fields, functions_of_a_law
from verify.grading.exercise.schema import Exercise
from verify.grading.exercise.texts import conditions_in_words, scripts_of
from verify.grading.solution import cues
from verify.grading.solution.statements import ELEMENT, Statement, terms_in
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ORDERS,
    OTHERWISE,
    ZERO,
    Term,
    conjuncts,
    contains,
    fn,
    member,
    node,
    substitute,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.distributions import Law
from verify.terms.probability.randomness import random_variables

CONSTANT = re.compile(r"[A-DKckd](?:_\{?\d\}?|'+)?")  # the letters of arbitrary constants


class Key:
    """Of the names, `given` are the statement's and `true` those that the answers settle.
    `usual` are the model solution's: they can confirm a student's line, and never refute it."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.fields = Fields(exercise)
        self.statement, self.solution, self.background = scripts_of(exercise, self.fields)
        self.stated = [term for each in self.statement.statements for term in terms_in(each)]
        self.stated += [part for term in self.fields.terms for part in subterms(term)]
        self.letters = frozenset(base_name(term) for term in self.stated) - {""}
        self.letters |= set(map(estimated, self.letters))
        answers = self.fields.answers or answers_of(self.statement, self.solution)
        self.variables = self._variables(answers)
        self.variable = sym(min(self.variables, key=lambda n: (n not in "xt", n), default="x"))
        self.functions = frozenset().union(*map(primed_letters, self.stated)) | {
            base_name(each.name) for each in answers if each.name and each.name.op == "sym"
        }
        self.answers = [self._settled(answer) for answer in answers]
        self.unknowns = frozenset(
            a.name.name for a in self.answers if self.is_unknown(a) and a.name
        )
        self.conditions = [*self.fields.conditions, *conditions_in_words(self.statement)]
        self.given: dict[Term, Term] = dict(self.fields.known)
        self.problems = list(self.fields.equations)  # the equations and inequalities to be solved
        for statement in self.statement.statements if not self.fields.answers else ():
            self._take(statement)
        self.given |= self._of_laws() | self._of_goals() | self._of_samples()
        self.labels: dict[Term, Term] = {}  # the model solution's own letters
        self.parameters = self._parameters()
        self.true = self._true()
        self.usual = self._usual()

    def spelled(self, term: Term) -> Term:
        return respelled(term, self.variable, self.functions)

    def meaning(self, term: Term) -> Term:
        """Of a term of the model solution."""
        named = self.labels | self.usual[0] | self.given
        return as_observed(with_values(self.spelled(term), named, self.parameters))

    def under_its_density(self, term: Term) -> Term:
        """Where the statement gives a variable by its density, its moments are integrals."""
        if not self.density or not any(part.op in MOMENTS for part in subterms(term)):
            return term
        subject, law = self.density

        def change(part: Term) -> Term:
            is_plain = not (contains(part, "given") or contains(part, "event"))
            if part.op not in MOMENTS or not is_plain or random_variables(part, []) != [subject]:
                return part
            return by_means(
                part, lambda q: law.mean_of(substitute(q, {subject.name: law.variable}))
            )

        return transform(term, change)

    @cached_property
    def density(self) -> tuple[Term, Law] | None:
        names = [name for name in self.given if name.op == "call" and name.name[0] == "f"]
        subjects = [
            t for t in self.stated if t.op == "sym" and t.name in "TWXYZ" and t not in self.given
        ]
        is_said = re.search(r"density|\bp\.?d\.?f", self.statement.words_of(""))
        if len(names) != 1 or not subjects or not is_said or self.laws or self.families:
            return None
        x, density, ranges = names[0].args[0], self.given[names[0]], self.conditions
        if density.op == "cases" and density.args[2:] == (ZERO, OTHERWISE):
            density, ranges = density.args[0], [density.args[1]]
        point = sym("x''")
        return subjects[0], Law(point, substitute(density, {x.name: point}), *_ends(x, ranges), ())

    def asks_to_show(self, answer: Answer) -> bool:
        return bool(SHOW.search(self.statement.words_of(answer.part)))

    def is_unknown(self, answer: Answer) -> bool:
        return answer.kind in ("roots", "region") and (
            answer.name is not None and answer.name.name in self.letters
        )

    def constants(self, answer: Answer) -> frozenset[str]:
        """The arbitrary ones of an antiderivative or a general solution."""
        free = answer.value.free if answer.kind in ("value", "equation") else frozenset()
        own = free - self.letters if free & self.variables else frozenset()
        return frozenset(filter(CONSTANT.fullmatch, own))

    def subjects(self, part: str) -> list[Term]:
        """The expressions that the statement asks about."""
        bare = (each for each in self.statement.of(part) if not each.links)
        return [self.spelled(v) for each in bare for v in each.values() if v.args]

    @cached_property
    def is_induction(self) -> bool:
        return "induction" in self.statement.words_of("") + self.solution.words_of("")

    @cached_property
    def proves_an_inequality(self) -> bool:
        return any(a.kind == "goal" and a.values and a.value.name in ORDERS for a in self.answers)

    @cached_property
    def highest_power(self) -> int | None:
        """Of the series that is asked for, if one is."""
        is_asked = cues.EXPANDS.search(self.statement.words_of(""))
        values = (answer.value for answer in self.answers if is_asked and answer.kind == "value")
        return max(filter(None, map(degree, values)), default=None)

    @cached_property
    def integrates(self) -> bool:
        """Whether an answer is an antiderivative."""
        words = "antiderivative" in self.statement.words_of("")
        return words or any(term.op == "antiderivative" for term in self.stated)

    def _variables(self, answers: list[Answer]) -> frozenset[str]:
        named = [answer.name for answer in answers if answer.name]
        found = {variable.name for variable in self.fields.variables}
        for term in (*self.stated, *(part for name in named for part in subterms(name))):
            if term.op in BINDERS and term.op not in ("sum", "prod"):
                found.add(term.args[1].name)
            elif term.op == "call" and is_general(term):
                count = int(term.name.partition("|")[2] or len(term.args))
                found |= {arg.name for arg in term.args[:count]}
        for answer in answers if not self.fields.answers else ():
            is_a_slope = answer.name and (
                answer.name.op == "derivative" or answer.name.name == "y'"
            )
            if answer.kind in ("value", "equation") and (answer.name or answer.kind == "equation"):
                found |= answer.value.free & set("xty" if is_a_slope else "xt")
            elif answer.kind == "value":
                found |= answer.value.free & {"x"}
        return frozenset(found)

    def _settled(self, answer: Answer) -> Answer:
        """A value for a letter of the statement is a root; θ̂ is one for θ, and σ̂² for σ."""
        name, values = (
            answer.name or self._posed_letter(answer),
            tuple(map(self.spelled, answer.values)),
        )
        answer = replace(answer, values=values, name=name and self.spelled(name))
        is_square = name and name.op == "pow" and name.args[1].name == "2"
        letter = name.args[0] if name and is_square else name
        if answer.kind != "value" or not letter or letter.op not in ("sym", "index"):
            return answer
        plain = estimated(letter.name)
        if plain not in self.letters or values[0].free & self.variables or answer.is_explicit:
            return answer
        if contains(values[0], "matrix") or letter.op == "index" or plain in self._varying:
            return answer
        roots = tuple(fn("sqrt", value) for value in values) if is_square else values
        form = "squared" if is_square else answer.form
        return replace(answer, kind="roots", name=sym(plain), values=roots, form=form)

    @cached_property
    def _varying(self) -> frozenset[str]:
        """The letters that are differentiated, so that a number is only one of their values."""
        worked = (term for each in self.solution.statements for term in terms_in(each))
        terms = [*self.stated, *worked]
        rated = (t.args[0] for t in terms if t.op == "derivative" and t.args[0] != t.args[1])
        return frozenset(t.name for t in rated if t.op == "sym").union(*map(primed_letters, terms))

    def _posed_letter(self, answer: Answer) -> Term | None:
        """For an answer with no name: the one letter of what is to be solved."""
        words = self.statement.words_of(answer.part)
        is_solved = answer.kind == "region" or re.search(r"solve|\broots\b|\bzeros", words)
        posed = (each for each in self.statement.of(answer.part) if not each.is_condition)
        letters = frozenset().union(
            *(each.claim.free for each in posed if each.claim and each.links)
        )
        letters = (
            letters & self.variables
            if answer.kind == "region" and letters & self.variables
            else letters
        )
        is_one = len(letters) == 1 and answer.kind in ("region", "roots", "value")
        is_one = is_one and not cues.ESTIMATES.search(words)
        return sym(min(letters)) if is_solved and is_one else None

    def _take(self, statement: Statement) -> None:
        claim = statement.claim and self.spelled(statement.claim)
        if not (claim and statement.links) or any(
            claim == a.value for a in self.answers if a.values
        ):
            return
        name, value = claim.args[0], claim.args[-1]
        if statement.is_bound:
            is_posed = not is_a_range(statement) and any(a.kind == "region" for a in self.answers)
            if not any(statement in s.conditions and self._has_elsewhere(s) for s in self._all):
                (self.problems if is_posed else self.conditions).extend([claim])
        elif claim.name == "~":
            self.conditions += [claim] * (value.op == "distribution" and name.op == "sym")
        elif claim.name == "=" and self._defines(name, value):
            self.given[name] = self._with_range(statement, self.spelled(statement.values()[0]))
        elif claim.name == "=" and not (name.op == "sym" and not value.free):
            self.problems.append(claim)

    @property
    def _all(self) -> list[Statement]:
        return self.statement.statements

    def _defines(self, name: Term, value: Term) -> bool:
        if not is_name(name) or name.op == "pow" or name.name in self.unknowns:
            return False
        if name.op == "sym" and name.name in self.variables:
            return False
        inner = {base_name(part) for part in subterms(name) if part.op == "call"} or name.free
        is_recursive = name.op not in MOMENTS and not (inner - self.variables).isdisjoint(
            unknowns(value)
        )
        is_known = any(base_name(known) == base_name(name) != "" for known in self.given)
        is_asked = name.op == "derivative" and any(
            a.name in set(subterms(name)) for a in self.answers
        )
        is_an_instant = name.op == "sym" and name.name in self._varying and not value.free
        return not (is_an_instant or is_recursive or is_asked or (is_known and is_general(name)))

    def _has_elsewhere(self, statement: Statement) -> bool:
        later = self._all[self._all.index(statement) :][:4]
        return any(cues.ELSEWHERE.match(word) for each in later for word in each.tail.split())

    def _with_range(self, statement: Statement, value: Term) -> Term:
        ranges = [each.claim for each in statement.conditions if each.is_bound and each.claim]
        if not (ranges and self._has_elsewhere(statement)):
            return value
        return node("cases", value, node("and", *ranges), ZERO, OTHERWISE)

    def _parameters(self) -> frozenset[str]:
        values = (v for a in self.answers for v in a.values if a.kind != "words")
        free = frozenset().union(*(self.spelled(term).free for term in (*self.stated, *values)))
        free -= {t.args[1].name for t in self.stated if t.op in ("sum", "prod")}
        constants = frozenset().union(*(self.constants(a) for a in self.answers if a.values))
        named = {base_name(n) for n in (*self.given, *(a.name for a in self.answers if a.name))}
        posed = frozenset().union(*(problem.free for problem in self.problems))
        posed = posed & set("xy") if not self.unknowns else frozenset()
        rest = free - self.variables - self.unknowns - constants - named - posed - {ELEMENT.name}
        defined = self._defined_in_the_solution()
        labels = {n.name for n, v in defined if n.name not in free or not v.free & self.unknowns}
        labels = (labels - self.letters) | self._worked_out()
        rest = rest.union(*(v.free for a in self.answers if self.is_unknown(a) for v in a.values))
        rest -= self.unknowns | {ELEMENT.name} | {name.name for name in self.given}
        rest -= {name for name in rest if estimated(name) in self.unknowns}
        rest -= self._placeholders
        return (rest | {"n"} if self.families else rest | {"i"}) - labels

    @cached_property
    def _placeholders(self) -> frozenset[str]:
        """The a and b of "in the form a + bi", which are the student's to find."""
        forms = (s for s in self.statement.statements if re.search(r"\bform\W*$", s.gap))
        letters = frozenset().union(*(term.free for each in forms for term in terms_in(each)))
        return letters.difference(*(value.free for a in self.answers for value in a.values))

    def _worked_out(self) -> set[str]:
        """The constants of the statement that the solution finds on its way, and no answer has."""
        kept = frozenset().union(*(value.free for each in self.answers for value in each.values))
        claims = (s for s in self.solution.statements if s.is_equality and not s.is_condition)
        found = ((s.head, s.values()) for s in claims if not s.is_check and not s.conditions)
        return {
            head.name
            for head, values in found
            if head and head.op == "sym" and len(values) == 1 and not values[0].free
        } - kept

    @cached_property
    def families(self) -> frozenset[str]:
        return self.background.notation.families

    @cached_property
    def sequences(self) -> frozenset[str]:
        """In lower case, the letters whose subscripts mean something in the exercise."""
        stated = self.letters | self.families
        return frozenset(letter.lower() for letter in stated - self.closed_forms.keys())

    @cached_property
    def closed_forms(self) -> dict[str, tuple[Term, Term]]:
        """Of each sequence whose formula is to be proved: its index, and its term."""
        goals = (a.value for a in self.answers if a.kind == "goal" and a.values)
        pairs = (goal.args for goal in goals if (goal.op, goal.name) == ("rel", "="))
        return {
            name.name: (name.args[0], value)
            for name, value in pairs
            if name.op == "index" and name.args[0].op == "sym" and not contains(value, "index")
        }

    @cached_property
    def laws(self) -> dict[Term, Term]:
        return {fact.args[0]: fact.args[1] for fact in self.conditions if fact.name == "~"}

    def _of_laws(self) -> dict[Term, Term]:
        found: dict[Term, Term] = {}
        for subject, law in self.laws.items():
            found |= functions_of_a_law(law, subject.name)
        return {name: value for name, value in found.items() if name not in self.given}

    def _of_samples(self) -> dict[Term, Term]:
        found = [sample_statistics(letter, self.families) for letter in sorted(self.families)]
        return {n: v for each in found for n, v in each.items() if n not in self.given}

    def _of_goals(self) -> dict[Term, Term]:
        goals = [a.value for a in self.answers if a.kind == "goal" and a.values]
        if self.is_induction:
            letters = frozenset().union(*(goal.free for goal in goals))
            self.conditions += [member(sym(name), "Z") for name in sorted(letters & set("nmk"))]
        if len(goals) != 1 or goals[0].op != "rel":
            return {}
        return dict(zip(map(sym, (r"\mathrm{LHS}", r"\mathrm{RHS}")), goals[0].args, strict=True))

    def _true(self) -> dict[Term, Term]:
        found: dict[Term, Term] = {}
        for mean, value in self._defined_in_the_solution():
            is_moment = mean.op in MOMENTS and not contains(mean, "event")
            if is_moment and mean.free <= self.letters and not value.free - self.parameters:
                found[mean] = value
        for answer in self.answers:
            name = answer.name
            if answer.kind == "law" and name and name.op == "sym":
                found |= functions_of_a_law(answer.value, name.name)
            elif answer.kind == "value" and name and self._can_mean_nothing_else(answer, name):
                constants = sorted(self.constants(answer))
                numbers = {c: Term("num", name=f"{at + 2}") / 7 for at, c in enumerate(constants)}
                found[name] = substitute(answer.value, numbers)
        return {name: value for name, value in found.items() if name not in self.given}

    def _can_mean_nothing_else(self, answer: Answer, name: Term) -> bool:
        if name.op in MOMENTS:
            return not contains(name, "event")
        if answer.is_explicit:
            return name.op in ("sym", "call")
        if name.name in self._varying and answer.value.free.isdisjoint(self.variables):
            return False
        stems = {part.name.rpartition("_")[2].strip("{}") for part in subterms(name)}
        if any(name in p.inner_parts and not contains(p, "derivative") for p in self.problems):
            return False  # y is a curve of the statement, and the answer is a line
        is_stated = not (stems - self.variables).isdisjoint(self.letters)
        return is_stated and name.op != "pow" and not (self.integrates and self.constants(answer))

    def _defined_in_the_solution(self) -> Iterator[tuple[Term, Term]]:
        for each in self.solution.statements:
            head, values = each.head, each.values()
            if head and is_name(head) and each.is_equality and len(values) == 1:
                exact = [v for at in range(1, len(each.sides)) for v in each.values(at)[:1]]
                exact = exact[: each.signs.index("approx")] if "approx" in each.signs[1:] else exact
                varying = [value for value in exact if value.free & head.free] or exact
                is_fixed = head.name in self.letters and head.op == "sym"
                if not (each.is_condition or is_fixed or "propto" in each.signs):
                    value = (varying if head.op in ("call", "derivative") else exact)[-1]
                    yield self.spelled(head), self.spelled(value)

    def _usual(self) -> list[dict[Term, Term]]:
        """Each is one choice of meanings, the likeliest first."""
        first: dict[Term, Term] = {}
        for name, value in self._defined_in_the_solution():
            if estimated(name.name) not in self.unknowns | self.parameters - self.letters:
                (self.labels if name.op == "sym" else first).setdefault(name, value)
        for subject, law in self.laws.items() if len(self.laws) == 1 else ():
            first |= functions_of_a_law(law, "")
            first |= {sym(letter): subject for letter in "XUP" if letter not in self.letters}
        choices = self.fields.usual or [{}]
        asked = {a.name: a.value for a in self.answers if a.kind == "value" and a.name}
        asked = {n: v for n, v in asked.items() if n not in self.true and v.free & self.variables}
        return [first | choice for choice in choices] + [asked] * bool(asked)


def _ends(name: Term, conditions: Sequence[Term]) -> tuple[Term, Term]:
    """The least and the greatest value that the conditions leave to a letter."""
    low, high = -INFINITY, INFINITY
    for fact in (part for each in conditions for part in conjuncts(each)):
        if fact.op == "rel" and fact.name[0] in "<>" and name in fact.args:
            small, large = fact.args if fact.name[0] == "<" else fact.args[::-1]
            low, high = (low, large) if small == name else (small, high)
    return low, high


@lru_cache(maxsize=64)
def key_of(exercise: Exercise) -> Key:
    return Key(exercise)
