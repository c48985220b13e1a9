"""The bundled example's files."""

from importlib.resources import files

NOTICE = str(files("code2text") / "example" / "notice.csv")
LIBELLES = str(files("code2text") / "example" / "libelles.csv")
