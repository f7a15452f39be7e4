"""Tokens to terms.

The modules are mutually recursive, as the notation is, so they import each other as modules.
"""
