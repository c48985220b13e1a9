"""The checks that a draft must pass to enter a corpus."""
