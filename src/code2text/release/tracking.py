"""Logging a run's aggregates to MLflow."""

import math
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from code2text.errors import InputError, ServiceError
from code2text.telemetry import switch_off_telemetry


def reach_mlflow(experiment: str) -> None:
    with _mlflow() as client:
        client.get_experiment_by_name(experiment)


def log_to_mlflow(experiment: str, run: str, figures: Mapping[str, Any]) -> None:
    """Log every number of the nested `figures`. A retry goes to the same MLflow run."""
    with _mlflow() as client:
        from mlflow.entities import Metric

        known = client.get_experiment_by_name(experiment)
        experiment_id = known.experiment_id if known else client.create_experiment(experiment)
        earlier = client.search_runs([experiment_id], f"attributes.run_name = '{run}'")
        logged = earlier[0] if earlier else client.create_run(experiment_id, run_name=run)
        now = int(time.time() * 1000)
        metrics = [Metric(key, value, now, step=0) for key, value in _numbers(figures)]
        client.log_batch(logged.info.run_id, metrics)
        client.set_terminated(logged.info.run_id)


@contextmanager
def _mlflow() -> Iterator[Any]:
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if not uri:
        raise InputError("release.mlflow is on: set MLFLOW_TRACKING_URI to your MLflow server")
    switch_off_telemetry()
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # its own 7 take minutes
    # The link that it would print holds the URI, and so any password in it.
    os.environ["MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT"] = "true"
    try:
        from mlflow import MlflowClient, MlflowException
    except ImportError:
        raise InputError("release.mlflow needs MLflow: install code2text[mlflow]") from None
    try:
        yield MlflowClient(uri)
    except MlflowException as error:
        kind = InputError if error.get_http_status_code() in (400, 401, 403, 404) else ServiceError
        raise kind(
            f"MLflow failed ({error.error_code}): check MLFLOW_TRACKING_URI and its credentials, "
            "then run again"
        ) from None


def _numbers(value: Any, path: str = "") -> Iterator[tuple[str, float]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _numbers(item, f"{path}/{re.sub(r'[^0-9A-Za-z_-]+', '_', str(key))}")
    elif isinstance(value, int | float) and math.isfinite(value):
        yield path.lstrip("/"), float(value)
