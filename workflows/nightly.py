"""The CronWorkflow: the whole pipeline, with a run folder and a seed for each date."""

from hera.workflows import CronWorkflow
from hera.workflows import models as m

from workflows.dags import WHOLE

TIMEZONE = "Etc/UTC"


def _date(layout: str) -> str:
    """The scheduled day, not today: a resubmission must find the folder of the failed night."""
    scheduled = "sprig.toDate('2006-01-02T15:04:05Z07:00', workflow.scheduledTime)"
    return f"{{{{=sprig.dateInZone('{layout}', {scheduled}, '{TIMEZONE}')}}}}"


def nightly() -> CronWorkflow:
    return CronWorkflow(
        name="code2text-nightly",
        # Clock changes skip or repeat the hours from midnight to three.
        schedules=["30 4 * * *"],
        timezone=TIMEZONE,
        concurrency_policy="Forbid",
        starting_deadline_seconds=3600,
        successful_jobs_history_limit=3,
        failed_jobs_history_limit=3,
        workflow_template_ref=m.WorkflowTemplateRef(name=WHOLE),
        arguments={"set": f"run=nightly-{_date('2006-01-02')} seed={_date('20060102')}"},
    )
