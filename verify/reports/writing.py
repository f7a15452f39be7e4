"""A report as text, or as files that appear only once they are whole."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from verify.reports import html, tex
from verify.reports.errors import ReportError
from verify.reports.files import save
from verify.reports.outline import Outline, outline
from verify.reports.pdf import compile_pdf, find_engine
from verify.results import Report

SUFFIXES = (".tex", ".pdf", ".html")
_SIGNATURE = b"Written by stepcheck"  # in each template


def render_html(
    report: Report, *, heading: str = "", remarks: Sequence[str] = (), solutions: bool = True
) -> str:
    """One page that needs no other file. `remarks` are paragraphs under the heading."""
    return _html(outline(report, heading=heading, remarks=remarks, solutions=solutions))


def write_report(
    report: Report,
    out: Path,
    *,
    heading: str = "",
    remarks: Sequence[str] = (),
    solutions: bool = True,
    fragment: bool = False,
) -> None:
    r"""The suffix of `out` chooses the format. A `fragment` is a .tex body to `\input`."""
    check_destination(out, fragment=fragment)
    arranged = outline(report, heading=heading, remarks=remarks, solutions=solutions)
    suffix, source = out.suffix.lower(), out.with_suffix(".tex")
    if suffix == ".html":
        save(out.parent, {out.name: _html(arranged).encode()})
    elif suffix == ".tex":
        save(out.parent, _tex_files(arranged, out.name, fragment=fragment))
    elif engine := find_engine():
        pdf = compile_pdf(engine, _tex_files(arranged, "report.tex"), "report.tex")
        save(out.parent, {out.name: pdf})
    else:
        # Nobody asked for this file, so it must not take the place of the user's own.
        while is_foreign(source):
            source = source.with_stem(f"{source.stem}-report")
        save(out.parent, _tex_files(arranged, source.name))
        raise ReportError(
            f"no TeX engine is on the PATH, so {source} was written instead of {out}; install"
            " TeX Live (on Debian, texlive-latex-extra and lmodern), MacTeX or MiKTeX"
        )


def check_destination(out: Path, *, fragment: bool = False) -> None:
    if out.suffix.lower() not in SUFFIXES:
        raise ReportError(f"{out}: the name of a report ends in .tex, .pdf or .html")
    if fragment and out.suffix.lower() != ".tex":
        raise ReportError(f"{out}: a fragment is LaTeX, so its name ends in .tex")
    if out.is_dir():
        raise ReportError(f"{out} is a folder")


def is_foreign(path: Path) -> bool:
    """Whether writing here would destroy something other than an earlier report."""
    if not path.is_file() or not path.stat().st_size:
        return False
    content = path.read_bytes()
    # A PDF says who made it at its end.
    return _SIGNATURE not in (content if content.startswith(b"%PDF") else content[:200])


def _html(arranged: Outline) -> str:
    return html.environment().get_template("report.html").render(outline=arranged)


def _tex_files(arranged: Outline, name: str, *, fragment: bool = False) -> dict[str, bytes]:
    """The figures, then the source that names them."""
    folder = re.sub(r"[^A-Za-z0-9]+", "-", f"{Path(name).stem}-figures").lstrip("-")
    paths = {f.name: f"{folder}/{f.name.replace('_', '-')}.pdf" for f in arranged.figures}
    source = tex.render(arranged, paths, fragment=fragment)
    return {**{paths[f.name]: f.render("pdf") for f in arranged.figures}, name: source.encode()}
