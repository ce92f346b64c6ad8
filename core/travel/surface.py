"""The density as a raster and as contours."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from contourpy import contour_generator
from scipy import ndimage

from ..posts import Floats
from ..progress import SILENT, Progress
from ..texts import significant
from .density import Density, Grid
from .settings import MAP_DECADES

MAX_PIXELS = 32_000_000


@dataclass(frozen=True)
class Raster:
    """`values` has its first row in the north, and a border of zeros."""

    values: Floats
    grid: Grid
    top: int
    left: int
    step: int
    """Cells of the grid along one pixel."""

    def position(self, row: Floats, column: Floats) -> tuple[Floats, Floats]:
        """Longitude and latitude; whole numbers are the pixels' centres."""
        return self.grid.position(
            self.top + (row + 0.5) * self.step - 0.5, self.left + (column + 0.5) * self.step - 0.5
        )

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north."""
        height, width = self.values.shape
        lon, lat = self.position(np.array([height, 0]) - 0.5, np.array([0, width]) - 0.5)
        return lon[0], lat[0], lon[1], lat[1]


def rasterise(density: Density, progress: Progress = SILENT) -> Raster:
    row, column = np.divmod(density.cells, density.grid.columns)
    area = (np.ptp(row) + 1.0) * (np.ptp(column) + 1.0)
    step = math.ceil(math.sqrt(area / MAX_PIXELS))
    if step > 1:
        progress.warn(
            f"The density spans so much of the world that its raster and contours are {step} times "
            "coarser than the grid of the peaks. For more detail, select the states of one region."
        )
    top, left = int(row.min()) - step, int(column.min()) - step
    row, column = (row - top) // step, (column - left) // step
    values = np.zeros((row.max() + 2, column.max() + 2), "float32")
    np.add.at(values, (row, column), density.values / step**2)
    return Raster(values, density.grid, top, left, step)


def contours(raster: Raster, progress: Progress = SILENT) -> pd.DataFrame:
    """Closed lines at 1 and 3 times each power of ten."""
    highest = float(raster.values.max())
    powers = 10.0 ** (math.floor(math.log10(highest)) - np.arange(MAP_DECADES, -1, -1))
    levels = np.array([significant(level, 1) for level in np.outer(powers, [1, 3]).ravel()])
    levels = levels[(levels >= highest / 10**MAP_DECADES) & (levels < highest)]
    # Tracing each island apart spares the empty pixels, which are most of a wide map.
    islands, _ = ndimage.label(raster.values > 0, np.ones((3, 3)))
    found = []
    for number, box in progress.each(list(enumerate(ndimage.find_objects(islands), 1))):
        island = np.pad(np.where(islands[box] == number, raster.values[box], 0), 1)
        tracer = contour_generator(z=np.log(np.maximum(island, levels[0] / 100)))
        for level in levels[levels < island.max()]:
            for line in tracer.lines(math.log(level)):
                column, row = (np.asarray(line) + (box[1].start - 1, box[0].start - 1)).T
                found.append((level, shapely.linestrings(*raster.position(row, column))))
    return pd.DataFrame(found, columns=["density", "geometry"])
