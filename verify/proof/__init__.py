"""Exact proofs.

It accepts a relation or an implication, and facts. Both sides go to one normal form (`algebra`),
in which whatever is unfamiliar stays opaque; sums, integrals and limits (`calculus`) enter it only
with their side conditions shown. It stops when its counted work is spent, and it never refutes.
"""

from verify.proof.calculus.written import by_slopes
from verify.proof.evaluation import in_closed_form
from verify.proof.prover import WORK, NoProof, Proof, prove, wishes_for

__all__ = ["WORK", "NoProof", "Proof", "by_slopes", "in_closed_form", "prove", "wishes_for"]
