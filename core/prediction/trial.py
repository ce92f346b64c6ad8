"""Fits everything on the earlier posts, and lets every method guess the later moves."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..areas.assigning import mixtures_for
from ..areas.finding import find_areas
from ..areas.settings import AreaSettings
from ..areas.slots import Slots
from ..errors import WaypostError
from ..flows.model import FlowModel
from ..flows.settings import FlowSettings
from ..flows.transitions import find_flows
from ..posts import Floats, Ints, require_posts, take, utc_seconds
from ..progress import SILENT, Progress
from ..text.settings import TopicSettings
from ..text.topics import find_topics
from .baselines import favourite_place, usual_successor
from .predicting import Answers, answer
from .rules import Scene
from .settings import EvaluationSettings, Method
from .timeline import Timeline
from .weights import Weights

PERSONAL, FUZZY_RULES = Method.PERSONAL.value, Method.FUZZY_RULES.value
STAY_PUT, FAVOURITE, MARKOV = "stay put", "favourite place", "Markov chain"
FEWEST_SCORED = 20


@dataclass(frozen=True)
class Trial:
    """Models fitted on the posts before `split`, and the later moves that they are to guess."""

    split: int
    """UTC seconds."""
    past: Scene
    whole: Scene
    origins: Ints
    """Rows of the whole timeline."""
    area: Ints
    """The area of each row of the whole timeline."""


def set_up_trial(
    posts: pd.DataFrame,
    topic_settings: TopicSettings | None,
    area_settings: AreaSettings,
    flow_settings: FlowSettings,
    settings: EvaluationSettings = EvaluationSettings(),
    progress: Progress = SILENT,
) -> Trial:
    require_posts(posts)
    seconds = utc_seconds(posts)
    split = int(np.percentile(seconds, settings.training_percent, method="higher"))
    origins = _moves_to_score(Timeline.of(posts, Slots.parse(area_settings.slots)), split, settings)
    progress.at(0.03)
    earlier = seconds < split
    past, topics, reading = take(posts, earlier), None, None
    progress.log(
        f"Fitting on the first {len(past):,} posts, to guess {len(origins):,} later moves."
    )
    # These fits are not the user's results, so what they have to say would only mislead.
    quiet = replace(progress, log=SILENT.log, warn=SILENT.warn)
    if topic_settings is not None:
        found = find_topics(past, topic_settings, quiet.part(0.05, 0.4))
        topics, reading = found.model, found.reading
    try:
        fit = find_areas(past, topics, reading, area_settings, quiet.part(0.4, 0.85))
    except WaypostError as error:
        progress.check()
        raise WaypostError(f"The earlier posts alone give nothing to score. {error}") from None
    flow_table = find_flows(fit.posts, fit.model, flow_settings, quiet.part(0.85, 0.9)).flows
    flows = FlowModel.from_frame(flow_table, fit.model)

    mixtures = None
    later = mixtures_for(take(posts, ~earlier), fit.model, topics, quiet.part(0.9, 0.93))
    if reading is not None and later is not None:
        mixtures = np.empty((len(posts), later.shape[1]), later.dtype)
        mixtures[earlier], mixtures[~earlier] = reading.mixtures, later
    whole = Scene(posts, fit.model, flows, mixtures)
    progress.at(0.96)
    before = Scene(past, fit.model, flows, reading.mixtures if reading else None)
    progress.at(0.98)
    return Trial(split, before, whole, origins, whole.own_areas())


def _moves_to_score(timeline: Timeline, split: int, settings: EvaluationSettings) -> Ints:
    origins = timeline.move_origins()
    origins = origins[timeline.seconds[origins] >= split]
    if len(origins) > settings.max_scored:
        rng = np.random.default_rng(settings.seed)
        origins = np.sort(rng.choice(origins, settings.max_scored, replace=False))
    people = len(np.unique(timeline.person[origins]))
    if len(origins) < FEWEST_SCORED or people < settings.min_users:
        raise WaypostError(
            f"There are too few moves to score: the last {100 - settings.training_percent:g}% of "
            f"the posts hold {len(origins):,} by {people:,} people, and {FEWEST_SCORED} by "
            f"{settings.min_users} are needed. A move is a person's two successive posts, in "
            "different time slots and under 24 hours apart. Use more posts."
        )
    return origins


def score_moves(
    trial: Trial, weights: Weights, progress: Progress = SILENT
) -> dict[str, pd.DataFrame]:
    """For each method, a row for each of the trial's moves."""
    scene, origins = trial.whole, trial.origins
    timeline, to_slots = scene.timeline, scene.timeline.slot[origins + 1]
    answers = {
        method.value: answer(scene, origins, to_slots, method, weights, progress.part(*stretch))
        for method, stretch in ((Method.PERSONAL, (0, 0.8)), (Method.FUZZY_RULES, (0.8, 0.9)))
    }
    favourite, successor = favourite_place(timeline)[origins], usual_successor(timeline)[origins]
    guesses = {
        STAY_PUT: origins,
        FAVOURITE: favourite,
        MARKOV: np.where(successor < 0, favourite, successor),
    }
    for name, guess in guesses.items():
        answers[name] = _answers_at(scene, origins, guess, progress.part(0.9, 0.9))
    detected = {
        FUZZY_RULES: flows_out(trial)[np.arange(len(origins)), to_slots - 1],
        MARKOV: successor >= 0,
    }
    return {name: _scores(trial, given, detected.get(name, 1.0)) for name, given in answers.items()}


def flows_out(trial: Trial) -> Floats:
    """(moves, slots): 1 where a published flow leads from the move's first area to that slot."""
    scene, area = trial.whole, trial.area[trial.origins]
    slots = range(1, len(scene.areas.slots) + 1)
    leads = np.stack([scene.flows.published[:, scene.areas_of(slot)].any(1) for slot in slots], 1)
    return (leads[area] & (area >= 0)[:, None]).astype("float64")


def _answers_at(scene: Scene, origins: Ints, guess: Ints, progress: Progress) -> Answers:
    """The points of the posts at `guess`, with the areas around them in order of membership."""
    answers = Answers.blank(len(origins))
    answers.offsets[:] = scene.timeline.points[guess] - scene.timeline.points[origins]
    for block, slot in progress.each(scene.blocks(origins, scene.timeline.slot[origins + 1])):
        around = scene.memberships_around(guess[block], slot)
        answers.rank(block, scene.areas_of(slot), around)
    return answers


def _scores(trial: Trial, answers: Answers, detected: object) -> pd.DataFrame:
    """Areas are not scored for a move that ends outside them all."""
    misses = answers.offsets - trial.whole.timeline.next_steps(trial.origins)
    errors, true_area = np.linalg.norm(misses, axis=1), trial.area[trial.origins + 1]
    hits = np.where(true_area[:, None] < 0, np.nan, answers.areas == true_area[:, None])
    return pd.DataFrame(
        {
            "detection_rate": detected,
            "mean_km": errors / 1000,
            "within_500m": errors <= 500,
            "top1": hits[:, 0],
            "top3": hits.sum(1),
            "coverage": np.where(np.isnan(answers.radii), np.nan, errors <= answers.radii),
            "mean_radius_km": answers.radii / 1000,
        },
        dtype="float64",
    )
