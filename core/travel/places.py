"""The user's own places or zones, and which of them a point belongs to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from ..errors import WaypostError
from ..fields import chosen_field, field_named, no_such_field
from ..geo import Shapes, to_cartesian
from ..posts import TEXT, Floats, Ints, coordinates
from ..zones import inner_centres, smallest_around

_NAME_FIELDS = ("name", "label")


@dataclass(frozen=True)
class Places:
    ids: Ints
    names: pd.Series
    shapes: Shapes
    lon: Floats
    lat: Floats

    @classmethod
    def read(cls, frame: pd.DataFrame, layer: str, name_field: str = "") -> "Places":
        """From a frame with `geometry`, or with `lon` and `lat`. Rows without either are left out.

        Places keep their `area_id` if they have one; otherwise they are numbered from 1.
        """
        if "geometry" not in frame:
            points = shapely.points(*coordinates(frame)) if "lon" in frame else None
            frame = frame.assign(geometry=points)
        ids = pd.to_numeric(frame.get("area_id", pd.Series([None])), errors="coerce")
        if not (ids.is_unique and ids.notna().all() and (ids % 1 == 0).all()):
            ids = pd.Series(np.arange(1, len(frame) + 1))
        name_field = name_field or field_named(frame, *_NAME_FIELDS)
        names = pd.Series(column(frame, name_field, layer) if name_field else ids, dtype=object)
        shapes = frame["geometry"].to_numpy(object)
        centres, rows = shapely.get_coordinates(inner_centres(shapes), return_index=True)
        known = np.isfinite(centres).all(axis=1)
        rows = rows[known]
        if not rows.size:
            raise WaypostError(f"{layer} has no features with a location. Give points or polygons.")
        names = as_names(names.iloc[rows]).reset_index(drop=True)
        return cls(ids.to_numpy("int64")[rows], names, shapes[rows], *centres[known].T)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def centres(self) -> Floats:
        return to_cartesian(self.lon, self.lat)

    def locate(self, lon: Floats, lat: Floats, reach_km: float) -> Ints:
        """The smallest polygon around each point, else the nearest point within reach, else -1."""
        sizes = shapely.area(self.shapes)
        dots, areas = np.flatnonzero(sizes == 0), np.flatnonzero(sizes > 0)
        tree = KDTree(self.centres[dots])
        nearest = tree.query(to_cartesian(lon, lat), distance_upper_bound=1000 * reach_km)[1]
        found = np.append(dots, -1)[nearest]
        if areas.size:
            around = smallest_around(self.shapes[areas], lon, lat)
            found = np.where(around < 0, found, areas[around])
        return found


def column(frame: pd.DataFrame, name: str, layer: str) -> pd.Series:
    """A field that the user named."""
    if found := chosen_field(frame, name):
        return frame[found]
    raise no_such_field(frame, name, layer)


def as_names(values: pd.Series) -> pd.Series:
    """Codes or names as text, the same whether a code was stored as 7, 7.0 or '7'."""
    return values.astype(TEXT).fillna("").str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
