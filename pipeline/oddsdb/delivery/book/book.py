"""Binds the charts and their rows into one HTML file."""

import base64
import json
import textwrap
from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import altair as alt
import duckdb

from oddsdb.core.charts import Chart, Page, Selector, Widget
from oddsdb.core.errors import OddsError
from oddsdb.delivery.book.contents import contents
from oddsdb.delivery.book.figures import Figure
from oddsdb.delivery.book.house_pages import house_figures
from oddsdb.delivery.book.overview import LIST_SCRIPT
from oddsdb.delivery.book.packing import first_bets, first_choices, packed
from oddsdb.delivery.book.specs import table_of
from oddsdb.delivery.files import writing_file
from oddsdb.delivery.html_page import render_page, require_html_name
from oddsdb.equipment.charts.style import THEME
from oddsdb.runtime.paths import DEFAULT_BOOK, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.reading.connections import reading, recording_reads
from oddsdb.warehouse.settings.house import built_house_name

MAX_BYTES = 4_900_000
TEMPLATE = Path(__file__).parent / "template"

_EXPOSE = "window.vegaEmbed = vegaEmbed;"
_AFTER_THE_BOOK = 'import "book/book.js"; '


@dataclass(frozen=True)
class _Choice:
    """What the selectors of one column share on a page. The address holds it under `key`."""

    key: str
    default: str | float | None
    values: set[Any]


def _joined(selector: Selector, values: set[Any], choices: list[_Choice]) -> dict[str, Any]:
    """The selector as the book's script takes it, joined to the first of its column's `choices` that shares a value.

    That choice's default goes before its own.
    """
    choice = next((each for each in choices if each.values & values), None)
    if choice is None:
        key = f"{selector.column}_{len(choices) + 1}" if choices else selector.column
        choices.append(choice := _Choice(key, selector.default, set()))
    choice.values.update(values)
    defaults = [selector.default] if selector.everything else [choice.default, selector.default]
    return asdict(selector) | {"key": choice.key, "defaults": [d for d in defaults if d is not None]}


def _sql(*queries: str) -> str:
    return ";\n\n".join(textwrap.dedent(sql).strip() for sql in queries)


def _widget(widget: Widget, figure: Figure, most: int) -> dict[str, Any]:
    # A widget lists the bets of all games, so it gets the room of several charts.
    shown = first_bets(figure.results, 8 * most)
    return {
        "declared": widget,
        "widget": widget.script.stem,
        "sql": _sql(*widget.queries.values()),
        "left_out": sum(len(result.rows) - len(shown[name].rows) for name, result in figure.results.items()),
        "script": _as_script({name: packed(result) for name, result in shown.items()}),
    }


def _chart(
    chart: Chart, figure: Figure, most: int, choices: dict[str, list[_Choice]], game_labels: dict[str, str]
) -> dict[str, Any]:
    shown = first_choices(figure.results["rows"], chart.selectors, most)
    script = {
        "spec": figure.spec,
        "height": chart.height,
        "rowHeight": chart.row_height,
        "selectors": [
            _joined(selector, set(shown.column(selector.column)), choices[selector.column])
            | {"labels": game_labels if selector.column == "game" else {}}
            for selector in chart.selectors
        ],
        "table": table_of(figure.spec, shown.columns),
        "columns": packed(shown),
    }
    left_out = len(figure.results["rows"].rows) - len(shown.rows)
    return {
        "declared": chart,
        "widget": None,
        "sql": _sql(chart.sql),
        "left_out": left_out,
        "script": _as_script(script),
    }


def _pages(
    figures: list[Figure], game_labels: dict[str, str], most: int
) -> list[tuple[Page, list[dict[str, Any]]]]:
    """Each page with its figures, cut to about `most` rows each. Pages of one title are one page."""
    by_anchor = defaultdict(list)
    for figure in figures:
        by_anchor[figure.declared.page.anchor].append(figure)
    pages = []
    for on_page in by_anchor.values():
        choices: dict[str, list[_Choice]] = defaultdict(list)
        bound = [
            _widget(each.declared, each, most)
            if isinstance(each.declared, Widget)
            else _chart(each.declared, each, most, choices, game_labels)
            for each in on_page
        ]
        pages.append((on_page[0].declared.page, bound))
    return pages


def _as_script(value: Any) -> str:
    """JSON in which no user's text can end the script element."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=str).replace("<", "\\u003c")


@cache
def _chart_libraries() -> str:
    """Bundling them takes two seconds."""
    try:
        import vl_convert
    except ImportError:
        raise OddsError("The odds book needs vl-convert. Run `pip install vl-convert-python`.") from None
    return vl_convert.javascript_bundle(_EXPOSE, alt.SCHEMA_VERSION.rpartition(".")[0])


def _module(path: Path, first: str = "") -> str:
    """An address that holds the script itself, so that the book's modules can import one another offline."""
    named = first.encode() + path.read_bytes() + f"\n//# sourceURL={path.name}".encode()
    return "data:text/javascript;base64," + base64.b64encode(named).decode()


def _html(connection: duckdb.DuckDBPyConnection, is_house_only: bool) -> bytes:
    figures = house_figures(connection, is_house_only)
    game_labels: dict[str, str] = {}
    if not is_house_only:
        of_all_games, game_labels = contents(connection)
        figures += of_all_games
    widgets = [each.declared for each in figures if isinstance(each.declared, Widget)]
    styles = [TEMPLATE / "print.css", *dict.fromkeys(widget.style for widget in widgets if widget.style)]
    modules = {f"book/{path.name}": _module(path) for path in sorted(TEMPLATE.glob("scripts/*.js"))}
    fixed: dict[str, Any] = {
        "is_house_only": is_house_only,
        "has_search": any(widget.script == LIST_SCRIPT for widget in widgets),
        "house_name": built_house_name(connection) if is_house_only else None,
        "libraries": _chart_libraries(),
        "theme": _as_script(THEME),
        "import_map": _as_script({"imports": modules}),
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
        html = render_page(TEMPLATE / "book.html", styles, pages=_pages(figures, game_labels, most), **fixed)
        if len(html) <= MAX_BYTES or most < 100:
            return html
        most //= 2


@with_notes
def report(
    out: StrPath = DEFAULT_BOOK,
    *,
    db: StrPath | None = None,
    house: bool = False,
    progress: Progress = SILENT,
) -> Path:
    """Writes the odds book, one HTML file that works offline, and returns its path.

    With `house` it has only the house's games, under its names and as it pays them.
    """
    path = user_path(out)
    require_html_name(path, "The odds book")
    with (
        reading(db) as connection,
        writing_file(path) as scratch,
        recording_reads(connection),
        progress.step("odds book"),
    ):
        scratch.write_bytes(_html(connection, house))
    return path
