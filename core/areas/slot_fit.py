"""Fits the areas of one time slot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..geo import box_codes
from ..groups import combine, count_distinct
from ..posts import Bools, Floats, Ints
from ..progress import Progress
from .choosing import Search, choose_fuzziness, part_activities
from .gustafson_kessel import MOMENTS, Clusters, Fit, Metric, fit_clusters, point_features
from .partitions import Cells, sum_by, weighted_quantile
from .settings import AreaSettings, CountRule

_VOTE_CELL_M, _VOTES_IN_A_CELL = 500, 3
_FAR_M, _FAR_TIMES_THE_BULK = 50_000, 5
_MOST_POSTS_TO_FIT = 15_000
_FEW_POSTS, _RESTARTS = 200, 8
_LEAST_TOPIC_SCALE = 0.1
_SCATTER_LEFT = {CountRule.SHAPE: 0.9, CountRule.PAPER: 0.5}


@dataclass(frozen=True)
class SlotPosts:
    xy: Floats
    mixtures: Floats | None
    person: Ints
    membership: Floats
    """Of the slot; above 0."""


@dataclass(frozen=True)
class SlotFit:
    fit: Fit
    search: Search

    def curve(self) -> pd.DataFrame:
        return self.search.curve(self.fit.clusters.metric)


def fit_slot(posts: SlotPosts, settings: AreaSettings, progress: Progress) -> SlotFit:
    rng = np.random.default_rng(settings.seed)
    weights = posts.membership * _votes(posts)
    rows = np.flatnonzero(_in_company(posts, weights, settings.min_users))
    weights, xy = weights[rows], posts.xy[rows]
    core = posts.membership[rows] >= min(0.5, float(posts.membership[rows].max()))
    cells = Cells.gather(point_features(xy[core]), weights[core], settings.min_radius_m)
    search = Search(cells, settings, progress)

    # Starts come from the posts that are mainly in this slot; the fit sees its fringes too.
    def sample(among: Ints) -> tuple[Ints, Floats, Floats]:
        chosen = np.sort(rng.permutation(len(among))[:_MOST_POSTS_TO_FIT])
        picked = among[chosen]
        mixtures = None if posts.mixtures is None else posts.mixtures[rows[picked]]
        return chosen, point_features(xy[picked], mixtures), weights[picked]

    chosen, features, votes = sample(np.flatnonzero(core))
    labels = _starting_labels(search, cells.of_post[chosen], features, votes)
    if not settings.clusters:
        people = count_distinct(labels, posts.person[rows][core][chosen])
        shared = people[labels] >= min(settings.min_users, int(people.max()))
        labels, features, votes = labels[shared], features[:, shared], votes[shared]
    start = _start(np.unique(labels, return_inverse=True)[1], features, votes, settings)
    _, features, votes = sample(np.arange(len(rows)))
    fits = [
        fit_clusters(trial, features, votes, progress=progress)
        for trial in (start, *_random_starts(start, features, votes, rng))
    ]
    return SlotFit(min(fits, key=lambda fit: fit.objective), search)


def _votes(posts: SlotPosts) -> Floats:
    """A person has only a few votes in any one spot, so nobody's home makes an area."""
    spot = combine(posts.person, box_codes(posts.xy, _VOTE_CELL_M))
    return np.minimum(1, _VOTES_IN_A_CELL / np.bincount(spot)[spot])


def _in_company(posts: SlotPosts, weights: Floats, min_users: int) -> Bools:
    """False for strays, which would drag an area away: far from the bulk, or from other people."""
    radius = np.hypot(*(posts.xy - np.median(posts.xy, axis=0)).T)
    bulk = weighted_quantile(radius, weights, 0.9)
    near = radius <= max(_FAR_M, _FAR_TIMES_THE_BULK * bulk)
    size = max(2000, bulk / 3)
    accompanied = np.zeros(len(radius), bool)
    for offset in ((0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5)):
        cell = box_codes(posts.xy + size * np.array(offset), size)
        # A far town with many people in it is no stray.
        large = np.bincount(cell, weights)[cell] >= 0.02 * weights.sum()
        accompanied |= (count_distinct(cell, posts.person)[cell] >= min_users) & (near | large)
    return accompanied if accompanied.any() else near


def _starting_labels(search: Search, cell: Ints, features: Floats, weights: Floats) -> Ints:
    settings, blobs = search.settings, search.blobs
    count = settings.clusters
    if not settings.clusters and settings.count_rule is CountRule.PAPER:
        curve = search.curve(_metric(settings, settings.fuzziness or 1.5))
        count = int(curve["clusters"][curve["validity"].idxmin()])
    if blobs is not None:
        for labels in (part_activities(blobs[cell], features, weights), blobs[cell]):
            if not count or labels.max() + 1 == count:
                return labels
    if count:
        return search.partition(count)[cell]
    return part_activities(search.partition(search.count_by_knee())[cell], features, weights)


def _metric(settings: AreaSettings, fuzziness: float) -> Metric:
    return Metric(
        fuzziness,
        settings.alpha,
        max_elongation=settings.max_elongation,
        min_radius=settings.min_radius_m,
    )


def _start(labels: Ints, features: Floats, weights: Floats, settings: AreaSettings) -> Clusters:
    """The clusters of a hard partition, each term scaled by its typical value within them."""
    metric = _metric(settings, settings.fuzziness)
    start = Clusters.from_moments(sum_by(labels, features.T, weights), metric)
    space = (start.space_terms()[labels] * features[:MOMENTS].T).sum(axis=1)
    typical = weighted_quantile(space, weights, 0.5)
    start = start.with_metric(space_scale=max(typical, settings.min_radius_m**2))
    if len(features) > MOMENTS:
        topic = (start.topic_terms()[labels] * features[MOMENTS:].T).sum(axis=1)
        typical = weighted_quantile(topic, weights * features[MOMENTS], 0.5)
        start = start.with_metric(topic_scale=max(typical, _LEAST_TOPIC_SCALE))
    if settings.fuzziness:
        return start
    scatter_left = _SCATTER_LEFT[settings.count_rule]
    return start.with_metric(fuzziness=choose_fuzziness(start, features, weights, scatter_left))


def _random_starts(
    start: Clusters, features: Floats, weights: Floats, rng: np.random.Generator
) -> list[Clusters]:
    """A handful of posts is too few for the search to see shapes in, and cheap to fit again."""
    if features.shape[1] > _FEW_POSTS or len(features) > MOMENTS:
        return []
    memberships = rng.random((_RESTARTS, len(start), len(weights))) ** 4
    return [Clusters.from_moments(u * weights @ features.T, start.metric) for u in memberships]
