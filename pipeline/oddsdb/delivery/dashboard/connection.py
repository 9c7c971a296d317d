"""How Superset reaches the odds. Nothing here connects, and no password goes into the result."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL

from oddsdb.core.errors import OddsError
from oddsdb.delivery.publish.address import SECRET_OPTIONS, parse_url

# Superset's own stand-in. Where it stands, a later import keeps the password that Superset has stored.
_PASSWORD_MASK = "X" * 10


def file_connection(path: Path) -> dict[str, Any]:
    """Read-only, so that Superset never locks a build out."""
    location = path.absolute().as_posix()
    if "?" in location:
        raise OddsError(f"Superset cannot open {location}, as the path holds a ?. Rename it.")
    return {
        "sqlalchemy_uri": f"duckdb:///{location}",
        "extra": {"engine_params": {"connect_args": {"read_only": True}}},
    }


def server_connection(url: str) -> dict[str, Any]:
    """If the URL has a password, Superset asks for it at the import."""
    if not url.strip().lower().startswith("postgres"):
        raise OddsError(
            "--url takes a PostgreSQL copy, as in postgresql://USER@HOST/DATABASE. "
            "Leave it out for a dashboard on the database file."
        )
    given = parse_url(url).options
    options = {name: value for name, value in given.items() if name not in SECRET_OPTIONS}
    # A socket folder or a list of hosts can only stand among the options.
    host, port = options.get("host", ""), options.get("port", "")
    is_plain = bool(host) and not host.startswith(("/", "@")) and "," not in host + port
    uri = URL.create(
        "postgresql+psycopg2",
        username=options.pop("user", None),
        password=_PASSWORD_MASK,
        host=options.pop("host") if is_plain else None,
        port=int(options.pop("port")) if is_plain and port else None,
        database=options.pop("dbname", None),
        query=options,
    )
    fields = {"sqlalchemy_uri": uri.render_as_string(hide_password=False), "extra": {}}
    return fields if "password" in given else fields | {"password": ""}
