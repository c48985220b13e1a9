"""A classifier in a folder, local or on S3."""

import hashlib
import json
from pathlib import Path
from typing import Any

import safetensors.torch

from code2text import store
from code2text.classifier.best_model import BestClassifier
from code2text.classifier.model import DESCRIPTION, FORMAT_VERSION, WEIGHTS, Classifier
from code2text.classifier.ngrams import NgramReader
from code2text.classifier.report_model import ReportClassifier
from code2text.classifier.wordpiece import WordPiece
from code2text.errors import InputError


def check_model_folder(folder: str) -> None:
    """Refuse to save anywhere but in a new folder, an empty one or one that holds a model."""
    if not store.exists(folder) or _description(folder):
        return
    is_file = store.size(folder) > 0 if store.is_s3(folder) else Path(folder).is_file()
    if is_file or store.list_files(folder):
        raise InputError(f"{folder} exists and is not a model: name a new or empty folder.")


def save_classifier(classifier: Classifier, folder: str) -> None:
    """Replaces the files of a model that is already there, and touches no other."""
    check_model_folder(folder)
    store.make_private(folder)  # the vocabulary holds words of real texts
    store.write_files(folder, classifier.to_files())


def load_classifier(folder: str) -> Classifier:
    description = _description(folder)
    if description is None:
        raise InputError(
            f"{folder} holds no readable {DESCRIPTION}: name a folder written by `code2text train`."
        )
    if description["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"{folder} has format version {description['format_version']} and this code2text reads "
            f"{FORMAT_VERSION}: train it again, or use the version that wrote it."
        )
    files = {name: store.read_bytes(store.join(folder, name)) for name in description["sha256"]}
    for name, data in files.items():
        if hashlib.sha256(data).hexdigest() != description["sha256"][name]:
            raise InputError(
                f"{store.join(folder, name)} is damaged or belongs to another model: "
                "copy the folder again, or train again."
            )
    parts = description["codes"], safetensors.torch.load(files[WEIGHTS]), description["training"]
    if description["classifier"] == "best":
        return BestClassifier(*parts, NgramReader.from_files(files))
    return ReportClassifier(*parts, WordPiece.from_files(files))


def _description(folder: str) -> dict[str, Any] | None:
    uri = store.join(folder, DESCRIPTION)
    if not store.exists(uri):
        return None
    try:
        found = json.loads(store.read_bytes(uri))
    except ValueError:
        return None
    ours = isinstance(found, dict) and {"format_version", "classifier"} <= found.keys()
    return found if ours else None
