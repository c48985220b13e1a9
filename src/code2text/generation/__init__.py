"""NaiveCode2Text: drafts written by an LLM from the notice and a few real examples."""
