"""The grid: top-1 by dimension, rate and preprocessing."""

from code2text.evaluation.grid import GridPoint, GridResult
from code2text.report.axes import Axis
from code2text.report.blocks import Block, Cell, Chart, Charts, Section, Table
from code2text.report.charts import Line, line_chart
from code2text.report.figures import counted, duration, percent, shown_groups, top1_cell


def grid_section(result: GridResult, min_count: int) -> Section:
    chosen = result.chosen_point
    blocks: list[Block] = [
        f"Chosen among {len(result.points)}: {result.chosen.name}. It is the smallest model within "
        f"{counted(100 * result.tolerance, 'point')} of the best validation top-1. The test rows "
        "play no part in the choice."
    ]
    if all("all" in shown_groups(split.groups, min_count) for split in (chosen.val, chosen.test)):
        blocks += [_charts(result), _table(result, min_count)]
    return Section("Grid", blocks)


def _charts(result: GridResult) -> Charts:
    ordered = sorted(result.points, key=lambda point: point.theta.dimension)
    dimensions = list(dict.fromkeys(point.theta.dimension for point in ordered))
    top1 = [point.val.groups["all"].top1.value for point in ordered]
    # Both modes share an axis, so that they can be compared by eye.
    y = Axis(format=".1%", span=(min(top1), max(top1)))
    charts: list[Chart] = []
    for mode in dict.fromkeys(point.theta.preprocess for point in ordered):
        by_rate: dict[float, list[tuple[float, float]]] = {}
        for point, value in zip(ordered, top1, strict=True):
            if point.theta.preprocess == mode:
                by_rate.setdefault(point.theta.learning_rate, []).append(
                    (point.theta.dimension, value)
                )
        charts.append(
            line_chart(
                f"Validation top-1, preprocessing {'on' if mode else 'off'}",
                [Line(f"rate {rate:g}", values) for rate, values in by_rate.items()],
                Axis("embedding dimension", log=True, ticks=dimensions),
                y,
                result.chosen.dimension if mode == result.chosen.preprocess else None,
                width=520,
            )
        )
    return Charts(charts)


def _table(result: GridResult, min_count: int) -> Table:
    tail = "tail" in shown_groups(result.chosen_point.test.groups, min_count)

    def row(point: GridPoint) -> list[Cell | str]:
        return [
            point.theta.name,
            percent(point.val.mean("top1")),
            top1_cell(point.test.groups["all"]),
            percent(point.test.mean("top5")),
            percent(point.test.mean("top1", "tail") if tail else None),
            percent(point.test.mean("confident_share")),
            percent(point.test.mean("confident_accuracy")),
            duration(point.seconds),
        ]

    header = ["Configuration", "Validation top-1", "Test top-1", "Test top-5", "Test tail"]
    return Table(
        "Every configuration",
        [*header, "Confident", "Right when confident", "Time to train"],
        [row(point) for point in result.points],
        marked=result.points.index(result.chosen_point),
        folded=True,
    )
