"""Reads any source that QGIS knows, feature by feature."""

import json
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from qgis.core import Qgis, QgsFeatureRequest
from qgis.PyQt.QtCore import QDateTime, QMetaType, Qt, QVariant

from ..core.progress import Progress

_BATCH_ROWS = 10_000
_Type = QMetaType.Type
_ARROW_TYPES = {
    _Type.Bool: pa.bool_(),
    _Type.Int: pa.int32(),
    _Type.UInt: pa.int64(),
    _Type.LongLong: pa.int64(),
    _Type.Double: pa.float64(),
    _Type.QString: pa.string(),
}


def read_features(
    source: Any, key: str, with_geometry: bool, progress: Progress
) -> tuple[pa.Table, pa.Array | None]:
    """(attributes without the field `key`, WKB)."""
    with_geometry = with_geometry and source.wkbType() != Qgis.WkbType.NoGeometry
    request = QgsFeatureRequest()
    if not with_geometry:
        request.setFlags(Qgis.FeatureRequestFlag.NoGeometry)
    features, fields = source.getFeatures(request), list(source.fields())
    ids: list[int] = []
    batches, shapes = [], []
    while batch := list(islice(features, _BATCH_ROWS)):
        ids.extend(feature.id() for feature in batch)
        progress.at(len(ids) / max(source.featureCount(), len(ids)))
        values = zip(*(feature.attributes() for feature in batch), strict=True)
        batches.append([_column(v, f.type()) for v, f in zip(values, fields, strict=True)])
        if with_geometry:
            shapes.append(pa.array([_plain_wkb(f.geometry()) for f in batch], pa.binary()))
    # A selection comes in an order that changes from one start of QGIS to the next.
    order = np.argsort(ids, kind="stable")
    columns = {
        field.name(): _joined([batch[index] for batch in batches], field.type()).take(order)
        for index, field in enumerate(progress.part(1, 1).each(fields))
        if field.name() != key
    }
    wkb = _joined(shapes, _Type.QByteArray).take(order) if with_geometry else None
    return pa.table(columns), wkb


def _joined(parts: list[pa.Array], kind: Any) -> pa.Array:
    """Date-times of which only some have a zone become text, which can say so."""
    kinds = {part.type for part in parts if part.null_count < len(part)}
    common = pa.string() if len(kinds) > 1 else next(iter(kinds), _column((), kind).type)
    return pa.chunked_array([part.cast(common) for part in parts], common).combine_chunks()


def _plain_wkb(geometry: Any) -> bytes | None:
    if geometry.isNull():
        return None
    if geometry.wkbType() != Qgis.WkbType.Point:
        # shapely reads neither curves nor measures.
        geometry.convertToStraightSegment()
        geometry.get().dropMValue()
    return geometry.asWkb().data()


def _column(given: tuple[Any, ...], kind: Any) -> pa.Array:
    # NULL is a QVariant on Qt5 and None on Qt6.
    values = [None if isinstance(value, QVariant) else value for value in given]
    if kind in _ARROW_TYPES:
        return pa.array(values, _ARROW_TYPES[kind])
    if kind == _Type.QDateTime:
        return _date_times([value if value and value.isValid() else None for value in values])
    convert, arrow_type = {
        _Type.QDate: (lambda date: date.toPyDate() if date.isValid() else None, pa.date32()),
        _Type.QTime: (lambda time: time.toPyTime() if time.isValid() else None, pa.time32("ms")),
        _Type.QByteArray: (bytes, pa.binary()),
    }.get(kind, (_as_text, pa.string()))
    return pa.array([None if value is None else convert(value) for value in values], arrow_type)


def _as_text(value: Any) -> str:
    """GeoJSON hands a saved model back as a dict, and lists as lists."""
    return json.dumps(value, default=str) if isinstance(value, dict | list) else str(value)


def _date_times(values: list[QDateTime | None]) -> pa.Array:
    """Qt gives a date-time with no zone the machine's own, so its clock digits are read instead."""
    naive = {value.timeSpec() == Qt.TimeSpec.LocalTime for value in values if value is not None}
    if True not in naive:
        instants = [None if value is None else value.toMSecsSinceEpoch() for value in values]
        return pa.array(instants, pa.timestamp("ms", "UTC"))
    iso = Qt.DateFormat.ISODateWithMs
    texts = pa.array([None if value is None else value.toString(iso) for value in values])
    return texts if False in naive else texts.cast(pa.timestamp("ms"))
