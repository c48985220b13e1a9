"""Small counts of real rows could point to a respondent, so a release never shows them."""


def is_masked(count: int, min_count: int) -> bool:
    """Whether this count, and any figure computed on so few real rows, must be hidden."""
    return 0 < count < min_count


def round_count(count: int, min_count: int) -> int:
    """To a multiple of `min_count`: exact counts would give a masked one away by subtraction."""
    return max(1, round(count / min_count)) * min_count if count else 0


def mask_count(count: int, min_count: int) -> str:
    """A count of real rows as it may be shown: "1,205", "0" or "<5"."""
    return f"<{min_count}" if is_masked(count, min_count) else f"{round_count(count, min_count):,}"
