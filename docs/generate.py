"""Rewrite the tables of the docs that come from the code: `python docs/generate.py`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin

from code2text.config import Config
from code2text.pipeline.declaration import PIPELINE
from code2text.settings import Section

DOCS = Path(__file__).parent
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def steps() -> Iterator[str]:
    yield "| Step | Job | Reads |\n|---|---|---|"
    for step in PIPELINE.values():
        name = f"`{step.name}`" + " (sharded)" * bool(step.shards)
        yield f"| {name} | {step.summary} | {', '.join(step.needs)} |"


def settings() -> Iterator[str]:
    by_section: dict[str, list[str]] = {}
    for key, row in _rows(Config):
        by_section.setdefault(key.split(".")[0] if "." in key else "Top level", []).append(row)
    for section, rows in by_section.items():
        yield f"\n## {section}\n\n| Setting | Default | Meaning |\n|---|---|---|"
        yield from rows


def _rows(section: type[Section], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in section.model_fields.items():
        key, kind = prefix + name, field.annotation
        if isinstance(kind, type) and issubclass(kind, Section):
            yield from _rows(kind, f"{key}.")
            continue
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        shown = "" if default in (None, "") else f"`{json.dumps(default, ensure_ascii=False)}`"
        meaning = field.description or ""
        if get_origin(kind) is Literal:
            meaning += f" One of {', '.join(f'`{choice}`' for choice in get_args(kind))}."
        cells = [f"`{key}`" + " †" * bool(field.exclude), shown, meaning]
        yield key, "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def regenerated(page: Path) -> str:
    tables = {"steps": steps, "settings": settings}
    return _BLOCK.sub(
        lambda block: block[1] + "\n".join(tables[block[2]]()) + "\n" + block[3],
        page.read_text(encoding="utf-8"),
    )


if __name__ == "__main__":
    for name in ("pipeline.md", "settings.md"):
        (DOCS / name).write_text(regenerated(DOCS / name), encoding="utf-8")
