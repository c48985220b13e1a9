import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.llm_server import serve
from tests.support.program import EXAMPLE, code2text
from tests.support.services import free_port


def loaded_by(statement):
    script = f"import sys\ntry:\n {statement}\nfinally:\n print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0
    return set(done.stderr.split())


def test_help_loads_no_heavy_library():
    loaded = loaded_by("from code2text.cli.main import app; app(['--help'])")
    assert not loaded & {"polars", "numpy", "pydantic", "torch", "openai", "s3fs", "sklearn"}


def test_declaring_the_pipeline_loads_no_library_that_only_some_steps_need():
    loaded = loaded_by("import code2text.pipeline.runner")
    assert not loaded & {"torch", "sklearn", "openai", "s3fs", "numba", "scipy", "neo4j"}


@pytest.fixture
def project(tmp_path):
    """A new user's folder: the starter config beside a notice and coded texts."""
    assert code2text("init", cwd=tmp_path).returncode == 0
    for name in ("notice.csv", "libelles.csv"):
        shutil.copy(EXAMPLE / name, tmp_path)
    config = tmp_path / "code2text.yaml"
    config.write_text(config.read_text().replace("notice.xlsx", "notice.csv"))
    return config


def test_init_never_overwrites(project):
    before = project.read_text()
    done = code2text("init", cwd=project.parent)
    assert (done.returncode, project.read_text()) == (2, before)


def test_from_the_starter_config_to_a_gated_corpus(project):
    def states():
        lines = code2text("status", project, *llm).stdout.splitlines()
        return dict(line.split()[:2] for line in lines)

    with serve() as server:
        llm = ["--set", f"llm.url={server.url}", "--set", "llm.allow_real_text=true"]
        checked = code2text("check", project, *llm)
        assert checked.returncode == 0, checked.stdout
        assert "tokens" in checked.stdout
        assert code2text("step", "gate", project, *llm).returncode == 2
        assert code2text("run", project, "--until", "gate", *llm).returncode == 0
    assert {"gate": "done", "release": "missing", "grid": "off"}.items() <= states().items()
    llm += ["--set", "seed=1"]
    assert {"prepare": "done", "gate": "stale"}.items() <= states().items()


def test_check_reports_every_fault_and_whether_a_retry_can_help(project):
    closed = f"127.0.0.1:{free_port()}"
    down = ["generation.enabled=false", f"neo4j.url=bolt://{closed}"]
    environment = os.environ | {"CODE2TEXT_SET": " ".join(down), "NEO4J_PASSWORD": "unused"}
    assert code2text("check", project, env=environment).returncode == 75
    done = code2text("check", project, "--set", "real.train=absent.csv", env=environment)
    failed = {line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAIL")}
    assert (done.returncode, failed) == (2, {"graph", "prepare"})


def test_shards_gives_the_fan_out(project):
    widths = json.loads(code2text("shards", project, "--set", "generation.shards=3").stdout)
    assert (widths["notice"], widths["generate"], widths["grid"]) == (1, 3, 0)


def test_an_unexpected_error_hides_its_message(monkeypatch, capsys):
    from code2text.cli import main

    def fail():
        raise ValueError("confidential".upper())

    monkeypatch.delenv("CODE2TEXT_DEBUG", raising=False)
    monkeypatch.setattr(main, "app", fail)
    monkeypatch.setattr(main.signal, "signal", lambda *_: None)
    with pytest.raises(SystemExit, match="1"):
        main.main()
    printed = capsys.readouterr().err
    assert "ValueError" in printed
    assert "CONFIDENTIAL" not in printed
