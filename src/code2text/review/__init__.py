"""A human check of a sample of codes."""
