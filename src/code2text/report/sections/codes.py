"""The searchable table of codes, with sample texts by method."""

from collections.abc import Mapping

import polars as pl

from code2text.notice.model import Notice
from code2text.release.masking import mask_count
from code2text.report.blocks import CodeRow, Codes, Section

SAMPLES = 3


def codes_section(
    notice: Notice, zones: pl.DataFrame, corpora: Mapping[str, pl.DataFrame], min_count: int
) -> Section:
    zone_of = {code: (rows, zone) for code, rows, zone in zones.iter_rows()}
    by_code = {name: _samples(corpus) for name, corpus in corpora.items()}
    rows = []
    # In the notice's order: an order by frequency would rank the masked counts.
    for code in notice.leaves:
        real, zone = zone_of[code]
        found = {name: samples[code] for name, samples in by_code.items() if code in samples}
        rows.append(
            CodeRow(
                code=code,
                title=notice.title(code),
                zone=zone,
                real=mask_count(real, min_count),
                synthetic=f"{sum(count for count, _ in found.values()):,}",
                samples={name: texts for name, (_, texts) in found.items()},
            )
        )
    return Section("Codes", ["Samples are drawn at random from the gated texts.", Codes(rows)])


def _samples(corpus: pl.DataFrame) -> dict[str, tuple[int, list[str]]]:
    shuffled = corpus.select("code", "text").sample(fraction=1, shuffle=True, seed=0)
    groups = shuffled.group_by("code").agg(pl.len(), pl.col("text").head(SAMPLES))
    return {code: (count, texts) for code, count, texts in groups.iter_rows()}
