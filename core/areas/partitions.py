"""Hard partitions of a slot's posts, from which the count of areas and their start are chosen.

Posts are gathered into a few thousand small cells that keep their exact moments. That is fast at
any size, and leaves nothing to chance.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..geo import box_codes
from ..posts import Floats, Ints
from .gustafson_kessel import MOMENTS, centres_and_covariances

_MOST_CELLS = 2500
_LLOYD_ROUNDS = 8


def sum_by(labels: Ints, rows: Floats, weights: Floats | None = None) -> Floats:
    """(labels, columns) weighted sums of (n, columns) rows."""
    values = np.ones(len(labels)) if weights is None else weights
    shape = (int(labels.max()) + 1, len(labels))
    return sparse.csc_array((values, labels, np.arange(len(labels) + 1)), shape) @ rows


@dataclass(frozen=True)
class Cells:
    of_post: Ints
    moments: Floats
    """(cells, 6)"""
    min_radius: float
    observations: float
    """How many independent posts the weights amount to."""

    @classmethod
    def gather(cls, features: Floats, weights: Floats, min_radius: float) -> "Cells":
        size = min_radius / 2
        while True:
            of_post = box_codes(features[3:5].T, size)
            if (cells := of_post.max() + 1) <= _MOST_CELLS:
                break
            size *= max(1.3, (cells / _MOST_CELLS) ** 0.5)
        observations = float(weights.sum() ** 2 / (weights**2).sum())
        return cls(
            of_post, sum_by(of_post, features[:MOMENTS].T, weights), min_radius, observations
        )

    @property
    def weights(self) -> Floats:
        return self.moments[:, 5]

    @property
    def xy(self) -> Floats:
        return self.moments[:, 3:5] / self.moments[:, 5:6]

    def scatter(self, labels: Ints) -> float:
        """The mean squared distance from a post to its cluster's centre."""
        moments = sum_by(labels, self.moments)
        variances = np.trace(centres_and_covariances(moments)[1], axis1=1, axis2=2)
        return float(np.average(variances, weights=moments[:, 5])) + self.min_radius**2

    def median_distance(self, labels: Ints) -> float:
        centres = centres_and_covariances(sum_by(labels, self.moments))[0]
        return weighted_quantile(np.hypot(*(self.xy - centres[labels]).T), self.weights, 0.5)


def weighted_quantile(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(reached, share * reached[-1])]])


def one_more_cluster(cells: Cells, labels: Ints) -> Ints:
    """k-means labels with one cluster more: cut one in two, and let all settle."""
    xy, weights = cells.xy, cells.weights
    return _settle(xy, weights, _best_cut(xy, weights, labels, sum_by(labels, cells.moments)))


def _best_cut(xy: Floats, weights: Floats, labels: Ints, moments: Floats) -> Ints:
    """Cut the cluster, at the place along its main axis, that takes away the most scatter."""
    centres, f = centres_and_covariances(moments)
    angle = np.arctan2(2 * f[:, 0, 1], f[:, 0, 0] - f[:, 1, 1]) / 2
    offsets = xy - centres[labels]
    along = offsets[:, 0] * np.cos(angle)[labels] + offsets[:, 1] * np.sin(angle)[labels]
    order = np.lexsort((along, labels))
    owner, total = labels[order], moments[:, 5]
    below = np.cumsum(weights[order]) - (np.cumsum(total) - total)[owner]
    # Offsets add up to nothing within each cluster, so one running sum serves them all.
    pull = np.cumsum((weights * along)[order])
    gain = pull**2 * total[owner] / np.maximum(below * (total[owner] - below), 1e-12)
    gain[np.r_[owner[1:] != owner[:-1], True]] = -1
    place = int(gain.argmax())
    cut = labels.copy()
    cut[order[place + 1 :][owner[place + 1 :] == owner[place]]] = len(moments)
    return cut


def _settle(xy: Floats, weights: Floats, labels: Ints) -> Ints:
    count, points = labels.max() + 1, np.column_stack([xy, np.ones(len(xy))])
    for _ in range(_LLOYD_ROUNDS):
        x, y, total = (np.bincount(labels, weights * column) for column in points.T)
        x, y = x / total, y / total
        moved = (points @ np.array([-2 * x, -2 * y, x * x + y * y])).argmin(axis=1)
        if np.array_equal(moved, labels) or not np.bincount(moved, minlength=count).all():
            break
        labels = moved
    return labels
