"""The built-in functions, whether a word or a letter names them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.reading import vocabulary as known
from verify.reading.errors import ReadError
from verify.reading.grammar import calls
from verify.reading.grammar.analysis import extrema
from verify.reading.grammar.names import Name
from verify.reading.lexing.groups import cut
from verify.reading.lexing.tokens import WIDE_SPACE, Token
from verify.terms import FUNCTIONS, PI, Term, as_term, subterms
from verify.terms.functions import ABBREVIATIONS, Function

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser
# Letters that are built-in functions, by their number of arguments.
_LETTER_FUNCTIONS = {
    r"\Gamma": {1: "gamma", 2: "upper_gamma"},
    r"\gamma": {2: "lower_gamma"},
    r"\beta": {2: "beta"},
    "B": {2: "beta", 3: "incomplete_beta"},
    r"\mathcal{B}": {2: "beta"},
    r"\psi": {1: "digamma"},
    r"\zeta": {1: "zeta"},
    r"\Phi": {1: "normal_cdf"},
}
# With a subscript, which is their first argument.
_SUBSCRIPTED = {
    ("B", 2): "incomplete_beta",
    ("I", 2): "regularized_beta",
    (r"\psi", 1): "polygamma",
}
_COUNTS = frozenset("nNmkrij")
MINUS_ONE = -Term("num", name="1")


def named_by_letter(p: Parser, written: Name, head: Token, group: Token) -> str:
    base = written.base
    if base == "C" and not written.subscript and _are_counts(group):
        return "" if p.knows("functions", base) or p.prefers("calls") else "binomial"
    if base not in _LETTER_FUNCTIONS and base != "I":
        return ""
    count = len(cut(group.items, ",", ";"))
    if any(item.kind in ("|", "mid") for item in group.items) or p.knows("arrays", base):
        return ""
    if p.knows("functions", f"{base}/{count}"):
        return ""
    if written.subscript:
        order = base != r"\psi" or written.subscript[0].text == "1"
        return (
            _SUBSCRIPTED.get((base, count), "") if order and not p.knows("functions", base) else ""
        )
    if p.knows("functions", base) or (
        count == 1 and base != r"\Gamma" and p.knows("symbols", base)
    ):
        return ""
    if p.text[head.start : head.end] == "gamma" and count == 1 and not p.knows("symbols", base):
        return "gamma"
    return _LETTER_FUNCTIONS.get(base, {}).get(count, "")


def _are_counts(group: Token) -> bool:
    """As in C(n, k) and C(5, 2), and not in a cost or a covariance C(s, t)."""
    parts = cut(group.items, ",")
    plain = all(t.kind in "+-," or t.text.isdigit() or t.text in _COUNTS for t in group.items)
    return len(parts) == 2 and plain and not any(t.text in "ijkr" for t in parts[0][:1])


def letter(p: Parser, name: str, written: Name, group: Token, power: Term | None) -> Term:
    args = [calls.argument(p, part, group, keyword=True) for part in cut(group.items, ",", ";")]
    if written.subscript:
        args.insert(0, p.value(written.subscript, written.start))
    if written.order:
        name, args = "polygamma", [written.order, *args]
    if power == MINUS_ONE and name == "beta":  # which has no inverse
        return p.make("pow", written.start, letter(p, name, written, group, None), power)
    if power == MINUS_ONE:
        if name != "normal_cdf":
            raise ReadError("this may be an inverse or a reciprocal", written.start, "ambiguous")
        return _written_out(p, "qnorm", written.start, args[0])
    return p.make("fn", written.start, *map(p.scalar, args), name=name)


def _written_out(p: Parser, abbreviation: str, start: int, argument: Term) -> Term:
    term = ABBREVIATIONS[abbreviation](argument)
    return p.make(term.op, start, *term.args, name=term.name)


def with_inner_power(p: Parser, argument: Term, group: Token, usual: bool) -> Term:
    if p.next.kind not in ("^", "!"):
        return argument
    inner = not p.prefers("outer-power") if usual else p.prefers("inner-power")
    return p.postfix(argument, group.start) if inner else argument


def _is_number(tokens: list[Token]) -> bool:
    return [token.kind for token in tokens] in (["number"], ["-", "number"])


def word(p: Parser) -> Term:
    token = p.take()
    name, start = known.FUNCTION_WORDS[token.text], token.start
    name = "log" if name == "lg" else name
    if name == "log" and p.next.kind == "number" and not p.next.gap and p.peek(1).text == "()":
        scripts = {"_": [p.take()]} if not p.is_latex else {}  # log10(x)
    else:
        scripts = p.limits(digitwise=name != "log" or not p.peek(1).text.startswith("1"))
    if p.next.text == "[]" and p.peek(1).text == "()" and _is_number(p.next.items):
        scripts.setdefault("^", p.take().items)  # the physics package's \sin[2](x)
    power = p.value(scripts["^"], start) if "^" in scripts else None
    if [item.text for item in scripts.get("^", [])] == ["()"]:
        raise ReadError("this may be a derivative or a power", start, "ambiguous")
    if "_" in scripts and name != "log":
        raise ReadError(f"{name} with a subscript is not supported", start)
    if power == MINUS_ONE:
        name, power = FUNCTIONS.get(name, Function()).inverse, None
        if not name:
            raise ReadError("this may be an inverse or a reciprocal", start, "ambiguous")
    p.drop_unseen_braces()
    group = p.next
    is_binomial = group.text == "{}" and any(item.kind == "choose" for item in group.items)
    if group.kind == "group" and group.text in ("()", "[]", "set", "{}") and not is_binomial:
        p.at += 1
        if name in ("max", "min") and any(item.kind == "dots" for item in group.items):
            return extrema.of_a_list(p, name, group, start)
        parts = cut(group.items, ",", ";")
        is_bare = len(parts) > 1 or len(group.items) == 1
        args = [p.value(part if is_bare else [group], group.start) for part in parts]
        if name not in ("exp", "sqrt", "abs") and len(args) == 1 and power is None:
            raised = p.peek(1).items or [p.peek(1)]
            squared = p.next.kind == "^" and raised[-1].kind == "number" and len(raised) == 1
            usual = name == "log" and (not squared or group.text == "{}")
            args[0] = with_inner_power(p, args[0], group, usual)
    else:
        args = [bare_argument(p, name in ("sin", "cos", "tan", "cot", "sec", "csc"))]
    if "_" in scripts:
        args.append(p.value(scripts["_"], start))
    elif token.text == "lg":
        args.append(as_term(10 if p.prefers("common-logarithm") else 2))
    name = "logbase" if name == "log" and len(args) == 2 else name
    wanted = 2 if name == "pow" else FUNCTIONS.get(name, Function()).arity
    if len(args) != wanted and not (name in ("max", "min") and len(args) > wanted):
        raise ReadError(
            f"{token.text} takes {wanted} argument{'s' * (wanted > 1)}", start, "syntax"
        )
    if name == "sinc" and p.prefers("normalized-sinc"):
        args = [PI * args[0]]
    if name in ABBREVIATIONS:
        term = _written_out(p, name, start, args[0])
    else:
        term = (
            p.make("pow", start, *args) if name == "pow" else p.make("fn", start, *args, name=name)
        )
    return term if power is None else p.make("pow", start, term, power)


def bare_argument(p: Parser, is_periodic: bool = False) -> Term:
    """`log 2x` is log(2x), while `sin x cos x` and `log x · y` are products."""

    def stop(factors: list[Term]) -> bool:
        token = p.next
        if token.kind == "name" or token.text in ("sum", "prod", "int", "lim"):
            return True
        if token.text == "d" and p.prefers("differentials"):
            return True
        plain = token.kind in ("letter", "accent") and token.text != "e" and p.peek(1).text != "()"
        scaled = factors[-1].op == "num" and token.kind in ("group", "command") and not token.gap
        simple = factors[-1].op in ("num", "sym", "const", "index", "pow")
        # Nobody means sin(π)/2 by sin π/2, or x sin(π/2) by sin \frac{π}{2} x.
        angle = is_periodic and any(PI in subterms(factor) for factor in factors)
        divided = token.kind == "/" and p.peek(1).kind == "number"
        goes_on = ((plain or scaled) and simple) or (angle and (plain or divided))
        if goes_on and token.gap != WIDE_SPACE:
            return p.prefers("short-argument")
        return not p.prefers("long-argument")

    if p.next.kind == "-":
        return p.make("neg", p.take().start, p.scalar(p.product(stop)))
    return p.scalar(p.product(stop))
