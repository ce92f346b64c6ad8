"""States and moves read back from their tables, and the densities that states stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..geo import compass, to_cartesian
from ..posts import TEXT, Floats, Ints, person_codes
from ..saved import unpack
from .settings import SEASONS

REACH_SIGMAS = 4.0
"""A state's density ends here, which loses 0.03% of it."""

_STEP = "Fit personal travel models"
_NUMBERS = {
    "STATES": ("state", "occupancy", "centre_lon", "centre_lat", "major_km", "minor_km", "bearing"),
    "MOVES": ("from_state", "to_state", "trips", "frequency", *SEASONS),
}


def checked(frame: pd.DataFrame, layer: str) -> pd.DataFrame:
    """STATES or MOVES with plain numbers, whatever format they were saved in."""
    names = _NUMBERS[layer]
    if missing := [name for name in ("user_id", *names, "model") if name not in frame]:
        raise WaypostError(
            f"The layer given as {layer} lacks the fields {', '.join(missing)}. "
            f"Use the {layer} output of '{_STEP}'."
        )
    numbers = frame[list(names)].apply(pd.to_numeric, errors="coerce").astype("float64")
    if numbers.isna().any(axis=None) or frame["user_id"].isna().any():
        raise WaypostError(f"Some values of {layer} are empty or were edited. Run '{_STEP}' again.")
    return frame.assign(user_id=frame["user_id"].astype(TEXT), **numbers)


def ellipse_axes(states: pd.DataFrame) -> tuple[Floats, Floats]:
    """((n, 2) major and minor deviations in km, (n, 2, 2) their directions as rows)."""
    angle = np.radians(states["bearing"].to_numpy())
    sin, cos = np.sin(angle), np.cos(angle)
    directions = np.stack([sin, cos, cos, -sin], -1).reshape(-1, 2, 2)
    return states[["major_km", "minor_km"]].to_numpy(), directions


def move_ends(states: pd.DataFrame, moves: pd.DataFrame) -> tuple[Ints, Ints]:
    """The rows of `states` that each move leaves and reaches; -1 for one that is not there."""
    person = person_codes(pd.concat([t.filter(["user_id", "platform"]) for t in (states, moves)]))
    index = pd.MultiIndex.from_arrays([person[: len(states)], states["state"]])
    if not index.is_unique:
        raise WaypostError(f"STATES holds some states twice. Use the output of one '{_STEP}'.")
    origin, destination = (
        index.get_indexer(pd.MultiIndex.from_arrays([person[len(states) :], moves[name]]))
        for name in ("from_state", "to_state")
    )
    return origin, destination


@dataclass(frozen=True)
class States:
    """Each state as a smoothed Gaussian on the plane that touches the Earth at its centre."""

    table: pd.DataFrame
    radius_km: float
    smoothing_km: float
    person: Ints
    lon: Floats
    lat: Floats
    centres: Floats
    """(n, 3) Earth-centred metres"""
    spreads_km: Floats
    """(n, 2) along the major and the minor axis"""
    whiteners: Floats
    """(n, 2, 3): from Earth-centred metres to standard deviations along those axes"""

    @classmethod
    def read(cls, frame: pd.DataFrame, smoothing_km: float = 0.0) -> "States":
        table = checked(frame, "STATES")
        if table.empty:
            raise WaypostError("STATES is empty. Check its filter or selection.")
        runs = unpack(table.drop_duplicates("model"), "STATES", _STEP, "radius_km")
        if len(runs) > 1:
            raise WaypostError(f"STATES mixes several runs. Run '{_STEP}' once on all the posts.")
        radius_km = runs[0]["radius_km"]
        smoothing_km = smoothing_km or radius_km / 5
        lon, lat = table["centre_lon"].to_numpy(), table["centre_lat"].to_numpy()
        deviations, directions = ellipse_axes(table)
        spreads = np.hypot(deviations, smoothing_km)
        whiteners = directions @ compass(lon, lat) / (1000 * spreads[..., None])
        person, centres = person_codes(table), to_cartesian(lon, lat)
        return cls(table, radius_km, smoothing_km, person, lon, lat, centres, spreads, whiteners)

    @property
    def people(self) -> int:
        return int(self.person.max()) + 1

    @property
    def reach_km(self) -> Floats:
        return REACH_SIGMAS * self.spreads_km[:, 0]

    @cached_property
    def peaks(self) -> Floats:
        """The density per km² at each state's centre."""
        return 1 / (2 * np.pi * self.spreads_km.prod(axis=1))

    def density(self, rows: Ints, points: Floats) -> Floats:
        """Per km², of each of these states at its own one of (rows, 3) Earth-centred points."""
        scores = np.einsum("rij,rj->ir", self.whiteners[rows], points - self.centres[rows])
        return self.peaks[rows] * bell(scores)


def bell(scores: Floats) -> Floats:
    """The height of a state, 1 at its centre, at (2, ...) standard deviations along its axes."""
    squares = scores[0] * scores[0]
    squares += scores[1] * scores[1]
    inside = squares < REACH_SIGMAS**2
    # Far out, exp would slow down on numbers that are thrown away.
    np.minimum(squares, REACH_SIGMAS**2, out=squares)
    squares *= -0.5
    return np.exp(squares, out=squares) * inside
