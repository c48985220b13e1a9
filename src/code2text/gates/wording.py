"""Gibberish and glued words: the ways in which a generator fools a discriminator."""

import re
from collections import Counter
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from code2text.gates.dictionary import Dictionary
from code2text.gates.words import Words

# Control characters, undecodable bytes, pieces of a JSON answer, or a text without a letter.
DEBRIS = r'[\x00-\x08\x0e-\x1f\x7f\x{fffd}]|```|\{\s*"|"\s*[:,]\s*["\[]|"\s*\]|^\P{L}*$'
# A letter held down, a syllable or a phrase said again and again.
_STUTTER = re.compile(r"([^\W\d])\1{4}|(\w{2,4})\2{3}|\b(\w[\w ]{1,30}?)(?: \3\b){2}")
# Latin, Greek and Cyrillic: alphabets small enough for unseen letter triples to mean something.
_ALPHABETIC = re.compile(r"[a-z\u00c0-\u052f]+")
_SAMPLE = 25_000
_MIN_SEEN = 100
_MIN_RANDOM_LETTERS = 7
_MIN_GLUED_LETTERS = 12
_MIN_PIECES = 3
_FUNCTION_WORDS = 30


def build_vocabulary(real: Words, notice: Words, dictionary: Dictionary) -> pl.DataFrame:
    """Every known `word`, whether the texts have `used` it, and if it can be a `piece` of another.

    Any long word can be spelled with a dictionary's short ones, so those must be in common use.
    """
    frequent = [
        words.distinct.gather(np.argsort(-np.bincount(words.ids), kind="stable")[:_FUNCTION_WORDS])
        for words in (real, notice)
    ]
    used = pl.concat([real.distinct, notice.distinct])
    word, length = pl.col("word"), pl.col("word").str.len_chars()
    known = pl.concat([used, dictionary.ordinary, dictionary.proper]).unique().sort()
    return known.to_frame("word").with_columns(
        used=word.is_in(used.implode()),
        piece=(length >= 5)
        | ((length == 4) & word.is_in(used.implode()))
        | ((length >= 2) & word.is_in(pl.concat(frequent).implode())),
    )


class Wording:
    """Judges only the words that the notice, the dictionary and the real texts all lack."""

    def __init__(self, vocabulary: pl.DataFrame) -> None:
        self._vocabulary = vocabulary
        self._fault = lru_cache(maxsize=100_000)(self._word_fault)

    def fault(self, folded: str) -> str | None:
        """The reason to reject a text, if it has one."""
        if _STUTTER.search(folded):
            return "gibberish"
        unknown = (word for word in folded.split() if word not in self._known)
        return next(filter(None, map(self._fault, unknown)), None)

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self._vocabulary["word"].to_list())

    @cached_property
    def _pieces(self) -> frozenset[str]:
        return frozenset(self._vocabulary.filter("piece")["word"].to_list())

    @cached_property
    def _trigrams(self) -> frozenset[str]:
        return frozenset(_trigrams(self._sample))

    @cached_property
    def _letters(self) -> frozenset[str]:
        """Those seen often enough to say which triples are unlikely."""
        return frozenset(letter for letter, n in Counter(self._sample).items() if n >= _MIN_SEEN)

    @cached_property
    def _sample(self) -> str:
        parts = (part["word"] for part in self._vocabulary.partition_by("used"))
        return " ".join(w for part in parts for w in part.gather_every(1 + len(part) // _SAMPLE))

    def _word_fault(self, word: str) -> str | None:
        if len(word) < _MIN_RANDOM_LETTERS or not _ALPHABETIC.fullmatch(word):
            return None
        if len(word) >= _MIN_GLUED_LETTERS and self._is_glued(word):
            return "glued_words"
        unseen = [trigram not in self._trigrams for trigram in _trigrams(f" {word} ")]
        unlikely = 3 * sum(unseen) > len(unseen) and self._letters.issuperset(word)
        return "gibberish" if unlikely else None

    def _is_glued(self, word: str) -> bool:
        """Whether it takes several known words to spell it. Two make an ordinary compound."""
        fewest = {0: 0}
        for end in range(2, len(word) + 1):
            ways = [n + 1 for start, n in fewest.items() if word[start:end] in self._pieces]
            if ways:
                fewest[end] = min(ways)
        return fewest.get(len(word), 0) >= _MIN_PIECES


def _trigrams(text: str) -> list[str]:
    return [text[start : start + 3] for start in range(len(text) - 2)]
