"""Exact beliefs for many people and questions at once.

A question starts as one case of weight 1. Going through the graph from parents to children, a case
branches into each possible state of an unknown variable, and is weighted by the chance of a known
one. Cases merge as soon as they differ only in what no later variable depends on. That is variable
elimination over the non-zero entries alone, which is what makes the complete DBN affordable.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..groups import block_edges, positions, run_starts, spans
from ..posts import Bools, Floats, Ints
from ..progress import SILENT, Progress
from .diary import Values
from .settings import Variable
from .structures import Graph
from .tables import Tables

_MOST_CASES = 400_000
"""Branching goes on in parts of this size, which bounds the memory."""


@dataclass(frozen=True)
class Beliefs:
    """Sorted by question and state. A question whose evidence is impossible has no rows."""

    question: Ints
    state: Ints
    probability: Floats


@dataclass(frozen=True)
class _Cases:
    question: Ints
    weight: Floats
    states: Values
    """Of the unknown variables that still matter."""

    def take(self, rows: Ints | Bools | slice, factor: Floats | float = 1.0) -> "_Cases":
        states = {variable: codes[rows] for variable, codes in self.states.items()}
        return _Cases(self.question[rows], self.weight[rows] * factor, states)


def infer(
    tables: Tables,
    graph: Graph,
    target: Variable,
    person: Ints,
    evidence: Values,
    progress: Progress = SILENT,
) -> Beliefs:
    """P(target | evidence), with one question for each entry of `person`."""
    walk = _Walk(tables, graph, target, person, evidence)
    start = _Cases(np.arange(len(person)), np.ones(len(person)), {})
    found = [_Cases(start.question[:0], start.weight[:0], {target: start.question[:0]})]
    for cases in walk.through(start, _variables_that_matter(graph, target, evidence)):
        found.append(cases)
        progress.at(cases.question[0] / len(person))
    whole = walk.merged(found, {target})
    totals = np.bincount(whole.question, whole.weight)[whole.question]
    return Beliefs(whole.question, whole.states[target], whole.weight / totals)


def _variables_that_matter(graph: Graph, target: Variable, evidence: Values) -> list[Variable]:
    """Ancestors of the target and the evidence, less those whose chance is a mere constant."""
    wanted = {target, *evidence}
    for variable in reversed(Variable):
        if variable in wanted:
            wanted.update(graph[variable])
    return [v for v in Variable if v in wanted and not {v, *graph[v]} <= evidence.keys()]


@dataclass(frozen=True)
class _Walk:
    tables: Tables
    graph: Graph
    target: Variable
    person: Ints
    evidence: Values

    def through(self, cases: _Cases, variables: list[Variable]) -> Iterator[_Cases]:
        if not len(cases.question):
            return
        if not variables:
            yield cases
            return
        variable, *later = variables
        needed = {self.target}.union(*(self.graph[child] for child in later))
        own = self.tables.counts(variable, ())
        most_branches = own.lengths[positions(own.situations, self.person[cases.question])]
        for start, end in block_edges(most_branches.cumsum(), _MOST_CASES):
            branches = self._branches(cases.take(slice(start, end)), variable, needed)
            yield from self.through(self.merged(list(branches), needed), later)

    def merged(self, parts: list[_Cases], needed: set[Variable]) -> _Cases:
        """The cases with all other variables summed out, in order of question and states."""
        question = np.concatenate([part.question for part in parts])
        kept = {
            variable: np.concatenate([part.states[variable] for part in parts])
            for variable in parts[0].states
            if variable in needed
        }
        key = self.tables.key(question, kept)
        order = np.argsort(key, kind="stable")
        starts = np.flatnonzero(run_starts(key[order]))
        weight = np.add.reduceat(np.concatenate([part.weight for part in parts])[order], starts)
        rows = order[starts]
        return _Cases(question[rows], weight, {v: codes[rows] for v, codes in kept.items()})

    def _branches(
        self, cases: _Cases, variable: Variable, needed: set[Variable]
    ) -> Iterator[_Cases]:
        """One part for each layer of the variable's table, which passes on what weight is left."""
        for table, prior_weight in self.tables.layers(variable, self.graph[variable]):
            if not cases.states.keys() <= needed.union(table.given):
                cases = self.merged([cases], needed.union(table.given))
            given = {parent: self._states(cases, parent) for parent in table.given}
            key = self.tables.key(self.person[cases.question], given)
            situation = positions(table.situations, key)
            totals = table.totals[situation] + prior_weight
            rows, entries = spans(table.starts[situation], table.lengths[situation])
            branched = cases.take(rows, table.counts[entries] / totals[rows])
            yield self._settled(branched, variable, table.states[entries])
            if prior_weight:
                cases = _Cases(cases.question, cases.weight * prior_weight / totals, cases.states)
            else:
                cases = cases.take(situation < 0)

    def _settled(self, cases: _Cases, variable: Variable, states: Ints) -> _Cases:
        if variable in self.evidence:
            return cases.take(states == self._states(cases, variable))
        return _Cases(cases.question, cases.weight, cases.states | {variable: states})

    def _states(self, cases: _Cases, variable: Variable) -> Ints:
        if variable in self.evidence:
            return self.evidence[variable][cases.question]
        return cases.states[variable]
