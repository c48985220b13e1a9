import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from code2text.errors import InputError
from code2text.release.tracking import log_to_mlflow, reach_mlflow


def test_numbers_are_logged_once_and_words_never(tmp_path, monkeypatch):
    from mlflow import MlflowClient

    monkeypatch.setenv("MLFLOW_TRACKING_URI", tmp_path.as_uri())
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    figures = {"gate": {"kept": 3, "note": "words"}, "train": {"real+synthetic": {"top1": 0.5}}}
    for _ in range(2):
        log_to_mlflow("trial", "monday", figures)

    client = MlflowClient(tmp_path.as_uri())
    (run,) = client.search_runs([client.get_experiment_by_name("trial").experiment_id])
    assert run.data.metrics == {"gate/kept": 3, "train/real_synthetic/top1": 0.5}
    assert (run.info.run_name, run.info.status) == ("monday", "FINISHED")


def test_there_is_no_default_server(monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    with pytest.raises(InputError, match="MLFLOW_TRACKING_URI"):
        reach_mlflow("trial")


def test_a_refusal_does_not_show_the_password(monkeypatch):
    class Refuse(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        uri = f"http://me:hunter2@127.0.0.1:{server.server_port}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        with pytest.raises(InputError, match="credentials") as refusal:
            reach_mlflow("trial")
        server.shutdown()
    assert "hunter2" not in str(refusal.value)
