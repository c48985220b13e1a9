# Settings of a code2text run. A commented line shows an option; docs/settings.md lists them all.
# Paths are local, from this file's folder, or s3://. ${NAME} reads the environment.
# Keys and passwords never go here: they are read from environment variables.

store: code2text-store        # private/ holds what derives from real text, release/ what may leave
language: en                  # of the prompts and stop words: en and fr are bundled

notice:
  path: notice.xlsx           # one row per code: xlsx, CSV or Parquet
  name: my nomenclature
  # columns: {code: Rubric, title: Heading}    # only for names that are not recognised

real:
  train: libelles.csv         # one text and its code per row; split here unless the next two are set
  # val: val.parquet
  # test: test.parquet
  # columns: {code: activity_code, text: description}

# These rules shape the examples in prompts, never the classifier's rows.
cleaning:
  # truncated_lengths: [140]  # the audit finds where a form cut the texts
  # drop_patterns: ['^please register']

# Without a URL, a small model runs on this machine: enough to try the pipeline, not for a corpus.
llm:
  # url: http://localhost:8000/v1              # OpenAI-compatible; its key is in OPENAI_API_KEY
  # model: google/gemma-3-27b-it
  # allow_real_text: true     # only if that server may see confidential text; else set examples: 0

generation:
  plan: exhaustive            # every item of the notice; `distribution` follows the real frequencies
  examples: 6                 # real texts shown in each prompt
  # drafts: [drafts.parquet]  # another generator's texts, to go through the same gates

# Further parts, each off until its line is uncommented.
# labelguard: {enabled: true} # tell human texts from an LLM's
# retext: {enabled: true}     # rewrite drafts until LabelGuard accepts them
# align: {enabled: true}      # restyle and select drafts to match the real texts
# style: {enabled: true}      # distance to the real texts, diversity, privacy
# grid: {enabled: true}       # 36 configurations of the classifier
# sweep: {enabled: true}      # accuracy against the share of synthetic rows

# neo4j: {url: "bolt://localhost:7687"}        # password in NEO4J_PASSWORD
# qdrant: {url: "http://localhost:6333"}       # key in QDRANT_API_KEY
