"""The report of a real run, as a browser shows it."""

import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from code2text.evaluation.recommendation import SweepResult
from code2text.pipeline.declaration import PIPELINE
from code2text.pipeline.runner import run_pipeline
from code2text.report.sections.verdict import verdict_section
from tests.support.small_run import SCRIPT, TITLE, small_config, write_inputs

NO_MODELS = ("grid.enabled=false", "sweep.enabled=false", "train.enabled=false")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_inputs(folder)
    return folder


@pytest.fixture
def show(browser, folder):
    """Run the pipeline to its end, and open the page that it released."""

    def show(run, *overrides):
        run_pipeline(small_config(folder, f"run={run}", *overrides))
        browser.get((folder / "store" / "release" / run / "report.html").as_uri())
        return lambda selector: [e.text for e in browser.find_elements("css selector", selector)]

    return show


def test_the_verdict_comes_first_and_the_page_loads_nothing(show, browser):
    texts = show("full")
    assert texts("h2") == [
        *("Verdict", "Synthetic share", "Classifiers", "Grid"),
        *("Data", "Gates", "Cost", "Codes"),
    ]
    assert texts("#verdict .card strong")[:3] == ["Add 120 texts", "α = 0.5", "Yes"]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
    assert all(chart.size["width"] > 200 for chart in browser.find_elements("tag name", "svg"))


def test_an_advice_that_the_test_rows_do_not_confirm_is_flagged(folder):
    results = run_pipeline(small_config(folder, "run=full"), "recommend")
    sweep = SweepResult(**results.read_json("recommend", "sweep.json"))
    for estimate in sweep.advised("added").test.groups.values():
        estimate.gain.low = -0.01
    cards = verdict_section(pl.DataFrame({"code": ["a"]}), 1, sweep, [], None, 5).blocks[0].cards
    assert ["may be noise" in card.note for card in cards] == [True, False, False]


def test_the_funnel_adds_up(show):
    texts = show("full")
    assert texts("#gates td:first-child") == ["Requested", "copy", "Kept"]
    assert texts("#gates .figure") == ["121", "1", "120"]


def test_small_real_counts_and_their_figures_are_masked(show):
    texts = show("full")
    assert texts("#code-table td:nth-child(3)") == ["90", "60", "20", "<5", "0"]
    # The body has two test rows.
    assert texts("#classifiers > .scroll td:nth-child(4)") == ["–", "–", "<5"]
    assert "Body" not in texts("#verdict .card span") + texts("figcaption")


def test_no_real_text_is_on_the_page(show, browser, folder):
    show("full")
    real = pl.read_csv(folder / "train.csv")["text"].unique()
    assert [text for text in real if text in browser.page_source] == []


def test_search_ignores_case_and_accents(show, browser):
    texts = show("full")
    browser.find_element("id", "search").send_keys("TRADE flörist")
    assert [code for code in texts("#code-table b") if code] == ["c"]
    assert texts("#found") == ["1 of 5 codes"]


def test_markup_shows_as_text_and_only_steps_that_ran_have_sections(show, browser, folder):
    pl.DataFrame({"code": "e", "text": [SCRIPT]}).write_csv(folder / "markup.csv")
    drafts = f"generation.drafts=[{folder / 'markup.csv'}]"
    texts = show("markup", drafts, "release.name=</title><script>alert(2)</script>", *NO_MODELS)
    assert texts("dd") == [SCRIPT]
    assert texts("bdi")[-1] == TITLE
    assert texts("h1") == [browser.title] == ["</title><script>alert(2)</script>"]
    assert len(browser.find_elements("css selector", "script, img")) == 1
    assert texts("h2") == ["Verdict", "Data", "Gates", "Cost", "Codes"]
    assert texts("#verdict strong") == ["Not measured", "Yes, but some codes have no text"]


def test_a_run_that_kept_nothing_says_so(folder):
    pl.DataFrame({"code": "a", "text": ["town bakery"]}).write_csv(folder / "copies.csv")
    drafts = f"generation.drafts=[{folder / 'copies.csv'}]"
    results = run_pipeline(
        small_config(folder, "run=none", drafts, "train.enabled=false"), "report"
    )
    page = Path(results.uri("report", "report.html")).read_text(encoding="utf-8")
    assert "No text passed the gates." in page
    assert "The corpus is too small." in page


def test_the_page_knows_of_every_step():
    assert set(PIPELINE["report"].needs) == set(PIPELINE) - {"report", "release"}


def test_the_page_needs_no_heavy_library():
    program = (
        "import importlib, pkgutil, sys, code2text.report as report, code2text.retext.record\n"
        "for found in pkgutil.walk_packages(report.__path__, 'code2text.report.'):\n"
        "    importlib.import_module(found.name)\n"
        "print(*{'torch', 'sklearn', 'transformers', 'xgboost', 'langgraph'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
