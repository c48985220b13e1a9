"""A real Neo4j for tests: its jars come from Maven, and stay in Maven's own cache."""

import shutil
import subprocess
from pathlib import Path

from tests.support.services import free_port, missing

SOURCE = Path(__file__).with_name("neo4j")


class Neo4j:
    password = "test-secret-word"

    def __init__(self, folder):
        if not (shutil.which("java") and shutil.which("mvn")):
            missing("Neo4j needs a JDK 17 or later and Maven (Debian: default-jdk-headless maven)")
        self.folder = folder
        self.port = free_port()
        self.url = f"bolt://127.0.0.1:{self.port}"

    def start(self):
        classpath = self.folder / "classpath"
        plugin = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
        maven = ["mvn", "-q", "-B", "-f", SOURCE / "pom.xml", plugin]
        subprocess.run([*maven, f"-Dmdep.outputFile={classpath}"], check=True)
        java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        arguments = [self.folder / "data", str(self.port), self.password]
        self.process = subprocess.Popen(
            [*java, "-cp", classpath.read_text(), SOURCE / "Launcher.java", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert "ready\n" in iter(self.process.stdout.readline, ""), "Neo4j did not start"

    def stop(self):
        self.process.kill()
        self.process.communicate()
