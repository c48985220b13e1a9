"""What embeddings smooth away: case, accents, spacing, typos, syntax and length."""

from collections.abc import Callable, Sequence

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer

_TOKEN = regex.compile(r"\w+|\S")
_CONTENT_WORD = regex.compile(r"\w{5,}")
_LONGEST = 400  # characters


def count_ngrams(texts: Sequence[str]) -> list[csr_matrix]:
    """Counts of cased characters, of words and of sentence shapes, hashed: no text is stored."""
    return [
        # scikit-learn would squeeze double spaces, which people type and LLMs do not.
        _count(texts, lambda text: text.replace(" ", "␣"), "char", 5),
        _count(texts, str.lower, "word", 3),
        _count(texts, lambda text: _CONTENT_WORD.sub(_shape, text), "word", 5),
    ]


def length_profile(texts: Sequence[str]) -> NDArray[np.float32]:
    """Each length as bumps, narrow and wide, so that a linear model can fit any curve to it."""
    lengths = np.arange(_LONGEST + 1)[:, None]
    bumps = [np.exp(-0.5 * ((lengths - np.arange(0, _LONGEST, w)) / w) ** 2) for w in (2, 15)]
    table = np.hstack(bumps).round(4).astype(np.float32)  # tiny floats are slow to multiply
    return table[[min(len(text), _LONGEST) for text in texts]]


def _shape(word: regex.Match[str]) -> str:
    """Its case and its last letter, which often marks number, gender or tense."""
    case = "UPPER" if word[0].isupper() else "Title" if word[0][0].isupper() else "lower"
    return f"{case}{word[0][-1]}"


def _count(texts: Sequence[str], view: Callable[[str], str], unit: str, longest: int) -> csr_matrix:
    hasher = HashingVectorizer(
        analyzer=unit,
        ngram_range=(1, longest),
        preprocessor=lambda text: f"␂{view(text)}␃",
        tokenizer=_TOKEN.findall if unit == "word" else None,
        token_pattern=None,
        n_features=2**20,
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    return hasher.transform(texts)
