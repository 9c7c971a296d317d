"""The shell of every HTML file that we write: one offline page, with one look."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from oddsdb import __version__
from oddsdb.core.errors import OddsError
from oddsdb.delivery.files import reserve_file, writing_file
from oddsdb.runtime.paths import StrPath, user_path

HTML_SUFFIXES = (".html", ".htm")
_SHELL = Path(__file__).parent / "template"
# For a page that uses the parts in report.html.
REPORT_STYLE = _SHELL / "report.css"


def require_html_name(path: Path, what: str) -> None:
    if path.suffix.lower() not in HTML_SUFFIXES:
        raise OddsError(f"{what} is an HTML file, and {path} is not. Give a name that ends in .html.")


def reserved_report(name: StrPath) -> Path:
    """The file of a command's --report. A name is refused before any work is spent."""
    path = user_path(name)
    require_html_name(path, "The page of --report")
    reserve_file(path)
    return path


def render_page(
    template: Path,
    styles: Sequence[Path] = (),
    filters: Mapping[str, Callable[..., Any]] | None = None,
    **values: Any,
) -> bytes:
    """Fills a template that extends shell.html. It is styled by shell.css, the CSS file of its name, and `styles`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, _SHELL]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(filters or {})
    sheets = (_SHELL / "shell.css", template.with_suffix(".css"), *styles)
    style = "\n".join(path.read_text("utf-8") for path in sheets)
    html = environment.get_template(template.name).render(style=style, version=__version__, **values)
    # A title taken from a file's name may hold bytes that are no characters.
    return html.encode(errors="replace")


def write_html(path: Path, template: Path, **values: Any) -> None:
    """Takes the arguments of `render_page`. A failure leaves an earlier file as it was."""
    html = render_page(template, **values)
    with writing_file(path) as scratch:
        scratch.write_bytes(html)
