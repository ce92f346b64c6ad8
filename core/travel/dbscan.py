"""Exact DBSCAN for many people at once, in memory that grows with the posts and not their pairs.

Space is cut into cubes so small that any two points of one cube are neighbours. A full cube holds
only core points, and clusters are joined cube to cube. Each person, or cube, is kept from the
others by a fourth coordinate, so that one k-d tree serves them all.
"""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.neighbors import KDTree as CountingTree

from ..geo import box_codes
from ..groups import combine, first_rows, spans
from ..links import linked_groups
from ..posts import Bools, Floats, Ints
from ..progress import SILENT, Progress

NOISE = -1
_APART = 1e8
"""Metres: more than any distance on Earth."""
_QUERIES = 5_000
_PROBES_PER_RADIUS = (2, 6, 18, 54)


def dbscan(
    points: Floats, person: Ints, radius: float, needed: Ints, progress: Progress = SILENT
) -> Ints:
    """A cluster for each of the (n, 3) points, or `NOISE`. No two people share a cluster.

    A core point has `needed` (n,) of its person's points, itself included, within `radius`.
    A border point joins its nearest core point.
    """
    side = radius / np.sqrt(3)
    corners = np.floor(points / side).astype("int64")
    cube = combine(person, *corners.T)
    located = _apart(points, person)
    is_core = np.bincount(cube)[cube] >= needed
    unsure = np.flatnonzero(~is_core)
    is_core[unsure] = _have_enough(located, person, unsure, radius, needed, progress)

    labels = np.full(len(points), NOISE)
    core, rest = np.flatnonzero(is_core), np.flatnonzero(~is_core)
    if core.size:
        core_cube = pd.factorize(cube[core])[0]
        cube_places = _apart(side * corners[core], person[core])
        clusters = _join_cubes(points[core], core_cube, cube_places, radius, progress)
        labels[core] = clusters[core_cube]
        core = core[np.isin(person[core], person[rest])]
        nearest = _nearest(located[core], located[rest], radius, progress)
        labels[rest] = np.append(labels[core], NOISE)[nearest]
    return labels


def _apart(points: Floats, group: Ints) -> Floats:
    return np.column_stack([points, group * _APART])


def _have_enough(
    located: Floats, person: Ints, rows: Ints, radius: float, needed: Ints, progress: Progress
) -> Bools:
    """Whether each of `rows` is a core point.

    Whoever stands within `slack` of a probe has at least the probe's neighbours within the radius
    less the slack, and at most those within the radius plus it. So most points need no count.
    """
    enough, unsure = np.zeros(len(located), bool), rows
    if not rows.size:
        return enough[rows]
    # Unlike scipy's, this tree counts a node that lies within the radius in one step.
    tree = CountingTree(located[np.isin(person, person[rows])])

    def reaches(probes: Ints, radii: Floats) -> Bools:
        counts = np.zeros(len(probes), "int64")
        for block in progress.part(0, 0).blocks(len(probes), _QUERIES):
            counts[block] = tree.query_radius(located[probes[block]], radii[block], count_only=True)
        return counts >= needed[probes]

    for side in radius / np.array(_PROBES_PER_RADIUS):
        cube = combine(person[unsure], box_codes(located[unsure, :3], side))
        crowded = np.bincount(cube)[cube] > 2
        members, group = unsure[crowded], pd.factorize(cube[crowded])[0]
        probes = members[first_rows(group)]
        slack = np.zeros(len(probes))
        np.maximum.at(
            slack, group, np.linalg.norm(located[members] - located[probes[group]], axis=1)
        )
        surely, maybe = reaches(probes, radius - slack), reaches(probes, radius + slack)
        enough[members] = surely[group]
        unsure = np.r_[unsure[~crowded], members[(maybe & ~surely)[group]]]
    # In order along one axis, successive queries find their nodes in the cache.
    unsure = unsure[np.lexsort((located[unsure, 0], person[unsure]))]
    enough[unsure] = reaches(unsure, np.full(len(unsure), radius))
    return enough[rows]


def _nearest(targets: Floats, queries: Floats, radius: float, progress: Progress) -> Ints:
    """For each query the row of the nearest target, or -1 if none is within the radius."""
    found = np.full(len(queries), -1)
    # A k-d tree cannot split repeated points, and would scan them all for every query.
    distinct = np.flatnonzero(~pd.DataFrame(targets).duplicated())
    tree, rows = KDTree(targets[distinct]), np.append(distinct, -1)
    for block in progress.part(0, 0).blocks(len(queries), _QUERIES):
        found[block] = rows[tree.query(queries[block], distance_upper_bound=radius)[1]]
    return found


def _join_cubes(
    points: Floats, cube: Ints, cube_places: Floats, radius: float, progress: Progress
) -> Ints:
    """The cluster of each cube: two are joined if a core point of each is within the radius."""
    order, sizes = np.argsort(cube, kind="stable"), np.bincount(cube)
    starts = sizes.cumsum() - sizes
    first = order[starts]
    pairs = KDTree(cube_places[first]).query_pairs(2 * radius, output_type="ndarray")
    joined: Bools = np.linalg.norm(np.subtract(*points[first[pairs.T]]), axis=1) <= radius
    clusters = linked_groups(pairs[joined], len(sizes))

    # Only the pairs that their first points left apart need a look at every point.
    open_pairs = np.flatnonzero(np.not_equal(*clusters[pairs.T]))
    ends = pairs[open_pairs]
    small, large = np.take_along_axis(ends, np.argsort(sizes[ends], axis=1), axis=1).T
    pair, places = spans(starts[small], sizes[small])
    searched = np.isin(cube, large)
    targets = _apart(points[searched], cube[searched])
    touch = _nearest(targets, _apart(points[order[places]], large[pair]), radius, progress) >= 0
    joined[open_pairs[pair[touch]]] = True
    return linked_groups(pairs[joined], len(sizes))
