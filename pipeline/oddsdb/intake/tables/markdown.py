"""The tables in a Markdown file. Their rows are numbered by line.

A Markdown library would drop a row's surplus cells, and read 10*2*3 as 1023, both without a word.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.rows import Row, cell_text, trimmed
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.values.numbers import Cell

# Tables are looked for in this many lines.
MAX_LINES = 5_000

_ALIGNMENT = re.compile(r"\|? *:?-+:? *([|+] *:?-+:? *)+\|?|\| *:?-+:? *\|")
_PIPE = re.compile(r"(?<!\\)\|")
# Never next to a digit, where dropping the marks would join two numbers.
_MARKED = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`+)(?=\S)(.+?)(?<=[^\s\\])\1(?![\d*_])")
_LINK = re.compile(r"(?<!\d)\[([^\[\]]+)\]\([^()\s]*\)(?!\d)")
_ESCAPED = re.compile(r"\\([^\w\s])|\\(_)")


def _plain(cell: str) -> str:
    r"""
    >>> [_plain(cell) for cell in (" **35** to 1", "**`7\\|7`**", "sic_bo_big", "10*2*3", "\\$5")]
    ['35 to 1', '7|7', 'sic_bo_big', '10*2*3', '$5']
    """
    text = _LINK.sub(r"\1", re.sub(r"<br ?/?>|&nbsp;", " ", cell))
    while (bare := _MARKED.sub(r"\2", text)) != text:
        text = bare
    return cell_text(_ESCAPED.sub(r"\1\2", text))


def _cells(line: str, has_outer_pipes: bool) -> list[Cell]:
    cells = _PIPE.split(line)
    if has_outer_pipes and not cells[0]:
        cells.pop(0)
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [_plain(cell[:2_000]) for cell in cells]


def _lines(file: TableFile, whole: bool) -> Iterator[tuple[int, str]]:
    with file.text(whole) as lines:
        for number, line in enumerate(lines, 1):
            yield number, cell_text(line).lstrip("> ") if line[:2] == "> " else cell_text(line)


def _is_alignment(line: str) -> bool:
    """In a file that is delimited by pipes, -|-|- is a row of dashes."""
    return len(line) < 20_000 and bool(_ALIGNMENT.fullmatch(line) and re.search(r"^\||--|:", line))


def outline(file: TableFile) -> tuple[list[int], tuple[Row, ...]]:
    """The line on which each table starts, and the prose around the tables."""
    lines = [line for _, line in islice(_lines(file, whole=False), MAX_LINES)]
    starts = [
        number
        for number, (above, line, below) in enumerate(zip(["", *lines], lines, lines[1:], strict=False), 1)
        if "|" in line and _is_alignment(below) and (line.startswith("|") or "|" not in above)
    ]
    prose = (Row(number, (line,)) for number, line in enumerate(lines, 1) if line and "|" not in line)
    return starts, tuple(prose) if starts else ()


def table_rows(file: TableFile, start: int, whole: bool = True) -> Iterator[Row]:
    """The header, and the rows up to the next table. A blank line or a remark among them does not end the table."""
    lines = islice(_lines(file, whole), start - 1, None)
    (_, header), _ = next(lines), next(lines)
    yield trimmed(start, _cells(header, True))
    width, is_unbroken = len(_cells(header, True)), True
    for (number, line), (_, below) in pairwise(chain(lines, [(0, "")])):
        if _is_alignment(line):
            continue
        # Without outer pipes, a pipe at the start of a full row follows an empty cell.
        cells = _cells(line, header.startswith("|") or len(_PIPE.findall(line)) >= width)
        if len(cells) > 1 and _is_alignment(below) and not is_unbroken:
            return
        is_unbroken = is_unbroken and bool(line)
        if (
            len(cells) == width > 1
            or line.startswith("|")
            or (is_unbroken and (len(cells) > 1 or line[-1].isdigit()))
        ):
            # Only the table that is read to its end need be sound.
            if whole and any(cells[width:]):
                raise OddsError(
                    f"{file.name}, line {number} has {len(cells)} cells, and the header {width}. "
                    r"Write a pipe within a cell as \|."
                )
            yield trimmed(number, cells)
