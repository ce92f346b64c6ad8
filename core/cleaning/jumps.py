"""Removes posts that their author could not have reached in time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..geo import spot_codes
from ..posts import Bools, Floats, Ints, coordinates, split_removed
from ..progress import SILENT, Progress
from .reach import Reach
from .settings import JumpSettings
from .timelines import Timelines

if TYPE_CHECKING:
    from .roads import RoadNetwork

JUMP, FAKE_LOCATION = "Impossible jump", "Location that most posts jump to"

_LOOK_BACK = 8
"""A run of fewer false posts than this is removed whole, in one round."""
_ROUNDS = 5
_BLOCK = 20_000
_COST_A_METRE = 1e-10
"""Only breaks ties: of equally many posts, those on the shorter route are kept."""


@dataclass(frozen=True)
class JumpFilter:
    kept: pd.DataFrame
    removed: pd.DataFrame
    reach: Reach
    jumps: Ints
    witnesses: Ints
    """Entries of `reach`: each post that jumped, and the post that it is out of reach of."""


def remove_fake_transitions(
    posts: pd.DataFrame,
    settings: JumpSettings = JumpSettings(),
    roads: "RoadNetwork | None" = None,
    progress: Progress = SILENT,
) -> JumpFilter:
    """Removes the fewest posts that leave each person a possible route."""
    lines = Timelines.of(posts)
    if undated := int((~lines.timed).sum()):
        progress.warn(f"{undated:,} posts have no time of day, and were not checked for jumps.")
        lines = lines.only(lines.timed)
    if lines.rounding > settings.time_error:
        progress.log(f"All times are rounded to {lines.rounding:,} seconds, which is allowed for.")
    lon, lat = coordinates(posts)
    time_error = max(settings.time_error, lines.rounding)
    reach = Reach(lines, lon[lines.row], lat[lines.row], settings, roads, time_error)

    witness = np.full(len(lines.row), -1)
    for number in range(_ROUNDS):
        if not _remove_round(
            reach, witness, progress.part(1 - 0.3**number, 1 - 0.3 ** (number + 1))
        ):
            break
    jumps = np.flatnonzero(witness >= 0)
    reasons = np.full(len(posts), None, object)
    reasons[_at_fake_locations(lon, lat, lines.row[jumps], settings)] = FAKE_LOCATION
    reasons[lines.row[jumps]] = _jump_reasons(lines, jumps, witness[jumps])
    removed = pd.notna(reasons)
    progress.log(
        f"{len(jumps):,} posts were impossible jumps, and {removed.sum() - len(jumps):,} more were "
        "at locations that most posts jump to."
    )
    return JumpFilter(
        *split_removed(posts, removed, reasons[removed]), reach, jumps, witness[jumps]
    )


def _remove_round(reach: Reach, witness: Ints, progress: Progress) -> bool:
    """Gives a `witness` to each post that goes. False if there was no impossible step left."""
    left = np.flatnonzero(witness < 0)
    account = reach.lines.account[left]
    steps = np.flatnonzero(account[1:] == account[:-1])
    broken = steps[reach.impossible(left[steps], left[steps + 1], progress.part(0, 0.3))]
    if not len(broken):
        return False
    # Only the posts around a broken step are in doubt.
    doubted = np.zeros(len(left), bool)
    for offset in range(1 - _LOOK_BACK, _LOOK_BACK + 1):
        near = np.clip(broken + offset, 0, len(left) - 1)
        doubted[near[account[near] == account[broken]]] = True
    places = np.flatnonzero(doubted)
    entries = left[places]
    starts = np.r_[True, (np.diff(places) > 1) | (np.diff(account[places]) != 0)]
    stretch = starts.cumsum()

    costs = np.full((len(entries), _LOOK_BACK), np.inf)
    back, later = np.nonzero([np.roll(stretch, n) == stretch for n in range(1, _LOOK_BACK + 1)])
    back, later = back[later > back], later[later > back]
    start, end = entries[later - back - 1], entries[later]
    possible = ~reach.impossible(start, end, progress.part(0.3, 0.7))
    costs[later, back] = np.where(possible, _COST_A_METRE * reach.lines.metres(start, end), np.inf)

    kept = _longest_routes(costs, starts, progress.part(0.7, 1))
    clashes = ~possible & (kept[later] != kept[later - back - 1])
    # Written from the farthest neighbour to the nearest, which therefore stays.
    witness[entries[~kept]] = entries[_nearest_kept(kept, stretch)]
    gone, stays = np.where(kept[later], [start, end], [end, start])[:, clashes][:, ::-1]
    witness[gone] = stays
    return True


def _longest_routes(costs: Floats, starts: Bools, progress: Progress) -> Bools:
    """In each stretch, the most posts of which each can be reached from the one before.

    `costs[i, n]` is that of coming to post i from n + 1 posts back.
    """
    score, previous, ends = [0.0] * len(costs), [-1] * len(costs), []
    first = best = distant = -1
    for block in progress.blocks(len(costs), _BLOCK):
        rows = zip(costs[block].tolist(), starts[block], strict=True)
        for post, (row, begins) in enumerate(rows, block.start):
            if begins:
                ends.append(best)
                first, best, distant = post, post, -1
            # A route may also resume after more posts than were compared; the next round checks it.
            beyond = post - _LOOK_BACK - 1
            if beyond >= first and (distant < 0 or score[beyond] > score[distant]):
                distant = beyond
            top, source = (score[distant], distant) if distant >= 0 else (0.0, -1)
            for earlier, cost in zip(range(post - 1, first - 1, -1), row, strict=False):
                if score[earlier] - cost > top:
                    top, source = score[earlier] - cost, earlier
            score[post], previous[post] = top + 1, source
            if score[post] > score[best]:
                best = post
    kept = np.zeros(len(costs), bool)
    for post in (*ends, best):
        while post >= 0:
            kept[post], post = True, previous[post]
    return kept


def _nearest_kept(kept: Bools, stretch: Ints) -> Ints:
    """For each post that goes, the last kept one before it in its stretch, or else the next."""
    stays, gone = np.flatnonzero(kept), np.flatnonzero(~kept)
    following = np.searchsorted(stays, gone)
    before, after = (
        stays[np.maximum(following - 1, 0)],
        stays[np.minimum(following, len(stays) - 1)],
    )
    return np.where(stretch[before] == stretch[gone], before, after)


def _at_fake_locations(lon: Floats, lat: Floats, jumped: Ints, settings: JumpSettings) -> Bools:
    spot = spot_codes(lon, lat)
    posts = np.bincount(spot)
    jumps = np.bincount(spot[jumped], minlength=len(posts))
    return (jumps >= np.maximum(settings.location_share * posts, 1))[spot]


def _jump_reasons(lines: Timelines, jumps: Ints, witnesses: Ints) -> list[str]:
    km = (lines.metres(jumps, witnesses) / 1000).tolist()
    minutes = (np.abs(lines.seconds[jumps] - lines.seconds[witnesses]) / 60).tolist()
    return [f"{JUMP}: {d:,.1f} km in {t:,.1f} min" for d, t in zip(km, minutes, strict=True)]
