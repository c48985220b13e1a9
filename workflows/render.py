"""Every file that derives from the pipeline's declaration."""

from pathlib import Path

import yaml

from workflows.compose import with_steps
from workflows.containers import ROOT, read_specs
from workflows.dags import workflow_templates
from workflows.nightly import nightly

# The chart reads them as data: as Helm templates, Argo's braces would clash with Helm's.
MANIFESTS = ROOT / "helm" / "code2text" / "files"
_HEADER = "# Written by `python -m workflows`. Edit workflows/ or steps/, not this file.\n"


def render() -> dict[Path, str]:
    specs = read_specs()
    files = {
        MANIFESTS / f"{workflow.name}.yaml": _HEADER
        + yaml.safe_dump(workflow.to_dict(), sort_keys=False, width=1000)
        for workflow in [*workflow_templates(specs), nightly()]
    }
    compose = ROOT / "compose.yaml"
    return files | {compose: with_steps(compose.read_text("utf-8"), specs)}
