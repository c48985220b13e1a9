"""Sections as one HTML page that needs no other file and can reach no network."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from code2text.report.blocks import Section


def render_page(title: str, subtitle: str, sections: Sequence[Section]) -> str:
    templates = Environment(
        loader=PackageLoader("code2text.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = (
        (files("code2text.report") / "templates" / name).read_text(encoding="utf-8")
        for name in ("style.css", "search.js")
    )
    return templates.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=sections,
        style=Markup(style),
        script=Markup(script),
        # The page's policy lets this one script run, and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
