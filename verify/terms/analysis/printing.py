"""How the nodes of analysis are printed, by either printer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.terms.analysis.nodes import OPS, multiple_integral
from verify.terms.term import Term
from verify.terms.walk import substitute

if TYPE_CHECKING:
    from verify.terms.printer import Printer

LATEX_FORMS = {
    "asymp": r"{0} \sim {1}",
    "Θ": r"\Theta",
    "Ω": r"\Omega",
    "laplace": r"\mathcal{{L}}",
    "inverse_laplace": r"\mathcal{{L}}^{{-1}}",
    "fourier": r"\mathcal{{F}}",
    "z": r"\mathcal{{Z}}",
    "one_sided_z": r"\mathcal{{Z}}",
    "column": r"{0}, \ldots, {1}",
    "bare-nabla": r"\nabla{0} {1}",
    "double": r"\iint{0} {1} \, {2}",
    "triple": r"\iiint{0} {1} \, {2}",
}
TEXT_FORMS = {
    "asymp": "{0} ∼ {1}",
    "Θ": "Θ",
    "Ω": "Ω",
    "laplace": "ℒ",
    "inverse_laplace": "ℒ^(−1)",
    "fourier": "ℱ",
    "z": "𝒵",
    "one_sided_z": "𝒵",
    "column": "{0}, …, {1}",
    "bare-nabla": "∇{0}{1}",
    "double": "∬{0} {1} {2}",
    "triple": "∭{0} {1} {2}",
}


def shows(term: Term) -> bool:
    return term.op in OPS or bool(term.op == "integral_over" and _region(term))


def _region(term: Term) -> Term | None:
    found = multiple_integral(term)
    return found[2] if found and len(found[1]) <= 3 else None


def show(printer: Printer, term: Term) -> str:
    args = term.args
    match term.op:
        case "order":
            sign = printer.form(term.name) if term.name in TEXT_FORMS else term.name
            return sign + printer.bracket(printer.show(args[0]))
        case "by_element":
            return printer.form("partial", printer.show(args[1]), printer.base(args[0]))
        case "transform":
            body = printer.bracket(printer.show(args[0]), "{}")
            return printer.form(term.name) + body + printer.bracket(printer.show(args[2]))
        case "operator":
            return _marked(printer, term)
        case "column":
            entry, k, *ends = args[0].args
            first, last = (printer.show(substitute(entry, {k.name: end})) for end in ends)
            return printer.bracket(printer.form("column", first, last))
        case "named_set" if term.name == "space":
            return printer.show(Term("matrices", args, "R"))
        case "named_set":
            return f"{printer.form('operator', term.name)} {printer.base(args[0])}"
        case "within":
            return printer.show(args[0])
        case "extremum":
            return _extremum(printer, term)
        case "set_builder":
            return _set_builder(printer, term)
    return _multiple_integral(printer, term)


def _marked(printer: Printer, term: Term) -> str:
    if term.name in ("plus", "minus"):
        return printer.base(term.args[0]) + printer.script("^", "+" if term.name == "plus" else "-")
    if term.name == "nabla":
        raised = "" if term.args[1].name == "1" else printer.script("^", term.args[1].name)
        return printer.form("bare-nabla", raised, printer.base(term.args[0]))
    if term.name == "held":
        held = ",".join(map(printer.show, term.args[1:]))
        return printer.bracket(printer.show(term.args[0])) + printer.script("_", held)
    count = 1 if term.name == "norm" else 2
    usual = printer.show(Term(term.name, term.args[:count]))
    return usual + printer.script("_", ",".join(map(printer.show, term.args[count:])))


def _extremum(printer: Printer, term: Term) -> str:
    body, variable, where = term.args
    lower = printer.show(variable)
    if where.op == "set_builder" and where.args[1] == variable:
        lower = f"{lower} : {printer.show(where.args[0])}"
    elif where.op != "range":
        lower = printer.form("in", lower, printer.show(where))
    inside = printer.show(body)
    inside = printer.bracket(inside) if body.op in ("add", "neg") else inside
    return f"{printer.form('operator', term.name)}{printer.script('_', lower)} {inside}"


def _set_builder(printer: Printer, term: Term) -> str:
    names = []
    while term.op == "set_builder":
        names.append(printer.show(term.args[1]))
        term = term.args[0]
    point = printer.bracket(", ".join(names)) if names[1:] else names[0]
    return printer.bracket(f"{point} : {printer.show(term)}", "{}")


def _multiple_integral(printer: Printer, term: Term) -> str:
    found = multiple_integral(term)
    assert found
    body, variables, region = found
    assert region
    inside = printer.show(body)
    inside = printer.bracket(inside) if body.op in ("add", "neg") else inside
    steps = " ".join(f"d{printer.show(variable)}" for variable in reversed(variables))
    lower = printer.script("_", printer.show(region))
    return printer.form("double" if len(variables) == 2 else "triple", lower, inside, steps)
