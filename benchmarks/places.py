"""Events, sentiment and itineraries: python benchmarks/places.py [PART...]. Needs WAYPOST_DATA.

The parts are events, sentiment, tsiligirides and edinburgh. The optima take a minute, and
are kept in the temporary folder.
"""

import functools
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from waypost.core.cleaning.pipeline import clean_posts
from waypost.core.events.detecting import find_events
from waypost.core.events.settings import EventSettings
from waypost.core.itinerary.orienteering import END, START, Problem, best_route
from waypost.core.itinerary.places import visited_places
from waypost.core.itinerary.planning import plan_itinerary
from waypost.core.itinerary.settings import ItinerarySettings
from waypost.core.reading.importing import import_posts
from waypost.core.sample.generator import make_sample
from waypost.core.sentiment.mapping import map_sentiment

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.orienteering import optimum, tsiligirides
from support.planted_events import plant_events, precision_and_recall, the_match

DATA = Path(os.environ["WAYPOST_DATA"])
OPTIMA = Path(tempfile.gettempdir()) / "waypost-tsiligirides-optima.json"


@functools.cache
def real(name):
    return import_posts(DATA / f"{name}.csv.gz")[0]


def timed(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def events():
    for people in ((12, 60), (5, 12)):
        scores = []
        for seed in range(10, 20):
            sample = make_sample(20_000, seed)
            posts, truth = plant_events(sample.posts, people=people, seed=seed)
            truth = pd.concat([truth, the_match(sample)])
            scores.append(precision_and_recall(find_events(posts).events, truth))
        print(f"Planted, {people} people: precision and recall {np.mean(scores, 0).round(3)}")
    posts, truth = plant_events(real("tweets_nyc_2012"))
    recall = precision_and_recall(find_events(posts).events, truth)[1]
    print(f"Planted among the New York tweets: recall {recall:.2f}")
    sample = make_sample(100_000)
    cleaned = clean_posts(sample.posts, ["Madrid", "Spain"]).kept
    for name, posts in (("Raw", sample.posts), ("Cleaned", cleaned)):
        found = find_events(posts).events
        print(
            f"{name} sample: {len(found)} events,", precision_and_recall(found, the_match(sample))
        )
    for name in ("tweets_nyc_2012", "tweets_shore_2012", "checkins_nyc_2012"):
        for by_words in (False, True)[: 1 + name.startswith("tweets")]:
            found = find_events(real(name), settings=EventSettings(by_words=by_words)).events
            storm = found["local_start"].between("2012-10-28", "2012-10-31").sum()
            print(f"{name}, by words {by_words}: {len(found)} events, {storm} on 28-30 October")
            print(found[["label", "local_start", "users"]].head(5).to_string(header=False))


def sentiment():
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    found, ours = timed(map_sentiment, real("tweets_nyc_2012"))
    score, texts = SentimentIntensityAnalyzer().polarity_scores, found.posts["text"].tolist()
    signs, theirs = timed(lambda: np.sign([score(text)["compound"] for text in texts]))
    same, opposite = ((found.posts["sentiment"] == way * signs) for way in (1, -1))
    print(f"Same sign as VADER: {same.mean():.1%}; opposite: {(opposite & ~same).mean():.1%}")
    print(f"The whole map {ours:.2f} s, VADER's scores {theirs:.2f} s: {theirs / ours:.1f} times")


def ant_colony(problem, rounds=100, by_distance=False):
    """The paper's: an ant a place, choosing by pheromone^2 x profit^3, which fades to 0.1."""
    rng, size = np.random.default_rng(0), len(problem.scores)
    pheromone, ants = np.ones((size, size)), np.arange(size)
    best = np.array([START, END])
    for _ in range(rounds):
        steps, used = [np.full(size, START)], np.zeros(size)
        free = np.tile(problem.scores > 0, (size, 1))
        while free.any():
            arrival = used[:, None] + problem.travel[steps[-1]]
            free &= arrival + problem.travel[END] <= problem.budget
            appeal = pheromone[steps[-1]] ** 2 * problem.scores**3 * free
            if by_distance:
                appeal /= (problem.travel[steps[-1]] + 1e-9) ** 3
            chosen = (appeal / rng.exponential(size=appeal.shape)).argmax(axis=1)
            steps.append(np.where(free.any(axis=1), chosen, END))
            used, free[ants, chosen] = arrival[ants, steps[-1]], False
        routes = np.array(steps).T
        profits = problem.scores[routes].sum(axis=1)
        pheromone = 0.1 * pheromone + 1e-9
        np.add.at(pheromone, (routes[:, :-1], routes[:, 1:]), profits[:, None])
        if profits.max() > problem.scores[best].sum():
            route = routes[profits.argmax()]
            best = np.r_[route[route != END], END]
    return best


def ant_colony_by_profit_per_distance(problem):
    return ant_colony(problem, by_distance=True)


def against_optima():
    instances = tsiligirides(DATA)
    if not OPTIMA.exists():
        OPTIMA.write_text(json.dumps({name: optimum(*one) for name, one in instances.items()}))
    optima, proven = np.array([json.loads(OPTIMA.read_text())[name] for name in instances]).T
    print(f"{proven.sum():.0f} of {len(instances)} optima are proven")
    for solve in (best_route, ant_colony, ant_colony_by_profit_per_distance):
        rows = []
        for problem in (Problem(*instance) for instance in instances.values()):
            route, seconds = timed(solve, problem)
            rows.append(
                (problem.profits(route).sum(), seconds, problem.time(route) > problem.budget)
            )
        profits, seconds, over = np.array(rows).T
        gaps = 1 - profits / optima
        print(
            f"{solve.__name__}: mean gap {gaps.mean():.2%}, worst {gaps.max():.2%}, "
            f"{(gaps == 0).sum()} optimal, {over.sum():.0f} over budget, "
            f"slowest {seconds.max():.2f} s"
        )


def edinburgh():
    sights, waverley = visited_places(real("photos_edinburgh"), 3), (-3.189, 55.952)
    plan = plan_itinerary(sights, waverley, settings=ItinerarySettings(hours=7))
    print(plan.stops[["arrive", "name", "visitors"]].to_string())
    top = sights["name"].head(10).isin(plan.stops["name"]).sum()
    print(f"{plan.minutes:.0f} minutes, {plan.metres:.0f} m, {top} of the ten most visited")


PARTS = {
    "events": events,
    "sentiment": sentiment,
    "tsiligirides": against_optima,
    "edinburgh": edinburgh,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
