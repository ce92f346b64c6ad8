"""The user's own polygons: which one a post is in, and what each is called."""

import numpy as np
import pandas as pd
import shapely

from .errors import WaypostError
from .fields import no_such_field
from .geo import Shapes
from .posts import OWN_FIELD, TEXT, Floats, Ints, coordinates, take
from .progress import SILENT, Progress

_BLOCK = 50_000


def usable_zones(zones: pd.DataFrame, name_field: str = "") -> pd.DataFrame:
    """`zone` (the row's number from 1), `name` and a valid `geometry`, for rows with an area."""
    shapes = shapely.make_valid(zones["geometry"].to_numpy()) if "geometry" in zones else []
    has_area = np.nan_to_num(shapely.area(shapes)) > 0
    if not has_area.any():
        raise WaypostError("The layer of zones has no polygons. Check its filter or selection.")
    fields = {name.removeprefix(OWN_FIELD).lower(): name for name in zones.columns.drop("geometry")}
    if name_field and name_field.lower() not in fields:
        raise no_such_field(zones, name_field, "The layer of zones")
    numbers = pd.Series(np.arange(1, len(zones) + 1))
    names = "Zone " + numbers.astype(TEXT)
    if field := fields.get(name_field.lower() or "name"):
        names = zones[field].astype(TEXT).fillna(names)
    return take(pd.DataFrame({"zone": numbers, "name": names, "geometry": shapes}), has_area)


def zone_of(posts: pd.DataFrame, zones: pd.DataFrame, progress: Progress = SILENT) -> Ints:
    """Each post's row in `zones`, or -1."""
    return smallest_around(zones["geometry"].to_numpy(), *coordinates(posts), progress)


def smallest_around(shapes: Shapes, lon: Floats, lat: Floats, progress: Progress = SILENT) -> Ints:
    """For each point the smallest of the polygons that hold it, or -1."""
    smallest_first = np.argsort(shapely.area(shapes), kind="stable")
    rank = np.full(len(lon), len(shapes))
    for block in progress.blocks(len(lon), _BLOCK):
        tree = shapely.STRtree(shapely.points(lon[block], lat[block]))
        shape, point = tree.query(shapes[smallest_first], predicate="intersects")
        np.minimum.at(rank[block], point, shape)
    return np.r_[smallest_first, -1][rank]


def inner_centres(shapes: Shapes) -> Shapes:
    """Centroids, but a crescent's lies in its neighbour, and gives way to a point inside."""
    centres = shapely.centroid(shapes)
    outside = (shapely.area(shapes) > 0) & ~shapely.contains(shapes, centres)
    centres[outside] = shapely.point_on_surface(shapes[outside])
    return centres
