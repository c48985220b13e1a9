# `code2text demo`: every step, sized for a small local model on two cores.
run: demo
language: en

notice:
  path: notice.csv
  name: Local trades

real:
  train: libelles.csv

generation:
  texts_per_call: 10
  calls_per_chunk: 2
  examples: 4
  max_chars: 80

retext:
  enabled: true
  share: 0.4
  texts_per_call: 8
  rounds: 3
  neighbours: 6
  instructions: 2

align:
  enabled: true
  briefs: {per_code: 4}
  llm_check_per_code: 4

style:
  enabled: true
  min_real: 20

grid:
  enabled: true
  dimensions: [32, 128]
  learning_rates: [0.005, 0.001]
  shards: 1

sweep:
  enabled: true
  alphas: [0.25, 0.5, 0.75, 1]
  additions: [0.5, 1]
  seeds: [0, 1]
  shards: 1

release:
  name: Synthetic texts for the example nomenclature
