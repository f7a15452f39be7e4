"""A theorem comes only from the kernel, and its rules refuse what does not follow."""

import copy
import dataclasses
import pickle
import re
from pathlib import Path

import pytest

import verify
from verify.engine import Options, judge, theorem_of
from verify.proof import (
    InvalidInference,
    Relation,
    Theorem,
    apply_function,
    assume,
    differentiate,
    discharge,
    instantiate,
    modus_ponens,
    prove,
    symmetric,
    transitive,
)
from verify.reading import notation_of, read
from verify.results import Fact
from verify.terms import sym


def proved(claim, *facts):
    notation = notation_of([*facts, claim])
    facts = [Fact(read(fact, notation)) for fact in facts]
    theorem = theorem_of(judge(read(claim, notation), facts, Options(strict=True)))
    assert theorem
    return theorem


def terms(*texts):
    return tuple(map(read, texts))


def test_no_theorem_is_made_outside_the_kernel():
    theorem = prove(read("x + x = 2x"))
    with pytest.raises(TypeError):
        Theorem(read("1 = 0"))
    with pytest.raises(TypeError):
        dataclasses.replace(theorem, statement=read("1 = 0"))
    with pytest.raises(AttributeError):
        theorem.statement = read("1 = 0")
    with pytest.raises(TypeError):
        type("Forged", (Theorem,), {})
    root = Path(verify.__file__).parent
    sealing = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        if re.search(r"\bseal\(|__new__\(Theorem", path.read_text("utf-8"))
    }
    makers = ("theorem", "prover", "inference", "schemas", "restating")
    assert sealing == {f"proof/{name}.py" for name in makers}


def test_it_can_be_sent_to_a_worker():
    theorem = proved("x^2/x = x")
    assert pickle.loads(pickle.dumps(theorem)) == copy.deepcopy(theorem) == theorem


@pytest.mark.parametrize(
    ("claim", "relation"),
    [
        ("x + x = 2x", Relation.EQUAL),
        (r"\int 1\,dx = x", Relation.UP_TO_A_CONSTANT),
        (r"2x^2 \propto x^2", Relation.PROPORTIONAL),
        ("x < x + 1", Relation.ORDER),
        (r"2x = 2 \implies x = 1", Relation.IMPLICATION),
    ],
)
def test_its_relation(claim, relation):
    assert proved(claim).relation is relation


@pytest.mark.parametrize(
    ("claim", "facts", "used"),
    [
        ("(a + b)^2 = a^2 + 2ab + b^2", ["a > 0", "b > 0"], []),
        ("|a| + b = b + a", ["a > 0", "b > 0"], ["a > 0"]),
        ("|a| = a", ["a > c", "c > 0", "b > 0"], ["a > c", "c > 0"]),
        ("|a| = a", ["y = a - 1", "y > 0"], ["y = a - 1", "y > 0"]),
        (r"\lim_{n \to \infty} \sin(\pi n) = 0", [r"n \in \mathbb{N}"], [r"n \in \mathbb{N}"]),
    ],
)
def test_it_has_the_hypotheses_that_it_used(claim, facts, used):
    assert set(proved(claim, *facts).hypotheses) == set(terms(*used))


def test_transitivity_merges_what_its_premises_needed():
    joined = transitive(proved("a^2/a = a"), proved("a < a + b", "b > 0"))
    assert joined.statement == read("a^2/a < a + b")
    assert (joined.hypotheses, joined.excluded) == (terms("b > 0"), terms(r"a \ne 0"))


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("a < b", r"b \le c", "a < c"),
        (r"a \ge b", r"b \ge c", r"a \ge c"),
        ("a = b", r"b \ne c", r"a \ne c"),
        (r"a = 1 \iff b = 1", r"b = 1 \implies c = 1", r"a = 1 \implies c = 1"),
        ("a < b", "b > c", None),
        (r"a \ne b", r"b \ne c", None),
        ("a = b", "c = d", None),
        (r"a < \int 1\,dx", r"\int 1\,dx = x", None),
        (r"x = \int 1\,dy + x", r"\int 1\,dy + x \propto y", None),
        (r"a \approx 0.5", "0.5 = b", None),
    ],
)
def test_which_relations_join(first, second, joined):
    premises = [assume(read(text)) for text in (first, second)]
    if joined:
        assert transitive(*premises).statement == read(joined)
    else:
        with pytest.raises(InvalidInference):
            transitive(*premises)


def test_up_to_a_constant_never_becomes_equal():
    line = transitive(proved(r"x + 1 = \int 1\,dx"), proved(r"\int 1\,dx = x"))
    assert symmetric(line).relation is Relation.UP_TO_A_CONSTANT
    for rule in (
        lambda: instantiate(line, {"x": read("0")}),
        lambda: instantiate(proved(r"\int a\,dx = ax"), {"a": sym("x")}),
        lambda: apply_function(line, "exp"),
        lambda: differentiate(line, sym("y")),
        lambda: discharge(assume(line.statement), line),
        lambda: modus_ponens(line, assume(read(r"x + 1 = x \implies 1 = 0"))),
    ):
        with pytest.raises(InvalidInference, match="only up to a constant"):
            rule()
    assert differentiate(line, sym("x")).relation is Relation.EQUAL


def test_a_point_given_up_has_to_be_discharged():
    at_two = instantiate(proved("t/t = 1"), {"t": read("2")})
    assert (at_two.hypotheses, at_two.excluded) == (terms(r"2 \ne 0"), ())
    assert discharge(at_two, proved(r"2 \ne 0")).hypotheses == ()
    assert discharge(at_two, proved(r"3 \ne 0")) == at_two
    with pytest.raises(InvalidInference, match="was given up"):
        instantiate(proved("t/t = 1"), {"t": read("0")})


def test_a_constant_may_not_turn_random():
    with pytest.raises(InvalidInference, match="taken to be constant"):
        instantiate(proved("E[aX] = aE[X]"), {"a": sym("X")})


def test_one_value_does_not_discharge_a_definition():
    notation = notation_of(["f(x) = x"])
    definition = assume(read("f(x) = x", notation), is_definition=True)
    with pytest.raises(InvalidInference, match="only for some arguments"):
        discharge(definition, proved("f(x) = x", "f(x) = |x|", "x > 0"))
