"""Counts trips into flows, and pools those that too few people make."""

import numpy as np
import pandas as pd

from .groups import tally
from .posts import Floats, Ints

POOLED = -1


def pool_flows(
    origin: list[Ints], destination: Ints, person: Ints, min_users: int, trips: Floats | None = None
) -> tuple[Ints, pd.DataFrame]:
    """(one input row of each flow, the flows' `destination`, `trips`, `users` and `share`).

    `origin` is the keys that make an origin. Its flows under the floor become one, to `POOLED`,
    with no counts. An origin with too few people in all has no flows.
    """
    source, _, _, people_leaving = tally(origin, person)
    flow, _, _, people = tally([source, destination], person)
    destination = np.where(people[flow] >= min_users, destination, POOLED)
    flow, first, _, people = tally([source, destination], person)
    made, pooled = np.bincount(flow, trips), destination[first] == POOLED
    flows = pd.DataFrame(
        {
            "destination": destination[first],
            "trips": pd.arrays.IntegerArray(made.astype("int64"), pooled),
            "users": pd.arrays.IntegerArray(people, pooled.copy()),
            "share": made / np.bincount(source, trips)[source[first]],
        }
    )
    shown = people_leaving[source[first]] >= min_users
    return first[shown], flows[shown].reset_index(drop=True)
