"""Integrals, derivatives, limits and evaluation bars."""
