"""Writes the ZIP file that Superset imports."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml
from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.delivery.dashboard.charts import Fields, chart_fields
from oddsdb.delivery.dashboard.connection import file_connection, server_connection
from oddsdb.delivery.dashboard.datasets import Dataset, dataset_fields, dataset_of
from oddsdb.delivery.dashboard.layout import FILTER_DATASET, FILTERS, dashboard_fields, stable_id
from oddsdb.delivery.dashboard.tabs import Tab, declared_tabs
from oddsdb.delivery.files import writing_file
from oddsdb.runtime.paths import DEFAULT_DASHBOARD, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.reading.connections import existing, reading
from oddsdb.warehouse.reading.published import Relation, Relations, published_relations, without

_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper


def _our_relations(connection: DuckDBPyConnection, exclude: Sequence[str]) -> dict[str, Relation]:
    """A user's relation under one of our names is not ours to chart."""
    relations, by_name = published_relations(connection), Relations(connection)
    if not any(column.display_format for relation in relations for column in relation.columns):
        raise OddsError("This database was built by an earlier oddsdb. Run `oddsdb build` first.")
    return {
        relation.name: relation
        for relation in without(connection, relations, exclude)
        if not relation.is_users and by_name.find(relation.name) == relation
    }


def _tabs_with_rows(
    connection: DuckDBPyConnection, relations: dict[str, Relation], progress: Progress
) -> list[Tab]:
    def has_rows(dataset: str, where: str) -> bool:
        query = f"from ({relations[dataset].select()}) where {where} limit 1" if dataset in relations else ""
        return bool(query and connection.execute(query).fetchall())

    tabs = []
    for tab in declared_tabs():
        charts = [chart for chart in tab.charts if has_rows(chart.dataset, chart.where)]
        if charts:
            tabs.append(replace(tab, charts=charts))
        if missing := len(tab.charts) - len(charts):
            part = f"{missing} of the charts on the tab" if charts else "the tab"
            progress.note(f'Left out {part} "{tab.title}", for lack of rows.')
    if not tabs:
        raise OddsError("This database has nothing that the dashboard shows. Run `oddsdb build`.")
    return tabs


def _datasets(tabs: list[Tab], relations: dict[str, Relation]) -> dict[str, Dataset]:
    wanted = {name: [*FILTERS.values()] for name in (FILTER_DATASET, "games") if name in relations}
    for chart in (chart for tab in tabs for chart in tab.charts):
        wanted.setdefault(chart.dataset, []).extend([*chart.groups, *chart.show, FILTERS["rtp"]])
    return {name: dataset_of(relations[name], columns) for name, columns in wanted.items()}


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
    database = file_connection(source) if url is None else server_connection(url)
    with reading(db) as connection:
        relations = _our_relations(connection, [exclude] if isinstance(exclude, str) else exclude)
        tabs = _tabs_with_rows(connection, relations, progress)
    files = _files(tabs, _datasets(tabs, relations), database, "main" if url is None else schema or "odds")
    with writing_file(path) as scratch, zipfile.ZipFile(scratch, "w") as bundle:
        for name, fields in files.items():
            # A bare ZipInfo has a fixed date, so the same dashboard is always the same bytes.
            entry = zipfile.ZipInfo(f"oddsdb/{name}")
            bundle.writestr(entry, yaml.dump(fields, Dumper=_DUMPER, sort_keys=False), zipfile.ZIP_DEFLATED)
    return path
