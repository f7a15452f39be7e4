"""Which answers a solution reaches, which it gets wrong, and whether it shows its working."""
