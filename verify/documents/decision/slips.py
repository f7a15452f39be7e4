"""The evidence that a step was meant to follow from what we know, and was miscopied."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from verify.documents.clues import Clue, present
from verify.documents.decision.asking import Effort, ask, holds
from verify.documents.decision.false_rules import follows_a_false_rule
from verify.documents.difference import stripped
from verify.documents.elaboration.chance import laws_in
from verify.documents.elaboration.names import Key, mentions, only_names
from verify.documents.elaboration.shape import degree, is_an_unlikely_identity
from verify.documents.oddities import has_an_oddity
from verify.documents.readings import Reading, Task
from verify.results import Fact, Fix
from verify.terms import (
    BINDERS,
    MOMENTS,
    ONE,
    ORDERS,
    ZERO,
    Term,
    has_a_constant,
    rel,
    substitute,
    subterms,
    sym,
    unknowns,
)
from verify.terms.probability.nodes import about_the_bar
from verify.terms.text import to_text

ONE_SIDED = frozenset(
    {Clue.NEW_SYMBOL, Clue.LOST_SYMBOL, Clue.SWAPPED_SYMBOLS, Clue.UNKNOWN_VALUES}
)
_OF_DEFINITIONS = frozenset(
    {Clue.DEFINITION, Clue.DISTANT, Clue.OUT_OF_SCOPE, Clue.REUSED, Clue.CONVENTION}
)
_LARGE = 14  # nodes
_MOST_TERMS = 4
_INEQUALITIES = (*ORDERS, "!=")


def evidence(reading: Reading, fix: Fix | None, task: Task) -> frozenset[Clue]:
    """The reading's own clues, with those that a search adds and less those that it answers."""
    claim = reading.claim
    is_stray = fix is not None and _takes_out_a_stray(reading, fix, task)
    is_likely = is_stray or (fix is not None and _is_likely(reading, fix, task))
    found = (reading.clues or frozenset()) | present(
        {
            Clue.LIKELY_EDIT: is_likely,
            Clue.LARGE: is_likely and len(claim.inner_parts) >= _LARGE,
            Clue.STRAY_LETTER: is_stray,
            Clue.TWO_EDITS: not fix and _is_miscopied_twice(reading, task),
            Clue.OTHER_EDIT: fix and not is_likely and claim.name not in _INEQUALITIES,
            Clue.FALSE_RULE: not is_likely and follows_a_false_rule(reading),
            Clue.DETOUR: any(holds(reading, bypass) for bypass in _bypasses(claim, task)),
            Clue.IDLE_SYMBOLS: _has_idle_symbols(reading),
        }
    )
    if fix and {Clue.LARGE, Clue.CALCULATION} <= found and Clue.EQUATION not in found:
        found -= _answered_by(fix, reading)
    return found - ONE_SIDED if is_stray else found


def _answered_by(fix: Fix, reading: Reading) -> frozenset[Clue]:
    """A step that is proved without the page's equations, once mended, needs none of them."""
    conditions = tuple(fact for fact in reading.facts if fact.term.name != "=")
    if reading.sources or not holds(replace(reading, facts=conditions), fix.claim):
        return frozenset()
    keeps_its_symbols = [*map(mentions, fix.claim.args)] == [*map(mentions, reading.claim.args)]
    return _OF_DEFINITIONS.union((*ONE_SIDED, Clue.STATISTIC) if keeps_its_symbols else ())


def _takes_out_a_stray(reading: Reading, fix: Fix, task: Task) -> bool:
    """A substitution is of a letter that the page has met. One that it has not is a misprint."""
    claim, (old, new) = reading.claim, stripped(fix.old, fix.new)
    gone = unknowns(claim) - unknowns(fix.claim)
    is_once = sum(part.name in gone for part in claim.inner_parts) == 1
    is_one_letter = old.op == new.op and old.op in ("sym", "index", "call")
    is_telling = len(claim.inner_parts) >= _LARGE and not undoes_the_step(reading, fix)
    return bool(gone) and gone <= task.strays and is_once and is_one_letter and is_telling


def _is_miscopied_twice(reading: Reading, task: Task) -> bool:
    left, right = reading.claim.args[0], reading.claim.args[-1]
    if reading.claim.name != "=" or left.op != "add" or right.op != "add":
        return False
    pairs = [pair for pair in zip(left.args, right.args, strict=False) if pair[0] != pair[1]]
    are_matched = len(left.args) == len(right.args) and all(a.free == b.free for a, b in pairs)
    if not are_matched or not 2 <= len(pairs) <= _MOST_TERMS:
        return False
    terms = (replace(reading, claim=rel(old, "=", new)) for old, new in pairs)
    wrong = [term for term in terms if not holds(term, term.claim)]
    fixes = ((term, ask(term, Effort.FIX).fix) for term in wrong)
    return len(wrong) == 2 and all(fix and _is_likely(term, fix, task) for term, fix in fixes)


def _is_likely(reading: Reading, fix: Fix, task: Task) -> bool:
    """Whether it is the kind of edit that undoes a slip, and that chance seldom supplies."""
    claim = reading.claim
    if fix.old == claim:  # Almost any edit can make an inequality true, so only turning it counts.
        is_turned = task.before is not None and fix.new.name[0] != claim.name[0]
        return is_turned and mentions(claim.args[0]) == mentions(claim.args[1])
    if claim.op == "implies" and fix.old is claim.args[1]:  # The division by a negative number.
        return fix.old.name[0] != fix.new.name[0]
    if Clue.CALCULATION in (reading.clues or ()) and _differ_by_figures(claim):
        return True
    if Clue.ODDITY in (reading.clues or ()) and not has_an_oddity(fix.claim):
        return not undoes_the_step(reading, fix)
    if _may_suit_another_definition(reading) or _may_be_a_reduction(reading):
        return False
    stated = (part for source in reading.sources for part in subterms(source.term))
    if Clue.CONTINUED not in (reading.clues or ()) and any(part is fix.old for part in stated):
        return False  # It edits another line, which may as well be about something else.
    is_annulled = fix.new == ZERO or (fix.new.op == "mul" and ZERO in fix.new.args)
    if is_annulled or any(part.name in _INEQUALITIES for part in (claim, *claim.args)):
        return False
    at = int(claim.args[0] == fix.claim.args[0])
    written, mended, other = claim.args[at], fix.claim.args[at], claim.args[1 - at]
    if _gives_a_binder_its_variable(fix, written):
        return True
    if not unknowns(written) and (fix.old == written or _is_solved_for(fix)):
        return _look_alike(fix.old, fix.new)
    # Whatever is set to zero, some term can be made to cancel the others.
    is_telling = len(claim.inner_parts) >= _LARGE and ZERO not in claim.args
    if undoes_the_step(reading, fix) or not (_is_slight(fix) or is_telling):
        return False
    if fix.old.op == "num" and fix.old != ONE and fix.new.op == "sym" and len(claim.free) == 1:
        return False  # That turns any equation into an identity, given its solution.
    if _may_undo_a_property(fix, written, mended, other):
        return False
    if only_names(mentions(written)) == only_names(mentions(mended)):
        return True
    is_misprinted = _is_a_misprinted_letter(fix, written, mended, other)
    return is_misprinted and (at == 1 or fix.new in subterms(written))


def _may_suit_another_definition(reading: Reading) -> bool:
    """A short claim under the wrong definition is often one edit from true, by chance."""
    clues = reading.clues or frozenset()
    is_doubtful = Clue.DEFINITION in clues and not clues.isdisjoint({Clue.DISTANT, Clue.INLINE})
    return is_doubtful and Clue.NUMBERS not in clues and len(reading.claim.inner_parts) < _LARGE


def _may_be_a_reduction(reading: Reading) -> bool:
    """Terms, powers or figures go by a rule of the subject, such as P² = P, and not by algebra."""
    claim, clues = reading.claim, reading.clues or frozenset()
    if Clue.DROPS_TERMS in clues or {Clue.MODULAR, Clue.NUMBERS} <= clues:
        return True
    if claim.name != "=" or len(claim.free) != 1:
        return False
    left, right = claim.args
    is_assigned = left.op == "sym" and degree(right) == 1 and right.op != "add"
    is_lowered = is_an_unlikely_identity(claim) and (degree(left) or 0) > (degree(right) or 0)
    return is_assigned or is_lowered


def _differ_by_figures(claim: Term) -> bool:
    """A polynomial that is copied with one figure changed. No likely fact makes that true."""
    are_polynomials = all(
        side.op == "add" and degree(side) and not has_a_constant(side) for side in claim.args
    )
    return claim.name == "=" and are_polynomials and not any(map(unknowns, stripped(*claim.args)))


def _is_solved_for(fix: Fix) -> bool:
    """Whether it brings in a figure, which among figures can be made to fit anything."""
    old, new = ({p for p in subterms(term) if p.op == "num"} for term in (fix.old, fix.new))
    return not new <= old


def is_worth_offering(reading: Reading, fix: Fix, clues: frozenset[Clue]) -> bool:
    """Among figures some edit always fits. Only the result, or a look-alike, is what was meant."""
    claim = reading.claim
    is_contrived = claim.op == "rel" and not unknowns(claim) and _is_solved_for(fix)
    is_inside = fix.old not in (claim, *claim.args) and Clue.LIKELY_EDIT not in clues
    return not (is_contrived and is_inside) and not undoes_the_step(reading, fix)


def undoes_the_step(reading: Reading, fix: Fix) -> bool:
    """Nobody meant to write a = a."""
    sides = fix.claim.args
    if fix.claim.op != "rel":
        return any(side.op == "rel" and len({*map(_unordered, side.args)}) < 2 for side in sides)
    old, new = stripped(*reading.claim.args)
    only_drops = old.op == new.op == "add" and not new.args
    is_longer = len(fix.new.inner_parts) > len(fix.old.inner_parts) and fix.new != -fix.old
    is_restored = only_drops and is_longer
    return is_restored or (_unordered(sides[0]) == _unordered(sides[1]) and not reading.sources)


def _unordered(term: Term) -> Term:
    args = [_unordered(arg) for arg in term.args]
    if term.op not in ("add", "mul"):
        return term.with_args(args)
    flat = (part for arg in args for part in (arg.args if arg.op == term.op else [arg]))
    return term.with_args(sorted(flat, key=repr))


def _gives_a_binder_its_variable(fix: Fix, written: Term) -> bool:
    """As when `Σ_N 1/n!` becomes `Σ_N 1/N!`."""
    around = (p for p in subterms(written) if p.op in BINDERS and p.args[0] is fix.old)
    gained, lost = fix.new.free - fix.old.free, fix.old.free - fix.new.free
    return any(gained == {p.args[1].name} and len(lost) == 1 for p in around)


def _is_slight(fix: Fix) -> bool:
    """Between short sides, an edit that brings in or takes out a letter proves little."""
    old, new = (
        Counter(part.name for part in subterms(term) if part.op in ("sym", "index"))
        for term in (fix.old, fix.new)
    )
    is_regrouped = {fix.old.op, fix.new.op} == {"add", "mul"}
    return old.total() == new.total() and not is_regrouped


def _look_alike(written: Term, mended: Term) -> bool:
    """Any number can be put right in one edit, but few by a sign, a factor or one digit."""
    old, new = to_text(written), to_text(mended)
    return SequenceMatcher(None, old, new).ratio() >= 0.5 and abs(len(old) - len(new)) <= 1


def _may_undo_a_property(fix: Fix, written: Term, mended: Term, other: Term) -> bool:
    """f(-x) = f(x), x_{n+1} = x_n and Var X = p(1 - p) may be true, though an edit mends them."""
    shared = [x for x in written.args if x in other.args and written.op == other.op == "mul"]
    if any(part is fix.old for factor in shared for part in subterms(factor)):
        return True  # It makes a factor that both sides have vanish.
    if _changes_what_is_given(fix.old, fix.new):
        return True  # An independence does that too.
    if _totals(mended) < _totals(written):
        return True  # What it drops may be zero, or one.
    if fix.old.op == fix.new.op == "index" and fix.old.name == fix.new.name:
        return len(fix.old.args) == len(fix.new.args)
    before, after, opposite, old, new = map(_values, (written, mended, other, fix.old, fix.new))
    is_short = len(written.inner_parts) < _LARGE
    is_the_only_change = not before <= after and (after == opposite or not opposite)
    return bool(new and not old) or (is_the_only_change and is_short)


def _changes_what_is_given(old: Term, new: Term) -> bool:
    if old.op != new.op or old.op not in ("call", *MOMENTS):
        return False
    (subjects, given), (others, more) = map(about_the_bar, (old, new))
    return subjects == others and len(given) != len(more)


def _values(term: Term) -> set[Term]:
    return {part for part in subterms(term) if part.op == "call" or part.op in MOMENTS}


def _is_a_misprinted_letter(fix: Fix, written: Term, mended: Term, other: Term) -> bool:
    """A substitution changes every occurrence of a letter, and a misprint only one."""
    old, new = fix.old, fix.new
    if old.op == new.op == "call" and old.args == new.args:
        return old.name in unknowns(other) and new.name in unknowns(written)
    if old.op != "sym" or new.op not in ("sym", "index"):
        return False
    is_sibling = new.name.split("_")[0].lower() == old.name.lower() and new in subterms(written)
    return is_sibling or (old.name in unknowns(mended) and old.name in unknowns(other))


def _totals(term: Term) -> int:
    return sum(part.op in BINDERS or part.op in MOMENTS for part in subterms(term))


def _bypasses(claim: Term, task: Task) -> Iterator[Term]:
    """The claims that skip one side of the step, if its neighbours have all that it mentions."""
    if claim.name == "=":
        left, right = claim.args
        for first, skipped, last in ((left, right, task.after), (task.before, left, right)):
            if first and last and mentions(skipped) <= _within(first) | _within(last):
                yield rel(first, "=", last)


def _within(side: Term) -> frozenset[Key]:
    """What it mentions, and the indices of its sums, which a line that loses its Σ leaves free."""
    return mentions(side) | {part.args[1].name for part in subterms(side) if part.op == "sum"}


def _has_idle_symbols(reading: Reading) -> bool:
    """A symbol that cancels from its own side needs no definition to vanish."""
    claim = reading.claim
    left, right = claim.args[0], claim.args[-1]
    equations = [fact for fact in reading.facts if fact.term.name == "="]
    general = [f for f in equations if f.term.args[0].op in ("call", "index") and not f.particular]
    strays = (unknowns(left) ^ unknowns(right)) - {fact.term.args[0].name for fact in general}
    tied = {name for fact in equations if fact not in general for name in unknowns(fact.term)}
    if not strays or not strays <= claim.free - tied:
        return False
    if Clue.UNKNOWN_VALUES in (reading.clues or ()) or laws_in(claim):
        return False
    values = {name: sym(f"{name}''") for name in strays}
    copies = (Fact(substitute(f.term, values)) for f in reading.facts if f.term.name != "=")
    wider = replace(reading, facts=(*reading.facts, *copies))
    op, sign = ("rel", "=") if claim.op == "rel" else ("iff", "")
    sides = [side for side in (left, right) if side.free & strays]
    return all(
        holds(wider, Term(op, (s, substitute(s, values)), sign), Effort.SEARCH) for s in sides
    )
