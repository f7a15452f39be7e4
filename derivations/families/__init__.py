"""Five more distributions, each in the pattern of the Beta chapter."""
