"""Tables of `word` and `polarity`: VADER's, or the user's own."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..fields import field_named, no_such_field
from ..posts import TEXT, text_of
from ..progress import SILENT, Progress

_NAMES = {"positive": "1", "negative": "-1", "neutral": "0"}


def english_lexicon() -> pd.DataFrame:
    path = Path(__file__).with_name("vader.csv")
    return pd.read_csv(path, dtype={"word": TEXT}, keep_default_na=False)


def read_lexicon(
    table: pd.DataFrame, word_field: str = "", polarity_field: str = "", progress: Progress = SILENT
) -> pd.DataFrame:
    """A polarity is a number on any scale about 0, or 'positive', 'negative' or 'neutral'."""
    word_field, polarity_field = word_field or "word", polarity_field or "polarity"
    words, written = (_column(table, name) for name in (word_field, polarity_field))
    numbers = written.str.lower().replace(_NAMES).str.replace(",", ".")
    polarity = pd.to_numeric(numbers, errors="coerce").to_numpy("float64", na_value=np.nan)
    usable = np.isfinite(polarity) & (words != "").to_numpy(bool)
    if not polarity[usable].any():
        raise WaypostError(
            f"No word in LEXICON has a polarity in '{polarity_field}'. That field must hold "
            "numbers above and below 0, or 'positive' and 'negative'."
        )
    if not usable.all():
        progress.warn(f"{(~usable).sum():,} rows of LEXICON lack a word or a polarity.")
    if not (polarity[usable] < 0).any():
        progress.warn("LEXICON has no negative word. Its scale must have 0 for neutral.")
    return pd.DataFrame({"word": words, "polarity": polarity})[usable]


def _column(table: pd.DataFrame, wanted: str) -> pd.Series:
    name = field_named(table, wanted)
    if not name:
        remedy = "Name the fields with its words and polarities as WORD_FIELD and POLARITY_FIELD."
        raise no_such_field(table, wanted, "LEXICON", remedy)
    return text_of(table, name).str.strip()
