import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from support.builders import MADRID, make_posts
from waypost.core.areas.assigning import all_memberships, area_counts, assign_areas
from waypost.core.areas.finding import find_areas
from waypost.core.areas.gustafson_kessel import Clusters, Metric, fit_clusters, point_features
from waypost.core.areas.model import AreaModel
from waypost.core.areas.settings import AreaSettings, CountRule
from waypost.core.areas.slots import Slots
from waypost.core.cleaning.merging import merge_posts
from waypost.core.errors import WaypostError
from waypost.core.geo import LocalPlane, distance_m
from waypost.core.reading.importing import import_posts
from waypost.core.text.topics import find_topics

AFTERNOON = 14


def planted_blobs(count, seed, posts_each=120):
    """Ellipses of unlike size, shape and weight, at least 2.2 km apart."""
    rng = np.random.default_rng(seed)
    centres = []
    while len(centres) < count:
        centre = rng.uniform(-1, 1, 2) * 2000 * count**0.5
        if all(np.hypot(*(centre - other)) > 2200 for other in centres):
            centres.append(centre)
    truth = np.repeat(np.arange(count), rng.integers(posts_each // 2, 2 * posts_each, count))
    length = rng.uniform(150, 450, count)
    along, across = rng.normal(0, [length[truth], (length / rng.uniform(1, 3, count))[truth]])
    offsets = (along + 1j * across) * np.exp(1j * rng.uniform(0, np.pi, count))[truth]
    return np.array(centres)[truth] + np.column_stack([offsets.real, offsets.imag]), truth


def afternoon_posts(xy, plane=MADRID, **fields):
    return make_posts(np.arange(len(xy)) % 400, AFTERNOON, *np.transpose(xy), plane=plane, **fields)


def test_gustafson_kessel_reproduces_the_published_cross(data):
    features = point_features(pd.read_csv(data / "gustafson_cross.csv").to_numpy())
    starts = np.random.default_rng(0).random((5, 2, 20)) ** 4 @ features.T
    fits = [
        fit_clusters(Clusters.from_moments(start, Metric()), features, np.ones(20), tolerance=1e-12)
        for start in starts
    ]
    best = min(fits, key=lambda fit: fit.objective).clusters
    order = np.argsort(-best.centres[:, 1])
    assert best.centres[order] == pytest.approx(
        np.array([[0.2399, 0.0681], [0.1875, -1.6712]]), abs=5e-4
    )
    published = [[[37.813, -0.020], [-0.020, 0.078]], [[0.124, 1.464], [1.464, 23.854]]]
    assert best.covariances[order] == pytest.approx(np.array(published), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [4, 10, 20])
def test_planted_areas_are_found_with_no_count_given(count, seed):
    xy, truth = planted_blobs(count, seed)
    fit = find_areas(afternoon_posts(xy), settings=AreaSettings(seed=seed))
    assert abs(len(fit.areas) - count) <= 1
    assert adjusted_rand_score(truth, fit.posts["area_id"].fillna(0)) >= 0.9


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("apart", "clusters"), [(0, 0), (300, 0), (0, 4)])
def test_two_activities_in_one_place_part_by_topic(apart, clusters, seed):
    rng = np.random.default_rng(seed)
    themes = np.array(
        [
            ["goal", "match", "referee", "stadium", "penalty", "striker"],
            ["guitar", "concert", "stage", "encore", "singer", "drummer"],
            ["museum", "painting", "gallery", "portrait", "canvas", "sculpture"],
            ["flight", "airport", "luggage", "passport", "runway", "boarding"],
        ]
    )
    truth = rng.integers(4, size=1600)
    xy = np.array([[0, 0], [apart, 0], [4000, 0], [0, 5000]])[truth] + rng.normal(0, 300, (1600, 2))
    text = [" ".join(rng.choice(themes[theme], 4)) for theme in truth]
    topics = find_topics(afternoon_posts(xy, text=text))
    fit = find_areas(topics.posts, topics.model, settings=AreaSettings(clusters, seed=seed))
    assert adjusted_rand_score(truth, fit.posts["area_id"]) >= 0.9
    for area, label in zip(fit.areas["area_id"], fit.areas["label"], strict=True):
        theme = np.bincount(truth[fit.posts["area_id"] == area]).argmax()
        assert set(label.split(", ")) <= set(themes[theme])


@pytest.mark.parametrize("clusters", [0, 3, 50])
@pytest.mark.parametrize(
    "xy",
    [np.zeros((30, 2)), np.outer(np.arange(200), [30, 40]), np.repeat([[0, 0], [900, 0]], 4, 0)],
    ids=["identical", "collinear", "few"],
)
def test_degenerate_posts_and_empty_slots_still_give_areas(xy, clusters):
    fit = find_areas(afternoon_posts(xy), settings=AreaSettings(clusters))
    assert set(fit.areas["slot"]) == {3}
    assert all(shape.is_valid and shape.area > 0 for shape in fit.areas["geometry"])
    assert fit.posts["membership"].dropna().between(0, 1).all()
    assert np.isfinite(fit.validity()["validity"]).all()


def test_one_prolific_account_makes_no_area_of_its_home():
    xy, _ = planted_blobs(4, 0)
    home = make_posts("keen", AFTERNOON + 24 * np.arange(3000), xy[0, 0] + 1500, xy[0, 1])
    fit = find_areas(pd.concat([afternoon_posts(xy), home], ignore_index=True))
    assert len(fit.areas) == 4
    assert (
        np.hypot(*(fit.model.centres - fit.model.plane.project(home.lon[0], home.lat[0])).T).min()
        > 700
    )


@pytest.mark.parametrize("plane", [MADRID, LocalPlane(180, -16.8)], ids=["Madrid", "antimeridian"])
def test_posts_on_other_continents_neither_drag_areas_nor_join_them(plane):
    xy, truth = planted_blobs(4, 1)
    strays = np.repeat([[6e6, 1e6], [-9e6, 3e6], [2e5, 0]], 3, axis=0)
    fit = find_areas(afternoon_posts(np.vstack([xy, strays]), plane), settings=AreaSettings(4))
    assert fit.posts["area_id"][len(xy) :].isna().all()
    planted = plane.unproject(np.array([xy[truth == blob].mean(axis=0) for blob in range(4)]))
    found = fit.centres()[["lon", "lat"]].to_numpy().T[:, :, None]
    assert distance_m(*found, *planted).min(axis=0).max() < 60
    assert max(shape.bounds[2] - shape.bounds[0] for shape in fit.areas["geometry"]) < 0.1


def test_areas_far_apart_on_a_continent_keep_their_true_size():
    rng = np.random.default_rng(0)
    towns = [LocalPlane(-122.4, 37.8), LocalPlane(-97.7, 30.3), LocalPlane(-74.0, 40.7)]
    posts = [afternoon_posts(rng.normal(0, 500, (900, 2)), town) for town in towns]
    areas = find_areas(pd.concat(posts, ignore_index=True)).areas
    assert areas["radius_m"].tolist() == pytest.approx([1.665 * 500] * 3, rel=0.07)


def test_an_area_of_two_people_is_withheld():
    xy, _ = planted_blobs(4, 0)
    pair = make_posts(["p", "q"] * 40, AFTERNOON, np.linspace(40e3, 41e3, 80))
    fit = find_areas(pd.concat([afternoon_posts(xy), pair], ignore_index=True))
    assert fit.posts["area_id"][len(xy) :].isna().all()
    assert fit.areas["posts"].sum() == len(xy)
    with pytest.raises(WaypostError, match="privacy floor"):
        find_areas(pair)


def test_saved_areas_place_posts_as_the_fit_did_and_hide_small_counts():
    posts = afternoon_posts(planted_blobs(10, 2)[0])
    fit = find_areas(posts)
    model = AreaModel.from_frame(fit.areas.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(assign_areas(posts, model), fit.posts)
    assert area_counts(fit.posts, model)["change"].abs().max() == 0
    assert area_counts(fit.posts.head(2), model)["users"].isna().sum() == 1
    totals = all_memberships(fit.posts, model, None).groupby("post_id")["membership"].sum()
    assert totals.between(0.9, 1.001).all() and len(totals) == len(posts)


def test_a_model_cut_short_or_mixed_with_another_is_refused():
    first, second = (find_areas(afternoon_posts(planted_blobs(4, s)[0])).areas for s in (0, 1))
    with pytest.raises(WaypostError, match="cut short"):
        AreaModel.from_frame(first.assign(model=first["model"].str[:254]))
    with pytest.raises(WaypostError, match="was edited"):
        AreaModel.from_frame(first.assign(model=first["model"].str.replace("centre", "center")))
    with pytest.raises(WaypostError, match="only 3 of its run's 4"):
        AreaModel.from_frame(first.head(3))
    with pytest.raises(WaypostError, match="different runs"):
        AreaModel.from_frame(pd.concat([first, second]))


def test_the_papers_rule_takes_the_low_point_of_its_curve():
    settings = AreaSettings(fuzziness=2, count_rule=CountRule.PAPER)
    curve = find_areas(afternoon_posts(planted_blobs(4, 0)[0]), settings=settings).validity()
    assert curve["chosen"][curve["validity"].idxmin()]


def test_slots_add_up_to_one_and_keep_a_night_whole():
    slots = Slots.default()
    assert slots.memberships(np.arange(0, 24, 0.1)).sum(axis=1) == pytest.approx(1)
    assert slots.memberships(np.array([11.5]))[0] == pytest.approx([0, 0.75, 0.25, 0, 0])
    assert slots.strongest(np.array([0, 6.9, 7, 12, 19.9, 23.9])).tolist() == [1, 1, 2, 3, 4, 5]
    halves = Slots.parse("Day 6-6-18-18; Night 18-18-6-6")
    assert len(set(halves.days(np.array([22, 27]) * 3600, np.array([2, 2])))) == 1


@pytest.mark.parametrize(
    ("text", "problem"),
    [("Day 6-8-18-20", "No time slot covers 00:00"), ("Day 6-8", "cannot be read"), ("", "from 1")],
)
def test_bad_slots_are_explained(text, problem):
    with pytest.raises(WaypostError, match=problem):
        Slots.parse(text)


@pytest.mark.parametrize("posts", [600, 6000])
@pytest.mark.parametrize("seed", range(3))
def test_a_sprawling_town_is_cut_into_districts_not_taken_whole(posts, seed):
    rng = np.random.default_rng(seed)
    xy = rng.normal(0, 1, (posts, 2)) * rng.gamma(2, 2500, (posts, 1))
    fit = find_areas(afternoon_posts(xy))
    assert 8 <= len(fit.areas) < AreaSettings.max_clusters
    assert np.average(fit.areas["radius_m"], weights=fit.areas["posts"]) < 3500


@pytest.mark.parametrize("name", ["nyc_2012", "shore_2012", "houston_2017"])
def test_real_tweets_get_areas_of_a_districts_size(data, name):
    posts = merge_posts(import_posts(data / f"tweets_{name}.csv.gz")[0])[0]
    fit = find_areas(posts.drop(columns="text"))
    assert fit.areas["slot"].value_counts().between(10, AreaSettings.max_clusters - 1).all()
    assert fit.areas["radius_m"].median() < 3500
