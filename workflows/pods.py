"""The Argo template of a step: one container, its limits, its retries."""

from hera.workflows import Container, Parameter
from hera.workflows import models as m

from code2text.pipeline.step import Step
from workflows.containers import ContainerSpec

CONFIG = "{{workflow.parameters.config}}"
VOLUMES = [
    m.Volume(name="tmp", empty_dir=m.EmptyDirVolumeSource()),
    m.Volume(name="models", empty_dir=m.EmptyDirVolumeSource()),
    m.Volume(name="config", config_map=m.ConfigMapVolumeSource(name="code2text")),
]
_MOUNTS = [
    m.VolumeMount(name="tmp", mount_path="/tmp"),
    m.VolumeMount(name="models", mount_path="/models"),
    m.VolumeMount(name="config", mount_path="/etc/code2text", read_only=True),
]

# Exit code 1 is a bug and 2 is bad input; like a memory limit, they would only strike again.
# The rest passes: 75 from a service, a signal, a deadline, a pod that vanished with its node.
_RETRY = m.RetryStrategy(
    limit=m.IntOrString(root=5),
    retry_policy="Always",
    expression="lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')",
    backoff=m.Backoff(duration="30s", factor=m.IntOrString(root=2)),
)
_LLM_SEMAPHORE = m.Synchronization(
    semaphores=[
        m.SemaphoreRef(config_map_key_ref=m.ConfigMapKeySelector(name="code2text", key="llm-pods"))
    ]
)

# Without these, each library starts a thread per core of the node, not of the container.
_THREADS = ("OMP_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS", "NUMBA_NUM_THREADS")
_CORES = m.EnvVarSource(resource_field_ref=m.ResourceFieldSelector(resource="limits.cpu"))
_ENV = [
    # The chart's ConfigMap says where the services are; a submission adds its own settings.
    m.EnvVar(name="CODE2TEXT_SET", value="$(CHART_SETTINGS) {{workflow.parameters.set}}"),
    *(m.EnvVar(name=name, value_from=_CORES) for name in _THREADS),
]


def shards_template() -> Container:
    """Reads the config, and gives each step's fan-out: all that passes through Argo."""
    path = "/tmp/shards.json"
    spec = ContainerSpec(image="light", memory_limit=1, hours=0.25)
    template = _container("shards", spec, ["shards", CONFIG, "--out", path])
    template.outputs = [Parameter(name="widths", value_from=m.ValueFrom(path=path))]
    return template


def step_template(step: Step, spec: ContainerSpec) -> Container:
    shard = ["--shard", "{{inputs.parameters.shard}}"] if step.shards else []
    template = _container(step.name, spec, ["step", step.name, CONFIG, *shard])
    if step.shards:
        template.inputs = [Parameter(name="shard")]
    return template


def _container(name: str, spec: ContainerSpec, args: list[str]) -> Container:
    secrets = [m.SecretEnvSource(name="code2text-s3")]
    secrets += [m.SecretEnvSource(name=f"code2text-{s}", optional=True) for s in spec.services]
    return Container(
        name=name,
        labels={"code2text/step": name},
        annotations={"code2text/gpu": "wanted"} if spec.gpu else None,
        image=f"code2text-{spec.image}",
        command=["code2text"],
        args=args,
        env=_ENV,
        env_from=[
            *(m.EnvFromSource(secret_ref=secret) for secret in secrets),
            m.EnvFromSource(config_map_ref=m.ConfigMapEnvSource(name="code2text-env")),
        ],
        resources=m.ResourceRequirements.model_validate(
            {
                "requests": {"cpu": str(spec.cpu), "memory": f"{spec.memory}Gi"},
                "limits": {"cpu": str(spec.cpu), "memory": f"{spec.memory_limit}Gi"},
            }
        ),
        security_context=m.SecurityContext(
            allow_privilege_escalation=False,
            read_only_root_filesystem=True,
            capabilities=m.Capabilities(drop=["ALL"]),
        ),
        volume_mounts=_MOUNTS,
        active_deadline_seconds=round(spec.hours * 3600),
        retry_strategy=_RETRY,
        synchronization=_LLM_SEMAPHORE if "llm" in spec.services else None,
    )
