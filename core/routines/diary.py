"""Posts as the models see them: in each person's time order, described by discrete variables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..groups import count_distinct, ranks_within, run_starts
from ..posts import (
    TEXT,
    Bools,
    Ints,
    authors,
    local_seconds,
    person_codes,
    require_clock,
    require_posts,
    take,
    timeline_order,
)
from ..progress import SILENT, Progress
from .activities import find_activities
from .clock import DAY_TYPES, WEEKDAYS, Clock
from .settings import RoutineSettings, Variable

MOST_CATEGORIES = 5000
MOST_CONTEXTS = 200

Values = dict[Variable, Ints]
"""Codes from 0 up, or -1 where there is no value: before a person's first post."""


@dataclass(frozen=True)
class Diary:
    posts: pd.DataFrame
    person: Ints
    training: Bools
    """The earlier part of each person's posts."""
    clock: Clock
    values: Values
    """Every variable but the region, which depends on the posts that it is learned from."""
    names: dict[Variable, tuple[str, ...]]

    @cached_property
    def firsts(self) -> Ints:
        """Each person's first row."""
        return np.flatnonzero(run_starts(self.person))

    @cached_property
    def training_posts(self) -> Ints:
        """How many each person has."""
        return np.bincount(self.person[self.training], minlength=len(self.firsts))

    def named(self, variable: Variable, codes: Ints) -> Any:
        """The values as text, missing where the code is -1."""
        return pd.array(self.names[variable], dtype=TEXT).take(codes, allow_fill=True)

    def who(self, person: Ints) -> pd.DataFrame:
        """The fields that name these people."""
        return authors(self.posts, self.firsts[person])


def read_diary(
    posts: pd.DataFrame,
    settings: RoutineSettings = RoutineSettings(),
    classes: pd.DataFrame | None = None,
    topics: pd.DataFrame | None = None,
    progress: Progress = SILENT,
) -> Diary:
    """Split each person's posts by time, then describe those that tell of an activity."""
    require_posts(posts)
    require_clock(posts)
    posts, person, training = _split(posts, settings, progress)
    progress.at(0.4)
    reading = progress.part(0.4, 0.8)
    categories, contexts = find_activities(posts, training, classes, topics, settings, reading)
    known = (categories != "").to_numpy(bool)
    if not known.all():
        progress.log(f"{(~known).sum():,} posts have no category or topic, and are left out.")
    posts, person, training = take(posts, known), pd.factorize(person[known])[0], training[known]

    progress.at(0.85)
    local = local_seconds(posts)
    clock = Clock.fit(local[training], settings)
    values = clock.read(local)
    names = {
        Variable.WEEKDAY: WEEKDAYS,
        Variable.DAY_TYPE: DAY_TYPES,
        Variable.INTERVAL: clock.names,
    }
    for present, previous, texts, most in (
        (Variable.CATEGORY, Variable.PREVIOUS_CATEGORY, categories, MOST_CATEGORIES),
        (Variable.CONTEXT, Variable.PREVIOUS_CONTEXT, contexts, MOST_CONTEXTS),
    ):
        values[present], distinct = pd.factorize(texts[known], sort=True)
        if len(distinct) > most:
            raise WaypostError(
                f"The {present.value} takes {len(distinct):,} different values, and the limit is "
                f"{most:,}. Choose a field that holds kinds of place, not their names."
            )
        values[previous] = np.where(run_starts(person), -1, np.roll(values[present], 1))
        names[present] = names[previous] = tuple(distinct)
    kinds = count_distinct(values[Variable.CONTEXT], values[Variable.CATEGORY])
    if len(kinds) > 1 and kinds.max() == 1:
        progress.warn("Each context holds one category, so it gives the nowcast's answer away.")
    return Diary(posts, person, training, clock, values, names)


def _split(
    posts: pd.DataFrame, settings: RoutineSettings, progress: Progress
) -> tuple[pd.DataFrame, Ints, Bools]:
    """The posts of people who have enough, in time order, their people, and the training part."""
    person = person_codes(posts)
    counts = np.bincount(person)
    enough = counts >= settings.min_posts
    if not enough.any():
        raise WaypostError(
            f"Nobody has the {settings.min_posts} posts that a routine needs; the most is "
            f"{counts.max()}. Use a longer period, or lower MIN_POSTS."
        )
    progress.log(f"{enough.sum():,} of {len(counts):,} people have {settings.min_posts}+ posts.")
    order = timeline_order(posts, person)
    progress.at(0.1)
    order = order[enough[person[order]]]
    person = person[order]
    training = ranks_within(person) < counts[person] * settings.training_percent // 100
    return take(posts, order), person, training
