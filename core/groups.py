"""Counting, ranking and slicing rows that are grouped by an integer code."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .posts import TEXT, Bools, Floats, Ints
from .progress import heed_cancel


def combine(*keys: Ints) -> Ints:
    """One code from 0 up for each distinct combination of keys, in order of first appearance."""
    codes = pd.factorize(keys[0])[0]
    for key in keys[1:]:
        heed_cancel()
        more, distinct = pd.factorize(key)
        codes = pd.factorize(codes * len(distinct) + more)[0]
    return codes


def count_distinct(group: Ints, member: Ints, groups: int = 0) -> Ints:
    """How many different members (people, say) each group has. Both are codes from 0 up."""
    heed_cancel()
    width = int(member.max(initial=0)) + 1
    pairs = pd.unique(group.astype("int64") * width + member)
    return np.bincount(pairs // width, minlength=groups)


def run_starts(*sorted_keys: Ints) -> Bools:
    """True at each row where any key differs from the row before."""
    starts = np.zeros(len(sorted_keys[0]), bool)
    starts[:1] = True
    for key in sorted_keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def commonest_names(
    group: ArrayLike, name: ArrayLike, person: ArrayLike, min_users: int, most: int
) -> pd.Series:
    """By group, the names that most people use, as one text. Those under the floor are left out."""
    uses = pd.DataFrame({"group": group, "name": name, "person": person})
    people = uses.groupby(["group", "name"])["person"].nunique()
    ranked = people[people >= min_users].sort_values(ascending=False, kind="stable").reset_index()
    return ranked.groupby("group").head(most).groupby("group")["name"].agg(", ".join).astype(TEXT)


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For ranges laid end to end: which range each element is from, and the element."""
    heed_cancel()
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + np.repeat(starts - lengths.cumsum() + lengths, lengths)


def ranks_within(sorted_groups: Ints) -> Ints:
    """0 for the first row of each group, 1 for the second..."""
    rows = np.arange(len(sorted_groups))
    return rows - np.maximum.accumulate(rows * run_starts(sorted_groups))


def best_rows(sorted_groups: Ints, scores: Floats | Ints) -> Ints:
    """The row with the top score in each group; the first, if several share it."""
    starts = run_starts(sorted_groups)
    tops = np.maximum.reduceat(scores, np.flatnonzero(starts))
    rows = np.flatnonzero(scores >= tops[starts.cumsum() - 1] * (1 - 1e-9))
    return rows[run_starts(sorted_groups[rows])]


def positions(known: pd.Index, keys: Ints) -> Ints:
    """Where each key is in `known`, or -1."""
    return known.get_indexer(pd.Index(keys, copy=False))


def block_edges(running_total: Ints, size: int) -> list[tuple[int, int]]:
    """(start, end) of runs of rows that each hold about `size` of a running total."""
    starts = np.flatnonzero(np.diff(running_total // size, prepend=-1)).tolist()
    return list(zip(starts, [*starts[1:], len(running_total)], strict=False))


def first_rows(group: Ints) -> Ints:
    """The first row of each group, in the order of their codes."""
    heed_cancel()
    rows = np.flatnonzero(~pd.Series(group).duplicated().to_numpy())
    return rows[np.argsort(group[rows])]


def rows_by_group(group: Ints) -> dict[int, Ints]:
    return pd.Series(group).groupby(group).indices


def turns(group: Ints) -> Ints:
    """How many earlier rows are in the same group, wherever they lie."""
    heed_cancel()
    return pd.Series(group).groupby(group, sort=False).cumcount().to_numpy()
