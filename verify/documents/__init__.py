"""Files to steps, and the facts in force at each."""

from verify.documents.files import SUFFIXES, Document, decode, find_files, load, parse

__all__ = ["SUFFIXES", "Document", "decode", "find_files", "load", "parse"]
