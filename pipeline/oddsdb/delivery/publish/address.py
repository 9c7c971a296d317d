"""Reads the URL to publish to. No message here repeats any of it, as any part of a bad URL may be a password."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from oddsdb.core.errors import OddsError

_FORMS = "Write postgresql://USER@HOST/DATABASE or sqlite:///FILE"
_ESCAPES = "In a user name or password, write @ as %40, ? as %3F, / as %2F and & as %26"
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


def _libpq_query(query: str) -> str:
    """Options as SQLAlchemy takes them, respelled for libpq.

    >>> _libpq_query("host=a:1&host=b:2&options=-c+x=1&sslmode=&password=a+b")
    'options=-c%20x%3D1&password=a+b&host=a,b&port=1,2'
    """
    options, hosts, ports = [], [], []
    for name, _, value in (option.partition("=") for option in query.split("&")):
        if name == "options":  # Beside a switch, a + can only be meant as a space.
            value = re.sub(r"(?<=-c)\+|\+(?=-[c-])", "%20", value)
        if name == "host" and value:
            with_port = re.fullmatch(r"([^:]*):(\d+)", unquote(value))
            hosts.append(with_port[1] if with_port else value)
            ports.append(with_port[2] if with_port else "")
        elif value:
            options.append(f"{name}={value.replace('=', '%3D')}")
    lists = [f"{name}={','.join(items)}" for name, items in (("host", hosts), ("port", ports)) if any(items)]
    return "&".join(options + lists)


def _libpq_url(rest: str) -> str:
    """The URL, given what follows its scheme, with the characters escaped that only libpq wants escaped.

    >>> _libpq_url("me:5% a/b@host/bi")
    'postgresql://me:5%25%20a%2Fb@host/bi?'
    """
    rest = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", rest).replace(" ", "%20")
    place, _, query = rest.partition("?")
    # In these cases a piece of the password would be taken for a host, a database or an option.
    if place.count("@") > 1 or ("@" in query and "/" not in place):
        raise OddsError(_AMBIGUOUS)
    place = re.sub(r"^[^:/]*:[^@]*@", lambda login: login[0].replace("/", "%2F"), place)
    if any("@" in option.partition("=")[0] for option in query.split("&")):
        raise OddsError(_AMBIGUOUS)
    return f"postgresql://{place}?{_libpq_query(query)}"


def _postgres_options(rest: str) -> dict[str, str]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise OddsError(
            'Publishing to PostgreSQL needs psycopg. Run `pip install "psycopg[binary]"`, '
            "or where that has no wheel, install PostgreSQL's libpq and run `pip install psycopg`."
        ) from None
    try:
        options = {name: str(value) for name, value in conninfo_to_dict(_libpq_url(rest)).items() if value}
    except (ProgrammingError, UnicodeError) as error:
        if "query parameter" in str(error):
            raise OddsError(
                f"The URL has an option that PostgreSQL does not know. Check its spelling. {_ESCAPES}."
            ) from None
        raise OddsError(f"The URL cannot be read. {_FORMS}. {_ESCAPES}.") from None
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
        url.host
        or url.username
        or url.password
        or url.query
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
