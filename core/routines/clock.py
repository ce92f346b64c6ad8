"""The temporal context: weekday, kind of day and interval of the day."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..days_off import DaysOff
from ..posts import DAY, Ints, weekdays
from ..texts import clock_text
from .settings import IntervalMethod, RoutineSettings, Variable

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY_TYPES = ("Working day", "Day off")

_MINUTES = 24 * 60
_PAPER_INTERVALS = ("late night", "early morning", "morning", "afternoon", "evening", "night")
_SMOOTHING_MINUTES = 30


@dataclass(frozen=True)
class Clock:
    starts: Ints
    """The minute of the day at which each interval begins. The last runs on to the first."""
    days_off: DaysOff

    @classmethod
    def fit(cls, local: Ints, settings: RoutineSettings) -> "Clock":
        """From the training posts' seconds on their local clocks."""
        minutes, count = local % DAY // 60, settings.intervals
        if settings.interval_method is IntervalMethod.QUANTILE:
            cuts = np.quantile(minutes, np.arange(1, count) / count, method="higher")
            starts = np.unique(np.r_[0, cuts].astype("int64"))
        elif settings.interval_method is IntervalMethod.DENSITY:
            starts = _quietest_minutes(minutes, count)
        else:
            starts = np.arange(count) * _MINUTES // count
        return cls(starts, DaysOff.parse(settings.weekend, settings.holidays))

    @property
    def ends(self) -> Ints:
        return np.r_[self.starts[1:], self.starts[0] + _MINUTES]

    @property
    def names(self) -> tuple[str, ...]:
        if self.starts.tolist() == list(range(0, _MINUTES, 240)):
            return _PAPER_INTERVALS
        spans = zip(self.starts, self.ends, strict=True)
        return tuple(f"{clock_text(start)}-{clock_text(end)}" for start, end in spans)

    def read(self, local: Ints) -> dict[Variable, Ints]:
        days, seconds = np.divmod(local, DAY)
        weekday = weekdays(days)
        off = self.days_off.include(days)
        interval = (np.searchsorted(self.starts, seconds // 60, "right") - 1) % len(self.starts)
        return {
            Variable.WEEKDAY: weekday - 1,
            Variable.DAY_TYPE: off.astype("int64"),
            Variable.INTERVAL: interval,
        }


def _quietest_minutes(minutes: Ints, most: int) -> Ints:
    """The deepest valleys in the density of posts round the clock."""
    from scipy.signal import find_peaks  # It takes most of a second to load.

    counts = np.bincount(minutes, minlength=_MINUTES).astype("float64")
    density = gaussian_filter1d(counts, _SMOOTHING_MINUTES, mode="wrap")
    # Three days in a row, so that a valley at midnight has both its sides.
    valleys, found = find_peaks(-np.tile(density, 3), prominence=0.05 * density.mean())
    middle_day = valleys // _MINUTES == 1
    deepest = np.argsort(-found["prominences"][middle_day], kind="stable")[:most]
    return np.sort(valleys[middle_day][deepest] - _MINUTES) if len(deepest) else np.zeros(1, int)
