"""Binds the charts and their rows into one HTML file."""

import base64
import json
import textwrap
from pathlib import Path
from typing import Any

import altair as alt
import duckdb
import jinja2

from oddsdb.core.charts import Page
from oddsdb.core.errors import OddsError
from oddsdb.delivery.book.chart_tables import table_of
from oddsdb.delivery.book.contents import Contents, Drawn, Filled, contents
from oddsdb.delivery.book.packing import first_bets, first_choices, packed
from oddsdb.delivery.book.selections import Selections
from oddsdb.delivery.files import writing_file
from oddsdb.runtime.paths import DEFAULT_BOOK, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.reading.connections import reading, recording_reads

MAX_BYTES = 4_900_000
TEMPLATE = Path(__file__).parent / "template"

_EXPOSE = "window.vegaEmbed = vegaEmbed;"
_AFTER_THE_BOOK = 'import "book/book.js"; '


def _sql(*queries: str) -> str:
    return ";\n\n".join(textwrap.dedent(sql).strip() for sql in queries)


def _widget(filled: Filled, most: int) -> dict[str, Any]:
    # A widget lists the bets of all games, so it gets the room of several charts.
    shown = first_bets(filled.results, 8 * most)
    return {
        "part": filled.part,
        "widget": filled.part.script.stem,
        "sql": _sql(*filled.part.queries.values()),
        "left_out": sum(len(result.rows) - len(shown[name].rows) for name, result in filled.results.items()),
        "script": {name: packed(result) for name, result in shown.items()},
    }


def _chart(drawn: Drawn, most: int, selections: Selections, game_labels: dict[str, str]) -> dict[str, Any]:
    chart = drawn.part
    shown = first_choices(drawn.result, chart.selectors, most)
    return {
        "part": chart,
        "sql": _sql(chart.sql),
        "left_out": len(drawn.result.rows) - len(shown.rows),
        "script": {
            "spec": drawn.spec,
            "height": chart.height,
            "rowHeight": chart.row_height,
            "selectors": [
                selections.join(selector, set(shown.column(selector.column)))
                | {"labels": game_labels if selector.column == "game" else {}}
                for selector in chart.selectors
            ],
            "table": table_of(drawn.spec, shown.columns),
            "columns": packed(shown),
        },
    }


def _pages(book: Contents, most: int) -> list[tuple[Page, list[dict[str, Any]]]]:
    """Each page with its figures. Pages of one title are one page."""
    by_anchor: dict[str, list[Drawn | Filled]] = {}
    for figure in book.figures:
        by_anchor.setdefault(figure.part.page.anchor, []).append(figure)
    pages = []
    for figures in by_anchor.values():
        selections = Selections()
        bound = [
            _widget(each, most)
            if isinstance(each, Filled)
            else _chart(each, most, selections, book.game_labels)
            for each in figures
        ]
        pages.append((figures[0].part.page, bound))
    return pages


def _as_script(value: Any) -> str:
    """JSON in which no user's text can end the script element."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str).replace("<", "\\u003c")


def _chart_libraries() -> str:
    try:
        import vl_convert
    except ImportError:
        raise OddsError("The odds book needs vl-convert. Run `pip install vl-convert-python`.") from None
    return vl_convert.javascript_bundle(_EXPOSE, alt.SCHEMA_VERSION.rpartition(".")[0])


def _module(path: Path, first: str = "") -> str:
    """An address that holds the script itself, so that the book's modules can import one another offline."""
    named = first.encode() + path.read_bytes() + f"\n//# sourceURL={path.name}".encode()
    return "data:text/javascript;base64," + base64.b64encode(named).decode()


def _html(connection: duckdb.DuckDBPyConnection) -> bytes:
    book = contents(connection)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE), autoescape=True, trim_blocks=True
    )
    environment.filters["as_script"] = _as_script
    widgets = [each.part for each in book.figures if isinstance(each, Filled)]
    styles = [
        TEMPLATE / "book.css",
        TEMPLATE / "print.css",
        *dict.fromkeys(w.style for w in widgets if w.style),
    ]
    fixed = {
        "libraries": _chart_libraries(),
        "style": "\n".join(path.read_text("utf-8") for path in styles),
        "modules": {f"book/{path.name}": _module(path) for path in sorted(TEMPLATE.glob("scripts/*.js"))},
        "widget_scripts": [
            _module(path, _AFTER_THE_BOOK) for path in dict.fromkeys(w.script for w in widgets)
        ],
        "stages": connection.sql(
            "select stage, settings, oddsdb_version from raw.oddsdb_stages order by stage"
        ).fetchall(),
        "counts": connection.sql("""
            select count(distinct game), count(*), count(*) filter (is_featured),
                (select count(distinct object_name) from raw.oddsdb_dictionary where column_name is not null)
            from raw.bets""").fetchall()[0],
    }
    most = 50_000
    while True:
        html = environment.get_template("book.html").render(pages=_pages(book, most), **fixed).encode()
        if len(html) <= MAX_BYTES or most < 100:
            return html
        most //= 2


@with_notes
def report(out: StrPath = DEFAULT_BOOK, *, db: StrPath | None = None, progress: Progress = SILENT) -> Path:
    """Writes the odds book, one HTML file that works offline, and returns its path."""
    path = user_path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise OddsError(
            f"The odds book is an HTML file, and {path} is not. Give --out a name that ends in .html."
        )
    with (
        reading(db) as connection,
        writing_file(path) as scratch,
        recording_reads(connection),
        progress.step("odds book"),
    ):
        scratch.write_bytes(_html(connection))
    return path
