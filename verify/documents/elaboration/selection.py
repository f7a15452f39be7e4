"""Choosing definitions by what they leave each side of a claim mentioning."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from verify.documents.elaboration.names import Key, is_name, mentions
from verify.documents.elaboration.symbols import Binding
from verify.results import Fact
from verify.terms import Term

_MOST_DEFINITIONS = 10
_MOST_TRIED = 60  # sets of definitions
_MOST_FITS = 2


@dataclass
class Selection:
    """What two sides mention, as definitions are chosen one by one. The engine unfolds them."""

    sides: tuple[set[Key], set[Key]]
    used: dict[Key, Binding] = field(default_factory=dict)

    @classmethod
    def of(cls, claim: Term) -> Selection:
        return cls((set(mentions(claim.args[0])), set(mentions(claim.args[-1]))))

    def copy(self) -> Selection:
        return Selection((set(self.sides[0]), set(self.sides[1])), dict(self.used))

    @property
    def one_sided(self) -> set[Key]:
        return self.sides[0] ^ self.sides[1]

    @property
    def mentioned(self) -> set[Key]:
        return self.sides[0] | self.sides[1]

    def extend(self, offers: Iterable[Binding]) -> bool:
        """Take the first definition that is new and leads round no circle."""
        for binding in offers:
            key, body = binding.key, _body(binding)
            if key not in self.used and not self._leads_to(body, key):
                self.used[key] = binding
                for side in (side for side in self.sides if key in side):
                    is_a_number = binding.name.op == "sym" and not body  # and so has no values
                    side -= {key, *(k for k in side if _is_value_of(k, key) and not is_a_number)}
                    side |= body - self.used.keys()
                    if isinstance(key, Term) and key.op == "call" and key.name not in body:
                        side -= (
                            set() if any(_is_value_of(k, key.name) for k in side) else {key.name}
                        )
                return len(self.used) < _MOST_DEFINITIONS
        return False

    def _leads_to(self, body: frozenset[Key], key: Key) -> bool:
        inner = (_body(self.used[other]) for other in body if other in self.used)
        return key in body or any(self._leads_to(keys, key) for keys in inner)


def fitting(claim: Term, definitions: Callable[[Key], Iterable[Binding]]) -> Iterator[Selection]:
    """The fewest definitions after which both sides mention the same things, likeliest first."""
    pending, found = deque([Selection.of(claim)]), 0
    seen: set[frozenset[Fact]] = set()
    while pending and pending[0].one_sided and len(seen) < _MOST_TRIED and found < _MOST_FITS:
        selection = pending.popleft()
        known = (binding for key in selection.mentioned for binding in definitions(key))
        offers = [binding for binding in known if _is_put_in(binding, selection, claim)]
        for binding in sorted(offers, key=lambda binding: (not binding.in_scope, -binding.order)):
            wider = selection.copy()
            if not wider.extend([binding]):
                continue
            chosen = frozenset(each.fact for each in wider.used.values())
            is_new = chosen not in seen
            seen.add(chosen)
            if is_new and not wider.one_sided and found < _MOST_FITS:
                found += 1
                yield wider
            elif is_new and _is_promising(wider, selection):
                pending.append(wider)


def _is_put_in(binding: Binding, selection: Selection, claim: Term) -> bool:
    """Whether the step shows signs of it. A general rule must not be proved of an old example."""
    body, one_sided = _body(binding), selection.one_sided
    if {binding.name, binding.value} == set(claim.args):
        return False
    if binding.key not in one_sided:
        return is_name(binding.value) and not one_sided.isdisjoint(body)
    is_familiar = binding.name.op != "call" and bool(body) and body <= selection.mentioned
    return is_familiar or not one_sided.isdisjoint(body)


def _is_promising(wider: Selection, before: Selection) -> bool:
    is_closer = before.one_sided - wider.one_sided and len(wider.one_sided) <= len(before.one_sided)
    return bool(is_closer and wider.one_sided)


def _body(binding: Binding) -> frozenset[Key]:
    general = isinstance(binding.key, str) and binding.name.op != "pow"
    parameters = {name for arg in binding.name.args if general for name in arg.free}
    is_its_own = binding.name.op == "sym" and binding.value.op == "call"  # as in y = y(x)
    return mentions(binding.value) - parameters - ({binding.key} if is_its_own else set())


def _is_value_of(key: Key, name: Key) -> bool:
    if not isinstance(key, Term):
        return False
    if key.op == "derivative":
        return key.args[0].name == name or _is_value_of(key.args[0], name)
    return (f"{key.name}_i" if key.op == "index" else key.name) == name
