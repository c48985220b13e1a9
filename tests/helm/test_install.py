import json

import pytest

from tests.support.manifests import CHART, ONYXIA, committed, named

ARGO = "workflowtemplates,cronworkflows"


@pytest.fixture
def namespace(cluster, request):
    """Runs a command in a new namespace, which warns of any pod that is not `restricted`."""
    name = request.node.originalname.replace("_", "-")[:60].strip("-")
    cluster("kubectl", "create", "namespace", name)
    cluster("kubectl", "label", "namespace", name, "pod-security.kubernetes.io/warn=restricted")

    def run(program, *arguments, **options):
        return cluster(program, f"--namespace={name}", *arguments, **options)

    run.name = name
    return run


def items(namespace, kinds):
    found = json.loads(namespace("kubectl", "get", kinds, "-o", "json").stdout)["items"]
    return {item["metadata"]["name"]: item for item in found}


def test_default_values_install_and_volumes_outlive_an_uninstall(namespace):
    installed = namespace("helm", "install", "code2text", CHART)
    assert "PodSecurity" not in installed.stderr
    assert items(namespace, ARGO).keys() == committed().keys()
    services = {f"code2text-{name}" for name in ("minio", "neo4j", "qdrant", "vllm")}
    assert items(namespace, "deployments").keys() == services

    account = f"--as=system:serviceaccount:{namespace.name}:code2text"
    for action, allowed in [
        ("create workflowtaskresults", "yes"),
        ("patch workflowtaskresults", "yes"),
        ("get secrets", "no"),
        ("get pods", "no"),
        ("create workflows", "no"),
    ]:
        answer = namespace("kubectl", "auth", "can-i", account, *action.split(), check=False)
        assert answer.stdout.strip() == allowed, action

    namespace("helm", "uninstall", "code2text")
    assert not items(namespace, f"{ARGO},deployments")
    claims = items(namespace, "persistentvolumeclaims")
    assert {n for n, c in claims.items() if "deletionTimestamp" not in c["metadata"]} == services
    namespace("helm", "install", "code2text", CHART)  # takes its volumes back


def test_onyxia_values_install(namespace):
    installed = namespace("helm", "install", "code2text", CHART, *ONYXIA)
    assert "PodSecurity" not in installed.stderr
    assert items(namespace, ARGO)["code2text-nightly"]["spec"]["timezone"] == "Europe/Paris"
    assert not items(namespace, "roles")


def test_the_server_refuses_a_field_that_argo_lacks(namespace):
    manifest = committed()["code2text"]
    named(manifest["spec"]["templates"], "gate")["retries"] = 3
    done = namespace("kubectl", "create", "-f", "-", input=json.dumps(manifest), check=False)
    assert "unknown field" in done.stderr
