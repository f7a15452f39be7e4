"""The value of a term at a point: one evaluator, with its sums, integrals and limits."""
