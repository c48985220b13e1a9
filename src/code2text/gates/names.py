"""Which words of the real texts are names.

Capitals prove a name but their absence proves little, since many people type in one case. So a
rare word is a name unless the notice or the dictionary vouches for it.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from code2text.gates.dictionary import Dictionary
from code2text.gates.words import Hashes, Words, among, tally
from code2text.text import fold

_CAPITALISED = r"\p{Lu}[\p{Ll}\p{M}]+"
_MID_SENTENCE = rf"(?:^|[ '’])\p{{Ll}}+[ '’\"«“(]+{_CAPITALISED}"
_FULL_NAME = r"\p{Lu}[\p{L}\p{M}]+(?: \p{Lu}[\p{L}\p{M}]+)+"
# Under this share of known words, the dictionary is not that of the texts' language.
_MIN_COVERAGE = 0.5
# A word in a larger share of the texts says nothing about its neighbour: "of", "and".
_FUNCTION_WORD = 0.05


def find_names(
    texts: pl.Series,
    real: Words,
    counts: pl.Series,
    notice: Words,
    dictionary: Dictionary,
    rare_below: int,
) -> Hashes:
    """Sorted hashes of names of one or two words.

    `real` holds the words of the raw `texts`, and `counts` how many texts hold each of them.
    """
    word, count = pl.col("word"), pl.col("count")
    ordinary, proper = pl.col("ordinary"), pl.col("proper")
    evidence = (
        pl.DataFrame({"word": real.distinct, "count": counts})
        .with_columns(
            ordinary=word.is_in(dictionary.ordinary.implode()),
            proper=word.is_in(dictionary.proper.implode()),
            derived=dictionary.looks_derived(word),
            private=~word.is_in(notice.distinct.implode()) & word.str.contains(r"\p{L}"),
        )
        .join(_count_capitalised(texts), on="word", how="left", maintain_order="left")
    )
    known, rare = ordinary | proper, count < rare_below
    covered = evidence.filter(known)["count"].sum() >= _MIN_COVERAGE * counts.sum()
    capitalised = (2 * pl.col("capitalised").fill_null(0) > count) & (word.str.len_chars() >= 3)
    # Shorter unknown words are mostly the trade's acronyms.
    unlisted = ~known & (word.str.len_chars() >= 4)
    verdicts = evidence.select(
        alone=pl.col("private")
        & (
            (capitalised & (rare | ~known) & (not dictionary.capitalises_nouns))
            | (rare & proper & ~ordinary)
            | (rare & unlisted & ~pl.col("derived") & covered)
        ),
        with_neighbour=pl.col("private") & rare & (unlisted | proper),
        function_word=(count > _FUNCTION_WORD * len(real.sizes)) & (word.str.len_chars() <= 3),
    )
    alone = Words.of(real.distinct.filter(verdicts["alone"])).hashes
    suspect, neutral = verdicts["with_neighbour"].to_numpy(), verdicts["function_word"].to_numpy()
    pairs = _rare_pairs(real, suspect, neutral, _full_names(texts), rare_below)
    names = np.unique(np.concatenate([alone, pairs]))
    return names[~among(names, np.sort(notice.runs_of(2)))]


def _count_capitalised(texts: pl.Series) -> pl.DataFrame:
    """How often each word has a capital right after a word that has none."""
    found = texts.str.extract_all(_MID_SENTENCE).explode().drop_nulls().alias("word")
    spellings = found.value_counts(name="capitalised")
    return spellings.group_by(fold(pl.col("word").str.extract(f"({_CAPITALISED})$"))).sum()


def _full_names(texts: pl.Series) -> Hashes:
    """A first name and a surname can both be ordinary words: Rose Baker, Jean PETIT."""
    prose = texts.filter(texts.str.contains(r" \p{Ll}{2}"))  # neither upper nor title case
    found = prose.str.extract_all(_FULL_NAME).explode().drop_nulls().unique()
    named = found.filter(found.str.contains(r"\p{Ll}")).to_frame("name")
    return Words.of(named.select(fold(pl.col("name"))).to_series()).runs_of(2)


def _rare_pairs(
    real: Words,
    suspect: NDArray[np.bool_],
    neutral: NDArray[np.bool_],
    others: Hashes,
    rare_below: int,
) -> Hashes:
    """Among `others` and the pairs that hold a suspect word, those that few texts hold."""
    marked, telling = suspect[real.ids], ~neutral[real.ids]
    held = (marked | np.roll(marked, -1)) & telling & np.roll(telling, -1)
    pairs = real.runs_of(2)
    candidates = np.unique(np.concatenate([pairs[held[real.left >= 2]], others]))
    pairs.sort()
    return candidates[tally(candidates, pairs) < rare_below]
