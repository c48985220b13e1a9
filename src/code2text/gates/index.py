"""What the gates need to know of the real texts. It is as confidential as they are."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from code2text.errors import InputError
from code2text.gates.copies import CopyIndex
from code2text.gates.dictionary import load_dictionary
from code2text.gates.names import find_names
from code2text.gates.passages import find_passages
from code2text.gates.settings import GateSettings
from code2text.gates.wording import build_vocabulary
from code2text.gates.words import Hashes, Words, among, fold_series, hash_strings
from code2text.store import parquet_bytes

FORMAT_VERSION = 1
_TABLES = ("exact", "passages", "names")


@dataclass(frozen=True)
class RealIndex:
    copies: CopyIndex
    exact: Hashes  # of the folded texts without their spaces; sorted, like the next two
    passages: Hashes
    names: Hashes
    vocabulary: pl.DataFrame  # see `wording.build_vocabulary`

    @classmethod
    def build(
        cls,
        texts: pl.Series,
        public: pl.Series,
        settings: GateSettings,
        language: str = "en",
        cleaned: pl.Series | None = None,
    ) -> Self:
        """Index the real `texts`, and their `cleaned` forms. `public` holds the notice's texts."""
        written, real = _distinct(texts)
        if real.is_empty():
            raise InputError("the real data holds no text, so no draft can be checked against it")
        # Cleaned forms must not be copied either, but must not make their words look common.
        variants = real.clear() if cleaned is None else _distinct(_absent(cleaned, texts))[1]
        folded = pl.concat([real, variants])

        words = Words.of(real)
        counts = pl.Series(words.count_texts())
        allowed = pl.concat([public, pl.Series(settings.public_words, dtype=pl.String)])
        notice = Words.of(fold_series(allowed))
        dictionary = load_dictionary(words.distinct, counts, language)
        return cls(
            copies=CopyIndex.build(folded),
            exact=np.sort(_hash_unspaced(folded)),
            passages=find_passages(words, Words.of(variants), notice, settings),
            names=find_names(written, words, counts, notice, dictionary, settings.rare_below),
            vocabulary=build_vocabulary(words, notice, dictionary),
        )

    def is_copy(self, folded: pl.Series) -> NDArray[np.bool_]:
        return among(_hash_unspaced(folded), self.exact)

    def borrowed(self, words: Words) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which texts hold a real text or a rare passage, and which hold a name."""
        passage, name = np.zeros((2, len(words.sizes)), dtype=bool)
        for length, starts, hashes in words.runs(len(words.ids)):
            rows = words.rows[starts]
            passage[rows[among(hashes, self.passages)]] = True
            if length <= 2:
                name[rows[among(hashes, self.names)]] = True
        return passage, name

    def to_files(self) -> dict[str, bytes]:
        files = {"index.json": json.dumps({"format_version": FORMAT_VERSION}).encode()}
        for name in _TABLES:
            np.save(buffer := io.BytesIO(), getattr(self, name), allow_pickle=False)
            files[f"{name}.npy"] = buffer.getvalue()
        files["texts.parquet"] = parquet_bytes(self.copies.texts.to_frame("text"))
        files["vocabulary.parquet"] = parquet_bytes(self.vocabulary)
        return files

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        version = json.loads(files["index.json"]).get("format_version")
        if version != FORMAT_VERSION:
            raise InputError(
                f"the gate index has format version {version}, and this code2text reads "
                f"{FORMAT_VERSION}: build it again"
            )

        def array(name: str) -> Hashes:
            return np.asarray(np.load(io.BytesIO(files[f"{name}.npy"]), allow_pickle=False))

        texts = pl.read_parquet(files["texts.parquet"]).to_series().rechunk()
        return cls(
            copies=CopyIndex(texts),
            vocabulary=pl.read_parquet(files["vocabulary.parquet"]),
            **{name: array(name) for name in _TABLES},
        )


def _distinct(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each text once, as written and folded. Declaring twice does not make a passage common."""
    written = texts.drop_nulls().unique(maintain_order=True)
    folded = fold_series(written)
    first = folded.is_first_distinct() & (folded != "")
    return written.filter(first), folded.filter(first)


def _absent(strings: pl.Series, others: pl.Series) -> pl.Series:
    return strings.filter(~strings.is_in(others.implode()))


def _hash_unspaced(folded: pl.Series) -> Hashes:
    return hash_strings(folded.str.replace_all(" ", "", literal=True))
