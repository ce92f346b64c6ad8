"""Passes a run's progress to QGIS, and times the run for the log."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from ..core.progress import Progress

_SEEN_STEP = 0.001
"""QGIS shows no smaller move of the bar."""


class _Pauses:
    def __init__(self) -> None:
        self._last, self.longest = perf_counter(), 0.0

    def end(self) -> None:
        now = perf_counter()
        self._last, self.longest = now, max(self.longest, now - self._last)


class Watch:
    def __init__(self, feedback: Any) -> None:
        self._feedback, self._shown = feedback, 0.0
        self._deaf, self._still = _Pauses(), _Pauses()
        self._seconds: dict[str, float] = defaultdict(float)
        self.progress = Progress(
            feedback.pushInfo, feedback.pushWarning, self._show, self._is_cancelled
        )

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        """A phase within another counts for the inner one alone."""
        began = perf_counter() - sum(self._seconds.values())
        yield
        self._seconds[phase] += perf_counter() - sum(self._seconds.values()) - began

    def log_times(self) -> None:
        phases = ", ".join(f"{phase} {seconds:.2f}" for phase, seconds in self._seconds.items())
        self._feedback.pushDebugInfo(
            f"Seconds: {phases}; longest wait for Cancel {self._deaf.longest:.2f}, "
            f"for the bar to move {self._still.longest:.2f}"
        )

    def _show(self, fraction: float) -> None:
        if fraction >= min(self._shown + _SEEN_STEP, 1):
            self._shown = fraction
            self._feedback.setProgress(100 * fraction)
            self._still.end()

    def _is_cancelled(self) -> bool:
        self._deaf.end()
        return self._feedback.isCanceled()
