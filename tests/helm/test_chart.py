import json
import tarfile
from functools import cache

import pytest
from jsonschema import Draft7Validator

from code2text.config import load_config
from tests.support.manifests import ONYXIA, chart, named, parse
from tests.workflows.soundness import problems

chart = cache(chart)
TUNED = (
    "--set-json="
    + json.dumps(
        {
            "config": {"text": "seed: 1\n# {{ code 01.10 }}\n"},
            "images": {"cuda": "registry/gpu:1", "pullSecrets": [{"name": "registry"}]},
            "secrets": {"s3": "my-s3", "llm": "my-llm"},
            "workflow": {"modelCacheClaim": "hub", "nodeSelector": {"pool": "batch"}},
            "gpu": {"enabled": True, "nodeSelector": {"card": "h100"}},
            "steps": {
                "all": {"resources": {"limits": {"memory": "3Gi"}}},
                "grid": {"hours": 0.5, "gpu": False, "resources": {"limits": {"memory": "5Gi"}}},
            },
            "nightly": {"enabled": True, "timezone": "Asia/Tokyo", "set": "release.keep_runs=3"},
        }
    ),
)
EACH = pytest.mark.parametrize("options", [(), ONYXIA, TUNED], ids=["default", "onyxia", "tuned"])


def argo(options):
    return {n: item for (_, n), item in chart(*options).items() if "argoproj" in item["apiVersion"]}


def step(options, name):
    return named(argo(options)["code2text"]["spec"]["templates"], name)


def settings(options, monkeypatch):
    words = chart(*options)["ConfigMap", "code2text-env"]["data"]["CHART_SETTINGS"]
    monkeypatch.setenv("CODE2TEXT_SET", words)
    return load_config(None, ["notice.path=n", "real.train=t"])


def closed(schema):
    """Kubernetes knows only the fields that a schema lists; JSON Schema allows any other."""
    if not isinstance(schema, dict):
        return schema
    schema = {key: closed(value) for key, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        schema["additionalProperties"] = False
    return schema


@pytest.fixture(scope="module")
def errors_in_3_6(data_dir):
    validators = {}
    with tarfile.open(data_dir / "argo-crds" / "v3.6.10.tar.gz") as archive:
        for plural in ("workflowtemplates", "cronworkflows"):
            crd = parse(archive.extractfile(f"./argoproj.io_{plural}.yaml"))[0]["spec"]
            schema = crd["versions"][0]["schema"]["openAPIV3Schema"]
            validators[crd["names"]["kind"]] = Draft7Validator(closed(schema))
    return lambda item: [error.message for error in validators[item["kind"]].iter_errors(item)]


@EACH
def test_no_field_is_newer_than_argo_3_6(options, errors_in_3_6):
    assert len(argo(options)) == 4
    assert [error for item in argo(options).values() for error in errors_in_3_6(item)] == []


def test_a_field_of_argo_3_7_is_caught(errors_in_3_6):
    manifest = json.loads(json.dumps(argo(())["code2text"]))
    named(manifest["spec"]["templates"], "gate")["retryStrategy"]["backoff"]["cap"] = "5m"
    assert "'cap' was unexpected" in errors_in_3_6(manifest)[0]


@EACH
def test_the_dags_are_still_sound_with_values_applied(options):
    assert list(problems(argo(options))) == []


@EACH
def test_nothing_is_exposed_and_no_secret_is_made(options):
    assert not {kind for kind, _ in chart(*options)} & {"Secret", "Ingress", "ClusterRole"}
    services = [item for (kind, _), item in chart(*options).items() if kind == "Service"]
    assert {service["spec"]["type"] for service in services} == {"ClusterIP"}


def test_steps_are_pointed_at_the_charts_services(monkeypatch):
    config = settings((), monkeypatch)
    assert config.store == "s3://code2text"
    assert config.neo4j.url == "bolt://code2text-neo4j:7687"
    assert config.qdrant.url == "http://code2text-qdrant:6333"
    assert config.llm.url == config.llm.own_url == "http://code2text-vllm:8000/v1"
    assert (
        config.llm.concurrency * int(chart()["ConfigMap", "code2text"]["data"]["llm-pods"]) == 256
    )


def test_an_outside_llm_is_not_trusted_with_real_text(monkeypatch):
    llm = settings(ONYXIA, monkeypatch).llm
    assert (llm.url, llm.model) == ("https://gateway.example/api", "gemma")
    assert not llm.own_url
    assert not llm.allow_real_text


def test_onyxia_uses_the_platforms_account_and_servers():
    assert not {kind for kind, _ in chart(*ONYXIA)} & {"ServiceAccount", "Role", "RoleBinding"}
    assert argo(ONYXIA)["code2text-evaluation"]["spec"]["serviceAccountName"] == "workflow"
    deployed = {name for kind, name in chart(*ONYXIA) if kind == "Deployment"}
    assert deployed == {"code2text-neo4j", "code2text-qdrant"}
    assert "AWS_ENDPOINT_URL" not in chart(*ONYXIA)["ConfigMap", "code2text-env"]["data"]


def test_a_gpu_goes_only_to_the_steps_that_want_one():
    train = step(TUNED, "train")
    assert train["container"]["image"] == "registry/gpu:1"
    assert train["container"]["resources"]["limits"]["nvidia.com/gpu"] == "1"
    assert train["nodeSelector"] == {"pool": "batch", "card": "h100"}
    for template in (step(TUNED, "grid"), step(TUNED, "gate"), step((), "train")):
        assert "nvidia.com/gpu" not in template["container"]["resources"]["limits"]


def test_a_steps_values_go_over_those_for_all_steps():
    assert step(TUNED, "grid")["activeDeadlineSeconds"] == 1800
    assert step(TUNED, "grid")["container"]["resources"]["limits"]["memory"] == "5Gi"
    assert step(TUNED, "sweep")["container"]["resources"]["limits"]["memory"] == "3Gi"


def test_secrets_are_taken_by_name():
    sources = step(TUNED, "generate")["container"]["envFrom"]
    assert {"secretRef": {"name": "my-s3"}} in sources
    assert {"secretRef": {"name": "my-llm", "optional": True}} in sources


def test_a_config_in_the_chart_is_mounted_unchanged():
    data = chart(*TUNED)["ConfigMap", "code2text"]["data"]
    assert data["config.yaml"] == "seed: 1\n# {{ code 01.10 }}\n"
    parameters = argo(TUNED)["code2text"]["spec"]["arguments"]["parameters"]
    assert named(parameters, "config")["value"] == "/etc/code2text/config.yaml"


def test_the_night_is_dated_in_its_time_zone_and_never_overlaps():
    assert argo(())["code2text-nightly"]["spec"]["suspend"]
    spec = argo(TUNED)["code2text-nightly"]["spec"]
    assert not spec["suspend"]
    assert (spec["timezone"], spec["concurrencyPolicy"]) == ("Asia/Tokyo", "Forbid")
    overrides = named(spec["workflowSpec"]["arguments"]["parameters"], "set")["value"]
    assert overrides.count("'Asia/Tokyo'") == 2
    assert overrides.endswith("}} release.keep_runs=3")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("minio.enable=false", "enable"),
        ("minio.enabled=false", "set store to s3://"),
        ("store=/data", "store"),
        ("llm.url=https://gateway.example", "set vllm.enabled=false"),
        ("llm.pods=300", "llm.pods is over llm.capacity"),
        ("steps.trian.hours=2", "no step is named trian"),
        ("config.uri=s3://a/b.yaml,config.text=x", "not both"),
        ("nightly.schedule=nightly", "schedule"),
    ],
)
def test_a_wrong_value_is_refused_by_name(values, message):
    with pytest.raises(ValueError, match=message):
        chart(f"--set={values}")
