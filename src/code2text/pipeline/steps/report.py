"""The run's report, from what the other steps stored."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from code2text.pipeline.corpora import CORPUS_STEPS, STEP_OF_CORPUS, read_corpora, read_corpus
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.report.blocks import Section
    from code2text.report.sections.classifier import Trained
    from code2text.report.sections.cost import Cost

_TRAININGS = ("train-real", "train")
# The page gives the cost of every step before it.
_NEEDS = (
    *("notice", "graph", "prepare", "audit", "gate-index", "plan", "generate"),
    *("embed-real", "embed-drafts", "vectors", "labelguard", "retext", "brief", "code-check"),
    *CORPUS_STEPS,
    *("style", "tokenise", "grid", "choose", "sweep-plan", "sweep", "recommend"),
    *_TRAININGS,
)


def run(task: Task) -> None:
    from code2text.report.page import render_page

    config = task.config
    day = max(manifest.finished for step in _NEEDS for manifest in task.manifests(step))[:10]
    subtitle = f"Report of run {config.run} · {day} · code2text {version('code2text')}"
    page = render_page(config.release.name, subtitle, list(_sections(task)))
    task.write_bytes("report.html", page.encode())


def _sections(task: Task) -> Iterator["Section"]:
    from code2text.audit.result import Audit
    from code2text.evaluation.grid import GridResult
    from code2text.evaluation.recommendation import SweepResult
    from code2text.evaluation.zones import assign_zones
    from code2text.report.sections.classifier import classifier_section
    from code2text.report.sections.codes import codes_section
    from code2text.report.sections.cost import cost_section
    from code2text.report.sections.data import data_section
    from code2text.report.sections.funnel import funnel_section
    from code2text.report.sections.grid import grid_section
    from code2text.report.sections.labelguard import labelguard_section
    from code2text.report.sections.retext import retext_section
    from code2text.report.sections.style import style_section
    from code2text.report.sections.sweep import sweep_section
    from code2text.report.sections.verdict import verdict_section

    config, min_count = task.config, task.config.release.min_count
    notice, corpora, trained = load_notice(task), read_corpora(task), _trained(task)
    real_codes = task.read("prepare", "train.parquet")["code"]
    zones = assign_zones(real_codes, notice.leaves, config.evaluation)
    audit = Audit(**task.read_json("audit", "audit.json")) if task.ran("audit") else None
    style = task.read_json("style", "style.json") if task.ran("style") else {}
    sweep = None
    if task.ran("recommend"):
        sweep = SweepResult(**task.read_json("recommend", "sweep.json"))

    if corpora:
        corpus, leaves = read_corpus(task), len(notice.leaves)
        yield verdict_section(corpus, leaves, sweep, trained, style.get("privacy"), min_count)
    if sweep:
        yield sweep_section(sweep, min_count)
    if trained:
        yield classifier_section(trained, config.evaluation.confidence, min_count)
    if task.ran("choose"):
        yield grid_section(GridResult(**task.read_json("choose", "grid.json")), min_count)
    yield data_section(zones, corpora, audit, min_count)
    if corpora:
        yield funnel_section({name: task.counts(STEP_OF_CORPUS[name]) for name in corpora})
    if task.ran("labelguard"):
        yield labelguard_section(task.read_json("labelguard", "labelguard.json"), min_count)
    if task.ran("retext"):
        from code2text.retext.record import by_round

        yield retext_section(by_round(task.read("retext", "rounds.parquet")))
    if style:
        yield style_section(style, task.read("style", "per_code.parquet"))
    yield cost_section(list(_costs(task)))
    yield codes_section(notice, zones, corpora, min_count)


def _trained(task: Task) -> list["Trained"]:
    from code2text.report.sections.classifier import Trained

    found = [
        task.read_json(step, "metrics.json", shard)
        for step in _TRAININGS
        for shard in range(len(task.manifests(step)))
    ]
    return sorted((Trained(**one) for one in found if one["test"]), key=lambda one: one.model)


def _costs(task: Task) -> Iterator["Cost"]:
    from code2text.pipeline.declaration import PIPELINE  # which imports this step
    from code2text.report.sections.cost import Cost

    for step in PIPELINE:
        if step in _NEEDS and (manifests := task.manifests(step)):
            counts = task.counts(step)
            yield Cost(
                step=step,
                shards=len(manifests),
                seconds=sum(manifest.seconds for manifest in manifests),
                reused=all(manifest.reused_from for manifest in manifests),
                calls=counts.get("calls", 0),
                prompt_tokens=counts.get("prompt_tokens", 0),
                completion_tokens=counts.get("completion_tokens", 0),
            )


def summarise(results: Results) -> list[str]:
    return [f"report: {results.uri('report', 'report.html')}"]


STEPS = [
    Step(
        name="report",
        summary="Write the run's report as one HTML page",
        stage="release",
        run=run,
        needs=_NEEDS,
        settings=("release.name", "release.min_count", "evaluation"),
        per_run=True,
        summarise=summarise,
    )
]
