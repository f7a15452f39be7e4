"""The value of `M'(0)` or `∂ℓ/∂α`, from what the page has said of the function or a derivative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.documents.elaboration.names import function_of, is_name, mentions
from verify.documents.elaboration.scopes import Scope
from verify.documents.elaboration.symbols import Binding, SymbolTable, best_first
from verify.terms import Term, contains, fn, node, substitute, subterms, sym, transform

_LIKELIHOODS = (r"\mathcal{L}", "L", r"\mathrm{L}", r"\mathscr{L}")
_LOG_LIKELIHOODS = (r"\ell", "l", r"\mathrm{LL}")


@dataclass(frozen=True)
class Application:
    """A function, differentiated with respect to some of its arguments, at a point."""

    name: str
    point: tuple[Term, ...]
    orders: tuple[int, ...] = ()  # positions of arguments, in the order of differentiation


@dataclass(frozen=True)
class Worked:
    value: Term
    source: Binding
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
    return Application(inner.name, arguments, (*inner.orders, place))


def worked_out(term: Term, table: SymbolTable) -> Worked | None:
    """From the latest formula for this function, or for a derivative on the way to it."""
    name, wanted = function_of(term), application(term)
    if name in table.fixed:
        return None
    if not name:
        return _of_a_head(term, table) or _of_a_primed_letter(term, table)
    return next(workings(term, table), None) or (_density(wanted, table) if wanted else None)


def workings(term: Term, table: SymbolTable) -> Iterator[Worked]:
    """From each formula for its function in turn, the likeliest first."""
    wanted = application(term)
    for binding in best_first(table.functions.get(function_of(term), ())):
        known = application(binding.name)
        if binding.name == term:
            yield Worked(binding.value, binding)
        elif binding.fact.particular:
            continue
        elif known and wanted and (value := _derived(known, binding.value, wanted)):
            how = "differentiating" if len(wanted.orders) > len(known.orders) else "substituting in"
            yield Worked(value, binding, "" if known == wanted else how)
        elif value := _put_in(term, binding):
            yield Worked(value, binding, "differentiating")


def _of_a_head(term: Term, table: SymbolTable) -> Worked | None:
    """∂L/∂w or ∂/∂w log p(y | w), where the page has a formula in w for what is differentiated."""
    head, variables = term, set()
    while head.op == "derivative" and head.args[1] == head.args[2]:
        variables.add(head.args[1].name)
        head = head.args[0]
    if not variables or head.name in table.fixed:
        return None
    known = table.definitions_of(head.name) if head.op == "sym" else []
    if head.op == "fn" and is_name(head.args[0]):
        known = [b for b in table.equations_about(mentions(head)) if b.name == head]
    for binding in known[:1]:
        if binding.in_scope and binding.name == head and variables <= binding.value.free:
            value = _put_in(term, binding)
            return Worked(value, binding, "differentiating") if value else None
    return None


def _of_a_primed_letter(term: Term, table: SymbolTable) -> Worked | None:
    """y″, where the page has a formula for y′ or y in x or in t."""
    letter = term.name.rstrip("'") if term.op == "sym" else term.name
    primes = len(term.name) - len(letter)
    for order in range(1, primes + 1):
        for binding in table.definitions_of(term.name[:-order])[:1]:
            variables = binding.value.free & {"x", "t"}
            is_explicit = not any(name.rstrip("'") == letter for name in binding.value.free)
            if (
                binding.in_scope
                and binding.name.op == "sym"
                and len(variables) == 1
                and is_explicit
            ):
                value, x = binding.value, sym(min(variables))
                for _ in range(order):
                    value = node("derivative", value, x, x)
                return Worked(value, binding, "differentiating")
    return None


def _density(wanted: Application, table: SymbolTable) -> Worked | None:
    """The derivative of an F that is not defined is likely to be the latest f."""
    if wanted.name[0] != "F" or wanted.orders != (0,):
        return None
    names = (f"f{wanted.name[1:]}", "f", "f|1")
    latest = best_first(b for name in names for b in table.functions.get(name, ()))
    known = application(latest[0].name) if latest else None
    if not known or known.orders:
        return None
    binding = latest[0]
    if (
        known.point[0] != wanted.point[0]
        or not binding.value.free <= node("and", *wanted.point).free
    ):
        return None
    return Worked(binding.value, replace(binding, scope=Scope(open=False)), "the density on")


def _put_in(term: Term, binding: Binding) -> Term | None:
    if term == binding.name:
        return binding.value
    inner = _put_in(term.args[0], binding) if term.op != "call" else None
    return inner and term.with_args([inner, *term.args[1:]])


def by_convention(term: Term, source: Binding) -> Worked | None:
    """ℓ is the logarithm of the likelihood, f the derivative of F, and y' that of y."""
    if term == sym(f"{source.name.name}'") and len(source.value.free) == 1:
        variable = sym(min(source.value.free))
        return Worked(
            node("derivative", source.value, variable, variable), source, "differentiating"
        )
    known, wanted = application(source.name), application(term)
    if not (known and wanted) or known.orders or wanted.orders or known.point != wanted.point:
        return None
    old, new = (name.partition("|")[0] for name in (known.name, wanted.name))
    if old in _LIKELIHOODS and new in _LOG_LIKELIHOODS:
        return Worked(fn("log", source.value), source, "taking the logarithm of")
    variable = known.point[0]
    if old[0] == "F" and new == f"f{old[1:]}" and variable.op == "sym":
        derivative = node("derivative", source.value, variable, variable)
        return Worked(derivative, source, "differentiating")
    return None


def _derived(known: Application, value: Term, wanted: Application) -> Term | None:
    done = len(known.orders)
    if wanted.orders[:done] != known.orders or len(known.point) != len(wanted.point):
        return None
    for place in wanted.orders[done:]:
        if (variable := known.point[place]).op != "sym":
            return None
        value = node("derivative", value, variable, variable)
    changed = [pair for pair in zip(known.point, wanted.point, strict=True) if pair[0] != pair[1]]
    if any(
        old.op != "sym" or old.name not in value.free or new.op in ("rel", "run")
        for old, new in changed
    ):
        return None
    return substitute(value, {old.name: new for old, new in changed})


def with_derivatives(term: Term, table: SymbolTable, used: list[Binding]) -> Term:
    """The term with each derivative that the page has worked out put in its place."""
    is_of_a_log = term.op == "derivative" and not is_name(term)
    if (
        term.op != "call"
        and (function_of(term) or is_of_a_log)
        and (worked := worked_out(term, table))
    ):
        used.append(worked.source)
        return worked.value
    if not term.args or (function_of(term) and term.op != "call"):
        return term  # What f' is at one point says nothing of f''.
    return term.with_args([with_derivatives(arg, table, used) for arg in term.args])


def spelled_out(term: Term, table: SymbolTable) -> Term:
    """Write out the dependence that Leibniz's notation leaves unsaid.

    In `∂ℓ/∂p`, ℓ has its usual arguments, and `d/dt M(0)` is the derivative at 0.
    """
    functions: dict[str, Term] = {}
    for part in subterms(term):
        if part.op == "derivative" and part.args[0].op == "sym":
            name, variable = part.args[0].name, part.args[1]
            calls = (table.functions.get(name + bar) for bar in ("|1", "|2", ""))
            known = next((application(bindings[-1].name) for bindings in calls if bindings), None)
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
