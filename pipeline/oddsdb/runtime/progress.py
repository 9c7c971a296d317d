"""How long work tells its caller what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from oddsdb.runtime.inputs import tracking_files

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Progress:
    """Silent. The command line passes a subclass that prints."""

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        """Wraps one piece of work."""
        yield

    def advance(self, share: float) -> None:
        """This much of the running step is done."""

    def note(self, message: str) -> None:
        """Something that the user should know, and that stops nothing."""


SILENT = Progress()

_MOST_OF_A_KIND = 4
# Who is told of notes from deep inside a call, and what they have been told.
_LISTENER: ContextVar[tuple[Progress, dict[str, set[str]]] | None] = ContextVar("listener", default=None)


def note(message: str, kind: str | None = None) -> None:
    """For code that is handed no `Progress`, such as the parser of a number.

    Each message is said once, and of one `kind` only the first few are.
    """
    progress, said = _LISTENER.get() or (SILENT, {})
    alike = said.setdefault(kind or message, set())
    if message not in alike and len(alike) < _MOST_OF_A_KIND:
        alike.add(message)
        progress.note(message)


def notes_so_far() -> list[str]:
    """What `note` has said in the running command."""
    _, said = _LISTENER.get() or (SILENT, {})
    return [message for alike in said.values() for message in sorted(alike)]


def advance(share: float) -> None:
    """As `Progress.advance`, for code that is handed no `Progress`."""
    (_LISTENER.get() or (SILENT, {}))[0].advance(share)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    token = _LISTENER.set((progress, {}))
    try:
        yield
    finally:
        _LISTENER.reset(token)


def with_notes(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Makes a function a command: `note` speaks to its `progress`, and the files that it reads are tracked."""

    @wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with listening(cast(Progress, options.get("progress", SILENT))), tracking_files():
            return function(*arguments, **options)

    return call
