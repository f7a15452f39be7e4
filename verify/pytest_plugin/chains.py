"""Collecting the derivations and lemmas of a test module."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from verify.chains import Derivation, Lemma, derivations_in
from verify.pytest_plugin.steps import StepItem
from verify.results import Chain

_SEEN = pytest.StashKey[dict[Derivation | Lemma, Path]]()


def collect(
    module: pytest.Module | pytest.Class, name: str, value: object
) -> list[pytest.Item | pytest.Collector]:
    """Those that the module made, and those that it imported from a file that is no test file."""
    if isinstance(value, Lemma):
        if _is_first(value, module):
            return [LemmaItem.from_parent(module, name=f"lemma-{value.name}", lemma=value)]
        return []
    found = derivations_in({name: value})
    if isinstance(value, Derivation) and _is_stray(value, module) and _is_first(value, module):
        found = [value]
    return [DerivationTests.from_parent(module, name=d.name, derivation=d) for d in found]


def _is_stray(derivation: Derivation, module: pytest.Module | pytest.Class) -> bool:
    """Whether its own module will not be collected. Patterns match as pytest matches them."""
    home = Path(derivation.file)
    patterns = module.config.getini("python_files")
    tested = any(fnmatch(str(home), f"*/{p}") if "/" in p else home.match(p) for p in patterns)
    return not tested and derivation not in derivations_in(vars(module.obj))


def _is_first(found: Derivation | Lemma, module: pytest.Collector) -> bool:
    seen = module.config.stash.setdefault(_SEEN, {})
    return seen.setdefault(found, module.path) == module.path


class DerivationTests(pytest.Collector):
    def __init__(self, *, derivation: Derivation, **node: Any) -> None:
        super().__init__(**node)
        self.derivation = derivation

    def collect(self) -> list[pytest.Item]:
        if not len(self.derivation):
            raise self.CollectError(f"{self.derivation.name} has no steps")
        return [
            DerivationStep.from_parent(
                self, name=f"step-{index + 1:02}", derivation=self.derivation, index=index
            )
            for index in range(len(self.derivation))
        ]


class DerivationStep(StepItem):
    def __init__(self, *, derivation: Derivation, index: int, **node: Any) -> None:
        super().__init__(**node)
        self.derivation = self.owner = derivation
        self.index = index

    def runtest(self) -> None:
        digits = self.config.option.derivation_digits
        self.insist(self.derivation.certify_step(self.index, digits), "proved")

    def chain(self) -> Chain:
        return self.derivation.certify(self.config.option.derivation_digits)

    def reportinfo(self) -> tuple[Path, int, str]:
        place = self.derivation.place(self.index)
        return self.located(place.file, place.line)


class LemmaItem(pytest.Item):
    def __init__(self, *, lemma: Lemma, **node: Any) -> None:
        super().__init__(**node)
        self.lemma = lemma

    def runtest(self) -> None:
        if fault := self.lemma.fault():
            pytest.fail(f"lemma {self.lemma.name}: {fault}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
