"""What a page knows about its own symbols."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from verify.terms import Term

READINGS = {
    "long-product": "the product sign covers every factor after it",
    "short-product": "the product sign covers only the next factor",
    "short-sum": "the sum stops before a term whose letter is also free on the line",
    "long-sum": "the sum covers every term after it",
    "wide-operator": "the derivative or limit covers every term after it",
    "whole-factor": "the derivative covers every factor after it",
    "narrow-operator": "the derivative or limit covers only the next factor",
    "calls": "a letter before a bracket is a function",
    "products": "a letter before a bracket multiplies it",
    "long-denominator": "all the factors after the slash are in the denominator",
    "short-denominator": "only the first factor after the slash is in the denominator",
    "long-argument": "a function without brackets applies to every factor after it",
    "short-argument": "a function without brackets applies only to the next factor",
    "long-exponent": "all the factors after the ^ are in the exponent",
    "increments": "Δ and the letter after it are one name",
    "scaled": "Δ multiplies the letter after it",
    "inner-power": "the power after the bracket belongs to the argument",
    "from-zero": "the index starts at 0",
    "from-one": "the index starts at 1",
    "first-index": "the sum runs over its first index only",
    "whole-range": "the integral runs over the whole range of its variable",
    "antiderivative": "the integral is an antiderivative",
    "bare-degrees": "the degree sign only names the unit",
    "common-logarithm": "lg is the logarithm to base 10",
    "uncancelled": "what is struck out stands for itself",
    "as-printed": "the braces group nothing, as they are not printed",
    "loss": "an amount in brackets is negative",
    "binary": "the numerals are binary",
    "labels": "the number in brackets is a label, and no derivative",
    "outer-power": "the power after the bracket belongs to the function's value",
}


# What the parser may ask the page about a name, and what it may note of one.
Question = Literal[
    "functions",
    "families",
    "symbols",
    "reading",
    "tables",
    "variables",
    "measures",
    "stages",
    "arrays",
    "complexes",
    "habits",
    "iterates",
]
Use = Literal[
    "called",  # f(x, y), f'(x): surely a function
    "bracketed",  # f(x): a function unless it is also bare
    "bare",
    "family",
    "general",  # the a of `a_n = 2n`
    "table",
    "variable",
    "measure",  # the subscript of an E, Var, Cov or Pr
    "measured",  # one of those operators, with a subscript
    "moment",  # and without
    "array",  # a vector or a matrix
    "complex",
    "habit",
    "numbered",  # the x of x^{(t)}
    "shifted",  # and of x^{(t+1)}
]


@dataclass(frozen=True)
class Notation:
    r"""Names are LaTeX, as in terms. A built-in (`e`, `\pi`, `B`, `\Phi`) that is listed among the
    functions or symbols is the author's own. A letter listed as both is a function in `p(x)` and
    a factor in `p(1 - p)`."""

    functions: frozenset[str] = frozenset()
    families: frozenset[str] = frozenset()  # `x_1` is an element of x, not a name of its own
    symbols: frozenset[str] = frozenset()
    reading: str = ""  # a key of READINGS, or the default reading
    tables: frozenset[str] = frozenset()  # families with several indices, so `a_{12}` has two
    variables: frozenset[str] = frozenset()  # of integration, which `[F]_0^1` leaves unsaid
    ranges: frozenset[tuple[str, Term, Term]] = frozenset()  # of indices, for a bare `\sum x_i`
    measures: frozenset[str] = frozenset()  # the subscript of E, if it has one throughout
    stages: frozenset[str] = frozenset()  # in `α_{0j}` beside `α_{nj}`, 0 and n are only labels
    has_congruences: bool = False  # so `\equiv` may be one, though its modulus goes unsaid
    arrays: frozenset[str] = frozenset()  # vectors and matrices
    habits: frozenset[str] = frozenset()  # such as writing a transpose with a prime
    complexes: frozenset[str] = frozenset()  # letters on which a bar or a star is a conjugate
    iterates: frozenset[str] = frozenset()  # the x of x^{(t)} beside x^{(t+1)}

    def says(self, question: Question, name: str) -> bool:
        return name == self.reading if question == "reading" else name in getattr(self, question)

    def __or__(self, other: Notation) -> Notation:
        return Notation(
            self.functions | other.functions,
            self.families | other.families,
            self.symbols | other.symbols,
            other.reading or self.reading,
            self.tables | other.tables,
            self.variables | other.variables,
            self.ranges | other.ranges,
            self.measures | other.measures,
            self.stages | other.stages,
            self.has_congruences or other.has_congruences,
            self.arrays | other.arrays,
            self.habits | other.habits,
            self.complexes | other.complexes,
            self.iterates | other.iterates,
        )


UNKNOWN = Notation()


class Usage:
    """What one reading of a text noted of its names, and what it asked the page about them."""

    def __init__(self) -> None:
        self.noted: set[tuple[Use, str]] = set()
        self.ranges: set[tuple[str, Term, Term]] = set()
        self.answers: dict[tuple[Question, str], bool] = {}
        self.borrows = False  # it took more than a yes or a no from the page

    def holds_in(self, notation: Notation) -> bool:
        """Whether the text would be read in the same way on that page."""
        answers = self.answers.items()
        return not self.borrows and all(notation.says(*asked) == said for asked, said in answers)
