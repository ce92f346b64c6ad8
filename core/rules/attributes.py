"""A field or a coordinate as rules see it, and how QGIS expressions name it and its values."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from enum import Enum

import numpy as np
import pandas as pd

from ..posts import DATE, TEXT, Floats
from .fields import finite_numbers


class Kind(str, Enum):
    NUMBER = "numbers"
    DATE = "dates"
    INSTANT = "date-times with a zone"
    CLOCK = "date-times without a zone"
    FLAG = "true or false"
    CATEGORY = "text"


def kind_of(values: pd.Series) -> Kind | None:
    """None for what rules cannot test, such as binary data."""
    if values.dtype == DATE:
        return Kind.DATE
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        return Kind.INSTANT
    if pd.api.types.is_string_dtype(values.dtype):
        return Kind.CATEGORY
    kinds = {"b": Kind.FLAG, "M": Kind.CLOCK, **dict.fromkeys("iuf", Kind.NUMBER)}
    return kinds.get(values.dtype.kind)


def comparable(values: pd.Series) -> pd.Series:
    """Text for categories, and numbers (milliseconds, for times) for what has an order."""
    kind = kind_of(values)
    if kind is Kind.FLAG:
        return values.astype(TEXT).str.lower()
    if kind is Kind.NUMBER:
        return pd.Series(finite_numbers(values))
    if kind in (Kind.DATE, Kind.INSTANT, Kind.CLOCK):
        times = values.astype("timestamp[ms][pyarrow]") if kind is Kind.DATE else values
        times = times.to_numpy("datetime64[ms]", na_value=np.datetime64("NaT", "ms"))
        return pd.Series(np.where(np.isnat(times), np.nan, times.astype("int64")))
    return values.astype(TEXT)


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    reference: str
    """Its value, in a QGIS expression."""
    axis: int | None = None
    """0 or 1 for the x or y of the geometry; None for a field."""

    @classmethod
    def of_field(cls, name: str, kind: Kind, has_non_finite: bool = False) -> "Attribute":
        reference = '"' + name.replace('"', '""') + '"'
        if kind is Kind.INSTANT:
            # QGIS compares date-times by their clock digits, whatever their zones.
            reference = f"epoch({reference})"
        elif has_non_finite:
            # Comparing NaN or infinity is an error in QGIS. This makes them NULL.
            reference = f"try({reference} + 0)"
        return cls(name, kind, reference)

    @classmethod
    def of_axis(cls, axis: int, in_degrees: bool) -> "Attribute":
        name = (("x", "y"), ("longitude", "latitude"))[in_degrees][axis]
        return cls(name, Kind.NUMBER, f"{'xy'[axis]}($geometry)", axis)

    @property
    def ordered(self) -> bool:
        return self.kind not in (Kind.FLAG, Kind.CATEGORY)

    def threshold(self, values: Floats, cut: int) -> float:
        """The shortest number that parts the distinct values after `cut`, as `values[cut]` does."""
        low, high = float(values[cut]), float(values[cut + 1])
        if self.kind is not Kind.NUMBER:
            return low
        # A coordinate moves off its post: that hides the post, and survives reprojection.
        margin = 0.0 if self.axis is None else (high - low) / 10
        start = Decimal(repr(low + margin))
        for decimals in range(17 - start.adjusted()):
            rounded = float(start.quantize(Decimal(1).scaleb(-decimals), ROUND_CEILING))
            if rounded < high - margin:
                return rounded + 0.0
        return low

    def shown(self, value: float | str) -> str:
        """A value, for people to read."""
        if isinstance(value, str):
            return value if self.kind is Kind.FLAG else f"'{value}'"
        if self.kind is Kind.NUMBER:
            return repr(value).removesuffix(".0")
        moment = str(np.datetime64(int(value), "ms")).replace("T", " ").removesuffix(".000")
        if self.kind is Kind.DATE:
            return moment.partition(" ")[0]
        return moment + " UTC" * (self.kind is Kind.INSTANT)

    def literal(self, value: float | str) -> str:
        """A value, in a QGIS expression."""
        if self.kind is Kind.CATEGORY:
            text = str(value).replace("\\", "\\\\").replace("'", "''")
            return "'" + text.replace("\n", "\\n").replace("\t", "\\t") + "'"
        if self.kind is Kind.INSTANT:
            return str(int(value))
        if self.kind is Kind.DATE:
            return f"to_date('{self.shown(value)}')"
        if self.kind is Kind.CLOCK:
            return f"to_datetime('{self.shown(value).replace(' ', 'T')}')"
        return self.shown(value)
