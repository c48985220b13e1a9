"""The sections of the steps that need an LLM or embeddings, down to what tiny data leaves empty."""

from xml.etree.ElementTree import fromstring

import polars as pl
import pytest

from code2text.report.page import render_page
from code2text.report.sections.cost import Cost, cost_section
from code2text.report.sections.labelguard import labelguard_section
from code2text.report.sections.retext import retext_section
from code2text.report.sections.style import style_section
from code2text.report.sections.verdict import verdict_section
from code2text.retext.record import by_round

CORPUS = pl.DataFrame({"code": ["a"], "text": ["x"]})


def privacy(auc):
    copies = {when: {"train": {"near": near}} for when, near in (("before", 0.02), ("after", 0))}
    membership = {"edit": {"auc": auc, "margin": 0.02}, "embedding": None}
    return {"naive": {"copies": copies, "closest_record": None, "membership": membership}}


def test_labelguard_marks_its_choice_and_masks_small_bins():
    metrics = {"accuracy": 0.9, "f1": 0.8, "false_positive_rate": 0.125}
    bins = {"human": [1, 4], "llm": [0, 10], "right": [1, 10], "wrong": [0, 4]}
    analysis = metrics | {
        "chosen": "mlp",
        "candidates": [
            {"name": n, "train": metrics, "validation": metrics} for n in ("svm", "mlp")
        ],
        "histograms": {"edges": [0, 0.5, 1], **bins},
        "curve": [],
        "correlations": [{"trait": "stop_words", "r": None, "p_value": None}],
    }
    sentence, charts, candidates, traits = labelguard_section(analysis, 5).blocks
    assert "90.0% accuracy, and takes 12.5%" in sentence
    heights = [float(bar.get("height")) for bar in fromstring(charts.charts[0].svg).iter("rect")]
    assert [round(10 * height / max(heights)) for height in heights] == [5, 5, 0, 10]
    assert candidates.rows[candidates.marked][0] == "mlp"
    assert traits.rows == [["stop words", "–", "–"]]


def test_rejection_by_round():
    rounds = pl.DataFrame({"round": [1, 1, 2], "written": [10, 10, 4], "rejected": [8, 4, 1]})
    _, table = retext_section(by_round(rounds)).blocks
    assert table.rows == [["1", "2", "20", "12", "60.0%"], ["2", "1", "4", "1", "25.0%"]]


def test_style_shows_what_could_not_be_measured_as_missing():
    empty = dict.fromkeys(("w2", "dcscore", "dcscore_sharp", "text_judge", "embedding_judge"))
    style = {"codes": 0, "corpora": {"naive": empty}, "comparisons": [], "privacy": privacy(0.5)}
    section = style_section(style, pl.DataFrame())
    assert section.blocks[0].rows == [["naive corpus", *"–––––"]]
    assert section.blocks[1].rows[0][:4] == ["naive corpus", "2.0%", "0.0%", "–"]
    assert "None" not in render_page("t", "s", [section])


@pytest.mark.parametrize(
    ("auc", "verdict"),
    [(0.52, "Yes"), (0.6, "Look before releasing"), (0.4, "Look before releasing")],
)
def test_an_attack_that_beats_chance_either_way_changes_the_verdict(auc, verdict):
    (cards,) = verdict_section(CORPUS, 1, None, [], privacy(auc), 5).blocks
    assert cards.cards[-1].value == verdict


def test_cost_gives_tokens_only_for_steps_that_call_the_llm():
    costs = [Cost("generate", 4, 600, False, 12, 3400, 560), Cost("grid", 36, 30, True, 0, 0, 0)]
    (table,) = cost_section(costs).blocks
    assert [row[3:] for row in table.rows] == [["12", "3,400", "560"], [*"–––"]]
    assert table.caption.startswith("10.5 min in all")
