"""Runs the commands of the Argo manifest, shard by shard, in the real images under Compose.

`.ci/compose` builds the images and calls this in the engine's network namespace. The store is
Compose's MinIO; Neo4j (real), Qdrant (a stand-in) and the LLM (scripted) run beside the engine.
"""

import json
import os
import secrets
import subprocess
import tempfile
import time
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path
from urllib.parse import urlsplit

from code2text import store
from tests.support import example, llm_server
from tests.support.manifests import committed, named
from tests.support.neo4j_server import Neo4j
from tests.support.vector_servers import qdrant_api, serve_json
from tests.workflows.soundness import needs_of

BRIDGE = "172.17.0.1"
BUCKET = "s3://code2text"
CONFIG = f"{BUCKET}/inputs/config.yaml"


def compose(*arguments):
    command = ["docker-compose", "--env-file", os.devnull, "--progress", "quiet", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def run(service, *arguments, entrypoint="code2text"):
    # On so few rows, threads only wait for each other.
    variables = ["--env=HF_HUB_OFFLINE=1", "--env=OMP_NUM_THREADS=1"]
    options = ["--rm", "--no-deps", "-T", *variables, "--entrypoint", entrypoint]
    return compose("run", *options, service, *arguments)


def relayed(stack, url):
    """A loopback server's URL, as containers reach it."""
    port = urlsplit(url).port
    listen = f"TCP-LISTEN:{port},bind={BRIDGE},fork,backlog=256"
    relay = stack.enter_context(subprocess.Popen(["socat", listen, f"TCP:127.0.0.1:{port}"]))
    stack.callback(relay.terminate)
    return url.replace("127.0.0.1", BRIDGE)


def start_services(stack):
    neo4j = Neo4j(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    neo4j.start()
    stack.callback(neo4j.stop)
    password = secrets.token_hex(16)
    os.environ.update(
        MINIO_PASSWORD=password,
        NEO4J_PASSWORD=neo4j.password,
        QDRANT_API_KEY=secrets.token_hex(16),
        NEO4J_URL=relayed(stack, neo4j.url),
        QDRANT_URL=relayed(stack, stack.enter_context(serve_json(qdrant_api())).url),
        LLM_URL=relayed(stack, stack.enter_context(llm_server.serve()).url),
        CONFIG=CONFIG,
        AWS_ENDPOINT_URL="http://127.0.0.1:9000",
        AWS_ACCESS_KEY_ID="code2text",
        AWS_SECRET_ACCESS_KEY=password,
    )
    stack.callback(compose, "down", "--volumes")
    compose("up", "--wait", "minio")


def upload_inputs():
    for path in map(Path, (example.NOTICE, example.LIBELLES)):
        store.write_bytes(f"{BUCKET}/inputs/{path.name}", path.read_bytes())
    store.write_bytes(CONFIG, Path(__file__).with_name("every_step.yaml").read_bytes())


def run_manifest():
    templates = committed()["code2text"]["spec"]["templates"]
    services = json.loads(compose("--profile", "steps", "config", "--format", "json"))["services"]

    def run_template(name, service, shard=0):
        container = named(templates, name)["container"]
        assert container["image"] == services[service]["image"]
        arguments = (
            word.replace("{{workflow.parameters.config}}", CONFIG).replace(
                "{{inputs.parameters.shard}}", str(shard)
            )
            for word in container["args"]
        )
        return run(service, *arguments, entrypoint=container["command"][0])

    widths = json.loads(run_template("shards", "light"))
    assert all(widths.values()), f"every_step.yaml leaves a step off: {widths}"
    assert widths["generate"] == 2
    graph = {task["name"]: needs_of(task) for task in named(templates, "pipeline")["dag"]["tasks"]}
    for name in TopologicalSorter(graph).static_order():
        for shard in range(widths.get(name, 0)):
            run_template(name, name, shard)
    return widths


def check_images():
    probe = "import importlib.util as u, os; print(os.getuid(), bool(u.find_spec('torch')))"
    assert run("light", "-c", probe, entrypoint="python").split() == ["1000", "False"]
    assert run("learn", "-c", probe, entrypoint="python").split() == ["1000", "True"]


def check_results():
    assert store.read_bytes(f"{BUCKET}/release/latest").decode().strip() == "default"
    assert store.read_parquet(f"{BUCKET}/release/default/corpus.parquet").height > 100
    # The service's own command, as a user types it, finds that nothing is left to do.
    manifest = f"{BUCKET}/private/default/gate/manifest.json"
    before = store.read_bytes(manifest)
    compose("run", "--rm", "--no-deps", "-T", "gate")
    assert store.read_bytes(manifest) == before


if __name__ == "__main__":
    with ExitStack() as services:
        start_services(services)
        upload_inputs()
        check_images()
        started = time.monotonic()
        widths = run_manifest()
        seconds = time.monotonic() - started
        check_results()
    print(f"{len(widths)} steps passed in {sum(widths.values())} containers, in {seconds:.0f} s")
