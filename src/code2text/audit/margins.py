"""How well a number of rows measures a proportion, at 95%."""

from math import ceil, sqrt

Z = 1.96


def rows_needed(proportion: float, margin: float, population: int | None = None) -> int:
    rows = Z**2 * proportion * (1 - proportion) / margin**2
    return ceil(rows / (1 + (rows - 1) / population) - 1e-9 if population else rows)


def wilson(proportion: float, rows: float) -> tuple[float, float]:
    """Unlike the normal interval, it stays honest near 0 and 1. `rows` may be an effective size."""
    centre = proportion + Z**2 / (2 * rows)
    spread = Z * sqrt(proportion * (1 - proportion) / rows + Z**2 / (4 * rows**2))
    scale = 1 + Z**2 / rows
    return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)
