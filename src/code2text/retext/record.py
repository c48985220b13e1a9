"""What the loop did: texts, rounds and transcripts. All of it is confidential."""

import json
from dataclasses import dataclass
from typing import Any

import polars as pl

from code2text.errors import Code2TextError
from code2text.generation.drafts import ROW_SCHEMA, Drafts
from code2text.retext.dialogue import Dialogue
from code2text.retext.judge import UNCHECKED

ROUNDS_SCHEMA = pl.Schema(
    {
        "code": pl.String(),
        "round": pl.Int32(),
        "texts": pl.List(pl.String()),
        "scores": pl.List(pl.Float32()),
        "reasons": pl.List(pl.String()),
        "written": pl.Int64(),
        "rejected": pl.Int64(),
        "calls": pl.Int64(),
        "prompt_tokens": pl.Int64(),
        "completion_tokens": pl.Int64(),
    }
)


@dataclass(frozen=True)
class Record:
    dialogues: list[Dialogue]
    model: str
    prompt_version: str

    def check(self) -> None:
        """Raise if LabelGuard failed on most texts: the corpus would be what is left by luck."""
        reasons = [attempt.reason for dialogue in self.dialogues for attempt in dialogue.judged]
        if 2 * (unchecked := reasons.count(UNCHECKED)) > len(reasons):
            raise Code2TextError(
                f"LabelGuard could not score {unchecked} of {len(reasons)} texts: check the "
                "embeddings settings, and that step 'labelguard' used the same model"
            )

    def drafts(self) -> Drafts:
        rows = [
            (dialogue.quota.context.code, attempt.text, attempt.round, attempt.reason)
            for dialogue in self.dialogues
            for attempt in dialogue.judged
        ]
        turns = [turn for dialogue in self.dialogues for turn in dialogue.turns]
        return Drafts.of(
            pl.DataFrame(rows, schema=ROW_SCHEMA, orient="row"),
            sum(turn.request.count for turn in turns if turn.role == "actor"),
            [dialogue.quota for dialogue in self.dialogues],
            method="retext",
            model=self.model,
            prompt_version=self.prompt_version,
        )

    def rounds(self) -> pl.DataFrame:
        """One row per code and round. The Supervisor's call counts in the round it looked at."""
        rows = [
            _round(dialogue, number)
            for dialogue in self.dialogues
            for number in range(1, dialogue.round + 1)
        ]
        return pl.DataFrame(rows, schema=ROUNDS_SCHEMA)

    def transcripts(self) -> bytes:
        """JSON lines: each call, with its prompt and answer."""
        entries = (
            {
                "code": dialogue.quota.context.code,
                "round": turn.round,
                "role": turn.role,
                "messages": turn.request.messages,
                "answer": turn.answer.texts,
                "failure": turn.answer.failure,
            }
            for dialogue in self.dialogues
            for turn in dialogue.turns
        )
        return "".join(f"{json.dumps(entry, ensure_ascii=False)}\n" for entry in entries).encode()


def _round(dialogue: Dialogue, number: int) -> dict[str, Any]:
    attempts = [attempt for attempt in dialogue.judged if attempt.round == number]
    answers = [turn.answer for turn in dialogue.turns if turn.round == number]
    return {
        "code": dialogue.quota.context.code,
        "round": number,
        "texts": [attempt.text for attempt in attempts],
        "scores": [attempt.score for attempt in attempts],
        "reasons": [attempt.reason for attempt in attempts],
        "written": len(attempts),
        "rejected": sum(attempt.reason is not None for attempt in attempts),
        "calls": len(answers),
        "prompt_tokens": sum(answer.prompt_tokens for answer in answers),
        "completion_tokens": sum(answer.completion_tokens for answer in answers),
    }


def by_round(rounds: pl.DataFrame) -> pl.DataFrame:
    """The rejection rate of each round, and its quartiles across codes. Holds no text."""
    rate = pl.col("rejected") / pl.col("written")
    return (
        rounds.filter(pl.col("written") > 0)
        .group_by("round")
        .agg(
            pl.col("written", "rejected").sum(),
            codes=pl.len(),
            rate=pl.col("rejected").sum() / pl.col("written").sum(),
            low=rate.quantile(0.25, "linear"),
            high=rate.quantile(0.75, "linear"),
        )
        .sort("round")
    )
