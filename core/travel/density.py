"""Where people are: the mean over people of their states, each weighted by its occupancy.

Only cells near a state are computed, so a few visitors to another continent cost no resolution.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..errors import WaypostError
from ..geo import METRES_PER_DEGREE, to_cartesian
from ..groups import run_starts, spans
from ..posts import Floats, Ints
from ..progress import SILENT, Progress, heed_cancel, slices
from .states import States, bell

CELLS_PER_SMOOTHING = 3
WIDEST_SMOOTHINGS = 50
"""A state this many times wider than the smoothing says nothing of where a city is."""
MAX_TILE_VISITS = 20_000_000
_TILE = 16
_VALUES, _FEWEST_POINTS = 200_000, 16
_KM_PER_DEGREE = METRES_PER_DEGREE / 1000


@dataclass(frozen=True)
class Grid:
    """The whole world in cells of equal degrees, numbered row by row from the north-west."""

    rows: int
    columns: int

    @classmethod
    def square_at(cls, lat: float, cell_km: float) -> "Grid":
        tiles = 180 * _KM_PER_DEGREE / cell_km / _TILE
        return cls(
            _TILE * math.ceil(tiles), _TILE * math.ceil(2 * tiles * math.cos(math.radians(lat)))
        )

    def position(self, row: Floats | Ints, column: Floats | Ints) -> tuple[Floats, Floats]:
        """Longitude and latitude; whole numbers are the cells' centres."""
        return (column + 0.5) * 360 / self.columns - 180, 90 - (row + 0.5) * 180 / self.rows

    def centres(self, cells: Ints) -> tuple[Floats, Floats]:
        return self.position(*np.divmod(cells, self.columns))


@dataclass(frozen=True)
class Density:
    """The chance, per km², that a person is in a cell. `cells` is sorted, and omits the zeros."""

    grid: Grid
    cells: Ints
    values: Floats

    def at(self, cells: Ints) -> Floats:
        found = np.minimum(np.searchsorted(self.cells, cells), len(self.cells) - 1)
        return np.where(self.cells[found] == cells, self.values[found], 0)


def presence_density(states: States, min_users: int, progress: Progress = SILENT) -> Density:
    """In each cell nobody counts for more than the person who ranks `min_users`th there.

    So a cell with fewer people is empty, and a home adds no more than each of its neighbours does.
    """
    cell_km = states.smoothing_km / CELLS_PER_SMOOTHING
    grid = Grid.square_at(float(np.median(states.lat)), cell_km)
    compact = states.spreads_km[:, 0] <= WIDEST_SMOOTHINGS * states.smoothing_km
    if not compact.all():
        progress.warn(
            f"{(~compact).sum():,} states are over {WIDEST_SMOOTHINGS} times as wide as the "
            "smoothing, and were left out of the density. More smoothing takes them in."
        )
    corner, state = _tiles_reached(states, np.flatnonzero(compact), grid)
    order = np.lexsort((states.person[state], corner))
    corner, state = corner[order], state[order]
    bounds = np.append(np.flatnonzero(run_starts(corner)), len(corner))
    newcomers = np.r_[0, run_starts(corner, states.person[state]).cumsum()]
    within = (np.arange(_TILE)[:, None] * grid.columns + np.arange(_TILE)).ravel()

    def heights_in(tile: int) -> Floats:
        rows = state[bounds[tile] : bounds[tile + 1]]
        points = to_cartesian(*grid.centres(corner[bounds[tile]] + within))
        return _capped_sum(states, rows, points, min_users)

    tiles = np.flatnonzero(np.diff(newcomers[bounds]) >= min_users)
    values = np.array(list(progress.map(heights_in, tiles.tolist())), "float64").ravel()
    cells = (corner[bounds[tiles], None] + within).ravel()
    found = cells[values > 0]
    if not found.size:
        raise WaypostError(
            f"No place was visited by {min_users} people, which the privacy floor asks for. "
            "Use more people's posts or more smoothing, or lower the floor for private use."
        )
    order = np.argsort(found)
    return Density(grid, found[order], values[values > 0][order] / states.people)


def _capped_sum(states: States, rows: Ints, points: Floats, min_users: int) -> Floats:
    """At each of a tile's points. The states of one person are together in `rows`."""
    person = run_starts(states.person[rows]).cumsum() - 1
    weights = states.table["occupancy"].to_numpy()[rows] * states.peaks[rows]
    by_person = csr_array((weights.astype("float32"), (person, np.arange(len(rows)))))
    # Measured from within the tile, single precision is enough, and twice as fast.
    origin, whiteners = points[0], states.whiteners[rows]
    offsets = whiteners @ (origin - states.centres[rows])[..., None]
    affine = np.concatenate([whiteners, offsets], -1).astype("float32").swapaxes(0, 1)
    lifted = np.vstack([(points - origin).T, np.ones(len(points))]).astype("float32")
    sums = np.empty(len(points))
    for part in slices(len(points), max(_VALUES // len(rows), _FEWEST_POINTS)):
        heed_cancel()
        each = np.ascontiguousarray((by_person @ bell(affine @ lifted[:, part])).T)
        cap = np.partition(each, -min_users)[:, -min_users, None]
        sums[part] = np.minimum(each, cap).sum(axis=1)
    return sums


def _tiles_reached(states: States, rows: Ints, grid: Grid) -> tuple[Ints, Ints]:
    """(a tile's north-west cell, a state) for each tile that a state may reach."""
    down, across = grid.rows // _TILE, grid.columns // _TILE
    lon, lat, reach = states.lon[rows], states.lat[rows], states.reach_km[rows] / _KM_PER_DEGREE
    narrowing = np.cos(np.radians(np.minimum(np.abs(lat) + reach, 90)))
    sideways = np.minimum(reach / narrowing, 180)
    top, bottom = (
        np.clip((90 - edge) * down // 180, 0, down - 1).astype("int64")
        for edge in (lat + reach, lat - reach)
    )
    left, right = (
        ((edge + 180) * across // 360).astype("int64") for edge in (lon - sideways, lon + sideways)
    )
    heights, widths = bottom - top + 1, np.minimum(right - left + 1, across)
    if (heights * widths).sum() > MAX_TILE_VISITS:
        raise WaypostError(
            f"A smoothing of {states.smoothing_km:g} km needs too fine a grid for "
            f"{len(rows):,} states of this size. Raise it."
        )
    which, row = spans(top, heights)
    strip, column = spans(left[which], widths[which])
    return _TILE * (row[strip] * grid.columns + column % across), rows[which[strip]]
