"""How the pipeline runs in containers. `python -m workflows` renders the manifests and Compose."""
