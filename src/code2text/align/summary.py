"""What an alignment did, in a few lines."""

from collections.abc import Mapping
from typing import Any

_CHECKERS = {"llm": "the LLM", "classifier": "a classifier", "nobody": "nobody"}


def describe(counts: Mapping[str, Any]) -> list[str]:
    """From `Aligned.counts()`."""
    drafts, reasons = counts["drafts"], counts["reasons"]
    checker = _CHECKERS[counts["checked_by"]]
    lines = [
        "align: {requested:,} texts composed = {kept:,} kept + {rejected:,} rejected; "
        "{codes:,} codes have texts".format_map(counts),
        f"  rejected: {_list(reasons)}",
        f"  {drafts['kept']:,} drafts kept, their codes checked by {checker}; "
        f"refused: {_list(drafts['reasons'])}",
    ]
    if short := counts["shortfall"]:
        lines.append(f"  {len(short):,} codes lack {sum(short.values()):,} texts in all")
    return lines


def _list(reasons: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in reasons.items()) or "none"
