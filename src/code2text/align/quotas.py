"""P(Y): how many texts each code gets."""

import numpy as np
import polars as pl

from code2text.align.settings import AlignSettings

_POWERS = {"flat": 0.0, "between": 0.5, "real": 1.0}


def quotas(drafts: pl.Series, real: pl.Series, settings: AlignSettings) -> dict[str, int]:
    """For each code that has drafts. Both series hold one code per row."""
    codes = drafts.unique().sort().to_list()
    rows = dict(real.value_counts().iter_rows())
    weights = np.array([rows.get(code, 0) for code in codes]) ** _POWERS[settings.distribution]
    if not weights.any():
        weights = np.ones(len(codes))
    floor = settings.min_per_code
    size = max(settings.size or len(drafts), floor * len(codes))
    # Codes under the floor are raised to it, and the others share what is left.
    raised = np.zeros(len(codes), bool)
    shares = size * weights / weights.sum()
    while (under := ~raised & (shares < floor - 1e-9)).any():
        raised |= under
        left = size - floor * raised.sum()
        shares = np.where(raised, floor, left * weights / (weights[~raised].sum() or 1))
    # Rounding the running total keeps the sum.
    whole = np.diff(np.floor(np.cumsum(shares) + 0.5), prepend=0).astype(int)
    return dict(zip(codes, whole.tolist(), strict=True))
