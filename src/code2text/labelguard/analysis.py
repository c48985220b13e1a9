"""What LabelGuard gets right and wrong, and what it seems to look at. Aggregates only."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import pearsonr

from code2text.text import fold, fold_texts

_BINS = 20


@dataclass(frozen=True)
class Metrics:
    accuracy: float
    f1: float
    false_positive_rate: float  # the share of human texts taken for an LLM's

    @classmethod
    def of(cls, called_llm: NDArray[np.bool_], is_llm: NDArray[np.bool_]) -> "Metrics":
        return cls(
            accuracy=float(np.mean(called_llm == is_llm)),
            f1=float(2 * np.sum(called_llm & is_llm) / (called_llm.sum() + is_llm.sum())),
            false_positive_rate=float(np.mean(called_llm[~is_llm])),
        )


def histograms(scores: NDArray[np.float64], is_llm: NDArray[np.bool_]) -> dict[str, list[Any]]:
    edges = np.arange(_BINS + 1) / _BINS
    right = (scores > 0.5) == is_llm
    groups = {"right": right, "wrong": ~right, "human": ~is_llm, "llm": is_llm}
    counts = {name: np.histogram(scores[rows], edges)[0].tolist() for name, rows in groups.items()}
    return {"edges": edges.tolist(), **counts}


def traits(texts: Sequence[str], stop_words: Collection[str]) -> pl.DataFrame:
    """Ten traits of each text. Rates are per character, or per word for stop words."""
    text = pl.col("text")
    patterns = {
        "punctuation": r"[\p{P}|]",
        "full_stops": r"\.",
        "commas": ",",
        "colons": ":",
        "separators": r"[|;\-]",
        "capitals": r"\p{Lu}",
        "digits": r"\d",
    }
    is_stop_word = pl.element().is_in(fold_texts(stop_words))
    return pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)}).select(
        words=text.str.count_matches(r"\S+"),
        **{name: text.str.count_matches(p) / text.str.len_chars() for name, p in patterns.items()},
        stop_words=fold(text).str.split(" ").list.eval(is_stop_word).list.mean(),
        capital_first=text.str.contains(r"^\p{Lu}"),
    )


def correlations(
    human_texts: Sequence[str], called_llm: NDArray[np.bool_], stop_words: Collection[str]
) -> list[dict[str, Any]]:
    """Pearson's r between each trait and the verdict "LLM"; None where either never varies."""
    rows = []
    for trait in traits(human_texts, stop_words).cast(pl.Float64):
        r = p_value = None
        if trait.n_unique() > 1 and 0 < called_llm.mean() < 1:
            r, p_value = map(float, pearsonr(trait.to_numpy(), called_llm.astype(float)))
        rows.append({"trait": trait.name, "r": r, "p_value": p_value})
    return rows
