# A Docker engine of our own and the images built on it, with no registry. For root, on Debian 12.
# Source it from the repository's root with STATE set to an empty folder; call stop_engine on exit.

NAMESPACE=code2text-$(basename "$STATE")
export DOCKER_HOST=unix://$STATE/docker.sock DOCKER_CONFIG=$STATE/client DOCKER_BUILDKIT=1

# The engine has its own network namespace, so its firewall rules and ports touch nothing else.
inside() { nsenter --net="/run/netns/$NAMESPACE" "$@"; }
# Debian's client, because it builds with BuildKit without a plugin.
docker() { inside /usr/bin/docker "$@"; }

install_engine() {
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends docker.io debootstrap iproute2 iptables socat >/dev/null
}

start_engine() {
    ip netns add "$NAMESPACE"
    ip -n "$NAMESPACE" link set lo up
    nsenter --net="/run/netns/$NAMESPACE" dockerd --host "$DOCKER_HOST" --data-root "$STATE/data" \
        --exec-root "$STATE/exec" --pidfile "$STATE/docker.pid" >"$STATE/docker.log" 2>&1 &
    engine=$!
    # aiohttp serves byte ranges; http.server would make uv read whole wheels for their metadata.
    mkdir -p "$STATE/index"
    nsenter --net="/run/netns/$NAMESPACE" python3 - "$STATE/index" <<'PYTHON' &
import sys
from aiohttp import web
app = web.Application()
app.router.add_static("/", sys.argv[1], show_index=True)
web.run_app(app, host="127.0.0.1", port=8080, print=None)
PYTHON
    index=$!
    for _ in $(seq 120); do docker info >/dev/null 2>&1 && return; sleep 0.5; done
    cat "$STATE/docker.log" >&2
    return 1
}

stop_engine() {
    for process in ${engine:-} ${index:-}; do kill "$process" && wait "$process" || true; done
    ip netns delete "$NAMESPACE" || true
}

# Stands in for python:3.11-slim-bookworm.
make_base() {
    debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm \
        "$STATE/base" >"$STATE/debootstrap.log"
    rm -rf "$STATE"/base/var/cache/apt
}

# Stands in for PyPI: a folder of wheels for each project is all that an index needs.
make_index() {
    local download=(python3 -m pip download --quiet --no-cache-dir --dest "$STATE/wheels")
    "${download[@]}" hatchling "$(grep -o 'uv==[0-9.]*' images/Dockerfile)"
    "${download[@]}" --no-deps -r constraints.txt
    for wheel in "$STATE"/wheels/*.whl; do
        project=$(basename "$wheel" | cut -d- -f1 | tr 'A-Z_.' 'a-z--')
        mkdir -p "$STATE/index/$project"
        mv "$wheel" "$STATE/index/$project"
    done
}

# The stand-in for MinIO's image is the real server and client, on the same base.
import_bases() {
    tar -C "$STATE/base" -c . | docker import - ci-base
    mkdir -p "$STATE/minio"
    cp "$(command -v minio)" "$(command -v mc)" "$STATE/minio"
    printf 'FROM ci-base\nCOPY minio mc /usr/bin/\nENTRYPOINT ["minio"]\n' >"$STATE/minio/Dockerfile"
    docker build --quiet --tag ci-minio "$STATE/minio"
}

build_image() {
    docker build --progress plain --network host --file images/Dockerfile --target "$1" \
        --tag "code2text-$1" --build-arg BASE_IMAGE=ci-base --build-arg TORCH=cuda \
        --build-arg INDEX_URL=http://127.0.0.1:8080 .
}

# The engine's namespace has no network: what the run would download must be there already.
fetch_for_run() {
    local model
    model=$(grep -o 'sentence-transformers/[A-Za-z0-9-]*' tests/workflows/every_step.yaml)
    HF_HOME=$STATE/models python3 -c \
        "import sentence_transformers as s; s.SentenceTransformer('$model')"
    chown -R 1000 "$STATE/models"
    mvn -q -B -f tests/support/neo4j/pom.xml \
        org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath
}
