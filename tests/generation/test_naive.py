import random
import time

from code2text.generation.naive import generate
from code2text.llm.client import run_with_llm
from tests.support.asking import settings_for
from tests.support.gating import LONG, example_gates
from tests.support.llm_server import deterministic, error, serve
from tests.support.planning import drafter, quota

FINE = [
    f"{kind} {food} sold at markets"
    for kind in ("rye", "seeded")
    for food in ("buns", "loaves", "rolls")
]


def run(reply, quotas, concurrency=8, **settings):
    with serve(reply) as server:
        drafts, _ = run_with_llm(
            settings_for(server, concurrency=concurrency),
            lambda llm: generate(quotas, drafter(**settings), example_gates(), llm),
        )
    return drafts, server.calls


def test_rejected_and_missing_texts_are_asked_for_again_and_all_are_accounted_for():
    answers = [[FINE[0], LONG, FINE[1]], [FINE[0].upper(), *FINE[2:]]]
    drafts, calls = run(lambda call: answers[call.number], [quota(texts=5)])
    assert drafts.frame.select("text", "round", "reason").rows() == [
        (FINE[0], 1, None),
        (LONG, 1, "copy"),
        (FINE[1], 1, None),
        (FINE[0].upper(), 2, "duplicate"),
        (FINE[2], 2, None),
        (FINE[3], 2, None),
        (FINE[4], 2, None),
        (FINE[5], 2, "surplus"),
    ]
    assert [call.count for call in calls] == [5, 5]
    counts = drafts.counts()
    assert [counts[key] for key in ("requested", "kept", "rejected", "failed")] == [10, 5, 3, 2]
    assert counts["shortfall"] == {}
    assert drafts.frame.select("code", "method", "model").unique().rows() == [
        ("01.11", "naive", "test")
    ]


def test_the_budget_ends_a_hopeless_code_and_the_shortfall_is_reported():
    def reply(call):
        return [FINE[0]] * call.count if "01.11:" in call.user else deterministic(call)

    drafts, calls = run(reply, [quota(texts=20), quota("03.12", 3)], budget=3)
    assert sum(call.count for call in calls if "01.11:" in call.user) == 60
    assert drafts.counts()["shortfall"] == {"01.11": 19}


def test_a_failed_call_is_replaced():
    def reply(call):
        return error(400, "maximum context length") if call.number == 0 else deterministic(call)

    counts = run(reply, [quota(texts=30)])[0].counts()
    assert (counts["kept"], counts["failed"]) == (30, 10)


def test_a_text_kept_for_one_code_is_replaced_in_another():
    def reply(call):
        return FINE[:1] if call.count == 1 else FINE[1:2]

    drafts, _ = run(reply, [quota(texts=1), quota("01.12", 1)], budget=3)
    kept = drafts.frame.filter(drafts.frame["reason"].is_null())
    assert kept.select("code", "text").rows() == [("01.11", FINE[0]), ("01.12", FINE[1])]


def test_the_result_does_not_depend_on_timing():
    def jittery(call):
        time.sleep(random.random() / 500)
        return [" ".join(text.split()[:2]) for text in deterministic(call)]  # so that many repeat

    quotas = [quota(code, 40) for code in example_gates().notice.leaves[:5]]
    (one, _), (many, _) = run(jittery, quotas, 1), run(jittery, quotas, 32)
    assert one.counts()["reasons"]["duplicate"] > 0
    assert one.frame.equals(many.frame)


def test_a_shard_without_codes_gives_an_empty_corpus():
    drafts, calls = run(deterministic, [])
    assert (drafts.frame.height, drafts.counts()["requested"], calls) == (0, 0, [])
