"""What a name stands for: a number, or a function applied to the bracket after it."""

from __future__ import annotations

import re
from string import ascii_letters
from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.errors import ReadError
from verify.reading.grammar import complexes, functions, moments, names, scope, sets, statements
from verify.reading.grammar.analysis import extrema, opaque, orders, transforms
from verify.reading.grammar.calculus import derivatives, limits
from verify.reading.grammar.calculus.differentials import is_a_symbol, is_differential, lone
from verify.reading.grammar.matrices import marks
from verify.reading.grammar.names import Name
from verify.reading.grammar.probability import densities, events, information, variables
from verify.reading.lexing.groups import cut, group_of
from verify.reading.lexing.tokens import Token
from verify.terms import Term, fresh, unknowns
from verify.terms.alphabet import LETTERS, SLOT
from verify.terms.analysis.nodes import CONSTANT, IMPULSE

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

CONSTANTS = {"e": "e", r"\pi": "pi"}
# On its own, each of these is a symbol whatever the page says.
ORDINARY_LETTERS = frozenset({*ascii_letters, *(f"\\{name}" for name in LETTERS)}) - {
    *CONSTANTS,
    *known.MOMENT_WORDS,
    "d",
    r"\Sigma",
    r"\Pi",
}
_SETS = {rf"\mathbb{{{letter}}}" for letter in "RZNQC"}
USUAL_FUNCTIONS = ("f", "g", "h", "F", "G", "P", r"\ell")
GIVEN = ("|", "mid", ";", "||")
_SET_SIGNS = ("cap", "cup")
_SAMPLE_TIMES = frozenset("nkmi")
_DENSITY = re.compile(r"p_\{?[U-Z](,?[U-Z])*\}?")
LISTED = frozenset({",", "rel", "words", *GIVEN})


def is_word(p: Parser) -> bool:
    """Whether the next token is a word with no meaning of its own, such as a unit or prose."""
    token = p.next
    if token.kind != "name" or token.text in known.FUNCTION_WORDS or extrema.starts_here(p):
        return False
    if token.text in (*known.MOMENT_WORDS, *known.ACRONYMS, *known.MATRIX_WORDS):
        return False
    if p.peek(1).kind in ("_", "^") or complexes.starts_here(p):
        return False
    return p.peek(1).text not in ("()", "[]") and not (token.label and token.text.isupper())


def named(p: Parser) -> Term:
    token = p.next
    if token.kind == "name" and marks.split_product(p):
        token = p.next
    if token.kind == "name":
        if extrema.starts_here(p):
            return extrema.extremum(p)
        if token.text.lower() in ("const", "constant"):
            return p.make("sym", p.take().start, name=CONSTANT.name)
        if opaque.starts_a_set(p):
            return opaque.set_of(p)
        if token.text in known.FUNCTION_WORDS and not _names_a_law(p):
            return functions.word(p)
    if token.text in _SETS and not marks.is_a_factor(p):
        return sets.number_set(p)
    if special := moments.moment(p) or events.indicator(p) or information.measure(p):
        return special
    touching = token.text == "d" and not p.peek(1).gap
    if touching and is_differential(p.tokens, p.at) and not is_a_symbol(p):
        return lone(p)
    word = is_word(p)
    before = p.tokens[p.at - 1]
    written = names.name(p)
    if written.is_transposed or marks.takes_prime(p, written, before):
        written.primes -= not written.is_transposed
        return marks.note_arrays(p, marks.transposed(p, _symbol(p, written, word), token.start))
    is_conjugate = complexes.takes_mark(p, written)
    term = _applied(p, written, token) or _symbol(p, written, word)
    term = p.make("conjugate", token.start, term) if is_conjugate else term
    if written.order and (term.name, len(term.args)) != ("polygamma", 2):
        raise ReadError(
            "the polygamma function needs one argument in brackets", token.start, "syntax"
        )
    return term if written.power is None else p.make("pow", token.start, term, written.power)


def _names_a_law(p: Parser) -> bool:
    """As in binomial(y | n, θ), though the word names a function too."""
    is_given = any(item.kind in ("|", "mid") for item in p.peek(1).items)
    return (p.next.text, p.next.label) == ("Beta", "upright") or is_given


def _symbol(p: Parser, written: Name, word: bool) -> Term:
    name, indices = names.resolved(p, written)
    name += "'" * written.primes
    if indices:
        return p.make("index", written.start, *indices, name=name)
    if name in CONSTANTS:
        if not p.knows("symbols", name):
            return p.make("const", written.start, name=CONSTANTS[name])
    elif p.next.text != "()" and not _is_raised_call(p, written) and not _is_shifted_term(p):
        p.note("bare", name)
    return p.make("sym", written.start, name=name, style="word" if word else "")


def _is_shifted_term(p: Parser) -> bool:
    """As in `x[n + 1]`, which says no more of x than `x(n + 1)` does."""
    kinds = [item.kind for item in p.next.items] if p.next.text == "[]" else []
    return kinds in (
        ["letter", "+", "number"],
        ["letter", "-", "number"],
        ["letter", "-", "letter"],
    )


def _is_raised_call(p: Parser, written: Name) -> bool:
    """As in `f^2(x)`."""
    if written.base not in USUAL_FUNCTIONS or p.next.kind != "^":
        return False
    return p.peek(2).text == "()" and is_one_thing(p.peek(2).items)


def _applied(p: Parser, written: Name, head: Token) -> Term | None:
    """The name applied to the bracket after it, unless it only multiplies that bracket."""
    ahead = 2 if p.next.kind == "^" and p.peek(1).kind in ("number", "letter", "group") else 0
    if [token.text for token in p.tokens[p.at : p.at + 4]] == ["^", "-", "1", "()"]:  # F^-1(q)
        first, last = p.peek(1), p.peek(2)
        p.tokens[p.at + 1 : p.at + 3], ahead = [group_of([first, last], "{}", first, last)], 2
    group = p.peek(ahead)
    if group.kind != "group" or group.text not in ("()", "[]", "set"):
        return None
    if special := orders.order(p, written, group) or transforms.transform(p, written, group):
        return special
    if len(group.items) > 1 and group.items[-1].kind in ("+", "-") and not ahead:
        return _one_sided(p, written, head, group)
    if marks.at_transpose(p) and not is_one_thing(group.items):
        return None
    builtin = functions.named_by_letter(p, written, head, group)
    inverse = ahead and [t.text for t in p.peek(1).items] == ["-", "1"]
    if not builtin and not _is_call(p, written, head, group, bool(ahead and not inverse)):
        return None
    power = p.exponent() if ahead else None
    p.at += 1
    if builtin:
        term = functions.letter(p, builtin, written, group, power)
    else:
        term = call(p, written, group, power == functions.MINUS_ONE, _is_veiled(head, group))
    if order := _order(p, written):
        term = _differentiated(p, term, order, written.start)
    return (
        term
        if power is None or power == functions.MINUS_ONE
        else p.make("pow", written.start, term, power)
    )


def _one_sided(p: Parser, written: Name, head: Token, group: Token) -> Term:
    """f(0⁺) is the limit of f from above."""
    point, side = limits.sided(group.items, "to")
    variable = fresh("t", scope.letters_in(point))
    inside = [Token("letter", variable.name, group.start, group.end)]
    p.tokens[p.at] = group_of(inside, group.text, group, group)
    body = _applied(p, written, head)
    if not body:
        raise ReadError("something is missing here", group.end - 1, "syntax")
    return p.make("limit", written.start, body, variable, p.value(point, group.start), name=side)


def _is_veiled(head: Token, group: Token) -> bool:
    """A standard function with no record here, or an operator on functions, as in 𝓛[q]."""
    is_operator = head.text.startswith(r"\mathcal") and group.text != "()"
    return is_operator or head.text in known.OPAQUE_WORDS


def _is_call(p: Parser, written: Name, head: Token, group: Token, raised: bool) -> bool:
    name = densities.resolved(p, written)[0]
    items = group.items
    upright = head.kind == "name" or head.text.startswith((r"\mathcal", r"\mathbb"))
    if upright or any(item.kind in LISTED for item in items):
        p.note("called", name)
        return True
    if name == IMPULSE and not raised and (p.in_integral or not p.knows("symbols", name)):
        return group.text != "set" and not p.prefers("products")
    if marks.multiplies(p, name, group) or _is_its_own_complement(written, items):
        return False
    if group.text == "[]" and not raised and _is_sample(p, name, items):
        p.note("bracketed", name)
        return not p.prefers("products")
    if group.text != "()" or (name == "e" and not p.knows("functions", name)):
        return bool(head.label) and name != "e"
    if not raised and _is_shifted(items) and p.knows("functions", f"{name}({items[0].text})"):
        return True  # μ(n + 1) beside μ(n)
    simple = is_one_thing(items)
    # A lone number is bracketed as a factor at times, and a lone letter never.
    is_sure = simple and items[0].kind != "number"
    if _seems_a_function(p, written, name, head, items, raised):
        return is_sure or not p.prefers("products")
    if simple and name not in CONSTANTS and not raised and _is_argument(p, written, head, items):
        return not p.prefers("products")
    may_be = simple or p.knows("functions", name) or not p.knows("symbols", name)
    return may_be and p.prefers("calls")


def _is_its_own_complement(written: Name, items: list[Token]) -> bool:
    """y_n(1 - y_n) is a product, though y(x) is a function on the same page."""
    if [item.text for item in items[:3]] != ["1", "-", written.base]:
        return False
    script = [token.text for item in items[4:] for token in item.items or [item]]
    return len(items) in (3, 5) and script == [token.text for token in written.subscript]


def _is_sample(p: Parser, name: str, items: list[Token]) -> bool:
    """As in `x[n]`."""
    if p.peek(1).kind in ("_", "^") or name in CONSTANTS:
        return False
    if len(items) == 1 and items[0].text in _SAMPLE_TIMES - {name}:
        p.note("called", name)
        return True
    if p.knows("symbols", name):
        return p.knows("functions", name) and _is_shifted_term(p)
    return is_one_thing(items) or p.knows("functions", name)


def _is_argument(p: Parser, written: Name, head: Token, items: list[Token]) -> bool:
    """For a letter that is also a number on the page: `g_1(t)` is a call, and so is all of y(0)."""
    if items[0].kind == "number":
        return p.tokens[0] is head and p.peek(1).kind == "end"
    return items[0].text != written.base or len(items) > 1


def _seems_a_function(
    p: Parser, written: Name, name: str, head: Token, items: list[Token], raised: bool
) -> bool:
    is_function, is_symbol = p.knows("functions", name), p.knows("symbols", name)
    if written.subscript and not is_function:  # T_200(1/2) beside T_n(x)
        is_function = p.knows("functions", f"{written.base}_") and not is_symbol
    usual = written.base in USUAL_FUNCTIONS or bool(head.label) or bool(_DENSITY.fullmatch(name))
    is_element = bool(written.subscript) and not is_function and p.knows("families", written.base)
    usual = usual and not is_element  # as in F_{n+1}(F_n - 1)
    simple = is_one_thing(items)
    if raised:
        return (is_function or _is_raised_call(p, written)) and not is_symbol
    if written.primes:
        if simple:
            p.note("called", name)
        is_inner = usual and is_one_factor(items)
        return is_inner or not p.knows("symbols", name + "'" * written.primes)
    if is_function:
        return usual or simple or not is_symbol or is_one_factor(items)
    if not (usual or simple or is_one_factor(items)) or is_symbol or name in CONSTANTS:
        return False
    p.note("bracketed", name)
    is_composed = usual and len(items) == 2 and items[1].text == "()"  # g(h(x))
    if is_composed or (len(items) == 1 and items[0].text in {*"knstuxyz", r"\theta"} - {name}):
        p.note("called", name)
        p.note("called", f"{name}({items[0].text})")
        if written.subscript:
            p.note("called", f"{written.base}_")
    return not is_element


def _is_shifted(items: list[Token]) -> bool:
    return [item.kind for item in items] in (["letter", "+", "number"], ["letter", "-", "number"])


def is_one_factor(items: list[Token]) -> bool:
    """Such as s′, g(x) and e^{iω}, which as factors would need no brackets."""
    shapes = (["letter", "'"], ["letter", "()"], ["letter", "^", "{}", "()"], ["e", "^", "{}"])
    spelled = [t.text if t.kind == "group" or t.text == "e" else t.kind for t in items]
    return spelled in shapes


def is_one_thing(items: list[Token]) -> bool:
    """Nobody brackets a lone factor, so in `M(t)` and `p(x_i)` the letter is a function."""
    kinds = [item.kind for item in items if item.kind != "accent"]
    lone = kinds in (["letter"], ["number"], ["name"]) or set(kinds) == {"name"}
    return lone or (kinds[:2] == ["letter", "_"] and len(kinds) == 3)


def call(
    p: Parser, written: Name, group: Token, inverse: bool = False, veiled: bool = False
) -> Term:
    """A `veiled` function obeys laws that its term does not show, as an expectation does.

    It is marked as a conditional one is, so that no arbitrary function stands in for it.
    """
    if _marked_order(p, written):
        written = Name(written.base, written.start, written.subscript)
    veiled = veiled or written.mark.startswith("(")  # f^{(n)} may be a derivative
    name, args = densities.resolved(p, written)
    name += "^{-1}" if inverse else ""
    # In f(x | a = 2) the name is a reminder; in p(x | a = 2) it says which variable is meant.
    keyword = written.base not in ("p", "q", "P") and not written.base.startswith(r"\math")
    first, *given = cut(group.items, *GIVEN)

    def listed(tokens: list[Token]) -> list[Term]:
        if not densities.is_usual_law(written.base) and all(t.kind != "dots" for t in tokens):
            return [argument(p, part, group, keyword) for part in cut(tokens, ",")]
        return variables.listed(p, tokens, group.start, lambda x: argument(p, x, group, keyword))

    args += listed(first)
    name += f"|{len(args)}" if given or veiled or _is_compound_event(first) else ""
    args += [arg for rest in given for arg in listed(rest)]
    return p.make("call", written.start, *args, name=name)


def _is_compound_event(tokens: list[Token]) -> bool:
    complement = [token.text for token in tokens[1:]] == ["^", "c"] and tokens[0].text.isupper()
    spelled = {word for token in tokens if token.kind == "words" for word in token.text.split()}
    return complement or not spelled.union(t.kind for t in tokens).isdisjoint(_SET_SIGNS)


def argument(p: Parser, tokens: list[Token], group: Token, keyword: bool) -> Term:
    if len(tokens) > 1 and _is_prose(tokens) and not p.indices:
        words = p.text[tokens[0].start : tokens[-1].end].replace(r"\text", "").lower()
        if any(
            item.kind in _SET_SIGNS
            for token in tokens
            if token.text == "{}"
            for item in token.items
        ):
            words = words.replace("{", "(").replace("}", ")")  # how far a bar reaches
        tokens = [Token("words", words, tokens[0].start, tokens[-1].end)]
    if len(tokens) == 1 and tokens[0].kind == "words":
        return p.within(tokens, named, group.start)
    term = statements.statement(p, tokens, group.start + 1)
    if keyword and term.op == "rel" and term.name == "=" and term.args[0].op in ("sym", "pow"):
        return term.args[1]
    return term


def _is_prose(tokens: list[Token]) -> bool:
    """As in P(both are defective) and P(A ∩ B)."""
    kinds = {token.kind for token in tokens}
    if kinds & {*_SET_SIGNS, "words"} and "rel" not in kinds:
        return True
    return all(t.kind in ("name", "words", "letter", "number") for t in tokens) and any(
        t.kind in ("name", "words") and t.text not in known.FUNCTION_WORDS for t in tokens
    )


def _marked_order(p: Parser, written: Name) -> int:
    """The 3 of f^{(3)}(a). In q^{(t)}(x), the mark only tells one function from another."""
    digit = written.mark[1:-1]
    if written.mark[:1] != "(" or digit not in list("123456789") or p.prefers("labels"):
        return 0
    return int(digit)


def _order(p: Parser, written: Name) -> int:
    order = _marked_order(p, written) + written.primes
    if order > derivatives.MAX_ORDER:
        raise ReadError(derivatives.UNREAD_ORDER, written.start)
    return order


def _differentiated(p: Parser, term: Term, order: int, start: int) -> Term:
    """f'(a) and f^{(3)}(a)."""
    if term.op not in ("call", "fn"):
        raise ReadError("a prime is not understood on this function", start)
    place = term.name.count(SLOT)
    point, others = term.args[place], term.args[:place] + term.args[place + 1 :]
    if others[place:] and not term.name.endswith(f"|{place + 1}"):
        raise ReadError("a prime does not say which argument varies", start, "ambiguous")
    taken = frozenset().union(*map(unknowns, others))
    variable = point if point.op == "sym" and point.name not in taken else fresh("x", taken)
    term = term.with_args((*others[:place], variable, *others[place:]))
    for left in reversed(range(order)):
        at = variable if left else p.scalar(point)
        term = p.make("derivative", start, term, variable, at, style="prime")
    return term
