"""The record that a shard writes last. No manifest, no result."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError

from code2text import store
from code2text.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class StoredFile(BaseModel):
    sha256: str
    size: int
    rows: int | None = None


class Recipe(BaseModel):
    """All that a result depends on."""

    step: str
    version: int
    shard: int
    shards: int
    settings: dict[str, Any]
    inputs: list[str]
    """The fingerprint of each file read from outside the store."""
    needs: dict[str, str]
    """The fingerprint of each needed step's results."""


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    code2text_version: str
    fingerprint: str
    recipe: Recipe
    files: dict[str, StoredFile]
    elsewhere: dict[str, int] = {}
    """The sizes of its files outside its own folder, by path in the store."""
    counts: dict[str, Any] = {}
    finished: str
    seconds: float
    reused_from: str | None = None


def read_manifest(folder: str) -> Manifest | None:
    """None when it is missing or damaged: the shard then runs again."""
    uri = store.join(folder, MANIFEST)
    try:
        data = json.loads(store.read_bytes(uri))
        if data["format_version"] > FORMAT_VERSION:
            raise InputError(f"{uri} was written by a later code2text: upgrade to open this run")
        return Manifest.model_validate(data)
    except (store.MissingFileError, ValidationError, ValueError, KeyError, TypeError):
        return None


def write_manifest(folder: str, manifest: Manifest) -> None:
    store.write_bytes(store.join(folder, MANIFEST), manifest.model_dump_json(indent=1).encode())
