"""Drafts that repeat their prompt: a title, a code, or a real example that it showed."""

import re
from collections.abc import Sequence
from functools import cached_property

import polars as pl
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from code2text.gates.settings import GateSettings
from code2text.gates.words import UNSPACED
from code2text.notice.model import Notice
from code2text.text import fold_texts

_DIGIT = re.compile(r"\d")
_TOKEN = re.compile(r"[\w.-]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")


def public_texts(notice: Notice) -> pl.Series:
    """All that the notice says."""
    columns = ("title", "includes", "includes_also", "excludes")
    return pl.concat([notice.frame[column] for column in columns]).drop_nulls()


class Prompted:
    def __init__(self, notice: Notice, settings: GateSettings) -> None:
        self._notice = notice
        self._settings = settings
        self._titles = {title.replace(" ", "") for title in fold_texts(notice.frame["title"])}
        # Another code that is all digits could as well be a year or a weight.
        keys = map(_key, notice.leaves)
        self._codes = {
            key for key in keys if len(key) >= 4 and not (key.isdigit() or key.isalpha())
        }

    def is_title(self, folded: str) -> bool:
        return folded.replace(" ", "") in self._titles

    def cites_code(self, text: str, code: str | None) -> bool:
        if code is None or not _DIGIT.search(text):
            return False
        if not self._codes.isdisjoint(map(_key, _TOKEN.findall(text))):
            return True
        own = _key(code)
        if len(own) < 3 and own.isdigit():
            return False
        spelling = r"[ .-]?".join(map(re.escape, own))
        return not own.isalpha() and bool(re.search(rf"\b{spelling}\b", text.casefold()))

    def echoes(self, folded: str, examples: Sequence[str]) -> bool:
        """Whether a text holds one of the folded real texts that its prompt showed.

        A short or common text inside another is a coincidence, unless the model had just read it.
        """
        for example in examples:
            # However short it is, one changed letter does not hide it.
            cutoff = 100 * min(self._settings.similarity, 1 - 1 / max(len(example), 8)) - 1e-5
            if Levenshtein.distance(folded, example, score_cutoff=1) <= 1:
                return True
            if (
                len(example) <= len(folded)
                and fuzz.partial_ratio(example, folded, score_cutoff=cutoff)
                and _is_phrase(example)
                and example not in self._public
            ):
                return True
        return False

    @cached_property
    def _public(self) -> str:
        return "\n".join(fold_texts(public_texts(self._notice)))


def _key(code: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", code).casefold()


def _is_phrase(folded: str) -> bool:
    """More than a word: a generator cannot avoid the one word that names a trade."""
    return " " in folded or pl.Series([folded]).str.count_matches(UNSPACED).item() > 3
