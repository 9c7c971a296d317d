"""Reads the URL to publish to. No message here repeats any of it, as any part of a bad URL may be a password."""

import re
from dataclasses import dataclass, field

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from oddsdb.core.errors import OddsError

_FORMS = "Write postgresql://USER@HOST/DATABASE or sqlite:///FILE"
_ESCAPES = (
    "In a user name or password, write @ as %40, ? as %3F, / as %2F, & as %26, % as %25 and a space as %20"
)
_AMBIGUOUS = f"The URL can be read in more than one way. {_ESCAPES}. Options follow a ?."
SECRET_OPTIONS = ("password", "sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")


@dataclass(frozen=True)
class Address:
    """An SQLite file, or else libpq's options for a PostgreSQL server."""

    file: str | None = None
    options: dict[str, str] = field(default_factory=dict, repr=False)

    def without_passwords(self, message: str) -> str:
        """
        >>> Address(options={"password": "a b", "sslpassword": "c"}).without_passwords("a b or c")
        '*** or ***'
        """
        secrets = [self.options[option] for option in SECRET_OPTIONS if option in self.options]
        for secret in sorted(secrets, key=len, reverse=True):
            message = message.replace(secret, "***")
        return message


def may_hold_password(text: str) -> bool:
    """
    >>> [may_hold_password(text) for text in ("bets", "postgres://me:x@host", "host=h password=x")]
    [False, True, True]
    """
    return bool(re.search(r"://|:.*@|(password|pwd)\s*=", text, re.I))


def _has_stray_at(rest: str) -> bool:
    """Whether libpq would take a piece of a password for a host or a database, which errors then repeat.

    >>> [_has_stray_at(rest) for rest in ("me:x@host/bi?user=me@work", "me:x@y@host", "me:1/y@host", "me:x?y@host")]
    [False, True, True, True]
    """
    place, _, query = rest.partition("?")
    login_and_hosts, slash, database = place.partition("/")
    return login_and_hosts.count("@") > 1 or "@" in (database if slash else query)


def _postgres_options(rest: str) -> dict[str, str]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise OddsError(
            'Publishing to PostgreSQL needs psycopg. Run `pip install "psycopg[binary]"`, '
            "or where that has no wheel, install PostgreSQL's libpq and run `pip install psycopg`."
        ) from None
    if _has_stray_at(rest):
        raise OddsError(_AMBIGUOUS)
    try:
        parsed = conninfo_to_dict(f"postgresql://{rest}")
    except (ProgrammingError, UnicodeError):
        raise OddsError(
            f"The URL cannot be read, or has an option that PostgreSQL does not know. {_FORMS}. {_ESCAPES}."
        ) from None
    options = {name: str(value) for name, value in parsed.items() if value}
    if any(may_hold_password(value) for name, value in options.items() if name not in SECRET_OPTIONS):
        raise OddsError(_AMBIGUOUS)
    if not re.fullmatch(r"[0-9,]*", options.get("port", "")):
        raise OddsError(f"The URL's hosts and ports cannot be read. Write them as HOST:PORT. {_ESCAPES}.")
    return options


def _sqlite_file(text: str) -> str:
    refusal = OddsError(
        "An SQLite URL names a file and nothing else. "
        "Write sqlite:///odds.sqlite, with a fourth slash for an absolute path."
    )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise refusal from None
    if (
        any([url.host, url.username, url.password, url.query])
        or not url.database
        or url.database == ":memory:"
    ):
        raise refusal
    return url.database


def parse_url(text: str) -> Address:
    """A driver that the URL names, as in postgresql+psycopg2://, is ignored.

    >>> parse_url("postgres://me@localhost/bi").options
    {'user': 'me', 'dbname': 'bi', 'host': 'localhost'}
    """
    url = re.fullmatch(r"(?P<kind>\w+)[\w+]*://(?P<rest>.*)", text.strip(), re.S)
    if not url or "\0" in text:
        raise OddsError(f"The URL cannot be read. {_FORMS}, before any names. {_ESCAPES}.")
    if url["kind"].lower() in ("postgres", "postgresql"):
        return Address(options=_postgres_options(url["rest"]))
    if url["kind"].lower() == "sqlite":
        return Address(file=_sqlite_file(url[0]))
    raise OddsError(f"Only PostgreSQL and SQLite can be published to. {_FORMS}.")
