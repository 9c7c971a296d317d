"""Turns a mistake in a user's Python or SQL into one line that names their file and line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import extract_tb

import duckdb
import jinja2

from oddsdb.core.errors import OddsError, first_line


class BlamedError(OddsError):
    """It names its place already."""

    def __init__(self, file: Path | str, line: int | None, gist: str) -> None:
        super().__init__(f"{file}{f', line {line}' if line else ''}: {gist}")


def shown_path(path: Path) -> Path:
    here = Path.cwd().resolve()
    return path.resolve().relative_to(here) if path.resolve().is_relative_to(here) else path


def _is_theirs(filename: str, root: Path) -> bool:
    """A virtual environment may lie inside the folder."""
    path = Path(filename).resolve()
    return (
        path.is_file() and path.is_relative_to(root) and "site-packages" not in path.relative_to(root).parts
    )


@contextmanager
def in_python(file: Path, root: Path) -> Iterator[None]:
    """Blames the last line that ran in the folder `root`, or else `file`."""
    try:
        yield
    except BlamedError:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        gist = " ".join(str(error).split())[:600]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            gist = error.msg
        theirs = [(Path(name), line) for name, line in places if _is_theirs(name, root.resolve())]
        path, line = theirs[-1] if theirs else (file, None)
        kind = "" if isinstance(error, OddsError) else f"{type(error).__name__}: "
        raise BlamedError(shown_path(path), line, f"{kind}{gist}".rstrip(": ")) from error


def _line_of(error: Exception, text: str) -> int:
    """The line of `text` that DuckDB or Jinja points at, else the first that holds what it quotes, or any code."""
    lines = text.splitlines()
    if isinstance(error, jinja2.TemplateSyntaxError):
        return error.lineno
    if echo := re.search(r"\n\nLINE (\d+):", str(error)):
        return min(int(echo[1]), len(lines))
    for frame in reversed(extract_tb(error.__traceback__)):
        if frame.filename == "<template>" and frame.lineno:
            return frame.lineno
    code = [(number, line) for number, line in enumerate(lines, 1) if line.partition("--")[0].strip()]
    quoted = re.findall(r"""["']([^"'\n]+)["']""", str(error))
    holding = [number for word in quoted for number, line in [*code, *enumerate(lines, 1)] if word in line]
    return holding[0] if holding else code[0][0] if code else 1


@contextmanager
def in_sql(file: str | None, text: str, lines_above: int = 0) -> Iterator[None]:
    """The statement that runs must have `text` start on its first line. Without `file` the SQL is ours."""
    try:
        yield
    except (duckdb.InterruptException, duckdb.FatalException, BlamedError):
        raise
    except Exception as error:
        # On Ctrl-C, DuckDB may raise a bare RuntimeError.
        if file is None or type(error) is RuntimeError:
            raise
        raise BlamedError(file, lines_above + _line_of(error, text), first_line(error)) from error
