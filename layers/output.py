"""A frame on its way out: the Arrow table, the QGIS fields and the style that go with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa
from qgis.core import Qgis, QgsField, QgsFields, QgsMemoryProviderUtils, QgsVectorLayer
from qgis.PyQt.QtCore import QMetaType

from ..core.posts import GEOMETRY_COLUMNS, OWN_FIELD, coordinates
from .crs import Crs
from .geometry import encode_points, encode_shapes
from .styles.aliases import COMMON_ALIASES
from .styles.toolkit import saved_style, set_aliases

Style = Callable[[QgsVectorLayer, pd.DataFrame], None]

_Type = QMetaType.Type
_FIELD_TYPES = {
    pa.bool_(): _Type.Bool,
    pa.int32(): _Type.Int,
    pa.int64(): _Type.LongLong,
    pa.float64(): _Type.Double,
    pa.string(): _Type.QString,
    pa.binary(): _Type.QByteArray,
    pa.date32(): _Type.QDate,
    pa.time32("ms"): _Type.QTime,
    pa.timestamp("ms"): _Type.QDateTime,
    pa.timestamp("ms", "UTC"): _Type.QDateTime,
}


@dataclass(frozen=True)
class Output:
    """A frame with `geometry` has that `shape`; with `lon` and `lat`, points; else none."""

    frame: pd.DataFrame
    crs: Crs
    style: Style | None = None
    shape: str = "Point"

    @property
    def is_located(self) -> bool:
        return any(name in self.frame for name in GEOMETRY_COLUMNS)

    @property
    def wkb_type(self) -> Any:
        return getattr(Qgis.WkbType, self.shape if self.is_located else "NoGeometry")

    def wkb(self, rows: slice) -> pa.Array | None:
        """Made a batch at a time: all of it at once can be several times the frame's size."""
        if "geometry" in self.frame:
            return encode_shapes(self.frame["geometry"].iloc[rows].to_numpy(object), self.crs)
        if "lon" in self.frame:
            lon, lat = coordinates(self.frame)
            return encode_points(lon[rows], lat[rows], self.crs)
        return None

    @cached_property
    def attributes(self) -> pa.Table:
        columns: dict[str, pa.Array] = {}
        for name in self.frame.columns.drop(list(GEOMETRY_COLUMNS), errors="ignore"):
            field = unused_name(name.removeprefix(OWN_FIELD), list(columns))
            columns[field] = _storable(self.frame[name])
        return pa.table(columns)

    @cached_property
    def fields(self) -> QgsFields:
        fields = QgsFields()
        for column in self.attributes.schema:
            fields.append(QgsField(column.name, _FIELD_TYPES[column.type]))
        return fields

    @cached_property
    def _blank_layer(self) -> QgsVectorLayer:
        """Kept until the run ends. PyQt hears late of a deletion on a worker thread, and would
        take the next layer made at the same address for the deleted one."""
        return QgsMemoryProviderUtils.createMemoryLayer("", self.fields, self.wkb_type, self.crs)

    @cached_property
    def qml(self) -> str:
        """The style, as QGIS saves it."""
        layer = self._blank_layer
        set_aliases(layer, COMMON_ALIASES)
        if self.style:
            self.style(layer, self.frame)
        return saved_style(layer)


def unused_name(name: str, taken: list[str]) -> str:
    """Most formats ignore case in field names."""
    lowered = {other.lower() for other in taken}
    candidates = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(candidate for candidate in candidates if candidate.lower() not in lowered)


def _storable(values: pd.Series) -> pa.Array:
    column = pa.array(values, from_pandas=True)
    kind = column.type
    if pa.types.is_integer(kind):
        return column.cast(pa.int64() if kind.bit_width > 32 or kind == "uint32" else pa.int32())
    if pa.types.is_floating(kind):
        return column.cast(pa.float64())
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("ms", "UTC" if kind.tz else None), safe=False)
    return column if kind in _FIELD_TYPES else column.cast(pa.string())
