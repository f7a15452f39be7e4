"""Derivations written in Python, as chains of SymPy expressions."""

from verify.chains.derivation import Derivation
from verify.chains.lemma import Lemma
from verify.chains.loading import LoadError, derivations_in, load_file
from verify.chains.moves import Result

__all__ = ["Derivation", "Lemma", "LoadError", "Result", "derivations_in", "load_file"]
