"""Files in a folder or on S3, named by URI. The only module that knows the difference."""

import errno
import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from code2text.errors import InputError, ServiceError
from code2text.hashing import digest

if TYPE_CHECKING:
    import polars as pl

_PARTIAL = ".partial"
_CREDENTIALS = (
    "check the bucket's rights and AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and "
    "AWS_SESSION_TOKEN (a session token expires: renew it, then run again)"
)


class MissingFileError(InputError):
    """Nothing lies at this URI."""


def is_s3(uri: str) -> bool:
    if "://" in uri and not uri.startswith("s3://"):
        raise InputError(f"{uri.split('://')[0]}:// is not supported: give a path or an s3:// URI")
    return uri.startswith("s3://")


def join(folder: str, *names: str) -> str:
    return "/".join([folder.rstrip("/"), *names])


def _s3() -> Any:
    host = os.environ.get("AWS_S3_ENDPOINT", "")
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or host
    if not endpoint:
        # botocore would fall back on Amazon, and confidential rows would follow.
        raise InputError("s3:// needs its server: set AWS_ENDPOINT_URL (there is no default)")
    return _connect(
        (endpoint if "://" in endpoint else f"https://{endpoint}").rstrip("/"),
        os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1",
        *(
            os.environ.get(f"AWS_{name}") or None
            for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN")
        ),
    )


@cache
def _connect(
    endpoint: str, region: str, key: str | None, secret: str | None, token: str | None
) -> Any:
    import s3fs

    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    filesystem = s3fs.S3FileSystem(
        key=key,
        secret=secret,
        token=token,
        endpoint_url=endpoint,
        client_kwargs={"region_name": region},
        config_kwargs={
            # Some S3 servers refuse the checksums that botocore adds by default.
            "request_checksum_calculation": "when_required",
            "response_checksum_validation": "when_required",
            "retries": {"max_attempts": 1},  # s3fs retries too, and the two would multiply
        },
        use_listings_cache=False,  # other pods write to the same folders
        skip_instance_cache=True,
    )
    filesystem.read_timeout = 60
    return filesystem


@contextmanager
def _explained(uri: str) -> Iterator[None]:
    """Turn a storage failure into an error that says whether a retry can help."""
    try:
        yield
    except FileNotFoundError as error:
        what = "bucket" if "bucket" in str(error) and is_s3(uri) else "file"
        raise MissingFileError(f"{uri}: no such {what}") from None
    except Exception as error:
        code = getattr(error, "errno", None)
        if code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise ServiceError(f"{uri}: the disk is full; free some space, run again") from None
        if not is_s3(uri):
            if isinstance(error, OSError):
                raise InputError(f"{uri}: {error.strerror or type(error).__name__}") from None
            raise
        if isinstance(error, InputError):
            raise
        raise _s3_failure(uri, error) from None


def _reply(error: Exception) -> tuple[int | None, str]:
    """The HTTP status and the error code behind an exception of s3fs."""
    reply = getattr(error.__cause__ or error, "response", None) or {}
    status = reply.get("ResponseMetadata", {}).get("HTTPStatusCode")
    return status, reply.get("Error", {}).get("Code") or type(error).__name__


def _s3_failure(uri: str, error: Exception) -> InputError | ServiceError:
    from botocore import exceptions

    status, cause = _reply(error)
    no_keys = (exceptions.NoCredentialsError, exceptions.PartialCredentialsError)
    # An expired token is a 400, and a HEAD request has no body to say more.
    refused = status in (400, 401, 403) and cause not in ("RequestTimeout", "IncompleteBody")
    if refused or isinstance(error, no_keys):
        return InputError(f"{uri}: S3 refused the request ({cause}): {_CREDENTIALS}")
    if isinstance(error, exceptions.ParamValidationError):
        return InputError(f"{uri} is not a valid S3 location")
    return ServiceError(f"{uri}: S3 failed ({cause}); check the server, then run again")


def read_bytes(uri: str) -> bytes:
    with _explained(uri):
        return bytes(_s3().cat_file(uri)) if is_s3(uri) else Path(uri).read_bytes()


def write_bytes(uri: str, data: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    if is_s3(uri):
        with _explained(uri):
            _s3().pipe_file(uri, data)
    else:
        with open_write(uri) as file:
            file.write(data)


@contextmanager
def local_path(uri: str) -> Iterator[Path]:
    """The file itself, or a temporary copy of it when it lies on S3."""
    if not is_s3(uri):
        yield Path(uri)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, uri.rsplit("/", 1)[-1])
        with _explained(uri):
            _s3().get_file(uri, str(path))
        yield path


@contextmanager
def open_read(uri: str) -> Iterator[IO[bytes]]:
    with local_path(uri) as path:
        with _explained(uri):
            file = path.open("rb")
        with file:
            yield file


@contextmanager
def open_write(uri: str) -> Iterator[IO[bytes]]:
    """A file that appears under its name only once the block has ended well."""
    if is_s3(uri):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload")
            with open_write(str(path)) as file:
                yield file
            with _explained(uri):
                _s3().put_file(str(path), uri)
        return
    path = Path(uri)
    partial = path.with_name(f".{uuid.uuid4().hex}{_PARTIAL}")
    with _explained(uri):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def create(uri: str, data: bytes) -> bool:
    """Write an S3 object unless it exists: of several callers, one gets True."""
    with _explained(uri):
        try:
            _s3().pipe_file(uri, data, mode="create")
        except OSError as error:
            if _reply(error)[0] in (409, 412):  # another caller is writing it, or has
                return False
            raise
    return True


def read_parquet(uri: str) -> "pl.DataFrame":
    """A file that the product wrote. Users' files go through `tables.read`."""
    import polars as pl

    return pl.read_parquet(read_bytes(uri))


def parquet_bytes(frame: "pl.DataFrame") -> bytes:
    """The same bytes for the same rows, however the frame lies in memory."""
    import io

    buffer = io.BytesIO()
    frame.rechunk().write_parquet(buffer, row_group_size=2**18)
    return buffer.getvalue()


def write_parquet(uri: str, frame: "pl.DataFrame") -> None:
    write_bytes(uri, parquet_bytes(frame))


def read_files(folder: str) -> dict[str, bytes]:
    return {name: read_bytes(join(folder, name)) for name in list_files(folder)}


def write_files(folder: str, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_bytes(join(folder, name), data)


def exists(uri: str) -> bool:
    """True for a file or a folder."""
    with suppress(MissingFileError), _explained(uri):
        return bool(_s3().info(uri)) if is_s3(uri) else Path(uri).exists()
    return False


def list_files(folder: str) -> dict[str, int]:
    """The size of each file under `folder`, at any depth, by relative name, sorted."""
    with _explained(folder):
        if is_s3(folder):
            prefix = join(folder.removeprefix("s3://"), "")
            found = _s3().find(prefix, detail=True)
            sizes = {
                name.removeprefix(prefix): info["size"]
                for name, info in found.items()
                if name.startswith(prefix) and not name.endswith("/")
            }
        else:
            sizes = {}
            for path in Path(folder).rglob("*"):
                with suppress(FileNotFoundError):  # another process may be replacing it
                    if path.suffix != _PARTIAL and path.is_file():
                        sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return dict(sorted(sizes.items()))


def list_folders(folder: str) -> list[str]:
    """The names of the folders directly under `folder`."""
    with suppress(MissingFileError), _explained(folder):
        if not is_s3(folder):
            return sorted(path.name for path in Path(folder).iterdir() if path.is_dir())
        entries = _s3().ls(folder, detail=True)
        return sorted(Path(e["name"]).name for e in entries if e["type"] == "directory")
    return []


def size(uri: str) -> int:
    with _explained(uri):
        return int(_s3().size(uri)) if is_s3(uri) else Path(uri).stat().st_size


def fingerprint(uri: str) -> str:
    """Changes when the content of a file, or of a folder's files, changes."""
    with _explained(uri):
        if is_s3(uri):
            info = _s3().info(uri)
            if info["type"] == "file":
                return digest(info["ETag"], info["size"])
        elif not Path(uri).is_dir():
            with Path(uri).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return digest({name: fingerprint(join(uri, name)) for name in list_files(uri)})


def copy(source: str, target: str) -> None:
    with open_read(source) as original, open_write(target) as file:
        shutil.copyfileobj(original, file)


def remove(uri: str) -> None:
    """Remove a file, or a folder and all it holds. Nothing there is not an error."""
    with suppress(MissingFileError), _explained(uri):
        if is_s3(uri):
            # One request a file: some S3 servers refuse bulk deletion.
            for name in list_files(uri):
                _s3().rm_file(join(uri, name))
            _s3().rm_file(uri)
        elif Path(uri).is_dir():
            shutil.rmtree(uri)
        else:
            Path(uri).unlink()


def make_private(folder: str) -> None:
    """Create a local folder that only its owner can enter. On S3 this is the policy's job."""
    if not is_s3(folder):
        with _explained(folder):
            Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
