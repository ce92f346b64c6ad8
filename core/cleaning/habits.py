"""Where and when each account posts: the measures that tell a machine from a person."""

import numpy as np
import pandas as pd

from ..geo import box_codes
from ..groups import combine, count_distinct, run_starts
from ..posts import DAY, HOUR, Bools, Floats, Ints
from .settings import ProfileSettings
from .timelines import Timelines

_SLEEP_HOURS = 6
_SHORTEST_BEAT_SECONDS = 50
_BEAT_WIDTH = 0.02
_LEAST_EVIDENCE = 10
"""Shares are taken of at least this many cases, so that two out of three proves nothing."""


def usual_points(lines: Timelines) -> Floats:
    """(accounts, 3) the median position, which is the spot itself if most posts are on one."""
    return pd.DataFrame(lines.points).groupby(lines.account).median().to_numpy()


def measure_habits(lines: Timelines, usual: Floats, settings: ProfileSettings) -> pd.DataFrame:
    """A row for each account."""
    spot = box_codes(lines.points, settings.spot_metres)
    days = np.bincount(account_days(lines)[0], minlength=len(lines.sizes))
    away = lines.points - usual[lines.account]
    on_spot = np.einsum("ij,ij->i", away, away) <= settings.spot_metres**2
    new_hour = run_starts(lines.account, lines.local_seconds // HOUR) & lines.timed
    return pd.DataFrame(
        {
            "posts": lines.sizes,
            "days": days,
            "hours": lines.count(new_hour),
            "locations": count_distinct(lines.account, spot),
            "spot_share": lines.count(on_spot) / lines.sizes,
            "jump_share": _jump_share(lines, spot),
            "clockwork_share": _clockwork_share(lines),
            "night_share": _night_share(lines, new_hour),
        }
    )


def account_days(lines: Timelines) -> tuple[Ints, Ints]:
    """For each local date on which an account posted: the account, and how many posts."""
    day = lines.local_seconds // DAY
    day = day - day.min(initial=0)
    width = day.max(initial=0) + 1
    keys, posts = np.unique(lines.account * width + day, return_counts=True)
    return keys // width, posts


def most_common_count(account: Ints, value: Ints, accounts: int) -> Ints:
    """How often each account has its commonest value."""
    pair = combine(account, value)
    most = np.zeros(accounts, "int64")
    np.maximum.at(most, account, np.bincount(pair)[pair])
    return most


def _share(part: Ints, whole: Ints) -> Floats:
    return part / np.maximum(whole, _LEAST_EVIDENCE)


def _jump_share(lines: Timelines, spot: Ints) -> Floats:
    """The share of an account's moves that nobody could make in the time.

    Someone who often tags the whole city jumps too, but to and from one spot. So the spot with
    most of an account's jumps is left out.
    """
    moves, impossible = lines.moves
    jumps = moves[impossible]
    ends = np.r_[jumps, jumps + 1]
    at_one_spot = most_common_count(lines.account[ends], spot[ends], len(lines.sizes))
    return _share(lines.count(jumps) - at_one_spot, lines.count(moves) - at_one_spot)


def _clockwork_share(lines: Timelines) -> Floats:
    """The share of an account's pauses that have its commonest length, to within about 2%."""
    # Rounded times make short pauses equal for everyone.
    shortest = max(_SHORTEST_BEAT_SECONDS, 4 * lines.rounding)
    timed = lines.timed[lines.steps]
    paused = timed & (lines.step_seconds >= shortest)
    beat = (np.log(lines.step_seconds[paused]) / _BEAT_WIDTH).astype("int64")
    width = beat.max(initial=0) + 2
    keys, counts = np.unique(lines.account[lines.steps[paused]] * width + beat, return_counts=True)
    # A beat can straddle two bins.
    counts[:-1] += counts[1:] * (np.diff(keys) == 1)
    commonest = np.zeros(len(lines.sizes), "int64")
    np.maximum.at(commonest, keys // width, counts)
    pauses = timed & (lines.step_seconds >= _SHORTEST_BEAT_SECONDS)
    return _share(commonest, lines.count(lines.steps[pauses]))


def _night_share(lines: Timelines, new_hour: Bools) -> Floats:
    """The share of its active hours that fall in an account's own six quietest hours of the day.

    It is near 0 for someone who sleeps, at whatever time, and near 0.25 for a machine.
    """
    active = lines.count(new_hour)
    # With under four active hours, some six hours of the day are empty.
    busy = active >= 24 // _SLEEP_HOURS
    counted = new_hour & busy[lines.account]
    keys = (busy.cumsum() - 1)[lines.account[counted]] * 24 + lines.local_seconds[
        counted
    ] % DAY // HOUR
    by_hour = np.bincount(keys, minlength=24 * busy.sum()).reshape(-1, 24)
    quietest = np.zeros(len(busy), "int64")
    running = np.hstack([by_hour, by_hour[:, :_SLEEP_HOURS]]).cumsum(axis=1)
    quietest[busy] = (running[:, _SLEEP_HOURS:] - running[:, :-_SLEEP_HOURS]).min(axis=1)
    return _share(quietest, active)
