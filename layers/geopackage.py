"""Writes GeoPackages through GDAL's Arrow interface, each layer with its style inside."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from osgeo import gdal, ogr

from ..core.progress import Progress
from .crs import spatial_reference
from .output import Output, unused_name

_BATCH_ROWS = 65_536
_CACHE_KIB = 200_000
"""The spatial index is written in no order, which takes three times as long in a small cache."""
_STYLE_TEXT_FIELDS = (
    "f_table_catalog f_table_schema f_table_name f_geometry_column styleName styleQML styleSLD "
    "description owner ui"
)


def write_geopackage(path: Path, outputs: Mapping[str, Output], progress: Progress) -> None:
    """One table for each output, under its key, in one transaction. Other tables are kept."""
    styles = {name: output.qml for name, output in outputs.items()}
    with gdal.ExceptionMgr(), ogr.ExceptionMgr():
        is_new = not path.exists()
        dataset = (
            _create(path) if is_new else gdal.OpenEx(str(path), gdal.OF_VECTOR | gdal.OF_UPDATE)
        )
        try:
            dataset.ExecuteSQL(f"PRAGMA cache_size=-{_CACHE_KIB}")
            dataset.StartTransaction()
            sizes = [len(output.frame) for output in outputs.values()]
            for (name, output), part in progress.parts(outputs.items(), sizes):
                layer = _write_table(dataset, name, output, part.part(0, 0.6))
                # Breaking off a statement could harm a user's own file, but a new one is discarded.
                interrupt = dataset.AbortSQL if is_new else bool
                part.part(0.6, 1).during(partial(_finish_table, dataset, layer, output), interrupt)
            for name, qml in styles.items():
                _write_style(dataset, name, qml)
        except BaseException:
            # Closing trips over the tables that were rolled back, which would hide the cause.
            with suppress(RuntimeError):
                dataset.RollbackTransaction()
                dataset.Close()
            raise
        dataset.CommitTransaction()
        dataset.Close()


def _create(path: Path) -> Any:
    return gdal.GetDriverByName("GPKG").Create(str(path), 0, 0, 0, gdal.GDT_Unknown)


def _write_table(dataset: Any, name: str, output: Output, progress: Progress) -> Any:
    table = output.attributes
    # A user's own `fid` may repeat, so it must not become the primary key.
    key, geometry = (unused_name(usual, table.column_names) for usual in ("fid", "geom"))
    index = "NO" if _is_indexed_afterwards(output) else "YES"
    layer = dataset.CreateLayer(
        name,
        spatial_reference(output.crs) if output.is_located else None,
        int(output.wkb_type),
        [f"FID={key}", f"GEOMETRY_NAME={geometry}", "OVERWRITE=YES", f"SPATIAL_INDEX={index}"],
    )
    for field in table.schema:
        layer.CreateFieldFromPyArrowSchema(field)
    tagged = pa.field(geometry, pa.binary(), metadata={"ARROW:extension:name": "ogc.wkb"})
    for rows in progress.blocks(len(output.frame), _BATCH_ROWS):
        block = table[rows]
        if output.is_located:
            block = pa.table([*block.columns, output.wkb(rows)], pa.schema([*table.schema, tagged]))
        for batch in block.combine_chunks().to_batches():
            layer.WritePyArrow(batch, options=[f"FID={key}"])
    return layer


def _is_indexed_afterwards(output: Output) -> bool:
    """GDAL's own indexing is a quarter faster, but a cancelled run must wait for it to end."""
    return output.is_located and len(output.frame) > 500_000


def _finish_table(dataset: Any, layer: Any, output: Output) -> None:
    with gdal.ExceptionMgr(), ogr.ExceptionMgr():
        # GDAL defers making an empty table, and the styles' would become the file's first layer.
        layer.SyncToDisk()
        if _is_indexed_afterwards(output):
            names = (layer.GetName(), layer.GetGeometryColumn())
            table, geometry = (name.replace("'", "''") for name in names)
            query = f"SELECT CreateSpatialIndex('{table}', '{geometry}')"
            with dataset.ExecuteSQL(query) as answer:
                if not answer.GetNextFeature().GetField(0):
                    raise RuntimeError("its spatial index could not be made")


def _write_style(dataset: Any, table: str, qml: str) -> None:
    styles = dataset.GetLayerByName("layer_styles") or _create_style_table(dataset)
    for old in [row.GetFID() for row in styles if row["f_table_name"] == table]:
        styles.DeleteFeature(old)
    row = ogr.Feature(styles.GetLayerDefn())
    row["f_table_catalog"] = row["f_table_schema"] = ""
    row["f_table_name"] = row["styleName"] = table
    row["f_geometry_column"] = dataset.GetLayerByName(table).GetGeometryColumn()
    row["styleQML"] = qml
    row["useAsDefault"] = True
    styles.CreateFeature(row)


def _create_style_table(dataset: Any) -> Any:
    styles = dataset.CreateLayer("layer_styles", None, ogr.wkbNone, ["FID=id"])
    for name in _STYLE_TEXT_FIELDS.split():
        styles.CreateField(ogr.FieldDefn(name, ogr.OFTString))
    is_default = ogr.FieldDefn("useAsDefault", ogr.OFTInteger)
    is_default.SetSubType(ogr.OFSTBoolean)
    styles.CreateField(is_default)
    styles.CreateField(ogr.FieldDefn("update_time", ogr.OFTDateTime))
    return styles
