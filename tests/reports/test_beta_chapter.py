import re

import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from derivations import estimators, library
from verify.reports import ReportError, plot_fit, render_html, write_report
from verify.reports.figures import beta, canvas, illustration
from verify.results import Report
from verify.terms.latex import to_latex


@pytest.fixture(scope="module")
def chapter():
    return Report(tuple(each.certify() for each in library().values() if each.topic == "beta"))


def only(*names):
    return Report(tuple(library()[name].certify() for name in names))


def drawn(draw, *arguments):
    figure = Figure()
    draw(figure, *arguments)
    return figure.axes


def test_the_chapter_compiles_with_its_five_figures(chapter, pdflatex, tmp_path):
    out = tmp_path / "beta notes.tex"
    write_report(chapter, out)
    pdflatex(out)
    log = pdflatex(out)
    assert len(set(re.findall(r"<use (beta-notes-figures/\S+)>", log))) == 5


def test_no_step_prints_the_same_on_both_sides(chapter):
    sides = [[to_latex(side) for side in step.claim.args] for step in chapter.steps]
    assert [pair for pair in sides if len(set(pair)) < len(pair)] == []


def test_an_erratum_stands_as_printed_and_as_corrected():
    report = only("mode-frontier", "mode-frontier-erratum")
    html = render_html(report)
    erratum = BeautifulSoup(html, "html.parser").select(".entry")[-1]
    printed, corrected = (chain.select(".row")[-1] for chain in erratum.select(".chain"))
    assert printed.select_one(".right").text.endswith("α+67")
    assert "Counterexample: at" in printed.text
    assert corrected.select_one(".right").text.endswith("α−67")
    assert erratum.img["src"].startswith("data:image/svg+xml")
    assert not re.search(r'(?:src|href)="(?!data:|#)', html)
    assert html == render_html(report)


def test_a_figure_has_the_same_bytes_each_time():
    figure = illustration(only("ds-jury-threshold").chains[0])
    assert figure.render("pdf") == figure.render("pdf")


def test_a_report_needs_no_matplotlib(monkeypatch):
    monkeypatch.setattr(canvas, "can_draw", lambda: False)
    assert "<figure" not in render_html(only("normalisation"))


def test_the_mode_is_constant_on_the_corrected_line_only():
    printed, corrected = (line.get_ydata() for line in drawn(beta.mode_lines)[1].lines)
    assert corrected == pytest.approx(0.35)
    assert max(printed) < 0.35


def test_the_jury_curve_crosses_one_half_where_the_library_says():
    (axes,) = drawn(beta.jury)
    assert axes.lines[-1].get_xydata()[0] == pytest.approx([51.68406, 0.5])


def test_the_shapes_have_their_peaks():
    peaks = [axes.lines[0].get_ydata().max() for axes in drawn(beta.shapes)]
    assert peaks[3:] == pytest.approx([1, 2, 1.5, 11.21, 11.21], rel=0.02)


def test_both_estimates_are_marked_on_the_contours():
    marks = [tuple(line.get_xydata()[0]) for line in drawn(beta.likelihood)[0].lines]
    assert marks == [pytest.approx((94.14766, 181.00777)), pytest.approx((86.55271, 166.40212))]


def test_a_fit_is_plotted_with_both_densities(tmp_path):
    fit = estimators.fit(estimators.SAMPLE)
    (axes,) = drawn(beta.fitted, estimators.SAMPLE, fit)
    assert [line.get_ydata().max() for line in axes.lines[:2]] == pytest.approx([13.9, 13.4], 0.01)
    plot_fit(estimators.SAMPLE, fit, tmp_path / "fit.png")
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ReportError, match=r"\.png, \.pdf or \.svg"):
        plot_fit(estimators.SAMPLE, fit, tmp_path / "fit.doc")
