"""Files to steps, and the facts in force at each.

`files` finds the maths, `rows` cuts it into chains, `page` plans what each step claims and which
facts bear on it, and `judging` puts each plan to the engine.
"""

from verify.documents.checking import Plan, check, check_document, plan, read_chains
from verify.documents.files import SUFFIXES, Document, decode, find_files, load, parse
from verify.documents.judging import decide
from verify.documents.rows import Link, Run, Side
from verify.documents.tasks import Outcome, Task

__all__ = [
    "SUFFIXES",
    "Document",
    "Link",
    "Outcome",
    "Plan",
    "Run",
    "Side",
    "Task",
    "check",
    "check_document",
    "decide",
    "decode",
    "find_files",
    "load",
    "parse",
    "plan",
    "read_chains",
]
