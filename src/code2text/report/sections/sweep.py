"""Accuracy against the amount of synthetic text, by zone, with intervals."""

from collections.abc import Sequence

from code2text.evaluation.recommendation import SweepPoint, SweepResult
from code2text.evaluation.sweep import Series
from code2text.report.axes import Axis
from code2text.report.blocks import Block, Cell, Chart, Charts, Section, Table
from code2text.report.charts import GREY, PURPLE, Line, corpus_line, line_chart
from code2text.report.figures import GROUPS, counted, gain_cell, shown_groups, top1_cell

_X: dict[Series, Axis] = {
    "mixed": Axis("α, the share of synthetic rows", ticks=(0, 0.2, 0.4, 0.6, 0.8, 1)),
    "added": Axis("share of the corpus added", ".0%", ticks=(0, 0.25, 0.5, 0.75, 1)),
}
_BASELINES = {
    "oversampled": ("no LLM: real rows oversampled", GREY),
    "items": ("no LLM: the notice's items added", PURPLE),
}
_PERCENT = Axis(format=".1%")


def sweep_section(result: SweepResult, min_count: int) -> Section:
    groups = shown_groups(result.points[0].test.groups, min_count)
    zones = [group for group in groups if group != "unseen"]
    blocks: list[Block] = [
        f"Test top-1 of Insee's model over {counted(result.seeds, 'seed')}, with 95% bootstrap "
        f"bands. A dotted rule marks the advice: on validation, the best {result.zone} for an "
        f"overall loss of at most {counted(100 * result.max_loss, 'point')}."
    ]
    titles: dict[Series, str] = {
        "mixed": f"Synthetic rows in place of real ones, out of {result.plan.size:,}",
        "added": "Synthetic rows added to all the real ones",
    }
    for series, title in titles.items():
        if series in result.advice:
            charts = [_accuracy(result, series, zone, 1080 // len(zones)) for zone in zones]
            blocks.append(Charts(charts, title=title))
    if "mixed" in result.advice and "all" in groups:
        blocks.append(_confidence(result))
    blocks += _tables(result, groups)
    return Section("Synthetic share", blocks)


def _curves(result: SweepResult, series: Series) -> dict[str, list[SweepPoint]]:
    """By corpus, each starting from the real-only training set."""
    start = result.point(result.plan.reference(series).name)
    curves: dict[str, list[SweepPoint]] = {}
    for point in result.points:
        if point.training_set.series == series and point.training_set.corpus:
            curves.setdefault(point.training_set.corpus, [start]).append(point)
    return curves


def _accuracy(result: SweepResult, series: Series, zone: str, width: int) -> Chart:
    lines = []
    for corpus, curve in _curves(result, series).items():
        top1 = [(p.training_set.share, p.test.groups[zone].top1) for p in curve]
        band = [(interval.low, interval.high) for _, interval in top1]
        lines.append(corpus_line(corpus, [(x, found.value) for x, found in top1], band))
    for point in result.points if series == "added" else ():
        if baseline := _BASELINES.get(point.training_set.series):
            level = point.test.groups[zone].top1.value
            lines.append(Line(baseline[0], [(0, level), (1, level)], (), baseline[1], dashed=True))
    advised = result.advised(series)
    mark = advised.training_set.share if advised else 0
    return line_chart(GROUPS[zone], lines, _X[series], _PERCENT, mark, width)


def _confidence(result: SweepResult) -> Charts:
    titles = {
        "top5": "Top-5",
        "confident_share": "Share of confident predictions",
        "confident_accuracy": "Accuracy of confident predictions",
    }
    charts = []
    for metric, title in titles.items():
        lines = []
        for corpus, curve in _curves(result, "mixed").items():
            values = [(p.training_set.share, p.test.mean(metric)) for p in curve]
            lines.append(corpus_line(corpus, [(x, y) for x, y in values if y is not None]))
        if any(line.points for line in lines):
            charts.append(line_chart(title, lines, _X["mixed"], _PERCENT))
    return Charts(charts, title="Runners-up and confidence, as synthetic rows replace real ones")


def _tables(result: SweepResult, groups: Sequence[str]) -> list[Block]:
    rows: list[list[Cell | str]] = []
    for point in result.points:
        wanted = point.training_set
        cell = top1_cell if wanted.series in ("real", "sample") else gain_cell
        rows.append([wanted.name, *(cell(point.test.groups[group]) for group in groups)])
    tables: list[Block] = [
        Table(
            "Every training set, with paired intervals",
            ["Training set", *(GROUPS[group] for group in groups)],
            rows,
            "Real-only sets show their test top-1; the others, their gain on it in points. "
            "A colour means that the interval excludes zero.",
            folded=True,
        )
    ]
    if refused := result.plan.refused:
        tables.append(
            Table(
                f"{len(refused)} training sets could not be built",
                ["Training set", "Why it is refused"],
                [[found.name, found.refusal or ""] for found in refused],
                "No row is ever repeated to fill a set. A lower sweep.rows suits a small corpus.",
                labels=2,
                folded=True,
            )
        )
    return tables
