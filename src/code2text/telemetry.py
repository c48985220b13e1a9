"""Nothing leaves the machine on a library's own initiative, whatever the environment says."""

import os

_FORCED = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGCHAIN_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "OTEL_SDK_DISABLED": "true",
}
# Debug switches that would write prompts or rows to the logs.
_REMOVED = ("OPENAI_LOG", "LANGCHAIN_HANDLER", "POLARS_VERBOSE")


def switch_off_telemetry() -> None:
    os.environ.update(_FORCED)
    for name in _REMOVED:
        os.environ.pop(name, None)
