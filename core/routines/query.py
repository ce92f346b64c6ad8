"""Beliefs about any variable of a person's routine, from any evidence about the others."""

import re
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..groups import ranks_within
from ..posts import Ints, take
from ..progress import SILENT, Progress
from .diary import Diary
from .inference import infer
from .regions import find_regions, region_names
from .settings import Query, RoutineSettings, Variable
from .structures import GRAPHS
from .tables import Tables

_LISTED = 10


def answer_query(
    diary: Diary,
    query: Query,
    settings: RoutineSettings = RoutineSettings(),
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row for each person and possible value of the target, learned from all their posts."""
    given = {v: text for v in Variable if (text := getattr(query, v.value).strip())}
    _check_variables(query, list(given))
    people = _people(diary, query.user)
    everything = np.ones(len(diary.person), bool)
    regions = find_regions(diary, everything, settings, progress.part(0, 0.2))
    diary = replace(
        diary,
        values=diary.values | {Variable.REGION: regions},
        names=diary.names | {Variable.REGION: region_names(regions)},
    )
    evidence = {v: np.full(len(people), _state(diary, v, text)) for v, text in given.items()}
    tables = Tables(diary.person, diary.values, everything, settings)
    graph = GRAPHS[query.model]
    progress.at(0.25)
    beliefs = infer(tables, graph, query.target, people, evidence, progress.part(0.25, 1))
    if silent := len(people) - len(np.unique(beliefs.question)):
        progress.warn(
            f"For {silent:,} of {len(people):,} people the evidence is impossible, so they have no "
            "rows: their posts never show it, or it contradicts itself."
        )
    frame = diary.who(people[beliefs.question]).assign(
        variable=query.target.value,
        value=diary.named(query.target, beliefs.state),
        prob=beliefs.probability,
    )
    frame = take(frame, np.lexsort((-beliefs.probability, beliefs.question)))
    means = frame.groupby("value")["prob"].sum().nlargest(5) / max(len(people) - silent, 1)
    for value, mean in means.items():
        progress.log(f"{value}: {mean:.1%}" + (" on average" if len(people) > 1 else ""))
    return frame.assign(rank=(ranks_within(beliefs.question) + 1).astype("int32"))


def _check_variables(query: Query, given: list[Variable]) -> None:
    if query.target in given:
        raise WaypostError(
            f"{query.target.name} is both the question and evidence. Clear it, or ask about "
            "another variable."
        )
    graph = GRAPHS[query.model]
    for variable in (query.target, *given):
        if variable not in graph:
            raise WaypostError(
                f"The model {query.model.value} has no {variable.name}; it has "
                f"{', '.join(member.name for member in graph)}. The complete DBN has them all."
            )


def _people(diary: Diary, user: str) -> Ints:
    everyone = np.arange(len(diary.firsts))
    people = everyone[(diary.who(everyone)["user_id"] == user).to_numpy(bool)] if user else everyone
    if not len(people):
        raise WaypostError(
            f"No user '{user}' has enough posts with a category or topic. Check the spelling "
            "against 'user_id', or lower MIN_POSTS."
        )
    return people


def _state(diary: Diary, variable: Variable, text: str) -> int:
    """The code of a value that was typed in any case. A time of day stands for its interval."""
    names = diary.names[variable]
    if text in names:
        return names.index(text)
    lowered = [name.lower() for name in names]
    if text.lower() in lowered:
        return lowered.index(text.lower())
    time = re.fullmatch(r"([01]?\d|2[0-3])(?::([0-5]\d))?", text)
    if variable is Variable.INTERVAL and time:
        seconds = 60 * (60 * int(time[1]) + int(time[2] or 0))
        return int(diary.clock.read(np.array([seconds]))[variable][0])
    many = len(names) > _LISTED
    offered = get_close_matches(text, names, _LISTED // 2, 0) if many else names
    raise WaypostError(
        f"'{text}' is not a value of {variable.name} in these posts. "
        f"{'The closest are' if many else 'Use one of'}: {'; '.join(offered)}."
    )
