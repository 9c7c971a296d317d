"""The declarations of tabs and charts: a game's in `sql/<game>/dashboard.yml`, others in `sql/dashboard/`."""

from dataclasses import dataclass, field
from typing import Literal

import yaml

from oddsdb.runtime.paths import ASSETS


@dataclass(frozen=True)
class Chart:
    """docs/bi.md says what each field does."""

    id: str
    title: str
    kind: Literal["number", "bars", "columns", "line", "scatter", "table"]
    dataset: str
    where: str = "true"
    by: str | None = None
    series: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    show: list[str] = field(default_factory=list)
    sort: str | None = None
    format: str | None = None
    up_to: float | None = None
    log: bool = False
    note: str = ""
    ignores: list[str] = field(default_factory=list)
    width: int = 6
    height: int = 50

    @property
    def groups(self) -> list[str]:
        """The columns that tell one mark from another."""
        return [column for column in (self.by, self.series) if column]


@dataclass(frozen=True)
class Tab:
    title: str
    order: int
    text: str
    charts: list[Chart]


def declared_tabs() -> list[Tab]:
    tabs = []
    for path in [*ASSETS.glob("sql/dashboard/*.yml"), *ASSETS.glob("sql/*/dashboard.yml")]:
        fields = yaml.safe_load(path.read_text("utf-8"))
        charts = [Chart(id=name, **chart) for name, chart in fields.pop("charts").items()]
        tabs.append(Tab(charts=charts, **fields))
    return sorted(tabs, key=lambda tab: tab.order)
