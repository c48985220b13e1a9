# Onyxia gives the S3 server, an LLM gateway, Argo and its service account.
# Add your own store, llm.url, llm.model and images: see docs/cluster.md.

serviceAccount:
  create: false
  name: workflow

minio:
  enabled: false

vllm:
  enabled: false

llm:
  # The gateway is shared with other users.
  capacity: 48

nightly:
  timezone: Europe/Paris
