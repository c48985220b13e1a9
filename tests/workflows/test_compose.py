import json
import os

import pytest

from code2text.config import load_config
from code2text.pipeline.declaration import PIPELINE
from tests.support.manifests import tool
from workflows.containers import ROOT

PASSWORDS = {"MINIO_PASSWORD": "minio-1", "NEO4J_PASSWORD": "neo4j-2", "QDRANT_API_KEY": "qdrant-3"}


def resolve(**variables):
    options = ("--env-file", os.devnull, "--profile", "*", "config", "--format", "json")
    environment = {"PATH": os.environ["PATH"]} | variables
    return tool("docker-compose", *options, cwd=ROOT, env=environment)


@pytest.fixture(scope="module")
def services():
    done = resolve(**PASSWORDS, LLM_URL="http://vllm:8000/v1", SET="seed=3")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def test_each_step_is_a_service(services):
    for name in PIPELINE:
        assert services[name]["command"] == ["step", name, "/opt/example/config.yaml"]
        assert services[name]["read_only"]


def test_ports_are_on_loopback_and_vllm_needs_its_profile(services):
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    started = {name for name, service in services.items() if not service.get("profiles")}
    assert started == {"minio", "neo4j", "qdrant"}
    assert services["vllm"]["profiles"] == ["gpu"]


def test_a_step_gets_the_secrets_of_its_own_services_only(services):
    assert services["graph"]["environment"]["NEO4J_PASSWORD"] == "neo4j-2"
    assert "NEO4J_PASSWORD" not in services["gate"]["environment"]


def test_the_settings_that_it_passes_exist(services, monkeypatch):
    monkeypatch.setenv("CODE2TEXT_SET", services["generate"]["environment"]["CODE2TEXT_SET"])
    config = load_config(None, ["notice.path=n", "real.train=t"])
    assert (config.store, config.seed) == ("s3://code2text", 3)
    assert config.llm.url == config.llm.own_url == "http://vllm:8000/v1"
    assert not config.llm.allow_real_text


@pytest.mark.parametrize("name", PASSWORDS)
def test_there_is_no_default_password(name):
    done = resolve(**PASSWORDS | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr
