"""From texts requested to texts kept, by reason."""

from collections.abc import Mapping
from typing import Any

from code2text.gates.reasons import REASONS
from code2text.report.blocks import Cell, Section, Table, Tone
from code2text.report.figures import percent

# The generators add reasons of their own to the gates'.
_MEANINGS = REASONS | {
    "labelguard": "LabelGuard takes it for the LLM's",
    "drift": "restyling changed its meaning",
    "unchecked": "LabelGuard could not score it",
    "not_selected": "passed the gates, but other candidates were closer to real text",
}


def funnel_section(counts: Mapping[str, Mapping[str, Any]]) -> Section:
    """`counts` holds what each corpus's gate recorded."""
    return Section("Gates", [_funnel(corpus, found) for corpus, found in counts.items()])


def _funnel(corpus: str, counts: Mapping[str, Any]) -> Table:
    requested = counts["requested"]

    def row(label: str, meaning: str, texts: int, tone: Tone) -> list[Cell | str]:
        share = texts / max(requested, 1)
        return [label, meaning, Cell(f"{texts:,}", tone=tone, bar=share), percent(share)]

    rows = [row("Requested", "", requested, "")]
    if counts.get("failed"):
        rows.append(row("failed", "no usable answer came", counts["failed"], "bad"))
    for reason, texts in sorted(counts["reasons"].items(), key=lambda item: -item[1]):
        meaning = _MEANINGS.get(reason, "").replace("`", "")
        rows.append(row(reason, meaning, texts, "" if reason == "not_selected" else "bad"))
    rows.append(row("Kept", "", counts["kept"], "good"))
    header = ["Outcome", "What it means", "Texts", "Of those requested"]
    return Table(f"The {corpus} corpus", header, rows, labels=2)
