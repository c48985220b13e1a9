"""What each step needs as a container, read from steps/NAME.yaml."""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field

from code2text.pipeline.declaration import PIPELINE

ROOT = Path(__file__).parent.parent
EXAMPLE_CONFIG = "/opt/example/config.yaml"

Service = Literal["llm", "embeddings", "neo4j", "qdrant", "mlflow"]


class ContainerSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    image: Literal["light", "learn"]
    cpu: int = Field(1, ge=1, description="Cores, and threads of the numerical libraries.")
    memory: int = Field(1, ge=1, description="GiB requested.")
    memory_limit: int = Field(16, ge=1, description="GiB at which the container is killed.")
    gpu: bool = Field(False, description="It asks for a GPU when the chart's `gpu` is enabled.")
    hours: float = Field(1, gt=0, description="Time allowed for one attempt at one shard.")
    services: tuple[Service, ...] = Field(
        (), description="What it calls besides the store. It gets the secrets of these only."
    )


def read_specs(folder: Path = ROOT / "steps") -> dict[str, ContainerSpec]:
    """One per step, in the pipeline's order."""
    files = {path.stem: path for path in folder.glob("*.yaml")}
    if odd := sorted(files.keys() ^ PIPELINE.keys()):
        raise ValueError(f"{folder} must hold one NAME.yaml per step: add or remove {odd}")
    return {
        name: ContainerSpec.model_validate(yaml.safe_load(files[name].read_bytes()))
        for name in PIPELINE
    }
