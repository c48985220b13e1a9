"""Briefs: each text asked of the LLM gets its own item, length, register and number of activities.

A brief holds an item of the notice and three numbers, so it shows no real text.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl

from code2text.align import clauses
from code2text.align.backoff import Backoff
from code2text.align.sample import VOICE
from code2text.align.shapes import Shapes
from code2text.generation.drafter import Drafter
from code2text.generation.plan import Quota
from code2text.generation.settings import GenerationSettings
from code2text.hashing import stable_seed
from code2text.llm.request import Request
from code2text.notice.model import CodeContext, Notice

_MAX_ACTIVITIES = 3
_DEFAULT_LENGTH = 40
_WORDY = 0.35  # the share of stop words from which a text is a full sentence


@dataclass(frozen=True)
class Brief:
    subject: str
    """An item of the notice, or an example of one."""
    item: str | None
    """The item, if the subject is an example."""
    characters: int
    activities: int
    register: str
    """keywords, phrase or sentence."""


class Briefs:
    """Draws briefs from the code's real texts, or from its ancestors' where it has few."""

    def __init__(
        self, notice: Notice, sample: pl.DataFrame, stop_words: Collection[str], support: int
    ) -> None:
        sample = sample.filter(pl.col("rank") < VOICE)
        self._shapes = Shapes(sample, notice, support)
        tokens = clauses.tokenise(sample).with_columns(typed="token")
        split = clauses.split_clauses(tokens, clauses.find_conjunction(tokens, support))
        counts = split.group_by("text_id").agg(
            value=(~pl.col("link")).sum().clip(1, _MAX_ACTIVITIES)
        )
        stop = pl.col("word").str.strip_chars("'’").is_in(list(stop_words)).mean()
        registers = tokens.group_by("text_id").agg(
            value=pl.when(stop == 0)
            .then(pl.lit("keywords"))
            .when(stop < _WORDY)
            .then(pl.lit("phrase"))
            .otherwise(pl.lit("sentence"))
        )
        # Given the length, so that no brief asks for three activities in two words.
        sized = sample.with_columns(context=pl.col("text").str.len_chars().log(2).floor())
        sized = sized.cast({"context": pl.Int32}).cast({"context": pl.String})
        self._activities = Backoff(sized.join(counts, on="text_id"), notice, support)
        self._registers = Backoff(sized.join(registers, on="text_id"), notice, support)

    def draw(self, context: CodeContext, turn: int, max_chars: int, rng: random.Random) -> Brief:
        """The items of the notice take turns, so that each is covered."""
        topics: list[tuple[str, str | None]] = []
        for item in context.items:
            topics += [(example, item.text) for example in item.examples] or [(item.text, None)]
        subject, within = topics[turn % len(topics)] if topics else (context.title, None)
        length = min(self._shapes.draw(context.code, rng).length or _DEFAULT_LENGTH, max_chars)
        size = str(length.bit_length() - 1)
        return Brief(
            subject=subject,
            item=within,
            characters=length,
            activities=self._activities.draw(context.code, rng, size) or 1,
            register=self._registers.draw(context.code, rng, size) or "phrase",
        )


class BriefDrafter(Drafter):
    """Takes the naive drafter's place in its loop of asking, gating and asking again."""

    def __init__(
        self, briefs: Briefs, settings: GenerationSettings, language: str, seed: int
    ) -> None:
        super().__init__(settings, language, seed)
        self.prompt = self.load_prompt("code2text.align", "brief")
        self._briefs = briefs

    def request(
        self, quota: Quota, number: int, count: int, instructions: Sequence[str] = ()
    ) -> Request:
        settings, context = self.settings, quota.context
        seed = stable_seed(self.seed, "brief", context.code, number)
        rng = random.Random(seed)
        examples = rng.sample(quota.examples, min(settings.examples, len(quota.examples)))
        # Starting elsewhere each night covers the items of a code that has more than briefs.
        first = stable_seed(self.seed, context.code) + number * settings.texts_per_call
        briefs = [
            self._briefs.draw(context, first + n, settings.max_chars, rng) for n in range(count)
        ]
        return Request(
            messages=self.prompt.messages(
                title=context.title,
                excludes=context.excludes,
                examples=examples,
                briefs=briefs,
                language=self.language,
            ),
            count=count,
            seed=seed,
            examples=tuple(examples),
            questions=tuple(brief.subject for brief in briefs),
            holds_real_text=bool(examples),
            temperature=settings.temperature,
            max_chars=settings.max_chars,
        )
