"""The dashboard itself: where each chart stands, and which filters reach it."""

from math import ceil
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from oddsdb.delivery.dashboard.charts import FOUND_BY, IN_FULL, Fields, Tab, TabChart
from oddsdb.delivery.dashboard.datasets import RTP_CHOICE, Dataset, heading
from oddsdb.delivery.dashboard.merging import GRID_WIDTH

FILTER_DATASET = "featured_bets"
# Each filter's column, by the name that a chart's `ignores` uses. A filter narrows the choices of later ones.
FILTERS = {"family": "family_label", "game": "game_label", "rtp": RTP_CHOICE}

# Left to itself, Superset gives each chart's first series the same colour, and keeps it for that label on all tabs.
_RTP_COLOURS = {
    "99.0%": "#1f5f9e",
    "98.5%": "#52a7cf",
    "98.0%": "#2e8b72",
    "97.0%": "#c9a227",
    "96.0%": "#d9782d",
    "95.0%": "#c2453f",
}

# One rule a line, as a restart joins these with the user's own line by line.
_STYLES = [
    "/* A table that is filtered in a closed tab stays blank, unless it can measure itself there. */",
    ".dashboard .ant-tabs-tabpane-hidden "
    "{ display: block !important; visibility: hidden; height: 0; overflow: hidden; }",
    "/* A table does not search a column that Superset's own setting hides. */",
    *(f"th[id$={end}], td[aria-labelledby$={end}] {{ display: none; }}" for end in (FOUND_BY, IN_FULL)),
]


def stable_id(kind: str, name: str) -> str:
    """Superset replaces an object that it has imported under the same id."""
    return str(uuid5(NAMESPACE_URL, f"oddsdb:{kind}/{name}"))


def _rows(charts: list[TabChart]) -> list[list[TabChart]]:
    rows: list[list[TabChart]] = [[]]
    for chart in charts:
        if sum(other.width for other in rows[-1]) + chart.width > GRID_WIDTH:
            rows.append([])
        rows[-1].append(chart)
    return rows


def _position(tabs: list[Tab], numbers: dict[str, int]) -> Fields:
    """Superset's tree of boxes, as a flat mapping from each box's id."""
    boxes: Fields = {"DASHBOARD_VERSION_KEY": "v2"}

    def add(kind: str, name: str, parent: str | None, **meta: Any) -> str:
        box = f"{kind}-{name}" if name else f"{kind}_ID"
        parents = [*boxes[parent]["parents"], parent] if parent else []
        boxes[box] = {"id": box, "type": kind, "parents": parents, "children": [], "meta": meta}
        if parent:
            boxes[parent]["children"].append(box)
        return box

    tab_bar = add("TABS", "all", add("GRID", "", add("ROOT", "", None)))
    for tab in tabs:
        page = add("TAB", str(tab.order), tab_bar, text=tab.title)
        top = add("ROW", f"text-{tab.order}", page, background="BACKGROUND_TRANSPARENT")
        # A line of about 130 letters takes three units of height, and the margins another three.
        height = 3 + 3 * ceil(len(tab.text) / 130)
        add("MARKDOWN", str(tab.order), top, code=tab.text, width=GRID_WIDTH, height=height)
        for charts in _rows(tab.charts):
            row = add("ROW", charts[0].id, page, background="BACKGROUND_TRANSPARENT")
            for chart in charts:
                identity = {"chartId": numbers[chart.id], "uuid": stable_id("chart", chart.id)}
                size = {"width": chart.width, "height": chart.height}
                add("CHART", chart.id, row, sliceName=chart.title, **identity, **size)
    return boxes


def _filter(name: str, choices: Dataset, unreached: list[int]) -> Fields:
    column, earlier = FILTERS[name], list(FILTERS)[: list(FILTERS).index(name)]
    has_value = {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": f"{name} is not null"}
    return {
        "id": f"NATIVE_FILTER-{name}",
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "name": heading(name),
        "description": choices.columns[column].description,
        "targets": [{"datasetUuid": stable_id("dataset", choices.name), "column": {"name": column}}],
        "adhoc_filters": [has_value],
        # Unless `creatable` is off, Superset takes whatever is typed for a value.
        "controlValues": {
            "multiSelect": True,
            "creatable": False,
            "enableEmptyFilter": False,
            "sortAscending": True,
        },
        "sortMetric": "lowest_rtp" if column == RTP_CHOICE else None,
        "defaultDataMask": {"extraFormData": {}, "filterState": {}, "ownState": {}},
        "cascadeParentIds": [f"NATIVE_FILTER-{parent}" for parent in earlier],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": unreached},
    }


def dashboard_fields(tabs: list[Tab], datasets: dict[str, Dataset]) -> Fields:
    """A filter reaches every chart whose dataset has its column, unless the chart ignores it."""
    charts = [chart for tab in tabs for chart in tab.charts]
    numbers = {chart.id: number for number, chart in enumerate(charts, 1)}
    filters = []
    for name, column in FILTERS.items():
        unreached = [
            numbers[chart.id]
            for chart in charts
            if column not in datasets[chart.dataset].columns or name in chart.ignores
        ]
        if FILTER_DATASET in datasets and len(unreached) < len(charts):
            filters.append(_filter(name, datasets[FILTER_DATASET], unreached))
    return {
        "dashboard_title": "The odds",
        "slug": "odds",
        "published": True,
        "css": "\n".join(_STYLES),
        "position": _position(tabs, numbers),
        "metadata": {
            "native_filter_configuration": filters,
            "cross_filters_enabled": False,
            "color_scheme": "supersetColors",
            "label_colors": _RTP_COLOURS,
            "expanded_slices": {str(numbers[chart.id]): True for chart in charts if chart.note},
        },
    }
