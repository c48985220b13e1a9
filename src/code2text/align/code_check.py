"""The LLM chooses, for each draft, among its code, the code's siblings and those it excludes."""

import random
from collections.abc import Iterator, Mapping
from itertools import zip_longest

import polars as pl

from code2text.hashing import stable_seed
from code2text.llm.client import LLM
from code2text.llm.prompt import Prompt
from code2text.llm.request import Request
from code2text.notice.model import CodeContext

_VERDICT_SCHEMA = pl.Schema({"code": pl.String(), "text": pl.String(), "verdict": pl.String()})
_TEXTS_PER_CALL = 20
_MAX_RIVALS = 15


def rivals(context: CodeContext) -> list[str]:
    """Siblings and excluded codes in turn, since an exclusion may cite a whole division."""
    pairs = zip_longest(context.siblings, context.excluded_codes)
    return list(dict.fromkeys(code for pair in pairs for code in pair if code))[:_MAX_RIVALS]


async def check_codes(
    drafts: pl.DataFrame,
    contexts: Mapping[str, CodeContext],
    prompt: Prompt,
    llm: LLM,
) -> pl.DataFrame:
    """`code, text` and the `verdict`: the code chosen, or null if the LLM gave none.

    The drafts must have passed the gates. `contexts` holds their codes and the `rivals` of these.
    """
    asked = list(_requests(drafts, contexts, prompt))
    answers = await llm.ask_all([request for _, request in asked], "code checks")
    rows = [
        (code, text, verdict or None)
        for (code, request), answer in zip(asked, answers, strict=True)
        for text, verdict in zip_longest(request.questions, answer.texts)
    ]
    return pl.DataFrame(rows, _VERDICT_SCHEMA, orient="row")


def _requests(
    drafts: pl.DataFrame, contexts: Mapping[str, CodeContext], prompt: Prompt
) -> Iterator[tuple[str, Request]]:
    by_code = drafts.sort("code", "text").group_by("code", maintain_order=True).agg("text")
    for code, texts in by_code.iter_rows():
        options = [code, *rivals(contexts[code])]
        if len(options) == 1:
            continue
        # Nothing in the prompt, not even the order, tells which code the drafts were written for.
        seed = stable_seed("code-check", code)
        random.Random(seed).shuffle(options)
        for start in range(0, len(texts), _TEXTS_PER_CALL):
            batch = tuple(texts[start : start + _TEXTS_PER_CALL])
            request = Request(
                messages=prompt.messages(options=[contexts[c] for c in options], texts=batch),
                count=len(batch),
                seed=seed,
                holds_real_text=False,
                temperature=0,
                questions=batch,
                choices=tuple(options),
            )
            yield code, request
