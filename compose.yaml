# The pipeline and its services on one machine: see docs/compose.md. Settings come from .env.
name: code2text

x-config: &config ${CONFIG:-/opt/example/config.yaml}

x-settings: &settings
  CODE2TEXT_SET: >-
    store=s3://code2text
    neo4j.url=${NEO4J_URL-bolt://neo4j:7687}
    qdrant.url=${QDRANT_URL-http://qdrant:6333}
    llm.own_url=http://vllm:8000/v1
    ${LLM_URL:+llm.url=$LLM_URL}
    ${LLM_MODEL:+llm.model=$LLM_MODEL}
    ${SET:-}
  AWS_ENDPOINT_URL: http://minio:9000
  AWS_ACCESS_KEY_ID: code2text
  AWS_SECRET_ACCESS_KEY: ${MINIO_PASSWORD:?set it in .env}

x-secrets:
  - &llm-secrets {OPENAI_API_KEY: "${LLM_API_KEY:-}"}
  - &embeddings-secrets {EMBEDDINGS_API_KEY: "${EMBEDDINGS_API_KEY:-}"}
  - &neo4j-secrets {NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set it in .env}"}
  - &qdrant-secrets {QDRANT_API_KEY: "${QDRANT_API_KEY:?set it in .env}"}
  - &mlflow-secrets {MLFLOW_TRACKING_URI: null, MLFLOW_TRACKING_TOKEN: null}

x-dependencies:
  - &minio-up {minio: {condition: service_healthy}}
  - &neo4j-up {neo4j: {condition: service_healthy}}
  - &qdrant-up {qdrant: {condition: service_healthy}}
  - &llm-up {vllm: {condition: service_healthy, required: false}}

x-light: &light
  image: code2text-light
  pull_policy: never
  profiles: [steps]
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  volumes:
    - /tmp
    - ${MODELS:-models}:/models
    - ${PROJECT:-./configs}:/project:ro

x-learn: &learn
  <<: *light
  image: code2text-learn

x-build: &build
  context: .
  dockerfile: images/Dockerfile
  args: [BASE_IMAGE, INDEX_URL, TORCH]

x-any-command: &any-command
  environment:
    <<: [*settings, *llm-secrets, *embeddings-secrets, *neo4j-secrets, *qdrant-secrets, *mlflow-secrets]
  depends_on: {<<: [*minio-up, *neo4j-up, *qdrant-up, *llm-up]}

volumes: {minio: {}, neo4j: {}, qdrant: {}, models: {}, vllm: {}}

services:
  minio:
    image: ${MINIO_IMAGE:-pgsty/silo:RELEASE.2026-10-18T00-00-00Z}
    command: [server, /data, --console-address, ":9001"]
    environment:
      MINIO_ROOT_USER: code2text
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?set it in .env}
      MINIO_UPDATE: "off"
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:9001:9001"]
    volumes: ["minio:/data"]
    healthcheck:
      # Healthy once the bucket exists.
      test: >-
        mc alias set local http://127.0.0.1:9000 "$$MINIO_ROOT_USER" "$$MINIO_ROOT_PASSWORD"
        && mc mb --ignore-existing local/code2text
      interval: 5s
      retries: 24

  neo4j:
    image: ${NEO4J_IMAGE:-neo4j:5.26-community}
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j:/data"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/7687"]
      interval: 5s
      retries: 60

  qdrant:
    image: ${QDRANT_IMAGE:-qdrant/qdrant:v1.20.2}
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?set it in .env}
      QDRANT__TELEMETRY_DISABLED: "true"
    ports: ["127.0.0.1:6333:6333"]
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/6333"]
      interval: 5s
      retries: 60

  vllm:
    image: ${VLLM_IMAGE:-vllm/vllm-openai:v0.33.0}
    profiles: [gpu]
    command:
      - ${LLM_MODEL:-google/gemma-4-26B-A4B-it}
      - --max-model-len=16384
      - --enable-prefix-caching
      # Free whitespace lets some models loop for ever under a JSON schema.
      - '--structured-outputs-config={"backend": "xgrammar", "disable_any_whitespace": true}'
    environment:
      VLLM_API_KEY: ${LLM_API_KEY:-}
      VLLM_NO_USAGE_STATS: "1"
      HF_HUB_DISABLE_TELEMETRY: "1"
      HF_TOKEN:
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["vllm:/root/.cache"]
    shm_size: 8g
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 1h

  # These two build the images, and run any command: docker compose run --rm light status CONFIG
  light:
    <<: [*light, *any-command]
    build: {<<: *build, target: light}

  learn:
    <<: [*learn, *any-command]
    build: {<<: *build, target: learn}

  # From here on, `python -m workflows` writes this file from the pipeline and steps/.

  notice:
    <<: *light
    command: [step, notice, *config]
    mem_limit: 4g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  graph:
    <<: *light
    command: [step, graph, *config]
    mem_limit: 2g
    environment: {<<: [*settings, *neo4j-secrets]}
    depends_on: {<<: [*minio-up, *neo4j-up]}

  prepare:
    <<: *light
    command: [step, prepare, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  audit:
    <<: *learn
    command: [step, audit, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  embed-real:
    <<: *learn
    command: [step, embed-real, *config]
    mem_limit: 16g
    environment: {<<: [*settings, *embeddings-secrets]}
    depends_on: {<<: [*minio-up]}

  gate-index:
    <<: *light
    command: [step, gate-index, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  vectors:
    <<: *learn
    command: [step, vectors, *config]
    mem_limit: 16g
    environment: {<<: [*settings, *qdrant-secrets]}
    depends_on: {<<: [*minio-up, *qdrant-up]}

  brief:
    <<: *light
    command: [step, brief, *config]
    mem_limit: 8g
    environment: {<<: [*settings, *llm-secrets, *neo4j-secrets]}
    depends_on: {<<: [*minio-up, *llm-up, *neo4j-up]}

  plan:
    <<: *light
    command: [step, plan, *config]
    mem_limit: 8g
    environment: {<<: [*settings, *neo4j-secrets]}
    depends_on: {<<: [*minio-up, *neo4j-up]}

  generate:
    <<: *light
    command: [step, generate, *config]
    mem_limit: 8g
    environment: {<<: [*settings, *llm-secrets, *neo4j-secrets]}
    depends_on: {<<: [*minio-up, *llm-up, *neo4j-up]}

  gate:
    <<: *light
    command: [step, gate, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  embed-drafts:
    <<: *learn
    command: [step, embed-drafts, *config]
    mem_limit: 16g
    environment: {<<: [*settings, *embeddings-secrets]}
    depends_on: {<<: [*minio-up]}

  labelguard:
    <<: *learn
    command: [step, labelguard, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  retext:
    <<: *learn
    command: [step, retext, *config]
    mem_limit: 16g
    environment: {<<: [*settings, *llm-secrets, *embeddings-secrets, *neo4j-secrets, *qdrant-secrets]}
    depends_on: {<<: [*minio-up, *llm-up, *neo4j-up, *qdrant-up]}

  gate-retext:
    <<: *light
    command: [step, gate-retext, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  code-check:
    <<: *light
    command: [step, code-check, *config]
    mem_limit: 8g
    environment: {<<: [*settings, *llm-secrets, *neo4j-secrets]}
    depends_on: {<<: [*minio-up, *llm-up, *neo4j-up]}

  align:
    <<: *learn
    command: [step, align, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  style:
    <<: *learn
    command: [step, style, *config]
    mem_limit: 16g
    environment: {<<: [*settings, *embeddings-secrets]}
    depends_on: {<<: [*minio-up]}

  tokenise:
    <<: *learn
    command: [step, tokenise, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  grid:
    <<: *learn
    command: [step, grid, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  choose:
    <<: *light
    command: [step, choose, *config]
    mem_limit: 4g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  sweep-plan:
    <<: *light
    command: [step, sweep-plan, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  sweep:
    <<: *learn
    command: [step, sweep, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  recommend:
    <<: *light
    command: [step, recommend, *config]
    mem_limit: 4g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  train:
    <<: *learn
    command: [step, train, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  train-real:
    <<: *learn
    command: [step, train-real, *config]
    mem_limit: 16g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  report:
    <<: *light
    command: [step, report, *config]
    mem_limit: 8g
    environment: {<<: [*settings]}
    depends_on: {<<: [*minio-up]}

  release:
    <<: *light
    command: [step, release, *config]
    mem_limit: 8g
    environment: {<<: [*settings, *mlflow-secrets]}
    depends_on: {<<: [*minio-up]}
