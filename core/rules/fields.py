"""The user's own fields, on layers that need not be prepared posts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import WaypostError
from ..fields import chosen_field, field_named, no_such_field
from ..posts import TEXT, Floats, Ints, person_codes, text_of
from .settings import USUAL_FIELDS

_COMMENT_FIELDS = ("text", "comment", "comments", "review")


def values_of(frame: pd.DataFrame, name: str) -> pd.Series:
    column = chosen_field(frame, name)
    if not column:
        raise no_such_field(frame, name, "The layer")
    return frame[column]


def numbers_of(frame: pd.DataFrame, name: str) -> Floats:
    """NaN where a value is missing or not finite."""
    values = values_of(frame, name)
    if values.dtype.kind not in "biuf" and values.notna().any():
        raise WaypostError(
            f"The field '{name}' does not hold numbers. Choose a numeric field, or convert it "
            "with 'Refactor fields'."
        )
    return finite_numbers(values)


def finite_numbers(values: pd.Series) -> Floats:
    numbers = values.astype("Float64").to_numpy("float64", na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def usual_fields(frame: pd.DataFrame) -> list[str]:
    named = (field_named(frame, usual) for usual in USUAL_FIELDS)
    return [name for name in named if name and frame[name].dtype.kind in "iuf"]


def comment_field(frame: pd.DataFrame) -> str:
    """The field that is usually the comment, or ''."""
    return field_named(frame, *_COMMENT_FIELDS)


def comments_of(frame: pd.DataFrame, name: str) -> pd.Series | None:
    """The named field as text or, with no name, the usual one; None if there is neither."""
    name = name or comment_field(frame)
    return values_of(frame, name).astype(TEXT).fillna("") if name else None


def with_room_for(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The frame without a step's own fields, of which an earlier run always leaves the first two.

    A user's field of the same name, in any case, is kept as `<name>_original`.
    """
    if all(name in frame for name in names[:2]):
        frame = frame.drop(columns=list(names), errors="ignore")
    return frame.rename(columns={n: f"{n}_original" for n in frame if n.lower() in names})


def people_of(frame: pd.DataFrame) -> Ints | None:
    """A code for each row's author; None if the layer does not say who they are."""
    if "user_id" not in frame:
        return None
    return person_codes(frame.assign(user_id=text_of(frame, "user_id")))
