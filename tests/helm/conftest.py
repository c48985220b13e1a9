import os
import secrets
import shutil
import subprocess
import tarfile
from contextlib import ExitStack

import pytest

from tests.support.manifests import tool
from tests.support.services import free_port, missing, wait_until


@pytest.fixture(scope="session")
def cluster(data_dir, tmp_path_factory):
    """Runs kubectl or helm against a real API server on loopback, with Argo's 4.0.5 CRDs."""
    if not (shutil.which("etcd") and shutil.which("kube-apiserver")):
        missing("etcd and kube-apiserver are not on PATH (conda-forge: etcd, kubernetes-server)")
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {"KUBECONFIG": str(folder / "kubeconfig"), "HOME": str(folder)}

    def run(*command, check=True, **options):
        done = tool(*command, cwd=folder, env=environment, **options)
        assert not (check and done.returncode), done.stderr
        return done

    port, token = free_port(), secrets.token_hex(16)
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", "accounts.key", "2048")
    servers = [
        f"etcd --data-dir=etcd --listen-client-urls={etcd} --advertise-client-urls={etcd} "
        f"--listen-peer-urls={peer}",
        f"kube-apiserver --etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={port} "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir=. "
        "--token-auth-file=tokens.csv --authorization-mode=RBAC "
        "--service-cluster-ip-range=10.96.0.0/24 --service-account-issuer=test "
        "--service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key",
    ]
    for setting in (
        f"set-cluster test --server=https://127.0.0.1:{port} --certificate-authority=apiserver.crt",
        f"set-credentials test --token={token}",
        "set-context test --cluster=test --user=test",
        "use-context test",
    ):
        run("kubectl", "config", *setting.split())
    with tarfile.open(data_dir / "argo-crds" / "v4.0.5.tar.gz") as archive:
        archive.extractall(folder / "crds", filter="data")

    with ExitStack() as stack:
        log = stack.enter_context((folder / "servers.log").open("w"))
        for server in servers:
            process = subprocess.Popen(server.split(), cwd=folder, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)
        ready = ("kubectl", "get", "--raw=/readyz")
        wait_until(lambda: not run(*ready, check=False).returncode, "the API server")
        run("kubectl", "create", "-k", "crds")
        run("kubectl", "wait", "--for=condition=Established", "crd", "--all", "--timeout=120s")
        yield run
