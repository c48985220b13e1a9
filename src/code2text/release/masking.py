"""Small counts of real rows could point to a respondent, so a release never shows them."""


def is_masked(count: int, min_count: int) -> bool:
    """Whether this count, and any figure computed on so few real rows, must be hidden."""
    return 0 < count < min_count


def mask_count(count: int, min_count: int) -> str:
    """A count of real rows as it may be shown: "1,204", "0" or "<5"."""
    return f"<{min_count}" if is_masked(count, min_count) else f"{count:,}"
