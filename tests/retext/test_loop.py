import json
import re

import numpy as np
import pytest

from code2text.errors import Code2TextError, ServiceError
from code2text.llm.client import run_with_llm
from code2text.retext.judge import Judge
from code2text.retext.loop import retext
from code2text.retext.record import by_round
from code2text.retext.settings import RetextSettings
from code2text.retext.supervisor import quotes
from tests.support.asking import settings_for
from tests.support.gating import LONG, PLANTED, example_gates
from tests.support.llm_server import deterministic, serve
from tests.support.planning import drafter, quota
from tests.support.vector_servers import WordEncoder, serve_json

# LabelGuard's stand-in takes a final full stop for the mark of a machine.
BUNS, ROLLS, PIES = "rye buns sold at markets", "seeded rolls for cafes", "fruit pies made to order"
NEIGHBOUR = "hand finished crumpets every morning"


class Guard:
    def score(self, texts, vectors):
        return np.array([0.9 if text.endswith(".") else 0.1 for text in texts])


class Real:
    def search(self, code, vectors, k):
        return [NEIGHBOUR, LONG][:k]


def role(call):
    if "style instructions" in call.user:
        return "supervisor"
    return "restyle" if "Rewrite these" in call.user else "draft"


def run(texts, *, guard=None, quotas=None, llm=None, settings=None, **answers):
    """`answers` gives each role its answers in turn; the last one is then repeated."""
    answers = {"supervisor": [["Drop the full stop"]]} | answers

    def reply(call):
        script = answers.get(role(call))
        if script is None:
            return deterministic(call)
        return script.pop(0) if len(script) > 1 else script[0]

    settings = RetextSettings(**settings or {})
    judge = Judge(example_gates(), WordEncoder(dimension=256), guard or Guard(), Real(), settings)
    with serve(reply) as server:
        record, _ = run_with_llm(
            settings_for(server, **llm or {}),
            lambda llm: retext(quotas or [quota(texts=texts)], drafter(), judge, llm),
        )
    return record, server.calls


def verdicts(record):
    return record.drafts().frame.select("round", "text", "reason").rows()


def test_only_rejected_texts_go_back_and_the_loop_stops_when_it_has_enough():
    record, calls = run(2, draft=[[BUNS, f"{ROLLS}."]], restyle=[[ROLLS]])
    assert verdicts(record) == [(1, BUNS, None), (1, f"{ROLLS}.", "labelguard"), (2, ROLLS, None)]
    assert list(map(role, calls)) == ["draft", "supervisor", "restyle"]
    _, supervisor, restyle = calls
    assert NEIGHBOUR in supervisor.user
    assert restyle.quoted == [f"{ROLLS}."] and "Drop the full stop" in restyle.user
    assert BUNS not in restyle.prompt and NEIGHBOUR not in restyle.prompt


def test_each_round_is_recorded_with_its_texts_scores_reasons_and_tokens():
    record, calls = run(2, draft=[[BUNS, f"{ROLLS}."]], restyle=[[ROLLS]])
    first, _ = record.rounds().iter_rows(named=True)
    assert first["scores"] == pytest.approx([0.1, 0.9])
    assert (first["texts"], first["reasons"]) == ([BUNS, f"{ROLLS}."], [None, "labelguard"])
    assert first["prompt_tokens"] == sum(len(call.prompt) // 4 for call in calls[:2])
    assert by_round(record.rounds())["rate"].to_list() == [0.5, 0]
    transcript = [json.loads(line) for line in record.transcripts().splitlines()]
    assert [turn["messages"] for turn in transcript] == [call.body["messages"] for call in calls]
    counts = record.drafts().counts()
    assert [counts[key] for key in ("requested", "kept", "rejected", "failed")] == [3, 2, 1, 0]


def test_a_real_text_that_labelguard_calls_human_is_rejected_and_never_restyled():
    record, calls = run(2, draft=[[LONG, f"{PLANTED[1]}."], [BUNS, PIES]])
    assert [reason for _, _, reason in verdicts(record)] == ["copy", "copy", None, None]
    assert list(map(role, calls)) == ["draft", "supervisor", "draft"]
    assert "Drop the full stop" in calls[2].user and "farmhouses" not in calls[2].prompt


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [
        (LONG, "copy"),
        ("seeded rolls for cafes bakingbreadcakespastries", "glued_words"),
        (BUNS.upper(), "duplicate"),
        ("dog walking and pet sitting", "drift"),
        (f"{ROLLS} daily.", "labelguard"),
    ],
)
def test_the_last_round_meets_every_check(rewrite, reason):
    settings = {"rounds": 2} | ({"min_similarity": -1} if reason == "duplicate" else {})
    record, _ = run(2, draft=[[BUNS, f"{ROLLS}."]], restyle=[[rewrite]], settings=settings)
    assert verdicts(record)[2:] == [(2, rewrite, reason)]
    assert record.drafts().counts()["shortfall"] == {"01.11": 1}


def test_a_passing_text_repeated_is_kept_once():
    record, _ = run(3, draft=[[BUNS] * 3])
    assert [reason for _, _, reason in verdicts(record)] == [None] + ["duplicate"] * 4


def test_drift_is_measured_from_the_first_draft_and_a_broken_rewrite_is_set_aside():
    drafts = ["rye buns sold here.", f"{ROLLS}.", f"{PIES}."]
    rewrites = [
        ["rye buns sold daily.", ROLLS, f"{PIES}."],
        ["dog walks sold daily", PIES],  # half of its source, a quarter of its first draft
        ["rye buns sold daily"],
    ]
    record, calls = run(3, draft=[drafts], restyle=rewrites, settings={"min_similarity": 0.4})
    assert (3, "dog walks sold daily", "drift") in verdicts(record)
    assert calls[-1].quoted == ["rye buns sold daily."]
    assert verdicts(record)[-1] == (4, "rye buns sold daily", None)


def test_what_the_supervisor_quotes_never_reaches_the_actor():
    advice = [
        f"Write like this: {NEIGHBOUR.upper()}",
        "Say that they use lime putty and mill things",
        "Mention Zorblat Quenneville",
        "Use no capitals",
    ]
    record, calls = run(1, draft=[[f"{BUNS}."]], supervisor=[advice], restyle=[[NEIGHBOUR]])
    to_actor = "\n".join(call.prompt for call in calls if role(call) != "supervisor")
    assert "Use no capitals" in to_actor
    assert not re.search("crumpets|lime putty|zorblat", to_actor, re.IGNORECASE)
    assert record.drafts().counts()["kept"] == 0


def test_quotes_are_found_in_any_script_and_style_words_are_not_quotes():
    real = ["bar", "家庭用家具の修理と販売", "ремонт мебели на дому"]
    advice = [
        "Say 'Bar' alone",
        "例えば家具の修理と販売と書く",
        "пиши: ремонт мебели",
        "Barely punctuate",
    ]
    assert quotes(advice, real) == [True, True, True, False]


class Broken:
    def __init__(self, error=None):
        self.error = error

    def score(self, texts, vectors):
        if self.error:
            raise self.error
        return np.full(len(texts), np.nan)


@pytest.mark.parametrize("guard", [Broken(RuntimeError(LONG)), Broken()])
def test_a_labelguard_failure_rejects_its_batch(guard, caplog):
    record, _ = run(2, draft=[[BUNS, ROLLS]], guard=guard)
    assert {reason for _, _, reason in verdicts(record)} == {"unchecked"}
    assert LONG not in caplog.text
    with pytest.raises(Code2TextError, match="could not score 4 of 4"):
        record.check()


def test_a_service_that_is_down_stops_the_loop():
    with pytest.raises(ServiceError, match="down"):
        run(2, guard=Broken(ServiceError("down")))


def test_the_loop_stops_when_it_no_longer_improves():
    record, _ = run(1, draft=[[f"{BUNS}."]], restyle=[[f"{BUNS} daily."]])
    assert record.rounds()["round"].to_list() == [1, 2]


def test_without_neighbours_the_server_learns_nothing_about_real_text():
    options = {"settings": {"neighbours": 0}, "llm": {"allow_real_text": False}}
    _, calls = run(2, draft=[[LONG, f"{BUNS}."], [PIES]], restyle=[[BUNS]], **options)
    assert "supervisor" in map(role, calls)
    assert not any("farmhouses" in call.prompt for call in calls)


def test_nothing_is_traced_whatever_the_environment_says(monkeypatch):
    from langchain_core.tracers.langchain import wait_for_all_tracers
    from langsmith import tracing_context, utils

    with serve_json(lambda request: (200, {})) as collector:
        for prefix in ("LANGSMITH", "LANGCHAIN"):
            monkeypatch.setenv(f"{prefix}_ENDPOINT", collector.url)
            monkeypatch.setenv(f"{prefix}_API_KEY", "test")
            monkeypatch.setenv(f"{prefix}_TRACING", "true")
            monkeypatch.setenv(f"{prefix}_TRACING_V2", "true")
        utils.get_env_var.cache_clear()
        assert utils.tracing_is_enabled()
        with tracing_context(enabled=True):
            record, _ = run(1, draft=[[BUNS]])
        wait_for_all_tracers()
    utils.get_env_var.cache_clear()
    assert verdicts(record) == [(1, BUNS, None)]
    assert collector.requests == []
