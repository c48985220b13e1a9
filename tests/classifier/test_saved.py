import json

import numpy as np
import pytest

from code2text import store
from code2text.classifier.saved import load_classifier, save_classifier
from code2text.errors import InputError


def test_a_saved_model_gives_the_same_answers(trained, example, root):
    texts = example[2]["text"]
    save_classifier(trained, root)
    assert list(store.list_files(root)) == ["model.json", "model.safetensors", "vocabulary.json"]
    loaded = load_classifier(root)
    assert loaded.codes == trained.codes
    np.testing.assert_allclose(loaded.predict_proba(texts), trained.predict_proba(texts), atol=1e-6)


def test_saving_over_a_model_keeps_the_files_beside_it(trained, root):
    save_classifier(trained, root)
    store.write_bytes(store.join(root, "notes.txt"), b"mine")
    save_classifier(trained, root)
    assert store.read_bytes(store.join(root, "notes.txt")) == b"mine"


@pytest.mark.parametrize("name", ["thesis.txt", "model.json", "model.safetensors"])
def test_what_is_not_a_model_is_left_alone(trained, root, name):
    store.write_bytes(store.join(root, name), b'{"mine": 1}')
    for target in (root, store.join(root, name)):
        with pytest.raises(InputError, match="is not a model"):
            save_classifier(trained, target)
        with pytest.raises(InputError, match="code2text train"):
            load_classifier(target)
    assert store.read_files(root) == {name: b'{"mine": 1}'}


def test_another_format_version_is_refused(trained, tmp_path):
    save_classifier(trained, str(tmp_path))
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    with pytest.raises(InputError, match="format version 2"):
        load_classifier(str(tmp_path))


@pytest.mark.parametrize("name", ["model.safetensors", "vocabulary.json"])
def test_a_cut_file_is_named(trained, tmp_path, name):
    save_classifier(trained, str(tmp_path))
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_classifier(str(tmp_path))
