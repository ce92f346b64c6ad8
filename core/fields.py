"""Finds a field of the user's own by its name."""

import pandas as pd

from .errors import WaypostError
from .posts import GEOMETRY_COLUMNS, OWN_FIELD


def field_named(frame: pd.DataFrame, *wanted: str) -> str:
    """The first of the wanted fields that the frame has, in any case; or ''."""
    return next((name for want in wanted for name in frame if name.lower() == want.lower()), "")


def chosen_field(frame: pd.DataFrame, name: str) -> str:
    """The column of a field chosen in a dialog, even one called `lon` or `geometry`; or ''."""
    return next((column for column in (OWN_FIELD + name, name) if column in frame), "")


def no_such_field(
    frame: pd.DataFrame, name: str, layer: str, remedy: str = "Choose one of those."
) -> WaypostError:
    fields = (column.removeprefix(OWN_FIELD) for column in frame if column not in GEOMETRY_COLUMNS)
    return WaypostError(f"{layer} has no field '{name}', only: {', '.join(fields)}. {remedy}")
