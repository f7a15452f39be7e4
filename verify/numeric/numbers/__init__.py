"""Numbers that know their own error, and the built-in functions on them."""
