"""A GHSOM's units: their posts, weights, colours and outlines."""

from collections import defaultdict

import numpy as np
import pandas as pd
import shapely

from ..geo import METRES_PER_DEGREE, Shapes, unwrap
from ..posts import TEXT, Floats, Ints, coordinates
from ..progress import heed_cancel
from .fields import people_of
from .paths import depth_of, lineage, parent_of
from .space import Space

_MARGIN_M = 40.0
_PLAIN_NAMES = {"tfidf_sum": "score", "tfidf_max": "best word's score"}
_COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)
_MARKED = 0.5
"""Standard deviations from the mean at which a field is called high or low."""


def members_of(paths: pd.Series) -> dict[str, Ints]:
    """The rows under every unit, parents before their children."""
    parts = defaultdict(list)
    for leaf, rows in paths.groupby(paths).indices.items():
        for unit in lineage(leaf):
            parts[unit].append(rows)
    return {unit: np.sort(np.concatenate(parts[unit])) for unit in sorted(parts)}


def describe_units(posts: pd.DataFrame, space: Space, members: dict[str, Ints]) -> pd.DataFrame:
    """A row for every unit, however few its people. Its weights are its posts' means."""
    groups = list(members.values())
    parents = [parent_of(unit) for unit in members]
    weights = np.array([space.vectors[rows].mean(axis=0) for rows in groups])
    people = people_of(posts)
    units = pd.DataFrame(
        {
            "unit": pd.array(list(members), dtype=TEXT),
            "label": pd.array([_label(list(space.values), row) for row in weights], dtype=TEXT),
            "parent": pd.array(parents, dtype=TEXT),
            "depth": [depth_of(unit) for unit in members],
            "leaf": ~pd.Index(members).isin(parents),
            "posts": [len(rows) for rows in groups],
        }
    )
    if people is not None:
        units["users"] = [len(pd.unique(people[rows])) for rows in groups]
    for name, values in space.values.items():
        units[f"mean_{name}"] = [_mean(values[rows]) for rows in groups]
    units["error"] = [
        np.linalg.norm(space.vectors[rows] - weight, axis=1).mean()
        for rows, weight in zip(groups, weights, strict=True)
    ]
    units["colour"] = pd.array(space.colours(weights), dtype=TEXT)
    return units


def outline_units(posts: pd.DataFrame, members: dict[str, Ints]) -> dict[str, Floats | Shapes]:
    """Each unit's centre, and its convex hull with a margin, so that it always has an area."""
    lon, lat = coordinates(posts) if "lon" in posts else np.full((2, len(posts)), np.nan)
    located = np.isfinite(lon + lat)
    centres = np.full((len(members), 2), np.nan)
    hulls = np.full(len(members), None, object)
    for index, rows in enumerate(members.values()):
        heed_cancel()
        if len(rows := rows[located[rows]]):
            points = np.column_stack([unwrap(lon[rows], lon[rows[0]]), lat[rows]])
            centres[index] = points.mean(axis=0)
            hulls[index] = _hull(points)
    return {"centre_lon": unwrap(centres[:, 0], 0), "centre_lat": centres[:, 1], "geometry": hulls}


def _hull(points: Floats) -> shapely.Polygon:
    scale = METRES_PER_DEGREE * np.array([max(np.cos(np.radians(points[0, 1])), 0.01), 1])
    # A line through the points is far quicker to make than the points themselves.
    hull = shapely.linestrings(np.vstack([points, points[:1]]) * scale).convex_hull
    return shapely.transform(hull.buffer(_MARGIN_M, quad_segs=4), lambda xy: xy / scale)


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _label(fields: list[str], weight: Floats) -> str:
    strongest = np.argsort(-np.abs(weight[: len(fields)]), kind="stable")[:3]
    marked = [
        f"{'high' if weight[index] > 0 else 'low'} {_PLAIN_NAMES.get(fields[index], fields[index])}"
        for index in sorted(strongest)
        if abs(weight[index]) >= _MARKED
    ]
    east, north = weight[len(fields) :] if len(weight) > len(fields) else (0, 0)
    if np.hypot(east, north) >= _MARKED:
        marked.append(_COMPASS[round(np.arctan2(east, north) * 4 / np.pi)])
    return ", ".join(marked) or "near the average"
