import pytest

from code2text import store
from code2text.errors import InputError, ServiceError
from tests.support.asking import ask
from tests.support.llm_server import deterministic, serve


def test_a_rerun_asks_only_for_what_is_missing(root):
    with serve() as server:
        first, _ = ask(server, 10, root, concurrency=2)
        assert len(store.list_files(root)) == 1
        second, counts = ask(server, 13, root, concurrency=7)
    assert second[:10] == first
    assert sorted(call.body["seed"] for call in server.calls[10:]) == [10, 11, 12]
    assert (counts["calls"], counts["calls_replayed"]) == (13, 10)


def test_answers_outlive_a_failed_run_and_failures_do_not(root):
    def reply(call):
        return deterministic(call) if call.number < 5 else ""

    with serve(reply) as broken, pytest.raises(InputError):
        ask(broken, 30, root, concurrency=1, retries=0)
    with serve() as repaired:
        answers, _ = ask(repaired, 30, root)
    assert sorted(call.body["seed"] for call in repaired.calls) == list(range(5, 30))
    assert all(answer.texts for answer in answers)


def test_a_torn_last_write_costs_one_call(root):
    with serve(lambda call: ["é" * 50]) as server:
        ask(server, 5, root)
        (name,) = store.list_files(root)
        uri = store.join(root, name)
        store.write_bytes(uri, store.read_bytes(uri)[:-61])
        answers, _ = ask(server, 5, root)
    assert len(server.calls) == 6
    assert [answer.texts for answer in answers] == [("é" * 50,)] * 5


def test_another_model_does_not_get_the_saved_answers(tmp_path):
    with serve() as server:
        ask(server, 2, str(tmp_path))
        ask(server, 2, str(tmp_path), model="other")
    assert len(server.calls) == 4


def test_a_file_that_another_shard_compacts_away_is_found_in_the_new_one(tmp_path, monkeypatch):
    with serve() as server:
        ask(server, 3, str(tmp_path))
        listings = iter([{"gone.jsonl": 1}])
        real = store.list_files
        monkeypatch.setattr(store, "list_files", lambda uri: next(listings, None) or real(uri))
        ask(server, 3, str(tmp_path))
    assert len(server.calls) == 3


def test_a_store_that_fails_stops_the_run_before_answers_are_wasted(tmp_path, monkeypatch):
    def full(uri, data):
        raise ServiceError("the disk is full")

    monkeypatch.setattr(store, "write_bytes", full)
    with serve() as server, pytest.raises(ServiceError, match="disk is full"):
        ask(server, 100, str(tmp_path), concurrency=2)
    assert len(server.calls) <= 6
