"""Measure the style, diversity and privacy of each corpus against the test set."""

from code2text.pipeline.corpora import CORPUS_STEPS, STEP_OF_CORPUS, corpus_names, read_corpora
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.embed import cached_encoder, check_encoder, wants_labelguard
from code2text.pipeline.task import Task


def run(task: Task) -> None:
    from code2text.gates.index import RealIndex
    from code2text.style.measure import measure_privacy, measure_style

    train, test = (task.read("prepare", f"{name}.parquet") for name in ("train", "test"))
    corpora = {name: corpus for name, corpus in read_corpora(task).items() if len(corpus)}
    rejected = {name: task.read(STEP_OF_CORPUS[name], "rejected.parquet") for name in corpora}
    index = RealIndex.from_files(task.read_files("gate-index")).copies
    encoder, settings = cached_encoder(task), task.config.style

    summary, per_code = measure_style(train, test, corpora, encoder, settings)
    privacy = measure_privacy(train, test, corpora, rejected, index, encoder, settings)
    task.write_json("style.json", summary | {"privacy": privacy})
    task.write("per_code.parquet", per_code)
    task.count(corpora=len(corpora), codes=summary["codes"])


def summarise(results: Results) -> list[str]:
    corpora = results.read_json("style", "style.json")["corpora"]
    judged = [
        f"{name} {measured['text_judge']['accuracy']:.2f}"
        for name, measured in corpora.items()
        if measured["text_judge"]
    ]
    return [f"style: a fresh judge's accuracy (0.50 is chance): {', '.join(judged)}"] * bool(judged)


STEPS = [
    Step(
        name="style",
        summary="Measure each corpus's style, diversity and privacy",
        stage="evaluation",
        run=run,
        needs=("prepare", "gate-index", *CORPUS_STEPS),
        settings=("style", "embeddings.model"),
        enabled=lambda config: config.style.enabled and bool(corpus_names(config)),
        check=lambda config: [] if wants_labelguard(config) else check_encoder(config),
        summarise=summarise,
    )
]
