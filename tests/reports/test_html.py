from dataclasses import replace

from bs4 import BeautifulSoup

from verify.reading import read
from verify.reports import render_html
from verify.reports.mathml import mathml
from verify.results import Excerpt, Judgement, Problem, Report, Verdict
from verify.terms import rel, sym

MARKUP = '</title><script>alert(1)</script><img src="x">'


def parsed(report, **options):
    return BeautifulSoup(render_html(report, **options), "html.parser")


def test_text_in_every_place_stays_text(chain):
    unchecked = Judgement(Verdict.UNCHECKED, MARKUP)
    fields = dict.fromkeys(("name", "title", "note"), MARKUP)
    made = chain(rel(sym("<b>"), "<", sym(MARKUP)), None, judgement=unchecked, **fields)
    steps = [replace(s, reason=MARKUP, excerpt=Excerpt(1, MARKUP, 1, 2)) for s in made.steps]
    report = Report((replace(made, steps=steps),), (Problem(MARKUP, MARKUP),))
    page = parsed(report, heading=MARKUP, remarks=[MARKUP])
    assert page.select("script, img, b") == []
    assert page.h1.text == page.select_one(".row code").text == MARKUP


def test_the_converter_cannot_turn_text_into_markup():
    assert "<b>" not in mathml(r"\text{<b>} \text{&lt;b&gt;}")


def test_signs_limits_and_names_are_set_as_in_tex():
    assert "<mo>∼</mo>" in mathml(r"X \sim Y")
    assert "<munderover>" in mathml(r"\left(\sum_{k=0}^{n} k\right)")
    assert '<mi mathvariant="normal">B</mi>' in mathml(r"\mathrm{B}(a, b)")


def test_every_verdict_has_its_own_word_and_mark(chain):
    chains = tuple(chain("a = b", judgement=Judgement(verdict, "why")) for verdict in Verdict)
    badges = [badge.text for badge in parsed(Report(chains)).select(".row .verdict")]
    assert [badge[1:] for badge in badges] == list(Verdict)
    assert len({badge[0] for badge in badges}) == len(Verdict)


def test_the_summary_names_what_was_trusted(chain):
    proved = Judgement(Verdict.PROVED, "", rules=("fubini",), trusted=("my-lemma",), digits=50)
    summary = parsed(Report((chain("a = b", judgement=proved),))).select_one(".summary").text
    for expected in ("Fubini", "not proved: my-lemma", "50 digits", "stepcheck 0.", "mpmath"):
        assert expected in summary


def test_an_exercise_without_its_solution_gives_nothing_away(chain):
    exercise = chain("x = 1234", kind="exercise", title="Find it", result=read("x = 1234"))
    assert "1234" in render_html(Report((exercise,)))
    page = render_html(Report((exercise,)), solutions=False)
    assert "Find it" in page
    assert "1234" not in page


def test_a_report_of_nothing_says_so():
    assert "No steps to check" in render_html(Report())
