"""The errors that users see: one line that names the cause and the cure."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class OddsError(Exception):
    """Bad input or a refusal. The command exits with 2."""

    exit_code = 2


class CheckError(OddsError):
    """A data check or a verification failed. The command exits with 1."""

    exit_code = 1


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts the place in front of an error."""
    try:
        yield
    except OddsError as error:
        raise OddsError(f"{place}: {error}") from error


def unknown(what: str, name: str, known: Iterable[str], listed: bool = True) -> OddsError:
    """An error for a name that does not exist, with the names that may have been meant.

    >>> print(unknown("stage", "limob", ["hilo", "limbo"]))
    Unknown stage 'limob'. Did you mean limbo? Known: hilo, limbo.
    """
    names = list(known)
    message = f"Unknown {what} {name[:80]!r}."
    if close := get_close_matches(name[:80].lower(), names, n=3):
        message += f" Did you mean {' or '.join(close)}?"
    if listed and names and (len(names) <= 20 or not close):
        message += f" Known: {', '.join(names[:60])}{', ...' if len(names) > 60 else ''}."
    return OddsError(message)


def first_line(error: BaseException) -> str:
    """The gist of a library's error, without its echo of the statement."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    text = " ".join(str(error).split("\n\nLINE ")[0].split())[:600]
    return re.sub(r"^[A-Z][A-Za-z ]+ Error: ", "", text)
