"""The real data: its codes beside the corpora's, and what the audit found."""

from collections.abc import Mapping, Sequence

import polars as pl

from code2text.audit.findings import findings
from code2text.audit.result import Audit, LearningCurve
from code2text.evaluation.zones import ZONES
from code2text.release.masking import mask_count, round_count
from code2text.report.axes import Axis
from code2text.report.blocks import Block, Bullets, Chart, Charts, Section, Table
from code2text.report.charts import GREY, Line, Points, corpus_line, line_chart

_WIDTH = 540


def data_section(
    zones: pl.DataFrame, corpora: Mapping[str, pl.DataFrame], audit: Audit | None, min_count: int
) -> Section:
    """`zones` is what `assign_zones` gives."""
    curve = audit.learning_curve if audit else None
    charts = [_distribution(zones, corpora, min_count, _WIDTH if curve else 2 * _WIDTH)]
    if curve:
        charts.append(_learning_curve(curve))
    blocks: list[Block] = [
        Charts(
            charts,
            f"On this page, counts of real rows by code or zone are rounded to {min_count}. "
            f"Smaller ones are masked, and drawn at {min_count}.",
        ),
        _zones(zones, corpora, min_count),
    ]
    if audit:
        blocks.append(Bullets("What the audit found", list(findings(audit))))
    return Section("Data", blocks)


def _distribution(
    zones: pl.DataFrame, corpora: Mapping[str, pl.DataFrame], min_count: int, width: int
) -> Chart:
    real = [round_count(rows, min_count) for rows in zones["rows"]]
    lines = [Line("real rows", _by_rank(real), colour=GREY)]
    for name, corpus in corpora.items():
        lines.append(corpus_line(name, _by_rank(corpus["code"].unique_counts().to_list())))
    x = Axis("codes, from the most frequent in each set", ",.0f", span=(0, max(zones.height, 5)))
    y = Axis(format=",.0f", log=True, span=(1, 10))
    return line_chart("Rows per code", lines, x, y, width=width)


def _by_rank(counts: Sequence[int]) -> Points:
    return list(enumerate(sorted(filter(None, counts), reverse=True), start=1))


def _learning_curve(curve: LearningCurve) -> Chart:
    sizes = [point.rows for point in curve.points]
    fitted = [(rows, curve.a + curve.b * rows**-curve.c) for rows in (*sizes, 2 * max(sizes))]
    lines = [
        Line("measured", [(point.rows, point.error) for point in curve.points]),
        Line("fitted, up to twice the rows", fitted, colour=GREY, dashed=True),
    ]
    x, y = Axis("real training rows", ",.0f", span=(0,)), Axis(format=".1%")
    return line_chart("Learning curve: validation error", lines, x, y, width=_WIDTH)


def _zones(zones: pl.DataFrame, corpora: Mapping[str, pl.DataFrame], min_count: int) -> Table:
    rows = []
    for zone in ZONES:
        codes = zones.filter(zone=zone)
        texts = [corpus["code"].is_in(codes["code"].implode()).sum() for corpus in corpora.values()]
        counts = [f"{codes.height:,}", f"{(codes['rows'] == 0).sum():,}"]
        real_rows = mask_count(int(codes["rows"].sum()), min_count)
        rows.append([zone.capitalize(), *counts, real_rows, *(f"{count:,}" for count in texts)])
    header = ["Frequency zone", "Codes", "Codes without a real row", "Real training rows"]
    return Table("Zones", [*header, *(f"Texts in {name}" for name in corpora)], rows)
