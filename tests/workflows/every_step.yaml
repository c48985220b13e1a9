# The bundled example with every step on, as small as each allows.
notice: {path: notice.csv}
real: {train: libelles.csv}
llm: {allow_real_text: true}
generation: {shards: 2, calls_per_chunk: 1}
embeddings: {model: sentence-transformers/all-MiniLM-L6-v2}
labelguard: {enabled: true, sample_size: 200, min_per_code: 1}
retext: {enabled: true, share: 0.3, rounds: 2, texts_per_call: 5, threshold: 1}
align: {enabled: true, candidates: 2, max_disagreement: 1, briefs: {per_code: 5}}
style: {enabled: true, min_real: 10, per_code: 10, privacy_sample: 50}
train:
  models: [best]
  best: {members: 1, dimension: 16, epochs: 1, min_steps: 20}
  report: {max_epochs: 2, min_epoch_steps: 10}
grid: {enabled: true, dimensions: [16, 32], learning_rates: [0.01], preprocessing: [true], shards: 2}
sweep: {enabled: true, alphas: [0.5], additions: [1], baselines: false, seeds: [0], shards: 1}
