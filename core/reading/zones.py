"""The local clock at each post. The machine's own time zone is never asked."""

import re
from dataclasses import dataclass
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from tzfpy import get_tz

from ..errors import WaypostError
from ..posts import DAY, Floats, Ints
from ..progress import SILENT, Progress
from .values import numbers, trimmed

_CELLS_PER_DEGREE = 100
# Clocks change on a quarter of an hour, and never twice in four days.
_STEP_S = 900
_SPAN_S = 4 * DAY
_BLOCK = 50_000
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([+-]?)(\d\d?)(?::?(\d\d))?(?::00)?", re.IGNORECASE)


@dataclass(frozen=True)
class Zones:
    """A time zone for each row."""

    zones: list[tzinfo]
    codes: Ints

    def offsets(self, seconds: Ints, on_local_clock: bool, progress: Progress = SILENT) -> Ints:
        """Minutes ahead of UTC at these seconds since 1970.

        A local time that comes twice is the first; one that is skipped keeps the earlier offset.
        """
        count = max(len(self.zones), 1)
        positions, keys = pd.factorize(seconds // _SPAN_S * count + self.codes)
        spans, codes = np.divmod(keys, count)
        before, after = (
            self._look_up(edge * _SPAN_S, codes, on_local_clock, progress)
            for edge in (spans, spans + 1)
        )
        minutes = before[positions]
        # Only in the few days around a change of the clocks does the exact time matter.
        rows = np.flatnonzero((before != after)[positions])
        positions, keys = pd.factorize(seconds[rows] // _STEP_S * count + self.codes[rows])
        steps, codes = np.divmod(keys, count)
        minutes[rows] = self._look_up(steps * _STEP_S, codes, on_local_clock, progress)[positions]
        return minutes

    def _look_up(
        self, seconds: Ints, codes: Ints, on_local_clock: bool, progress: Progress
    ) -> Ints:
        minutes = np.empty(len(seconds), "int64")
        for block in progress.part(0, 0).blocks(len(seconds), _BLOCK):
            moments = seconds[block].astype("datetime64[s]").tolist()
            zones = [self.zones[code] for code in codes[block].tolist()]
            if not on_local_clock:
                pairs = zip(zones, moments, strict=True)
                moments = [zone.fromutc(moment.replace(tzinfo=zone)) for zone, moment in pairs]
            pairs = zip(zones, moments, strict=True)
            minutes[block] = [_minutes(zone.utcoffset(moment)) for zone, moment in pairs]
        return minutes


def _minutes(offset: timedelta | None) -> float:
    return offset.total_seconds() // 60 if offset else 0


def zone_names(lon: Floats, lat: Floats, progress: Progress = SILENT) -> tuple[Ints, list[str]]:
    """(a code for each point, the name for each code), looked up once per rounded coordinate."""
    column = np.rint((lon + 180) * _CELLS_PER_DEGREE).astype("int64")
    row = np.rint((lat + 90) * _CELLS_PER_DEGREE).astype("int64")
    positions, cells = pd.factorize(column << 32 | row)
    xs = np.clip((cells >> 32) / _CELLS_PER_DEGREE - 180, -179.999, 179.999)
    ys = np.clip((cells & 0xFFFFFFFF) / _CELLS_PER_DEGREE - 90, -89.999, 89.999)
    found: list[str] = []
    for block in progress.blocks(len(cells), _BLOCK):
        points = zip(xs[block].tolist(), ys[block].tolist(), strict=True)
        found += [get_tz(x, y) or f"Etc/GMT{-round(x / 15):+}" for x, y in points]
    codes, names = pd.factorize(np.array(found, object))
    return codes[positions], list(names)


def zones_at(lon: Floats, lat: Floats, name: str, progress: Progress = SILENT) -> Zones:
    """The zone called `name` everywhere, or without one, the zone of each point."""
    if name:
        if (zone := named_zone(name)) is None:
            raise WaypostError(
                f"The time zone '{name}' is not known. Set TIMEZONE to a name such as "
                "Europe/Madrid, or to an offset such as +01:00."
            )
        return Zones([zone], np.zeros(len(lon), int))
    codes, names = zone_names(lon, lat, progress)
    zones = []
    for code, each in enumerate(names):
        if (zone := named_zone(each)) is None:
            progress.warn(f"Python's tzdata is too old for {each}; its longitude sets the clock.")
            zone = timezone(timedelta(hours=round(lon[codes == code][0] / 15)))
        zones.append(zone)
    return Zones(zones, codes)


def named_zone(name: str) -> tzinfo | None:
    name = name.strip()
    if (minutes := _offset_minutes(name)) is not None:
        return timezone(timedelta(minutes=minutes))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        spelled = name.lower().replace(" ", "_")
        return next(
            (ZoneInfo(key) for key in available_timezones() if key.lower() == spelled), None
        )


def _offset_minutes(text: str) -> int | None:
    if text.upper() in ("Z", "UTC", "GMT"):
        return 0
    found = _OFFSET.fullmatch(text)
    if not found or int(found[2]) > 14:
        return None
    return (int(found[2]) * 60 + int(found[3] or 0)) * (-1 if found[1] == "-" else 1)


def column_offsets(values: pd.Series, seconds: Ints, on_local_clock: bool) -> Floats:
    """Minutes from a column of hours, minutes, seconds, '+01:00' or zone names; else NaN."""
    encoded = pc.dictionary_encode(trimmed(values).fill_null(""))
    texts, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    amounts = numbers(encoded.dictionary)
    amounts[[bool(re.fullmatch(r"[+-][01]\d[034][05]", text)) for text in texts]] = np.nan
    sizes = np.abs(amounts[codes])
    typical = np.median(sizes[sizes > 0]) if (sizes > 0).any() else 0
    amounts *= 60 if typical <= 14 else 1 if typical <= 14 * 60 else 1 / 60
    offsets = np.where((np.abs(amounts) <= 14 * 60) & (amounts % 15 == 0), amounts, np.nan)[codes]

    known = available_timezones() if any("/" in text for text in texts) else set()
    named = {
        code: zone
        for code, text in enumerate(texts)
        if np.isnan(amounts[code]) and (text in known or _offset_minutes(text) is not None)
        if (zone := named_zone(text))
    }
    rows = np.isin(codes, list(named))
    zones = Zones(list(named.values()), np.searchsorted(list(named), codes[rows]))
    offsets[rows] = zones.offsets(seconds[rows], on_local_clock)
    return offsets
