"""Grows a C4.5 tree and prunes it by its estimated errors."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import sqrt

import numpy as np

from ..posts import Floats, Ints
from ..progress import SILENT, Progress
from .settings import RuleSettings
from .splits import EPSILON, MISSING, Cases, Data, Test, best_test, share_missing

# Release 8 reads the normal deviate for a confidence factor off this table.
_FACTORS = (0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.00)
_DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.00)
_TOLERANCE = 0.1
"""A simpler tree wins even if it is expected to make this many more errors."""


@dataclass
class Node:
    classes: Ints
    weights: Floats
    """Of the cases in each of `classes`: only those present, as there may be thousands."""
    test: Test | None = None
    children: dict[int, "Node"] = field(default_factory=dict)
    expected_errors: float = 0.0

    @classmethod
    def leaf(cls, tally: Floats) -> "Node":
        present = np.flatnonzero(tally)
        return cls(present, tally[present])

    @property
    def size(self) -> float:
        return float(self.weights.sum())

    @property
    def best_class(self) -> int:
        return int(self.classes[self.weights.argmax()])

    @property
    def errors_as_leaf(self) -> float:
        return self.size - float(self.weights.max())

    def leaves(self) -> Iterator["Node"]:
        if not self.children:
            yield self
        for child in self.children.values():
            yield from child.leaves()


def build_tree(
    data: Data, values: list[Floats], settings: RuleSettings, progress: Progress = SILENT
) -> Node:
    """`values` has each ordered attribute's distinct values, from the lowest up."""
    cases = Cases(np.arange(len(data.classes)), np.ones(len(data.classes)))
    tree, _ = _Grower(data, values, settings, progress.part(0, 0.8)).grow(cases, 0)
    if not settings.prune:
        return tree
    return _Pruner(data, settings.confidence_factor).prune(tree, cases, progress.part(0.8, 1))


def _divide(test: Test, data: Data, cases: Cases) -> dict[int, Cases]:
    parts = test.divide(data, cases)
    sizes = {
        branch: float(part.weights.sum()) for branch, part in parts.items() if branch != MISSING
    }
    return share_missing(parts, sizes) if sizes else {}


@dataclass
class _Grower:
    data: Data
    values: list[Floats]
    settings: RuleSettings
    progress: Progress
    settled: float = 0.0

    def grow(self, cases: Cases, depth: int) -> tuple[Node, float]:
        """A subtree, and its errors on these cases."""
        self.progress.at(min(self.settled / len(self.data.classes), 1))
        leaf = Node.leaf(self.data.tally(cases))
        test = None
        if len(leaf.classes) > 1 and depth < self.settings.max_depth:
            test = best_test(self.data, cases, self.settings.min_cases)
        if test is None:
            self.settled += leaf.size
            return leaf, leaf.errors_as_leaf
        test = self._placed(test)
        children, errors = {}, 0.0
        for branch, part in _divide(test, self.data, cases).items():
            children[branch], more = self.grow(part, depth + 1)
            errors += more
        if errors >= leaf.errors_as_leaf - EPSILON:
            return leaf, leaf.errors_as_leaf
        return replace(leaf, test=test, children=children), errors

    def _placed(self, test: Test) -> Test:
        """A cut lies at the greatest value in all the data that is not past the midpoint."""
        if test.between is None:
            return test
        values, (low, high) = self.values[test.attribute], test.between
        middle = values[low] / 2 + values[high] / 2
        cut = int(np.searchsorted(values, middle + 4 * np.spacing(abs(middle)), "right")) - 1
        return replace(test, cut=min(cut, high - 1))


class _Pruner:
    def __init__(self, data: Data, factor: float) -> None:
        self.data, self.factor = data, factor
        self.deviate = float(np.interp(factor, _FACTORS, _DEVIATES))

    def prune(self, node: Node, cases: Cases, progress: Progress) -> Node:
        """The best of the pruned subtree, a leaf, and its largest branch raised in its place."""
        progress.at(0)
        leaf = self._leaf(self.data.tally(cases))
        parts = _divide(node.test, self.data, cases) if node.test else {}
        if not parts:
            return leaf
        sizes = [len(part.rows) for part in parts.values()]
        children = {
            branch: self.prune(node.children.get(branch, leaf), parts[branch], stretch)
            for branch, stretch in progress.parts(parts, sizes)
        }
        as_tree = sum(child.expected_errors for child in children.values())
        largest = max(children, key=lambda branch: children[branch].size)
        as_branch = np.inf
        if len(parts) == 1:
            return children[largest]
        if children[largest].test:
            others = [part for branch, part in parts.items() if branch != largest]
            rest = Cases(
                np.concatenate([part.rows for part in others]),
                np.concatenate([part.weights for part in others]),
            )
            own = children[largest].expected_errors
            as_branch = own + self._added(children[largest], rest, as_tree + _TOLERANCE - own)
        if leaf.expected_errors <= min(as_tree, as_branch) + _TOLERANCE:
            return leaf
        if as_branch <= as_tree + _TOLERANCE:
            return self.prune(children[largest], cases, progress.part(1, 1))
        return replace(leaf, test=node.test, children=children, expected_errors=as_tree)

    def _added(self, node: Node, cases: Cases, allowed: float) -> float:
        """The further errors that a subtree expects with these cases; infinite past `allowed`."""
        if node.test is None:
            tally = self.data.tally(cases)
            tally[node.classes] += node.weights
            return self._leaf(tally).expected_errors - node.expected_errors
        sizes = {branch: child.size for branch, child in node.children.items()}
        parts = node.test.divide(self.data, cases)
        added = 0.0
        for branch, part in (parts | share_missing(parts, sizes)).items():
            if branch in node.children:
                added += self._added(node.children[branch], part, allowed - added)
            elif branch != MISSING:
                added += self._leaf(self.data.tally(part)).expected_errors
            if added > allowed:
                return np.inf
        return added

    def _leaf(self, tally: Floats) -> Node:
        leaf = Node.leaf(tally)
        errors = leaf.errors_as_leaf
        leaf.expected_errors = errors + self.extra_errors(leaf.size, errors)
        return leaf

    def extra_errors(self, size: float, errors: float) -> float:
        """From the errors seen up to their upper confidence limit."""
        if errors < 0.9999:
            none_seen = size * (1 - self.factor ** (1 / size))
            return none_seen + errors * (self.extra_errors(size, 1) - none_seen)
        if errors + 0.5 >= size:
            return 0.67 * (size - errors)
        square, seen = self.deviate**2, errors + 0.5
        upper = seen + square / 2 + sqrt(square * (seen * (1 - seen / size) + square / 4))
        return size * upper / (size + square) - errors
