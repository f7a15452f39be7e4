"""Following a solution, with a verdict on each step."""
