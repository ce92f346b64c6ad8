"""Writes to any other destination that QGIS knows, feature by feature."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from qgis.core import QgsFeature, QgsFeatureSink, QgsGeometry, QgsProcessingUtils
from qgis.PyQt.QtCore import QByteArray, QDate, QDateTime, Qt, QTime

from ..core.errors import WaypostError
from ..core.progress import Progress
from .output import Output

_BATCH_ROWS = 10_000
_SHAPEFILE_TEXT_BYTES = 254
_SPREADSHEETS = (".csv", ".tsv", ".ods", ".xlsx")


def write_sink(destination: str, output: Output, context: Any, progress: Progress) -> str:
    """Returns what Processing calls the new layer: a path, an address or a layer id."""
    suffix = Path(destination).suffix.lower()
    if suffix in _SPREADSHEETS and "lon" in output.frame:
        # These formats have no geometry, and the points would be lost.
        degrees = output.frame[["lon", "lat"]].set_axis(["longitude", "latitude"], axis=1)
        output = replace(output, frame=output.frame.join(degrees, lsuffix="_given"))
    table = output.attributes
    if suffix in (".shp", ".dbf"):
        _refuse_long_text(table, Path(destination).name)
    if suffix in (".csv", ".tsv", ".ods"):
        table = pa.table([_defused(column) for column in table.columns], names=table.column_names)
    sink, name = QgsProcessingUtils.createFeatureSink(
        destination, context, output.fields, output.wkb_type, output.crs
    )
    for block in progress.blocks(len(table), _BATCH_ROWS):
        batch, wkb = table[block], output.wkb(block)
        rows = zip(*map(_qt_values, batch.columns), strict=True)
        features = map(_feature, rows, wkb.to_pylist() if wkb else [None] * len(batch))
        if not sink.addFeatures(list(features), QgsFeatureSink.Flag.FastInsert):
            raise WaypostError(
                f"{Path(destination).name} did not take the features: {sink.lastError()} "
                "Save the output as a GeoPackage."
            )
    sink.flushBuffer()
    return name


def _refuse_long_text(table: pa.Table, name: str) -> None:
    for field, column in zip(table.column_names, table.columns, strict=True):
        longest = pc.max(pc.binary_length(column)).as_py() if column.type == pa.string() else 0
        if (longest or 0) > _SHAPEFILE_TEXT_BYTES:
            raise WaypostError(
                f"A Shapefile would cut the field '{field}' of {name} short: it keeps only "
                f"{_SHAPEFILE_TEXT_BYTES} characters. Save this output as a GeoPackage."
            )


def _defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    if column.type != pa.string():
        return column
    return pc.replace_substring_regex(column, r"^([=+@\t\r]|of:=|-.*[^\d])", r"'\1")


def _qt_values(column: pa.ChunkedArray) -> list[Any]:
    kind = column.type
    convert: Any
    if pa.types.is_timestamp(kind) and kind.tz:
        column, convert = column.cast(pa.int64()), _utc_date_time
    else:
        convert = {
            pa.timestamp("ms"): QDateTime,
            pa.date32(): QDate,
            pa.time32("ms"): QTime,
            pa.binary(): QByteArray,
        }.get(kind)
    values = column.to_pylist()
    return [None if value is None else convert(value) for value in values] if convert else values


def _utc_date_time(milliseconds: int) -> QDateTime:
    return QDateTime.fromMSecsSinceEpoch(milliseconds, Qt.TimeSpec.UTC)


def _feature(values: tuple[Any, ...], wkb: bytes | None) -> QgsFeature:
    feature = QgsFeature()
    feature.setAttributes(list(values))
    if wkb:
        geometry = QgsGeometry()
        geometry.fromWkb(wkb)
        feature.setGeometry(geometry)
    return feature
