"""The `stepcheck` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

from verify.cli.entry import main

__all__ = ["main"]
