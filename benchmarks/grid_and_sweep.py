"""Run the grid and the sweep on the benchmark, and print their tables as Markdown.

    python benchmarks/grid_and_sweep.py --store DIR

Results that the store already holds are not computed again.
"""

import argparse
import logging
from pathlib import Path

from code2text.config import load_config
from code2text.evaluation.grid import GridResult
from code2text.evaluation.recommendation import SweepResult
from code2text.pipeline.runner import run_pipeline
from code2text.report.figures import decimal

CONFIG = Path(__file__).parents[1] / "configs" / "bodacc-naf2025-full.yaml"
GROUPS = ("all", "head", "body", "tail", "unseen")


def table(title, header, rows):
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")


def gain(estimate):
    return f"{estimate.gain:+z.3f}"


def means(summary, *metrics, **group):
    return [decimal(summary.mean(metric, **group)) for metric in metrics]


def print_grid(grid):
    rows = []
    for point in grid.points:
        theta, test = point.theta, point.test
        rows.append(
            [
                f"**{theta.dimension}**" if theta == grid.chosen else theta.dimension,
                f"{theta.learning_rate:g}",
                "on" if theta.preprocess else "off",
                *means(point.val, "top1"),
                f"{test.groups['all'].top1:.3f}",
                "θ*" if theta == grid.chosen else gain(test.groups["all"]),
                *means(test, "top5"),
                *means(test, "top1", zone="tail"),
                point.best_epoch,
            ]
        )
    header = ["Dimension", "Rate", "Preprocessing", "Validation", "Test top-1", "Gain on θ*"]
    table(f"Grid: θ* is {grid.chosen.name}", [*header, "Top-5", "Tail", "Best epoch"], rows)


def print_sweep(sweep):
    header = ["Training set", "Overall", "Head", "Body", "Tail", "Unseen texts"]
    for title, series in (
        ("M_α", ("mixed",)),
        ("All real rows, plus", ("added", "oversampled", "items")),
    ):
        real = sweep.point(sweep.plan.reference(series[0]).name)
        rows = [[real.training_set.name, *(f"{real.test.groups[g].top1:.3f}" for g in GROUPS)]]
        for point in sweep.points:
            if point.training_set.series in series:
                name = point.training_set.name
                label = f"**{name}**" if name in sweep.advice.values() else name
                rows.append([label, *(gain(point.test.groups[group]) for group in GROUPS)])
        table(f"{title} (N = {sweep.plan.size:,})", header, rows)
    rows = [[name, *(gain(over[g]) for g in GROUPS)] for name, over in sweep.over_baselines.items()]
    table(f"Gain of {sweep.advice['added']} on each baseline", header, rows)

    metrics = ("top1", "top3", "top5", "macro_recall", "confident_share", "confident_accuracy")
    shown = [sweep.points[0].training_set.name, *filter(None, sweep.advice.values())]
    rows = []
    for point in sweep.points:
        if point.training_set.name in shown or point.training_set.share == 1:
            rows.append(
                [point.training_set.name, *means(point.test, *metrics, "calibration_error")]
            )
            one_up = next(s.level for s in point.test.evaluations[0].scores if s.level != "leaf")
            rows[-1] += means(point.test, "top1", level=one_up)
    header = ["Training set", "Top-1", "Top-3", "Top-5", "Macro recall", "Confident"]
    table("Other metrics", [*header, "Right when confident", "ECE", "Top-1, one level up"], rows)
    for refused in sweep.plan.refused:
        print(f"Refused: {refused.name}: {refused.refusal}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    config = load_config(str(CONFIG), [f"store={arguments.store.resolve()}", *arguments.set])
    results = run_pipeline(config, until="recommend")
    print_grid(GridResult(**results.read_json("choose", "grid.json")))
    print_sweep(SweepResult(**results.read_json("recommend", "sweep.json")))
    rows = [
        [
            step,
            results.counts(step)["trainings"],
            f"{sum(m.seconds for m in results.manifests(step)):.0f}",
        ]
        for step in ("grid", "sweep")
    ]
    table("Cost", ["Step", "Trainings", "Seconds"], rows)


if __name__ == "__main__":
    main()
