"""A published relation as a Superset dataset, described and formatted by the data dictionary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from oddsdb.delivery.column_types import is_number
from oddsdb.warehouse.reading.published import Column, Relation

# Both run on DuckDB and on PostgreSQL. They turn 0.985 into 98.5%, and full_house into Full house.
# One decimal always stays, so that a column lines up and 98.0% sorts before 98.5%.
_AS_PERCENT = "regexp_replace(cast(cast({0} * 100 as decimal(12, 6)) as text), '0{{1,5}}$', '') || '%'"
_AS_WORDS = "upper(substr({0}, 1, 1)) || replace(substr({0}, 2), '_', ' ')"

# The filter's choices are spelled as a person types them: 97%, and not 97.0%.
RTP_CHOICE = "rtp_choice"


def heading(column: str) -> str:
    """
    >>> [heading(name) for name in ("house_edge", "game_label", "rtp_label", "bet_name", "full_name")]
    ['House edge', 'Game', 'RTP', 'Bet', 'Full name']
    """
    words = re.sub("_label$|(?<=bet)_name$", "", column).replace("_", " ").capitalize()
    return re.sub(r"(?i)\brtp\b", "RTP", words)


def d3_format(display_format: str | None) -> str:
    """A spreadsheet's number format, as Superset writes it. Superset has no optional decimals.

    >>> [d3_format(code) for code in ("0.00%", "#,##0", "0.0###", "General", None)]
    [',.2%', ',.0f', ',.4~f', ',.6~g', ',.6~g']
    """
    code = re.fullmatch(r"[#,]*0(?:\.(?P<decimals>[0#]+))?(?P<percent>%?)", display_format or "")
    if not code:
        return ",.6~g"
    decimals = code["decimals"] or ""
    return f",.{len(decimals)}{'~' * ('#' in decimals)}{code['percent'] or 'f'}"


@dataclass(frozen=True)
class Dataset:
    """`labels` holds the SQL of the columns that Superset calculates."""

    name: str
    description: str
    columns: dict[str, Column]
    labels: dict[str, str]

    def format_of(self, expression: str) -> str:
        """The format of the first column in the expression. A count is a whole number."""
        named = [word for word in re.findall(r"\w+", expression) if word in self.columns]
        if not named or expression.startswith("count("):
            return ",d"
        return d3_format(self.columns[named[0]].display_format)

    def heading_of(self, column: Column) -> str:
        """Beside game_label, which is headed "Game", game is "Game id"."""
        if column.name == RTP_CHOICE:
            return "Filter key (not for charts)"
        if f"{column.name}_label" not in self.columns:
            return heading(column.name)
        return heading(column.name) + (" as a number" if is_number(column) else " id")


def dataset_of(relation: Relation, wanted: Iterable[str]) -> Dataset:
    """A wanted `x_label` that the relation lacks is calculated from its column `x`."""
    columns, labels = {column.name: column for column in relation.columns}, {}
    for name in sorted(set(wanted) - set(columns)):
        if plain := columns.get(name.removesuffix("_label")):
            labels[name] = (_AS_PERCENT if is_number(plain) else _AS_WORDS).format(plain.name)
            order = plain.sort_column or plain.name
            columns[name] = replace(
                plain, name=name, data_type="VARCHAR", display_format=None, sort_column=order
            )
    if "rtp_label" in labels:
        labels[RTP_CHOICE] = f"replace({labels['rtp_label']}, '.0%', '%')"
        columns[RTP_CHOICE] = replace(columns["rtp_label"], name=RTP_CHOICE)
    return Dataset(relation.name, relation.description, columns, labels)


def _saved_metrics(column: Column) -> list[dict[str, Any]]:
    """A sum only where it means something, and never an average: rows are not equally likely."""
    functions = {"min": "lowest", "max": "highest"} | ({"sum": "total"} if column.is_summable else {})
    return [
        {
            "metric_name": f"{word}_{column.name}",
            "verbose_name": f"{heading(column.name)}, {word}",
            "expression": f'{function}("{column.name}")',
            "description": column.description,
            "d3format": d3_format(column.display_format),
        }
        for function, word in functions.items()
    ]


def dataset_fields(dataset: Dataset) -> dict[str, Any]:
    columns = dataset.columns.values()
    figures = [column for column in columns if is_number(column) and not column.name.endswith("_order")]
    return {
        "table_name": dataset.name,
        "description": dataset.description,
        "filter_select_enabled": True,
        "columns": [
            {
                "column_name": column.name,
                "verbose_name": dataset.heading_of(column),
                "type": column.data_type.replace("DOUBLE", "DOUBLE PRECISION"),
                "expression": dataset.labels.get(column.name),
                "description": column.description,
                "groupby": column.name != RTP_CHOICE,
                "filterable": True,
            }
            for column in columns
        ],
        "metrics": [
            {"metric_name": "count", "verbose_name": "Rows", "expression": "count(*)", "d3format": ",d"},
            *(metric for column in figures for metric in _saved_metrics(column)),
        ],
    }
