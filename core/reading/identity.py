"""Post ids, exact repeats and pseudonyms."""

import hashlib
import hmac

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..groups import turns
from ..posts import TEXT, Bools, Ints, coordinates, take, text_of, utc_seconds
from ..progress import heed_cancel, slices
from .clocks import LOCAL_FIELDS
from .names import is_row_number
from .values import as_column, strings

Hashes = NDArray[np.uint64]

_ID_BITS = 53
_BLOCK = 100_000
_COVERED = ("post_id", "user_id", "time", "utc_offset", *LOCAL_FIELDS, "text", "lon", "lat")


def identify(posts: pd.DataFrame) -> tuple[Ints, Bools]:
    """(a unique id for each post, which rows repeat an earlier one in every field).

    The id comes from user, time, place and text. Posts that share those but differ elsewhere, such
    as two photos of one second, are told apart by their other fields.
    """
    hashes = _hash_text(text_of(posts, "user_id"), few_values=True)
    hashes = _mix(hashes, _hash_text(text_of(posts), few_values=False))
    hashes = _mix(hashes, utc_seconds(posts))
    for degrees in coordinates(posts):
        # Rounded off centre, so that a last digit of 5 does not flip on a trip through a CRS.
        hashes = _mix(hashes, np.floor(degrees * 1e6 + 0.5432).astype("int64"))
    ids = _as_ids(hashes)
    repeated = np.zeros(len(posts), bool)
    twins = np.flatnonzero(pd.Series(ids).duplicated(keep=False))
    if twins.size:
        fields = [name for name in posts if name not in _COVERED and not is_row_number(name)]
        whole = _mix(hashes[twins], posts["time"].to_numpy("datetime64[ms]")[twins].view("int64"))
        for _, values in take(posts[sorted(fields)], twins).items():
            codes, cells = pd.factorize(values, use_na_sentinel=False)
            texts = as_column(strings(pd.Series(cells))).fillna("")
            whole = _mix(whole, _hash_text(texts, few_values=False)[codes])
        repeated[twins] = pd.Series(whole).duplicated()
        # Ordered by content, so that the ids do not depend on the order of the rows.
        order = np.argsort(whole, kind="stable")
        distinct = twins[order][~repeated[twins[order]]]
        turn = turns(ids[distinct])
        later = distinct[turn > 0]
        ids[later] = _as_ids(_mix(hashes[later], turn[turn > 0]))
    return ids, repeated


def _hash_text(text: pd.Series, few_values: bool) -> Hashes:
    codes, values = pd.factorize(text) if few_values else (slice(None), text)
    hashes = np.empty(len(values), "uint64")
    for rows in slices(len(values), _BLOCK):
        heed_cancel()
        hashes[rows] = pd.util.hash_array(values.array[rows].to_numpy(object), categorize=False)
    return hashes[codes]


def _mix(hashes: Hashes, values: Ints) -> Hashes:
    return pd.util.hash_array(hashes * np.uint64(1_000_003) + values.astype("uint64"))


def _as_ids(hashes: Hashes) -> Ints:
    return (hashes >> np.uint64(64 - _ID_BITS)).astype("int64")


def pseudonyms(users: pd.Series, key: str) -> pd.Series:
    """A keyed hash of each id. With no key, the list of all the ids serves as one."""
    codes, ids = pd.factorize(users, sort=True)
    secret = hashlib.sha256((key or "\n".join(ids)).encode()).digest()
    names = ["p" + hmac.digest(secret, name.encode(), "sha256")[:8].hex() for name in ids]
    return pd.Series(pd.array(names, dtype=TEXT).take(codes, allow_fill=True))
