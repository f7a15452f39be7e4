"""A Typst formula as LaTeX, with the author's `#let` definitions put in.

A name that is neither Typst's nor defined in a way that we can follow becomes an unknown command.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.documents.files.letters import as_text, spelled
from verify.documents.files.tex.macros import MAX_EXPANSION, Macros
from verify.documents.files.traced import Traced, joined
from verify.documents.files.typst.symbols import (
    ANNOTATIONS,
    DELIMITERS,
    FUNCTIONS,
    SHORTHANDS,
    SYMBOLS,
)
from verify.documents.files.typst.syntax import Malformed, Node
from verify.reading import ReadError, read
from verify.terms import Span

_MODULE = re.compile(r"^(?:std\.)?(?:math\.|sym\.)?")
_STYLING = (
    "x",
    "inverted",
    "cross",
    "angle",
    "length",
    "y",
    "weight",
    "style",
    "font",
    "size",
    "fill",
    "stroke",
    "limits",
    "inset",
    "outset",
    "radius",
    "gap",
    "align",
)
_ROOTS = {"√": r"\sqrt{#1}", "∛": r"\sqrt[3]{#1}", "∜": r"\sqrt[4]{#1}"}
_RELATION = re.compile(r"(?:[=<>]|\\(?:[lg]e|approx|sim|to|Rightarrow|implies|iff|propto)) *")
_NAME = re.compile(r"\s*\\text\{([a-zA-Z]+)\}\s*")


class Binding(NamedTuple):
    body: Node | None  # None if it is computed in a way that we do not follow
    scope: Scope
    parameters: tuple[Node, ...] | None = None  # a row for each, if it is a function


Scope = Mapping[str, "Binding | Traced"]


class _Arguments(NamedTuple):
    values: list[Traced]
    separators: list[str]  # what follows each value
    named: dict[str, Traced]


def sole(values: Sequence[Node]) -> Node | None:
    return values[0] if len(values) == 1 else None


class Translator:
    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._budget = MAX_EXPANSION
        self._call: Span | None = None  # a definition's body stands where it is used

    def formula(self, row: Node, scope: Scope) -> Traced:
        """Raises Malformed if its definitions expand past the limit."""
        self._budget, self._call = MAX_EXPANSION + 20 * (row.end - row.start), None
        try:
            return self._tex(row, scope)
        except RecursionError as error:
            raise Malformed("its definitions are nested too deeply") from error

    def _for(self, node: Node, text: str) -> Traced:
        return Traced.standing_for(self._call or (node.start, node.end), text)

    def _filled(self, node: Node, layout: str, parts: Sequence[Traced]) -> Traced:
        """What opens the layout stands at the start of the node, and the rest at its end."""
        pieces = re.split(r"#(\d)", layout)
        first, last = node._replace(end=node.start + 1), node._replace(start=node.end - 1)
        return joined(
            parts[int(piece) - 1] if at % 2 else self._for(last if at else first, piece)
            for at, piece in enumerate(pieces)
        )

    def _tex(self, node: Node, scope: Scope) -> Traced:
        tex = self._translated(node, scope)
        self._budget -= len(tex.text) + 10
        self._macros.allowance -= len(tex.text) + 10 if self._call else 0
        if self._budget < 0 or (self._call and self._macros.allowance < 0):
            raise Malformed("its definitions expand past the limit")
        return tex

    def _translated(self, node: Node, scope: Scope) -> Traced:
        match node.kind:
            case "name":
                return self._name(node, scope)
            case "call":
                return self._called(node, scope)
            case "row" | "delimited" | "equation" | "content":
                return joined([self._tex(child, scope) for child in node.children])
            case "block" | "arguments" if value := sole(node.children):
                is_one = value.kind != "row" or sole(value.children)
                return self._tex(value, scope) if is_one else self._unknown(node, "code")
            case "fraction" | "root":
                parts = [self._tex(child, scope) for child in node.children]
                return self._filled(node, _ROOTS.get(node.text, r"\frac{#1}{#2}"), parts)
            case "attach":
                return self._attached(node, scope)
        text = _token(node)
        return self._unknown(node, "code") if text is None else self._for(node, text)

    def _attached(self, node: Node, scope: Scope) -> Traced:
        base, *rest = (self._tex(child, scope) for child in node.children)
        if _RELATION.fullmatch(base.text) and len(rest) == 2:  # Typst sets this over or under it.
            side = "over" if node.children[1].text == "^" else "under"
            return self._filled(node, rf"\{side}set{{#1}}{{#2}}", [rest[1], base])
        scripts = [
            self._filled(child, "{#1}", [part]) if at % 2 else self._for(child, child.text)
            for at, (child, part) in enumerate(zip(node.children[1:], rest, strict=True))
        ]
        return joined([base if base.text.strip() else self._for(node.children[0], "{}"), *scripts])

    def _unknown(self, node: Node, name: str) -> Traced:
        return self._for(node, _unknown_command(name))

    # Names and calls

    def _name(self, node: Node, scope: Scope) -> Traced:
        value = scope.get(node.text)
        if isinstance(value, Traced):
            return value
        if value and value.body and value.parameters is None:
            return self._expanded(node, value.body, value.scope)
        symbol = SYMBOLS.get(_built_in(node.text, scope))
        return self._for(node, f"{symbol} ") if symbol else self._unknown(node, node.text)

    def _expanded(self, use: Node, body: Node, scope: Scope) -> Traced:
        outer, self._call = self._call, self._call or (use.start, use.end)
        try:
            return self._tex(body, scope)
        finally:
            self._call = outer

    def _arguments(self, parts: Sequence[Node], scope: Scope) -> _Arguments:
        given = _Arguments([], [], {})
        for part in parts:
            if part.kind == "sign":
                given.separators[-1:] = [part.text] if given.values else []
            elif part.text:
                given.named[part.text] = self._option(part, scope)
            else:
                given.values.append(self._tex(part, scope))
                given.separators.append("")
        if given.named and given.values:  # A comma before an option does not print.
            given.separators[-1] = ""
        return given

    def _option(self, row: Node, scope: Scope) -> Traced:
        value = sole(row.children)
        if row.text == "delim" and value and (text := value.text.strip('"')) in DELIMITERS:
            return self._for(row, text)
        return self._tex(row, scope)

    def _called(self, call: Node, scope: Scope) -> Traced:
        if call.children[0].kind != "name":
            return self._unknown(call, "code")
        return self._applied(call, call.text, self._arguments(call.children[1:], scope), scope)

    def _applied(self, call: Node, name: str, given: _Arguments, scope: Scope) -> Traced:
        value = scope.get(name)
        if isinstance(value, Binding) and value.body:
            if value.parameters is not None:
                return self._function(call, value, given)
            if value.body.kind == "name":
                return self._applied(call, value.body.text, given, value.scope)
            if value.body.kind == "call" and value.body.text.endswith(".with"):
                return self._partial(call, value.body, given, value.scope)
        built = self._built(call, _built_in(name, scope), given)
        if built is not None:
            return built
        # What is no function keeps its brackets, as in sin(x).
        callee = self._name(call.children[0]._replace(text=name), scope)
        inside = self._listed(call, given)
        if given.named:
            return self._unknown(call, name)
        return joined(
            [callee, self._filled(call._replace(start=call.children[0].end), "(#1)", [inside])]
        )

    def _partial(self, call: Node, body: Node, given: _Arguments, scope: Scope) -> Traced:
        outer, self._call = self._call, self._call or (call.start, call.end)
        earlier = self._arguments(body.children[1:], scope)
        self._call = outer
        merged = _Arguments(
            earlier.values + given.values,
            [","] * len(earlier.values) + given.separators,
            earlier.named | given.named,
        )
        return self._applied(call, body.text.removesuffix(".with"), merged, scope)

    def _function(self, call: Node, function: Binding, given: _Arguments) -> Traced:
        parameters = function.parameters or ()
        names = [sole(each.children) for each in parameters if not each.text]
        if not function.body or not all(names) or len(names) != len(given.values):
            return self._unknown(call, call.text)
        scope = dict(function.scope)
        for each in (parameter for parameter in parameters if parameter.text):
            scope[each.text] = given.named.get(each.text) or Binding(
                sole(each.children), function.scope
            )
        scope.update(
            (name.text, value) for name, value in zip(names, given.values, strict=True) if name
        )
        return self._expanded(call, function.body, scope)

    def _listed(self, call: Node, given: _Arguments, marks: Mapping[str, str] = {}) -> Traced:
        pieces = []
        for value, separator in zip(given.values, given.separators, strict=True):
            place = value.span(len(value.text)) if value.text else (call.start, call.end)
            pieces += [value, Traced.standing_for(place, marks.get(separator, separator))]
        return joined(pieces[:-1] if marks else pieces)

    def _built(self, call: Node, name: str, given: _Arguments) -> Traced | None:
        """A call of one of Typst's own functions, or None if it is none that we know."""
        values, options = given.values, set(given.named).difference(_STYLING)
        if name in ("mat", "mdet", "vec", "cases"):
            return self._table(call, name, given)
        if name == "attach" and len(values) == 1 and options <= {"t", "b", "tr", "br"}:
            layout = "".join(
                f"{'^' if key[0] == 't' else '_'}{{#{n}}}" for n, key in enumerate(given.named, 2)
            )
            return self._filled(call, f"#1{layout}", [*values, *given.named.values()])
        if options:
            return None
        if name in ("lr", "h"):
            return self._listed(call, given) if name == "lr" else self._for(call, r"\ ")
        if name in ANNOTATIONS and len(values) in (1, 2):
            return self._filled(call, ANNOTATIONS[name], [*values, Traced("")])
        if name in ("dv", "pdv") and len(values) in (2, 3):
            return self._filled(call, _derivative(name, values), values)
        layout = "#2" if name == "text" and len(values) == 2 else FUNCTIONS.get(name, "")
        if not layout or int(max(re.findall(r"#(\d)", layout))) != len(values):
            return None
        if "\\math" in layout or name == "op":  # A word in quotes is a name here.
            values = [values[0].sub(_NAME, lambda word: word[1])]
        return self._filled(call, f"{layout} ", values)

    def _table(self, call: Node, name: str, given: _Arguments) -> Traced | None:
        usual = "|" if name == "mdet" else "("
        delimiter = given.named["delim"].text if "delim" in given.named else usual
        environment = "cases" if name == "cases" else DELIMITERS.get(delimiter)
        # With one entry, `vec` is a package's arrow over a letter.
        if not environment or "reverse" in given.named or (name == "vec" and not given.values[1:]):
            return None
        marks = {",": " & " if name[0] == "m" else r" \\ ", ";": r" \\ ", "": r" \\ "}
        layout = rf"\begin{{{environment}}}#1\end{{{environment}}}"
        return self._filled(call, layout, [self._listed(call, given, marks)])


def _derivative(name: str, values: Sequence[Traced]) -> str:
    """The layout of the physica package's `dv(f, x, n)` or `pdv(f, x, y)`. f may be left out."""
    if name == "pdv" and values[2:] and not values[2].text.strip().isdigit():
        return r"\pdv{#1}{#2}{#3}" if values[0].text else r"\pdv{#2}\pdv{#3}"
    return f"\\{name}{'[#3]' * (len(values) == 3)}{'{#1}' * bool(values[0].text)}{{#2}}"


def _built_in(name: str, scope: Scope) -> str:
    """What Typst itself calls this, or "" if the author has taken the name over."""
    return "" if name in scope or name.partition(".")[0] in scope else _MODULE.sub("", name)


def _token(node: Node) -> str | None:
    match node.kind:
        case "sign":
            return f"{SHORTHANDS.get(node.text) or spelled(node.text)} "
        case "number" if node.text[-1].isdigit():
            return f"{node.text} "
        case "escape" if len(node.text) == 2:
            return f"{spelled(node.text[1])} "
        case "string":
            return as_text(node.text[1:-1])
        case "words":
            return as_text(node.text) if node.text.strip() else ""
        case "reference":
            return rf"\text{{by \eqref{{{node.text}}}}}"
        case "comment" | "label":
            return ""
    return None


@lru_cache(maxsize=1024)
def _unknown_command(name: str) -> str:
    """One that the reader of LaTeX does not take for a command of its own."""
    letters = re.sub("[^a-zA-Z]", "", name.partition(".")[0])
    try:
        read(f"\\{letters} x")
    except ReadError as error:
        if letters and error.code == "unknown-command":
            return f"\\{letters} "
    return f"\\typst{letters.capitalize()} "
