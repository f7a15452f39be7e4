"""How long a fact lasts: for a case, for a theorem and its proof, or for a section."""

from __future__ import annotations

import re

from verify.documents.files import Boundary
from verify.documents.page import cues
from verify.documents.page.memory import Scope
from verify.documents.page.passages import Passage


class Scopes:
    def __init__(self) -> None:
        self.sections: list[tuple[int, Scope]] = [(0, Scope())]
        self.block: Scope | None = None  # a theorem with its proof, or an example
        self.part = ""  # where in the block we are
        self.case: Scope | None = None
        self._case_began: Passage | None = None
        self._case_lasts = False  # beyond its own sentence

    @property
    def lasting(self) -> Scope:
        return self.block or self.sections[-1][1]

    @property
    def current(self) -> Scope:
        return self.case or self.lasting

    def ends_block(self, boundary: Boundary) -> bool:
        if boundary.part == "proof":
            return self.part == "proof"
        return not (boundary.part == "end" and self.part == "statement")

    def cross(self, boundary: Boundary) -> None:
        self._close_case()
        if self.block and self.ends_block(boundary):
            self.block.open, self.block = False, None
        if boundary.part == "heading":
            while self.sections[-1][0] >= boundary.level:
                self.sections.pop()[1].open = False
            self.sections.append((boundary.level, Scope()))
        elif boundary.part != "end":
            self.block = self.block or Scope()
        self.part = boundary.part

    def reach(self, passage: Passage) -> None:
        """Open or close a case, as the words before this formula require."""
        began = self._case_began
        if began and passage.sentence > began.sentence:
            if not self._case_lasts or passage.paragraph > began.paragraph:
                self._close_case()
        elif began and passage.formula.display:
            self._case_began, self._case_lasts = passage, True
        supposes = cues.SUPPOSES.search(passage.lead) or re.match(r"\W*for §", passage.lead + "§")
        stated = any(run.links for run in passage.runs) and not passage.formula.display
        same = self._case_began and self._case_began.sentence == passage.sentence
        if supposes and stated and not same and self.part != "statement":
            self._close_case()
            self.case, self._case_began = Scope(), passage
            self._case_lasts = "case" in passage.lead

    def _close_case(self) -> None:
        if self.case:
            self.case.open, self.case, self._case_began = False, None, None
