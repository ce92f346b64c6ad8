"""From prepared posts to areas, flows and predictions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from ..areas.activity import activity_cells, hourly_rhythms
from ..areas.finding import AreaFit, find_areas
from ..cleaning.merging import merge_posts
from ..cleaning.pipeline import Cleaning, Stage, clean_posts
from ..errors import Cancelled, WaypostError
from ..flows.model import FlowModel
from ..flows.transitions import FlowFit, find_flows
from ..posts import TEXT, require_clock, require_posts
from ..prediction.evaluation import Evaluation, evaluate
from ..prediction.fitting import fit_weights
from ..prediction.predicting import predictions_in
from ..prediction.rules import Scene
from ..prediction.settings import PredictSettings
from ..prediction.weights import Weights
from ..progress import SILENT, Progress
from ..text.topics import TopicFit, find_topics
from .settings import AnalysisSettings

Cleaner = Callable[[pd.DataFrame, Progress], Cleaning]
_MERGING = "Merging"


@dataclass(frozen=True)
class Analysis:
    cleaning: Cleaning
    stages: list[Stage]
    removed: pd.DataFrame
    topics: TopicFit
    areas: AreaFit
    flows: FlowFit
    activity: pd.DataFrame
    rhythms: pd.DataFrame
    weights: pd.DataFrame
    predictions: pd.DataFrame
    evaluation: Evaluation | None


def _clean(posts: pd.DataFrame, progress: Progress) -> Cleaning:
    return clean_posts(posts, progress=progress)


def analyse_posts(
    posts: pd.DataFrame,
    settings: AnalysisSettings = AnalysisSettings(),
    progress: Progress = SILENT,
    *,
    unread: pd.DataFrame | None = None,
    clean: Cleaner = _clean,
) -> Analysis:
    """`unread` is what the reader removed, to be accounted for with the rest."""
    require_posts(posts)
    require_clock(posts)
    whole = progress.part(0, 0.65) if settings.evaluate else progress
    unread = pd.DataFrame() if unread is None else unread
    reading = Stage.after("Reading", posts, unread)
    cleaning = clean(posts, whole.part(0, 0.25))
    del posts
    if cleaning.kept.empty:
        reasons = cleaning.removed["reason"].value_counts().index[0]
        raise WaypostError(
            f"Cleaning removed every post, mostly as '{reasons}'. Run the steps of the group "
            "'Clean' one by one to see why, and to relax them."
        )
    merged, repeats = merge_posts(cleaning.kept, progress=whole.part(0.25, 0.3))
    topics = find_topics(merged, settings.topics, whole.part(0.3, 0.5))
    areas = find_areas(
        topics.posts, topics.model, topics.reading, settings.areas, whole.part(0.5, 0.7)
    )
    flows = find_flows(areas.posts, areas.model, settings.flows, whole.part(0.7, 0.75))

    weights, predictions = _predict(topics, areas, flows, settings, whole.part(0.75, 1))
    # Scoring fits everything again, which is when memory is shortest.
    topics, has_topics = replace(topics, reading=None), topics.model is not None
    pa.default_memory_pool().release_unused()
    evaluation = _evaluate(merged, has_topics, settings, progress.part(0.65, 1))

    stages = [reading, *cleaning.stages, Stage.after(_MERGING, merged, repeats)]
    removed = [
        cleaning.removed,
        repeats.assign(stage=_MERGING).astype({"merged_into": "Int64"}),
        unread.assign(stage="Reading"),
    ]
    return Analysis(
        cleaning,
        stages,
        pd.concat([part for part in removed if len(part)] or removed[:2], ignore_index=True).astype(
            {"stage": TEXT}
        ),
        topics,
        areas,
        flows,
        activity_cells(areas.posts, areas.model),
        hourly_rhythms(areas.posts, areas.model),
        weights,
        predictions,
        evaluation,
    )


def _predict(
    topics: TopicFit, areas: AreaFit, flows: FlowFit, settings: AnalysisSettings, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(weights, predictions)"""
    mixtures = topics.reading.mixtures if topics.reading else None
    flow_model = FlowModel.from_frame(flows.flows, areas.model)
    scene = Scene(areas.posts, areas.model, flow_model, mixtures)
    weights = fit_weights(scene, Weights.general(), settings.prediction, progress.part(0.15, 0.3))
    predicted = predictions_in(
        scene, areas.posts, weights, PredictSettings(), progress.part(0.3, 1)
    )
    return weights.to_frame(), predicted


def _evaluate(
    posts: pd.DataFrame, has_topics: bool, settings: AnalysisSettings, progress: Progress
) -> Evaluation | None:
    if not settings.evaluate:
        return None
    progress.log("Scoring the predictions: everything is fitted again, on the earlier posts only.")
    topics = settings.topics if has_topics else None
    try:
        return evaluate(
            posts, topics, settings.areas, settings.flows, settings.prediction, progress
        )
    except Cancelled:
        raise
    except WaypostError as error:
        progress.warn(f"The predictions were not scored. {error}")
        return None
