"""What a row says as a whole, and which rows go on to a solution."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.documents.elaboration.names import defined_by, estimated, is_name, mentions
from verify.documents.rows import Chain
from verify.terms import Term, rel, unknowns

_DIRECTION = {"<": "<", "<=": "<", ">": ">", ">=": ">"}


def is_one_statement(chain: Chain) -> bool:
    """`0 < x < 1` beside an arrow is one statement, not two steps."""
    bounds = all(link.sign in _DIRECTION and not link.opens_row for link in chain.links[1:])
    return chain.is_condition or (
        len(chain.links) > 1 and bounds and chain.links[0].sign in _DIRECTION
    )


def is_a_solution(statement: Term) -> bool:
    return statement.op == "rel" and statement.args[0].op == "sym" and not statement.args[1].free


def concluded(chain: Chain) -> Term | None:
    """In `x = g(y) = y - c`, a function's name in the middle is passed over."""
    if is_one_statement(chain):
        return chain.whole.term
    first, middle, last = [*(side.term for side in chain.sides[:3]), None][:3]
    named = middle and middle.op == "call" and all(link.sign == "=" for link in chain.links[:2])
    if first and named and last:
        return rel(first, "=", last)
    return chain.relation(0) or chain.both_ways(0, 1, "or")


def reached(chain: Chain, conclusion: Chain) -> Term | None:
    """What a chain says in the end, leaving out names that the next row does not use."""
    if is_one_statement(chain):
        return chain.whole.term
    if chain.sides[-1].term is None and all(link.sign == "=" for link in chain.links):
        return chain.both_ways(0, -1, "or")
    count = next((at for at, link in enumerate(chain.links) if at and link.sign == "approx"), None)
    signs = {link.sign for link in chain.links[:count]} - {"="}
    terms = [side.term for side in chain.sides[: count and count + 1]]
    used = {key for side in conclusion.sides[:2] if side.term for key in mentions(side.term)}
    kept = [t for t in terms if not (t and t.args and is_name(t) and defined_by(t) not in used)]
    first, last = (kept[0], kept[-1]) if len(kept) > 1 and not signs else (terms[0], terms[-1])
    if not (first and last) or len({_DIRECTION.get(sign, sign) for sign in signs}) > 1:
        return None
    return rel(first, min(signs, key=len, default="="), last)


def isolates(before: Term, after: Term) -> bool:
    """As from m = 1 + pm to m = 1/(1 - p): the name on the left has gone from the right."""
    if before.name != "=" or after.name != "=" or before.args[0] != after.args[0]:
        return False
    name = before.args[0]
    is_implicit = name.op == "sym" and name.name in before.args[1].free
    return is_implicit and before.free - name.free == after.args[1].free != frozenset()


def solving_chains(chains: Iterable[Chain]) -> set[Chain]:
    """Those that stand in a stack which solves for something."""
    stacks: list[list[Chain]] = [[]]
    for chain in chains:
        if not (chain.links and (chain.joint == "stacked" or chain.arrow)):
            stacks.append([])
        if chain.links:
            stacks[-1].append(chain)
    return {chain for stack in stacks if len(stack) > 1 and _is_solved(stack) for chain in stack}


def _is_solved(stack: list[Chain]) -> bool:
    """Whether the last row has one of the first row's unknowns alone on a side."""
    found = {
        chain.sides[0].key for chain in stack if (row := chain.relation(0)) and is_a_solution(row)
    }
    if len(found) > 1:
        return False  # A system, with its solution.
    if len({chain.sides[0].key for chain in stack}) == 1:
        return True
    first = [side.term for side in stack[0].sides if side.term]
    names = {estimated(name) for term in first for name in unknowns(term)}
    values = {key for term in first for key in mentions(term) if key not in first}
    alone = [side.term for side in stack[-1].sides[:2] if side.term]
    is_a_list = all((head := chain.sides[0].term) and is_name(head) for chain in stack)
    return not is_a_list and any(
        t in values or (t.op in ("sym", "index") and estimated(t.name) in names) for t in alone
    )


def is_solved_by(chain: Chain, later: Sequence[Chain]) -> bool:
    """Whether the next row draws a conclusion, or one of these gives a value to an unknown."""
    if later and later[0].arrow:
        return True
    names = frozenset().union(*(side.term.free for side in chain.sides[:3] if side.term))
    for distance, other in enumerate(later):
        head, value = other.sides[0].term, other.sides[-1].term
        if (
            head
            and head.op == "sym"
            and estimated(head.name) in names
            and head != chain.sides[0].term
        ):
            is_number = value is not None and not value.free and len(names) == 1
            is_next = not distance and (value is None or value.free <= names - {head.name})
            if other.links[0].sign == chain.links[-1].sign and (is_number or is_next):
                return True
    return False
