"""From a path or a text to a `Document`."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from verify.documents.files.blocks import Document, Formula, Source
from verify.documents.files.latex import LatexScanner
from verify.documents.files.markdown import MarkdownScanner
from verify.documents.files.plain import TextScanner
from verify.documents.files.scanner import Harvest, Scanner
from verify.results import Problem

MAX_BYTES = 10_000_000  # of a document's text, with all that it includes
MAX_NOTEBOOK_BYTES = 100_000_000  # most of a notebook is pictures
MAX_DEPTH = 20  # of files including one another

_SCANNERS: dict[str, type[Scanner]] = {
    **dict.fromkeys((".tex", ".ltx", ".rnw"), LatexScanner),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), MarkdownScanner),
}
SUFFIXES = frozenset({*_SCANNERS, ".ipynb", ".txt"})
_BUILT = frozenset({"node_modules", "__pycache__", "site-packages", "_site", "_book", "_build"})
_LIKE_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\}|section\*?\{)", re.MULTILINE)
# Replaced one for one, so that columns stay true.
_SPACES = re.compile("[\u00a0\u00ad\u2000-\u200d\u2028\u2029\u202f\u2060\u3000\ufeff\f\v\x1a]")


class Unreadable(Exception):
    pass


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each path that is no folder, and the documents in each that is, once and in order."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _documents_in(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _documents_in(top: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [
            name
            for name in subfolders
            if name[0] != "."
            and name not in _BUILT
            and not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
        ]
        files = (Path(folder, name) for name in names if name[0] != ".")
        found += [file for file in files if file.suffix.lower() in SUFFIXES]
    return sorted(found)


def load(path: str | Path, root: Path | None = None, *, untrusted: bool = False) -> Document:
    """Read a file, with what it includes from inside `root` or from its own folder.

    A file that cannot be read gives a document that holds only a problem. An `untrusted` file
    gives no directives and includes nothing.
    """
    path = Path(path)
    loader = _Loader(path, [] if untrusted else [path.parent, *filter(None, [root])], untrusted)
    try:
        return loader.document(loader.read(path))
    except Unreadable as error:
        return _unreadable(str(path), error)


def parse(text: str, path: str = "<text>.md", *, untrusted: bool = False) -> Document:
    """A text as a document of the format that `path` suggests. No file is ever opened."""
    try:
        if len(text) > MAX_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        return _Loader(Path(path), [], untrusted).document(text)
    except Unreadable as error:
        return _unreadable(path, error)


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _unreadable(file: str, error: Unreadable) -> Document:
    return Document(file, problems=(Problem(file, f"cannot be read: {error}", unreadable=True),))


class _Loader:
    def __init__(self, path: Path, folders: list[Path], untrusted: bool) -> None:
        self.path = path
        self.folders = folders  # the only places that files may be included from
        self.harvest = Harvest(self.include, untrusted)
        self.hash = hashlib.sha256()
        self.open = [Path(os.path.realpath(path))] if folders else []
        self.included: list[Path] = []
        self.size = 0

    def read(self, path: Path) -> str:
        limit = MAX_NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else MAX_BYTES
        try:
            if path.exists() and not path.is_file():
                raise Unreadable("it is not an ordinary file")
            with path.open("rb") as file:
                # Each file counts for something, so that many tiny ones reach the limit too.
                self.size += max(os.fstat(file.fileno()).st_size, 2000)
                if self.size > limit:
                    raise Unreadable(f"the document is past the limit of {limit // 10**6} MB")
                return decode(file.read())
        except OSError as error:
            raise Unreadable((error.strerror or str(error)).lower()) from error

    def document(self, text: str) -> Document:
        if self.path.suffix.lower() == ".ipynb":
            for number, cell in _markdown_cells(text):
                source = self._source(self.path, cell, number)
                MarkdownScanner(source, self.harvest).scan()
        else:
            self._scan_whole(self._source(self.path, text))
        if ignoring := self.harvest.ignoring:
            source, offset = ignoring
            self.harvest.problems.append(source.problem(offset, "no display follows this ignore"))
        return Document(
            str(self.path),
            tuple(self.harvest.blocks),
            tuple(self.harvest.problems),
            self.hash.hexdigest(),
            tuple(self.included),
        )

    def _scan_whole(self, source: Source) -> None:
        scanner = _SCANNERS.get(self.path.suffix.lower())
        typed = scanner is None or source.file.startswith("<")
        if typed and _LIKE_LATEX.search(source.text):
            scanner = LatexScanner
        (scanner or TextScanner)(source, self.harvest).scan()
        found = any(isinstance(block, Formula) for block in self.harvest.blocks)
        if (
            (typed or self.harvest.untrusted)
            and scanner
            and not found
            and not self.harvest.problems
        ):
            self.harvest = Harvest(self.include, self.harvest.untrusted)
            TextScanner(source, self.harvest).scan()

    def _source(self, path: Path, text: str, cell: int | None = None) -> Source:
        if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
            raise Unreadable("it is not a text file; save it as UTF-8 text")
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.hash.update(f"\0{path}\0{cell}\0{text}".encode(errors="replace"))
        return Source(str(path), _SPACES.sub(" ", text), cell)

    def include(self, source: Source, offset: int, name: str, required: bool) -> None:
        try:
            path = self._find(Path(source.file), name)
            inner = self._source(path, self.read(path))
        except Unreadable as error:
            self.hash.update(f"\0{name}\0{error}".encode(errors="replace"))
            if required:
                problem = source.problem(offset, f"cannot include {name}: {error}")
                self.harvest.problems.append(problem)
            return
        self.open.append(path.resolve())
        self.included.append(self.open[-1])
        _SCANNERS.get(path.suffix.lower(), LatexScanner)(inner, self.harvest).scan()
        self.open.pop()

    def _find(self, origin: Path, name: str) -> Path:
        if not self.folders:
            raise Unreadable("this text may not read other files")
        # TeX looks from where it was started, and Quarto from the file that includes.
        bases = [self.folders[0], origin.parent, *self.folders[1:]]
        candidates = [base / (name + suffix) for base in bases for suffix in (".tex", "")]
        allowed = [os.path.realpath(folder) for folder in self.folders]
        inside = [
            path
            for path in candidates
            if any(Path(os.path.realpath(path)).is_relative_to(folder) for folder in allowed)
        ]
        if not inside:
            raise Unreadable("it lies outside the project's folder")
        path = next(filter(os.path.isfile, inside), None)
        if path is None:
            raise Unreadable("no such file")
        if path.resolve() in self.open:
            raise Unreadable("it would include itself")
        if len(self.open) > MAX_DEPTH:
            raise Unreadable(f"files are nested more than {MAX_DEPTH} deep")
        shorter = Path(os.path.normpath(path))
        return shorter if shorter.resolve() == path.resolve() else path


def _markdown_cells(text: str) -> list[tuple[int, str]]:
    """Each with its number, counting all cells from 1."""
    try:
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON ({error.msg}, line {error.lineno})") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise Unreadable("it is not a Jupyter notebook of format 4") from error
    if sum(len(cell) for _, cell in cells) > MAX_BYTES:
        raise Unreadable(f"its text is larger than the limit of {MAX_BYTES // 10**6} MB")
    return cells
