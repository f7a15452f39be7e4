"""Claims about the laws of random vectors, as claims about plain means and covariances."""

from __future__ import annotations

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Definitions, Unclear
from verify.engine.sorting import with_sorts
from verify.results import Code
from verify.sorts import speaks_of_sorts
from verify.terms import MOMENTS, ZERO, Term, node, rel, subterms, transform
from verify.terms.matrices import bare, leaves, rows_of
from verify.terms.matrix_laws import Laws, degree
from verify.terms.probability.nodes import conditioned, members, parts_of


def lowered(found: Lowered, definitions: Definitions) -> Lowered:
    claim = found.claim
    is_law = claim.op == "rel" and claim.name == "~"
    if not (is_law or _conditions(claim)) or not any(map(speaks_of_sorts, (claim, *found.facts))):
        return found
    subject, *given = claim.args[0].args if claim.args[0].op == "given" else claim.args[:1]
    shared = {tuple(given)} if is_law else _conditions(claim)
    facts = tuple(each for fact in found.facts for each in _of_its_blocks(fact, shared))
    if not is_law:
        split = found._replace(facts=facts)
        if not any(shared) and facts == found.facts:
            return found
        return (
            _unconditioned(split) if with_sorts(claim, facts, definitions).has_matrices else found
        )
    law = claim.args[1]
    if (
        law.name != "normal"
        or not with_sorts(rel(subject, "~", law), facts, definitions).has_matrices
    ):
        return found
    moments = (conditioned(op, [subject], given) for op in ("expect", "var"))
    both = node("and", *(rel(x, "=", y) for x, y in zip(moments, law.args, strict=True)))
    plain = _unconditioned(Lowered(both, facts, found.doubt))
    sorts = with_sorts(rel(subject, "~", law), plain.facts, definitions)
    if any(_conditions(plain.claim)) or not _is_normal(sorts.claim.args[0], sorts.facts):
        raise Unclear(
            "only an affine map of normal vectors is known to be normal", Code.UNSUPPORTED
        )
    return plain


def _of_its_blocks(fact: Term, conditions: set[tuple[Term, ...]]) -> list[Term]:
    """For a normal vector of two blocks: the law of one given the other, or of each alone."""
    if fact.name != "~" or fact.args[1].name != "normal":
        return [fact]
    subject, (mean, spread) = fact.args[0], fact.args[1].args
    shapes = [(part.op, part.name, len(part.args)) for part in (subject, spread)]
    if shapes != [("matrix", "1", 2), ("matrix", "2", 4)] or not (mean == ZERO or mean.name == "1"):
        return [fact]
    blocks, means, cells = subject.args, mean.args or (ZERO, ZERO), rows_of(spread)
    if any(block.op != "sym" for block in blocks) or len(means) != 2:
        return [fact]
    mirrored = rel(node("transpose", cells[0][1]), "=", cells[1][0])
    for one, other in ((0, 1), (1, 0)):
        if conditions == {(blocks[other],)}:
            gain = cells[one][other] * cells[other][other] ** -1
            centre = means[one] + gain * (blocks[other] - means[other])
            law = fact.args[1].with_args([centre, cells[one][one] - gain * cells[other][one]])
            known = (node("property", cells[at][at], name="positive_definite") for at in (0, 1))
            return [rel(node("given", blocks[one], blocks[other]), "~", law), mirrored, *known]
    laws = (fact.args[1].with_args([means[at], cells[at][at]]) for at in (0, 1))
    return [*(rel(x, "~", law) for x, law in zip(blocks, laws, strict=True)), mirrored]


def _is_normal(subject: Term, facts: tuple[Term, ...]) -> bool:
    drawn = [bare(fact.args[0]) for fact in facts if fact.name == "~"]
    laws = Laws([*facts, node("random", *drawn)])
    inside = {leaf for leaf in leaves(subject) if leaf.name in laws.random}
    names = {leaf.name for leaf in inside}
    are_normal = all(x.op == "sym" and (law := laws.of(x)) and law.is_normal for x in inside)
    return are_normal and laws.are_independent(names) and degree(subject, names) == 1


def _conditions(term: Term) -> set[tuple[Term, ...]]:
    """What each moment is given, by a bar or by a subscript such as y|X."""
    found = set()
    for moment in (part for part in subterms(term) if part.op in MOMENTS):
        _, conditions, measure = parts_of(moment)
        named = members(measure) if measure and measure.op == "joint" else ()
        if len(named) == 1 and named[0].op == "given":
            measure, conditions = None, (*conditions, *named[0].args[1:])
        found.add((*conditions, *([node("under", measure)] if measure else [])))
    return found


def _unconditioned(found: Lowered) -> Lowered:
    """If every moment is under the same conditions, they are those of one law."""
    shared = _conditions(found.claim)
    if len(shared) > 1:
        return found
    given = [x for each in shared for x in each if x.op != "under"]
    if any(x.op not in ("sym", "index") for x in given):
        return found
    entries = {part for part in subterms(found.claim) if part.op == "index"}.difference(given)
    if any(x.op == "index" and x.name == other.name for x in given for other in entries):
        return found  # To fix x₁ would fix its whole family.

    def plain(part: Term) -> Term:
        if part.name == "~" and part.args[0].op == "given":
            return part.with_args([part.args[0].args[0], part.args[1]])
        return part.with_args(parts_of(part)[0]) if part.op in MOMENTS else part

    def still_holds(fact: Term) -> bool:
        if fact.name == "~":
            return (fact.args[0].args[1:] if fact.args[0].op == "given" else ()) in shared
        is_of_a_law = fact.op in ("independent", "identical", "random")
        return shared == {()} if is_of_a_law else _conditions(fact) <= shared

    facts = [transform(fact, plain) for fact in found.facts if still_holds(fact)]
    doubt = "" if len(facts) == len(found.facts) else "what is said of its law may bear on it"
    fixed = node("fixed", *given)
    return Lowered(transform(found.claim, plain), (*facts, fixed), found.doubt).doubting(doubt)
