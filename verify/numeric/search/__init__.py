"""Points that satisfy the facts, and the hunt among them for a counterexample."""
