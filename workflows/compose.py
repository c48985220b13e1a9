"""The part of compose.yaml that follows the pipeline: a service for each step."""

from workflows.containers import ContainerSpec

MARKER = "  # From here on, `python -m workflows` writes this file from the pipeline and steps/.\n"
_RUN_BY_COMPOSE = ("llm", "neo4j", "qdrant")


def with_steps(compose: str, specs: dict[str, ContainerSpec]) -> str:
    """`compose` with all that follows its marker rewritten."""
    return compose[: compose.index(MARKER)] + MARKER + "".join(map(_service, specs, specs.values()))


def _service(name: str, spec: ContainerSpec) -> str:
    secrets = "".join(f", *{service}-secrets" for service in spec.services)
    needs = "".join(f", *{service}-up" for service in spec.services if service in _RUN_BY_COMPOSE)
    return f"""
  {name}:
    <<: *{spec.image}
    command: [step, {name}, *config]
    mem_limit: {spec.memory_limit}g
    environment: {{<<: [*settings{secrets}]}}
    depends_on: {{<<: [*minio-up{needs}]}}
"""
