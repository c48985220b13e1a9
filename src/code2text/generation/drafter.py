"""The request for fresh drafts of a code. It depends on the code and the call's number alone."""

import random
from collections.abc import Sequence

from code2text.generation.items import chunk_items, draw_items
from code2text.generation.plan import Quota
from code2text.generation.settings import GenerationSettings
from code2text.hashing import stable_seed
from code2text.llm.prompt import Prompt
from code2text.llm.request import Request
from code2text.notice.model import Item


class Drafter:
    def __init__(self, settings: GenerationSettings, language: str, seed: int) -> None:
        self.settings = settings
        self.language = language
        self.seed = seed
        self.prompt = self.load_prompt("code2text.generation", "naive")
        self._chunks: dict[str, list[list[Item]]] = {}

    def load_prompt(self, package: str, name: str) -> Prompt:
        return Prompt.load(package, name, self.language, self.settings.templates)

    def request(
        self, quota: Quota, number: int, count: int, instructions: Sequence[str] = ()
    ) -> Request:
        settings, context = self.settings, quota.context
        seed = stable_seed(self.seed, context.code, number)
        rng = random.Random(seed)
        examples = rng.sample(quota.examples, min(settings.examples, len(quota.examples)))
        messages = self.prompt.messages(
            code=context.code,
            title=context.title,
            items=self._items(quota, number, rng),
            excludes=context.excludes,
            examples=examples,
            instructions=instructions,
            count=count,
            max_chars=settings.max_chars,
            language=self.language,
        )
        return Request(
            messages=messages,
            count=count,
            seed=seed,
            examples=tuple(examples),
            holds_real_text=bool(examples),
            temperature=settings.temperature,
            max_chars=settings.max_chars,
        )

    def _items(self, quota: Quota, number: int, rng: random.Random) -> list[Item]:
        code, items = quota.context.code, quota.context.items
        if self.settings.plan == "distribution":
            return draw_items(items, rng)
        if code not in self._chunks:
            self._chunks[code] = chunk_items(items, self.settings.items_per_call)
        return self._chunks[code][number % len(self._chunks[code])]


def call_sizes(texts: int, per_call: int) -> list[int]:
    return [min(per_call, texts - start) for start in range(0, texts, per_call)]
