"""LabelGuard: its candidates, its scores, and what it seems to look at."""

from collections.abc import Mapping, Sequence
from typing import Any

from code2text.release.masking import is_masked
from code2text.report.axes import Axis
from code2text.report.blocks import Block, Chart, Charts, Section, Table
from code2text.report.charts import Line, histogram, line_chart
from code2text.report.figures import decimal, percent

_METRICS = {"accuracy": "accuracy", "f1": "F1", "false_positive_rate": "false positives"}


def labelguard_section(analysis: Mapping[str, Any], min_count: int) -> Section:
    histograms = analysis["histograms"]
    charts = [
        _scores(histograms, title, series, min_count)
        for title, series in (
            ("Scores, by author", {"human": "human texts", "llm": "LLM texts"}),
            ("Scores, by decision", {"right": "right decisions", "wrong": "wrong decisions"}),
        )
    ]
    if curve := sorted((point["texts"], point["accuracy"]) for point in analysis["curve"] or ()):
        x, y = Axis("training texts", ",.0f", span=(0,)), Axis(format=".1%")
        charts.append(line_chart("With fewer texts", [Line("validation accuracy", curve)], x, y))
    blocks: list[Block] = [
        f"The chosen discriminator, {analysis['chosen']}, tells human texts from the LLM's with "
        f"{percent(analysis['accuracy'])} accuracy, and takes "
        f"{percent(analysis['false_positive_rate'])} of the human ones for the LLM's.",
        Charts(charts, f"On validation. Counts under {min_count} are drawn at {min_count}."),
        _candidates(analysis["candidates"], analysis["chosen"]),
        Table(
            "Traits of the human texts that it takes for the LLM's",
            ["Trait of the text", "Pearson's r", "p-value"],
            [
                [
                    row["trait"].replace("_", " "),
                    decimal(row["r"], "+.2f"),
                    decimal(row["p_value"], ".2g"),
                ]
                for row in analysis["correlations"] or ()
            ],
            folded=True,
        ),
    ]
    return Section("LabelGuard", blocks)


def _scores(
    histograms: Mapping[str, Any], title: str, series: Mapping[str, str], min_count: int
) -> Chart:
    counts = {
        label: [min_count if is_masked(count, min_count) else count for count in histograms[key]]
        for key, label in series.items()
    }
    x, y = Axis("score: 0 is human, 1 is the LLM"), Axis(format=",.0f", span=(5,))
    return histogram(title, histograms["edges"], counts, x, y)


def _candidates(candidates: Sequence[Mapping[str, Any]], chosen: str) -> Table:
    columns = [(split, metric) for split in ("train", "validation") for metric in _METRICS]
    return Table(
        "Candidates",
        ["Discriminator", *(f"{split.capitalize()} {_METRICS[m]}" for split, m in columns)],
        [[row["name"], *(percent(row[split][m]) for split, m in columns)] for row in candidates],
        marked=[row["name"] for row in candidates].index(chosen),
    )
