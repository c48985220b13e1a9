"""The audit of the real data."""

from typing import TYPE_CHECKING

from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice

if TYPE_CHECKING:
    from code2text.pipeline.results import Results
    from code2text.pipeline.task import Task


def run(task: "Task") -> None:
    from code2text.audit.run import audit

    config = task.config
    splits = {name: task.read("prepare", f"{name}.parquet") for name in ("train", "val", "test")}
    audited = audit(load_notice(task), splits, config.audit, config.evaluation, config.train)
    task.write_files("", audited.to_files())


def summarise(results: "Results") -> list[str]:
    from code2text.audit.findings import findings
    from code2text.audit.result import Audit

    return list(findings(Audit.model_validate(results.read_json("audit", "audit.json"))))


STEPS = [
    Step(
        name="audit",
        summary="Audit the real data",
        stage="inputs",
        run=run,
        needs=("notice", "prepare"),
        settings=("audit", "evaluation", "train.best"),
        enabled=lambda config: config.audit.enabled,
        summarise=summarise,
    )
]
