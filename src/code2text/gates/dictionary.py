"""The ordinary words of the texts' language, which tell a rare trade word from a name."""

from dataclasses import dataclass
from functools import cache

import polars as pl
from simplemma.strategies import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from stop_words import LANGUAGE_MAPPING, get_stop_words

from code2text.text import fold

# Of the entries, 63% have a capital in German and 4% in English.
_CAPITALISED_NOUNS = 0.4
_MIN_STOP_WORD_SHARE = 0.05
_STEM = 5
_ENDING = 3
_COMMON_ENDING = 1 / 1000
_COMPOUND_HEAD = 6


@dataclass(frozen=True)
class Dictionary:
    ordinary: pl.Series  # folded
    proper: pl.Series  # folded; "baker" can be in both
    capitalises_nouns: bool

    def looks_derived(self, word: pl.Expr) -> pl.Expr:
        """Built like an ordinary word: a known stem and a common ending, or a prefix and a word.

        Trades coin words faster than dictionaries list them: "cordiste", "microbrewery".
        """
        endings = self.ordinary.str.tail(_ENDING).value_counts(normalize=True)
        common = endings.filter(pl.col("proportion") >= _COMMON_ENDING).to_series()
        stems = self.ordinary.str.head(_STEM).unique()
        suffixed = word.str.head(_STEM).is_in(stems.implode())
        suffixed &= word.str.tail(_ENDING).is_in(common.implode())
        heads = self.ordinary.filter(self.ordinary.str.len_chars() >= _COMPOUND_HEAD)
        tails = pl.concat_list(word.str.slice(prefix) for prefix in range(3, 9))
        prefixed = tails.list.eval(pl.element().is_in(heads.implode())).list.any()
        return (word.str.len_chars() >= _STEM + _ENDING) & (suffixed | prefixed)


def load_dictionary(words: pl.Series, counts: pl.Series, language: str) -> Dictionary:
    """For `language`, the one that these words are in, and English, which every trade borrows.

    `code2text gate` needs no config, and under a wrong language every rare word is a name.
    """
    languages = {language, "en", _likeliest_language(words, counts)} & SUPPORTED_LANGUAGES
    parts = [_load(code) for code in sorted(languages)]
    return Dictionary(
        ordinary=pl.concat([part.ordinary for part in parts]),
        proper=pl.concat([part.proper for part in parts]),
        capitalises_nouns=any(part.capitalises_nouns for part in parts),
    )


def _likeliest_language(words: pl.Series, counts: pl.Series) -> str:
    used = pl.DataFrame({"word": words, "count": counts})
    hits = _stop_words().join(used, on="word").group_by("language").agg(pl.col("count").sum())
    likely = hits.filter(pl.col("count") >= _MIN_STOP_WORD_SHARE * int(counts.sum()))
    return str(likely.sort("count", "language")["language"][-1]) if likely.height else "en"


@cache
def _stop_words() -> pl.DataFrame:
    rows = [(code, word) for code in LANGUAGE_MAPPING for word in get_stop_words(code)]
    frame = pl.DataFrame(rows, schema=["language", "word"], orient="row")
    return frame.with_columns(fold(pl.col("word"))).unique()


@cache
def _load(language: str) -> Dictionary:
    entry = pl.col("entry")
    entries = pl.DataFrame({"entry": list(DefaultDictionaryFactory().get_dictionary(language))})
    words = entries.select(word=fold(entry), capital=entry.str.contains(r"^\p{Lu}\p{Ll}"))
    if words["capital"].sum() > _CAPITALISED_NOUNS * words.height:
        return Dictionary(words["word"], words["word"].clear(), capitalises_nouns=True)
    ordinary, proper = words.filter(~pl.col("capital")), words.filter("capital")
    return Dictionary(ordinary["word"], proper["word"], capitalises_nouns=False)
