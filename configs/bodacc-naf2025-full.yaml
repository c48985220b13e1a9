# bodacc-naf2025.yaml, with the 36-configuration grid and the sweep over three seeds.
run: bodacc-full
language: fr

notice:
  path: ${CODE2TEXT_DATA}/bodacc-naf2025/notice.parquet
  name: NAF 2025

real:
  train: ${CODE2TEXT_DATA}/bodacc-naf2025/train.parquet
  val: ${CODE2TEXT_DATA}/bodacc-naf2025/val.parquet
  test: ${CODE2TEXT_DATA}/bodacc-naf2025/test.parquet

cleaning:
  truncated_lengths: [140]

generation:
  enabled: false
  drafts:
    - ${CODE2TEXT_DATA}/bodacc-naf2025/drafts.parquet

# One training takes seconds on 24,000 rows, so a shard takes several.
grid:
  enabled: true
  shards: 12

sweep:
  enabled: true

release:
  name: Synthetic libellés for NAF 2025
