import numpy as np
import pandas as pd
import pytest

from support.commuters import TWO_AREAS, make_town
from waypost.core.areas.settings import AreaSettings
from waypost.core.cleaning.merging import merge_posts
from waypost.core.errors import WaypostError
from waypost.core.flows.settings import FlowSettings
from waypost.core.posts import TEXT, utc_seconds
from waypost.core.prediction.evaluation import evaluate
from waypost.core.prediction.fitting import fit_weights
from waypost.core.prediction.settings import FitSettings
from waypost.core.prediction.trial import score_moves, set_up_trial
from waypost.core.prediction.weights import Weights
from waypost.core.progress import SILENT
from waypost.core.reading.importing import import_posts
from waypost.core.report.evaluation import evaluation_page, evaluation_section
from waypost.core.sample.generator import make_sample
from waypost.core.text.settings import TopicSettings


@pytest.fixture(scope="module")
def evaluation(town):
    platform = np.where(town.posts["user_id"] < "user002", "rare", "<b>$x^$</b>")
    return evaluate(town.posts.assign(platform=pd.array(platform, TEXT)), None, TWO_AREAS)


def test_scores_match_what_was_planted():
    town = make_town(wandering=0)
    overall = evaluate(town.posts, None, TWO_AREAS).overall()
    commute_km = np.hypot(*(town.homes - town.workplaces).T).mean() / 1000
    # Of the 17 moves that each person makes in the last six days, 12 are commutes.
    assert (overall["moves"] == 17 * len(town.homes)).all()
    assert overall.loc["stay put", "mean_km"] == pytest.approx(commute_km * 12 / 17, rel=0.01)
    # A home on the corner of four grid cells can lose to the workplace.
    assert overall.loc["favourite place", "within_500m"] == pytest.approx(11 / 17, abs=0.03)
    assert overall.loc["fuzzy rules", ["top1", "detection_rate"]].tolist() == [1, 1]
    assert overall.loc["personal", "mean_km"] < 0.05


def test_the_radius_is_calibrated(evaluation):
    for method in ("personal", "fuzzy rules"):
        assert 0.75 <= evaluation.overall().loc[method, "coverage"] <= 0.85


def test_a_detection_needs_a_published_flow(town):
    overall = evaluate(town.posts, None, TWO_AREAS, FlowSettings(min_users=99)).overall()
    assert overall.loc["fuzzy rules", "detection_rate"] == 0
    assert overall.loc["personal", "detection_rate"] == 1


def test_breakdowns_add_up_and_keep_the_privacy_floor(evaluation):
    personal = evaluation.metrics[evaluation.metrics["method"] == "personal"]
    moves = personal.groupby("breakdown")["moves"].sum()
    assert moves["platform"] == moves["all"] * 38 / 40
    assert moves["pair of slots"] == moves["resident or visitor"] == moves["all"]
    shared = evaluation_page(evaluation) + evaluation_section(evaluation) + personal.to_csv()
    assert "user0" not in shared
    assert ">rare<" not in shared
    assert "&lt;b&gt;$x^$" in shared


def test_too_few_moves_are_refused(town):
    with pytest.raises(WaypostError, match="too few moves"):
        evaluate(town.posts[town.posts["user_id"] < "user002"], None, TWO_AREAS)


def test_scrambling_the_future_changes_no_model_and_no_earlier_score():
    def attempt(posts):
        trial = set_up_trial(posts, TopicSettings(), AreaSettings(clusters=6), FlowSettings())
        return trial, fit_weights(trial.past, Weights.general(), FitSettings(), SILENT)

    def scrambled(posts, since):
        rng, future = np.random.default_rng(0), np.flatnonzero(utc_seconds(posts) >= since)
        posts = posts.copy()
        for name in ("lon", "lat", "text"):
            posts.loc[future, name] = posts[name].to_numpy()[rng.permutation(future)]
        return posts

    posts = make_sample(5000).posts
    trial, weights = attempt(posts)
    other, other_weights = attempt(scrambled(posts, trial.split))
    assert weights.moves > 0
    assert other.whole.areas.run == trial.whole.areas.run
    assert np.array_equal(other.whole.flows.shares, trial.whole.flows.shares)
    assert other_weights.to_frame().equals(weights.to_frame())

    ends = trial.whole.timeline.seconds[trial.origins + 1]
    before = ends < np.median(ends)
    changed = score_moves(*attempt(scrambled(posts, np.median(ends))))
    # A move that starts before the scrambling and ends in it must keep its radius.
    started = trial.whole.timeline.seconds[trial.origins] < np.median(ends)
    assert (started & ~before).any()
    for method, scores in score_moves(trial, weights).items():
        # To a nanometre: on some processors BLAS rounds a row by its place in the batch.
        pd.testing.assert_frame_equal(changed[method][before], scores[before], rtol=0, atol=1e-12)
        assert changed[method]["mean_radius_km"][started].equals(scores["mean_radius_km"][started])
        assert not changed[method].equals(scores)


def test_the_new_york_tweets_are_predicted_well(data):
    posts = merge_posts(import_posts(data / "tweets_nyc_2012.csv.gz")[0])[0]
    overall = evaluate(posts, area_settings=AreaSettings(clusters=20)).overall()
    errors = overall[["mean_km", "median_km"]]
    assert (errors.loc["personal"] <= [2.8, 0.55]).all()
    assert (errors.loc["fuzzy rules"] <= [1.1 * 4.34, 1.1 * 2.69]).all()
    assert errors.loc["stay put"].tolist() == pytest.approx([3.12, 0.71], abs=0.05)
    assert 0.75 <= overall.loc["personal", "coverage"] <= 0.85
