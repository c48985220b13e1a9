import errno
import threading
import time

import polars as pl
import pytest

from code2text import store
from code2text.errors import InputError, ServiceError
from tests.support.services import free_port


def test_files_are_written_listed_read_and_removed(root):
    files = {"a.txt": b"one", "deep/é b.txt": b"three"}
    store.write_files(f"{root}/run", files)
    store.write_bytes(f"{root}/run-2/other.txt", b"a sibling with the same prefix")

    assert store.list_files(f"{root}/run") == {"a.txt": 3, "deep/é b.txt": 5}
    assert store.list_folders(root) == ["run", "run-2"]
    assert store.read_files(f"{root}/run") == files
    assert store.exists(f"{root}/run/deep")

    store.remove(f"{root}/run")
    assert not store.exists(f"{root}/run")
    assert list(store.list_files(root)) == ["run-2/other.txt"]
    assert store.list_files(f"{root}/run") == {}
    assert store.list_folders(f"{root}/run") == []


def test_parquet_bytes_do_not_depend_on_chunks(root):
    frame = pl.DataFrame({"code": ["01.10", "01.2"], "n": [1, 2]})
    store.write_parquet(f"{root}/a.parquet", pl.concat([frame[:1], frame[1:]], rechunk=False))
    assert store.read_bytes(f"{root}/a.parquet") == store.parquet_bytes(frame)
    assert store.read_parquet(f"{root}/a.parquet").equals(frame)


def test_a_full_disk_leaves_the_old_file_and_can_be_retried(root):
    store.write_bytes(f"{root}/a", b"old")
    with pytest.raises(ServiceError, match="disk is full"), store.open_write(f"{root}/a") as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert store.read_files(root) == {"a": b"old"}


def test_fingerprint_follows_content_only(root):
    store.write_files(root, {"one/a": b"1", "two/a": b"1"})
    assert store.fingerprint(f"{root}/one") == store.fingerprint(f"{root}/two")
    store.write_bytes(f"{root}/two/a", b"2")
    assert store.fingerprint(f"{root}/one") != store.fingerprint(f"{root}/two")


def test_a_missing_file_is_named(root):
    for read in (store.read_bytes, store.fingerprint, store.size):
        with pytest.raises(InputError, match=r"nowhere\.csv: no such file"):
            read(f"{root}/nowhere.csv")


def test_a_missing_bucket_is_named_and_not_created(minio):
    with pytest.raises(InputError, match="no such bucket"):
        store.write_bytes("s3://not-a-bucket/a", b"1")


def test_s3_has_no_default_server(monkeypatch):
    for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match="AWS_ENDPOINT_URL"):
        store.read_bytes("s3://bucket/a")


@pytest.mark.parametrize("operation", [store.read_bytes, store.exists, store.list_files])
def test_a_token_that_s3_refuses_is_not_worth_a_retry(minio, monkeypatch, operation):
    store.write_bytes(f"{minio}/a", b"1")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "no-longer-valid")
    with pytest.raises(InputError, match="AWS_SESSION_TOKEN") as failure:
        operation(f"{minio}/a")
    assert "no-longer-valid" not in str(failure.value)


def test_a_server_that_is_down_is_worth_a_retry(minio, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(ServiceError, match="S3 failed"):
        store.exists(f"{minio}/a")


def test_minio_restarted_during_writes_leaves_only_whole_files(minio, minio_server):
    data, written, failures = bytes(8_000_000), [], []

    def write():
        for number in range(12):
            try:
                store.write_bytes(f"{minio}/{number}", data)
                written.append(str(number))
            except Exception as error:
                failures.append(error)

    writer = threading.Thread(target=write)
    writer.start()
    while not written:
        time.sleep(0.001)
    minio_server.stop()
    minio_server.start()
    writer.join()

    sizes = store.list_files(minio)
    assert set(sizes.values()) == {len(data)}
    assert set(written) <= set(sizes)
    assert all(isinstance(failure, ServiceError) for failure in failures)


def test_one_of_two_creators_wins(minio):
    assert [store.create(f"{minio}/lock", data) for data in (b"1", b"2")] == [True, False]
    assert store.read_bytes(f"{minio}/lock") == b"1"
