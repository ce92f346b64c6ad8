"""Predicts, after each post, where its author will be in each other time slot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..areas.model import AreaModel
from ..errors import WaypostError
from ..flows.model import FlowModel
from ..geo import from_cartesian
from ..posts import TEXT, Floats, Ints, require_posts, take
from ..progress import SILENT, Progress
from .personal import outlook
from .rules import Scene
from .settings import Method, PredictSettings
from .weights import STEP, Weights

RANKED = 3
AREA_FIELDS = (
    ("area_id", "label", "prob"),
    ("area_id_2", "label_2", "prob_2"),
    ("area_id_3", "label_3", "prob_3"),
)


@dataclass(frozen=True)
class Answers:
    offsets: Floats
    """(q, 3) metres from the present post."""
    radii: Floats
    areas: Ints
    """(q, RANKED) rows of the areas' table, likeliest first; -1 where there is none."""
    odds: Floats

    @classmethod
    def blank(cls, count: int) -> "Answers":
        ranks = (count, RANKED)
        nothing = np.full(ranks, np.nan)
        return cls(np.zeros((count, 3)), np.full(count, np.nan), np.full(ranks, -1), nothing)

    def rank(self, block: Ints, areas: Ints, odds: Floats) -> None:
        """Fill in those questions' areas, from (questions, areas) odds."""
        best = np.argsort(-odds, axis=1, kind="stable")[:, :RANKED]
        chances = np.take_along_axis(odds, best, 1)
        self.areas[block, : best.shape[1]] = np.where(np.isnan(chances), -1, areas[best])
        self.odds[block, : best.shape[1]] = chances


def predict(
    posts: pd.DataFrame,
    areas: AreaModel,
    flows: FlowModel,
    mixtures: Floats | None,
    weights: pd.DataFrame | None = None,
    settings: PredictSettings = PredictSettings(),
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A point for each post (or each person's latest) and each slot but the post's own."""
    require_posts(posts)
    learned = _read_weights(weights, areas, progress)
    scene = Scene(posts, areas, flows, mixtures)
    return predictions_in(scene, posts, learned, settings, progress.part(0.05, 1))


def predictions_in(
    scene: Scene,
    posts: pd.DataFrame,
    learned: Weights,
    settings: PredictSettings,
    progress: Progress,
) -> pd.DataFrame:
    """As `predict`, for the scene of these posts."""
    areas, timeline, slots = scene.areas, scene.timeline, len(scene.areas.slots)
    asked = timeline.latest() if settings.latest_only else np.arange(len(posts))
    ahead = np.arange(1, max(slots, 2))
    rows = asked.repeat(len(ahead))
    to_slots = ((timeline.slot[asked, None] - 1 + ahead) % slots + 1).ravel()
    answers = answer(scene, rows, to_slots, settings.method, learned, progress)

    titles = pd.array([areas.slots.title(slot + 1) for slot in range(slots)], dtype=TEXT)
    spans = areas.slots.spans(to_slots)
    lon, lat = from_cartesian(timeline.points[rows] + answers.offsets)
    progress.log(f"Made {len(rows):,} predictions from {len(asked):,} posts.")
    origins = take(posts.filter(["post_id", "user_id", "platform", "time"]), timeline.order[rows])
    return origins.assign(
        from_slot=timeline.slot[rows].astype("int32"),
        to_slot=to_slots.astype("int32"),
        to_name=titles.take(to_slots - 1),
        **_area_fields(answers, areas),
        radius_m=answers.radii.round(),
        distance_m=np.linalg.norm(answers.offsets, axis=1).round(),
        earlier_posts=timeline.earlier[rows].astype("int32"),
        from_hour=spans[:, 0],
        to_hour=spans[:, 1],
        lon=lon.round(6),
        lat=lat.round(6),
    )


def answer(
    scene: Scene, rows: Ints, to_slots: Ints, method: Method, weights: Weights, progress: Progress
) -> Answers:
    answers = Answers.blank(len(rows))

    def fill(questions: tuple[Ints, int]) -> None:
        block, slot = questions
        seen = outlook(scene, rows[block], slot, method, weights)
        answers.offsets[block] = seen.points
        answers.radii[block] = seen.spread.radii(seen.points, weights.levels[method])
        answers.rank(block, scene.areas_of(slot), seen.odds)

    list(progress.map(fill, scene.blocks(rows, to_slots)))
    return answers


def _read_weights(table: pd.DataFrame | None, areas: AreaModel, progress: Progress) -> Weights:
    if table is None:
        progress.log(
            f"No WEIGHTS were given, so the general weights are used. '{STEP}' adapts them, and "
            "the radius, to your posts."
        )
        return Weights.general()
    weights = Weights.from_frame(table)
    if weights.areas_run not in ("", areas.run):
        raise WaypostError(
            f"WEIGHTS and AREAS come from different runs. Run '{STEP}' with these areas, or leave "
            "WEIGHTS empty."
        )
    return weights


def _area_fields(answers: Answers, areas: AreaModel) -> dict[str, object]:
    labels = areas.table["label"].astype(TEXT).array
    columns: dict[str, object] = {}
    for rank, (area_id, label, prob) in enumerate(AREA_FIELDS):
        rows = answers.areas[:, rank]
        columns[area_id] = pd.arrays.IntegerArray(areas.ids[rows].astype("int32"), rows < 0)
        columns[label] = labels.take(rows, allow_fill=True)
        columns[prob] = answers.odds[:, rank].round(3)
    return columns
