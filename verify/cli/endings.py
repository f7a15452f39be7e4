"""How a command ends."""

CLEAN = 0
FINDINGS = 1
FAILED = 2  # bad usage, or a file that could not be read
INTERRUPTED = 130
PIPE_CLOSED = 141


class UsageError(Exception):
    """Ends the command with this message and the status FAILED."""
