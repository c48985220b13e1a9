import os
import uuid
from pathlib import Path

import pytest

from code2text import store
from code2text.telemetry import switch_off_telemetry
from tests.support.services import Minio, missing

switch_off_telemetry()
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ.pop("CODE2TEXT_SET", None)


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("CODE2TEXT_DATA"):
        missing("CODE2TEXT_DATA does not name the folder of the benchmark and official notices")
    return Path(os.environ["CODE2TEXT_DATA"]).resolve()


@pytest.fixture(scope="session")
def minio_server(tmp_path_factory):
    server = Minio(tmp_path_factory.mktemp("minio"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def minio(minio_server, monkeypatch):
    """The URI of a new bucket, with the environment set to reach it."""
    for name in ("AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL_S3", "AWS_PROFILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"{minio_server.url}/")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", minio_server.user)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", minio_server.password)
    bucket = f"test-{uuid.uuid4().hex[:12]}"
    store._s3().mkdir(bucket)
    return f"s3://{bucket}"


@pytest.fixture(params=["folder", "s3"])
def root(request, tmp_path):
    """An empty place to store things, of each kind."""
    return str(tmp_path / "root") if request.param == "folder" else request.getfixturevalue("minio")
