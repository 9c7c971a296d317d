"""Spreads work that releases the interpreter lock over the cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from oddsdb.runtime.progress import advance

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread has its own working arrays, so more than this would only cost memory.
_MOST = 8


def cores() -> int:
    return min(
        _MOST, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )


def in_parallel(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    bar: tuple[float, float] | None = None,
    threads: int | None = None,
) -> list[Result]:
    """Results in the order of the items. An error or Ctrl-C drops the items not yet begun.

    With `bar`, the progress bar moves from its first share to its second as the items are done.
    """
    pool, items, results = ThreadPoolExecutor(threads or cores()), list(items), []
    try:
        for result in pool.map(work, items):
            results.append(result)
            if bar:
                advance(bar[0] + (bar[1] - bar[0]) * len(results) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


class kept(Generic[Item, Result]):
    """A `cached_property` without its lock. Before Python 3.12 all instances share that, so threads take turns."""

    def __init__(self, compute: Callable[[Item], Result]) -> None:
        self._compute = compute

    def __get__(self, instance: Item, _: type) -> Result:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
