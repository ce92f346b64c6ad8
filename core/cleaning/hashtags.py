"""Finds and strips hashtags, in any script."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrow import text_array, text_blocks
from ..posts import TEXT, Bools, Ints
from ..progress import SILENT, Progress
from .wording import LINK

_BLOCK_BYTES = 2_000_000


@dataclass(frozen=True)
class Hashtags:
    """Every use of a tag, in the order of the texts."""

    row: Ints
    tag: Ints
    names: pd.Index
    """In lower case, without the sign."""


@functools.cache
def _pattern() -> re.Pattern[str]:
    """Matches a tag as group 1, and links and HTML entities so as to step over their '#'."""
    # Python's \w lacks the vowel signs of Hindi, Thai and others, and Persian's joiners.
    letters = map(chr, range(0x300, 0x3100))
    marks = "".join(c for c in letters if unicodedata.category(c) in ("Mn", "Mc")) + "\u200c"
    return re.compile(rf"{LINK}|&#\w+;|[#＃](\d*[^\W\d][\w{marks}]*)")


def find_hashtags(texts: pd.Series, progress: Progress = SILENT) -> Hashtags:
    rows = np.flatnonzero(texts.str.contains("[#＃]").to_numpy(bool))
    found: list[list[str]] = []
    for block in _in_blocks(texts.iloc[rows], progress):
        found += map(_pattern().findall, block)
    row = np.repeat(rows, np.fromiter(map(len, found), "int64"))
    written = np.array(list(itertools.chain.from_iterable(found)), object)
    is_tag = written != ""
    spelling, spellings = pd.factorize(written[is_tag])
    folded = [unicodedata.normalize("NFKC", name).lower() for name in spellings]
    tag, names = pd.factorize(pd.Series(folded, dtype=TEXT), sort=True)
    return Hashtags(row[is_tag], tag[spelling], names)


def strip_hashtags(
    texts: pd.Series, tags: Hashtags, unwanted: Bools, progress: Progress
) -> pd.Series:
    """The texts without the uses that are `unwanted`."""
    rows = np.unique(tags.row[unwanted])
    verdicts = iter(unwanted[np.isin(tags.row, rows)].tolist())

    def replacement(match: re.Match[str]) -> str:
        return "" if match[1] and next(verdicts) else match[0]

    stripped = []
    for written in _in_blocks(texts.iloc[rows], progress):
        stripped += [re.sub(" +", " ", _pattern().sub(replacement, t)).strip() for t in written]
    texts = texts.copy()
    texts.iloc[rows] = stripped
    return texts


def _in_blocks(texts: pd.Series, progress: Progress) -> Iterator[list[str]]:
    blocks = text_blocks(text_array(texts), _BLOCK_BYTES)
    return (texts.iloc[rows].tolist() for rows in progress.each(blocks))
