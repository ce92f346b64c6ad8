"""Gustafson-Kessel clustering over location and, optionally, topics.

A squared distance is linear in a point's features (x², xy, y², x, y, 1, has topics, topics...),
and so are a cluster's moments. Both halves of an iteration are therefore one matrix product.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..posts import Floats
from ..progress import SILENT, Progress, slices

MOMENTS = 6
_BLOCK_CELLS = 60_000
_LEAST_DISTANCE = 1e-12


def point_features(xy: Floats, mixtures: Floats | None = None) -> Floats:
    """(features, n), from (n, 2) positions and (n, topics) mixtures that may be all zero."""
    x, y = xy.T
    rows = [np.stack([x * x, x * y, y * y, x, y, np.ones(len(x))])]
    if mixtures is not None:
        lengths = np.linalg.norm(mixtures, axis=1)
        rows += [(lengths > 0)[None], mixtures.T / np.maximum(lengths, 1e-30)]
    return np.concatenate(rows)


def centres_and_covariances(moments: Floats) -> tuple[Floats, Floats]:
    """From (..., features) weighted sums of point features."""
    means = moments[..., :5] / np.maximum(moments[..., 5:6], 1e-300)
    centres = means[..., 3:5]
    second = means[..., [0, 1, 1, 2]].reshape(*means.shape[:-1], 2, 2)
    return centres, second - centres[..., :, None] * centres[..., None, :]


@dataclass(frozen=True)
class Metric:
    """What the distance is made of, and the limits on a cluster's shape."""

    fuzziness: float = 2.0
    alpha: float = 1.0
    space_scale: float = 1.0
    topic_scale: float = 1.0
    max_elongation: float = 1e3
    min_radius: float = 1e-6


@dataclass(frozen=True)
class Clusters:
    centres: Floats
    """(c, 2)"""
    covariances: Floats
    """(c, 2, 2)"""
    prototypes: Floats
    """(c, topics) unit vectors; no columns without topics."""
    metric: Metric

    @classmethod
    def from_moments(cls, moments: Floats, metric: Metric) -> "Clusters":
        centres, covariances = centres_and_covariances(moments)
        variances, axes = np.linalg.eigh(covariances)
        variances = np.maximum(variances, metric.min_radius**2)
        variances[:, 0] = np.maximum(variances[:, 0], variances[:, 1] / metric.max_elongation**2)
        topics = moments[:, MOMENTS + 1 :]
        lengths = np.linalg.norm(topics, axis=1, keepdims=True)
        limited = (axes * variances[:, None]) @ axes.transpose(0, 2, 1)
        return cls(centres, limited, topics / np.maximum(lengths, 1e-300), metric)

    def __len__(self) -> int:
        return len(self.centres)

    def with_metric(self, **changes: float) -> "Clusters":
        return replace(self, metric=replace(self.metric, **changes))

    def space_terms(self) -> Floats:
        """(c, 6): times point features, (x - v)' A (x - v), with A = sqrt(det F) inv(F)."""
        f = self.covariances
        a, b, d = np.array([f[:, 1, 1], -f[:, 0, 1], f[:, 0, 0]]) / np.sqrt(np.linalg.det(f))
        x, y = self.centres.T
        ax, ay = a * x + b * y, b * x + d * y
        return np.column_stack([a, 2 * b, d, -2 * ax, -2 * ay, x * ax + y * ay])

    def topic_terms(self) -> Floats:
        """Times the topic features, 1 - cos(topics, prototype); 0 for a post with no topics."""
        return np.column_stack([np.ones(len(self)), -self.prototypes])

    def terms(self) -> Floats:
        """(c, features): times point features, the squared distances."""
        if self.prototypes.shape[1] == 0:
            return self.space_terms() / self.metric.space_scale
        space = self.space_terms() * self.metric.alpha / self.metric.space_scale
        topic = self.topic_terms() * (1 - self.metric.alpha) / self.metric.topic_scale
        return np.hstack([space, topic])

    def memberships(self, features: Floats) -> Floats:
        """(c, n), adding up to 1 for each point."""
        terms = self.terms()
        result = np.empty((len(self), features.shape[1]), "float32")
        for block in _blocks(features, len(self)):
            closeness, _, _ = _closeness(terms, features[:, block], self.metric.fuzziness)
            np.divide(closeness, closeness.sum(axis=0), out=result[:, block])
        return result


@dataclass(frozen=True)
class Fit:
    clusters: Clusters
    objective: float
    iterations: int
    converged: bool


def _blocks(features: Floats, clusters: int) -> list[slice]:
    return slices(features.shape[1], max(256, _BLOCK_CELLS // clusters))


def _closeness(terms: Floats, features: Floats, m: float) -> tuple[Floats, Floats, Floats]:
    """Unnormalised memberships, nearest distance over each distance, and the nearest distance."""
    # The product needs double precision, as its terms cancel; what follows does not.
    ratios = (terms @ features).astype("float32")
    np.maximum(ratios, _LEAST_DISTANCE, out=ratios)
    nearest = ratios.min(axis=0)
    np.divide(nearest, ratios, out=ratios)
    if m == 2:
        return ratios, ratios, nearest
    closeness = np.log(ratios)
    closeness *= 1 / (m - 1)
    # Denormal numbers are a hundred times slower, and count for nothing.
    np.maximum(closeness, -40, out=closeness)
    return np.exp(closeness, out=closeness), ratios, nearest


def weighted_moments(clusters: Clusters, features: Floats, weights: Floats) -> tuple[Floats, float]:
    """One pass: the (c, features) sums weighted by membership to the power m, and the objective."""
    terms, m = clusters.terms(), clusters.metric.fuzziness
    moments, objective = np.zeros_like(terms), 0.0
    for block in _blocks(features, len(clusters)):
        closeness, ratios, nearest = _closeness(terms, features[:, block], m)
        total = closeness.sum(axis=0)
        scale = weights[block] * total**-m
        objective += float(scale @ (nearest * total))
        closeness *= ratios
        moments += (closeness * scale) @ features[:, block].T
    return moments, objective


def fit_clusters(
    start: Clusters,
    features: Floats,
    weights: Floats,
    *,
    tolerance: float = 1e-4,
    max_iterations: int = 100,
    progress: Progress = SILENT,
) -> Fit:
    """Iterate until the objective changes by less than `tolerance` of itself."""
    clusters, previous = start, np.inf
    for iteration in range(1, max_iterations + 1):
        progress.check()
        moments, objective = weighted_moments(clusters, features, weights)
        clusters = Clusters.from_moments(moments, start.metric)
        if abs(previous - objective) <= tolerance * objective:
            return Fit(clusters, objective, iteration, True)
        previous = objective
    return Fit(clusters, objective, max_iterations, False)
