"""From times as they were written to UTC and each post's local clock."""

import time

import numpy as np
import pandas as pd

from ..posts import DAY, UTC_TIME, Floats, Ints, with_local_fields
from ..progress import Progress
from .faults import Faults
from .names import says_utc
from .settings import Clock, ReadSettings
from .times import DAY_MS, FIRST_DAY, Times, read_times
from .values import present, trimmed
from .zones import Zones, column_offsets, zones_at

LOCAL_FIELDS = ("local_date", "local_hour", "weekday")
_MINUTE_MS = 60_000

Cells = dict[str, pd.Series]
"""The table's columns by role. Only posts that were prepared before have `local_hour`."""


def time_fields(
    cells: Cells,
    lon: Floats,
    lat: Floats,
    settings: ReadSettings,
    faults: Faults,
    progress: Progress,
) -> pd.DataFrame:
    """`time`, `utc_offset` and the local fields, empty where they cannot be known."""
    times = _checked_times(cells, settings, lon, faults, progress)
    progress.at(0.5)
    if "local_hour" in cells:
        times.zone[np.isnan(times.zone)] = 0
        has_clock = present(trimmed(cells["local_hour"]))
    else:
        _settle_clock(times, settings.clock, str(cells["time"].name))
        has_clock = np.isfinite(times.clock)
    zone = settings.timezone.strip()
    zones = zones_at(np.nan_to_num(lon), np.nan_to_num(lat), zone, progress.part(0.5, 0.9))
    utc = _utc_milliseconds(times, cells, zones, progress)
    offsets = zones.offsets(utc // 1000, False, progress)
    if "offset" in cells and not zone:
        offsets = _stated_offsets(cells, utc // 1000, offsets, progress)

    instants = pd.Series(utc.view("datetime64[ms]")).dt.tz_localize("UTC").astype(UTC_TIME)
    fields = with_local_fields(pd.DataFrame({"time": instants, "utc_offset": offsets}), has_clock)
    fields = fields.astype({"utc_offset": "Int32", "weekday": "Int32"})
    unknown = np.isnan(times.day + lon)
    if unknown.any():
        fields["time"] = instants.mask(unknown & np.isnan(times.day + times.zone))
        for name in ("utc_offset", *LOCAL_FIELDS):
            fields[name] = fields[name].mask(unknown)
    return fields


def _checked_times(
    cells: Cells, settings: ReadSettings, lon: Floats, faults: Faults, progress: Progress
) -> Times:
    """The times as written, with no `day` for rows that have no usable one."""
    sources = [cells[role] for role in ("time", "clock") if role in cells]
    times = read_times(sources[0], settings.date_order, lon, progress)
    if "clock" in cells:
        clocks = read_times(cells["clock"], settings.date_order, lon, progress)
        times.clock, times.zone = clocks.clock, clocks.zone
        times.impossible |= clocks.impossible
        times.day[np.isnan(clocks.clock) & present(trimmed(cells["clock"]))] = np.nan
    unread = np.isnan(times.day)
    if unread.any():
        faults.add(~present(trimmed(sources[0])), "No time")
        faults.add(unread, "Unreadable time", *sources)
    next_year = time.time() / DAY + 366
    impossible = times.impossible | (times.day < FIRST_DAY) | (times.day > next_year)
    faults.add(impossible, "Impossible date", *sources)
    times.day[impossible] = np.nan
    return times


def _settle_clock(times: Times, clock: Clock, column: str) -> None:
    # Spreadsheets and databases write plain dates with a time of 00:00.
    if not (times.clock > 0).any() and (np.isnan(times.zone).all() or len(times.day) > 2):
        times.clock[:] = np.nan
    if clock is Clock.LOCAL:
        times.zone[:] = np.nan
    elif clock is Clock.UTC or says_utc(column):
        times.zone[np.isnan(times.zone)] = 0
    times.zone[np.isnan(times.clock)] = np.nan


def _utc_milliseconds(times: Times, cells: Cells, zones: Zones, progress: Progress) -> Ints:
    """A date with no time of day stands at noon."""
    written = np.nan_to_num(times.day) * DAY_MS + np.nan_to_num(times.clock, nan=DAY_MS / 2)
    ahead = times.zone
    if np.isnan(ahead).any():
        seconds = written.astype("int64") // 1000
        for role in ("offset", "zone"):
            if role in cells:
                ahead = _filled(ahead, column_offsets(cells[role], seconds, True))
        ahead = _filled(ahead, zones.offsets(seconds, True, progress))
    return (written - ahead * _MINUTE_MS).astype("int64")


def _filled(values: Floats, fallback: Floats | Ints) -> Floats:
    return np.where(np.isnan(values), fallback, values)


def _stated_offsets(cells: Cells, seconds: Ints, of_places: Ints, progress: Progress) -> Ints:
    offsets = _filled(column_offsets(cells["offset"], seconds, False), of_places).astype("int64")
    if "local_hour" not in cells and (differ := (offsets != of_places).mean()) > 0.1:
        progress.warn(
            f"For {differ:.0%} of the rows, '{cells['offset'].name}' is not the offset of the "
            "post's place. It was used; if it is wrong, set TIMEZONE or remove that column."
        )
    return offsets
