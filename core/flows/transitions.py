"""The flows between areas, and the commonest chains of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from ..areas.model import AreaModel
from ..errors import WaypostError
from ..geo import lines
from ..groups import combine, count_distinct, first_rows
from ..posts import TEXT, Ints, require_clock
from ..progress import SILENT, Progress
from .settings import FlowSettings
from .table import Places, flow_table
from .visits import Visits, find_visits

_JOURNEY_SIGMAS = 1.5
"""A flow that ends nearer than this to its origin's centre is people staying put."""
_FEWEST_STOPS_IN_A_PATTERN = 3
_PATTERN_TYPES = {
    "areas": TEXT,
    "label": TEXT,
    "from_slot": "int32",
    "to_slot": "int32",
    "stops": "int32",
    "trips": "int64",
    "users": "int64",
    "geometry": object,
}


@dataclass(frozen=True)
class FlowFit:
    flows: pd.DataFrame
    patterns: pd.DataFrame


def find_flows(
    posts: pd.DataFrame,
    areas: AreaModel,
    settings: FlowSettings = FlowSettings(),
    progress: Progress = SILENT,
) -> FlowFit:
    """`posts` have the `slot`, `area_id` and `membership` that these areas gave them."""
    require_clock(posts)
    if "area_run" in posts and (posts["area_run"] != areas.run).any():
        raise WaypostError(
            "The posts' areas and AREAS come from different runs. Give the AREAS made with these "
            "posts, or run 'Assign posts to saved areas' on them first."
        )
    visits = find_visits(
        posts,
        posts["slot"].to_numpy("int64"),
        areas.rows_of(posts["area_id"]),
        posts["membership"].to_numpy("float64", na_value=0),
        areas.slots,
        settings,
    )
    progress.at(0.5)
    flows = flow_table(visits, _as_places(areas), settings, progress)
    progress.at(0.7)
    return FlowFit(flows, _patterns(visits, areas, settings))


def _as_places(areas: AreaModel) -> Places:
    radius = areas.spreads
    labels = areas.table["label"].astype(TEXT).array
    lon, lat = areas.plane.unproject(areas.centres)
    return Places(areas.ids, labels, lon, lat, _JOURNEY_SIGMAS * radius, areas.slots, areas.run)


def _patterns(visits: Visits, areas: AreaModel, settings: FlowSettings) -> pd.DataFrame:
    """Chains of two or more moves, up to a whole day's slots, that enough people make."""
    visits = replace(visits, leads_on=visits.leads_on & (np.roll(visits.area, -1) >= 0))
    begins, chain = np.arange(len(visits.area)), visits.area
    found = []
    for stops in range(2, len(areas.slots) + 1):
        goes_on = visits.leads_on[begins + stops - 2]
        begins = begins[goes_on]
        chain = combine(chain[goes_on], visits.area[begins + stops - 1])
        if stops >= _FEWEST_STOPS_IN_A_PATTERN:
            first, trips = first_rows(chain), np.bincount(chain)
            people = count_distinct(chain, visits.person[begins])
            ranked = np.lexsort((-trips, -people))[: settings.max_patterns]
            for group in ranked[people[ranked] >= settings.min_users]:
                route = visits.area[begins[first[group]] :][:stops]
                found.append(_pattern_row(route, trips[group], people[group], areas))
    patterns = pd.DataFrame(found, columns=list(_PATTERN_TYPES)).astype(_PATTERN_TYPES)
    ranked_patterns = patterns.sort_values(["users", "trips"], ascending=False, ignore_index=True)
    return ranked_patterns.head(settings.max_patterns)


def _pattern_row(route: Ints, trips: int, people: int, areas: AreaModel) -> tuple[object, ...]:
    slots = areas.slot_of[route]
    stops = zip(slots, areas.table["label"].iloc[route], strict=True)
    line: shapely.LineString = lines(*areas.plane.unproject(areas.centres[route][None]))[0]
    return (
        " → ".join(map(str, areas.ids[route])),
        " → ".join(f"{areas.slots.names[slot - 1]}: {label}" for slot, label in stops),
        slots[0],
        slots[-1],
        len(route),
        trips,
        people,
        line,
    )
