"""Messages and progress, on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from oddsdb.runtime.progress import Progress

_BAR = 30


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class TerminalProgress(Progress):
    """A line for each finished step. On a terminal the running one has a spinner, and a bar once it advances."""

    _show: Callable[[str], None] | None = None

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        started = time.perf_counter()
        with ExitStack() as stack:
            if sys.stderr.isatty():
                from rich.console import Console
                from rich.text import Text

                status = stack.enter_context(Console(stderr=True).status(Text(label)))
                self._show = lambda bar: status.update(Text(f"{label} {bar}"))
            yield
        say(f"  {label:<16} {time.perf_counter() - started:5.1f} s")

    def advance(self, share: float) -> None:
        if self._show:
            self._show(f"[{'#' * int(_BAR * share):.<{_BAR}}] {share:.0%}")

    def note(self, message: str) -> None:
        say(f"Note: {message}")
