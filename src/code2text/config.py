"""The settings of a run: a YAML file, then CODE2TEXT_SET, then `--set`."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, ValidationError

from code2text import stopwords, store
from code2text.align.settings import AlignSettings
from code2text.audit.settings import AuditSettings
from code2text.classifier.settings import TrainSettings
from code2text.corpus.settings import CleaningSettings, RealSettings
from code2text.embeddings.settings import EmbeddingSettings, QdrantSettings
from code2text.errors import InputError
from code2text.evaluation.settings import EvaluationSettings, GridSettings, SweepSettings
from code2text.gates.settings import GateSettings
from code2text.generation.settings import GenerationSettings
from code2text.labelguard.settings import LabelGuardSettings
from code2text.llm.settings import LLMSettings
from code2text.notice.settings import Neo4jSettings, NoticeSettings
from code2text.release.settings import ReleaseSettings
from code2text.retext.settings import RetextSettings
from code2text.settings import InputPath, Section
from code2text.style.settings import StyleSettings


class Config(Section):
    store: InputPath = Field(
        "code2text-store",
        exclude=True,
        description="Folder or s3:// prefix of the results. Default: in the current folder.",
    )
    run: str = Field(
        "default",
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$",
        exclude=True,
        description="Name of this run's folders in the store.",
    )
    seed: int = Field(0, ge=0, description="Seed of generation. Other steps have their own.")
    language: str = Field("en", description="Language of the texts, as a two-letter code.")
    stop_words: list[str] = Field([], description="Replaces the language's list of stop words.")

    notice: NoticeSettings
    neo4j: Neo4jSettings = Field(default_factory=Neo4jSettings)
    real: RealSettings
    cleaning: CleaningSettings = Field(default_factory=CleaningSettings)
    audit: AuditSettings = Field(default_factory=AuditSettings)
    llm: LLMSettings = Field(default_factory=LLMSettings)
    generation: GenerationSettings = Field(default_factory=GenerationSettings)
    gates: GateSettings = Field(default_factory=GateSettings)
    embeddings: EmbeddingSettings = Field(default_factory=EmbeddingSettings)
    qdrant: QdrantSettings = Field(default_factory=QdrantSettings)
    labelguard: LabelGuardSettings = Field(default_factory=LabelGuardSettings)
    retext: RetextSettings = Field(default_factory=RetextSettings)
    align: AlignSettings = Field(default_factory=AlignSettings)
    style: StyleSettings = Field(default_factory=StyleSettings)
    train: TrainSettings = Field(default_factory=TrainSettings)
    evaluation: EvaluationSettings = Field(default_factory=EvaluationSettings)
    grid: GridSettings = Field(default_factory=GridSettings)
    sweep: SweepSettings = Field(default_factory=SweepSettings)
    release: ReleaseSettings = Field(default_factory=ReleaseSettings)

    @property
    def stop_words_in_use(self) -> list[str]:
        return self.stop_words or stopwords.stop_words(self.language)


def load_config(
    uri: str | None, overrides: Sequence[str] = (), defaults: dict[str, Any] | None = None
) -> Config:
    """Read the file at `uri`, if any, over `defaults`, and apply `key=value` overrides.

    A relative path starts from the config's folder, or from the current one without a config.
    """
    data = _merge(defaults or {}, _read(uri) if uri else {})
    for override in [*shlex.split(os.environ.get("CODE2TEXT_SET", "")), *overrides]:
        data = _merge(data, _parse_override(override))
    if uri and store.is_s3(uri):
        folder = uri.rsplit("/", 1)[0]
    else:
        folder = str(Path(uri).absolute().parent if uri else Path.cwd())
    try:
        return Config.model_validate(_expand(data), context={"folder": folder})
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".lstrip(": ")
            for problem in error.errors()
        ]
        message = "; ".join(problems).replace("Value error, ", "")
        raise InputError(f"{uri or 'settings'}: {message}") from None


class _Loader(yaml.SafeLoader):
    """Leaves every scalar but null as text, for the setting's own type to interpret.

    YAML alone would read the code 01.10 as 1.1, the language `no` as False and a run named
    after its day as a date.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"'{key.value}' is given twice: keep one"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _parse(source: str | bytes, name: str) -> Any:
    try:
        return yaml.load(source, _Loader)
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a secret.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name}{line}: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{name} is not a YAML file in UTF-8") from None


def _read(uri: str) -> dict[str, Any]:
    data = _parse(store.read_bytes(uri), uri)
    if not isinstance(data, dict):
        raise InputError(f"{uri} holds no settings; `code2text init` writes a starter config")
    # A section whose lines are all commented out is null.
    return {k: v for k, v in data.items() if v is not None or k not in Config.model_fields}


def _parse_override(override: str) -> dict[str, Any]:
    key, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"--set {key}: write it as key=value, such as generation.shards=4")
    structured = text in ("", "null") or text.startswith(("[", "{"))
    value: Any = _parse(text, f"--set {key}") if structured else text
    for name in reversed(key.strip().split(".")):
        value = {name: value}
    return dict(value)


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both else value
    return merged


def _expand(value: Any) -> Any:
    """Replace ${NAME} and ${NAME:-default} with the environment's value."""
    if isinstance(value, dict):
        return {key: _expand(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)(?::-([^}]*))?\}", _variable, value) or None
    return value


def _variable(match: re.Match[str]) -> str:
    name, default = match.groups()
    value = os.environ.get(name) or default
    if value is None:
        raise InputError(f"the config uses ${{{name}}}: set that environment variable")
    # A relative path in a variable was typed in the current folder, not in the config's.
    return str(Path(value).resolve()) if value.startswith(("./", "../")) else value
