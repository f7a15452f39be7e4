"""Write a file whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path

_DRAFT = ".stepcheck-{}.tmp"


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old contents or the new, even if we fail or are interrupted."""
    path = Path(os.path.realpath(path))  # write through a link, as an editor would
    draft = path.with_name(_DRAFT.format(os.urandom(8).hex()))
    try:
        draft.write_bytes(data)
        if path.is_file():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()


def discard_drafts(folder: Path) -> None:
    """A process that is killed as it writes cannot remove its own."""
    for draft in folder.glob(_DRAFT.format("*")):
        draft.unlink(missing_ok=True)
