"""Everyone's conditional probability tables at once, holding only what was seen."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..groups import run_starts
from ..posts import Bools, Floats, Ints
from ..progress import heed_cancel
from .diary import Values
from .settings import Estimator, RoutineSettings, Variable
from .structures import ANCHORS


@dataclass(frozen=True)
class Counts:
    """How often each person showed each state of a variable, by the states of some others.

    `starts`, `lengths` and `totals` have one more entry than `situations`: an empty one, which
    the -1 of a situation never seen selects.
    """

    given: tuple[Variable, ...]
    situations: pd.Index
    starts: Ints
    lengths: Ints
    totals: Floats
    states: Ints
    counts: Floats


Layer = tuple[Counts, float]
"""Counts, and the weight in posts of the next layer as their prior."""


class Tables:
    """Learned from some rows. A table is counted when first needed, and shared between models."""

    def __init__(
        self, person: Ints, values: Values, learn_from: Bools, settings: RoutineSettings
    ) -> None:
        self._sizes = {variable: int(codes.max()) + 1 for variable, codes in values.items()}
        self._person = person[learn_from]
        self._values = {variable: codes[learn_from] for variable, codes in values.items()}
        self._settings = settings
        self._counted: dict[tuple[Variable, tuple[Variable, ...]], Counts] = {}

    def key(self, lead: Ints, values: Values) -> Ints:
        """One number for each combination of `lead` and values."""
        key = lead.astype("int64")
        for variable, codes in values.items():
            key = key * self._sizes[variable] + codes
        return key

    def layers(self, variable: Variable, parents: tuple[Variable, ...]) -> list[Layer]:
        """P(variable | parents) = (counts + weight * the next layer's P) / (total + weight).

        With no weight, the next layer speaks only in situations that were never seen. MAP's
        layers heed all the parents, then only the interval and the anchor, then only the anchor.
        """
        if self._settings.estimator is Estimator.MAXIMUM_LIKELIHOOD:
            own, plain = self.counts(variable, parents), self.counts(variable, ())
            totals, ones = plain.lengths.astype("float64"), np.ones_like(plain.counts)
            return [(own, 0.0), (replace(plain, totals=totals, counts=ones), 0.0)]
        anchors = tuple(parent for parent in parents if parent is ANCHORS.get(variable))
        timed = tuple(parent for parent in parents if parent in (*anchors, Variable.INTERVAL))
        weight = self._settings.prior_posts
        weights = {parents: weight, timed: weight, anchors: 0.0, (): 0.0}
        return [(self.counts(variable, given), weight) for given, weight in weights.items()]

    def counts(self, variable: Variable, given: tuple[Variable, ...]) -> Counts:
        if (variable, given) not in self._counted:
            self._counted[variable, given] = self._count(variable, given)
        return self._counted[variable, given]

    def _count(self, variable: Variable, given: tuple[Variable, ...]) -> Counts:
        heed_cancel()
        family = {member: self._values[member] for member in (*given, variable)}
        complete = np.logical_and.reduce([codes >= 0 for codes in family.values()])
        keys, counts = np.unique(self.key(self._person, family)[complete], return_counts=True)
        situations, states = np.divmod(keys, max(self._sizes[variable], 1))
        starts = np.flatnonzero(run_starts(situations))
        return Counts(
            given,
            pd.Index(situations[starts]),
            np.r_[starts, 0],
            np.r_[np.diff(starts, append=len(keys)), 0],
            np.r_[np.add.reduceat(counts, starts), 0.0],
            states,
            counts.astype("float64"),
        )
