import time

import pytest
from aiohttp import web

from code2text.errors import InputError, ServiceError
from code2text.llm.request import Failure
from tests.support.asking import SECRET, ask
from tests.support.llm_server import DROP, HANG, deterministic, error, faulty, serve

CUT = {"message": {"content": '{"texts": ["a", "b", "c"]}'}, "finish_reason": "length"}
TOO_LONG = "This model's maximum context length is 4096 tokens. However, your request has 5000"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("code2text.llm.client.FIRST_WAIT", 0.001)


def test_the_request_carries_the_schema_the_caps_and_the_key(monkeypatch):
    monkeypatch.setenv("MY_KEY", "sesame\n")
    extra = {"top_p": "0.9", "chat_template_kwargs": {"enable_thinking": "false"}, "seed": None}
    with serve() as server:
        (answer,), counts = ask(server, api_key_env="MY_KEY", max_tokens=99, extra_body=extra)
    (call,) = server.calls
    assert call.schema == {
        "type": "array",
        "items": {"type": "string"},
        "minItems": 3,
        "maxItems": 3,
    }
    assert call.headers["Authorization"] == "Bearer sesame"
    assert call.headers["Content-Type"] == "application/json"
    assert (call.body["max_tokens"], call.body["top_p"], "seed" in call.body) == (99, 0.9, False)
    assert call.body["chat_template_kwargs"] == {"enable_thinking": False}
    assert list(answer.texts) == deterministic(call)
    assert counts["prompt_tokens"] == len(call.prompt) // 4


@pytest.mark.parametrize(
    "fault",
    [
        lambda: error(429),
        lambda: error(503),
        lambda: error(500),
        lambda: DROP,
        lambda: HANG,
        lambda: CUT,
        lambda: '{"texts": ["a", ',
        lambda: {"message": {"content": None}},
        lambda: web.Response(),
        lambda: web.Response(text="<html>Gateway login</html>"),
        lambda: web.json_response({"choices": []}),
    ],
)
def test_a_passing_fault_is_retried(fault):
    with serve(lambda call: fault() if call.number == 0 else ["x", "y", "z"]) as server:
        (answer,), _ = ask(server, timeout=1)
    assert answer.texts == ("x", "y", "z")
    assert len(server.calls) >= 2


def test_a_bad_answer_is_asked_again_with_another_seed_and_its_tokens_count():
    with serve(lambda call: CUT if call.number == 0 else ["x"]) as server:
        (answer,), _ = ask(server)
    first, second = server.calls
    assert first.body["seed"] != second.body["seed"]
    assert answer.prompt_tokens == 2 * (len(first.prompt) // 4)


def test_every_call_gets_through_a_flaky_server():
    with serve(faulty) as server:
        answers, counts = ask(server, 40, retries=15)
    assert [len(answer.texts) for answer in answers] == [3] * 40
    assert counts["calls"] == 40 and counts["retries"] > 15


@pytest.mark.parametrize(
    ("reply", "kind", "cause"),
    [
        (lambda call: error(401, call.prompt), InputError, "OPENAI_API_KEY"),
        (lambda call: error(404, call.prompt), InputError, "llm.model"),
        (lambda call: error(429, "insufficient_quota"), InputError, "no credit"),
        (lambda call: error(400, TOO_LONG + call.prompt), InputError, "model's context"),
        (lambda call: error(400, "no response_format here"), InputError, "llm.structured_output"),
        (lambda call: error(422, call.prompt), InputError, "refuses the request"),
        (lambda call: CUT, InputError, "llm.max_tokens"),
        (lambda call: "", InputError, "is empty"),
        (lambda call: call.prompt, InputError, "not a list of texts"),
        (lambda call: error(500, call.prompt), ServiceError, "5xx"),
        (lambda call: error(429, call.prompt), ServiceError, "429"),
        (lambda call: DROP, ServiceError, "cannot be reached"),
    ],
)
def test_a_lasting_fault_stops_early_with_its_cause_and_no_prompt(reply, kind, cause, caplog):
    caplog.set_level("DEBUG")
    with serve(reply) as server, pytest.raises(kind, match=cause) as raised:
        ask(server, 500, concurrency=4, retries=1)
    assert len(server.calls) < 60
    assert SECRET not in f"{raised.value} {raised.value.__cause__} {caplog.text}"


def test_a_short_run_that_only_times_out_is_an_error_too():
    with serve(lambda call: HANG) as server, pytest.raises(ServiceError, match=r"llm\.timeout"):
        ask(server, 2, timeout=0.05, retries=0)


def test_an_outage_after_a_good_start_stops_the_run():
    def reply(call):
        return deterministic(call) if call.number < 100 else error(500)

    with serve(reply) as server, pytest.raises(ServiceError, match=r"20 of 1\d\d calls"):
        ask(server, 150, concurrency=1, retries=0)


def test_one_prompt_that_is_too_long_fails_alone_and_is_not_retried():
    def reply(call):
        return error(400, TOO_LONG) if call.body["seed"] == 1 else deterministic(call)

    with serve(reply) as server:
        answers, counts = ask(server, 3)
    assert [answer.failure for answer in answers] == [None, Failure.TOO_LONG, None]
    assert (len(server.calls), counts["calls_failed_prompt_too_long"]) == (3, 1)


def test_concurrency_backs_off_then_recovers(monkeypatch):
    monkeypatch.setattr("code2text.llm.client.FIRST_WAIT", 0.02)
    refused = []

    def reply(call):
        if call.number < 100 and call.in_flight > 2:
            refused.append(call)
            return error(429)
        return deterministic(call)

    with serve(reply, delay=0.03) as server:
        answers, _ = ask(server, 300, concurrency=16, retries=3)
    assert all(answer.texts for answer in answers)
    assert 0 < len(refused) < 50  # without backing off, 14 calls in 16 would be refused
    assert 8 < max(call.in_flight for call in server.calls[200:]) <= 16


def test_retry_after_is_obeyed():
    times = []

    def reply(call):
        times.append(time.monotonic())
        return ["x"] if call.number else error(429, **{"Retry-After": "1"})

    with serve(reply) as server:
        ask(server)
    assert times[1] - times[0] >= 1
