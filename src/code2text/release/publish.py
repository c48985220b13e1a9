"""Putting checked files under `release/`, and moving `latest` to them."""

from collections.abc import Mapping

from code2text import store
from code2text.errors import InputError
from code2text.release.bundle import DESCRIPTION

LATEST = "latest"


def release_folder(root: str, run: str) -> str:
    if run.lower() == LATEST:
        raise InputError(f"run: '{LATEST}' names the newest release; give the run another name")
    return store.join(root, "release", run)


def publish(root: str, run: str, files: Mapping[str, bytes]) -> None:
    """S3 cannot rename a folder, so the description comes last and marks the release as whole."""
    folder = release_folder(root, run)
    store.remove(store.join(folder, DESCRIPTION))
    store.write_files(folder, {name: data for name, data in files.items() if name != DESCRIPTION})
    store.write_bytes(store.join(folder, DESCRIPTION), files[DESCRIPTION])
    store.write_bytes(store.join(root, "release", LATEST), f"{run}\n".encode())


def latest_run(root: str) -> str | None:
    try:
        return store.read_bytes(store.join(root, "release", LATEST)).decode().strip()
    except store.MissingFileError:
        return None
