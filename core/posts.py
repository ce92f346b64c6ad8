"""The table of posts that every step takes and gives.

It has the fields of a posts layer, plus `lon` and `lat` in WGS 84 degrees, on a plain 0..n-1 index.
`time` is UTC, text has the `TEXT` dtype, and any other column is the user's own and rides along.
"""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from .errors import WaypostError
from .progress import heed_cancel

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TEXT = pd.StringDtype("pyarrow")
DATE = pd.ArrowDtype(pa.date32())
UTC_TIME = "datetime64[ms, UTC]"

REQUIRED = ("post_id", "user_id", "time", "utc_offset")
OPTIONAL_TEXT = ("text", "place", "category", "context", "platform")
GEOMETRY_COLUMNS = ("lon", "lat", "geometry")
OWN_FIELD = "field:"
"""Prefix that keeps a user's field called `lon`, `lat` or `geometry` apart from the location."""

HOUR = 3600
DAY = 24 * HOUR


def check_posts(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its posts fields in their proper types, or an error that says why not."""
    missing = [name for name in REQUIRED if name not in frame]
    if missing or "lon" not in frame:
        lacks = f"the fields {', '.join(missing)}" if missing else "points"
        raise WaypostError(
            f"The input is not a layer of prepared posts: it lacks {lacks}. "
            "Run 'Import posts from a file' or 'Prepare posts from a layer' first."
        )
    if frame["time"].dtype == DATE:
        raise WaypostError(
            "The field 'time' holds dates only: the layer's format (a Shapefile?) dropped the time "
            "of day. Save the previous step as a GeoPackage."
        )
    typed = frame.assign(
        post_id=pd.to_numeric(frame["post_id"], errors="coerce"),
        utc_offset=pd.to_numeric(frame["utc_offset"], errors="coerce"),
        time=_as_utc(frame["time"]),
        **{name: frame[name].astype(TEXT) for name in ("user_id", *OPTIONAL_TEXT) if name in frame},
    )
    for name in (*REQUIRED, "lon"):
        if empty := int(typed[name].isna().sum()):
            what = "location" if name == "lon" else f"usable '{name}'"
            raise WaypostError(
                f"{empty:,} of the posts have no {what}. "
                "Run 'Prepare posts from a layer', which sets such rows aside."
            )
    return typed.astype({"post_id": "int64", "utc_offset": "int32"})


def _as_utc(times: pd.Series) -> pd.Series:
    if not isinstance(times.dtype, pd.DatetimeTZDtype):
        # Formats with no date-time type hold it as text, with slashes if GDAL wrote it.
        text = times.astype(TEXT).str.replace("/", "-")
        times = pd.to_datetime(text, utc=True, format="ISO8601", errors="coerce")
    return times.astype(UTC_TIME)


def with_local_fields(posts: pd.DataFrame, has_clock: Bools | bool = True) -> pd.DataFrame:
    """Add `local_date`, `local_hour` (empty where only the date is known) and `weekday`."""
    days, second_of_day = np.divmod(local_seconds(posts), DAY)
    unknown = ~np.broadcast_to(has_clock, len(posts))
    return posts.assign(
        local_date=pd.array(pa.array(days.astype("int32"), pa.date32()), dtype=DATE),
        local_hour=pd.arrays.IntegerArray((second_of_day // HOUR).astype("int32"), unknown),
        weekday=weekdays(days).astype("int32"),
    )


def utc_seconds(posts: pd.DataFrame) -> Ints:
    return posts["time"].to_numpy("datetime64[ms]").astype("int64") // 1000


def local_seconds(posts: pd.DataFrame) -> Ints:
    """Seconds since 1970 on each post's own clock."""
    heed_cancel()
    return utc_seconds(posts) + 60 * posts["utc_offset"].to_numpy("int64")


def local_days(posts: pd.DataFrame) -> Ints:
    return local_seconds(posts) // DAY


def weekdays(days: Ints) -> Ints:
    """1 for Monday to 7 for Sunday, from days since 1970."""
    return (days + 3) % 7 + 1


def months(days: Ints) -> Ints:
    """0 for January to 11 for December, from days since 1970."""
    return days.astype("datetime64[D]").astype("datetime64[M]").astype("int64") % 12


def has_clock(posts: pd.DataFrame) -> Bools:
    """Which posts have a time of day, and not just a date."""
    if "local_hour" not in posts:
        return np.ones(len(posts), bool)
    return posts["local_hour"].notna().to_numpy()


def require_clock(posts: pd.DataFrame) -> None:
    if dates_only := int((~has_clock(posts)).sum()):
        raise WaypostError(
            f"{dates_only:,} of the {len(posts):,} posts have a date but no time of day, which "
            "this step needs. Import a column that holds the time too, or keep only the posts "
            "whose 'local_hour' is filled."
        )


def local_hours(posts: pd.DataFrame) -> Floats:
    """The local time of day in hours, from 0 up to 24."""
    require_clock(posts)
    return local_seconds(posts) % DAY / HOUR


def require_posts(posts: pd.DataFrame) -> None:
    if posts.empty:
        raise WaypostError(
            "The input has no posts. Check its filter or selection, and what earlier steps removed."
        )


def text_of(posts: pd.DataFrame, name: str = "text") -> pd.Series:
    """An optional text field, with '' where it is empty or absent."""
    heed_cancel()
    if name not in posts:
        return pd.Series("", index=posts.index, dtype=TEXT)
    return posts[name].astype(TEXT).fillna("")


def person_codes(posts: pd.DataFrame) -> Ints:
    """A number from 0 up for each (`platform`, `user_id`), the same whatever the rows' order."""
    heed_cancel()
    codes, users = pd.factorize(posts["user_id"], sort=True)
    platform_codes, platforms = pd.factorize(text_of(posts, "platform"), sort=True)
    if len(platforms) > 1:
        codes = pd.factorize(platform_codes * len(users) + codes, sort=True)[0]
    return codes


def authors(posts: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """The fields that name the people who made these posts."""
    return take(posts.filter(["user_id", "platform"]), rows)


def timeline_order(posts: pd.DataFrame, person: Ints) -> Ints:
    """Row numbers that put each person's posts together and in time order."""
    heed_cancel()
    times = posts["time"].to_numpy("datetime64[ms]").astype("int64")
    seconds = (times - times.min(initial=0)) // 1000
    # One key sorts several times as fast as three, and leaves only a person's ties to settle.
    key = person.astype("int64") * (seconds.max(initial=0) + 1) + seconds
    order = np.argsort(key)
    same = np.diff(key[order]) == 0
    tied = np.flatnonzero(np.r_[same, False] | np.r_[False, same])
    rows = order[tied]
    order[tied] = rows[
        np.lexsort((rows, posts["post_id"].to_numpy()[rows], times[rows], key[rows]))
    ]
    return order


def coordinates(frame: pd.DataFrame) -> tuple[Floats, Floats]:
    return frame["lon"].to_numpy("float64"), frame["lat"].to_numpy("float64")


def take(frame: pd.DataFrame, rows: Bools | Ints) -> pd.DataFrame:
    """Some rows, by mask or by number, on a fresh index."""
    index, columns = pd.RangeIndex(len(frame.index[rows])), {}
    for name, values in frame.items():
        heed_cancel()
        columns[name] = pd.Series(values.array[rows], index, values.dtype, copy=False)
    return pd.DataFrame(columns, index, copy=False)


def split_removed(
    posts: pd.DataFrame, removed: Bools, reasons: str | NDArray[Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(kept, removed with a `reason`). `reasons` is one text, or one for each removed post."""
    dropped = take(posts, removed)
    dropped["reason"] = pd.Series(reasons, index=dropped.index, dtype=TEXT)
    return take(posts, ~removed), dropped


def reason_kinds(reasons: pd.Series) -> pd.Series:
    """The words before each reason's colon. Rows with no reason are left out."""
    return reasons.dropna().str.replace(r"(?s):.*", "", regex=True)


def reason_counts(removed: pd.DataFrame) -> pd.Series:
    """The rows removed for each kind of reason, the commonest first."""
    counts = text_of(removed, "reason").value_counts()
    kinds = reason_kinds(counts.index.to_series())
    return counts.groupby(kinds.to_numpy()).sum().sort_values(ascending=False, kind="stable")
