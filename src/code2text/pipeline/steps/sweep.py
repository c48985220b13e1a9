"""List the sweep's training sets, train on each with every seed, recommend."""

import time
from itertools import product

from code2text.config import Config
from code2text.pipeline.corpora import CORPUS_STEPS, corpus_names, read_corpora
from code2text.pipeline.held_out import read_held_out, read_trials, write_held_out, write_trials
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task


def plan(task: Task) -> None:
    from code2text.evaluation.sweep import plan_sweep

    config = task.config
    notice = load_notice(task)
    real = task.read("prepare", "train.parquet")
    theta = task.read_json("choose", "theta.json") if task.ran("choose") else {}
    model = config.train.report.model_copy(update=theta)
    planned = plan_sweep(real, read_corpora(task), notice, model, config.sweep)
    write_held_out(task, config.sweep.held_out_rows, real, notice)
    task.write_json("plan.json", planned.model_dump())
    task.count(training_sets=len(planned.sets), refused=len(planned.refused))


def train(task: Task) -> None:
    from code2text.classifier.training import train_classifier
    from code2text.evaluation.sweep import SweepPlan, training_rows
    from code2text.evaluation.trials import score_trial

    config = task.config
    notice = load_notice(task)
    real, corpora = task.read("prepare", "train.parquet"), read_corpora(task)
    planned = SweepPlan(**task.read_json("sweep-plan", "plan.json"))
    held_out = read_held_out(task, "sweep-plan")
    settings = config.train.model_copy(update={"report": planned.model})
    stops = config.stop_words_in_use
    # By size, so that dealing them out in turn gives shards of equal cost.
    sets = sorted(planned.sets, key=lambda found: found.real_rows + found.other_rows)
    trials = []
    for wanted, seed in list(product(sets, config.sweep.seeds))[task.shard :: task.shards]:
        rows = training_rows(wanted, real, corpora, notice, config.sweep, seed)
        started = time.monotonic()
        model = train_classifier(
            "report", notice, rows, held_out["val"], None, settings, seed, stops
        )
        seconds = time.monotonic() - started
        trials.append(
            score_trial(wanted.name, seed, seconds, model, held_out, notice, config.evaluation)
        )
    write_trials(task, trials)


def recommend(task: Task) -> None:
    from code2text.evaluation.recommendation import sweep_result
    from code2text.evaluation.sweep import SweepPlan

    result = sweep_result(
        SweepPlan(**task.read_json("sweep-plan", "plan.json")),
        read_trials(task, "sweep"),
        read_held_out(task, "sweep-plan"),
        task.config.sweep.max_loss,
    )
    task.write_json("sweep.json", result.model_dump())


def summarise(results: Results) -> list[str]:
    from code2text.evaluation.recommendation import SweepResult

    result = SweepResult(**results.read_json("recommend", "sweep.json"))
    lines = ["Sweep, chosen on validation; gains in test top-1 with 95% intervals:"]
    for series in result.advice:
        label = f"at a fixed {result.plan.size:,} rows" if series == "mixed" else "overall"
        if point := result.advised(series):
            groups = point.test.groups
            gains = [f"{g} {groups[g].gain:+.3f}" for g in ("all", result.zone) if g in groups]
            lines.append(f"  {label}: {point.training_set.name}: {', '.join(gains)}")
        else:
            lines.append(f"  {label}: real rows alone")
    if refused := len(result.plan.refused):
        lines.append(f"  {refused} training sets could not be built; the report says why")
    return lines


def _enabled(config: Config) -> bool:
    return config.sweep.enabled and bool(corpus_names(config))


STEPS = [
    Step(
        name="sweep-plan",
        summary="List the training sets that the real rows and the corpora can fill",
        stage="evaluation",
        run=plan,
        needs=("notice", "prepare", "choose", *CORPUS_STEPS),
        settings=(
            *("sweep.alphas", "sweep.additions", "sweep.baselines", "sweep.oversample_to"),
            *("sweep.rows", "sweep.held_out_rows", "train.report", "evaluation"),
        ),
        enabled=_enabled,
    ),
    Step(
        name="sweep",
        summary="Train the report's model on each mix of real and synthetic rows",
        stage="evaluation",
        run=train,
        needs=("notice", "prepare", "sweep-plan", *CORPUS_STEPS),
        settings=("sweep.seeds", "sweep.oversample_to", "evaluation", "language", "stop_words"),
        enabled=_enabled,
        shards=lambda config: config.sweep.shard_count(len(corpus_names(config))),
    ),
    Step(
        name="recommend",
        summary="Recommend how much synthetic text to use, from validation",
        stage="evaluation",
        run=recommend,
        needs=("sweep-plan", "sweep"),
        settings=("sweep.max_loss",),
        enabled=_enabled,
        summarise=summarise,
    ),
]
