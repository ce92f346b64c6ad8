"""Turns the rows of one table into posts, and says what is wrong with those that are none."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..geo import unwrap
from ..posts import GEOMETRY_COLUMNS, OPTIONAL_TEXT, OWN_FIELD, REQUIRED, TEXT, Floats
from ..progress import Progress
from .clocks import LOCAL_FIELDS, time_fields
from .columns import Columns, find_columns, is_prepared
from .faults import NO_LOCATION, Faults
from .locations import degrees, look_swapped, pairs, stated_x_first, usually_x_first
from .names import distinct
from .settings import ReadSettings
from .tables import FAULT, Table
from .values import as_column, matches, present, sample, tidied, trimmed, typed

ToDegrees = Callable[[Floats], Floats]
"""From (n, 2) coordinates in the table's own CRS to (n, 2) longitude and latitude."""

_ROLE_WORDS = {"x": "longitude", "y": "latitude", "clock": "time of day", "point": "coordinates"}


def read_rows(
    table: Table, settings: ReadSettings, to_degrees: ToDegrees | None, progress: Progress
) -> tuple[pd.DataFrame, pd.Series]:
    """(every row with the posts fields, the reason against each row or missing)."""
    frame = table.frame.drop(columns=FAULT, errors="ignore")
    columns = find_columns(frame, settings, table.known)
    taken = (f"{_ROLE_WORDS.get(role, role)} '{name}'" for role, name in columns.items())
    progress.log(f"Columns taken from {table.name}: {', '.join(taken)}.")
    cells = {role: frame[name] for role, name in columns.items()}
    if is_prepared(frame) and columns["time"] == "time":
        cells["local_hour"] = frame["local_hour"]
    faults = Faults(len(frame))
    if FAULT in table.frame:
        faults.note(table.frame[FAULT].dropna())

    lon, lat = _locate(cells, settings, to_degrees, faults, progress)
    users = _users(cells["user"], faults, progress)
    progress.at(0.3)
    posts = time_fields(cells, lon, lat, settings, faults, progress.part(0.3, 0.6))
    posts.insert(0, "user_id", users)
    for role in progress.part(0.6, 0.95).each(OPTIONAL_TEXT):
        if role in cells:
            posts[role] = as_column(tidied(cells[role]))
    if platform := settings.platform.strip() or ("platform" not in cells and table.platform):
        posts["platform"] = pd.Series(platform, index=posts.index, dtype=TEXT)
    others = _other_columns(table, frame, columns)
    return pd.concat([posts, others], axis=1).assign(lon=lon, lat=lat), faults.column()


def _users(values: pd.Series, faults: Faults, progress: Progress) -> pd.Series:
    ids = tidied(values)
    faults.add(ids.is_null().to_numpy(False), "No user")
    some = sample(values)
    rounded = some.dtype.kind == "f" and (some.abs() > 2**53).any()
    if rounded or matches(trimmed(some), r"(?i)^\d[.,]\d+e\+\d\d$").any():
        progress.warn(
            f"Long ids in '{values.name}' were rounded, as spreadsheets do, so different users "
            "may count as one. Export that column as text."
        )
    return as_column(ids)


def _locate(
    cells: dict[str, pd.Series],
    settings: ReadSettings,
    to_degrees: ToDegrees | None,
    faults: Faults,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """Longitude and latitude, NaN for rows with no usable place."""
    sources = [cells[role] for role in ("point", "x", "y") if role in cells]
    if "point" in cells:
        lon, lat = _read_points(cells["point"], to_degrees is not None, progress)
    else:
        lon, lat = map(degrees, sources)
    unread = ~np.isfinite(lon + lat)
    if unread.any():
        filled = np.all([present(trimmed(values)) for values in sources], axis=0)
        faults.add(unread & ~filled, NO_LOCATION)
        faults.add(unread, "Unreadable coordinates", *sources)
    null_island = (lon == 0) & (lat == 0)
    faults.add(null_island, "Coordinates 0, 0")
    if to_degrees:
        lon, lat = to_degrees(np.column_stack([lon, lat])).T.copy()
    if "local_hour" not in cells and look_swapped(lon, lat):
        problem = "Latitude and longitude seem to be the wrong way round"
        if settings.max_bad_percent < 100 and not (settings.x_field and settings.y_field):
            raise WaypostError(
                f"{problem}: the posts lie at sea or off the map, and on land when swapped. Set "
                "X_FIELD to the column that holds the longitude, and Y_FIELD to the latitude's. "
                "For a layer's own points run 'Swap X and Y coordinates', or if they are right, "
                "set MAX_BAD_PERCENT to 100."
            )
        progress.warn(f"{problem}. They were taken as given.")
    if (np.abs(lon) > 180).any() and 160 < np.nanmedian(np.abs(lon)) < 190:
        # Maps of the Pacific count on past the antimeridian.
        lon = np.where(np.abs(lon) < 195, unwrap(lon, 0), lon)
    outside = ~((np.abs(lon) <= 180) & (np.abs(lat) <= 90))
    faults.add(outside, "Coordinates out of range", *sources)
    lon[outside | null_island] = lat[outside | null_island] = np.nan
    return lon, lat


def _read_points(values: pd.Series, projected: bool, progress: Progress) -> tuple[Floats, Floats]:
    first, second = pairs(values)
    x_first = stated_x_first(values)
    if x_first is None:
        x_first = projected or usually_x_first(values)
        x_first ^= look_swapped(*((first, second) if x_first else (second, first)))
        progress.log(f"'{values.name}' is read {'longitude' if x_first else 'latitude'} first.")
    return (first, second) if x_first else (second, first)


def _other_columns(table: Table, frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns that ride along, renamed where they would pass for a posts field."""
    used = {*columns.values(), *(("time", *LOCAL_FIELDS) if is_prepared(frame) else ())}
    others = frame.drop(columns=list(used), errors="ignore")
    if table.all_text:
        coordinate = frame[columns.get("x") or columns["point"]]
        commas = "x" in columns and matches(trimmed(sample(coordinate)), ",").any()
        for name in others:
            others[name] = typed(others[name], bool(commas))
    reserved = {*REQUIRED, *LOCAL_FIELDS, *OPTIONAL_TEXT, "reason"}
    reserved = reserved - {"post_id"} if is_prepared(frame) else reserved | {"merged"}

    def renamed(name: str) -> str:
        if name in GEOMETRY_COLUMNS:
            return OWN_FIELD + name
        return f"source_{name}" if name.lower() in reserved else name

    return others.set_axis(distinct([renamed(name) for name in others]), axis=1)
