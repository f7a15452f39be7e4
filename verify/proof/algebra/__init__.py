"""The normal form and what can be read from it: powers, functions, signs and zeros."""
