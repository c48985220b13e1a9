"""A checked notice, and what it says about each code."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from code2text.notice.citations import Citations
from code2text.notice.codes import LeafFinder
from code2text.notice.notes import Item, parse_notes

__all__ = ["NOTICE_SCHEMA", "CodeContext", "Item", "Notice", "make_context"]

NOTICE_SCHEMA = pl.Schema(
    {
        "code": pl.String(),
        "title": pl.String(),
        "parent": pl.String(),
        "level": pl.Int32(),
        "is_leaf": pl.Boolean(),
        "includes": pl.String(),
        "includes_also": pl.String(),
        "excludes": pl.String(),
    }
)


@dataclass(frozen=True)
class CodeContext:
    """All that a prompt may say about a code."""

    code: str
    title: str
    parent: str | None  # the title of the nearest ancestor that has another title
    items: tuple[Item, ...]  # Includes, then IncludesAlso
    excludes: tuple[str, ...]
    excluded_codes: tuple[
        str, ...
    ]  # the leaves that Excludes cites, or that lie under what it cites
    siblings: tuple[str, ...]  # the other leaves under the nearest ancestor that has some


class Notice:
    """One row per node, in `NOTICE_SCHEMA`. `read_notice` makes one from a user's file."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame
        self.leaves: list[str] = frame.filter("is_leaf")["code"].to_list()
        self._nodes = {node["code"]: node for node in frame.iter_rows(named=True)}

    def resolve(self, codes: pl.Series) -> pl.Series:
        """Each code as the notice spells it, or null if it is not one of its leaves."""
        return self._finder.resolve(codes)

    def describe(self) -> str:
        leaves = self.frame.filter("is_leaf")
        includes = leaves.select(pl.coalesce("includes", "includes_also").count()).item()
        return (
            f"{self.frame.height:,} nodes on {self.frame['level'].n_unique()} levels, "
            f"{leaves.height:,} leaves: {includes:,} with Includes, "
            f"{leaves['excludes'].count():,} with Excludes"
        )

    def title(self, code: str) -> str:
        return str(self._nodes[code]["title"])

    def ancestors(self, code: str) -> list[str]:
        """From the parent up to the root."""
        found = []
        while (code := self._nodes[code]["parent"]) is not None:
            found.append(code)
        return found

    def cited(self, code: str) -> list[str]:
        """The nodes that the code's Excludes cites, with ranges spelled out."""
        lines = _exclusions(self._nodes[code]["excludes"])
        return list(dict.fromkeys(node for line in lines for node in self._citations.find(line)))

    def context(self, code: str) -> CodeContext:
        node = self._nodes[code]
        ancestors = self.ancestors(code)
        families = (self._leaves_under[ancestor] for ancestor in ancestors)
        return make_context(
            node,
            ancestor_titles=[self.title(ancestor) for ancestor in ancestors],
            excluded=[leaf for cited in self.cited(code) for leaf in self._leaves_under[cited]],
            family=next((leaves for leaves in families if leaves != [code]), []),
        )

    def items_frame(self) -> pl.DataFrame:
        """The leaves' titles, items and examples, as `code, text` rows."""
        rows = []
        for code in self.leaves:
            items = _items(self._nodes[code])
            texts = [self.title(code), *(t for item in items for t in (item.text, *item.examples))]
            rows += [(code, text) for text in dict.fromkeys(texts)]
        return pl.DataFrame(rows, {"code": pl.String, "text": pl.String}, orient="row")

    @cached_property
    def _finder(self) -> LeafFinder:
        return LeafFinder(self.leaves, self._nodes.keys() - set(self.leaves))

    @cached_property
    def _citations(self) -> Citations:
        return Citations({code: node["level"] for code, node in self._nodes.items()})

    @cached_property
    def _leaves_under(self) -> dict[str, list[str]]:
        under = defaultdict(list)
        for leaf in self.leaves:
            for node in (leaf, *self.ancestors(leaf)):
                under[node].append(leaf)
        return under


def make_context(
    node: dict[str, str],
    *,
    ancestor_titles: Sequence[str],
    excluded: Sequence[str],
    family: Sequence[str],
) -> CodeContext:
    """The context of a row of the notice, given its surroundings in the file or in the graph."""
    code, title = node["code"], node["title"]
    return CodeContext(
        code=code,
        title=title,
        parent=next((t for t in ancestor_titles if t.casefold() != title.casefold()), None),
        items=_items(node),
        excludes=_exclusions(node.get("excludes")),
        excluded_codes=tuple(sorted(set(excluded) - {code})),
        siblings=tuple(sorted(set(family) - {code})),
    )


def _items(node: dict[str, str]) -> tuple[Item, ...]:
    return parse_notes(node.get("includes")) + parse_notes(node.get("includes_also"))


def _exclusions(notes: str | None) -> tuple[str, ...]:
    return tuple(
        f"{item.text}: {'; '.join(item.examples)}" if item.examples else item.text
        for item in parse_notes(notes)
    )
