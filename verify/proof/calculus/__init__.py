"""Sums, products, integrals, limits, derivatives and expectations, with their side conditions."""
