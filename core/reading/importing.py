"""The reader's entry points: files or a table in, posts and removed rows out."""

from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from ..errors import WaypostError
from ..posts import (
    TEXT,
    Bools,
    coordinates,
    has_clock,
    local_days,
    reason_counts,
    reason_kinds,
    take,
)
from ..progress import SILENT, Progress
from .faults import NO_LOCATION, Faults
from .files import read_tables
from .identity import identify, pseudonyms
from .names import distinct, points_to_user
from .rows import ToDegrees, read_rows
from .settings import ReadSettings
from .tables import Table

_HINTS = {
    "No user": "Check USER_FIELD.",
    "No time": "Check TIME_FIELD.",
    "Unreadable time": "Check TIME_FIELD, or write the times like 2016-03-26 09:15:00.",
    "Impossible date": "Check TIME_FIELD and DATE_ORDER.",
    "Coordinates out of range": "If they are not degrees, set their CRS. If latitude and "
    "longitude are the wrong way round, set X_FIELD and Y_FIELD.",
    "More values than columns": "Put quotes around values that hold the separator.",
}


def import_posts(
    path: str | Path,
    settings: ReadSettings = ReadSettings(),
    study_area: shapely.Geometry | None = None,
    progress: Progress = SILENT,
    to_degrees: ToDegrees | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(posts, removed rows with a `reason`) from a file, or from a folder of files.

    `study_area` is in degrees. `to_degrees` converts coordinates that are not.
    """
    tables = read_tables(Path(path), settings, progress.part(0, 0.3))
    return prepare_tables(tables, settings, study_area, progress.part(0.3, 1), to_degrees)


def prepare_posts(
    frame: pd.DataFrame,
    settings: ReadSettings = ReadSettings(),
    study_area: shapely.Geometry | None = None,
    progress: Progress = SILENT,
    to_degrees: ToDegrees | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same from any table. Posts that are already prepared keep their ids and clocks."""
    frame = frame.set_axis(distinct(list(map(str, frame))), axis=1).reset_index(drop=True)
    return prepare_tables([Table(frame)], settings, study_area, progress, to_degrees)


def prepare_tables(
    tables: list[Table],
    settings: ReadSettings,
    study_area: shapely.Geometry | None,
    progress: Progress,
    to_degrees: ToDegrees | None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if settings.date_from and settings.date_to and settings.date_from > settings.date_to:
        raise WaypostError("The first day (DATE_FROM) is after the last day (DATE_TO). Swap them.")
    parts = []
    for table, stretch in progress.part(0, 0.7).parts(tables):
        parts.append(_read_table(table, settings, to_degrees, stretch, named=len(tables) > 1))
    rows = pd.concat(parts, ignore_index=True)
    # Tables may disagree on a column's type.
    rows = rows.astype({name: TEXT for name, kind in rows.dtypes.items() if kind == "object"})
    if settings.pseudonyms:
        rows["user_id"] = pseudonyms(rows["user_id"], settings.pseudonym_key)
        rows = rows.drop(columns="post_id", errors="ignore")
    reasons = rows.pop("reason")
    rows = rows[[*rows.columns.drop(["lon", "lat"]), "lon", "lat"]]

    sound = reasons.isna().to_numpy()
    posts = _rows(rows, sound).astype({"utc_offset": "int32", "weekday": "int32"})
    faults = _identify_and_select(posts, settings, study_area, progress)
    reasons.iloc[np.flatnonzero(sound)[~faults.sound]] = faults.column().dropna().array
    removed = take(rows.assign(reason=reasons), reasons.notna().to_numpy())
    posts = _rows(posts, faults.sound)
    _report(posts, removed, progress)
    telling = list(filter(points_to_user, posts.columns.drop(["post_id", "user_id"])))
    if settings.pseudonyms and telling:
        progress.log(f"Left out, as they would undo the pseudonyms: {', '.join(telling)}.")
        return posts.drop(columns=telling), removed.drop(columns=telling)
    return posts, removed


def _rows(frame: pd.DataFrame, wanted: Bools) -> pd.DataFrame:
    return frame if wanted.all() else take(frame, wanted)


def _read_table(
    table: Table,
    settings: ReadSettings,
    to_degrees: ToDegrees | None,
    progress: Progress,
    named: bool,
) -> pd.DataFrame:
    try:
        if table.frame.empty:
            raise WaypostError(
                f"There are no rows in {table.name}. Check the file, or the layer's filter or "
                "selection."
            )
        rows, reasons = read_rows(table, settings, to_degrees, progress)
        _refuse_if_mostly_bad(table, reasons, settings.max_bad_percent)
    except WaypostError as error:
        progress.check()
        raise WaypostError(f"In {table.name}: {error}" if named else str(error)) from None
    return rows.assign(reason=reasons)


def _refuse_if_mostly_bad(table: Table, reasons: pd.Series, max_percent: float) -> None:
    kinds, total = reason_kinds(reasons), len(reasons)
    if table.platform and len(kinds) < total:
        # Most of what a platform exports has no location; that is no sign of a misreading.
        total -= int((kinds == NO_LOCATION).sum())
        kinds = kinds[kinds != NO_LOCATION]
    if len(kinds) > total * max_percent / 100:
        counts = kinds.value_counts()
        row = kinds.index[kinds == counts.index[0]][0]
        raise WaypostError(
            f"Most rows cannot be used: {len(kinds):,} of {total:,} ({_listed(counts)}). "
            f"Row {row + 1:,}, for one: {reasons[row]}. "
            f"{_HINTS.get(counts.index[0], 'Check X_FIELD and Y_FIELD.')} "
            "To go on with the other rows, raise MAX_BAD_PERCENT."
        )


def _listed(counts: pd.Series) -> str:
    return "; ".join(f"{kind}: {count:,}" for kind, count in counts.items())


def _identify_and_select(
    posts: pd.DataFrame,
    settings: ReadSettings,
    study_area: shapely.Geometry | None,
    progress: Progress,
) -> Faults:
    """Gives the posts their `post_id`, and finds the repeated and the unwanted ones."""
    progress.at(0.72)
    ids, repeated = identify(posts)
    if "post_id" in posts:
        earlier = pd.to_numeric(posts.pop("post_id"), errors="coerce").astype("Float64")
        usable = (earlier.notna() & ~earlier.duplicated()).to_numpy(bool)
        kept = np.where(usable, earlier.fillna(0).to_numpy("int64"), ids)
        if pd.Index(kept[~repeated]).is_unique:
            ids = kept
    posts.insert(0, "post_id", ids)
    progress.at(0.9)

    faults = Faults(len(posts))
    faults.add(repeated, "Exact repeat")
    if settings.date_from or settings.date_to:
        days = local_days(posts).astype("datetime64[D]")
        first, last = np.array([settings.date_from, settings.date_to], "datetime64[D]")
        faults.add((days < first) | (days > last), "Outside the date range")
    if study_area is not None:
        shapely.prepare(study_area)
        lon, lat = coordinates(posts)
        inside = shapely.intersects_xy(study_area, lon, lat)
        west, _, east, _ = study_area.bounds
        if west < -180 or east > 180:
            inside |= shapely.intersects_xy(study_area, lon - np.copysign(360, lon), lat)
        faults.add(~inside, "Outside the study area")
    return faults


def _report(posts: pd.DataFrame, removed: pd.DataFrame, progress: Progress) -> None:
    counts = reason_counts(removed)
    if posts.empty:
        raise WaypostError(
            f"No post is left ({_listed(counts)}). Check the study area, the date range and the "
            "columns."
        )
    progress.log(f"Posts read: {len(posts):,}. Rows removed: {len(removed):,}.")
    for kind, count in counts.items():
        progress.log(f"{kind}: {count:,}")
    if dates_only := int((~has_clock(posts)).sum()):
        progress.warn(
            f"{dates_only:,} posts have a date but no time of day. Steps that need one will "
            "refuse them."
        )
