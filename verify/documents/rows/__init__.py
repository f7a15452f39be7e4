"""Formulas to runs: the chains of relations as they were written, before any is judged."""

from verify.documents.rows.cutting import cut
from verify.documents.rows.run import ARROWS, Joint, Link, Run, Side, Written
from verify.documents.rows.statements import implication, joined, qualified, statements

__all__ = [
    "ARROWS",
    "Joint",
    "Link",
    "Run",
    "Side",
    "Written",
    "cut",
    "implication",
    "joined",
    "qualified",
    "statements",
]
