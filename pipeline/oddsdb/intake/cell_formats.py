"""Which numbers a worksheet shows with a percent sign. The workbook's reader gives values without their formats."""

import re
import zipfile
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

# The built-in formats 0% and 0.00%.
_BUILT_IN = {"9": "0%", "10": "0.00%"}


def _scale(code: str) -> int | None:
    """A quoted or escaped % is only text, so the number before it is a percentage already."""
    if "%" not in code:
        return None
    return 1 if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code) else 100


def percent_scales(path: Path, sheet: str) -> dict[tuple[int, Decimal], int | None]:
    """By row and stored number: what to divide it by for a share, or None if it shows no percent sign.

    Empty if the formats cannot be read, as in an xls file.
    """
    found: dict[tuple[int, Decimal], set[int | None]] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            book, links, styles = (
                ElementTree.fromstring(archive.read(f"xl/{name}"))
                for name in ("workbook.xml", "_rels/workbook.xml.rels", "styles.xml")
            )
            codes = _BUILT_IN | {
                entry.attrib["numFmtId"]: entry.attrib["formatCode"]
                for entry in styles.iterfind("{*}numFmts/{*}numFmt")
            }
            scales = [
                _scale(codes.get(style.get("numFmtId", ""), "")) for style in styles.iterfind("{*}cellXfs/*")
            ]
            (entry,) = (entry for entry in book.iterfind("{*}sheets/*") if entry.get("name") == sheet)
            (key,) = (value for name, value in entry.attrib.items() if name.endswith("}id"))
            (target,) = (link.attrib["Target"] for link in links if link.get("Id") == key)
            with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as cells:
                for _, row in ElementTree.iterparse(cells):
                    if not row.tag.endswith("}row"):
                        continue
                    for cell in row:
                        if cell.get("t", "n") == "n" and (value := cell.findtext("{*}v")):
                            place = int(row.attrib["r"]), Decimal(f"{float(value):.15g}")
                            found.setdefault(place, set()).add(scales[int(cell.get("s", 0))])
                    row.clear()
    except (zipfile.BadZipFile, ElementTree.ParseError, LookupError, ValueError):
        return {}
    # A number that stands twice in its row, in two formats, tells nothing.
    return {place: scales.pop() for place, scales in found.items() if len(scales) == 1}
