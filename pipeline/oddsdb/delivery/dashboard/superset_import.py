"""Imports a bundle into a running Superset app, and keeps what the user has made there.

Superset's own import deletes their metrics and calculated columns, and takes their charts off the dashboard.
Superset is imported inside the functions, as its models can be imported only once there is an app.
"""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import yaml

from oddsdb.delivery.dashboard.merging import chart_ids, merged, updated, updated_layout

Fields = dict[str, Any]

# A dataset's lists, each with the field that names an item.
_LISTS = {"columns": "column_name", "metrics": "metric_name"}
_SWITCHES = ("groupby", "filterable")


def _stored(model: Any, fields: Fields) -> Any:
    from superset import db

    return db.session.query(model).filter_by(uuid=fields["uuid"]).one_or_none()


def _updated_dataset(base: Fields | None, ours: Fields) -> Fields:
    """The import sets only the fields that it is given, and deletes the items that it is not."""
    from superset import db
    from superset.connectors.sqla.models import SqlaTable

    # One of the user's own can have the name of one that is new in the bundle, and the import would take it over.
    named = db.session.query(SqlaTable).filter_by(table_name=ours["table_name"], schema=ours["schema"])
    if not (dataset := _stored(SqlaTable, ours) or named.first()):
        return ours
    fields = ours | {
        "description": updated(base and base["description"], ours["description"], dataset.description)
    }
    for kind, key in _LISTS.items():
        our_items = {item[key]: item for item in ours[kind]}
        base_items = base and {item[key]: item for item in base[kind]}
        their_items = {}
        for item in getattr(dataset, kind):
            name = getattr(item, key)
            compared = [key, "expression", *our_items.get(name, ()), *(base_items or {}).get(name, ())]
            their_items[name] = {field: getattr(item, field) for field in compared}
            # Superset stores a switch as null, but does not import one.
            their_items[name] |= {
                field: bool(getattr(item, field)) for field in _SWITCHES if field in compared
            }
        # Our charts need our columns, so one that was deleted comes back.
        fields[kind] = list((our_items | updated(base_items, our_items, their_items)).values())
    return fields


def _state(dashboard: Any) -> Fields:
    return {
        "names": {name: getattr(dashboard, name) for name in ("dashboard_title", "slug", "published")},
        "layout": json.loads(dashboard.position_json or "{}"),
        "metadata": json.loads(dashboard.json_metadata or "{}"),
        "styles": (dashboard.css or "").splitlines(),
    }


def _update_dashboard(dashboard: Any, base: Fields, theirs: Fields, their_charts: set[int]) -> None:
    """The import has just made it ours. This comes after, as only the import knows the new charts' numbers."""
    from superset import db
    from superset.models.slice import Slice

    ours = _state(dashboard)
    layout = updated_layout(base.get("layout"), ours["layout"], theirs["layout"])
    for name, value in updated(base.get("names"), ours["names"], theirs["names"]).items():
        setattr(dashboard, name, value)
    dashboard.position_json = json.dumps(layout)
    dashboard.json_metadata = json.dumps(updated(base.get("metadata"), ours["metadata"], theirs["metadata"]))
    dashboard.css = "\n".join(merged(base.get("styles", []), ours["styles"], theirs["styles"]))
    # A chart that was saved to the dashboard from its own page may have no box.
    shown = chart_ids(layout) | (their_charts - chart_ids(theirs["layout"]))
    db.session.expire(dashboard, ["slices"])
    dashboard.slices = db.session.query(Slice).filter(Slice.id.in_(shown)).all()


def _import(files: dict[str, Fields], base: Fields) -> tuple[Fields, Any, list[str]]:
    """Returns the next import's base, the dashboard, and the titles of our charts that the user has changed."""
    from superset.commands.importers.v1.assets import ImportAssetsCommand
    from superset.models.dashboard import Dashboard
    from superset.models.slice import Slice

    imported, changed, next_base = {}, [], dict(base)
    for name, fields in files.items():
        if name.startswith("datasets/"):
            imported[name], next_base[name] = _updated_dataset(base.get(name), fields), fields
        # An import leaves `last_saved_at` empty.
        elif name.startswith("charts/") and (chart := _stored(Slice, fields)) and chart.last_saved_at:
            changed.append(chart.slice_name)
        else:
            imported[name] = fields
    (name,) = (name for name in files if name.startswith("dashboards/"))
    earlier = _stored(Dashboard, files[name])
    theirs = (_state(earlier), {chart.id for chart in earlier.slices}) if earlier else None
    ImportAssetsCommand(
        {name: yaml.safe_dump(fields) for name, fields in imported.items()}, sparse=True
    ).run()
    dashboard = _stored(Dashboard, files[name])
    next_base[name] = _state(dashboard)
    if theirs:
        _update_dashboard(dashboard, base.get(name, {}), *theirs)
    return next_base, dashboard, changed


def import_bundle(bundle: Path, home: Path) -> tuple[str, list[str]]:
    """All or nothing. Returns the dashboard's address, and the titles of our charts that the user has changed."""
    from superset.commands.importers.v1.utils import get_contents_from_bundle
    from superset.utils.decorators import transaction

    with ZipFile(bundle) as archive:
        files = {name: yaml.safe_load(text) for name, text in get_contents_from_bundle(archive).items()}
    record, scratch = home / "last_import.json", home / "last_import.new"
    base = json.loads(record.read_bytes()) if record.exists() else {}
    base, dashboard, changed = transaction()(_import)(files, base)
    scratch.write_text(json.dumps(base))
    scratch.replace(record)
    return dashboard.url, changed
