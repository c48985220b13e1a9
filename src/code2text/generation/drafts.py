"""What a generator returns: every text it was given, and the account of those it asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from code2text.corpus.schema import CORPUS_SCHEMA
from code2text.generation.plan import Quota

ROW_SCHEMA = pl.Schema(
    {"code": pl.String(), "text": pl.String(), "round": pl.Int32(), "reason": pl.String()}
)


def gate_input(rows: Sequence[tuple[str, str, Sequence[str]]]) -> pl.DataFrame:
    """For the gates: each text with its code and the real examples that its prompt showed."""
    # Polars builds lists from Python one at a time; a text never holds a newline.
    flat = [(code, text, "\n".join(examples) or None) for code, text, examples in rows]
    schema = dict.fromkeys(("code", "text", "examples"), pl.String)
    return pl.DataFrame(flat, schema, orient="row").with_columns(pl.col("examples").str.split("\n"))


@dataclass(frozen=True)
class Drafts:
    frame: pl.DataFrame
    """The corpus columns, and `reason`: null for a kept text. Rejected ones may be real."""
    requested: int
    planned: dict[str, int]

    @classmethod
    def of(
        cls, rows: pl.DataFrame, requested: int, quotas: Sequence[Quota], **provenance: str
    ) -> "Drafts":
        rows = rows.with_columns(**{name: pl.lit(value) for name, value in provenance.items()})
        frame = rows.select(*CORPUS_SCHEMA, "reason")
        return cls(frame, requested, {quota.context.code: quota.texts for quota in quotas})

    def counts(self) -> dict[str, Any]:
        """requested = kept + rejected + failed, and the texts that each code still lacks."""
        kept = dict(self.frame.filter(pl.col("reason").is_null())["code"].value_counts().rows())
        reasons = dict(self.frame["reason"].drop_nulls().value_counts().sort("reason").rows())
        lacking = {code: texts - kept.get(code, 0) for code, texts in self.planned.items()}
        return {
            "planned": sum(self.planned.values()),
            "requested": self.requested,
            "kept": sum(kept.values()),
            "rejected": sum(reasons.values()),
            "failed": self.requested - self.frame.height,
            "reasons": reasons,
            "shortfall": {code: texts for code, texts in lacking.items() if texts},
        }


class Repeats:
    """The duplicate gate across batches: the gates only compare the texts of one."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def mark(self, folded_texts: Sequence[str], reasons: Sequence[str | None]) -> list[str | None]:
        """`reasons`, with "duplicate" for a text that passed before."""
        marked = []
        for folded, reason in zip(folded_texts, reasons, strict=True):
            key = folded.replace(" ", "")
            marked.append(reason or ("duplicate" if key in self._seen else None))
            if reason is None:
                self._seen.add(key)
        return marked
