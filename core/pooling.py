"""Counts trips into flows, and pools those that too few people make."""

import numpy as np
import pandas as pd

from .groups import combine, count_distinct, first_rows
from .posts import Floats, Ints

POOLED = -1


def pool_flows(
    origin: list[Ints], destination: Ints, person: Ints, min_users: int, trips: Floats | None = None
) -> tuple[Ints, pd.DataFrame]:
    """(one input row of each flow, the flows' `destination`, `trips`, `users` and `share`).

    `origin` is the keys that make an origin. Its flows under the floor become one, to `POOLED`,
    with no counts. An origin with too few people in all has no flows.
    """
    source = combine(*origin)
    flow = combine(source, destination)
    destination = np.where(count_distinct(flow, person)[flow] >= min_users, destination, POOLED)
    flow = combine(source, destination)
    first = first_rows(flow)
    made, pooled = np.bincount(flow, trips), destination[first] == POOLED
    flows = pd.DataFrame(
        {
            "destination": destination[first],
            "trips": pd.arrays.IntegerArray(made.astype("int64"), pooled),
            "users": pd.arrays.IntegerArray(count_distinct(flow, person), pooled.copy()),
            "share": made / np.bincount(source, trips)[source[first]],
        }
    )
    shown = count_distinct(source, person)[source[first]] >= min_users
    return first[shown], flows[shown].reset_index(drop=True)
