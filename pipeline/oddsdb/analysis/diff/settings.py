"""The settings that two databases were built with, key by key."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from oddsdb import risk
from oddsdb.warehouse.catalog import StoredStage

# A game's section has the name of its stage.
_SECTIONS = {stage.name: stage.section.name for stage in risk.STAGES}
# The keys that tell the entries of a list apart, as in house.games and own_games.files.
_LABELS = ("name", "file")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _flattened(key: str, value: Any) -> Iterator[tuple[str, str]]:
    """
    >>> dict(_flattened("house", {"stakes": ["1", "5"], "decimals": None, "games": [{"name": "Craps", "stake": "5"}]}))
    {'house.stakes': '[1, 5]', 'house.games.Craps.name': 'Craps', 'house.games.Craps.stake': '5'}
    """
    if isinstance(value, list):
        for label in _LABELS:
            names = [entry.get(label) if isinstance(entry, dict) else None for entry in value]
            if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
                value = dict(zip(names, value, strict=True))
                break
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _flattened(f"{key}.{name}", each)
    elif value is not None:
        yield key, _text(value)


def _values(stages: Mapping[str, StoredStage], others: Mapping[str, StoredStage]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, stage in stages.items():
        values.update(_flattened(_SECTIONS.get(name, name), json.loads(stage.settings)))
    if only_here := sorted(stages.keys() - others.keys()):
        values["stages"] = ", ".join(only_here)
    return values


def setting_changes(
    old: Mapping[str, StoredStage], new: Mapping[str, StoredStage]
) -> list[tuple[str, str | None, str | None]]:
    """Each key that differs, with its two values. The key `stages` lists the stages that only one file has."""
    before, after = _values(old, new), _values(new, old)
    rows = ((key, before.get(key), after.get(key)) for key in before | after)
    return [row for row in rows if row[1] != row[2]]
