"""What a plan will cost, before anything is run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from code2text.generation.drafter import Drafter
from code2text.generation.plan import Quota

# Rough, for alphabetic scripts: tokenisers and texts differ more than these figures do.
_BYTES_PER_TOKEN = 3.5
TOKENS_PER_TEXT = 20


@dataclass(frozen=True)
class Estimate:
    texts: int
    calls: int
    prompt_tokens: int

    def __str__(self) -> str:
        return (
            f"{self.texts:,} texts in {self.calls:,} calls, about {self.prompt_tokens:,} tokens "
            f"read and {self.texts * TOKENS_PER_TEXT:,} written"
        )


def first_round(quotas: Sequence[Quota], drafter: Drafter, per_call: int) -> Estimate:
    """From one rendered prompt per code, which also tries the template."""
    calls = [math.ceil(quota.texts / per_call) for quota in quotas]
    requests = (drafter.request(quota, 0, per_call) for quota in quotas)
    sizes = [sum(len(m["content"].encode()) for m in request.messages) for request in requests]
    tokens = sum(calls) * fmean(sizes, calls) / _BYTES_PER_TOKEN
    return Estimate(sum(quota.texts for quota in quotas), sum(calls), int(round(tokens, -2)))
