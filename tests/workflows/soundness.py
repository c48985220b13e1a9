"""What would break a workflow at run time although the API server accepts it."""

import json
import re
from graphlib import CycleError, TopologicalSorter

from typer.main import get_command

from code2text.cli.main import app
from code2text.pipeline.declaration import PIPELINE

COMMANDS = get_command(app).commands
VARIABLE = re.compile(r"(?<![\w.'-])(?:(?:workflow|inputs|tasks)(?:\.[\w-]+)+|item\b)")


def problems(manifests):
    """`manifests` are by name."""
    for manifest in manifests.values():
        check = _cron if manifest["kind"] == "CronWorkflow" else _workflow
        yield from check(manifest["spec"], manifests)


def template_of(task, spec, manifests):
    if reference := task.get("templateRef"):
        spec = manifests.get(reference["name"], {}).get("spec", {})
    name = reference["template"] if reference else task["template"]
    return _by_name(spec.get("templates")).get(name)


def needs_of(task):
    return re.findall(r"[\w-]+", task.get("depends", ""))


def _by_name(items):
    return {item["name"]: item for item in items or ()}


def _parameters(holder, key):
    return _by_name(holder.get(key, {}).get("parameters")).keys()


def _unknown_variables(holder, known):
    for tag in re.findall(r"\{\{(.*?)\}\}", json.dumps(holder)):
        for variable in VARIABLE.findall(tag) or [tag]:
            if variable not in known:
                yield f"unknown variable {variable}"


def _cron(spec, manifests):
    spec = spec["workflowSpec"]
    name = spec["workflowTemplateRef"]["name"]
    if name not in manifests:
        yield f"unknown template {name}"
        return
    for extra in _parameters(spec, "arguments") - _parameters(manifests[name]["spec"], "arguments"):
        yield f"unknown argument {extra}"
    yield from _unknown_variables(spec, {"workflow.scheduledTime"})


def _workflow(spec, manifests):
    entry = _by_name(spec["templates"]).get(spec["entrypoint"])
    if not entry:
        yield f"unknown template {spec['entrypoint']}"
        return
    tasks = _by_name(entry["dag"]["tasks"])
    if len(tasks) < len(entry["dag"]["tasks"]):
        yield "two tasks have one name"
    graph = {name: needs_of(task) for name, task in tasks.items()}
    templates = {name: template_of(task, spec, manifests) for name, task in tasks.items()}
    broken = [
        f"unknown dependency {n}" for needs in graph.values() for n in needs if n not in graph
    ]
    broken += [f"unknown template for {name}" for name, found in templates.items() if not found]
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError:
        broken.append("cycle")
    if broken:
        yield from broken
        return

    shared = {f"workflow.parameters.{name}" for name in _parameters(spec, "arguments")}
    ancestors = {}
    for name in order:
        ancestors[name] = set(graph[name]).union(*(ancestors[need] for need in graph[name]))
        outputs = {
            f"tasks.{ancestor}.outputs.parameters.{output}"
            for ancestor in ancestors[name]
            for output in _parameters(templates[ancestor], "outputs")
        }
        yield from _task(tasks[name], templates[name], shared | outputs)
        yield from _container(templates[name], shared, _by_name(spec["volumes"]))


def _task(task, template, known):
    yield from _unknown_variables(task, known | {"item"} if "withSequence" in task else known)
    given, taken = _parameters(task, "arguments"), _parameters(template, "inputs")
    yield from (f"missing argument {name}" for name in taken - given)
    yield from (f"unknown argument {name}" for name in given - taken)
    for key in re.findall(r"\['(.*?)'\]", json.dumps(task)):
        if key not in PIPELINE:
            yield f"no width for {key}"


def _container(template, known, volumes):
    inputs = {f"inputs.parameters.{name}" for name in _parameters(template, "inputs")}
    yield from _unknown_variables(template, known | inputs)
    container = template["container"]
    for mount in container["volumeMounts"]:
        if mount["name"] not in volumes:
            yield f"unknown volume {mount['name']}"

    words = [re.sub(r"\{\{.*?\}\}", "0", word) for word in container["command"] + container["args"]]
    program, command, *arguments = words
    try:
        parsed = {"code2text": COMMANDS}[program][command].make_context(command, arguments).params
    except Exception as error:
        yield f"command does not parse: {words}: {error}"
        return
    if command == "step" and parsed["name"] not in PIPELINE:
        yield f"unknown step {parsed['name']}"
    for output in template.get("outputs", {}).get("parameters", ()):
        if output["valueFrom"]["path"] != parsed.get("out"):
            yield f"nothing writes output {output['name']}"
