"""Exact proofs.

It accepts a relation or an implication, and facts. Both sides go to one normal form (`algebra`),
in which whatever is unfamiliar stays opaque; sums, integrals and limits (`calculus`) enter it only
with their side conditions shown. It stops when its counted work is spent, and it never refutes.

`prove` gives a `Theorem`, and `inference` and `schemas` compose theorems. Nothing else makes one.

Read it from the bottom: `algebra`, `facts`, `calculus`, `normal` and `zero`, `cases`, `prover`.
Imports point only that way, and the few calls upward are listed in `algebra.context.Methods`.
"""

from verify.proof.evaluation import in_closed_form
from verify.proof.inference import (
    InvalidInference,
    apply_function,
    assume,
    differentiate,
    discharge,
    instantiate,
    is_general,
    modus_ponens,
    symmetric,
    transitive,
    with_parameters,
    without_spare_definitions,
    without_spare_laws,
)
from verify.proof.prover import WORK, NoProof, prove, unmet_conditions
from verify.proof.statements import by_derivatives
from verify.proof.theorem import Relation, Theorem

__all__ = [
    "WORK",
    "InvalidInference",
    "NoProof",
    "Relation",
    "Theorem",
    "apply_function",
    "assume",
    "by_derivatives",
    "differentiate",
    "discharge",
    "in_closed_form",
    "instantiate",
    "is_general",
    "modus_ponens",
    "prove",
    "symmetric",
    "transitive",
    "unmet_conditions",
    "with_parameters",
    "without_spare_definitions",
    "without_spare_laws",
]
