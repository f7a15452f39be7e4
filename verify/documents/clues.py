"""The named evidence for and against calling a counterexample a slip.

Each value is what `-v` shows. `decision/weights.json` gives each clue its fitted weight.
"""

from __future__ import annotations

from enum import Enum


class Clue(Enum):
    # What kind of step it is.
    CALCULATION = "it is a step of a calculation"
    NUMBERS = "both sides are numbers"
    EVALUATES = "it works out a sum, integral, limit or derivative"
    REWRITES = "the sides have the same symbols, differently grouped"
    ALIKE = "the sides share most of their parts"
    SAME_SYMBOLS = "both sides have the same symbols"
    SOLVING = "the rows go on to a solution"
    ADJACENT = "it goes on from the display just before"
    DECLARED = "a directive defines it"
    ESCAPED = "a bound variable has left its binder"
    ODDITY = "a side has a form that nobody writes on purpose"
    INLINE = "it stands in the text"
    INEQUALITY = "it is an inequality"
    APPROXIMATE = "it is not an exact equality"
    IMPLICATION = "an arrow may stand for more than implication"
    EQUATION = "it sets something equal to a constant or a letter"
    NO_REWRITING = "nothing in it is multiplied out or taken apart"
    ONE_UNKNOWN = "it could be solved for its one unknown"
    UNLIKE = "the sides share nothing but letters"
    NAME = "one side is only a name"
    LAID_DOWN = "it may be a definition or a hypothesis"
    SOLVED_LATER = "later lines solve it, or draw a conclusion from it"
    # What it rests on.
    STACKED = "no arrow joins it to the row above"
    REARRANGED = "it is taken to be an equation above, solved for one letter"
    SYSTEM = "the rows may be a system"
    CONTINUED = "it is joined to an earlier display"
    FINISHED = "that display had come to a result"
    FAR = "that display is far back"
    INSIDE = "only what is inside a sum, a mean or a function was compared"
    JUSTIFIED = "a reason is written beside it"
    UNSTATED_LAWS = "functions such as p(x|y) obey laws that are not stated"
    OPERATION = "the operation between the lines is inferred"
    DEFINITION = "it rests on a definition from the page"
    DISTANT = "it rests on a distant fact"
    REUSED = "it rests on a name that is defined in several ways nearby"
    OUT_OF_SCOPE = "it rests on a definition that is out of scope"
    CONVENTION = "it rests on a convention"
    RESTRICTED = "something that was not used restricts its symbols"
    NEW_SYMBOL = "only the right side has a symbol"
    LOST_SYMBOL = "only the left side has a symbol"
    SWAPPED_SYMBOLS = "the part that changes has other symbols"
    SOLE_CHANGE = "the step does nothing but the one small change"
    UNKNOWN_VALUES = "the sides have different values of an unknown function"
    OTHER_MOMENTS = "the sides have different means or probabilities"
    UNKNOWN_FUNCTION = "it has an unknown function"
    RANDOM = "it has a mean or a probability"
    DROPS_A_TOTAL = "a sum that is dropped may be 0 or 1"
    DROPS_TERMS = "it does nothing but leave out terms, which may count as 0"
    STATISTIC = "a marked letter may be made of the others"
    MODULAR = "the page nearby counts modulo a number"
    NOT_SCALAR = "it has matrices or complex numbers"
    # What a search found.
    LIKELY_EDIT = "one likely edit makes it true"
    LARGE = "the sides are too large for that to be chance"
    STRAY_LETTER = "that edit takes out a letter that stands nowhere else"
    TWO_EDITS = "it goes term by term, and a likely edit mends each term that fails"
    OTHER_EDIT = "one edit makes it true, but may undo a substitution"
    FALSE_RULE = "it takes a function, power or fraction of a sum term by term"
    DETOUR = "the lines before and after it are equal"
    IDLE_SYMBOLS = "the symbols on one side only cancel"
    UNSTATED_FACT = "one simple unstated fact makes it true"
    USUAL_LICENCE = "it holds under something that authors often leave unsaid"
    TRUE_OF_A_CASE = "it holds on part of its range"
    UNDECIDED = "under more of the page's facts it is undecided"
    NO_VALUE = "a side has no value"
    LAST_DIGITS = "the sides agree to six digits"
    OTHER_UNIT = "the result may be in another unit"
    # Its neighbours.
    PREVIOUS_CONFIRMED = "the step before it is confirmed"
    NEXT_CONFIRMED = "the step after it is confirmed"
    NEIGHBOUR_UNREAD = "a step beside it was not read"
    NEIGHBOUR_FAILS = "a step beside it fails too"
    OTHERS_FAIL = "several steps nearby fail too"
    ISOLATED = "hardly any step around it could be confirmed"
    # The words.
    UNIVERSAL = "the words claim it for all values"
    SUPPOSED = "the words suppose it, or set it as a problem"
    QUALIFIED = "the words name a case or a property"
    REDEFINED = "the words may give the name a new meaning"
    # These two have no weight: with either, nothing is reported.
    DENIED = "the words deny it"
    CHARITABLE = "the reading was tried only in the step's favour"


FOR_A_SLIP = frozenset(
    Clue[name]
    for name in """CALCULATION NUMBERS EVALUATES REWRITES ALIKE SAME_SYMBOLS SOLVING ADJACENT
    DECLARED ESCAPED ODDITY LIKELY_EDIT LARGE STRAY_LETTER TWO_EDITS OTHER_EDIT DETOUR IDLE_SYMBOLS
    FALSE_RULE PREVIOUS_CONFIRMED NEXT_CONFIRMED UNIVERSAL""".split()  # noqa: SIM905
)
VETOES = frozenset({Clue.DENIED, Clue.CHARITABLE})


def present(clues: dict[Clue, object]) -> frozenset[Clue]:
    """Those whose condition is true."""
    return frozenset(clue for clue, holds in clues.items() if holds)
