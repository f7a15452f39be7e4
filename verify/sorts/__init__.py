"""What kind of thing each symbol is: from declarations first, and then from use.

`evidence` reads declarations and use. `shapes` rewrites a claim under one choice of sorts, with the
rules of `operations` and `statements`, and `inference` looks for the likeliest choice under
which the shapes fit.
"""

from verify.sorts.complexes import complex_entries
from verify.sorts.errors import NotUnderstood, ShapeError, SortError
from verify.sorts.evidence import (
    declarations_by_use,
    is_bold,
    is_capital,
    is_declaration,
    multiplied_with,
    used_as_numbers,
)
from verify.sorts.inference import (
    Sorted,
    constant_matrices,
    infer,
    retyped,
    speaks_of_sorts,
)
from verify.sorts.shapes import whole_names

__all__ = [
    "NotUnderstood",
    "ShapeError",
    "SortError",
    "Sorted",
    "complex_entries",
    "constant_matrices",
    "declarations_by_use",
    "infer",
    "is_bold",
    "is_capital",
    "is_declaration",
    "multiplied_with",
    "retyped",
    "speaks_of_sorts",
    "used_as_numbers",
    "whole_names",
]
