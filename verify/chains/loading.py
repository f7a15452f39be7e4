"""Finding the derivations of a module or a file."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path

from verify.chains.derivation import REGISTER, Derivation


class LoadError(Exception):
    """The file could not be run."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


def derivations_in(namespace: Mapping[str, object]) -> list[Derivation]:
    """The derivations that a module made, in order, given its `vars()`."""
    made = namespace.get(REGISTER)
    return list(made) if isinstance(made, list) else []


def load_file(path: str | Path) -> list[Derivation]:
    """Run a Python file, which may import its neighbours, and return the derivations it made."""
    folder = str(Path(path).resolve().parent)
    sys.path.insert(0, folder)
    try:
        found = derivations_in(runpy.run_path(str(path)))
    except SyntaxError as error:
        own = error.filename == str(path)
        raise LoadError(error.msg if own else str(error), error.lineno if own else None) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        raise LoadError(_explained(error), lines[-1] if lines else None) from error
    finally:
        sys.path.remove(folder)
    for derivation in found:
        if not len(derivation):
            raise LoadError(f"{derivation.name} has no steps", derivation.line)
    return found


def _explained(error: BaseException) -> str:
    if "truth value of Relational" in str(error):
        return 'Python cannot chain comparisons of symbols; write the range in quotes: "0 < p < 1"'
    return f"{type(error).__name__}: {error}"
