"""Distances and shapes in true metres, from WGS 84 degrees."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pyproj import Geod

from .groups import combine
from .posts import Floats, Ints
from .progress import heed_cancel

GEOD = Geod(ellps="WGS84")
METRES_PER_DEGREE = 111_195.0
_EARTH_RADIUS_M = 6_371_000.0
_NEAR_M = 100_000
"""Within this, plain geometry is a few centimetres from the geodesic, and several times as fast."""

Shapes = NDArray[np.object_]


def distance_m(lon1: ArrayLike, lat1: ArrayLike, lon2: ArrayLike, lat2: ArrayLike) -> Floats:
    """Geodesic distances, pair by pair; the arguments broadcast."""
    return _solve(GEOD.inv, lon1, lat1, lon2, lat2)[2]


def heading_m(lon1: ArrayLike, lat1: ArrayLike, lon2: ArrayLike, lat2: ArrayLike) -> Floats:
    """(..., 2) metres east and north that `shift` the first points to the second."""
    bearing, _, distance = _solve(GEOD.inv, lon1, lat1, lon2, lat2)
    bearing = np.radians(bearing)
    return np.stack([distance * np.sin(bearing), distance * np.cos(bearing)], -1)


def _solve(problem: object, *arguments: ArrayLike) -> list[Floats]:
    """Call `Geod.inv` or `Geod.fwd` on arrays of any shape."""
    heed_cancel()
    arrays = np.broadcast_arrays(*(np.asarray(values, "float64") for values in arguments))
    flat = [values.ravel() for values in arrays]
    # pyproj takes a one-element array for a scalar, which numpy 2 refuses.
    results = problem(*(v.item() if v.size == 1 else v for v in flat))  # type: ignore[operator]
    return [np.reshape(values, arrays[0].shape) for values in results]


def to_cartesian(lon: Floats, lat: Floats) -> Floats:
    """(n, 3) Earth-centred metres, for k-d trees, means and many short distances.

    A straight line between two such points is within 0.01% of the geodesic up to 300 km.
    """
    heed_cancel()
    lon, lat = np.radians(lon), np.radians(lat)
    sin_lat = np.sin(lat)
    normal = GEOD.a / np.sqrt(1 - GEOD.es * sin_lat**2)
    ring = normal * np.cos(lat)
    return np.stack([ring * np.cos(lon), ring * np.sin(lon), normal * (1 - GEOD.es) * sin_lat], -1)


def from_cartesian(points: Floats) -> tuple[Floats, Floats]:
    """Longitude and latitude of Earth-centred points, or of means of them."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, (1 - GEOD.es) * np.hypot(x, y)))


def compass(lon: Floats, lat: Floats) -> Floats:
    """(..., 2, 3): the Earth-centred unit vectors that point east and north."""
    lon, lat = np.radians(lon), np.radians(lat)
    east = np.stack([-np.sin(lon), np.cos(lon), np.zeros_like(lon)], -1)
    north = np.stack([-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat)], -1)
    return np.stack([east, north], -2)


def offsets_m(points: Floats, origins: Floats, axes: Floats) -> Floats:
    """(2, ...) metres east and north along the surface, from origins with `compass` axes."""
    chords = points - origins
    flat = np.einsum("...ij,...j->i...", axes, chords)
    half_sines = np.sqrt(np.einsum("...j,...j->...", chords, chords)) / (2 * _EARTH_RADIUS_M)
    arcs = 2 * _EARTH_RADIUS_M * np.arcsin(np.minimum(half_sines, 1))
    # The nanometre gives the origin and its antipode a direction.
    flat[0] += 1e-9
    return flat * (arcs / np.sqrt(flat[0] ** 2 + flat[1] ** 2))


@dataclass(frozen=True)
class LocalPlane:
    """Metres east and north of an origin (azimuthal equidistant), safe across the antimeridian."""

    lon: float
    lat: float

    @classmethod
    def around(cls, lon: Floats, lat: Floats) -> "LocalPlane":
        """Centred on the bulk of the points, whatever a few far ones do."""
        centre = from_cartesian(np.median(to_cartesian(lon, lat), axis=0))
        # Rounded, so that a saved origin is nobody's exact position.
        return cls(round(float(centre[0]), 2), round(float(centre[1]), 2))

    def project(self, lon: Floats, lat: Floats) -> Floats:
        """(..., 2) metres."""
        lon, lat = np.asarray(lon), np.asarray(lat)
        origin = np.array(self.lon), np.array(self.lat)
        offsets = offsets_m(to_cartesian(lon, lat), to_cartesian(*origin), compass(*origin))
        xy = np.moveaxis(offsets, 0, -1).copy()
        far = (np.abs(xy[..., 0]) > _NEAR_M) | (np.abs(xy[..., 1]) > _NEAR_M)
        xy[far] = heading_m(self.lon, self.lat, lon[far], lat[far])
        return xy

    def unproject(self, xy: Floats) -> tuple[Floats, Floats]:
        return shift(self.lon, self.lat, xy)


def shift(lon: ArrayLike, lat: ArrayLike, east_north: Floats) -> tuple[Floats, Floats]:
    """The points reached by going (..., 2) metres east and north."""
    lon, lat = np.broadcast_arrays(np.asarray(lon, "float64"), np.asarray(lat, "float64"))
    east, north = east_north[..., :1], east_north[..., 1:]
    origins, axes = to_cartesian(lon, lat), compass(lon, lat)
    turned = (east**2 + north**2) / _EARTH_RADIUS_M**2
    along = (east * axes[..., 0, :] + north * axes[..., 1, :]) * (1 - turned / 6)
    up = np.cross(axes[..., 0, :], axes[..., 1, :])
    moved = np.array(from_cartesian(origins + along - up * (turned * _EARTH_RADIUS_M / 2)))
    lon, lat, east, north = np.broadcast_arrays(lon, lat, east[..., 0], north[..., 0])
    far = (np.abs(east) > _NEAR_M) | (np.abs(north) > _NEAR_M)
    bearing, metres = np.degrees(np.arctan2(east[far], north[far])), np.hypot(east[far], north[far])
    moved[:, far] = _solve(GEOD.fwd, lon[far], lat[far], bearing, metres)[:2]
    return moved[0], moved[1]


def unwrap(lon: Floats, near: ArrayLike) -> Floats:
    """Longitudes within half a turn of `near`, so that a shape does not wrap round the map."""
    return lon - 360 * np.round((lon - np.asarray(near)) / 360)


def unit_circle(corners: int) -> Floats:
    """(corners, 2)"""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ellipse_outlines(covariances: Floats, sigmas: float, corners: int = 64) -> Floats:
    """(n, corners, 2) metres from the centre, for (n, 2, 2) covariances in square metres."""
    variances, axes = np.linalg.eigh(covariances)
    circle = unit_circle(corners)
    return sigmas * (circle * np.sqrt(np.maximum(variances, 0))[:, None]) @ axes.transpose(0, 2, 1)


def polygons(lon: Floats, lat: Floats) -> Shapes:
    """Polygons from (n, corners) rings."""
    return shapely.polygons(np.stack([unwrap(lon, lon[:, :1]), lat], -1))


def lines(lon: Floats, lat: Floats) -> Shapes:
    """Lines from (n, vertices) positions."""
    return shapely.linestrings(np.stack([unwrap(lon, lon[:, :1]), lat], -1))


def multipolygon(shape: shapely.Geometry) -> shapely.MultiPolygon:
    """The parts that have an area: a mended or cut shape may have stray lines too."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


def spot_codes(lon: Floats, lat: Floats) -> Ints:
    """A code from 0 up for each exact coordinate."""
    return combine(lon.view("int64"), lat.view("int64"))


def grid_cells(lon: Floats, lat: Floats, size_m: float) -> Ints:
    """The cell of each point in a fixed world grid whose cells are about `size_m` square."""
    heed_cancel()
    row = np.floor((lat + 90) * METRES_PER_DEGREE / size_m).astype("int64")
    column = np.floor((lon + 180) % 360 / _cell_width(row, size_m)).astype("int64")
    return (row << 32) | column


def cell_bounds(cells: Ints, size_m: float) -> tuple[Floats, Floats, Floats, Floats]:
    """West, south, east and north of cells from `grid_cells`."""
    row, column = cells >> 32, cells & 0xFFFFFFFF
    height, width = size_m / METRES_PER_DEGREE, _cell_width(row, size_m)
    west, south = column * width - 180, row * height - 90
    return west, south, west + width, south + height


def cell_centres(cells: Ints, size_m: float) -> tuple[Floats, Floats]:
    west, south, east, north = cell_bounds(cells, size_m)
    return (west + east) / 2, (south + north) / 2


def cell_squares(cells: Ints, size_m: float) -> Shapes:
    return shapely.box(*cell_bounds(cells, size_m))


def _cell_width(row: Ints, size_m: float) -> Floats:
    height = size_m / METRES_PER_DEGREE
    return height / np.maximum(np.cos(np.radians((row + 0.5) * height - 90)), 1e-3)


def box_codes(points: Floats, side: float) -> Ints:
    """A code from 0 up for the square, or cube, in which each of (n, 2) or (n, 3) points lies."""
    return combine(*np.floor(points.T / side).astype("int64"))
