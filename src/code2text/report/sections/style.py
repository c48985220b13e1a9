"""How close each corpus is to real text, how varied, and what it gives away."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from code2text.report.axes import Axis
from code2text.report.blocks import Block, Cell, Charts, Section, Table
from code2text.report.charts import GREY, Line, corpus_line, line_chart
from code2text.report.figures import MISSING, decimal, percent

Json = Mapping[str, Any]
_METRICS = {"w2": "W2", "dcscore": "DCScore, τ = 1", "dcscore_sharp": "DCScore, τ = 0.1"}
# A run makes up to six attacks: at 95%, one report in four would raise a false alarm.
_TO_99_PERCENT = 2.576 / 1.96


def style_section(style: Json, per_code: pl.DataFrame) -> Section:
    blocks: list[Block] = [_measures(style)]
    if per_code.height:
        blocks.append(_by_code(per_code))
    if style["comparisons"]:
        blocks.append(_comparisons(style["comparisons"]))
    if style["privacy"]:
        blocks.append(_privacy(style["privacy"]))
    return Section("Style and privacy", blocks)


def revealing(privacy: Json) -> bool:
    """Whether an attack tells training texts from others better than chance, either way."""
    attacks = filter(None, privacy["membership"].values())
    return any(abs(attack["auc"] - 0.5) > _TO_99_PERCENT * attack["margin"] for attack in attacks)


def _name(corpus: str) -> str:
    return "other real texts" if corpus == "real" else f"{corpus} corpus"


def _measures(style: Json) -> Table:
    def judge(found: Json | None) -> Cell | str:
        return (
            Cell(percent(found["accuracy"]), f"± {100 * found['margin']:.1f}") if found else MISSING
        )

    rows = [
        [
            _name(name),
            *(decimal(found[metric]) for metric in _METRICS),
            judge(found["text_judge"]),
            judge(found["embedding_judge"]),
        ]
        for name, found in style["corpora"].items()
    ]
    return Table(
        "Against real test texts",
        ["Set of texts", *_METRICS.values(), "Judge on characters", "Judge on embeddings"],
        rows,
        f"W2 is a distance (lower is closer) and DCScore a diversity (higher is more varied), "
        f"averaged over {style['codes']:,} codes. The judges are trained afresh to tell the set "
        "from real texts: 50% is chance. Other real texts show the best that can be had.",
    )


def _by_code(per_code: pl.DataFrame) -> Charts:
    charts = []
    for metric, title in _METRICS.items():
        lines = []
        for (name,), rows in per_code.group_by("corpus", maintain_order=True):
            ranked = list(enumerate(rows[metric].drop_nulls().sort(), start=1))
            real = Line(_name(name), ranked, colour=GREY)
            lines.append(real if name == "real" else corpus_line(name, ranked))
        x = Axis("codes, from the lowest value", span=(0, 5))
        charts.append(line_chart(title, lines, x, Axis(format=".6g")))
    return Charts(charts)


def _comparisons(comparisons: list[Json]) -> Table:
    rows = [
        [
            _METRICS[row["metric"]],
            f"{_name(row['corpus'])} − {_name(row['against'])}",
            f"{row['pairs']:,}",
            decimal(row["mean_difference"], "+.3f"),
            decimal(row["cohen_d"], "+.2f"),
            decimal(row["log10_bf10"], ".1f"),
        ]
        for row in comparisons
    ]
    return Table(
        "Paired comparisons, code by code",
        ["Metric", "Pair", "Codes", "Mean difference", "Cohen's d", "log10 BF10"],
        rows,
        "A log10 BF10 over 1 is strong evidence of a difference.",
        labels=2,
        folded=True,
    )


def _privacy(privacy: Json) -> Table:
    def attack(found: Json | None) -> Cell | str:
        return Cell(decimal(found["auc"]), f"± {found['margin']:.3f}") if found else MISSING

    def copies(found: Json, when: str) -> str:
        return percent(found["copies"][when]["train"]["near"])

    rows = [
        [
            _name(name),
            copies(found, "before"),
            copies(found, "after"),
            percent((found["closest_record"] or {}).get("closer_to_train")),
            attack(found["membership"]["edit"]),
            attack(found["membership"]["embedding"]),
        ]
        for name, found in privacy.items()
    ]
    header = ["Set of texts", "Near copies before the gates", "After the gates"]
    return Table(
        "What a corpus gives away about the training texts",
        [*header, "Closer to training than to test", "Attack by spelling", "Attack by meaning"],
        rows,
        "An attack guesses whether a real text was in the training set, from its closest synthetic "
        "text. Its AUC is 0.5, and the share closer to training 50%, when nothing leaks.",
    )
