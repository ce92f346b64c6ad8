"""The ellipses of states and the lines of moves."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..geo import Shapes, ellipse_outlines, heading_m, lines, polygons, shift
from ..posts import Floats
from ..progress import SILENT, Progress
from .states import ellipse_axes, move_ends

SIGMAS = 2.0
_LARGEST_KM = 1500.0
"""A wider deviation, which only stray posts can give, would wrap its ellipse round the globe."""
_CORNERS, _LINE_VERTICES = 32, 25
_STRAIGHT_M = 20_000
"""A geodesic up to this long is drawn as a straight line."""
_BLOCK = 2_000


def with_ellipses(states: pd.DataFrame, progress: Progress = SILENT) -> pd.DataFrame:
    deviations, directions = ellipse_axes(states)
    scaled = 1000 * np.minimum(deviations, _LARGEST_KM)[..., None] * directions
    covariances = scaled.transpose(0, 2, 1) @ scaled
    lon, lat = (states[[name]].to_numpy() for name in ("centre_lon", "centre_lat"))

    def ellipses(rows: slice) -> Shapes:
        outlines = ellipse_outlines(covariances[rows], SIGMAS, _CORNERS)
        return polygons(*shift(lon[rows], lat[rows], outlines))

    return with_geometry(states, ellipses, progress)


def with_arrows(
    moves: pd.DataFrame, states: pd.DataFrame, progress: Progress = SILENT
) -> pd.DataFrame:
    centres = states[["centre_lon", "centre_lat"]].to_numpy()
    ends = np.hstack([centres[rows] for rows in move_ends(states, moves)])
    return with_geometry(moves, lambda rows: geodesics(*ends[rows].T), progress)


def geodesics(lon1: Floats, lat1: Floats, lon2: Floats, lat2: Floats) -> Shapes:
    """The shortest lines between pairs of points."""
    shapes = lines(np.column_stack([lon1, lon2]), np.column_stack([lat1, lat2]))
    whole = heading_m(lon1, lat1, lon2, lat2)
    long = np.hypot(*whole.T) > _STRAIGHT_M
    steps = whole[long, None] * np.linspace(0, 1, _LINE_VERTICES)[:, None]
    shapes[long] = lines(*shift(lon1[long, None], lat1[long, None], steps))
    return shapes


def with_geometry(
    frame: pd.DataFrame, build: Callable[[slice], Shapes], progress: Progress
) -> pd.DataFrame:
    shapes = np.empty(len(frame), object)
    for rows in progress.blocks(len(frame), _BLOCK):
        shapes[rows] = build(rows)
    return frame.assign(geometry=shapes)
