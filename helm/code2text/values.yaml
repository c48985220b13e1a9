# One release per namespace. docs/cluster.md goes from an empty namespace to a finished run.

# Built from images/Dockerfile and pushed to your registry.
images:
  light: code2text-light:0.1.0
  learn: code2text-learn:0.1.0
  # The learn target built with TORCH=cuda; used when gpu.enabled.
  cuda: code2text-learn:0.1.0-cuda
  pullPolicy: IfNotPresent
  pullSecrets: []

# The config of a submission that names none. Neither: the bundled example.
config:
  uri: ""
  # The file itself (--set-file config.text=config.yaml). Its data paths must be s3:// URIs.
  text: ""

# Where results go, as s3://bucket/prefix. With the chart's MinIO, its bucket by default.
store: ""

# Names of Secrets that you create. Each key becomes a variable in the steps that use the service.
secrets:
  # AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY; if needed AWS_SESSION_TOKEN, AWS_ENDPOINT_URL
  s3: code2text-s3
  # OPENAI_API_KEY; if needed HF_TOKEN, for vLLM
  llm: code2text-llm
  # NEO4J_PASSWORD
  neo4j: code2text-neo4j
  # QDRANT_API_KEY
  qdrant: code2text-qdrant
  # Optional: EMBEDDINGS_API_KEY or HF_TOKEN
  embeddings: code2text-embeddings
  # Optional: MLFLOW_TRACKING_URI, and MLFLOW_TRACKING_TOKEN or _USERNAME and _PASSWORD
  mlflow: code2text-mlflow

# Plain variables for every step, such as HTTPS_PROXY or HF_ENDPOINT.
env: {}

serviceAccount:
  # With its Role. If false, the account must be able to create and patch workflowtaskresults.
  create: true
  name: code2text

workflow:
  # Most pods of one workflow at a time.
  parallelism: 16
  # Finished workflows, and their pods' logs, are deleted after this. The store is not touched.
  keepDays: 7
  # A ReadWriteMany claim that keeps embedding models between pods. Empty: each pod downloads.
  modelCacheClaim: ""
  nodeSelector: {}
  tolerations: []

# Changes to what steps/NAME.yaml says, by step name, or `all`. For example:
#   train: {hours: 12, gpu: false, resources: {limits: {memory: 32Gi}}}
steps: {}

gpu:
  # Give a GPU to each pod of the steps that can use one.
  enabled: false
  resource: nvidia.com/gpu
  # These two also place vLLM.
  nodeSelector: {}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

nightly:
  # If false, the CronWorkflow is installed suspended.
  enabled: false
  # Clock changes skip or repeat the hours from midnight to three.
  schedule: "30 4 * * *"
  timezone: Etc/UTC
  # Overrides for the nightly runs only, such as "release.keep_runs=14".
  set: ""
  # A night is stopped after this, so that a stuck one cannot block the next.
  hours: 23

llm:
  # An existing server, when vllm.enabled is false. Empty: the config's own.
  url: ""
  model: ""
  # Calls in flight that the server can take, over all workflows, and the pods that share them.
  capacity: 256
  pods: 4

vllm:
  enabled: true
  image: vllm/vllm-openai:v0.33.0
  model: google/gemma-4-26B-A4B-it
  maxModelLen: 16384
  extraArgs: []
  # Time allowed to download and load the model.
  startupMinutes: 60
  storage: {size: 150Gi, className: ""}
  resources:
    requests: {cpu: "4", memory: 32Gi}
    limits: {cpu: "8", memory: 96Gi}

minio:
  enabled: true
  # An existing S3 server, when not enabled. Empty: the one that secrets.s3 names.
  url: ""
  # A maintained fork of MinIO. MinIO's own images take the same arguments.
  image: pgsty/silo:RELEASE.2026-10-18T00-00-00Z
  bucket: code2text
  storage: {size: 100Gi, className: ""}
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {cpu: "2", memory: 4Gi}

neo4j:
  enabled: true
  # An existing server (bolt://host:7687), when not enabled. Empty: the config's own, or none.
  url: ""
  image: neo4j:5.26-community
  storage: {size: 5Gi, className: ""}
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {cpu: "2", memory: 2Gi}

qdrant:
  enabled: true
  # An existing server (http://host:6333), when not enabled. Empty: the config's own, or none.
  url: ""
  image: qdrant/qdrant:v1.20.2-unprivileged
  storage: {size: 50Gi, className: ""}
  resources:
    requests: {cpu: 250m, memory: 2Gi}
    limits: {cpu: "4", memory: 16Gi}
