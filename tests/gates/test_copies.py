import random

import numpy as np
import polars as pl
import pytest
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from code2text.gates import copies
from code2text.gates.copies import CopyIndex


@pytest.fixture(params=["numpy", "compiled"], autouse=True)
def both_searches(request, monkeypatch):
    if request.param == "compiled":
        monkeypatch.setattr(copies, "COMPILE_FROM_TEXTS", 0)


def near(real, texts, similarity=0.9):
    index = CopyIndex.build(pl.Series(real))
    return index.near(pl.Series(texts, dtype=pl.String), similarity).tolist()


def edited(text, alphabet, rng):
    """Edits of one kind or of all, scattered or in a burst, around the 10% that decides."""
    letters, kinds = list(text), rng.choice(["i", "d", "s", "ids"])
    burst = rng.choice([None, 0, len(text) // 2, len(text)])
    for _ in range(rng.randint(0, len(text) // 4 + 1)):
        at = rng.randint(0, len(letters)) if burst is None else min(burst, max(0, len(letters) - 1))
        kind = rng.choice(kinds)
        letters[at : at + (kind != "i")] = rng.choice(alphabet) if kind != "d" else ""
    return "".join(letters)


@pytest.mark.parametrize("similarity", [0.9, 0.75, 1.0])
@pytest.mark.parametrize("alphabet", ["etaoin shrdlu", "ab", "пекарня хлб", "餐饮服务面包店𠀀"])
def test_finds_exactly_what_brute_force_finds(alphabet, similarity):
    rng = random.Random(0)
    real = ["".join(rng.choices(alphabet, k=rng.randint(1, 220))) for _ in range(600)]
    texts = [edited(text, alphabet, rng) for text in real]
    edits = process.cdist(texts, real, scorer=Indel.distance).astype(int)
    lengths = np.add.outer(list(map(len, texts)), list(map(len, real)))
    expected = (100 * edits <= round(100 * (1 - similarity)) * lengths).any(axis=1)
    found = np.array(near(real, texts, similarity))

    assert found.tolist() == expected.tolist()
    assert found.any()
    levenshtein = process.cdist(texts, real, scorer=Levenshtein.normalized_similarity)
    assert found[levenshtein.max(axis=1) >= similarity - 1e-6].all()


def test_the_threshold_itself_is_a_copy():
    assert near(["abcdefghij"], ["abcdefghix", "abcdefghxy"]) == [True, False]
    # 2 * 9 / (9 + 11) is 0.9, though the Levenshtein similarity is only 0.82.
    assert near(["abcdefghi"], ["abcdefghixy", "abcdefghixyz"]) == [True, False]
    assert near(["abcdefghixy", "abcdefghixyz"], ["abcdefghi", "abcdefgh"]) == [True, False]


def test_nothing_to_search():
    assert near(["bakery"], []) == []
    assert near(["bakery"], ["", "a" * 500]) == [False, False]
