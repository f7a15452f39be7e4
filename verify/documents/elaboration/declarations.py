"""Facts from directives, from the use of a symbol, and from words:
"let n be a positive integer", "X and Y are independent"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents.elaboration.arrays import Arrays, speaks_of_matrices
from verify.documents.elaboration.binding import listed_names
from verify.documents.elaboration.passages import Passage
from verify.documents.elaboration.scopes import Scopes
from verify.documents.elaboration.symbols import SymbolTable
from verify.reading import Notation, ReadError, read
from verify.results import Fact, Problem
from verify.sorts import declarations_by_use, multiplied_with
from verify.terms import MOMENTS, ZERO, Term, conjuncts, fn, member, node, rel, sym
from verify.terms.distributions import named
from verify.terms.matrices import matrices
from verify.terms.probability.nodes import UP_TO
from verify.terms.text import to_text

_IS = r"(?:,| be| is| are| as| denotes?)(?: both| all| each| assumed| to be)*"
_ARTICLE = r"(?: an?| the| any| some| two| three| §| given| fixed| arbitrary| known| unknown)*"
_SIGN = r"(?: strictly)?(?: (?P<sign>positive|non-?negative|negative))?"
_KIND = (
    r"(?P<kind>integers?|natural numbers?|whole numbers?|(?:real )?numbers?|constants?|reals?"
    r"|complex(?:[- ]valued)?(?: (?:number|constant|variable|scalar|function)s?|(?= ?[.,;:]| ?$)))"
)
_AFTER = re.compile(rf"{_IS}{_ARTICLE}{_SIGN}(?: {_KIND}|(?= ?(?:[.,;:]|and|$)))")
_BEFORE = re.compile(rf"{_SIGN}(?: {_KIND})?(?: §,?(?: and)?)*$")
_INDEPENDENT = re.compile(
    r" (?:be|are)(?: two| §| mutually| statistically| stochastically)*"
    r" (?:independent|i\.?i\.?d)(?P<same>\b| and identically)"
)
_STANDARD_NORMAL = re.compile(
    r" (?:be|is|are)(?: an?| two| independent| i\.?i\.?d\.?)* standard (?:normal|gaussian)"
    r"(?: random)?(?: variables?|[.,])"
)
_INDEPENDENCE = re.compile(
    r"ind[eéi]p|unabh|независ|独立|\bi\.? ?i\.? ?d\b|markov|random sample|\\perp|⊥", re.IGNORECASE
)
_MOMENT = re.compile(
    r"\b(?P<which>mean|expected value|expectation|variance|standard deviation)"
    r"(?:, denoted(?: as| by)?)? $"
)
_COMPARISONS = {"at least": ">=", "at most": "<=", "exceeds": ">", "above": ">", "below": "<"}
_COMPARISONS |= dict.fromkeys(("less than", "smaller than"), "<")
_COMPARISONS |= dict.fromkeys(("greater than", "larger than"), ">")
_COMPARED = re.compile(
    rf"(?: be| is| are)?(?: strictly)? (?P<how>{'|'.join(_COMPARISONS)}) "
    r"(?P<bound>\d{1,9}(?:\.\d{1,9})?|zero|one)(?= ?(?:[,;:]|\.(?!\d)|and|then|$))"
)
_LET, _BE = re.compile(r"\blet(?: §,?(?: and)?)*$"), re.compile(r"(?:be|denote)\b(?! as)")
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<"}


_STATEMENTS = (
    "rel",
    "or",
    "random",
    "independent",
    "identical",
    "independent_given",
    "partition",
    "property",
    "smooth",
)
_LETTER = r"\\[A-Za-z]+|[A-Za-z]"


def read_fact(fact: str | Term, notation: Notation) -> Term:
    """Raises ReadError unless it is a statement."""
    if isinstance(fact, str) and not fact.strip():
        raise ReadError("it is empty", 0)
    term = read(fact, notation) if isinstance(fact, str) else fact
    if any(part.op not in _STATEMENTS for part in conjuncts(term)):
        raise ReadError("a fact needs a relation, as in x > 0", 0)
    return term


class Declarations:
    """Reads the inline symbols of a page one by one, since words may speak of several."""

    def __init__(self, table: SymbolTable) -> None:
        self.table = table
        self.arrays = Arrays()
        self.listed: list[Term] = []  # the symbols just named, as in "X, Y and Z"
        self.variable: Term | None = None  # the random variable last introduced

    def take_directive(self, passage: Passage) -> list[Problem]:
        """One that cannot be read blocks every verdict on the symbols in it."""
        formula = passage.formula
        try:
            if formula.broken:
                raise ReadError(formula.broken, 0)
            self.table.declare(read_fact(formula.text, passage.notation), formula.line(0))
        except ReadError as error:
            for letter in set(
                re.findall(_LETTER, re.sub(r"\\[a-z]+\{[^{}]*\}", "", formula.text[:500]))
            ):
                self.table.declare(node("opaque", sym(letter)), formula.line(0))
            message = f"the assume directive cannot be read: {error.message}"
            return [formula.source.problem(formula.start, message)]
        return []

    def take(self, passage: Passage, scopes: Scopes) -> None:
        line = passage.formula.line(0)
        if _INDEPENDENCE.search(
            f"{passage.gap[-200:]} {passage.tail[:200]} {passage.formula.text}"
        ):
            self.table.independence_named = self.table.position
        said = self._in_words(passage)
        if _LET.search(passage.lead) and _BE.match(passage.tail):
            for symbol in self.listed:
                self.table.forget(symbol.name, scopes.current, passage.sentence)
        for term in said:
            binding = self.table.bind(Fact(term, line), scopes.current)
            binding.sentence = passage.sentence
            if term.name == "=":
                self.table.definitions[binding.key].append(binding)
            else:
                self.table.assume(binding)
        sorts = [(term, scopes.lasting) for term in self.arrays.take(passage, self.listed)]
        terms = (side.term for chain in passage.chains for side in chain.sides if side.term)
        sorts += [(fact, scopes.section) for term in terms for fact in self._by_use(term, passage)]
        for term, scope in sorts:
            says_more = term.op == "property" or term.args[1].args
            if says_more or not self.table.is_array(term.args[0]):
                binding = self.table.bind(Fact(term, line), scope)
                binding.sentence = passage.sentence
                self.table.assume(binding)

    def _by_use(self, term: Term, passage: Passage) -> list[Term]:
        def is_array(capital: Term) -> bool:
            is_plain = capital.name not in self.table.survey.numbers
            return self.table.is_array(capital) or (speaks_of_matrices(passage) and is_plain)

        capitals = dict.fromkeys(multiplied_with(term, is_array))
        others = (x for x in capitals if x.name not in self.table.survey.numbers)
        return [*declarations_by_use(term), *(rel(x, "in", matrices()) for x in others)]

    def _in_words(self, passage: Passage) -> list[Term]:
        symbols = _symbols(passage)
        continues = re.search(r"§(?:,|,? and) ?$", passage.lead)
        self.listed = [*(self.listed[-8:] if continues and symbols else ()), *symbols]
        if not symbols or symbols[0].op in MOMENTS:
            return []
        if re.search(r"\b(?:if|when|not|unless)\b", passage.lead[-60:]):
            return []
        said = [*_ranges(_BEFORE.search(f" {passage.lead[-60:]}"), symbols)]
        said += _ranges(_AFTER.match(f" {passage.tail}".replace(" ,", ",")), self.listed)
        said += _compared(passage.tail, self.listed)
        if _STANDARD_NORMAL.match(f" {passage.tail}"):
            said += [rel(x, "~", named("normal", 0, 1)) for x in self.listed]
        return said + self._of_chance(passage, symbols)

    def _of_chance(self, passage: Passage, symbols: list[Term]) -> list[Term]:
        tail = f" {passage.tail}"
        if re.match(r" (?:be|is|are) [\w §,-]{0,50}random variables?", tail):
            self.variable = symbols[0] if len(self.listed) == 1 else None
        if _INDEPENDENT.match(tail) and (len(self.listed) > 1 or symbols[0].op == "index"):
            same = re.search(r"identically|i\.?i\.?d", tail[:60])
            return [node(op, *self.listed) for op in ("independent", "identical")[: 1 + bool(same)]]
        moment = _MOMENT.search(f"{passage.lead} ")
        if not (moment and self.variable) or "sample" in passage.lead[-30:]:
            return []
        if not re.search(r"\b(?:with|has|have|having)\b", passage.lead):
            return []
        value, variance = symbols[0], node("var", self.variable)
        if moment["which"] == "standard deviation":
            return [rel(value, "=", fn("sqrt", variance))]
        quantity = variance if moment["which"] == "variance" else node("expect", self.variable)
        return [rel(quantity, "=", value)]


def _symbols(passage: Passage) -> list[Term]:
    """What an inline formula lists, if it is nothing but symbols."""
    if passage.formula.display or len(passage.chains) != 1 or passage.chains[0].links:
        return []
    side = passage.chains[0].sides[0]
    names = listed_names(side)
    if names and names[0].op == "index" and "dots" in side.text:
        ends = ("".join(map(to_text, x.args)) for x in (names[0], names[-1]))
        is_closed = "dots" not in side.text.rpartition(",")[2] and len(names) > 1
        style = UP_TO.join(ends) if is_closed else ""
        return [Term("index", (sym("i"),), names[0].name, names[0].span, style)]
    return names


def _compared(tail: str, symbols: Sequence[Term]) -> list[Term]:
    words = _COMPARED.match(f" {tail}")
    if not words:
        return []
    bound = Term("num", name={"zero": "0", "one": "1"}.get(words["bound"], words["bound"]))
    return [rel(symbol, _COMPARISONS[words["how"]], bound) for symbol in symbols]


def _ranges(words: re.Match[str] | None, symbols: Sequence[Term]) -> list[Term]:
    if not words:
        return []
    kind, sign = words["kind"] or "", _SIGNS.get((words["sign"] or "").replace("-", ""))
    facts = [rel(symbol, sign, ZERO) for symbol in symbols if sign]
    if kind.startswith(("integer", "natural", "whole", "complex")):
        numbers = {"c": "C", "i": "Z", "n": "N", "w": "N0"}[kind[0]]
        facts += [member(symbol, numbers) for symbol in symbols]
    return facts
