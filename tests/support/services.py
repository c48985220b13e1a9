"""Real services for tests, on loopback."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request

import pytest


def missing(why):
    """Skip on a laptop; fail in CI, which installs everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


class Minio:
    user, password = "test-user", "test-secret-key"

    def __init__(self, folder):
        if not shutil.which("minio"):
            missing("minio is not on PATH (conda-forge has minio-server)")
        self.folder = folder
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"

    def start(self):
        self.process = subprocess.Popen(
            ["minio", "server", "--quiet", "--address", self.address, str(self.folder)],
            env=os.environ
            | {
                "MINIO_ROOT_USER": self.user,
                "MINIO_ROOT_PASSWORD": self.password,
                "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off",
            },
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._healthy, "MinIO")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _healthy(self):
        try:
            return urllib.request.urlopen(f"{self.url}/minio/health/cluster").status == 200
        except OSError:
            return False
