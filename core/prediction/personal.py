"""The personal method: the network shares the odds among own places and the flows' areas."""

import numpy as np

from ..errors import WaypostError
from ..posts import Bools, Floats, Ints
from .candidates import Candidates, find_candidates
from .rules import Outlook, Scene, fuzzy_outlook
from .settings import Method
from .spread import Spread, kernel_densities, squared_distances
from .weights import STEP, Weights

SCALES_M = np.array([60.0, 400.0, 2500.0, 25_000.0])
"""At the place itself, in its streets, in its district, or anywhere in the region."""

_POWER = 0.85
"""Errors count by this power: a little under 1 favours a real place over a point between two."""

_REFINEMENTS = 3

_POINTS_SAY = 0.2
"""The share of the odds kept for the point's own area; fuzzy memberships alone are too timid."""


def outlook(scene: Scene, rows: Ints, to_slot: int, method: Method, weights: Weights) -> Outlook:
    """What either method expects of the coming `to_slot`, after each of those posts."""
    if method is Method.FUZZY_RULES:
        return fuzzy_outlook(scene, rows, to_slot)
    candidates = find_candidates(scene, rows, to_slot)
    if candidates.names != weights.inputs:
        raise WaypostError(f"WEIGHTS come from another version of Waypost. Run '{STEP}' again.")
    shares = weights.network.shares(candidates.features, candidates.known)
    spread = Spread(candidates.offsets, SCALES_M, shares)
    points = best_points(spread, candidates.known)
    around = scene.areas_at(rows, points, to_slot)[:, None]
    odds = (1 - _POINTS_SAY) * _area_odds(scene, rows, to_slot, candidates, shares)
    odds += _POINTS_SAY * (around == scene.areas_of(to_slot))
    # Someone expected far from every area is in none of them, however they rank.
    return Outlook(points, spread, np.where(around < 0, np.nan, odds))


def best_points(spread: Spread, known: Bools) -> Floats:
    """The centre with the least expected error, then moved downhill by Weiszfeld's steps."""
    centres, shares, blur = spread.centres, spread.shares, spread.scales**2
    # Single precision is enough to choose a start, and its exp and log are several times faster.
    squares = squared_distances(centres, centres).astype("float32")
    by_scale = np.ascontiguousarray(np.moveaxis(shares, -1, 0), "float32")
    costs = sum(
        np.einsum("qab,qb->qa", np.exp(np.log(squares + width) * (_POWER / 2)), share)
        for share, width in zip(by_scale, blur.tolist(), strict=True)
    )
    points = centres[np.arange(len(centres)), np.where(known, costs, np.inf).argmin(1)]
    for _ in range(_REFINEMENTS):
        slopes = (spread.squares_from(points) + blur) ** (_POWER / 2 - 1)
        pull = np.einsum("qks,qks->qk", shares, slopes)
        points = np.einsum("qk,qkx->qx", pull, centres) / pull.sum(1, keepdims=True)
    return points


def _area_odds(
    scene: Scene, rows: Ints, to_slot: int, candidates: Candidates, shares: Floats
) -> Floats:
    """Narrow kernels count for the areas that they lie in, wide ones for those around them."""
    areas, (questions, places) = scene.areas_of(to_slot), candidates.last_visits.shape
    if not len(areas):
        return candidates.odds
    narrow, district, anywhere = shares[..., :2].sum(-1), shares[..., 2], shares[..., 3].sum(1)
    inside = scene.memberships_around(candidates.last_visits.ravel(), to_slot)
    odds = np.einsum("qp,qpa->qa", narrow[:, :places], inside.reshape(questions, places, -1))
    odds[np.arange(questions)[:, None], candidates.likeliest] += narrow[:, places:]

    centres, sizes = scene.centres[areas] - scene.timeline.points[rows, None], scene.sizes[areas]
    squares = squared_distances(candidates.offsets, centres)
    around = kernel_densities(squares, np.hypot(SCALES_M[2], sizes)) * sizes
    odds += np.einsum("qk,qka->qa", district / around.sum(-1), around)
    return odds + anywhere[:, None] * candidates.odds
