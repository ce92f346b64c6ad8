"""How a long method reports progress, writes to the log and notices a cancel."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import TypeVar

from .errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
_THREADS = min(os.cpu_count() or 1, 4)
_WAIT_SECONDS, _WAITS_TO_HALFWAY = 0.02, 100


def _ignore(_: object) -> None:
    return None


@dataclass(frozen=True)
class Progress:
    """A stretch of the progress bar. In a notebook, `Progress(log=print)` shows the log."""

    log: Callable[[str], None] = _ignore
    warn: Callable[[str], None] = _ignore
    show: Callable[[float], None] = _ignore
    is_cancelled: Callable[[], bool] = bool
    start: float = 0.0
    end: float = 1.0

    def check(self) -> None:
        if self.is_cancelled():
            raise Cancelled

    def at(self, fraction: float) -> None:
        """Report that `fraction` of this stretch is done, and stop if the user has cancelled."""
        self.check()
        self.show(self._position(fraction))

    def part(self, start: float, end: float) -> "Progress":
        return replace(self, start=self._position(start), end=self._position(end))

    def each(self, items: Collection[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.at(done / len(items))
            yield item

    def blocks(self, count: int, size: int) -> Iterator[slice]:
        """`count` rows, `size` at a time."""
        return self.each(slices(count, size))

    def parts(
        self, items: Collection[Item], sizes: Iterable[float] | None = None
    ) -> Iterator[tuple[Item, "Progress"]]:
        """Each item with its part of this stretch: by its size, or else an equal one."""
        edges = list(range(len(items) + 1) if sizes is None else accumulate(sizes, initial=0))
        total = edges[-1] or 1
        for item, (start, end) in zip(items, pairwise(edges), strict=True):
            self.at(start / total)
            yield item, self.part(start / total, end / total)

    def map(self, work: Callable[[Item], Result], items: Collection[Item]) -> Iterator[Result]:
        """`work` on each item, in order, by several threads. It pays where numpy or Arrow works."""
        with ThreadPoolExecutor(_THREADS) as pool:
            running: deque[Future[Result]] = deque()
            for item in self.each(items):
                running.append(pool.submit(copy_context().run, work, item))
                if len(running) > _THREADS:
                    yield running.popleft().result()
            yield from (future.result() for future in running)

    def during(self, call: Callable[[], Result], interrupt: Callable[[], object]) -> Result:
        """The result of one long call that reports nothing. The bar creeps on meanwhile."""
        with ThreadPoolExecutor(1) as pool:
            running, waits = pool.submit(call), 0
            while wait([running], _WAIT_SECONDS).not_done:
                waits += 1
                self.show(self._position(waits / (waits + _WAITS_TO_HALFWAY)))
                if self.is_cancelled():
                    interrupt()
        self.at(1)
        return running.result()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within this, `heed_cancel` answers to this progress."""
        token = _RUNNING.set(self)
        try:
            yield
        finally:
            _RUNNING.reset(token)

    def _position(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
_RUNNING = ContextVar("running", default=SILENT)


def heed_cancel() -> None:
    """For the passes over all posts that methods are built from, which take no `Progress`."""
    _RUNNING.get().check()


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]
