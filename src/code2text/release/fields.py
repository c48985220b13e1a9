"""Every piece of text in a release's files, read back from their bytes as a recipient would."""

import csv
import html
import io
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import PurePosixPath

import polars as pl

_SHOWN_ATTRIBUTE = re.compile(r"title|alt|value|content|placeholder|aria-label|data-.*")


def read_fields(name: str, data: bytes) -> dict[str, list[str]]:
    """A table's cells by column. Any other file's pieces of text, under the name ""."""
    suffix = PurePosixPath(name).suffix
    if suffix == ".parquet":
        table = pl.read_parquet(data).cast(pl.String).fill_null("")
        return {column.name: column.to_list() for column in table}
    text = data.decode("utf-8-sig")
    if suffix == ".csv":
        return {head: cells for head, *cells in zip(*csv.reader(io.StringIO(text)), strict=True)}
    if suffix == ".json":
        return {"": list(json_strings(json.loads(text)))}
    if suffix == ".html":
        page = _Page()
        page.feed(text)
        page.close()
        return {"": page.pieces}
    return {"": re.split(r"[\n|]", html.unescape(text))}


def json_strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from json_strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from json_strings(item)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._in_json = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_json = tag == "script" and "json" in (dict(attrs).get("type") or "")
        self.pieces += [value for key, value in attrs if value and _SHOWN_ATTRIBUTE.fullmatch(key)]

    def handle_endtag(self, tag: str) -> None:
        self._in_json = False

    def handle_data(self, data: str) -> None:
        self.pieces += json_strings(json.loads(data)) if self._in_json else [data]

    def handle_comment(self, data: str) -> None:
        self.pieces.append(data)
