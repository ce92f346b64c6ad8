"""Who is in the sample, and where they go through the day."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..posts import Ints
from .city import DISTRICTS

DAYS = 49
MATCH_DAY = 26
"""A Saturday; day 0 is a Monday."""

_POSTS_PER_PERSON = 22
_SHARE_IN_BURSTS = 0.08
_CHANCE_OF_POSTING = np.array([0.3, 0.65, 0.6, 0.6, 0.6])
# The hours of the night, morning, afternoon, evening and late-evening stop.
_STOP_HOURS = np.array([[0.5, 3.0], [8.0, 11.3], [12.7, 15.3], [16.7, 19.3], [20.6, 23.3]])


def districts_of(*themes: str) -> Ints:
    return np.flatnonzero([district.theme in themes for district in DISTRICTS])


def plan_visits(rng: Generator, count: int) -> pd.DataFrame:
    """`count` stops at which someone posts: `person`, `account`, `district` and `hours`."""
    people = max(3, count // _POSTS_PER_PERSON)
    kind = rng.choice(["commuter", "student", "tourist"], people, p=[0.5, 0.15, 0.35])
    home = rng.choice(districts_of("home"), people)
    offices = districts_of("office")
    # Most of a neighbourhood works in the same place, which gives the map flows to show.
    usual = np.where(rng.random(people) < 0.7, offices[home % 3], rng.choice(offices, people))
    work = np.where(kind == "student", districts_of("campus")[0], usual)
    arrival = rng.integers(DAYS - 3, size=people)

    activity = np.where(kind == "tourist", 0.35, rng.gamma(4, 0.35, people))
    person = rng.choice(people, count // 2 + 10, p=activity / activity.sum())
    stay = rng.integers(4, size=len(person))
    day = np.where(
        kind[person] == "tourist", arrival[person] + stay, rng.integers(DAYS, size=len(person))
    )
    _, once = np.unique(person * DAYS + day, return_index=True)
    person, day, stay = person[once], day[once], stay[once]

    stops = np.where(
        (kind[person] == "tourist")[:, None],
        _tourist_days(rng, stay),
        _resident_days(rng, day, home[person], work[person]),
    )
    keenness = rng.random(stops.shape) / _CHANCE_OF_POSTING
    keenness[stops == districts_of("match")[0]] = 0
    repeats = round(count * _SHARE_IN_BURSTS)
    keenest = np.argsort(keenness, axis=None, kind="stable")
    row, stop = np.divmod(keenest[: count - repeats], stops.shape[1])
    visits = pd.DataFrame(
        {
            "person": person[row],
            "account": kind[person[row]],
            "district": stops[row, stop],
            "hours": 24 * day[row] + rng.uniform(*_STOP_HOURS[stop].T),
        }
    )
    again = visits.iloc[rng.integers(len(visits), size=repeats)]
    again = again.assign(hours=again["hours"] + rng.uniform(0.2, 0.6, repeats))
    return pd.concat([visits, again], ignore_index=True)


def _resident_days(rng: Generator, day: Ints, home: Ints, work: Ints) -> Ints:
    """(days, stops) districts."""

    def perhaps(chance: float | np.ndarray, otherwise: Ints, *themes: str) -> Ints:
        outing = rng.choice(districts_of(*themes), len(day))
        return np.where(rng.random(len(day)) < chance, outing, otherwise)

    weekend = day % 7 >= 5
    night_out = np.isin(day % 7, (4, 5))
    at_match = (day == MATCH_DAY) * 0.8
    evening = perhaps(np.where(weekend, 0.5, 0.3), np.where(weekend, home, work), "park", "tapas")
    return np.column_stack(
        [
            perhaps(0.55 * weekend, home, "night"),
            np.where(weekend, perhaps(0.3, home, "park"), work),
            np.where(weekend, perhaps(0.6, home, "park", "tapas"), work),
            perhaps(at_match, evening, "match"),
            perhaps(
                at_match, perhaps(np.where(night_out, 0.7, 0.15), home, "night", "tapas"), "match"
            ),
        ]
    )


def _tourist_days(rng: Generator, stay: Ints) -> Ints:
    def one_of(*themes: str) -> Ints:
        return rng.choice(districts_of(*themes), len(stay))

    morning = np.where(stay == 0, one_of("airport"), one_of("museum", "palace"))
    afternoon = np.where(
        morning == districts_of("museum")[0], one_of("park"), one_of("museum", "palace")
    )
    evening = np.where(stay == 3, one_of("airport"), one_of("palace", "park", "tapas"))
    late = np.where(stay == 3, one_of("airport"), one_of("tapas", "night"))
    night = np.where(stay == 0, one_of("airport"), one_of("night"))
    return np.column_stack([night, morning, afternoon, evening, late])
