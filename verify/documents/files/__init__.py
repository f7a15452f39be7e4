"""Files to blocks: where the maths is, in each format, with exact places."""

from verify.documents.files.blocks import (
    Assumption,
    Block,
    Boundary,
    Document,
    Formula,
    Prose,
    Source,
)
from verify.documents.files.loading import SUFFIXES, decode, find_files, load, parse

__all__ = [
    "SUFFIXES",
    "Assumption",
    "Block",
    "Boundary",
    "Document",
    "Formula",
    "Prose",
    "Source",
    "decode",
    "find_files",
    "load",
    "parse",
]
