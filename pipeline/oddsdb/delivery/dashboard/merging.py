"""Joins a new bundle with what the user has made of the last one.

`base` is what we last imported, `ours` what we import now, and `theirs` what Superset holds. This runs under
Superset's Python, so it imports only the standard library.
"""

from itertools import accumulate
from typing import Any
from uuid import uuid4

Boxes = dict[str, Any]

GRID_WIDTH = 12

_ABSENT: Any = object()
_ROOT = "ROOT_ID"


def _merged_list(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    if all(isinstance(item, dict) and "id" in item for item in base + ours + theirs):
        by_id = ({item["id"]: item for item in items} for items in (base, ours, theirs))
        return list(merged(*by_id).values())
    if not all(isinstance(item, str | int) for item in ours + theirs):
        return theirs
    items = [item for item in theirs if item in ours or item not in base]
    for place, item in enumerate(ours):
        if item not in base and item not in items:
            items.insert(place, item)
    return items


def merged(base: Any, ours: Any, theirs: Any) -> Any:
    """Each side's changes, key by key and item by item. Where both changed one value, the user's stands.

    >>> merged({"a": 1, "b": 1, "c": [1, 2]}, {"a": 2, "b": 2, "c": [2, 3]}, {"a": 1, "b": 5, "c": [1, 2, 9]})
    {'a': 2, 'b': 5, 'c': [2, 3, 9]}
    """
    if theirs == base:
        return ours
    if isinstance(ours, dict) and isinstance(theirs, dict):
        sides = (base if isinstance(base, dict) else {}, ours, theirs)
        values = {key: merged(*(side.get(key, _ABSENT) for side in sides)) for key in theirs | ours}
        return {key: value for key, value in values.items() if value is not _ABSENT}
    if isinstance(ours, list) and isinstance(theirs, list):
        return _merged_list(base if isinstance(base, list) else [], ours, theirs)
    return theirs


def updated(base: Any, ours: Any, theirs: Any) -> Any:
    """As `merged`. Without a base nothing shows who changed a value, so ours stands and their additions stay."""
    return merged({}, theirs, ours) if base is None else merged(base, ours, theirs)


def _parents(boxes: Boxes) -> dict[str, str]:
    """The parent of each box that the root leads to. A box that is listed twice has its first."""
    parents, waiting = {}, [_ROOT]
    for name in waiting:
        for child in boxes.get(name, {}).get("children", []):
            if child in boxes and child not in parents:
                parents[child] = name
                waiting.append(child)
    return parents


def _wrap_rows(boxes: Boxes) -> None:
    """Both sides may have filled one row. Superset would hide what does not fit, so it goes in a row below."""
    parents = _parents(boxes)
    for name in (name for name in parents if boxes[name].get("type") == "ROW"):
        children = [child for child in boxes[name]["children"] if parents.get(child) == name]
        edges = accumulate(boxes[child]["meta"].get("width", 0) for child in children)
        fitting = max(1, sum(edge <= GRID_WIDTH for edge in edges))
        if rest := children[fitting:]:
            below, siblings = f"ROW-{uuid4().hex}", list(boxes[parents[name]]["children"])
            siblings.insert(siblings.index(name) + 1, below)
            boxes[parents[name]] = boxes[parents[name]] | {"children": siblings}
            boxes[below] = boxes[name] | {"id": below, "children": rest}
            boxes[name] = boxes[name] | {"children": children[:fitting]}
            _wrap_rows(boxes)
            return


def updated_layout(base: Boxes | None, ours: Boxes, theirs: Boxes) -> Boxes:
    """Superset's tree of tabs, rows and charts. A row or tab that we drop stays if it holds a box of the user's."""
    boxes, their_parents = dict(updated(base, ours, theirs)), _parents(theirs)
    for name in [name for name in their_parents if name not in ours and name not in (base or {})]:
        while name in their_parents and name not in _parents(boxes):
            parent = boxes.get(their_parents[name], theirs[their_parents[name]] | {"children": []})
            boxes[their_parents[name]] = parent | {
                "children": list(dict.fromkeys([*parent["children"], name]))
            }
            name = their_parents[name]

    _wrap_rows(boxes)
    parents = _parents(boxes)
    # The header and the version stand outside the tree.
    layout = {
        name: box for name, box in boxes.items() if name in ("HEADER_ID", "DASHBOARD_VERSION_KEY", "GRID_ID")
    }
    for name in [_ROOT, *parents]:
        line = [*layout[parents[name]]["parents"], parents[name]] if name in parents else []
        children = [child for child in boxes[name].get("children", []) if parents.get(child) == name]
        layout[name] = boxes[name] | {"parents": line, "children": children}
    return layout


def chart_ids(boxes: Boxes) -> set[int]:
    charts = (box for box in boxes.values() if isinstance(box, dict) and box.get("type") == "CHART")
    return {chart["meta"].get("chartId") for chart in charts}
