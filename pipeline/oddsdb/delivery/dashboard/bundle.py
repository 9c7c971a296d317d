"""Writes the ZIP file that Superset imports. Nothing here connects to a server, and no password goes into the file."""

import zipfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from duckdb import DuckDBPyConnection
from sqlalchemy import URL

from oddsdb.core.errors import OddsError
from oddsdb.delivery.dashboard.charts import Fields, Tab, TabChart, chart_fields, declared_tabs
from oddsdb.delivery.dashboard.datasets import Dataset, dataset_fields, dataset_of
from oddsdb.delivery.dashboard.layout import FILTER_DATASET, dashboard_fields, stable_id
from oddsdb.delivery.files import writing_file
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.delivery.publish.address import SECRET_OPTIONS, parse_url
from oddsdb.intake.values.typed import several
from oddsdb.runtime.paths import DEFAULT_DASHBOARD, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.reading.connections import existing, reading
from oddsdb.warehouse.reading.published import Relation, Relations, without

_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
# Superset's own stand-in. Where it stands, a later import keeps the password that Superset has stored.
_PASSWORD_MASK = "X" * 10


def _file_connection(path: Path) -> dict[str, Any]:
    """Read-only, so that Superset never locks a build out."""
    location = path.absolute().as_posix()
    if "?" in location:
        raise OddsError(f"Superset cannot open {location}, as the path holds a ?. Rename it.")
    return {
        "sqlalchemy_uri": f"duckdb:///{location}",
        "extra": {"engine_params": {"connect_args": {"read_only": True}}},
    }


def _server_connection(url: str) -> dict[str, Any]:
    """If the URL has a password, Superset asks for it at the import."""
    if not url.strip().lower().startswith("postgres"):
        raise OddsError(
            "--url takes a PostgreSQL copy, as in postgresql://USER@HOST/DATABASE. "
            "Leave it out for a dashboard on the database file."
        )
    given = parse_url(url).options
    options = {name: value for name, value in given.items() if name not in SECRET_OPTIONS}
    # A socket folder or a list of hosts can only stand among the options.
    host, port = options.get("host", ""), options.get("port", "")
    is_plain = bool(host) and not host.startswith(("/", "@")) and "," not in host + port
    uri = URL.create(
        "postgresql+psycopg2",
        username=options.pop("user", None),
        password=_PASSWORD_MASK,
        host=options.pop("host") if is_plain else None,
        port=int(options.pop("port")) if is_plain and port else None,
        database=options.pop("dbname", None),
        query=options,
    )
    fields = {"sqlalchemy_uri": uri.render_as_string(hide_password=False), "extra": {}}
    return fields if "password" in given else fields | {"password": ""}


def _our_relations(connection: DuckDBPyConnection) -> dict[str, Relation]:
    """A user's relation under one of our names is not ours to chart."""
    known = Relations(connection)
    return {
        each.name: each for each in known.published if not each.is_users and known.find(each.name) == each
    }


def _has_rows(connection: DuckDBPyConnection, chart: TabChart, relation: Relation | None) -> bool | None:
    """None if the database lacks the chart's relation, or a column that it names."""
    names = [*chart.groups, *chart.show]
    if relation is None or not dataset_of(relation, names).columns.keys() >= set(names):
        return None
    rows = f"from ({relation.select()}) where {chart.where}"
    sort = [chart.sort] if chart.sort and chart.sort not in chart.values else []
    try:
        for expression in filter(None, (*chart.values.values(), *sort, chart.search)):
            connection.execute(f"describe select {expression} {rows}")
        return bool(connection.execute(f"{rows} limit 1").fetchall())
    except LACKING:
        return None


def _trimmed(chart: TabChart, relation: Relation) -> TabChart:
    """A table without its `search`, and with only the columns that the database has."""
    known = dataset_of(relation, chart.show).columns
    show = [name for name in chart.show if name in known]
    return replace(chart, show=show, search=None) if show else chart


def _tabs_with_rows(
    connection: DuckDBPyConnection, relations: dict[str, Relation], taken: Collection[str]
) -> list[Tab]:
    tabs, lacking = [], []
    for tab in declared_tabs():
        has_rows = {c.id: _has_rows(connection, c, relations.get(c.dataset)) for c in tab.charts}
        charts = []
        for chart in (chart for chart in tab.charts if chart.dataset in taken):
            relation = relations[chart.dataset]
            if has_rows[chart.id]:
                charts.append(chart)
            elif _has_rows(connection, trimmed := _trimmed(chart, relation), relation):
                charts.append(trimmed)
        if tab.optional and not charts and not any(has_rows.values()):
            continue
        if charts:
            tabs.append(replace(tab, charts=charts))
        if None in has_rows.values():
            lacking.append(tab.title)
        elif (missing := len(tab.charts) - len(charts)) and not tab.optional:
            note(f'Left out {missing} of the charts on the tab "{tab.title}", for lack of rows.')
    if not tabs:
        raise OddsError("This database has nothing that the dashboard shows. Run `oddsdb build`.")
    note_left_out("charts or columns on these tabs", lacking)
    return tabs


def _datasets(tabs: list[Tab], relations: dict[str, Relation]) -> dict[str, Dataset]:
    wanted: dict[str, list[str]] = {name: [] for name in (FILTER_DATASET, "games") if name in relations}
    for chart in (chart for tab in tabs for chart in tab.charts):
        wanted.setdefault(chart.dataset, []).extend([*chart.groups, *chart.show])
    return {name: dataset_of(relations[name], [*columns, "rtp_label"]) for name, columns in wanted.items()}


def _files(tabs: list[Tab], datasets: dict[str, Dataset], database: Fields, schema: str) -> dict[str, Fields]:
    # With no `type` here, both the Dashboards page and the assets API take the bundle.
    files: dict[str, Fields] = {"metadata.yaml": {"version": "1.0.0"}}

    def add(kind: str, name: str, fields: Fields) -> None:
        files[f"{kind}s/{name}.yaml"] = fields | {"uuid": stable_id(kind, name), "version": "1.0.0"}

    add("database", "oddsdb", {"database_name": "oddsdb", "allow_csv_upload": False} | database)
    place = {"schema": schema, "database_uuid": stable_id("database", "oddsdb")}
    for dataset in datasets.values():
        add("dataset", dataset.name, dataset_fields(dataset) | place)
    for chart in (chart for tab in tabs for chart in tab.charts):
        source = {"dataset_uuid": stable_id("dataset", chart.dataset)}
        add("chart", chart.id, chart_fields(chart, datasets[chart.dataset]) | source)
    add("dashboard", "odds", dashboard_fields(tabs, datasets))
    return files


@with_notes
def dashboard(
    out: StrPath = DEFAULT_DASHBOARD,
    *,
    url: str | None = None,
    schema: str | None = None,
    exclude: Sequence[str] = (),
    db: StrPath | None = None,
    progress: Progress = SILENT,
) -> Path:
    """Writes a Superset import bundle, and returns its path.

    The dashboard reads the database file, or else the PostgreSQL copy at `url`, in `schema` (default: odds).
    `exclude` names the relations that the copy lacks.
    """
    path, source = user_path(out), existing(db)
    if path.suffix.lower() != ".zip":
        raise OddsError("The bundle is a ZIP file. Give --out a name that ends in .zip.")
    if schema is not None and (url is None or not schema.strip()):
        raise OddsError("--schema names the schema of a PostgreSQL copy. Give it a name, and add --url.")
    database = _file_connection(source) if url is None else _server_connection(url)
    with reading(db) as connection:
        ours = _our_relations(connection)
        relations = {each.name: each for each in without(connection, list(ours.values()), several(exclude))}
        tabs = _tabs_with_rows(connection, ours, relations.keys())
    files = _files(tabs, _datasets(tabs, relations), database, "main" if url is None else schema or "odds")
    with writing_file(path) as scratch, zipfile.ZipFile(scratch, "w") as bundle:
        for name, fields in files.items():
            # A bare ZipInfo has a fixed date, so the same dashboard is always the same bytes.
            entry = zipfile.ZipInfo(f"oddsdb/{name}")
            bundle.writestr(entry, yaml.dump(fields, Dumper=_DUMPER, sort_keys=False), zipfile.ZIP_DEFLATED)
    return path
