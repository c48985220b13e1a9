"""Stop words for `code2text train`, which needs no config and so may be told no language."""

from importlib.resources import files

import polars as pl

from code2text.classifier.chunks import folded_stop_words
from code2text.stopwords import stop_words
from code2text.text import fold

_SAMPLE = 5_000
_MIN_SHARE = 0.05


def likeliest_stop_words(texts: pl.Series) -> list[str]:
    """The bundled list that these texts use most, or none if they hardly use any."""
    sample = texts.gather_every(len(texts) // _SAMPLE + 1).to_frame()
    words = sample.select(fold(pl.first()).str.split(" ").explode()).to_series()
    names = sorted(file.name for file in files("code2text.stopwords").iterdir())
    lists = [stop_words(name.removesuffix(".txt")) for name in names if name.endswith(".txt")]
    uses, likeliest = max((words.is_in(folded_stop_words(one)).sum(), one) for one in lists)
    return likeliest if uses >= _MIN_SHARE * len(words) else []
