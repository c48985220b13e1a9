"""Numbers as the page shows them."""

from code2text.evaluation.intervals import Interval
from code2text.evaluation.trials import Estimate
from code2text.release.masking import is_masked
from code2text.report.blocks import Cell, Tone

MISSING = "–"
GROUPS = {
    "all": "Overall",
    "head": "Head",
    "body": "Body",
    "tail": "Tail",
    "unseen": "Unseen texts",
}


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.1%}"


def decimal(value: float | None, spec: str = ".3f") -> str:
    return MISSING if value is None else format(value, spec).replace("-", "−", value < 0)


def points(difference: float) -> str:
    return decimal(100 * difference, "+z.1f")


def counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def points_range(gain: Interval) -> str:
    return f"{points(gain.low)} to {points(gain.high)}"


def gain_tone(gain: Interval) -> Tone:
    """Coloured only when the interval excludes zero."""
    return "good" if gain.low > 0 else "bad" if gain.high < 0 else ""


def gain_cell(estimate: Estimate) -> Cell:
    gain = estimate.gain
    return Cell(points(gain.value), f"({points_range(gain)})", gain_tone(gain))


def top1_cell(estimate: Estimate) -> Cell:
    top1 = estimate.top1
    return Cell(percent(top1.value), f"({100 * top1.low:.1f} to {100 * top1.high:.1f})")


def shown_groups(groups: dict[str, Estimate], min_count: int) -> list[str]:
    """The groups with enough real rows for their figures to be released."""
    return [name for name, found in groups.items() if not is_masked(found.rows, min_count)]


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
