"""WKB in a layer's CRS to and from the degrees that frames hold."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ..core.geo import Shapes
from ..core.posts import Floats
from .crs import Crs, from_degrees, to_degrees, wgs84

# Plain points are nearly all the traffic, and numpy reads and writes them without making objects.
_POINT = np.dtype([("little_endian", "u1"), ("kind", "<u4"), ("xy", "<f8", 2)])


def decode_points(wkb: pa.Array, crs: Crs) -> Floats:
    """(n, 2) longitude and latitude: the centre of anything but a point, NaN where empty."""
    if wkb.null_count == 0 and pc.all(pc.equal(pc.binary_length(wkb), _POINT.itemsize)).as_py():
        fixed = wkb.cast(pa.binary(_POINT.itemsize))
        points = np.frombuffer(fixed.buffers()[1], _POINT, len(wkb))
        if (points["little_endian"] == 1).all():
            return to_degrees(points["xy"].copy(), crs)
    centres, rows = shapely.get_coordinates(shapely.centroid(_shapes(wkb)), return_index=True)
    xy = np.full((len(wkb), 2), np.nan)
    xy[rows] = centres
    return to_degrees(xy, crs)


def decode_shapes(wkb: pa.Array, crs: Crs) -> Shapes:
    return shapely.transform(_shapes(wkb), lambda xy: to_degrees(xy, crs))


def _shapes(wkb: pa.Array) -> Shapes:
    return shapely.from_wkb(wkb.to_numpy(zero_copy_only=False), on_invalid="ignore")


def encode_points(lon: Floats, lat: Floats, crs: Crs) -> pa.Array:
    points = np.ones(len(lon), _POINT)
    points["xy"] = from_degrees(np.column_stack([lon, lat]), crs)
    located = pa.array(np.isfinite(points["xy"]).all(axis=1))
    buffers = [located.buffers()[1], pa.py_buffer(points.tobytes())]
    return pa.Array.from_buffers(pa.binary(_POINT.itemsize), len(lon), buffers).cast(pa.binary())


def encode_shapes(shapes: Shapes, crs: Crs) -> pa.Array:
    if crs != wgs84():
        shapes = shapely.transform(shapes, lambda xy: from_degrees(xy, crs))
    return pa.array(shapely.to_wkb(shapes), pa.binary())
