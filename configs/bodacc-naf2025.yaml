# The benchmark: French declarations from the BODACC (DILA, Licence Ouverte), with model-labelled
# NAF 2025 codes and model-written drafts. CODE2TEXT_DATA names the folder that holds it.
run: bodacc
language: fr

notice:
  path: ${CODE2TEXT_DATA}/bodacc-naf2025/notice.parquet
  name: NAF 2025

real:
  train: ${CODE2TEXT_DATA}/bodacc-naf2025/train.parquet
  val: ${CODE2TEXT_DATA}/bodacc-naf2025/val.parquet
  test: ${CODE2TEXT_DATA}/bodacc-naf2025/test.parquet

cleaning:
  truncated_lengths: [139, 140]

generation:
  enabled: false
  drafts:
    - ${CODE2TEXT_DATA}/bodacc-naf2025/drafts.parquet

release:
  name: Synthetic libellés for NAF 2025
