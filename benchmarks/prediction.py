"""Scores the predictors on the real sets, and makes the general weights that ship.

python benchmarks/prediction.py            the scores of `evaluate`
python benchmarks/prediction.py transfer   the personal method under other weights
python benchmarks/prediction.py speed      CPU time of predicting after every post
python benchmarks/prediction.py weights    rewrite core/prediction/general_weights.jsonl
"""

import copy
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from waypost.core.areas.finding import find_areas
from waypost.core.areas.settings import AreaSettings
from waypost.core.cleaning.merging import merge_posts
from waypost.core.flows.model import FlowModel
from waypost.core.flows.settings import FlowSettings
from waypost.core.flows.transitions import find_flows
from waypost.core.network import Lessons, Network
from waypost.core.posts import TEXT
from waypost.core.prediction.evaluation import evaluate
from waypost.core.prediction.fitting import (
    calibrated,
    fit_predictor,
    fit_weights,
    gather_lessons,
    sample_moves,
)
from waypost.core.prediction.personal import SCALES_M
from waypost.core.prediction.predicting import predict
from waypost.core.prediction.settings import FitSettings, PredictSettings
from waypost.core.prediction.trial import PERSONAL, score_moves, set_up_trial
from waypost.core.prediction.weights import GENERAL, Weights
from waypost.core.progress import SILENT
from waypost.core.reading.importing import import_posts
from waypost.core.sample.generator import make_sample
from waypost.core.text.settings import TopicSettings

SCORED = ("tweets_nyc_2012", "tweets_shore_2012", "checkins_nyc_2012")
SETS = (*SCORED, "checkins_gowalla", "photos_edinburgh")
SETTINGS = (TopicSettings(), AreaSettings(clusters=20), FlowSettings())
SHOWN = ["mean_km", "median_km", "within_500m", "top1", "top3", "coverage", "detection_rate"]
MOVES_A_SET, HIDDEN_UNITS, STEPS, RATE = 15_000, 32, 6000, 0.01


def merged_posts(name):
    return merge_posts(import_posts(Path(os.environ["WAYPOST_DATA"]) / f"{name}.csv.gz")[0])[0]


def trials():
    return {name: set_up_trial(merged_posts(name), *SETTINGS) for name in SETS}


def with_short_memory(scene, rng):
    """The same moves, as if each came from someone with only a few earlier posts, or none."""
    timeline, cut = scene.timeline, copy.copy(scene)
    earlier = np.minimum(timeline.earlier, rng.geometric(0.3, len(timeline.earlier)) - 1)
    cut.timeline = replace(timeline, earlier=earlier)
    return cut


def learn_general(scenes):
    """Weights from nothing. These sets are of keen posters, so short histories are added."""
    rng = np.random.default_rng(0)
    moves, parts = [], []
    for scene in scenes:
        origins = sample_moves(scene.timeline, MOVES_A_SET, rng)
        moves.append((scene, origins))
        lessons, inputs = gather_lessons(scene, origins)
        short = gather_lessons(with_short_memory(scene, rng), origins[: len(origins) // 4])[0]
        parts += [lessons, short]
    lessons = Lessons.joined(parts, parts[0].known.shape[1])
    network = Network.random((len(inputs), HIDDEN_UNITS, len(SCALES_M)), rng)
    network = network.trained(lessons, STEPS, RATE, rng, SILENT)
    return calibrated(Weights(network, inputs, {}), moves)


def write_weights():
    """Only each set's first 70% is learned from, so the scored moves stay unseen."""
    weights = learn_general([trial.past for trial in trials().values()])
    GENERAL.write_text("\n".join(weights.to_frame()["model"]) + "\n", encoding="utf-8")


def scores():
    for name in SETS:
        overall = evaluate(merged_posts(name), *SETTINGS).overall()
        personal = overall.loc[PERSONAL]
        print(f"\n{name}: {personal['moves']:,} moves by {personal['users']:,} people")
        print(overall[SHOWN].round(3).to_string())
        print(
            f"gain on stay put: {personal['gain_km_low']:.2f} to {personal['gain_km_high']:.2f} km"
        )


def transfer():
    every = trials()
    for name in SCORED:
        trial = every[name]
        others = learn_general([other.past for key, other in every.items() if key != name])
        kinds = {
            "general weights": Weights.general(),
            "from the other four sets": others,
            "the same, then fitted": fit_weights(trial.past, others, FitSettings(), SILENT),
        }
        for kind, weights in kinds.items():
            scored = score_moves(trial, weights)[PERSONAL]
            errors = scored["mean_km"]
            print(
                f"{name:18} {kind:25} {errors.mean():.2f} / {errors.median():.2f} km, "
                f"coverage {scored['coverage'].mean():.1%}"
            )


def speed():
    def timed(task, step, *arguments):
        began = time.process_time()
        result = step(*arguments)
        print(f"{task:55} {time.process_time() - began:5.1f} s")
        return result

    posts = make_sample(280_000).posts
    fit = find_areas(posts.drop(columns="text"), settings=SETTINGS[1])
    models = (
        fit.model,
        FlowModel.from_frame(find_flows(fit.posts, fit.model).flows, fit.model),
        None,
    )
    weights = fit_predictor(posts, *models)
    alone = posts.assign(user_id="a", platform="x").astype({"user_id": TEXT})
    timed("predict for one account with all those posts", predict, alone, *models, weights)
    every_post = PredictSettings(latest_only=False)
    for count in (10_000, 20_000):
        task = f"predict after every one of one account's {count:,} posts"
        timed(task, predict, alone.head(count), *models, weights, every_post)


if __name__ == "__main__":
    tasks = {"scores": scores, "transfer": transfer, "speed": speed, "weights": write_weights}
    tasks[sys.argv[1] if len(sys.argv) > 1 else "scores"]()
