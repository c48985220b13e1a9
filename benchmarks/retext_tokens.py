"""Tokens per kept text: our loop against the report's protocol, on the same scripted verdicts.

    python benchmarks/retext_tokens.py

Our side is the real loop with a scripted LLM and LabelGuard. The report's side is counted with the
same prompts, texts, neighbours, instructions and tokeniser: each batch of 15 is a conversation in
which all 15 texts and the whole history are sent each round.
"""

import asyncio
import json
import os
import random
from pathlib import Path

import numpy as np
import polars as pl
from tokenizers import Tokenizer

from code2text.generation.drafter import Drafter
from code2text.generation.plan import Quota
from code2text.generation.settings import GenerationSettings
from code2text.llm.client import LLM
from code2text.llm.request import Answer
from code2text.llm.settings import LLMSettings
from code2text.notice.read import read_notice
from code2text.retext.judge import Judge
from code2text.retext.loop import retext
from code2text.retext.settings import RetextSettings

BATCH, ROUNDS, CODES = 15, 5, 60
TOKENIZER = Tokenizer.from_pretrained(LLMSettings().model)
ADVICE = (
    "Évite les phrases complètes et supprime la plupart des articles.",
    "Utilise parfois des majuscules partout, sans accent ni point final.",
    "Enchaîne plusieurs termes séparés par de simples virgules.",
    "Garde quelques abréviations et fautes d'accord.",
)


def tokens(*texts):
    return sum(len(TOKENIZER.encode(text).ids) for text in texts)


def exchange(messages, answer):
    """The tokens read and written in a call."""
    written = json.dumps({"texts": answer}, ensure_ascii=False)
    return tokens(*(message["content"] for message in messages)), tokens(written)


class Script:
    """Plays the LLM, LabelGuard, the encoder, the gates and Qdrant. A rewrite keeps its words."""

    def __init__(self, drafts, real, rejection):
        rng = random.Random(0)
        self.real = real
        self.unwritten = {code: list(texts) for code, texts in drafts.items()}
        self.refusals = {
            text: next((n for n in range(ROUNDS) if rng.random() > rejection), ROUNDS)
            for texts in drafts.values()
            for text in texts
        }

    async def complete(self, request):
        prompt = request.messages[-1]["content"]
        if "consignes de style" in prompt:
            texts = ADVICE
        elif not (texts := request.questions):
            unwritten = self.unwritten[prompt.split()[1]]
            texts = [unwritten.pop(0) for _ in range(request.count)]
        return Answer(tuple(texts), None, *exchange(request.messages, texts))

    def score(self, texts, vectors):
        for text in texts:
            self.refusals[text] -= 1
        return np.array([0.9 if self.refusals[text] >= 0 else 0.1 for text in texts])

    def encode(self, texts):
        return np.ones((len(texts), 1), np.float32)

    def search(self, code, vectors, k):
        return self.real[code][:k]

    def reasons(self, drafts):
        return [None] * drafts.height

    def leaks(self, texts):
        return [False] * len(texts)


def ours(quotas, drafter, script):
    llm = LLM(script, LLMSettings(), None)
    judge = Judge(script, script, script, script, RetextSettings())
    record = asyncio.run(retext(quotas, drafter, judge, llm))
    counts = llm.counts()
    return counts["prompt_tokens"] + counts["completion_tokens"], record.drafts().counts()["kept"]


def the_reports(quotas, drafter, script, supervisor_remembers):
    supervisor = drafter.load_prompt("code2text.retext", "supervisor")
    spent = kept = 0
    for quota in quotas:
        code = quota.context.code
        for number, start in enumerate(range(0, quota.texts, BATCH)):
            texts = script.unwritten[code][start : start + BATCH]
            actor_history = sum(exchange(drafter.request(quota, number, BATCH).messages, texts))
            spent += actor_history
            supervisor_history = 0
            for done in range(1, ROUNDS):
                if not (rejected := [text for text in texts if script.refusals[text] >= done]):
                    break
                system, user = supervisor.messages(
                    title=quota.context.title,
                    real=script.real[code],
                    accepted=[text for text in texts if text not in rejected],
                    rejected=[(text, "labelguard") for text in rejected],
                    instructions=[],
                    count=len(ADVICE),
                )
                supervisor_history = supervisor_history * supervisor_remembers or tokens(
                    system["content"]
                )
                supervisor_history += sum(exchange([user], ADVICE))
                # The Actor is told nothing but the advice, which favours this side.
                actor_history += tokens(*ADVICE) + exchange([], texts)[1]
                spent += supervisor_history + actor_history
            kept += sum(script.refusals[text] < ROUNDS for text in texts)
    return spent, kept


def main():
    data = Path(os.environ["CODE2TEXT_DATA"]) / "bodacc-naf2025"
    notice = read_notice(str(data / "notice.parquet"))
    train = pl.read_parquet(data / "train.parquet").unique("libelle", maintain_order=True)
    train = train.with_columns(code=notice.resolve(train["nace2025"]))
    real = dict(train.group_by("code").agg(pl.col("libelle").head(30)).rows())
    written = pl.read_parquet(data / "drafts.parquet")
    written = written.filter(pl.col("label").str.to_lowercase().is_first_distinct())
    drafts = dict(written.group_by("code").agg("label").rows())
    codes = sorted(c for c in real if len(real[c]) == 30 and len(drafts[c]) >= 4 * BATCH)[:CODES]
    drafts = {code: drafts[code] for code in codes}
    drafter = Drafter(GenerationSettings(), "fr", 0)

    print(f"{len(codes)} codes. Tokens per kept text (texts kept):")
    print("per code  rejected  ours          report        ratio  Actor's history only  ratio")
    for per_code in (BATCH, 4 * BATCH):
        quotas = [Quota(notice.context(code), per_code, real[code]) for code in codes]
        for rejection in (0.3, 0.5, 0.8):
            spent, kept = ours(quotas, drafter, Script(drafts, real, rejection))
            line = f"{per_code:<9} {rejection:<9.0%} {spent / kept:>5.0f} ({kept:>4})"
            for remembers in (True, False):
                script = Script(drafts, real, rejection)
                theirs, count = the_reports(quotas, drafter, script, remembers)
                line += (
                    f"  {theirs / count:>5.0f} ({count:>4})  {spent / kept * count / theirs:.2f}"
                )
            print(line, flush=True)


if __name__ == "__main__":
    main()
