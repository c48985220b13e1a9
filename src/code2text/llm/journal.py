"""Answers saved as they arrive, so that a rerun asks only for those missing."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from code2text import store
from code2text.llm.batching import Batcher
from code2text.llm.request import Answer

FORMAT_VERSION = 1


class Journal:
    """A folder of JSON-lines files, keyed by the content of the request.

    S3 cannot append, so the answers that arrive during one write make up the next file. Every
    process reads all files and writes its own, hence shards can change and pods can overlap.
    """

    def __init__(self, uri: str) -> None:
        self._uri = uri
        self._answers: dict[str, Answer] = {}
        self._files: dict[str, bytes] = {}
        self._writer = Batcher(self._write)
        self._load()

    def get(self, key: str) -> Answer | None:
        return self._answers.get(key)

    async def save(self, key: str, answer: Answer) -> None:
        """Returns once the answer would survive a kill."""
        tokens = [answer.prompt_tokens, answer.completion_tokens]
        entry = {"format_version": FORMAT_VERSION, "key": key, "texts": answer.texts}
        await self._writer.submit(json.dumps(entry | {"tokens": tokens}, ensure_ascii=False))

    async def flush(self) -> None:
        await self._writer.finish(drop_waiting=False)

    def compact(self) -> None:
        """Replace the many small files of this process by one."""
        if len(self._files) > 1:
            small = list(self._files)
            self._write_file(b"".join(self._files.values()))
            with ThreadPoolExecutor(16) as pool:
                list(pool.map(store.remove, small))

    def _write(self, lines: list[str]) -> list[None]:
        self._write_file("".join(f"{line}\n" for line in lines).encode())
        return [None] * len(lines)

    def _write_file(self, data: bytes) -> None:
        uri = store.join(self._uri, f"{uuid.uuid4().hex}.jsonl")
        store.write_bytes(uri, data)
        self._files[uri] = data

    def _load(self) -> None:
        seen: set[str] = set()
        vanished = True
        # A file vanishes when another shard compacts; its answers are then in a newer one.
        while vanished:
            names = sorted(set(store.list_files(self._uri)) - seen)
            seen.update(names)
            with ThreadPoolExecutor(16) as pool:
                contents = list(pool.map(self._read, names))
            vanished = None in contents
            for line in b"\n".join(filter(None, contents)).split(b"\n"):
                # A torn line costs one call.
                with suppress(ValueError, LookupError, TypeError):
                    entry = json.loads(line)
                    if entry["format_version"] == FORMAT_VERSION:
                        read, written = entry["tokens"]
                        answer = Answer(tuple(entry["texts"]), None, read, written)
                        self._answers.setdefault(entry["key"], answer)

    def _read(self, name: str) -> bytes | None:
        try:
            return store.read_bytes(store.join(self._uri, name))
        except store.MissingFileError:
            return None
