"""Posts in each person's time order, as the arrays that prediction works on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..areas.slots import Slots
from ..geo import grid_cells, to_cartesian
from ..groups import combine, ranks_within, run_starts
from ..posts import (
    DAY,
    HOUR,
    Bools,
    Floats,
    Ints,
    coordinates,
    local_hours,
    local_seconds,
    person_codes,
    timeline_order,
    utc_seconds,
    weekdays,
)

PLACE_M = 150.0
"""A person's posts in one grid cell of this size are visits to one place."""

_TICKS = 96


@dataclass(frozen=True)
class Timeline:
    """Row `i` is post `order[i]`. No value in a row depends on a later post, or on other people."""

    order: Ints
    person: Ints
    earlier: Ints
    """How many posts the person made before this one."""
    seconds: Ints
    local: Ints
    """Seconds on the local clock."""
    weekday: Ints
    at_night: Bools
    """From 22 h to 7 h, when a person is likely to be at home."""
    points: Floats
    """(n, 3) Earth-centred metres."""
    place: Ints
    first_today: Bools
    """The person's first visit to this place on this day."""
    slot: Ints
    in_slot: Floats
    """(n, slots) memberships."""
    gap_hours: Floats
    """Since the person's previous post; infinite for their first."""
    step_m: Floats
    """From the person's previous post; 0 for their first."""
    ends_move: Bools
    """The previous post is in another slot and under 24 hours old."""
    _waits: Floats

    @classmethod
    def of(cls, posts: pd.DataFrame, slots: Slots) -> "Timeline":
        person = person_codes(posts)
        order = timeline_order(posts, person)
        person, seconds = person[order], utc_seconds(posts)[order]
        local, hours = local_seconds(posts)[order], local_hours(posts)[order]
        lon, lat = (values[order] for values in coordinates(posts))
        points, slot = to_cartesian(lon, lat), slots.strongest(hours)
        rows, starts = np.arange(len(order)), run_starts(person)
        previous = np.where(starts, rows, rows - 1)
        gap_hours = np.where(starts, np.inf, (seconds - seconds[previous]) / HOUR)
        place = combine(person, grid_cells(lon, lat, PLACE_M))
        return cls(
            order=order,
            person=person,
            earlier=ranks_within(person),
            seconds=seconds,
            local=local,
            weekday=weekdays(local // DAY).astype("int8"),
            at_night=(hours >= 22) | (hours < 7),
            points=points,
            place=place,
            first_today=~pd.Series(combine(place, local // DAY)).duplicated().to_numpy(),
            slot=slot,
            in_slot=slots.memberships(hours).astype("float32"),
            gap_hours=gap_hours,
            step_m=np.linalg.norm(points - points[previous], axis=1),
            ends_move=(gap_hours < 24) & (slot != slot[previous]),
            _waits=_waits(slots),
        )

    def move_origins(self) -> Ints:
        """Rows whose next row is the same person's next post, in another slot within 24 hours."""
        return np.flatnonzero(self.ends_move) - 1

    def next_steps(self, origins: Ints) -> Floats:
        """(n, 3) metres from each of those posts to the next: the truth to learn or score."""
        return self.points[origins + 1] - self.points[origins]

    def latest(self) -> Ints:
        """Each person's last row."""
        return np.flatnonzero(run_starts(self.person[::-1])[::-1])

    def hours_until(self, rows: Ints, to_slot: int) -> Floats:
        """From those posts to the middle of the coming `to_slot`."""
        return self._waits[self.local[rows] % DAY * _TICKS // DAY, to_slot - 1]


def _waits(slots: Slots) -> Floats:
    """(quarter of an hour, slot): the mean wait for that slot's times in the next 24 hours."""
    ticks = np.arange(_TICKS)
    slot_at = slots.strongest((ticks + 0.5) * 24 / _TICKS)
    inside = slot_at[:, None] == np.arange(1, len(slots) + 1)
    ahead = (ticks - ticks[:, None]) % _TICKS * 24 / _TICKS
    return ahead @ inside / np.maximum(inside.sum(0), 1)
