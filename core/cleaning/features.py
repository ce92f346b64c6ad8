"""The temporal and text features by which the Filtering paper describes an account."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrow import text_array, text_blocks
from ..groups import combine, first_rows
from ..posts import Ints
from ..progress import Progress
from .habits import account_days, most_common_count
from .hashtags import find_hashtags
from .timelines import Timelines
from .wording import LINK, MENTION

# RE2 patterns, counted in the text with its links taken out. None holds a word of any language.
_COUNTED = {
    "words": r"\S+",
    "digits": r"\p{Nd}",
    "emojis": r"[\x{1F000}-\x{1F3FA}\x{1F400}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B50}]",
    "emails": r"\w@[\w-]+\.\w",
    "mentions": MENTION,
    "money": r"\p{Sc} ?\d[\d.,]*|\d ?\p{Sc}",
    "addresses": r"\b\d{1,5}(?: \p{Lu}\pL*\.?){2,}|\p{Lu}\pL+(?: \pL+)+, \d{1,4}\b",
    "phones": r"\+?\(?\d(?:[ ().-]{0,2}\d){8,14}",
}
_STATISTICS = {"min": "min", "max": "max", "mean": "mean", "median": "median", "std": "sd"}
_BLOCK_BYTES = 1_000_000


def paper_features(texts: pd.Series, lines: Timelines, progress: Progress) -> pd.DataFrame:
    """A row for each account."""
    tags = find_hashtags(texts, progress.part(0, 0.2))
    account = lines.account_of_rows()
    per_post = _counts(texts, progress.part(0.2, 0.8))
    per_post["hashtags"] = np.bincount(tags.row, minlength=len(texts))
    series = {
        "pause_seconds": (lines.account[lines.steps], lines.step_seconds),
        "daily_posts": account_days(lines),
        **{name: (account, counts) for name, counts in per_post.items()},
    }
    summaries = list(progress.part(0.8, 1).map(lambda name: _summary(name, *series[name]), series))
    features = pd.concat(summaries, axis=1).reindex(range(len(lines.sizes)))
    first_use = first_rows(combine(tags.row, tags.tag))
    favourite = most_common_count(account[tags.row[first_use]], tags.tag[first_use], len(features))
    return features.assign(favourite_tag_share=favourite / lines.sizes)


def _counts(texts: pd.Series, progress: Progress) -> dict[str, Ints]:
    counts = {name: np.zeros(len(texts), "int32") for name in (*_COUNTED, "links")}
    whole = text_array(texts)

    def count(block: slice) -> None:
        counts["links"][block] = pc.count_substring_regex(whole[block], LINK)
        column = pc.replace_substring_regex(whole[block], LINK, "")
        for name, pattern in _COUNTED.items():
            counts[name][block] = pc.count_substring_regex(column, pattern)

    list(progress.map(count, text_blocks(whole, _BLOCK_BYTES)))
    return counts


def _summary(name: str, account: Ints, values: Ints) -> pd.DataFrame:
    summary = pd.Series(values, dtype="float64").groupby(account).agg(list(_STATISTICS))
    return summary.rename(columns=_STATISTICS).add_prefix(f"{name}_")
