"""Flows between places, as counted moves and in the paper's density form."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ..errors import WaypostError
from ..geo import distance_m
from ..groups import block_edges
from ..pooling import pool_flows
from ..posts import TEXT, Floats, Ints, take
from ..progress import SILENT, Progress
from .places import Places
from .settings import SEASONS, FlowSettings
from .shapes import geodesics, with_geometry
from .states import States, checked, move_ends

ALL_YEAR = "All year"
MAX_STATE_PLACE_PAIRS = 20_000_000
_BLOCK = 200_000


def travel_flows(
    states: pd.DataFrame,
    moves: pd.DataFrame,
    places: Places,
    settings: FlowSettings = FlowSettings(),
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A line for each pair of places that enough people travelled, the largest first.

    An origin's other flows are pooled into one row that has a `share` and nothing else.
    """
    fitted, moves = States.read(states, settings.smoothing_km), checked(moves, "MOVES")
    if not moves["model"].isin(fitted.table["model"].unique()).all():
        raise WaypostError(
            "STATES and MOVES come from different runs. Use the two outputs of one "
            "'Fit personal travel models'."
        )
    origin, destination = move_ends(fitted.table, moves)
    known = (origin >= 0) & (destination >= 0)
    if not known.all():
        progress.warn(f"{(~known).sum():,} moves were left out: their states are not in STATES.")
    moves, origin, destination = take(moves, known), origin[known], destination[known]

    place = places.locate(fitted.lon, fitted.lat, settings.reach_km or fitted.radius_km)
    heights = _state_heights(fitted, places, progress.part(0, 0.6))
    periods = SEASONS if settings.by_season else {"trips": ALL_YEAR}
    tables = []
    for field, season in progress.part(0.6, 0.8).each(periods.items()):
        trips = moves[field].to_numpy()
        table = _count(place[origin], place[destination], fitted.person[origin], trips, settings)
        weights = trips * (moves["frequency"] / moves["trips"]).to_numpy() / fitted.people
        between = csr_array((weights, (origin, destination)), shape=(len(place), len(place)))
        joint = (heights.T @ between @ heights).tocoo()
        pairs = pd.DataFrame({"start": joint.row, "end": joint.col, "density": joint.data})
        table = table.merge(pairs, how="left").fillna({"density": 0})
        tables.append(table.assign(season=season))
    flows = _described(pd.concat(tables, ignore_index=True), places, progress.part(0.8, 1))
    progress.log(
        f"{flows['trips'].count():,} flows carry {flows['trips'].sum():,} of the "
        f"{moves['trips'].sum():,.0f} moves. The rest stay within a place, have an end in no "
        "place, or are under the privacy floor."
    )
    if not flows["trips"].count():
        progress.warn(
            f"No two places are linked by {settings.min_users} people. Check that the places "
            "cover the states; within one city, fit the models with a smaller radius."
        )
    return flows


def _state_heights(states: States, places: Places, progress: Progress) -> csr_array:
    """(states, places): each state's density at each place's centre."""
    centres = places.centres
    tree, reach = KDTree(centres), 1000 * states.reach_km
    sizes = tree.query_ball_point(states.centres, reach, return_length=True)
    if sizes.sum() > MAX_STATE_PLACE_PAIRS:
        raise WaypostError(
            f"{len(places):,} places are too many for states of this size. Use fewer, larger "
            "places, or less smoothing."
        )
    bounds = np.r_[0, sizes.cumsum()]
    place, values = np.empty(bounds[-1], "int64"), np.empty(bounds[-1])
    for start, end in progress.each(block_edges(bounds[:-1], _BLOCK)):
        rows, part = np.arange(start, end), slice(bounds[start], bounds[end])
        place[part] = np.concatenate(tree.query_ball_point(states.centres[rows], reach[rows]))
        values[part] = states.density(rows.repeat(sizes[rows]), centres[place[part]])
    return csr_array((values, place, bounds), shape=(len(sizes), len(places)))


def _count(
    start: Ints, end: Ints, person: Ints, trips: Floats, settings: FlowSettings
) -> pd.DataFrame:
    """Trips and people by pair of places. A pooled row has an `end` of -1."""
    counted = (start >= 0) & (end >= 0) & (start != end) & (trips > 0)
    start, end, person, trips = start[counted], end[counted], person[counted], trips[counted]
    first, flows = pool_flows([start], end, person, settings.min_users, trips)
    flows = flows.rename(columns={"destination": "end"}).assign(start=start[first])
    return flows.sort_values(["start", "end"])


def _described(table: pd.DataFrame, places: Places, progress: Progress) -> pd.DataFrame:
    table = table.sort_values("trips", ascending=False, kind="stable", ignore_index=True)
    start, end = (table[name].to_numpy("int64") for name in ("start", "end"))
    ends = np.column_stack([places.lon[start], places.lat[start], places.lon[end], places.lat[end]])
    flows = pd.DataFrame(
        {
            "from_area": places.ids[start],
            "to_area": pd.array(places.ids[end], dtype="Int64"),
            "from_label": places.names.array[start],
            "to_label": places.names.array[end],
            "season": table["season"].astype(TEXT),
            "trips": table["trips"].astype("Int64"),
            "users": table["users"].astype("Int64"),
            "share": table["share"].astype("float64"),
            "density": table["density"].astype("float64"),
            "km": distance_m(*ends.T) / 1000,
        }
    )
    flows = with_geometry(flows, lambda rows: geodesics(*ends[rows].T), progress)
    flows.loc[end < 0, ["to_area", "to_label", "density", "km", "geometry"]] = None
    return flows
