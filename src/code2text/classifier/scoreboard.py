"""Top-1 by zone, as lines for a terminal."""

from collections.abc import Mapping

from code2text.evaluation.metrics import Evaluation
from code2text.evaluation.zones import ZONES


def scoreboard(title: str, evaluations: Mapping[str, Evaluation]) -> list[str]:
    """One line per named evaluation, all on the same rows. A zone without rows shows a dash."""
    zones = ("all", *ZONES)
    first = next(iter(evaluations.values()))
    table = [
        [title, *zones],
        ["  rows", *(f"{s.rows if s else 0:,}" for s in map(first.at, zones))],
    ]
    table += [
        [f"  {name}", *("-" if top1 is None else f"{top1:.3f}" for top1 in map(scores.top1, zones))]
        for name, scores in evaluations.items()
    ]
    width = max(len(row[0]) for row in table)
    return [name.ljust(width) + "".join(cell.rjust(9) for cell in cells) for name, *cells in table]
