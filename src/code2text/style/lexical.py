"""Vocabulary and length: what can be compared without any model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import wasserstein_distance

from code2text.text import fold_texts

_BINS = 30


def lexical_diversity(samples: Mapping[str, Sequence[str]]) -> dict[str, dict[str, float | None]]:
    """Each sample's share of distinct words, word pairs and character 4-grams, once folded.

    The share falls as a sample grows, so all are cut to the same number of n-grams. Characters
    serve the scripts that put no space between words.
    """
    folded = {name: fold_texts(texts) for name, texts in samples.items()}
    shares: dict[str, dict[str, float | None]] = {name: {} for name in samples}
    for metric, split, n in (
        ("words", str.split, 1),
        ("word_pairs", str.split, 2),
        ("char_4grams", list, 4),
    ):
        ngrams = {
            name: [gram for text in texts for gram in _ngrams(split(text), n)]
            for name, texts in folded.items()
        }
        size = min(map(len, ngrams.values()))
        for name, grams in ngrams.items():
            shares[name][metric] = len(set(grams[:size])) / size if size else None
    return shares


def length_distribution(texts: Sequence[str], real: Sequence[str]) -> dict[str, Any]:
    """Lengths in characters. The bins come from `real`, and the last holds all longer texts."""
    lengths, reference = [len(text) for text in texts], [len(text) for text in real]
    width = int(np.percentile(reference, 99) // (_BINS - 5)) + 1
    bins = np.minimum(np.array(lengths) // width, _BINS - 1)
    return {
        "mean": float(np.mean(lengths)),
        **{f"p{p}": float(np.percentile(lengths, p)) for p in (10, 50, 90)},
        "distance": float(wasserstein_distance(lengths, reference)),
        "bin_width": width,
        "shares": (np.bincount(bins, minlength=_BINS) / len(lengths)).tolist(),
    }


def _ngrams(units: Sequence[str], n: int) -> list[tuple[str, ...]]:
    return list(zip(*(units[start:] for start in range(n)), strict=False))
