"""Chooses the test at a node of a C4.5 tree, as Quinlan's release 8 does."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..posts import Floats, Ints
from ..progress import heed_cancel

EPSILON = 1e-3
MISSING = -1

_MANY_VALUES = 0.3
_LARGEST_MINIMUM = 25
_ROUNDING = 1e-9
_SLIVERS, _SLIVERS_A_CASE = 500, 4


@dataclass(frozen=True)
class Cases:
    """Rows at a node. One that lacked a value higher up is here with part of its weight."""

    rows: Ints
    weights: Floats


@dataclass(frozen=True)
class Data:
    codes: Ints
    """(attributes, rows): each value's rank among the attribute's distinct ones, or MISSING."""
    ordered: list[bool]
    classes: Ints
    class_count: int

    def tally(self, cases: Cases) -> Floats:
        return np.bincount(self.classes[cases.rows], cases.weights, self.class_count)


@dataclass(frozen=True)
class Test:
    attribute: int
    between: tuple[int, int] | None = None
    """For an ordered attribute, the codes on either side of the cut at this node."""
    cut: int = MISSING
    """Codes up to this one take branch 0, and the rest branch 1. A category is its own branch."""

    def branches(self, data: Data, rows: Ints) -> Ints:
        codes = data.codes[self.attribute, rows]
        if self.between is None:
            return codes
        return np.where(codes == MISSING, MISSING, codes > self.cut)

    def divide(self, data: Data, cases: Cases) -> dict[int, Cases]:
        """The cases by branch. Those with no value stay together, under MISSING."""
        return {
            branch: Cases(cases.rows[places], cases.weights[places])
            for branch, places in places_by_value(self.branches(data, cases.rows)).items()
        }


def places_by_value(values: Ints) -> dict[int, Ints]:
    heed_cancel()
    order = np.argsort(values.astype("int16"), kind="stable")
    in_order = values[order]
    edges = [0, *(np.flatnonzero(in_order[1:] != in_order[:-1]) + 1).tolist(), len(values)]
    return {int(in_order[a]): order[a:b] for a, b in zip(edges, edges[1:], strict=False) if b > a}


def share_missing(parts: dict[int, Cases], sizes: dict[int, float]) -> dict[int, Cases]:
    """Each branch takes a part of every case under MISSING, in proportion to its size."""
    if MISSING not in parts:
        return parts
    missing, total = parts[MISSING], sum(sizes.values())
    shared = {}
    for branch, size in sizes.items():
        weight = missing.weights.sum() * size / total
        # Thousands of slivers of cases cost time and say no more than an even sample of them.
        step = 1 + int(len(missing.rows) / (_SLIVERS + _SLIVERS_A_CASE * (size + weight)))
        rows, weights = missing.rows[branch % step :: step], missing.weights[branch % step :: step]
        known = parts.get(branch, Cases(rows[:0], weights[:0]))
        shared[branch] = Cases(
            np.concatenate([known.rows, rows]),
            np.concatenate([known.weights, weights * (weight / weights.sum())]),
        )
    return shared


@dataclass(frozen=True)
class Candidate:
    test: Test
    gain: float
    split_information: float
    many_valued: bool = False


def best_test(data: Data, cases: Cases, min_cases: int) -> Test | None:
    """The highest gain ratio among the tests that gain at least the average."""
    found = (rate(data, cases, attribute, min_cases) for attribute in range(len(data.ordered)))
    candidates = [candidate for candidate in found if candidate]
    gains = [c.gain for c in candidates if not c.many_valued]
    if not gains and not any(data.ordered):
        gains = [c.gain for c in candidates]
    least = np.mean(gains) - EPSILON if gains else np.inf
    eligible = [c for c in candidates if c.gain >= least and c.split_information > EPSILON]
    if not eligible:
        return None
    return max(eligible, key=lambda c: round(c.gain / c.split_information, 9)).test


def rate(data: Data, cases: Cases, attribute: int, min_cases: int) -> Candidate | None:
    """The best test on one attribute, with its gain and split information in bits."""
    heed_cancel()
    codes, classes = data.codes[attribute, cases.rows], data.classes[cases.rows]
    weights, total = cases.weights, float(cases.weights.sum())
    if not (known := codes != MISSING).all():
        codes, classes, weights = codes[known], classes[known], weights[known]
    if weights.sum() < 2 * min_cases or codes.min() == codes.max():
        return None
    rate_kind = _rate_cuts if data.ordered[attribute] else _rate_categories
    return rate_kind(data, attribute, _Known(codes, classes, weights, total), min_cases)


@dataclass(frozen=True)
class _Known:
    """The cases at a node that have a value. `total` also counts those that have none."""

    codes: Ints
    classes: Ints
    weights: Floats
    total: float

    def split_information(self, sizes: Floats) -> float:
        return _information(np.append(sizes, self.total - sizes.sum())) / self.total


def _rate_categories(data: Data, attribute: int, known: _Known, min_cases: int) -> Candidate | None:
    sizes = np.bincount(known.codes, known.weights)
    if np.count_nonzero(sizes >= min_cases) < 2:
        return None
    cell = np.unique(known.codes * data.class_count + known.classes, return_inverse=True)[1]
    after = _x_log_x(sizes).sum() - _x_log_x(np.bincount(cell, known.weights)).sum()
    gain = (_information(np.bincount(known.classes, known.weights)) - after) / known.total
    many_valued = np.count_nonzero(sizes) >= _MANY_VALUES * len(data.classes)
    return Candidate(
        Test(attribute), float(gain), known.split_information(sizes), bool(many_valued)
    )


def _rate_cuts(data: Data, attribute: int, known: _Known, min_cases: int) -> Candidate | None:
    order = np.argsort(known.codes)
    codes, classes, weights = known.codes[order], known.classes[order], known.weights[order]
    heed_cancel()
    running = weights.cumsum()
    size = running[-1]
    least = max(min_cases, min(0.1 * size / data.class_count, _LARGEST_MINIMUM)) - _ROUNDING
    cuts = np.flatnonzero(codes[1:] != codes[:-1])
    cuts = cuts[(running[cuts] >= least) & (size - running[cuts] >= least)]
    if not len(cuts):
        return None
    low, high = running[cuts], size - running[cuts]
    # Information after a cut, less that before it: a case changes only its own class's term.
    change = _x_log_x(low) + _x_log_x(high) - _x_log_x(size)
    change -= _class_terms(classes, weights).cumsum()[cuts]
    best = int(np.argmax(change <= change.min() + _ROUNDING))
    # Release 8 charges a cut for the choice among all those tried.
    gain = float(-change[best] - np.log2(len(cuts))) / known.total
    if gain <= _ROUNDING:
        return None
    test = Test(attribute, (int(codes[cuts[best]]), int(codes[cuts[best] + 1])))
    return Candidate(test, gain, known.split_information(np.array([low[best], high[best]])))


def _class_terms(classes: Ints, weights: Floats) -> Floats:
    """How much the sum of n log n over both sides' classes grows as each case crosses the cut."""
    order = np.argsort(classes, kind="stable")
    own, weights = classes[order], weights[order]
    sizes = np.bincount(own, weights)
    crossed = weights.cumsum() - (sizes.cumsum() - sizes)[own]
    after = _x_log_x(crossed) + _x_log_x(sizes[own] - crossed)
    before = np.concatenate([[0], after[:-1]])
    first = np.concatenate([[True], own[1:] != own[:-1]])
    before[first] = _x_log_x(sizes[own[first]])
    terms = np.empty(len(order))
    terms[order] = after - before
    return terms


def _information(sizes: Floats) -> float:
    """Entropy in bits, times the number of cases."""
    return float(_x_log_x(sizes.sum()) - _x_log_x(sizes).sum())


def _x_log_x(x: Any) -> Floats:
    return x * np.log2(np.maximum(x, 1e-12))
