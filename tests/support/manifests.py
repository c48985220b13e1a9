"""The committed Argo manifests, and the chart that installs them."""

import shutil
import subprocess

import yaml

from tests.support.services import missing
from workflows.containers import ROOT
from workflows.render import MANIFESTS

CHART = ROOT / "helm" / "code2text"
ONYXIA = (
    f"--values={CHART / 'values-onyxia.yaml'}",
    "--set=store=s3://user/code2text,llm.url=https://gateway.example/api,llm.model=gemma",
)


def parse(text):
    return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document]


def committed():
    """The manifests by name."""
    return {path.stem: parse(path.read_bytes())[0] for path in sorted(MANIFESTS.glob("*.yaml"))}


def named(items, name):
    return next(item for item in items if item["name"] == name)


def tool(*command, **options):
    if not shutil.which(command[0]):
        missing(f"{command[0]} is not on PATH (conda-forge has it)")
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def chart(*options):
    """What the chart installs with these options of Helm, by kind and name."""
    done = tool("helm", "template", "code2text", CHART, *options)
    if done.returncode:
        raise ValueError(done.stderr)
    return {(item["kind"], item["metadata"]["name"]): item for item in parse(done.stdout)}
