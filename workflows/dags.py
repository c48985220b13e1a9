"""The WorkflowTemplates: the whole pipeline, and its two halves."""

from collections.abc import Sequence

from hera.workflows import DAG, Container, Parameter, WorkflowTemplate
from hera.workflows import models as m

from code2text.pipeline.declaration import PIPELINE
from code2text.pipeline.step import Stage, Step
from workflows.containers import EXAMPLE_CONFIG, ContainerSpec
from workflows.pods import VOLUMES, shards_template, step_template

WHOLE = "code2text"
_HALVES: dict[str, tuple[Stage, ...]] = {
    "code2text-generation": ("inputs", "generation"),
    "code2text-evaluation": ("inputs", "evaluation", "release"),
}


def workflow_templates(specs: dict[str, ContainerSpec]) -> list[WorkflowTemplate]:
    steps = list(PIPELINE.values())
    containers = [shards_template(), *(step_template(step, specs[step.name]) for step in steps)]
    halves = (
        _workflow(name, [step for step in steps if step.stage in stages], [])
        for name, stages in _HALVES.items()
    )
    return [_workflow(WHOLE, steps, containers), *halves]


def _workflow(name: str, steps: Sequence[Step], containers: list[Container]) -> WorkflowTemplate:
    """Without containers of its own, it borrows those of the whole pipeline."""
    names = {step.name for step in steps}
    tasks = [m.DAGTask(name="shards"), *(_task(step, names) for step in steps)]
    for task in tasks:
        if containers:
            task.template = task.name
        else:
            task.template_ref = m.TemplateRef(name=WHOLE, template=task.name)
    return WorkflowTemplate(
        name=name,
        entrypoint="pipeline",
        arguments=[
            Parameter(name="config", value=EXAMPLE_CONFIG, description="An s3:// URI or a path."),
            Parameter(name="set", value="", description="Overrides, such as: run=trial seed=3"),
        ],
        templates=[DAG(name="pipeline", tasks=[*tasks], fail_fast=False), *containers],
        service_account_name="code2text",
        security_context=m.PodSecurityContext(
            run_as_non_root=True,
            run_as_user=1000,
            fs_group=1000,
            fs_group_change_policy="OnRootMismatch",
            seccomp_profile=m.SeccompProfile(type="RuntimeDefault"),
        ),
        volumes=VOLUMES,
    )


def _task(step: Step, present: set[str]) -> m.DAGTask:
    """A step that is off starts no pod: Argo skips it, which lets its dependents run."""
    width = f"{{{{=fromJSON(tasks.shards.outputs.parameters.widths)['{step.name}']}}}}"
    needs = [need for need in step.needs if need in present] or ["shards"]
    task = m.DAGTask(name=step.name, depends=" && ".join(needs))
    if step.shards:
        task.with_sequence = m.Sequence(count=m.IntOrString(root=width))
        task.arguments = m.Arguments(parameters=[m.Parameter(name="shard", value="{{item}}")])
    else:
        task.when = f"{width} > 0"
    return task
