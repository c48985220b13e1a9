"""What every section of the config is made of."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, model_validator


class Section(BaseModel):
    """A group of settings.

    `Field(exclude=True)` marks one that cannot change a result, such as a URL or a timeout:
    it stays out of manifests and fingerprints, so changing it reruns nothing.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                close = get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean '{close[0]}'?" if close else None
                known = f"the settings here are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown setting '{key}': {hint or known}")
        return data


def resolve_path(path: str, folder: str) -> str:
    """`path` as seen from `folder`, which may be an S3 prefix."""
    if "://" in path:
        return path
    local = Path(path).expanduser()
    return str(local) if local.is_absolute() else f"{folder}/{local.as_posix()}"


def _from_config_folder(path: str, info: ValidationInfo) -> str:
    return resolve_path(path, info.context["folder"]) if info.context else path


InputPath = Annotated[str, AfterValidator(_from_config_folder)]
"""A local path or an s3:// URI. A relative path starts from the config's folder."""
