"""The report's tokeniser, with a vocabulary that is the same at every training."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from code2text.classifier.chunks import Texts, folded_stop_words, split_chunks, without
from code2text.classifier.model import VOCABULARY
from code2text.classifier.ragged import Ragged
from code2text.classifier.settings import ReportModelSettings
from code2text.text import fold

_SPECIAL = ["[UNK]", "[CLS]", "[SEP]"]
_CLS, _SEP = 1, 2
# WordPiece's cost is quadratic in a word's length, and it gives up on longer ones.
_MAX_WORD = 100


@dataclass(frozen=True)
class WordPiece:
    tokens: list[str]
    preprocess: bool
    stop_words: list[str]  # folded
    max_tokens: int

    @classmethod
    def fit(
        cls, texts: Texts, settings: ReportModelSettings, stop_words: Collection[str] = ()
    ) -> "WordPiece":
        stops = folded_stop_words(stop_words) if settings.preprocess else []
        chunks, rows = split_chunks(texts)
        chunks = prepare(chunks, settings.preprocess, stops)
        learner = _tokenizer([])
        # The trainer breaks ties by token id, and numbers the "##x" pieces in the order of a hash
        # map, which changes in every process. Declaring them first fixes their ids.
        letters = set(learner.normalizer.normalize_str(" ".join(chunks))) - {" "}
        trainer = trainers.WordPieceTrainer(
            vocab_size=settings.vocabulary,
            special_tokens=_SPECIAL + [f"##{letter}" for letter in sorted(letters)],
            show_progress=False,
        )
        counts = np.bincount(rows.values, minlength=len(chunks))
        learner.train_from_iterator(_repeated(chunks, counts.tolist()), trainer)
        ids = learner.get_vocab()
        return cls(
            sorted(ids, key=ids.__getitem__), settings.preprocess, stops, settings.max_tokens
        )

    def encode(self, texts: Texts) -> Ragged:
        """Token ids, between [CLS] and [SEP] as in the report."""
        chunks, rows = split_chunks(texts)
        chunks = prepare(chunks, self.preprocess, self.stop_words)
        ids = [encoded.ids for encoded in self._encoder.encode_batch_fast(chunks.to_list())]
        pieces = Ragged.from_lengths(
            np.fromiter(chain.from_iterable(ids), np.int64), np.fromiter(map(len, ids), np.int64)
        )
        body = rows.expand(pieces).head(self.max_tokens - 2)
        framed = Ragged.from_lengths(
            np.full(len(body.values) + 2 * len(body), _SEP), body.lengths + 2
        )
        framed.values[framed.offsets[:-1]] = _CLS
        framed.values[np.arange(len(body.values)) + 2 * body.owners + 1] = body.values
        return framed

    def to_files(self) -> dict[str, bytes]:
        return {VOCABULARY: json.dumps(asdict(self), ensure_ascii=False).encode()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "WordPiece":
        return cls(**json.loads(files[VOCABULARY]))

    @cached_property
    def _encoder(self) -> Tokenizer:
        return _tokenizer(self.tokens)


def _tokenizer(tokens: list[str]) -> Tokenizer:
    vocabulary = {token: index for index, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, max_input_chars_per_word=_MAX_WORD))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def prepare(chunks: pl.Series, preprocess: bool, stop_words: list[str]) -> pl.Series:
    text = pl.first()
    if preprocess:
        text = without(fold(text), stop_words).list.join(" ")
    # Scripts written without spaces have words as long as the text.
    cut = text.str.replace_all(rf"(\S{{{_MAX_WORD // 2}}})", "$1 ")
    return chunks.to_frame().select(cut).to_series()


def _repeated(chunks: pl.Series, counts: list[int]) -> Iterator[str]:
    """The trainer takes no counts, only text."""
    for chunk, count in zip(chunks, counts, strict=True):
        for done in range(0, count if chunk else 0, 1000):
            yield f"{chunk} " * min(1000, count - done)
