"""The rules that make a theorem from others. Each raises `InvalidInference` or is sound.

They search for nothing: terms must agree as written. Every rule merges the hypotheses, the points
given up and the lemmas of its premises.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from verify.proof import statements
from verify.proof.theorem import Relation, Theorem, seal
from verify.terms import (
    ORDERS,
    RUNNING_LETTERS,
    Term,
    conjuncts,
    fn,
    node,
    rel,
    substitute,
    subterms,
    unknowns,
)
from verify.terms.complexes import complex_names, is_complex
from verify.terms.distributions import law
from verify.terms.probability.variables import letter_of, with_variables
from verify.terms.text import to_text

T = TypeVar("T")

_MERGED = ("hypotheses", "excluded", "assumed", "domain", "rules", "lemmas", "side_conditions")
_UNITED = ("definitions", "random", "constant")


class InvalidInference(ValueError):
    """The rule does not apply to these theorems. The message says why, for the author."""


def relation_of(statement: Term, up_to: Collection[str]) -> Relation:
    if statement.op in ("implies", "iff"):
        return Relation.IMPLICATION
    if statement.op != "rel":
        return Relation.OTHER
    if statement.name == "=":
        return Relation.UP_TO_A_CONSTANT if up_to else Relation.EQUAL
    if statement.name == "propto":
        return Relation.PROPORTIONAL
    return Relation.ORDER if statement.name in ORDERS else Relation.OTHER


def assume(statement: Term, *, is_definition: bool = False) -> Theorem:
    """The statement, under itself as a hypothesis. A definition speaks of every argument."""
    up_to = statements.open_constants(statement)
    return seal(
        statement=statement,
        relation=relation_of(statement, up_to),
        up_to=up_to,
        hypotheses=tuple(conjuncts(statement)),
        definitions=frozenset([statement] if is_definition else []),
    )


def symmetric(theorem: Theorem) -> Theorem:
    """From a = b to b = a, and from a < b to b > a."""
    left, right = _sides(theorem)
    sign = theorem.statement.name
    if sign not in ("=", "!=", "propto", *ORDERS):
        raise InvalidInference(f"{to_text(theorem.statement)} cannot be turned round")
    return seal(theorem, statement=rel(right, sign.translate(str.maketrans("<>", "><")), left))


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """From a ~ b and b ~ c to a ~ c, with the weaker relation; or from p ⟹ q and q ⟹ r."""
    if first.relation is second.relation is Relation.IMPLICATION:
        (start, middle), (again, end) = first.statement.args, second.statement.args
        _require_exact(first)
        op = "iff" if first.statement.op == second.statement.op == "iff" else "implies"
        statement = node(op, start, end)
    else:
        (start, middle), (again, end) = _sides(first), _sides(second)
        statement = rel(start, _joined_sign(first, second), end)
    if middle != again:
        raise InvalidInference(f"{to_text(again)} does not continue {to_text(middle)}")
    return joined(statement, first.up_to | second.up_to, first, second)


def _joined_sign(first: Theorem, second: Theorem) -> str:
    signs = [t.statement.name for t in (first, second) if t.relation is not Relation.EQUAL]
    if len(signs) < 2 and "~" not in signs and (second.statement.name, *signs) != ("=", "in"):
        return signs[0] if signs else "="
    if first.relation is second.relation:
        if first.relation is Relation.ORDER and signs[0][0] == signs[1][0]:
            return min(signs, key=len)
        if first.relation is Relation.UP_TO_A_CONSTANT and first.up_to == second.up_to:
            return "="
        if first.relation is Relation.PROPORTIONAL and first.up_to == second.up_to:
            return "propto"
    _require_exact(first, second)
    raise InvalidInference(
        f"nothing follows from {to_text(first.statement)} and {to_text(second.statement)}"
    )


def modus_ponens(premise: Theorem, implication: Theorem) -> Theorem:
    """From p and p ⟹ q to q."""
    statement = implication.statement
    if implication.relation is not Relation.IMPLICATION or statement.args[0] != premise.statement:
        raise InvalidInference(f"{to_text(statement)} does not start from the line before")
    _require_as_written(premise)
    return joined(statement.args[1], implication.up_to, premise, implication)


def instantiate(theorem: Theorem, values: Mapping[str, Term]) -> Theorem:
    """The special case with these values for its symbols.

    A point given up that speaks of one of them becomes a hypothesis, which has to be discharged.
    """
    incoming = frozenset().union(*map(unknowns, values.values()))
    if not theorem.up_to.isdisjoint({*values, *incoming}):
        _require_exact(theorem)
    complexes = complex_names(theorem.hypotheses)
    if any(name not in complexes and is_complex(x, complexes) for name, x in values.items()):
        raise InvalidInference("what was proved of a real number is given a complex value")
    limits = {p.args[1].name for p in subterms(theorem.statement) if p.op == "limit"}
    if any(name in limits and name in fact.free for name in values for fact in theorem.hypotheses):
        raise InvalidInference("a fact on the variable of a limit cannot be given a value")
    fixed = [unknowns(value) for name, value in values.items() if name in theorem.constant]
    constant = (theorem.constant - values.keys()).union(*fixed)
    random = theorem.random - values.keys()
    _require_constant(constant, random)
    passed = [point for point in theorem.excluded if not point.free.isdisjoint(values)]
    for point in passed:
        if (there := substitute(point, values)).args[0] == there.args[1]:
            raise InvalidInference(f"it needs {to_text(point)}, and this point was given up")
    instances = {fact: _instances(fact, values, theorem) for fact in (*theorem.hypotheses, *passed)}
    return seal(
        theorem,
        statement=substitute(theorem.statement, values),
        hypotheses=_once(each for found in instances.values() for each in found),
        definitions=frozenset(instances[fact][0] for fact in theorem.definitions),
        excluded=tuple(point for point in theorem.excluded if point not in passed),
        assumed=tuple(substitute(each, values) for each in theorem.assumed),
        domain=tuple(substitute(each, values) for each in theorem.domain),
        constant=constant,
        random=random,
    )


def _instances(fact: Term, values: Mapping[str, Term], theorem: Theorem) -> list[Term]:
    """A fact on every index or argument stays one, and its letter captures no value."""
    general = _general_letters(fact, theorem)
    instance = statements.instance(fact, general, values)
    arguments = _letters(fact, "call") & RUNNING_LETTERS - general
    if (fact.name == "=" and fact.args[0].op == "call") or arguments.isdisjoint(values):
        return [instance]
    return [instance, fact]  # f(x) > 0 may have been used at other arguments too


def _general_letters(fact: Term, theorem: Theorem) -> frozenset[str]:
    is_function = fact in theorem.definitions and fact.args[0].args
    return fact.args[0].free if is_function else _letters(fact, "index")


def _letters(fact: Term, op: str) -> frozenset[str]:
    arguments = (arg for part in subterms(fact) if part.op == op for arg in part.args)
    return fact.free & {arg.name for arg in arguments if arg.op == "sym"}


def discharge(theorem: Theorem, ground: Theorem) -> Theorem:
    """The theorem with the hypotheses of `ground` in place of what `ground` states."""
    shown = conjuncts(ground.statement)
    if not any(fact in shown for fact in theorem.hypotheses):
        return theorem
    _require_as_written(ground)
    if any(fact in theorem.definitions and fact.args[0].args for fact in shown):
        if not is_general(ground):
            raise InvalidInference(f"{to_text(ground.statement)} is known only for some arguments")
    left = seal(
        theorem,
        hypotheses=tuple(fact for fact in theorem.hypotheses if fact not in shown),
        definitions=theorem.definitions.difference(shown),
    )
    return joined(theorem.statement, theorem.up_to, left, ground)


def without_spare_definitions(theorem: Theorem) -> Theorem:
    """Drop each definition of a name that nothing else in the theorem mentions.

    Such a name can always be given that meaning, unless it is a symbol: y = log x says that x > 0.
    """
    for fact in [fact for fact in theorem.hypotheses if fact in theorem.definitions]:
        head, body = fact.args
        others = tuple(other for other in theorem.hypotheses if other != fact)
        rest = (theorem.statement, body, *others, *theorem.excluded, *theorem.assumed)
        if any(head.name in unknowns(each) for each in rest):
            continue
        if head.args or all(
            part.op in ("sym", "num", "add", "neg", "mul") for part in subterms(body)
        ):
            fewer = seal(theorem, hypotheses=others, definitions=theorem.definitions - {fact})
            return without_spare_definitions(fewer)
    return theorem


def without_spare_laws(theorem: Theorem) -> Theorem:
    """A variable that nothing else mentions can be given any law whose parameters are right."""
    for fact in theorem.hypotheses:
        if fact.name != "~" or [side.op for side in fact.args] != ["sym", "distribution"]:
            continue
        (variable, distribution), others = fact.args, [x for x in theorem.hypotheses if x != fact]
        rest = (theorem.statement, distribution, *others, *theorem.excluded, *theorem.assumed)
        names = with_variables(unknowns(node("and", *rest)))
        if letter_of(variable.name) not in map(letter_of, names):
            needs = filter(unknowns, law(distribution, variable).conditions)
            return without_spare_laws(seal(theorem, hypotheses=_once([*others, *needs])))
    return theorem


def is_general(theorem: Theorem) -> bool:
    """Whether `f(x) = ...` asks nothing of x, and so speaks of every x."""
    asked = [fact.free - _general_letters(fact, theorem) for fact in theorem.hypotheses]
    asked += [each.free for each in (*theorem.excluded, *theorem.assumed)]
    return _sides(theorem)[0].free.isdisjoint(frozenset().union(*asked))


def with_parameters(law: Theorem, equations: Sequence[Theorem]) -> Theorem:
    """From X ~ D(a, b), a = c and b = d to X ~ D(c, d)."""
    variable, distribution = _sides(law)
    _require_exact(*equations)
    old, new = zip(*map(_equal_sides, equations), strict=True)
    if law.statement.name != "~" or old != distribution.args:
        raise InvalidInference(f"these are not the parameters of {to_text(law.statement)}")
    return joined(rel(variable, "~", distribution.with_args(new)), frozenset(), law, *equations)


def apply_function(theorem: Theorem, name: str) -> Theorem:
    """From a = b to f(a) = f(b), for a built-in f."""
    left, right = _equal_sides(theorem)
    _require_exact(theorem)
    return seal(theorem, statement=rel(fn(name, left), "=", fn(name, right)))


def differentiate(theorem: Theorem, x: Term) -> Theorem:
    """Sides that agree on an open range, if only up to a constant, have equal derivatives."""
    sides = _equal_sides(theorem)
    if theorem.up_to - {x.name}:
        _require_exact(theorem)
    if why := obstacle(theorem.hypotheses, theorem.definitions, {x.name}):
        raise InvalidInference(f"the equation cannot be differentiated, as {why}")
    left, right = (node("derivative", side, x, x) for side in sides)
    return joined(rel(left, "=", right), frozenset(), theorem)


def obstacle(facts: Iterable[Term], definitions: Collection[Term], names: Collection[str]) -> str:
    """What keeps these variables from moving freely, in plain sight, over an open range."""
    for fact in facts:
        if fact in definitions:
            head = fact.args[0]
            if not (fact.free - (head.free if head.args else set())).isdisjoint(names):
                return f"the definition of {to_text(head)} hides a variable"
        elif not fact.free.isdisjoint(names) and not _is_open(fact):
            return f"{to_text(fact)} does not leave an open range"
    return ""


def _is_open(fact: Term) -> bool:
    if fact.op != "rel" or not statements.is_smooth(fact):
        return False
    return fact.name in ("<", ">", "!=") or (fact.name == "in" and fact.args[1].name in ("R", "()"))


def _sides(theorem: Theorem) -> tuple[Term, ...]:
    if theorem.statement.op != "rel" or theorem.statement.name == "approx":
        raise InvalidInference(f"{to_text(theorem.statement)} is no equation or inequality")
    return theorem.statement.args


def _equal_sides(theorem: Theorem) -> tuple[Term, ...]:
    if theorem.relation not in (Relation.EQUAL, Relation.UP_TO_A_CONSTANT):
        raise InvalidInference(f"{to_text(theorem.statement)} is no equation")
    return theorem.statement.args


def _require_exact(*theorems: Theorem) -> None:
    for theorem in theorems:
        if theorem.up_to:
            raise InvalidInference(f"{to_text(theorem.statement)} holds only up to a constant")


def _require_as_written(theorem: Theorem) -> None:
    """Whoever reads the statement alone must see every constant that it leaves open."""
    if not theorem.up_to <= statements.open_constants(theorem.statement):
        _require_exact(theorem)


def _require_constant(constant: frozenset[str], random: frozenset[str]) -> None:
    if both := constant & random:
        raise InvalidInference(f"{min(both)} was taken to be constant, and is random here")


def joined(statement: Term, up_to: frozenset[str], *premises: Theorem) -> Theorem:
    parts: dict[str, Any] = {
        name: _once(each for premise in premises for each in getattr(premise, name))
        for name in _MERGED
    }
    parts |= {name: frozenset().union(*(getattr(p, name) for p in premises)) for name in _UNITED}
    _require_constant(parts["constant"], parts["random"])
    relation, work = relation_of(statement, up_to), sum(premise.work for premise in premises)
    return seal(statement=statement, relation=relation, up_to=up_to, work=work, **parts)


def _once(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
