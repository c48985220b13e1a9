"""Errors that a user can act on. Their messages never hold real text or a secret."""


class Code2TextError(Exception):
    """A failure with a known cause. The exit code tells a scheduler whether to retry."""

    exit_code = 1


class InputError(Code2TextError):
    """A file, a setting or a credential is wrong: a retry would fail the same way."""

    exit_code = 2


class ServiceError(Code2TextError):
    """A service or the disk failed for now: a retry can help."""

    exit_code = 75  # EX_TEMPFAIL
