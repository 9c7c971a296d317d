"""A chart for each of a user's models: one column of figures against one of labels."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

from oddsdb.core.charts import Chart, Page
from oddsdb.core.errors import unknown
from oddsdb.core.game import label_of
from oddsdb.core.sqltext import identifier
from oddsdb.delivery.column_kinds import columns_of, kind_of
from oddsdb.equipment.charts.style import tip
from oddsdb.warehouse.models.project import Model
from oddsdb.warehouse.plugins.blame import BlamedError

YOUR_MODELS = Page(90, "Your models", "One chart for each model in your project.")
MOST_BARS, MOST_POINTS = 40, 2_000


def _draw(titles: Mapping[str, str], has_labels: bool, base: alt.Chart) -> Any:
    figure = tip("y", titles["y"], ",.6~g")
    if has_labels:
        return base.mark_bar().encode(
            x=alt.X("y:Q", title=titles["y"]),
            y=alt.Y("x:N", title=None, sort=None).axis(labelLimit=220, labelOverlap=False),
            tooltip=[tip("x", titles["x"]), figure],
        )
    return base.mark_circle(size=45).encode(
        x=alt.X("x:Q", title=titles["x"]).scale(zero=False),
        y=alt.Y("y:Q", title=titles["y"]),
        tooltip=[tip("x", titles["x"], ",.6~g"), figure],
    )


def _chart(connection: DuckDBPyConnection, model: Model) -> Chart | None:
    """Without `meta.chart` it takes the first column, and the first column of numbers after it."""
    table = identifier("main", model.name)
    is_number = {c.name: kind_of(c) in ("integer", "number") for c in columns_of(connection, table)}
    chosen = model.chart if isinstance(model.chart, dict) else {}
    x = chosen.get("x", next(iter(is_number)))
    y = chosen.get("y", next((name for name in is_number if is_number[name] and name != x), None))
    if y is None:
        return None
    for name, known in ((x, list(is_number)), (y, [name for name in is_number if is_number[name]])):
        if name not in known:
            raise BlamedError(*model.described_at, f"meta.chart: {unknown('column', str(name), known)}")

    has_labels = not is_number[x]
    most = MOST_BARS if has_labels else MOST_POINTS
    rows = f"from {table} where isfinite({identifier(y)}::double)"
    count, labels = connection.sql(f"select count(*), count(distinct {identifier(x)}) {rows}").fetchall()[0]
    label = f"{identifier(x)}::{'varchar' if has_labels else 'double'}"
    if has_labels and labels < count:
        # Bars of one label would be stacked, and show a sum that nobody asked for.
        label = f"concat({label}, ' (', row_number() over (), ')')"
    order = f" order by {model.order_by}" if model.order_by else ""
    return Chart(
        YOUR_MODELS,
        model.name,
        model.description + (f" The first {most:,} of {count:,} rows are shown." if count > most else ""),
        f"select {label} as x, {identifier(y)}::double as y\nfrom ({rows}{order} limit {most})",
        partial(_draw, {"x": label_of(x), "y": label_of(y)}, has_labels),
        height=60 if has_labels else 340,
        row_height=20 if has_labels else 0,
    )


def users_charts(connection: DuckDBPyConnection, models: list[Model]) -> Iterator[Chart]:
    charts = (_chart(connection, model) for model in models if model.chart is not False)
    return filter(None, charts)
