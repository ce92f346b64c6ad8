"""Which rule covers each post, without trying every rule on every post.

Rules are a tree's leaves, so one cut along an attribute parts them in two, and the posts with them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..posts import Floats, Ints
from ..progress import Progress
from .attributes import Attribute
from .conditions import Condition

Check = tuple[Condition, str]
"""A condition, and the CRS of any coordinate in it."""

Column = Callable[[Attribute, str], Any]
"""The posts' values, as `Condition.holds` takes them."""

_FEW_RULES = 4
_EMPTY = np.finfo("float64").max
"""Where empty values lie along an attribute: after all others."""


def first_matches(count: int, rules: list[list[Check]], column: Column, progress: Progress) -> Ints:
    """For each of `count` posts, the first rule that covers it; one past the last if none does."""
    places, lows, highs = _boxes(rules, column)
    matched, done = np.full(count, len(rules)), 0
    pending = [(np.arange(len(rules)), np.arange(count))]
    while pending:
        progress.at(done / count)
        chosen, rows = pending.pop()
        worth_cutting = len(chosen) > _FEW_RULES and len(rows) > 0
        if worth_cutting and (cut := _best_cut(lows[:, chosen], highs[:, chosen])):
            axis, value = cut
            below = places[axis][rows] <= value
            pending.append((chosen[lows[axis, chosen] < value], rows[below]))
            pending.append((chosen[highs[axis, chosen] > value], rows[~below]))
            continue
        for rule in chosen[::-1] if len(rows) else ():
            progress.check()
            passing = rows
            for condition, crs in rules[rule]:
                passing = passing[condition.holds(column(condition.attribute, crs)[passing])]
            matched[passing] = rule
        done += len(rows)
    return matched


def _boxes(rules: list[list[Check]], column: Column) -> tuple[list[Floats], Floats, Floats]:
    """The posts' places along each attribute, and (attributes, rules) bounds around each rule."""
    used = dict.fromkeys((c.attribute, crs) for checks in rules for c, crs in checks)
    axes = {key: axis for axis, key in enumerate(used)}
    lows, highs = (np.full((len(axes), len(rules)), bound) for bound in (-np.inf, np.inf))
    for rule, checks in enumerate(rules):
        for condition, crs in checks:
            at = axes[condition.attribute, crs], rule
            lows[at], highs[at] = _bounds(condition, column(condition.attribute, crs))
    return [_places(column(*key)) for key in axes], lows, highs


def _places(values: Any) -> Floats:
    if isinstance(values, pd.Categorical):
        return np.where(values.codes < 0, _EMPTY, values.codes)
    return np.where(np.isnan(values), _EMPTY, values)


def _bounds(condition: Condition, values: Any) -> tuple[float, float]:
    """Every place that meets the condition is above the first and at most the second."""
    low, high = condition.limits
    if not condition.attribute.ordered:
        codes = [values.categories.get_loc(v) for v in condition.among if v in values.categories]
        low, high = min(codes, default=0) - 1, max(codes, default=0)
    return low, np.inf if condition.or_empty else high


def _best_cut(lows: Floats, highs: Floats) -> tuple[int, float] | None:
    """(attribute, value) that leaves the fewest rules on its fuller side; None if none helps."""
    rules, best, least = lows.shape[1], None, np.inf
    for axis, (low, high) in enumerate(zip(np.sort(lows), np.sort(highs), strict=True)):
        values = np.r_[low, high]
        below, above = low.searchsorted(values), rules - high.searchsorted(values, "right")
        # Squares favour an even cut, and one that puts few rules on both sides.
        costs = np.where(np.maximum(below, above) < rules, below**2 + above**2, np.inf)
        if costs.min() < min(least, rules**2):
            best, least = (axis, float(values[costs.argmin()])), costs.min()
    return best
