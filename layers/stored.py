"""Reads a GeoPackage through GDAL's Arrow stream, where that sees the same rows as QGIS."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from osgeo import gdal
from qgis.core import Qgis, QgsProviderRegistry, QgsVectorLayer, QgsWkbTypes

from ..core.progress import Progress

# shapely reads neither curves nor measures, so QGIS must convert those.
_PLAIN_SHAPES = [
    getattr(Qgis.WkbType, many + kind)
    for kind in ("Point", "LineString", "Polygon")
    for many in ("", "Multi")
]


@dataclass(frozen=True)
class StoredTable:
    """A GeoPackage table behind a layer. `as_stored` says that QGIS shows nothing but that."""

    path: str
    name: str | None
    key: str
    as_stored: bool


def stored_table(layer: QgsVectorLayer | None) -> StoredTable | None:
    if layer is None or layer.providerType() != "ogr" or layer.storageType() != "GPKG":
        return None
    parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
    fields = layer.fields()
    keys = [fields.at(index).name() for index in layer.primaryKeyAttributes()]
    narrowed = layer.subsetString() or any(
        parts.get(part) for part in ("layerId", "geometryType", "vsiPrefix")
    )
    changed = layer.isModified() or any(
        fields.fieldOrigin(index) != Qgis.FieldOrigin.Provider for index in range(len(fields))
    )
    plain = QgsWkbTypes.dropZ(layer.wkbType()) in _PLAIN_SHAPES
    return StoredTable(
        parts["path"],
        parts.get("layerName") or None,
        keys[0] if keys else "",
        plain and not (narrowed or changed),
    )


def read_stored(
    stored: StoredTable, with_geometry: bool, progress: Progress
) -> tuple[pa.Table, pa.Array | None] | None:
    """(attributes, WKB); None for a table that the stream would misread."""
    with gdal.ExceptionMgr(), gdal.OpenEx(stored.path, gdal.OF_VECTOR) as dataset:
        layer = dataset.GetLayerByName(stored.name) if stored.name else dataset.GetLayer(0)
        zoned = _have_zones(dataset, layer)
        if zoned is None:
            return None
        progress.at(0.25)
        total, geometry = layer.GetFeatureCount(), layer.GetGeometryColumn()
        layer.SetIgnoredFields([] if with_geometry else ["OGR_GEOMETRY"])
        options = ["INCLUDE_FID=NO", f"TIMEZONE={'UTC' if zoned else 'unknown'}"]
        with pa.RecordBatchReader.from_stream(layer.GetArrowArrayStreamInterface(options)) as rows:
            batches, done = [], 0
            for batch in rows:
                batches.append(batch)
                done += len(batch)
                progress.part(0.25, 1).at(done / max(total, done))
            table = pa.Table.from_batches(batches, rows.schema)
    if not with_geometry:
        return table, None
    wkb = table[geometry].combine_chunks()
    return table.drop_columns(geometry), getattr(wkb, "storage", wkb)


def _have_zones(dataset: Any, layer: Any) -> bool | None:
    """Whether the table's date-times have a zone; None if only some do."""
    names = [_quoted(field.name) for field in layer.schema if field.GetTypeName() == "DateTime"]
    found = set()
    for name in names:
        query = (
            f"SELECT DISTINCT substr({name}, 17) GLOB '*[Z+-]*' "  # nosec B608: quoted names only
            f"FROM {_quoted(layer.GetName())} WHERE {name} IS NOT NULL"
        )
        with dataset.ExecuteSQL(query) as answers:
            found |= {bool(answer.GetField(0)) for answer in answers}
    return None if len(found) > 1 else False not in found


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
