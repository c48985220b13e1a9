"""The pipeline: its steps, declared once, and the runner that stores their results."""
