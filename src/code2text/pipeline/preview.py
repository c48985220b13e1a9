"""A few calls for one code, with the steps that they need run first and nothing else stored."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from code2text.config import Config
from code2text.errors import InputError
from code2text.generation.plan import Quota
from code2text.llm.client import run_with_llm
from code2text.llm.request import Request
from code2text.pipeline.declaration import PIPELINE
from code2text.pipeline.ledger import Ledger
from code2text.pipeline.runner import run_pipeline
from code2text.pipeline.steps.gate_index import load_gates
from code2text.pipeline.steps.generate import load_drafter
from code2text.pipeline.steps.plan import read_quota
from code2text.pipeline.steps.retext import load_judge
from code2text.pipeline.task import Task


def preview_naive(config: Config, code: str) -> Iterator[str]:
    """The first call's prompt, then its texts and their verdicts."""
    from code2text.generation.naive import generate

    drafter = load_drafter(config)
    task, quota = _prepare(config, "generate", code, config.generation.texts_per_call)
    yield from _prompt(drafter.request(quota, 0, quota.texts))
    drafter.settings = drafter.settings.model_copy(update={"budget": 1.0})
    drafts, _ = run_with_llm(
        config.llm, lambda llm: generate([quota], drafter, load_gates(task), llm)
    )
    yield "\n=== texts ==="
    for text, reason in drafts.frame.select("text", "reason").iter_rows():
        yield f"{reason or 'kept':<12} {text}"


def preview_retext(config: Config, code: str) -> Iterator[str]:
    """The whole dialogue for one call's worth of texts."""
    from code2text.retext.loop import retext

    drafter = load_drafter(config)
    task, quota = _prepare(config, "retext", code, config.retext.texts_per_call)
    judge = load_judge(task)
    record, _ = run_with_llm(config.llm, lambda llm: retext([quota], drafter, judge, llm))
    (dialogue,) = record.dialogues
    for (number, role), turns in groupby(dialogue.turns, lambda turn: (turn.round, turn.role)):
        for turn in turns:
            yield f"\n######## round {number}: {role} ########"
            yield from _prompt(turn.request)
            if role == "supervisor" or turn.answer.failure:
                yield "\n=== answer ==="
                yield from turn.answer.texts or [f"failed: {turn.answer.failure}"]
        if role == "actor":
            yield "\n=== texts, with LabelGuard's score ==="
            for attempt in dialogue.judged:
                if attempt.round == number:
                    score = "" if attempt.score is None else f"{attempt.score:.2f}"
                    yield f"{attempt.reason or 'kept':<12} {score:<5} {attempt.text}"


def _prepare(config: Config, name: str, code: str, texts: int) -> tuple[Task, Quota]:
    step = PIPELINE[name]
    if not step.width(config):
        section = "generation" if name == "generate" else name
        raise InputError(f"step '{name}' is off: add --set {section}.enabled=true")
    # The plan first, so that a mistyped code is refused before anything long has run.
    quota = read_quota(run_pipeline(config, until="plan"), code)
    for need in Ledger(config, PIPELINE).waits_for(step):
        run_pipeline(config, until=need)
    return Task(Ledger(config, PIPELINE), step, 0), replace(quota, texts=texts)


def _prompt(request: Request) -> Iterator[str]:
    for message in request.messages:
        yield f"\n=== {message['role']} ===\n{message['content']}"
