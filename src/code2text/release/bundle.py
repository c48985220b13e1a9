"""The files of a release, in memory, so that they are checked before any is written."""

import hashlib
import io
import json
from collections.abc import Mapping
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from code2text.gates.reasons import REASONS
from code2text.store import parquet_bytes
from code2text.tables.delimited import write_csv

FORMAT_VERSION = 1
DESCRIPTION = "release.json"
CHECKSUMS = "SHA256SUMS"


def build_files(
    corpus: pl.DataFrame, facts: Mapping[str, Any], report: bytes | None
) -> dict[str, bytes]:
    """`facts` are the run's aggregates: they fill the datasheet, and are published as they are."""
    description = {"format_version": FORMAT_VERSION, **facts, "corpus": _composition(corpus)}
    write_csv(corpus, csv := io.BytesIO(), header=True)
    files = {
        "corpus.parquet": parquet_bytes(corpus),
        "corpus.csv": csv.getvalue(),
        **({"report.html": report} if report else {}),
        **{name: _render(name, description) for name in ("README.md", "datasheet.md")},
        DESCRIPTION: json.dumps(description, indent=1, ensure_ascii=False).encode() + b"\n",
    }
    sums = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()]
    return files | {CHECKSUMS: "".join(sums).encode()}


def _composition(corpus: pl.DataFrame) -> dict[str, Any]:
    per_code = corpus["code"].value_counts()["count"].sort()
    provenance = ["method", "model", "prompt_version"]
    return {
        "texts": corpus.height,
        "codes": len(per_code),
        "texts_per_code": {
            "min": per_code[0],
            "median": per_code[len(per_code) // 2],
            "max": per_code[-1],
        },
        "sources": corpus.group_by(provenance).len("texts").sort(provenance).to_dicts(),
    }


def _render(name: str, description: Mapping[str, Any]) -> bytes:
    environment = Environment(
        loader=PackageLoader("code2text.release"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"n": "{:,}".format, "text": _as_text}
    return environment.get_template(f"{name}.j2").render(meanings=REASONS, **description).encode()


def _as_text(value: object) -> str:
    """A user's words, kept from acting as Markdown or HTML."""
    line = " ".join(str(value).split())
    return "".join(f"&#{ord(c)};" if c in "<>&|[]`*\\" else c for c in line)
