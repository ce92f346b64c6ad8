"""Turns posts into visits, one for each person and slot, and visits into moves."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from ..areas.slots import Slots
from ..days_off import DaysOff, day_number
from ..errors import WaypostError
from ..groups import run_starts
from ..posts import (
    HOUR,
    Bools,
    Floats,
    Ints,
    local_days,
    local_seconds,
    person_codes,
    timeline_order,
    utc_seconds,
)
from ..progress import heed_cancel
from .settings import Counting, Days, FlowSettings


@dataclass(frozen=True)
class Visits:
    """In order of person and time. `area` is a row number, or -1 outside every area."""

    person: Ints
    slot: Ints
    area: Ints
    leads_on: Bools
    """Whether a move that counts goes from this visit to the next."""


def find_visits(
    posts: pd.DataFrame,
    slot: Ints,
    area: Ints,
    strength: Floats,
    slots: Slots,
    settings: FlowSettings,
) -> Visits:
    """A visit is to the area in which the person's posts of that slot have most `strength`."""
    person, day = person_codes(posts), slots.days(local_seconds(posts), slot)
    chosen_day = _is_chosen_day(day, settings)
    wanted = _in_date_range(local_days(posts), settings)
    pooled = settings.counting is Counting.POOLED
    if pooled:
        order: Ints = np.lexsort((slot, person))
        order = order[(wanted & chosen_day)[order]]
        starts = run_starts(person[order], slot[order])
    else:
        order = timeline_order(posts, person)
        order = order[wanted[order]]
        starts = run_starts(person[order], slot[order], day[order])
    first, last = order[starts], order[np.roll(starts, -1)]
    visited = _strongest(np.cumsum(starts) - 1, area[order], strength[order])

    following = np.roll(first, -1)
    leads_on = (person[following] == person[first]) & (slot[following] != slot[first])
    leads_on[-1:] = False
    if not pooled:
        seconds = utc_seconds(posts)
        leads_on &= seconds[following] - seconds[last] < settings.max_gap_hours * HOUR
    return Visits(
        person[first], slot[first], visited, leads_on & chosen_day[first] & (visited >= 0)
    )


def _strongest(visit: Ints, area: Ints, strength: Floats) -> Ints:
    heed_cancel()
    order = np.lexsort((area, visit))
    starts = run_starts(visit[order], area[order])
    totals = np.bincount(np.cumsum(starts) - 1, np.where(area < 0, 0, strength)[order])
    visit, area = visit[order][starts], area[order][starts]
    heed_cancel()
    ranked = np.lexsort((-totals, visit))
    return area[ranked][run_starts(visit[ranked])]


def _in_date_range(days: Ints, settings: FlowSettings) -> Bools:
    start, end = settings.start_date or date.min, settings.end_date or date.max
    if start > end:
        raise WaypostError(f"START_DATE ({start}) is after END_DATE ({end}). Swap them.")
    return (days >= day_number(start)) & (days <= day_number(end))


def _is_chosen_day(days: Ints, settings: FlowSettings) -> Bools:
    if settings.days is Days.ALL:
        return np.ones(len(days), bool)
    off = DaysOff.parse(settings.weekend, settings.holidays).include(days)
    return off == (settings.days is Days.NON_WORKING)
