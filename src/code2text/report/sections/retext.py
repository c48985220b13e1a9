"""Code2ReText: the rejection rate of each round."""

import polars as pl

from code2text.report.axes import Axis
from code2text.report.blocks import Block, Charts, Section, Table
from code2text.report.charts import Line, line_chart
from code2text.report.figures import percent


def retext_section(rounds: pl.DataFrame) -> Section:
    """`rounds` is what `by_round` gives."""
    if rounds.is_empty():
        return Section("Code2ReText", ["The Actor wrote no text."])
    chart = line_chart(
        "Texts rejected, by round",
        [
            Line(
                "all codes",
                rounds.select("round", "rate").rows(),
                rounds.select("low", "high").rows(),
            )
        ],
        Axis("round of the loop", ticks=rounds["round"].to_list()),
        Axis(format=".1%", span=(0, 1)),
        width=1080,
    )
    rows = [
        [
            str(row["round"]),
            *(f"{row[key]:,}" for key in ("codes", "written", "rejected")),
            percent(row["rate"]),
        ]
        for row in rounds.iter_rows(named=True)
    ]
    header = [
        "Round",
        "Codes still in the loop",
        "Texts written",
        "Texts rejected",
        "Rejection rate",
    ]
    blocks: list[Block] = [
        Charts([chart], "The band holds the middle half of the codes."),
        Table("Figures by round", header, rows, folded=True),
    ]
    return Section("Code2ReText", blocks)
