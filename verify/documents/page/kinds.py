"""What kind of thing a symbol is on this page: random, a vector or a matrix."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from verify.documents.page.memory import Memory, Scope
from verify.documents.page.passages import Passage
from verify.results import Fact
from verify.terms import MOMENTS, Term, node, subterms, sym

_LETTER = r"((?<![A-Za-z_\\])[A-Za-z]|\\[A-Za-z]+)"
_IN_A_SPACE = re.compile(
    rf"{_LETTER}\s*\\in\s*\\mathbb\{{[RNZC]\}}(?:_0)?\^(\{{[^{{}}]*\}}|[a-z\d])"
)
_TRANSPOSED = re.compile(
    rf"{_LETTER}\^\{{?(?:\\top|\\intercal|\\(?:mathrm|mathsf|text)\{{T\}}|T\}}?\s*[A-Z])"
)
_IDENTITY = re.compile(r"(?<![A-Za-z_])I(?:_[a-z])?\s*-\s*([A-Z])(?![A-Za-z_(])")
_MOMENT = re.compile(r"E|Var|Cov|langle")


def note_arrays(passage: Passage, memory: Memory, scope: Scope) -> None:
    """`A ∈ ℝ^{n×p}` `X^T` and `I - P` give themselves away."""
    text = passage.formula.text
    for name, size in _IN_A_SPACE.findall(text):
        if "+" not in size:
            memory.arrays[name] = (
                ("matrix" if "times" in size and "1" not in size else "vector"),
                scope,
            )
    for name in _TRANSPOSED.findall(text) + _IDENTITY.findall(text):
        memory.arrays[name] = ("matrix" if name.lstrip("\\")[0].isupper() else "vector"), scope


def array_kinds(claim: Term, memory: Memory) -> set[str]:
    """Of the symbols that are calculated with; the arguments of a function do not count."""
    if claim.op == "sym":
        kind, scope = memory.arrays.get(claim.name, ("", Scope(open=False)))
        return {kind} if scope.open else set()
    if claim.op == "add" and _has_both_orders(claim):
        return {"matrix"}
    if claim.name == "abs" and memory.topics.matrices:
        if any(name.lstrip("\\")[0].isupper() for name in claim.free):
            return {"matrix"}
    parts = () if claim.op in ("call", "index") else claim.args
    parts = parts[:1] if claim.op.endswith("_over") else parts
    return {kind for part in parts for kind in array_kinds(part, memory)}


def _has_both_orders(total: Term) -> bool:
    """Only a product that does not commute is written as AB + BA."""
    terms = (term.args[0] if term.op == "neg" else term for term in total.args)
    pairs = {
        term.args
        for term in terms
        if term.op == "mul" and all(x.op == "sym" and x.name[0].isupper() for x in term.args)
    }
    return any(pair[::-1] in pairs and pair[::-1] != pair for pair in pairs)


def has_imaginary_unit(claim: Term, memory: Memory) -> bool:
    """An i or a j that is no index, no count and no rate."""
    parts = list(subterms(claim))
    counts = (end for p in parts if p.op in ("sum", "prod") for end in p.args[1:])
    indices = (index for part in parts if part.op == "index" for index in part.args)
    letters = (claim.free & {"i", "j"}).difference(*(each.free for each in (*counts, *indices)))
    return not memory.topics.interest and any(
        not (memory.conditions_for([name]) or memory.declared.get(name)) for name in letters
    )


def introduced(passages: Iterable[Passage]) -> set[str]:
    """The letters that stand alone in the text, or on one side of a relation."""
    sides = (side for passage in passages for run in passage.runs for side in run.sides)
    lists = (
        re.sub(r"[\s&]|\\[,; ]", "", side.text) for side in sides if side.end - side.start < 30
    )
    return {item for text in lists if "(" not in text for item in text.split(",")}


def candidates(passages: Iterable[Passage]) -> Counter[str]:
    """The symbols that stand alone in some E[...], each with how many such brackets hold it."""
    held: Counter[str] = Counter()
    alone: set[str] = set()
    for passage in passages:
        sides = (side for run in passage.runs if run.links for side in run.sides)
        for side in sides if _MOMENT.search(passage.formula.text) else ():
            for names in _bracketed(side.term) if side.term else ():
                held.update(names)
                alone |= names if len(names) == 1 else set()
    return Counter({name: held[name] for name in sorted(alone)})


def randomness(claim: Term, facts: Sequence[Fact], memory: Memory) -> list[Fact]:
    """The page's candidate, where the claim's own symbols do not say which is random."""
    names = set().union(*_bracketed(claim))
    told = any(fact.term.op == "random" or fact.term.name == "~" for fact in facts)
    if told or len(names) < 2 or any(re.match(r"(?:\\[a-z]+\{)?[A-Z]", name) for name in names):
        return []
    best = max(sorted(names), key=memory.candidates.__getitem__)
    origin = "it stands alone in such a bracket on the page"
    return [Fact(node("random", sym(best)), origin=origin)] if memory.candidates[best] else []


def _bracketed(term: Term) -> list[set[str]]:
    def names(part: Term) -> set[str]:
        if part.op in ("sym", "index"):
            return {part.name}
        inner = {name for arg in part.args for name in names(arg)}
        return inner - {part.args[1].name} if part.op in ("sum", "prod") else inner

    return [names(part) for part in subterms(term) if part.op in MOMENTS]
