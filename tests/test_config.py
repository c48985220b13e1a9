import re
from importlib.resources import files
from pathlib import Path

import pytest

from code2text.config import load_config
from code2text.errors import InputError

BASE = "notice: {path: notice.csv}\nreal: {train: data/real.csv}\n"


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        (tmp_path / "config.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(str(tmp_path / "config.yaml"), overrides)

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generaton: {}", "unknown setting 'generaton': did you mean 'generation'?"),
        ("llm: {concurency: 3}", "llm: unknown setting 'concurency': did you mean 'concurrency'?"),
        ("generation: {shards: none}", "generation.shards: Input should be a valid integer"),
        ("seed: 1\nseed: 2", "line 4: 'seed' is given twice"),
        ("store: ${NO_SUCH_VARIABLE}", "${NO_SUCH_VARIABLE}: set that environment variable"),
        ("run: ../elsewhere", "run: String should match"),
        ("\tseed: 1", "line 3"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(BASE + text)


def test_an_error_never_quotes_a_value(load):
    for text in ("llm: {api_key: hunter2}", "llm: {timeout: hunter2}", "llm: hunter2: 3"):
        with pytest.raises(InputError) as failure:
            load(BASE + text)
        assert "hunter2" not in str(failure.value)


def test_scalars_are_read_as_their_setting_means_them(load):
    config = load(BASE + "language: no\nrun: 2027-01-02\ngrid: {learning_rates: [5e-4]}\nllm:\n")
    assert (config.language, config.run) == ("no", "2027-01-02")
    assert list(config.grid.learning_rates) == [0.0005]


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load(BASE.replace("\n", "\r\n").encode("utf-8-sig")) == load(BASE)


def test_paths_start_from_the_configs_folder(load, tmp_path):
    assert load(BASE).real.train == str(tmp_path / "data" / "real.csv")


def test_paths_of_a_config_on_s3_stay_on_s3(minio):
    from code2text import store

    store.write_bytes(f"{minio}/in/config.yaml", BASE.encode())
    assert load_config(f"{minio}/in/config.yaml").real.train == f"{minio}/in/data/real.csv"


def test_set_outranks_the_environment_which_outranks_the_file(load, monkeypatch):
    monkeypatch.setenv("CODE2TEXT_SET", "seed=2 generation.shards=2\ngrid.dimensions=[8,16]")
    config = load(BASE + "seed: 1\ngeneration: {shards: 1, examples: 3}", "seed=3")
    assert (config.seed, config.generation.shards, config.generation.examples) == (3, 2, 3)
    assert list(config.grid.dimensions) == [8, 16]


def test_variables_are_expanded(load, monkeypatch):
    monkeypatch.setenv("WHERE", "s3://bucket")
    config = load(BASE + "store: ${WHERE}/out\nrun: ${UNSET_NAME:-nightly}")
    assert (config.store, config.run) == ("s3://bucket/out", "nightly")


@pytest.mark.parametrize("path", sorted(Path("configs").glob("*.yaml")), ids=str)
def test_ready_configs_load(path, monkeypatch):
    monkeypatch.setenv("CODE2TEXT_DATA", "/data")
    monkeypatch.setenv("NAF_DATA", "/data")
    assert load_config(str(path)).notice.path.startswith("/data/")


def test_every_option_that_the_starter_shows_exists(load):
    starter = (files("code2text") / "starter.yaml").read_text()
    config = load(re.sub(r"(?m)^( *)# (\w+: )", r"\1\2", starter))
    assert config.sweep.enabled
    assert config.llm.url == "http://localhost:8000/v1"
