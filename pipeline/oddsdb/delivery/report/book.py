"""Binds the charts and their rows into one HTML file."""

import base64
import json
import textwrap
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

import altair as alt
import duckdb
import jinja2

from oddsdb.core.charts import Chart
from oddsdb.core.errors import OddsError
from oddsdb.delivery.files import writing_into
from oddsdb.delivery.report.contents import Drawn, Filled, Rows, contents
from oddsdb.runtime.paths import DEFAULT_BOOK, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress
from oddsdb.warehouse.connections import existing, reading

MAX_BYTES = 4_900_000
TEMPLATE = Path(__file__).parent / "template"

_EXPOSE = "window.vegaEmbed = vegaEmbed;"
_AFTER_THE_BOOK = 'import "book/book.js"; '


def _packed(values: tuple[Any, ...]) -> dict[str, list[Any]]:
    """A column as its distinct values and their places, if that is shorter."""
    cells = [float(value) if isinstance(value, Decimal) else value for value in values]
    places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
    if len(places) > 0.7 * len(cells):
        return {"values": cells}
    return {"values": list(places), "places": [places[cell] for cell in cells]}


def _first_rows(chart: Chart, columns: list[str], rows: Rows, most: int) -> Rows:
    """At most about `most` rows: those of the default choices first, and no choice in part."""
    if len(rows) <= most:
        return rows
    chosen = [(columns.index(s.column), s.default) for s in chart.selectors if not s.everything]
    groups: dict[tuple[Any, ...], int] = {}
    for row in rows:
        key = tuple(row[place] for place, _ in chosen)
        groups[key] = groups.get(key, 0) + 1
    kept, room = set(), most
    for key in sorted(
        groups, key=lambda key: [value != default for value, (_, default) in zip(key, chosen, strict=True)]
    ):
        if room > 0:
            kept.add(key)
            room -= groups[key]
    return [row for row in rows if tuple(row[place] for place, _ in chosen) in kept][: 2 * most]


def _columns(names: list[str], rows: Rows) -> dict[str, Any]:
    return {name: _packed(tuple(row[place] for row in rows)) for place, name in enumerate(names)}


def _widget(filled: Filled) -> dict[str, Any]:
    widget = filled.widget
    return {
        "chart": widget,
        "widget": widget.script.stem,
        "sql": ";\n\n".join(textwrap.dedent(sql).strip() for sql in widget.queries.values()),
        "script": {name: _columns(each.columns, each.rows) for name, each in filled.results.items()},
    }


def _figure(drawn: Drawn | Filled, most: int) -> dict[str, Any]:
    if isinstance(drawn, Filled):
        return _widget(drawn)
    chart, columns, rows = drawn.chart, drawn.columns, drawn.rows
    shown = _first_rows(chart, columns, rows, most)
    return {
        "chart": chart,
        "sql": textwrap.dedent(chart.sql).strip(),
        "left_out": len(rows) - len(shown),
        "script": {
            "spec": drawn.spec,
            "height": chart.height,
            "rowHeight": chart.row_height,
            "selectors": [asdict(selector) for selector in chart.selectors],
            "columns": _columns(columns, shown),
        },
    }


def _as_script(value: Any) -> str:
    """JSON in which no user's text can end the script element."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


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
    drawn = contents(connection)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE), autoescape=True, trim_blocks=True
    )
    environment.filters["as_script"] = _as_script
    widgets = [each.widget for each in drawn if isinstance(each, Filled)]
    styles = [TEMPLATE / "book.css", *dict.fromkeys(w.style for w in widgets if w.style)]
    fixed = {
        "libraries": _chart_libraries(),
        "style": "\n".join(path.read_text("utf-8") for path in styles),
        "modules": {f"book/{path.name}": _module(path) for path in sorted(TEMPLATE.glob("scripts/*.js"))},
        "widget_scripts": [
            _module(path, _AFTER_THE_BOOK) for path in dict.fromkeys(w.script for w in widgets)
        ],
        "pages": list(dict.fromkeys(each.page for each in drawn)),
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
        figures = [_figure(each, most) for each in drawn]
        html = environment.get_template("book.html").render(figures=figures, **fixed).encode()
        if len(html) <= MAX_BYTES or most < 100:
            return html
        most //= 2


def report(out: StrPath = DEFAULT_BOOK, *, db: StrPath | None = None, progress: Progress = SILENT) -> Path:
    """Writes the odds book, one HTML file that works offline, and returns its path."""
    path = user_path(out)
    if path.suffix.lower() not in (".html", ".htm") or (path.exists() and path.samefile(existing(db))):
        raise OddsError(
            f"The odds book is an HTML file, and {path} is not. Give --out a name that ends in .html."
        )
    with reading(db) as connection, progress.step("odds book"):
        html = _html(connection)
    with writing_into(path.parent) as scratch:
        (scratch / path.name).write_bytes(html)
    return path
