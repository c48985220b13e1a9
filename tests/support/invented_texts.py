"""Coded texts made of random words, where the right answer of a metric is known."""

import numpy as np
import polars as pl


def invented(size, seed, codes=("A", "B", "C", "D"), style=str):
    """Rows drawn from one distribution whatever the seed: each code has 60 words of its own."""
    letters = np.random.default_rng(0).choice(list("abdeilmnoprstu"), (len(codes), 60, 6))
    random = np.random.default_rng(seed)
    rows = []
    for row in range(size):
        words = random.choice(letters[row % len(codes)], random.integers(3, 7))
        rows.append((codes[row % len(codes)], style(" ".join(map("".join, words)))))
    return pl.DataFrame(rows, ["code", "text"], orient="row")


def polished(text):
    return f"{text.capitalize()}."
