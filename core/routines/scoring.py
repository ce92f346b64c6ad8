"""Fits every model on each person's earlier posts and scores it on their later ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..defaults import MIN_USERS
from ..errors import WaypostError
from ..groups import best_rows, combine, first_rows, positions
from ..posts import Ints, take
from ..progress import SILENT, Progress
from .crowd import Crowd
from .diary import Diary, Values
from .habits import Habits
from .inference import infer
from .ranker import Ranker
from .regions import find_regions
from .settings import Model, RoutineSettings, Variable
from .structures import CLOCK, GRAPHS, Graph
from .tables import Tables

RANDOM, WAYPOST = "RND", "Waypost"
MODELS = (RANDOM, *(model.value for model in Model), WAYPOST)
NOWCAST, FORECAST = "nowcast", "forecast"

_PAST_AND_CLOCK = (*CLOCK, Variable.PREVIOUS_CONTEXT, Variable.PREVIOUS_CATEGORY)
EVIDENCE = {
    NOWCAST: (*_PAST_AND_CLOCK, Variable.CONTEXT, Variable.REGION),
    FORECAST: _PAST_AND_CLOCK,
}
"""A network sees those of a task's variables that are in its graph."""


@dataclass(frozen=True)
class Trial:
    diary: Diary
    rows: Ints
    """The test posts."""
    guesses: dict[tuple[str, str], Ints]
    """By task and model: a category for each test post, or -1."""
    forecaster: Ranker

    def scores(self) -> pd.DataFrame:
        """Each person's accuracy with each model: a row for each person and task."""
        person, people = pd.factorize(self.diary.person[self.rows])
        truth, tests = self.diary.values[Variable.CATEGORY][self.rows], np.bincount(person)
        parts = []
        for task in EVIDENCE:
            hits = {m: np.bincount(person, self.guesses[task, m] == truth) for m in MODELS}
            accuracies = {field_name(model): right / tests for model, right in hits.items()}
            parts.append(self.diary.who(people).assign(task=task, posts=tests, **accuracies))
        return pd.concat(parts, ignore_index=True)

    def metrics(self) -> pd.DataFrame:
        """The paper's Table 1, for each task."""
        summaries = [
            {"model": model, "task": task}
            | scores[field_name(model)].agg(["min", "median", "mean", "max"]).to_dict()
            | {"users": len(scores), "posts": len(self.rows), "sees": _sees(task, model)}
            for task, scores in self.scores().groupby("task", sort=False)
            for model in MODELS
        ]
        return pd.DataFrame(summaries)

    def guessed_posts(self) -> pd.DataFrame:
        """The test posts, with their category and the `Waypost` model's two guesses."""
        diary, category = self.diary, Variable.CATEGORY
        return take(diary.posts, self.rows).assign(
            actual=diary.named(category, diary.values[category][self.rows]),
            **{task: diary.named(category, self.guesses[task, WAYPOST]) for task in EVIDENCE},
        )


def field_name(model: str) -> str:
    return model.lower().replace("-", "_").replace(" ", "_")


def score_models(
    diary: Diary, settings: RoutineSettings = RoutineSettings(), progress: Progress = SILENT
) -> Trial:
    rows = np.flatnonzero(~diary.training & (diary.training_posts[diary.person] > 0))
    if not len(rows):
        raise WaypostError(
            "Nobody has a category or topic in both their earlier and their later posts, so there "
            "is nothing to score. Use a longer period, or another source of activities."
        )
    if len(np.unique(diary.person[rows])) < MIN_USERS:
        progress.warn(
            f"Fewer than {MIN_USERS} people are scored, so the accuracy of the models and the "
            "report are personal too. Do not publish them."
        )
    guesses = _paper_guesses(diary, rows, settings, progress.part(0, 0.35))
    habits = Habits(diary)
    crowd = Crowd(habits)
    cuts = (diary.firsts + diary.training_posts)[diary.person[rows]]
    # A context that never varied in training tells nothing, and the two tasks are one.
    has_contexts = np.ptp(diary.values[Variable.CONTEXT][diary.training]) > 0
    rankers = {}
    for task, start in ((FORECAST, 0.4), (NOWCAST, 0.7)):
        if task == NOWCAST and not has_contexts:
            guesses[NOWCAST, WAYPOST] = guesses[FORECAST, WAYPOST]
            break
        fitting, guessing = (
            progress.part(start, start + 0.2),
            progress.part(start + 0.2, start + 0.3),
        )
        ranker = rankers[task] = Ranker(habits, crowd, task == NOWCAST, settings.seed, fitting)
        guesses[task, WAYPOST] = ranker.answer(ranker.ask(rows, cuts), 1, guessing)[0][:, 0]
    return Trial(diary, rows, guesses, rankers[FORECAST])


def _paper_guesses(
    diary: Diary, rows: Ints, settings: RoutineSettings, progress: Progress
) -> dict[tuple[str, str], Ints]:
    regions = find_regions(diary, diary.training, settings, progress.part(0, 0.2))
    values = diary.values | {Variable.REGION: regions}
    tables = Tables(diary.person, values, diary.training, settings)
    person = diary.person[rows]
    own = tables.counts(Variable.CATEGORY, ())
    found = positions(own.situations, person)
    draws = np.random.default_rng(settings.seed).random(len(rows))
    random = own.states[own.starts[found] + (draws * own.lengths[found]).astype("int64")]
    guesses = {(task, RANDOM): random for task in EVIDENCE}
    for model, stretch in progress.part(0.2, 1).parts(Model):
        graph, answered = GRAPHS[model], {}
        for (task, allowed), part in stretch.parts(EVIDENCE.items()):
            seen = tuple(variable for variable in allowed if variable in graph)
            if seen not in answered:
                evidence = {variable: values[variable][rows] for variable in seen}
                answered[seen] = _likeliest(tables, graph, person, evidence, part)
            guesses[task, model.value] = answered[seen]
    return guesses


def _likeliest(
    tables: Tables, graph: Graph, person: Ints, evidence: Values, progress: Progress
) -> Ints:
    """The likeliest category for each question, asking once for questions that are the same."""
    question = combine(tables.key(person, evidence))
    distinct = first_rows(question)
    evidence = {variable: codes[distinct] for variable, codes in evidence.items()}
    beliefs = infer(tables, graph, Variable.CATEGORY, person[distinct], evidence, progress)
    best = best_rows(beliefs.question, beliefs.probability)
    answers = np.full(len(distinct), -1)
    answers[beliefs.question[best]] = beliefs.state[best]
    return answers[question]


def _sees(task: str, model: str) -> str:
    """In words, what a model is told about the post that it must guess."""
    if model == WAYPOST:
        return "clock, previous post" + (", context" if task == NOWCAST else "")
    graph = {} if model == RANDOM else GRAPHS[Model(model)]
    seen = [variable.value.replace("_", " ") for variable in EVIDENCE[task] if variable in graph]
    return ", ".join(seen) or "nothing"
