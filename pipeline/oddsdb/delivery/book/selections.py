"""Which selectors of a page move together, and under what name the address holds their choice."""

from dataclasses import asdict, dataclass
from typing import Any

from oddsdb.core.charts import Selector


@dataclass(frozen=True)
class _Selection:
    key: str
    default: str | float | None
    values: set[Any]


class Selections:
    """One page's. Selectors of one column share a choice, unless they have no value in common."""

    def __init__(self) -> None:
        self._by_column: dict[str, list[_Selection]] = {}

    def join(self, selector: Selector, values: set[Any]) -> dict[str, Any]:
        """The selector as the book's script takes it. The page's first default goes before its own."""
        known = self._by_column.setdefault(selector.column, [])
        selection = next((each for each in known if each.values & values), None)
        if selection is None:
            key = f"{selector.column}_{len(known) + 1}" if known else selector.column
            known.append(selection := _Selection(key, selector.default, set()))
        selection.values.update(values)
        defaults = [selector.default] if selector.everything else [selection.default, selector.default]
        return asdict(selector) | {"key": selection.key, "defaults": [d for d in defaults if d is not None]}
