"""One file per step. Each lists its `STEPS`, and loads heavy libraries only when it runs."""
