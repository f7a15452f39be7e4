import re

from playwright.sync_api import expect

import verify
from verify.reports import write_report

WRONG, RIGHT = "(x + 1)^2\n= x^2 + 1", "(x + 1)^2\n= x^2 + 2x + 1"


def verdicts(page, view="scratchpad"):
    return page.locator(f"#{view} .row .verdict")


def status(page, view="scratchpad"):
    return page.locator(f"#{view} .status")


def test_a_wrong_step_is_marked_and_passes_once_corrected(page):
    page.goto("/")
    expect(verdicts(page)).to_have_text(["✓proved", "✓proved", "✗refuted"])
    editor = page.get_by_label("Your steps")
    editor.clear()
    editor.press_sequentially(WRONG)
    expect(page.locator('#scratchpad .answer[aria-busy="false"] .plot')).to_be_visible()
    expect(verdicts(page)).to_have_text(["✗refuted"])
    expect(page.locator("#scratchpad .finding")).to_contain_text("Counterexample")
    expect(page.locator("#scratchpad .backdrop .refuted")).to_have_text("= x^2 + 1")
    editor.press_sequentially(" + 2x")
    expect(verdicts(page)).to_have_text(["✓proved"])


def test_a_condition_is_assumed_from_the_keyboard_and_can_be_undone(page):
    page.goto("/")
    editor = page.get_by_label("Your steps")
    editor.fill("sqrt(x^2) = x")
    expect(status(page)).to_have_text("◇1 conditional")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Assume")).to_be_focused()
    page.keyboard.press("Enter")
    expect(verdicts(page)).to_have_text(["assumed", "✓proved"])
    page.keyboard.press("ControlOrMeta+z")
    expect(editor).to_have_value("sqrt(x^2) = x")


def test_work_survives_a_reload_and_downloads_as_a_file_that_check_reads(page):
    page.goto("/")
    page.get_by_label("Your steps").fill(RIGHT)
    page.reload()
    expect(page.get_by_label("Your steps")).to_have_value(RIGHT)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    saved = download.value
    report = verify.check(saved.path().read_text("utf-8"), path=saved.suggested_filename)
    assert [step.verdict for step in report.steps] == ["proved"]


def test_a_slow_answer_never_overwrites_a_newer_one(page):
    # Answers about the wrong text are held back, in a way that cancelling does not reach.
    page.add_init_script("""
        const send = window.fetch;
        window.fetch = async (path, options) => {
          const response = await send(path, { ...options, signal: undefined });
          if (!options.body.includes("x^2 + 1")) return response;
          const answer = await response.json();
          await new Promise((resolve) => { window.release = resolve; });
          return { ok: true, json: async () => answer };
        };
    """)
    page.goto("/")
    page.get_by_label("Your steps").fill(WRONG)
    page.wait_for_function("() => 'release' in window")
    page.get_by_label("Your steps").fill(RIGHT)
    expect(status(page)).to_have_text("✓1 proved")
    page.evaluate("() => { release(); return new Promise((done) => setTimeout(done)); }")
    assert status(page).text_content().strip() == "✓1 proved"


def test_an_exercise_is_completed_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/#practice")
    page.get_by_label("Exercise").select_option("uniform-mean")
    expect(page).to_have_url(re.compile("#practice/uniform-mean"))
    expect(page.locator("#statement h3")).to_contain_text("uniform", ignore_case=True)
    editor = page.get_by_label("Your solution")
    editor.fill("E[p] = integral(p, p, 0, 1)\n= 1/3")
    expect(status(page, "practice")).to_contain_text("✗incorrect")
    expect(page.locator("#practice .feedback")).to_contain_text("Line 2")
    editor.fill("E[p] = integral(p, p, 0, 1)\n= 1/2")
    expect(status(page, "practice")).to_contain_text("✓correct")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_the_library_shows_steps_with_their_reasons(page):
    page.goto("/#library/beta-density")
    expect(page.locator("#chain h3")).to_contain_text("beta-density")
    expect(page.locator("#chain .reason").filter(has_text="Beta integral")).to_be_visible()
    page.get_by_role("button", name="Previous").click()
    expect(page.locator("#chain h3")).to_contain_text("flat-prior-posterior")


def test_a_server_that_has_stopped_is_named_and_the_work_kept(page):
    page.goto("/")
    page.route("**/api/check", lambda route: route.abort())
    page.get_by_label("Your steps").fill(RIGHT)
    expect(status(page)).to_contain_text("The server does not answer")
    expect(verdicts(page)).to_have_count(0)
    expect(page.get_by_label("Your steps")).to_have_value(RIGHT)


def test_an_html_report_filters_to_its_findings(page, tmp_path):
    write_report(verify.check("$$1 + 1 = 2$$\n\n$$2 + 2 = 5$$"), tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".entry:visible")).to_have_count(2)
    page.get_by_label("findings").check()
    expect(page.locator(".entry:visible .verdict")).to_have_text(["✗refuted"])
