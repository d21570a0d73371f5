"""An HTML newsletter. It has inline styles and a table layout, which is what mail clients render."""

from importlib.resources import files
from pathlib import Path

from jinja2 import StrictUndefined, Template

from nutgraf.export.edition import Edition


def write_edition(edition: Edition, file: Path) -> None:
    """Write `edition` to `file` as an HTML newsletter."""
    source = (files(__package__) / "newsletter.html").read_text(encoding="utf-8")
    template = Template(source, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(template.generate(edition=edition))
