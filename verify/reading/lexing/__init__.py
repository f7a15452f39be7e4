"""Text to tokens, with each bracketed group as one token."""
