"""Which numbers a worksheet shows with a percent sign. The workbook's reader gives values without their formats."""

import re
import warnings
from decimal import Decimal
from pathlib import Path


def _scale(code: str) -> int | None:
    """A quoted or escaped % is only text, so the number before it is a percentage already."""
    if "%" not in code:
        return None
    return 1 if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code) else 100


def percent_scales(path: Path, sheet: str) -> dict[tuple[int, Decimal], int | None]:
    """By row and stored number: what to divide it by for a share, or None if it shows no percent sign.

    Empty if the formats cannot be read, as in an xls file.
    """
    from openpyxl import load_workbook

    found: dict[tuple[int, Decimal], set[int | None]] = {}
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            cells = load_workbook(file, read_only=True, data_only=True, keep_links=False)[sheet]
            # The size that a sheet states may be too small.
            cells.reset_dimensions()
            for row in cells.iter_rows():
                for cell in (cell for cell in row if cell.data_type == "n" and cell.value is not None):
                    place = cell.row, Decimal(f"{cell.value:.15g}")
                    found.setdefault(place, set()).add(_scale(cell.number_format))
    except Exception:  # openpyxl meets a file that it cannot read with errors of many kinds.
        return {}
    # A number that stands twice in its row, in two formats, tells nothing.
    return {place: scales.pop() for place, scales in found.items() if len(scales) == 1}
