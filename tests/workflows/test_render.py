import shutil

import pytest

from workflows.containers import ROOT, read_specs
from workflows.render import MANIFESTS, render


def test_committed_files_match_the_code():
    files = render()
    stale = [path.name for path, text in files.items() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m workflows`"
    assert set(MANIFESTS.iterdir()) <= files.keys()


def test_a_step_needs_its_file_and_a_file_its_step(tmp_path):
    folder = shutil.copytree(ROOT / "steps", tmp_path / "steps")
    (folder / "gate.yaml").rename(folder / "gates.yaml")
    with pytest.raises(ValueError, match=r"\['gate', 'gates'\]"):
        read_specs(folder)
