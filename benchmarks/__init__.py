"""Every figure in docs/benchmarks.md. Run `python -m benchmarks` from the top of the project."""
