# NAF 2025 at Insee's size, with every step. NAF_DATA names the folder or s3:// prefix of the
# notice and the three splits. The store and the services' URLs come from the chart, from Compose
# or from --set, together with the consent to show real text to each endpoint.
run: naf2025
language: fr

notice:
  path: ${NAF_DATA}/notice.parquet
  name: NAF 2025

real:
  train: ${NAF_DATA}/train.parquet
  val: ${NAF_DATA}/val.parquet
  test: ${NAF_DATA}/test.parquet

cleaning:
  truncated_lengths: [141, 161]
  drop_patterns: ['\bsouhaite\b.*\bsire[tn]\b']
  strip_patterns: ['\W*activit[ée] de services\W*$']

llm:
  model: google/gemma-3-27b-it

generation:
  shards: 4

embeddings:
  model: Qwen/Qwen3-Embedding-8B
  shards: 4

labelguard: {enabled: true}
retext: {enabled: true, shards: 4}
align: {enabled: true}
style: {enabled: true}
grid: {enabled: true}
sweep: {enabled: true}

evaluation:
  ranks: [69, 550]

release:
  name: Synthetic libellés for NAF 2025
