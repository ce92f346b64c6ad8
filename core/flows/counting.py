"""Counts moves into flows, under the privacy floor."""

import numpy as np
import pandas as pd

from ..pooling import pool_flows
from .visits import Visits


def count_flows(visits: Visits, min_users: int) -> pd.DataFrame:
    """`origin`, `destination`, `from_slot`, `to_slot`, `trips`, `users` and `share`.

    Small flows are pooled for each origin and destination slot.
    """
    move = np.flatnonzero(visits.leads_on)
    person, origin, from_slot = visits.person[move], visits.area[move], visits.slot[move]
    destination, to_slot = visits.area[move + 1], visits.slot[move + 1]
    first, flows = pool_flows([origin, from_slot, to_slot], destination, person, min_users)
    flows.insert(0, "origin", origin[first])
    flows.insert(2, "from_slot", from_slot[first].astype("int32"))
    flows.insert(3, "to_slot", to_slot[first].astype("int32"))
    return flows.sort_values(
        ["from_slot", "origin", "to_slot", "trips", "destination"],
        ascending=[True, True, True, False, True],
        ignore_index=True,
    )
