"""The bucket policy of the manual, on a real MinIO."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from code2text import store
from code2text.errors import InputError
from tests.support.services import missing

PAGE = Path(__file__).parents[2] / "docs" / "confidentiality.md"


def test_a_reader_sees_the_releases_and_nothing_private(minio, minio_server, tmp_path, monkeypatch):
    if not shutil.which("mc"):
        missing("mc is not on PATH (conda-forge has minio-client)")
    for name in ("release/v1/corpus.csv", "private/v1/prepare/train.parquet"):
        store.write_bytes(f"{minio}/code2text/{name}", b"rows")
    (policy,) = re.findall(r"```json\n(.*?)```", PAGE.read_text(), re.DOTALL)
    (tmp_path / "policy.json").write_text(policy.replace("BUCKET", minio.removeprefix("s3://")))
    admin = f"http://{minio_server.user}:{minio_server.password}@{minio_server.address}"
    for command in (
        "user add local reader reader-password",
        "policy create local code2text-releases policy.json",
        "policy attach local code2text-releases --user reader",
    ):
        subprocess.run(
            ["mc", "--config-dir", tmp_path, "admin", *command.split()],
            env=os.environ | {"MC_HOST_local": admin},
            cwd=tmp_path,
            check=True,
        )
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "reader")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "reader-password")

    assert store.read_files(f"{minio}/code2text/release") == {"v1/corpus.csv": b"rows"}
    with pytest.raises(InputError, match="refused"):
        store.read_bytes(f"{minio}/code2text/private/v1/prepare/train.parquet")
    with pytest.raises(InputError, match="refused"):
        store.list_files(f"{minio}/code2text/private")
