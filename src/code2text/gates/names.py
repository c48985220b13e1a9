"""Which words of the real texts are names.

Capitals prove a name but their absence proves little, since many people type in one case. So a
rare word is a name unless the notice or the dictionary vouches for it.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from code2text.gates.dictionary import Dictionary
from code2text.gates.words import UNSPACED, Hashes, Words, among, fold_series, tally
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

    `real` holds the words of the raw `texts`, in order, and `counts` how many texts hold each.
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
    covered = int(evidence.filter(known)["count"].sum()) >= _MIN_COVERAGE * int(counts.sum())
    capitalised = (2 * pl.col("capitalised").fill_null(0) > count) & (word.str.len_chars() >= 3)
    # Up to three Latin letters are mostly the trade's acronyms. Three Korean ones are a name.
    unlisted = ~known & (word.str.len_bytes() >= 4) & ~word.str.contains(UNSPACED)
    frequent = count > _FUNCTION_WORD * len(real.sizes)
    # "Featherstone" looks derived too: a writer who uses capitals must have given it none.
    derived = evidence.select(rare & unlisted & pl.col("derived")).to_series().to_numpy()
    coined = pl.col("derived") & word.is_in(
        _left_in_lower_case(texts.gather(np.unique(real.rows[derived[real.ids]]))).implode()
    )
    verdicts = evidence.select(
        alone=pl.col("private")
        & (
            (capitalised & (rare | ~known) & (not dictionary.capitalises_nouns))
            | (rare & proper & ~ordinary)
            | (rare & unlisted & ~coined & covered)
        ),
        with_neighbour=pl.col("private") & rare & unlisted,
        with_another=proper
        & (word.str.len_chars() >= 3),  # "dog walker" is a trade, "john walker" a person
        function_word=~rare & frequent & (word.str.len_chars() <= 3),
    )
    alone = Words.of(real.distinct.filter(verdicts["alone"])).hashes
    pairs = _rare_pairs(real, verdicts, _full_names(texts), rare_below)
    names = np.unique(np.concatenate([alone, pairs]))
    return names[~among(names, np.sort(notice.runs_of(2)))]


def _count_capitalised(texts: pl.Series) -> pl.DataFrame:
    """How often each word has a capital right after a word that has none."""
    found = texts.str.extract_all(_MID_SENTENCE).explode().drop_nulls().alias("word")
    spellings = found.value_counts(name="capitalised")
    return spellings.group_by(fold(pl.col("word").str.extract(f"({_CAPITALISED})$"))).sum()


def _left_in_lower_case(texts: pl.Series) -> pl.Series:
    cased = texts.filter(texts.str.contains(r"\p{Lu}"))
    found = cased.str.extract_all(r"[\p{L}\p{M}]+").explode().drop_nulls().unique()
    return fold_series(found.filter(~found.str.contains(r"\p{Lu}")))


def _full_names(texts: pl.Series) -> Hashes:
    """A first name and a surname can both be ordinary words: Rose Baker, Jean PETIT."""
    prose = texts.filter(texts.str.contains(r" \p{Ll}{2}"))  # neither upper nor title case
    found = prose.str.extract_all(_FULL_NAME).explode().drop_nulls().unique()
    named = found.filter(found.str.contains(r"\p{Ll}"))
    return Words.of(fold_series(named)).runs_of(2)


def _rare_pairs(real: Words, verdicts: pl.DataFrame, others: Hashes, rare_below: int) -> Hashes:
    """Among `others` and the suspect pairs of neighbours, those that few texts hold."""

    def sides(verdict: str) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        flags = verdicts[verdict].to_numpy()[real.ids]
        return flags, np.roll(flags, -1)

    suspect = np.logical_or(*sides("with_neighbour")) & ~np.logical_or(*sides("function_word"))
    suspect |= np.logical_and(*sides("with_another"))
    pairs = real.runs_of(2)
    candidates = np.unique(np.concatenate([pairs[suspect[real.left >= 2]], others]))
    pairs.sort()
    return candidates[tally(candidates, pairs) < rare_below]
