"""What the scripts of a sum or a product say: its indices, their ranges and any condition."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from verify.reading.errors import ReadError
from verify.reading.grammar import properties, scope, sets, statements
from verify.reading.grammar.calculus import binders
from verify.reading.grammar.probability import variables
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import Token
from verify.terms import INFINITY, ONE, WHOLE_RANGE, ZERO, Term, sym
from verify.terms.alphabet import SLOT

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_USUAL_INDICES = frozenset("ijkn")
_INDICES = _USUAL_INDICES | {*"lmt", r"\ell"}
_DIVIDERS = (",", ";", ":", "row", "atop", "mid")


class Index(NamedTuple):
    variable: Term
    ends: list[Term]  # its first and last value, or the set that it runs over


@dataclass
class Ranges:
    indices: list[Index] = field(default_factory=list)
    conditions: list[list[Token]] = field(default_factory=list)

    @property
    def variables(self) -> list[Term]:
        return [index.variable for index in self.indices]


def read(p: Parser, scripts: dict[str, list[Token]], start: int) -> Ranges:
    lower = statements.trimmed(scripts.get("_", []))
    if [token.text for token in lower] in (["{}"], ["array"]):  # as \substack leaves it
        lower = lower[0].items
    upper = p.value(_unnamed(scripts["^"]), start) if "^" in scripts else None
    if not lower or (upper and _is_first_value(lower)):
        first = p.value(lower, start) if lower else None
        variable = _unnamed_index(p, [end for end in (first, upper) if end], start)
        ends = [first, upper] if first and upper else _unstated(p, variable, upper)
        return Ranges([Index(variable, ends)])
    if any(token.kind == "dots" for token in lower) and all(t.kind != "rel" for t in lower):
        return Ranges([Index(x, [WHOLE_RANGE]) for x in variables.listed(p, lower, start)])
    found = Ranges()
    waiting: list[list[Token]] = []  # the i of `i, j = 1`
    for clause in _clauses(lower):
        if clause[1:] and properties.is_property(clause[1:]):  # n odd
            is_new = clause[0].text not in {variable.name for variable in found.variables}
            waiting += [clause[:1]] * is_new
            found.conditions.append(clause)
        elif not any(token.kind == "rel" for token in clause):
            waiting += _listed(clause)
        elif _restricts(found, waiting, clause):
            found.conditions.append(clause)
        else:
            _declare(p, found, waiting, clause, upper, start)
            waiting = []
    for tokens in waiting:
        variable = binders.outcome(p, tokens, start)
        found.indices.append(Index(variable, _unstated(p, variable, upper)))
    return found


def _is_first_value(lower: list[Token]) -> bool:
    return lower[0].kind in ("number", "-") and not any(token.kind == "rel" for token in lower)


def _unnamed(end: list[Token]) -> list[Token]:
    """The 7 of `N = 7`."""
    return end[2:] if [token.text for token in end[1:2]] == ["="] else end


def _clauses(lower: list[Token]) -> list[list[Token]]:
    signs = [token.text for token in lower if token.kind == "rel"]
    if lower[0].kind == "number" and signs == ["<=", "<="]:  # 1 ≤ i, j ≤ n
        return [lower]
    return [clause for clause in cut(lower, *_DIVIDERS) if clause]


def _listed(clause: list[Token]) -> list[list[Token]]:
    """`ij` is two indices."""
    is_run = all(token.kind == "letter" and token.text in _INDICES for token in clause)
    return [[token] for token in clause] if is_run else [clause]


def _restricts(found: Ranges, waiting: list[list[Token]], clause: list[Token]) -> bool:
    named = {variable.name for variable in found.variables}
    return not named.union(*map(scope.letters_in, waiting)).isdisjoint(
        scope.letters_in(clause[:1] if _is_start(clause) else clause)
    )


def _is_start(clause: list[Token]) -> bool:
    """As `j = i` and `j \\in S_i` are, though i is an index already."""
    return len(clause) > 2 and clause[0].kind == "letter" and clause[1].text in ("=", "in")


def _declare(
    p: Parser,
    found: Ranges,
    waiting: list[list[Token]],
    clause: list[Token],
    upper: Term | None,
    start: int,
) -> None:
    parts = cut(clause, "rel")
    signs = [token.text for token in clause if token.kind == "rel"]
    if len(signs) > 1 and set(signs) <= {"<", "<="} and _is_end(p, parts[0]) and not upper:
        found.indices += _between(p, parts, signs, start)
    elif not waiting and (compared := _compared(p, parts, signs)):
        bound = [binders.variable(p, part, start) for part in compared]
        found.indices += [Index(each, _unstated(p, each, upper)) for each in bound]
        found.conditions.append(clause)
    elif len(signs) == 1:
        for part in (*waiting, parts[0]):
            variable = binders.outcome(p, part, start)
            found.indices.append(Index(variable, _ends(p, variable, signs[0], parts[1], upper)))
    else:
        raise _unsupported(start)


def _unsupported(place: int) -> ReadError:
    return ReadError("only a range such as k = 0 to n, or a set, is supported", place, "range")


def _is_end(p: Parser, tokens: list[Token]) -> bool:
    return not _is_letter(tokens) or scope.is_free(p, tokens[0].text)


def _is_letter(tokens: list[Token]) -> bool:
    return [token.kind for token in tokens] in (["letter"], ["letter", "'"])


def _between(p: Parser, parts: list[list[Token]], signs: list[str], start: int) -> list[Index]:
    """`1 ≤ i < j ≤ n` and `1 ≤ i, j ≤ n`."""
    below, last = p.value(parts[0], start), p.value(parts[-1], start)
    last = last - 1 if signs[-1] == "<" and last != INFINITY else last
    indices: list[Index] = []
    for sign, part in zip(signs, parts[1:-1], strict=False):
        first = below + 1 if sign == "<" else below
        indices += [Index(binders.variable(p, x, start), [first, last]) for x in cut(part, ",")]
        below = indices[-1].variable
    return indices


def _compared(p: Parser, parts: list[list[Token]], signs: list[str]) -> list[list[Token]]:
    """Which letters of `i ≠ j` or `i < j` the sum runs over: those that mean nothing outside it."""
    if not set(signs) <= {"!=", "<", "<=", ">", ">="} or not _is_letter(parts[0]):
        return []
    if len(signs) > 1 and "!=" in signs:  # i ≠ j ≠ k may or may not say that i ≠ k
        return []
    others = [part for part in parts[1:] if _is_letter(part) and _is_index(p, part[0].text)]
    if len(others) < len(parts) - 1:
        return parts[:1] if signs == ["!="] else []
    used = [part for part in parts if scope.last_use(p, {part[0].text}, whole_sum=False) >= 0]
    unbound = [part for part in parts if len(part) > 1 or part[0].text not in p.indices]
    own = [part for part in unbound if len(part) > 1 or not scope.is_free(p, part[0].text)]
    chosen = [part for part in own if part in used] or [part for part in unbound if part in used][
        :1
    ]
    if len(chosen) > 1 and p.prefers("first-index"):
        return chosen[:1]
    return chosen or unbound[:1]


def _is_index(p: Parser, letter: str) -> bool:
    return letter in p.indices or letter in "ij" or letter in scope.subscripts_ahead(p)


def _ends(
    p: Parser, variable: Term, sign: str, tokens: list[Token], upper: Term | None
) -> list[Term]:
    start = variable.span[0] if variable.span else 0
    if sign == "in" and not upper:
        return _set_range(p, tokens, start)
    value = p.value(tokens, start)
    if sign in ("<", "<=") and not upper and variable.name in _INDICES and "x" not in value.free:
        return _unstated(p, variable, value - 1 if sign == "<" else value)
    if sign == "=" and not upper and value == ONE:
        return _unstated(p, variable, None, value)
    if sign not in ("=", ">", ">=") or (sign == "=" and not upper):
        raise _unsupported(start)
    if sign != "=" and value.op != "num" and scope.last_use(p, {variable.name}, False) < 0:
        raise ReadError("it is not clear which letter this sum runs over", start, "range")
    if upper == -INFINITY:
        return [-INFINITY, value]
    ends = [value + 1 if sign == ">" else value, upper or INFINITY]
    if variable.op == "sym" and not (ends[0].free | ends[1].free) & set(p.indices):
        p.usage.ranges.add((variable.name, ends[0], ends[1]))
    return ends


def _set_range(p: Parser, tokens: list[Token], start: int) -> list[Term]:
    if len(tokens) == 1 and (run := sets.integer_run(p, cut(tokens[0].items, ","), start)):
        return list(run)
    if len(tokens) == 1 and tokens[0].text == "[]" and len(tokens[0].items) == 1:  # [n]
        return [ONE, p.value(tokens[0].items, start)]
    domain = sets.domain(p, tokens, start)
    if domain.op == "set" and domain.name in ("N", "N0"):
        return [ONE if domain.name == "N" and not p.prefers("from-zero") else ZERO, INFINITY]
    if domain.op == "set" and domain.name == "Z":
        return [-INFINITY, INFINITY]
    if domain.op == "index":  # one of a family of sets
        return [Term("call", domain.args, f"{domain.name}_{{{SLOT}}}", domain.span)]
    if domain.op not in ("sym", "call", "finite_set"):
        raise ReadError("a sum over this set is not supported", start, "range")
    return [domain]


def _unnamed_index(p: Parser, ends: list[Term], start: int) -> Term:
    """The one letter after a bare sign that can be its index."""
    taken = set(p.indices).union(*(end.free for end in ends))
    used = {name for name in _INDICES - taken if scope.last_use(p, {name}, whole_sum=False) >= 0}
    own = {name for name in used if not scope.is_free(p, name)}
    subscripts = scope.subscripts_ahead(p)
    for candidates in (own & subscripts, used & subscripts & {"i", "j"}, own - {"t"}):
        if len(candidates) == 1 and (candidates <= subscripts or candidates <= _USUAL_INDICES):
            return sym(min(candidates))
        if candidates:
            break
    raise ReadError("the index of this sum or product is not stated", start, "range")


def _unstated(
    p: Parser, variable: Term, last: Term | None, first: Term | None = None
) -> list[Term]:
    r"""`\sum_i` runs over what i runs over everywhere else on the page, or else its whole range."""
    known = p.ranges_of(variable.name) if last or variable.name in ("i", "j") else []
    known = [ends for ends in known if first in (None, ends[0]) and last in (None, ends[1])]
    if len(known) == 1 and not last:
        return known[0]
    if not last:
        return [WHOLE_RANGE]
    usual, other = (ZERO, ONE) if [ends[0] for ends in known] == [ZERO] else (ONE, ZERO)
    if len(known) == 1 and known[0][0] != usual:
        return known[0]
    return [other if p.prefers("from-one" if other == ONE else "from-zero") else usual, last]


def condition(p: Parser, ranges: Ranges, start: int) -> Term | None:
    """What the indices must meet; call it with them bound."""
    parts = [statements.condition(p, tokens, start) for tokens in ranges.conditions]
    return statements.combined(parts) if parts else None
