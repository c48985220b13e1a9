import pytest

from code2text.pipeline.declaration import PIPELINE
from tests.support.manifests import committed, named
from tests.workflows.soundness import needs_of, problems


@pytest.fixture
def manifests():
    return committed()


def spec(manifests, name="code2text"):
    return manifests[name]["spec"]


def tasks(manifests, name="code2text"):
    return named(spec(manifests, name)["templates"], "pipeline")["dag"]["tasks"]


def task(manifests, step, name="code2text"):
    return named(tasks(manifests, name), step)


def template(manifests, step):
    return named(spec(manifests)["templates"], step)


def args(manifests, step):
    return template(manifests, step)["container"]["args"]


def nightly(manifests):
    return spec(manifests, "code2text-nightly")["workflowSpec"]


def test_every_dag_is_sound(manifests):
    assert list(problems(manifests)) == []


HALF = "code2text-generation"
FAULTS = [
    ("cycle", lambda m: task(m, "notice").update(depends="shards && gate")),
    ("unknown dependency nothing", lambda m: task(m, "gate").update(depends="plan && nothing")),
    ("two tasks have one name", lambda m: tasks(m).append(task(m, "gate"))),
    ("unknown template main", lambda m: spec(m).update(entrypoint="main")),
    ("unknown template for gate", lambda m: task(m, "gate").update(template="gates")),
    ("unknown template for gate", lambda m: task(m, "gate", HALF)["templateRef"].update(name="x")),
    ("unknown template x", lambda m: nightly(m)["workflowTemplateRef"].update(name="x")),
    ("unknown argument x", lambda m: nightly(m)["arguments"]["parameters"][0].update(name="x")),
    ("missing argument shard", lambda m: task(m, "generate").pop("arguments")),
    ("unknown variable item", lambda m: task(m, "generate").pop("withSequence")),
    ("unknown variable inputs.parameters.shard", lambda m: template(m, "generate").pop("inputs")),
    ("unknown variable workflow.parameters.config", lambda m: spec(m, HALF).pop("arguments")),
    ("unknown variable tasks.shards.outputs", lambda m: template(m, "shards").pop("outputs")),
    ("unknown variable tasks.shards.outputs", lambda m: task(m, "notice").pop("depends")),
    ("unknown variable itme", lambda m: task(m, "generate").update(when="{{itme}} > 0")),
    ("no width for x", lambda m: task(m, "gate").update(when="{{=fromJSON(item)['x']}}")),
    ("nothing writes output widths", lambda m: args(m, "shards").__setitem__(-1, "/tmp/x")),
    ("unknown volume tmp", lambda m: spec(m, HALF)["volumes"].pop(0)),
    ("command does not parse", lambda m: args(m, "gate").append("--fast")),
    ("command does not parse", lambda m: args(m, "gate").pop()),
    ("command does not parse", lambda m: args(m, "gate").__setitem__(0, "steps")),
    ("unknown step gates", lambda m: args(m, "gate").__setitem__(1, "gates")),
]


@pytest.mark.parametrize(("expected", "plant"), FAULTS, ids=[name for name, _ in FAULTS])
def test_a_planted_fault_is_caught(manifests, expected, plant):
    plant(manifests)
    assert any(problem.startswith(expected) for problem in problems(manifests))


def test_the_whole_dag_is_the_declared_pipeline(manifests):
    graph = {task["name"]: set(needs_of(task)) - {"shards"} for task in tasks(manifests)}
    assert graph == {"shards": set()} | {name: set(step.needs) for name, step in PIPELINE.items()}


def test_the_halves_cover_the_pipeline_and_generation_stands_alone(manifests):
    generation = {task["name"] for task in tasks(manifests, HALF)} - {"shards"}
    evaluation = {task["name"] for task in tasks(manifests, "code2text-evaluation")} - {"shards"}
    assert generation | evaluation == PIPELINE.keys()
    assert "generate" in generation - evaluation
    assert "train" in evaluation - generation
    assert all(set(PIPELINE[name].needs) <= generation for name in generation)


def test_the_steps_that_hold_the_llms_key_share_one_semaphore(manifests):
    locks = {
        step["name"]: step.get("synchronization")
        for step in spec(manifests)["templates"][1:]
        if "code2text-llm" in str(step["container"]["envFrom"])
    }
    assert {"generate", "retext"} <= locks.keys()
    assert "train" not in locks
    for lock in locks.values():
        assert lock == {
            "semaphores": [{"configMapKeyRef": {"name": "code2text", "key": "llm-pods"}}]
        }
