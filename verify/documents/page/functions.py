"""The value of `M'(0)` or `∂ℓ/∂α`, from what the page has said of the function or a derivative."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.documents.page.memory import Entry, Memory, Scope, best_first
from verify.documents.page.names import function_of
from verify.terms import Term, contains, fn, node, substitute, subterms, sym, transform

_LIKELIHOODS = (r"\mathcal{L}", "L", r"\mathrm{L}", r"\mathscr{L}")
_LOG_LIKELIHOODS = (r"\ell", "l", r"\mathrm{LL}")


@dataclass(frozen=True)
class Application:
    """A function, differentiated with respect to some of its arguments, at a point."""

    name: str
    point: tuple[Term, ...]
    slopes: tuple[int, ...] = ()  # positions of arguments, in the order of differentiation


@dataclass(frozen=True)
class Worked:
    value: Term
    source: Entry
    how: str = ""  # what was done to the source


def application(term: Term) -> Application | None:
    if term.op == "call":
        return Application(term.name, term.args)
    if term.op != "derivative" or not (inner := application(term.args[0])):
        return None
    _, variable, point = term.args
    places = [at for at, arg in enumerate(inner.point) if variable.name in arg.free]
    if len(places) != 1:
        return None
    (place,) = places
    moved = substitute(inner.point[place], {variable.name: point})
    if inner.point[place] != variable:
        return None
    arguments = (*inner.point[:place], moved, *inner.point[place + 1 :])
    return Application(inner.name, arguments, (*inner.slopes, place))


def worked_out(term: Term, memory: Memory) -> Worked | None:
    """From the latest formula for this function, or for a derivative on the way to it."""
    name, wanted = function_of(term), application(term)
    if name in memory.fixed:
        return None
    for entry in best_first(memory.functions.get(name, ())):
        if entry.name == term:
            return Worked(entry.value, entry)
        if entry.fact.particular:
            continue
        known = application(entry.name)
        if known and wanted and (value := _derived(known, entry.value, wanted)):
            how = "differentiating" if len(wanted.slopes) > len(known.slopes) else "substituting in"
            return Worked(value, entry, "" if known == wanted else how)
        if value := _put_in(term, entry):
            return Worked(value, entry, "differentiating")
    return _density(wanted, memory.density) if wanted and memory.density else None


def _density(wanted: Application, entry: Entry) -> Worked | None:
    """The derivative of an F that is not defined is likely to be the latest f."""
    known = application(entry.name)
    if not known or wanted.name[0] != "F" or wanted.slopes != (0,) or known.slopes:
        return None
    if known.point[0] != wanted.point[0] or not entry.value.free <= node("and", *wanted.point).free:
        return None
    return Worked(entry.value, replace(entry, scope=Scope(open=False)), "the density on")


def _put_in(term: Term, entry: Entry) -> Term | None:
    if term == entry.name:
        return entry.value
    inner = _put_in(term.args[0], entry) if term.op != "call" else None
    return inner and term.with_args([inner, *term.args[1:]])


def by_convention(term: Term, source: Entry) -> Worked | None:
    """ℓ is the logarithm of the likelihood, f the derivative of F, and y' that of y."""
    if term == sym(f"{source.name.name}'") and len(source.value.free) == 1:
        variable = sym(min(source.value.free))
        return Worked(
            node("derivative", source.value, variable, variable), source, "differentiating"
        )
    known, wanted = application(source.name), application(term)
    if not (known and wanted) or known.slopes or wanted.slopes or known.point != wanted.point:
        return None
    old, new = (name.partition("|")[0] for name in (known.name, wanted.name))
    if old in _LIKELIHOODS and new in _LOG_LIKELIHOODS:
        return Worked(fn("log", source.value), source, "taking the logarithm of")
    variable = known.point[0]
    if old[0] == "F" and new == f"f{old[1:]}" and variable.op == "sym":
        slope = node("derivative", source.value, variable, variable)
        return Worked(slope, source, "differentiating")
    return None


def _derived(known: Application, value: Term, wanted: Application) -> Term | None:
    done = len(known.slopes)
    if wanted.slopes[:done] != known.slopes or len(known.point) != len(wanted.point):
        return None
    for place in wanted.slopes[done:]:
        if (variable := known.point[place]).op != "sym":
            return None
        value = node("derivative", value, variable, variable)
    changed = [pair for pair in zip(known.point, wanted.point, strict=True) if pair[0] != pair[1]]
    if any(old.op != "sym" or old.name not in value.free for old, _ in changed):
        return None
    return substitute(value, {old.name: new for old, new in changed})


def with_derivatives(term: Term, memory: Memory, used: list[Entry]) -> Term:
    """The term with each derivative that the page has worked out put in its place."""
    if term.op != "call" and function_of(term) and (worked := worked_out(term, memory)):
        used.append(worked.source)
        return worked.value
    if not term.args:
        return term
    return term.with_args([with_derivatives(arg, memory, used) for arg in term.args])


def spelled_out(term: Term, memory: Memory) -> Term:
    """Write out the dependence that Leibniz's notation leaves unsaid.

    In `∂ℓ/∂p`, ℓ has its usual arguments, and `d/dt M(0)` is the derivative at 0.
    """
    functions: dict[str, Term] = {}
    for part in subterms(term):
        if part.op == "derivative" and part.args[0].op == "sym":
            name, variable = part.args[0].name, part.args[1]
            calls = (memory.functions.get(name + bar) for bar in ("|1", "|2", ""))
            known = next((application(entries[-1].name) for entries in calls if entries), None)
            if known and variable in known.point:
                functions[name] = node("call", *known.point, name=known.name)

    def change(part: Term) -> Term:
        if part.op == "sym" and part.name in functions:
            return functions[part.name]
        return _at_its_point(part) if part.op == "derivative" else part

    return transform(term, change) if contains(term, "derivative") else term


def _at_its_point(derivative: Term) -> Term:
    body, variable, point = derivative.args
    if point != variable or variable.name in body.free:
        return derivative
    if body.op == "call" and len(body.args) == 1 and not body.args[0].free:
        return derivative.with_args([body.with_args([variable]), variable, body.args[0]])
    if body.op == "derivative" and body.args[1] == variable:
        inner = body.with_args([body.args[0], variable, variable])
        return derivative.with_args([inner, variable, body.args[2]])
    return derivative
