"""An xlsx file being written, and the look that all our workbooks share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from oddsdb.delivery.workbook.cells import cut_to

# Below the headings.
ROWS_PER_WORKSHEET = 1_048_575
_LONGEST_NAME = 31

INK = "#1F3A5F"
TITLE = {"bold": True, "font_size": 18, "font_color": INK}
HEADING = {"bold": True, "font_color": "#FFFFFF", "bg_color": INK, "valign": "vcenter"}
TEXT = {"align": "left", "indent": 1}
LINK = {"font_color": "#0B5CAD", "underline": 1}
PROSE = {"text_wrap": True, "valign": "top"}


class Workbook:
    """XlsxWriter's workbook. Write each sheet from the top down, as it holds only one row in memory."""

    def __init__(self, path: Path, spill: str, title: str, font: Mapping[str, Any] | None) -> None:
        options = {"constant_memory": True, "tmpdir": spill, "use_zip64": True}
        self.file = xlsxwriter.Workbook(path, options | ({"default_format_properties": font} if font else {}))
        # The zip format's first day stands in for the clock, so that equal data gives equal bytes.
        # It is also how `seals` knows a workbook that nobody has saved since.
        self.file.set_properties({"title": title, "created": datetime(1980, 1, 1)})
        self._styles: dict[str, Any] = {}

    def style(self, base: Mapping[str, Any], **more: Any) -> Any:
        properties = {**base, **more}
        if (key := repr(properties)) not in self._styles:
            self._styles[key] = self.file.add_format(properties)
        return self._styles[key]

    def add_sheet(self, name: str, *, in_memory: bool = False) -> Any:
        """Under the name as far as a tab allows, and numbered if that is taken.

        Unless it is kept `in_memory`, a sheet holds a file open until the end, and macOS allows a process 256.
        """
        name = "".join(
            " " if letter in "[]:*?/\\'" or not letter.isprintable() else letter for letter in name
        )
        name = name.strip() or "Sheet"
        # Excel keeps the name History for itself.
        taken = {"history", *(sheet.name.lower() for sheet in self.file.worksheets())}
        endings = chain([""], (f" ({n})" for n in range(2, len(taken) + 3)))
        names = (cut_to(name, _LONGEST_NAME - len(ending)) + ending for ending in endings)
        self.file.constant_memory = not in_memory
        sheet = self.file.add_worksheet(next(name for name in names if name.lower() not in taken))
        self.file.constant_memory = False  # Or saving would look for a file of every sheet.
        sheet.set_landscape()
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        return sheet


@contextmanager
def writing_workbook(path: Path, title: str, font: Mapping[str, Any] | None = None) -> Iterator[Workbook]:
    """Saves the workbook when the block ends, and leaves no spilled rows behind whether or not it fails."""
    with TemporaryDirectory(dir=path.parent) as spill:
        workbook = Workbook(path, spill, title, font)
        try:
            yield workbook
            workbook.file.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.file.worksheets():
                if sheet.constant_memory:
                    with suppress(OSError):
                        sheet.row_data_fh.close()


def column_width(values: Sequence[Any], longest: int) -> int:
    """Numbers are allowed their thousands marks and decimals, as one that does not fit shows as ###."""
    lengths = (
        min(len(f"{value:,.4f}"), 20) if isinstance(value, int | float) else len(str(value or ""))
        for value in values
    )
    return min(max(lengths, default=0) + 3, longest)
