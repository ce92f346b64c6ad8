"""A travel model for each person: DBSCAN seeds a Gaussian hidden Markov model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..geo import compass, from_cartesian, offsets_m, shift, to_cartesian
from ..groups import block_edges, run_starts
from ..posts import Floats, Ints
from ..progress import SILENT, Progress
from .chains import Chains
from .dbscan import NOISE, dbscan
from .hmm import fit_hmms
from .settings import ModelSettings

MAX_STATES = 200
MAX_POSTS_TIMES_STATES = 30_000_000
"""For one person, who is fitted in one piece."""
_BATCH = 500_000
"""Posts times states that are fitted together."""


@dataclass(frozen=True)
class PersonalModels:
    state: Ints
    """For each post its row of `gaussians`, or -1."""
    gaussians: pd.DataFrame
    """A row for each state, visited or not, with its person's `log_lik` and `converged`."""


def fit_people(
    lon: Floats, lat: Floats, person: Ints, settings: ModelSettings, progress: Progress = SILENT
) -> PersonalModels:
    """Fit some people, whose posts come together and in time order."""
    points = to_cartesian(lon, lat)
    person = run_starts(person).cumsum() - 1
    needed = np.ceil(np.bincount(person) * settings.min_percent / 100).astype("int64")
    cluster = dbscan(points, person, 1000 * settings.radius_km, needed[person], progress)
    clustered = cluster != NOISE
    # Numbered as they first appear, each person's clusters are consecutive.
    cluster[clustered] = pd.factorize(cluster[clustered])[0]
    seeds = pd.DataFrame(points[clustered]).groupby(cluster[clustered]).mean().to_numpy()
    owner = np.zeros(len(seeds), "int64")
    owner[cluster[clustered]] = person[clustered]
    states = np.bincount(owner, minlength=len(needed))
    first_state = states.cumsum() - states

    fitted = states[person] > 0 if settings.fit_strays else clustered
    lengths = np.bincount(person[fitted], minlength=len(needed))
    _refuse_too_large(states, lengths)
    state, tables = np.full(len(person), NOISE), []
    for people in progress.each(_batches(states, lengths)):
        rows = np.flatnonzero(fitted & np.isin(person, people))
        own = first_state[people, None] + np.arange(states[people[0]])
        base = first_state[person[rows]]
        chains = Chains(lengths[people], progress)
        path, table = _fit_batch(chains, points[rows], seeds[own], cluster[rows] - base, settings)
        state[rows] = base + path
        tables.append(table.set_axis(own.ravel()))
    return PersonalModels(state, pd.concat(tables).sort_index() if tables else pd.DataFrame())


def _refuse_too_large(states: Ints, lengths: Ints) -> None:
    too_large = (states > MAX_STATES) | (states * lengths > MAX_POSTS_TIMES_STATES)
    if too_large.any():
        worst = too_large.argmax()
        raise WaypostError(
            f"One account has {lengths[worst]:,} posts in {states[worst]:,} places; the limits are "
            f"{MAX_STATES} places and {MAX_POSTS_TIMES_STATES:,} posts times places. Remove "
            "automated accounts, or raise the radius or the least share of a person's posts."
        )


def _batches(states: Ints, lengths: Ints) -> list[Ints]:
    """Groups of people with the same number of states."""
    batches: list[Ints] = []
    for k in np.unique(states[states > 0]):
        people = np.flatnonzero(states == k)
        edges = block_edges((k * lengths[people]).cumsum(), _BATCH)
        batches += [people[start:end] for start, end in edges]
    return batches


def _fit_batch(
    chains: Chains, points: Floats, seeds: Floats, first_states: Ints, settings: ModelSettings
) -> tuple[Ints, pd.DataFrame]:
    """`seeds` is (people, k, 3). The model works in kilometres."""
    lon, lat = from_cartesian(seeds)
    origins, axes, k = to_cartesian(lon, lat), compass(lon, lat), seeds.shape[1]
    offsets = np.empty((2, len(points), k))
    for state in range(k):
        chains.progress.check()
        seen = offsets_m(points, chains.spread(origins[:, state]), chains.spread(axes[:, state]))
        offsets[..., state] = seen / 1000
    fit = fit_hmms(
        chains,
        offsets,
        first_states,
        settings.min_spread_km,
        settings.iterations,
        settings.tolerance,
    )
    lon, lat = shift(lon, lat, 1000 * fit.parameters.means)
    variances, directions = np.linalg.eigh(fit.parameters.covariances)
    columns = {
        "centre_lon": lon,
        "centre_lat": lat,
        "major_km": np.sqrt(variances[..., 1]),
        "minor_km": np.sqrt(variances[..., 0]),
        "bearing": np.degrees(np.arctan2(directions[..., 0, 1], directions[..., 1, 1])) % 180,
        "log_lik": fit.log_likelihood.repeat(k),
        "converged": fit.converged.repeat(k),
    }
    return fit.path, pd.DataFrame({name: values.ravel() for name, values in columns.items()})
