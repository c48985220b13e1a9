"""The best model's reader: a text is its words and punctuation, a word is its character n-grams."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from code2text.classifier.chunks import Texts, folded_stop_words, split_chunks, without
from code2text.classifier.model import VOCABULARY
from code2text.classifier.ragged import Ids, Ragged, index_strings
from code2text.classifier.settings import BestModelSettings
from code2text.text import fold

_SIZES = (3, 4, 5)
# A Chinese character, a run of other letters and digits, or a mark that separates phrases.
_WORD = r"\p{Han}|[\p{L}\p{N}\p{M}\p{Cf}--\p{Han}]+|[\p{Po}\p{Ps}--']"


@dataclass(frozen=True)
class Words:
    """Texts as the network reads them."""

    texts: Ragged  # of distinct words
    ngrams: Ragged  # the known n-grams of each distinct word
    sizes: Ids  # how many it has, known or not: a half-known word counts for less


@dataclass(frozen=True)
class NgramReader:
    ngrams: pl.Series
    stop_words: list[str]  # folded
    max_words: int

    @classmethod
    def fit(
        cls, texts: Texts, settings: BestModelSettings, stop_words: Collection[str]
    ) -> tuple["NgramReader", Words]:
        """A reader that knows the commonest n-grams of `texts`, and `texts` as it reads them."""
        stops = folded_stop_words(stop_words)
        words, rows = _split(texts, stops, settings.max_words)
        lists = _ngrams(words)
        ngrams, of_words = index_strings(lists)
        uses = np.bincount(rows.values, minlength=len(words))
        counts = np.bincount(of_words.values, uses[of_words.owners], minlength=len(ngrams))
        commonest = np.argsort(-counts, kind="stable")[: settings.vocabulary]
        reader = cls(ngrams.gather(commonest[counts[commonest] > 0]), stops, settings.max_words)
        return reader, reader._look_up(rows, lists)

    def encode(self, texts: Texts) -> Words:
        words, rows = _split(texts, self.stop_words, self.max_words)
        return self._look_up(rows, _ngrams(words))

    def to_files(self) -> dict[str, bytes]:
        state = vars(self) | {"ngrams": self.ngrams.to_list()}
        return {VOCABULARY: json.dumps(state, ensure_ascii=False).encode()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "NgramReader":
        state = json.loads(files[VOCABULARY])
        return cls(**state | {"ngrams": pl.Series(state["ngrams"], dtype=pl.String)})

    def _look_up(self, rows: Ragged, lists: pl.Series) -> Words:
        known = pl.int_range(len(self.ngrams), eager=True)
        ids = pl.element().replace_strict(self.ngrams, known, default=-1, return_dtype=pl.Int64)
        every = Ragged.from_lists(lists.list.eval(ids))
        return Words(rows, every.filter(every.values >= 0), every.lengths)


def _split(texts: Texts, stop_words: list[str], max_words: int) -> tuple[pl.Series, Ragged]:
    chunks, rows = split_chunks(texts)
    spellings, of_chunks = index_strings(chunks.str.normalize("NFKC").str.extract_all(_WORD))
    spelling = pl.first()
    folded = pl.coalesce(fold(spelling).replace("", None), spelling)
    lists = spellings.to_frame().select(without(folded, stop_words)).to_series()
    words, of_spellings = index_strings(lists)
    return words, rows.expand(of_chunks.expand(of_spellings)).head(max_words)


def _ngrams(words: pl.Series) -> pl.Series:
    """Each word between < and >, whole and in pieces."""
    word, size, start = pl.col("word"), pl.col("size"), pl.col("start")
    length = word.str.len_chars().cast(pl.Int64)
    return (
        pl.LazyFrame({"word": "<" + words + ">"})
        .with_row_index()
        .with_columns(size=pl.concat_list(length, *_SIZES).list.unique(maintain_order=True))
        .explode("size")
        .filter(size <= length)
        .with_columns(start=pl.int_ranges(length - size + 1))
        .explode("start")
        .group_by("index", maintain_order=True)
        .agg(word.str.slice(start, size))
        .collect()["word"]
    )
