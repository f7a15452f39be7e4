"""How Maxima and SymPy are asked the steps of the race."""
