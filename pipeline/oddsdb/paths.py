"""Where the package's SQL and data live, and where outputs go by default."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]

PACKAGE = Path(__file__).parent
# A wheel carries sql/, dbt_like_models/ and data/ inside the package; a checkout has them at its root.
ASSETS = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parents[1]

DEFAULT_DATABASE = Path("data/odds.duckdb")
DEFAULT_SHEETS = Path("data/sheets")


def database_path(db: StrPath | None) -> Path:
    """The given path, else `ODDSDB_DB`, else the default."""
    return Path(db or os.environ.get("ODDSDB_DB") or DEFAULT_DATABASE).expanduser()
