"""Moves coordinates between a layer's CRS and the WGS 84 degrees that `core` works in.

It uses GDAL: pyproj's transformers can crash on Qt worker threads.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np
from osgeo import gdal, osr
from qgis.core import Qgis, QgsCoordinateReferenceSystem

from ..core.errors import WaypostError
from ..core.posts import Floats
from ..core.progress import heed_cancel, slices

Crs: TypeAlias = QgsCoordinateReferenceSystem
_BLOCK = 100_000


def wgs84() -> Crs:
    return Crs("EPSG:4326")


def spatial_reference(crs: Crs) -> osr.SpatialReference:
    reference = osr.SpatialReference()
    reference.ImportFromWkt(crs.toWkt(Qgis.CrsWktVariant.PreferredGdal))
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def to_degrees(xy: Floats, crs: Crs) -> Floats:
    if crs.isValid():
        return _transform(xy, crs, wgs84())
    if (np.abs(xy) > 360).any():
        raise WaypostError(
            "A layer has no coordinate system, and its coordinates are not degrees. "
            "Set it with 'Assign projection'."
        )
    return xy


def from_degrees(xy: Floats, crs: Crs) -> Floats:
    return _transform(xy, wgs84(), crs)


@contextmanager
def _offline() -> Iterator[None]:
    """PROJ may be set to fetch datum grids, and loses every point if it then cannot."""
    allowed = osr.GetPROJEnableNetwork()
    osr.SetPROJEnableNetwork(False)
    try:
        yield
    finally:
        osr.SetPROJEnableNetwork(allowed)


def _transform(xy: Floats, source: Crs, target: Crs) -> Floats:
    """(n, 2) in and out. What cannot be transformed becomes NaN."""
    if source == target:
        return xy
    moved = np.full(xy.shape, np.nan)
    known = np.flatnonzero(np.isfinite(xy).all(axis=1))
    with osr.ExceptionMgr(useExceptions=False), gdal.quiet_errors(), _offline():
        change = osr.CreateCoordinateTransformation(*map(spatial_reference, (source, target)))
        if change is None:
            raise WaypostError(
                f"There is no way from {source.userFriendlyIdentifier()} to "
                f"{target.userFriendlyIdentifier()}. Give the layer a CRS of the Earth."
            )
        for block in slices(len(known), _BLOCK):
            heed_cancel()
            rows = known[block]
            moved[rows] = np.array(change.TransformPoints(xy[rows].tolist()))[:, :2]
    moved[~np.isfinite(moved)] = np.nan
    return moved
