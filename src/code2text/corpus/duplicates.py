"""Families of texts that are the same, or nearly, once folded."""

from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from rensa import RMinHash

from code2text.progress import track
from code2text.text import fold

SIMILARITY = 0.9
_BANDS, _BAND_SIZE = 16, 3
_CHUNK = 10_000

Ids = NDArray[np.int64]


def exact_families(texts: pl.Series) -> tuple[Ids, pl.Series]:
    """For each text, its position among the distinct folded texts; and those, sorted."""
    folded = texts.to_frame("text").select(fold(pl.col("text"))).to_series()
    ids = folded.rank("dense").to_numpy().astype(np.int64) - 1
    return ids, folded.gather(np.unique(ids, return_index=True)[1])


def near_families(distinct: pl.Series) -> Ids:
    """One id per folded text, shared by those that a chain of 90% edit similarity links.

    MinHash with LSH proposes pairs and the edit distance decides, so a link is never wrong,
    though one may be missed.
    """
    families = np.arange(len(distinct))
    if len(distinct) < 2:
        return families
    starts = track(range(0, len(distinct), _CHUNK), "near duplicates")
    bands = np.concatenate([_bands(distinct[start : start + _CHUNK]) for start in starts], axis=1)
    proposed = [_bucket_neighbours(bands, band) for band in range(_BANDS)]
    # One typo changes much of a short text's MinHash, but leaves its start or its end whole.
    for order in (distinct.arg_sort().to_numpy(), distinct.str.reverse().arg_sort().to_numpy()):
        proposed.append(_pairs(order[:-1], order[1:]))
    pairs = pl.concat(proposed).unique()
    lengths = distinct.str.len_chars()
    a, b = lengths.gather(pairs["a"]), lengths.gather(pairs["b"])
    pairs = pairs.filter((a >= SIMILARITY * b) & (b >= SIMILARITY * a))
    links = [chunk.filter(_similar(distinct, chunk)) for chunk in pairs.iter_slices(10 * _CHUNK)]
    if not links:
        return families
    linked = pl.concat(links)
    return _connect(families, linked["a"].to_numpy(), linked["b"].to_numpy())


def _connect(families: Ids, a: Ids, b: Ids) -> Ids:
    """Merge the families of each pair of positions. A family's id is its first position."""
    families = families.copy()
    while (apart := families[a] != families[b]).any():
        a, b = a[apart], b[apart]
        low, high = np.sort([families[a], families[b]], axis=0)
        np.minimum.at(families, high, low)
        while ((shorter := families[families]) != families).any():
            families = shorter
    return families


def _bands(texts: pl.Series) -> NDArray[np.uint32]:
    """One hash per band and text, from the MinHash of the text's character 3-grams."""
    padded = " " + texts + "  "
    letters = np.frombuffer(padded.str.join("").item().encode("utf-32-le"), np.uint32)
    wide = np.append(letters, [32, 32]).astype(np.uint64)
    grams = wide[:-2] << 42 | wide[1:-1] << 21 | wide[2:]
    ends = padded.str.len_chars().cum_sum().to_numpy().astype(np.uint64)
    grams[ends - 1] = grams[ends - 2] = grams[ends - 3]  # these two reached into the next text
    grams *= np.uint64(0x9E3779B97F4A7C15)
    grams ^= grams >> 32
    size = _BANDS * _BAND_SIZE
    digests = RMinHash.digest_matrix_from_flat_token_hashes(grams, np.insert(ends, 0, 0), size, 0)
    values = np.fromiter(chain.from_iterable(digests.to_rows()), np.uint32, len(texts) * size)
    weights = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)
    return np.ascontiguousarray((values.reshape(-1, _BANDS, _BAND_SIZE) @ weights).T)


def _bucket_neighbours(bands: NDArray[np.uint32], band: int) -> pl.DataFrame:
    """Each text with the next of its bucket: all pairs of a bucket would cost its size squared."""
    keys = bands[band].astype(np.uint64) << 32 | bands[band - 1]
    order = pl.Series(keys).arg_sort().to_numpy()
    same = np.flatnonzero(bands[band][order[1:]] == bands[band][order[:-1]])
    return _pairs(order[same], order[same + 1])


def _pairs(a: NDArray[np.uint32], b: NDArray[np.uint32]) -> pl.DataFrame:
    return pl.DataFrame({"a": np.minimum(a, b), "b": np.maximum(a, b)})


def _similar(distinct: pl.Series, pairs: pl.DataFrame) -> NDArray[np.bool_]:
    scores = cpdist(
        distinct.gather(pairs["a"]).to_list(),
        distinct.gather(pairs["b"]).to_list(),
        scorer=Levenshtein.normalized_similarity,
        score_cutoff=SIMILARITY - 1e-6,
        workers=-1,
    )
    return np.asarray(scores > 0)
