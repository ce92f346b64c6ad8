"""Learns the personal method's weights from real moves, and calibrates the radius."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..areas.model import AreaModel
from ..flows.model import FlowModel
from ..groups import turns
from ..network import BATCH, Lessons
from ..posts import Floats, Ints, require_posts
from ..progress import SILENT, Progress
from .candidates import LIKELIEST_AREAS, find_candidates
from .history import PLACES
from .personal import SCALES_M, outlook
from .rules import Scene
from .settings import COVERAGE, FitSettings, Method
from .spread import kernel_densities
from .timeline import Timeline
from .weights import Weights

FEWEST_MOVES = 300
_MOST_FROM_ONE_PERSON = 300
_PASSES, _RATE = 3, 0.002
_MOST_FOR_CALIBRATION = 4000


def fit_predictor(
    posts: pd.DataFrame,
    areas: AreaModel,
    flows: FlowModel,
    mixtures: Floats | None,
    settings: FitSettings = FitSettings(),
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """The WEIGHTS table: the general weights, adapted to these posts' moves if there are enough."""
    require_posts(posts)
    scene = Scene(posts, areas, flows, mixtures)
    return fit_weights(scene, Weights.general(), settings, progress).to_frame()


def fit_weights(scene: Scene, start: Weights, settings: FitSettings, progress: Progress) -> Weights:
    rng = np.random.default_rng(settings.seed)
    origins = sample_moves(scene.timeline, settings.max_moves, rng)
    people = len(np.unique(scene.timeline.person[origins]))
    if len(origins) < FEWEST_MOVES or people < settings.min_users:
        progress.log(
            f"The predictor keeps its general weights: learning needs {FEWEST_MOVES} moves between "
            f"slots by {settings.min_users} people, and there are {len(origins):,} by {people:,}."
        )
        return start
    lessons, _ = gather_lessons(scene, origins, progress.part(0, 0.5))
    steps = _PASSES * len(origins) // BATCH
    network = start.network.trained(lessons, steps, _RATE, rng, progress.part(0.5, 0.8))
    weights = replace(start, network=network, moves=len(origins), areas_run=scene.areas.run)
    progress.log(f"The predictor learned from {len(origins):,} moves by {people:,} people.")
    return calibrated(weights, [(scene, origins)], progress.part(0.8, 1))


def sample_moves(timeline: Timeline, most: int, rng: np.random.Generator) -> Ints:
    """Origins in random order, with no account giving so many that it would set the weights."""
    origins = rng.permutation(timeline.move_origins())
    turn = turns(timeline.person[origins])
    return origins[turn < _MOST_FROM_ONE_PERSON][:most]


def gather_lessons(
    scene: Scene, origins: Ints, progress: Progress = SILENT
) -> tuple[Lessons, tuple[str, ...]]:
    """The moves that start at `origins`, and the names of the network's inputs."""
    timeline, parts = scene.timeline, []
    for block, slot in progress.each(scene.blocks(origins, timeline.slot[origins + 1])):
        rows = origins[block]
        found = find_candidates(scene, rows, slot)
        squares = ((found.offsets - timeline.next_steps(rows)[:, None]) ** 2).sum(-1)
        densities = kernel_densities(squares[..., None], SCALES_M)
        part = Lessons(found.features.astype("float32"), found.known, densities.astype("float32"))
        parts.append(part)
    return Lessons.joined(parts, PLACES + LIKELIEST_AREAS), found.names


def calibrated(
    weights: Weights, moves: list[tuple[Scene, Ints]], progress: Progress = SILENT
) -> Weights:
    """With each method's level set so that its radius holds `COVERAGE` of these moves' ends."""
    needed: dict[Method, list[Floats]] = {method: [] for method in Method}
    for scene, shuffled in moves:
        origins = shuffled[:_MOST_FOR_CALIBRATION]
        for block, slot in progress.each(scene.blocks(origins, scene.timeline.slot[origins + 1])):
            for method in Method:
                seen = outlook(scene, origins[block], slot, method, weights)
                misses = seen.points - scene.timeline.next_steps(origins[block])
                errors = np.linalg.norm(misses, axis=1)
                needed[method].append(seen.spread.share_within(seen.points, errors))
    levels = {
        method: round(float(np.quantile(np.concatenate(shares), COVERAGE)), 4)
        for method, shares in needed.items()
    }
    return replace(weights, levels=levels)
