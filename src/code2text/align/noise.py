"""Slips at the rates of the real texts: lost accents, other spellings, abbreviations, typos."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from code2text.align.backoff import Choice
from code2text.text import fold

_WORD = r"[^\W\d_]{2,}"
_ACCENTS = re.compile("[\u0300-\u036f]")
_MIN_TYPO_LETTERS = 6  # a shorter word one letter away from another is mostly a word itself
_MAX_COMPARED = 3_000
_MAX_ABBREVIATION = 0.6  # of the word's length


class Noise:
    def __init__(self, sample: pl.DataFrame, clean: pl.Series, support: int) -> None:
        """`clean` is well-spelt text, the drafts and the notice: its words are not slips."""
        proper = _words(clean.to_frame("text").with_row_index("text_id").with_columns(cut=None))
        known = set(proper["word"])
        words = _words(sample)
        stripped = _stripped_texts(words, proper)
        self.unaccented = float(stripped.select(pl.mean("stripped")).item() or 0)
        careful = words.join(stripped.filter("stripped"), on="text_id", how="anti")
        counts = careful.group_by("word", "folded").agg(texts=pl.col("text_id").n_unique())
        counts = counts.sort("texts", "word", descending=True)
        variants: dict[str, dict[str, int]] = defaultdict(dict)
        for word, folded, texts in counts.filter(pl.col("texts") >= support).iter_rows():
            variants[folded][word] = texts
        for short, folded, texts in _abbreviations(careful, known, support):
            if folded in variants:
                variants[folded][short] = texts
        self.spellings = {
            word: Choice.of(group)
            for group in variants.values()
            if len(group) > 1
            for word in group
        }
        self.typos = Choice(_typo_rates(words, known, support))

    def apply(self, text: str, rng: Random) -> str:
        text = re.sub(_WORD, lambda word: self._respell(word[0], rng), text)
        return strip_accents(text) if rng.random() < self.unaccented else text

    def _respell(self, word: str, rng: Random) -> str:
        if word in self.spellings:
            word = self.spellings[word].draw(rng) or word
        if len(word) < _MIN_TYPO_LETTERS or not (typo := self.typos.draw(rng)):
            return word
        at = rng.randrange(1, len(word) - 2)
        before, letter, following, rest = word[:at], word[at], word[at + 1], word[at + 2 :]
        middle = {
            "dropped": following,
            "added": letter + letter + following,
            "swapped": following + letter,
            "replaced": rng.choice(word[1:]) + following,
        }
        return before + middle[typo] + rest


def strip_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _words(sample: pl.DataFrame) -> pl.DataFrame:
    word = pl.col("text").str.to_lowercase().str.extract_all(_WORD)
    words = sample.select("text_id", "cut", word=word).explode("word").drop_nulls("word")
    # The last word of a cut text would pass for an abbreviation.
    words = words.filter(pl.col("cut").is_null() | ~pl.col("text_id").is_last_distinct())
    folds = words.select("word").unique().with_columns(folded=fold(pl.col("word")))
    return words.join(folds, on="word", maintain_order="left")


def _stripped_texts(words: pl.DataFrame, proper: pl.DataFrame) -> pl.DataFrame:
    """Of the texts with several words that should take an accent, which have none."""
    accented = pl.col("word") != pl.col("folded")
    return (
        words.join(proper.filter(accented.mean().over("folded") > 0.5), on="folded", how="semi")
        .group_by("text_id")
        .agg(stripped=~accented.any(), words=pl.len())
        .filter(pl.col("words") > 1)
    )


def _abbreviations(
    words: pl.DataFrame, known: set[str], support: int
) -> Iterator[tuple[str, str, int]]:
    """Short unknown words, each with the word whose letters and neighbours it shares, folded."""
    folded, texts = pl.col("folded"), pl.col("text_id").n_unique()
    placed = pl.concat(
        words.select(
            "text_id", "word", "folded", side=side, beside=folded.shift(side).over("text_id")
        )
        for side in (1, -1)
    ).drop_nulls("beside")
    place = ["side", "beside", "initial"]
    placed = placed.with_columns(initial=folded.str.head(1))
    unknown = placed.filter(~pl.col("word").is_in(list(known)))
    short = unknown.with_columns(texts=texts.over("word")).filter(pl.col("texts") >= support)
    long = placed.select(*place, long="folded").unique()
    pairs = (
        short.join(long, on=place)
        .filter(folded.str.len_chars() <= _MAX_ABBREVIATION * pl.col("long").str.len_chars())
        .group_by("word", "folded", "long", "texts")
        .agg(shared=texts)
        .filter(pl.col("shared") >= support)
        .sort("shared", "long", "word", descending=True)
    )
    found = set()
    for word, letters, full, count, _ in pairs.iter_rows():
        if word not in found and LCSseq.similarity(letters, full) == len(letters):
            found.add(word)
            yield word, full, count


def _typo_rates(words: pl.DataFrame, known: set[str], support: int) -> dict[str, float]:
    """Per word and by kind, from the rare unknown words that are one edit from a frequent one."""
    words = words.filter(pl.col("folded").str.len_chars() >= _MIN_TYPO_LETTERS)
    counts = words.group_by("folded").agg(pl.len(), known=pl.col("word").is_in(list(known)).any())
    counts = counts.sort("len", "folded", descending=True)
    frequent = counts.filter(pl.col("len") >= support)["folded"].head(_MAX_COMPARED).to_list()
    rare = counts.filter(pl.col("len") < support, ~pl.col("known"))
    every = 1 + rare.height // _MAX_COMPARED
    kinds: Counter[str] = Counter()
    for word, count in rare.select("folded", "len").gather_every(every).iter_rows():
        match = process.extractOne(word, frequent, scorer=OSA.distance, score_cutoff=1)
        # A change of the last letter is more often a plural or a gender.
        if match and word[-1] == match[0][-1]:
            kinds[_kind(word, match[0])] += count * every
    return {kind: count / words.height for kind, count in sorted(kinds.items())}


def _kind(typo: str, word: str) -> str:
    if len(typo) != len(word):
        return "dropped" if len(typo) < len(word) else "added"
    return "swapped" if sorted(typo) == sorted(word) else "replaced"
