"""Layers into DataFrames."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
from qgis.core import QgsVectorLayer

from ..core.arrow import PANDAS_TYPES
from ..core.posts import GEOMETRY_COLUMNS, OWN_FIELD
from ..core.progress import SILENT, Progress
from .crs import Crs
from .features import read_features
from .geometry import decode_points, decode_shapes
from .room import require_room
from .stored import StoredTable, read_stored, stored_table


@dataclass(frozen=True)
class LayerContent:
    """What a layer holds. Date-times are UTC if they had a zone, and naive if they had none."""

    attributes: pa.Table
    wkb: pa.Array | None
    crs: Crs

    def table(self) -> pd.DataFrame:
        """The attributes alone."""
        return self.attributes.to_pandas(types_mapper=PANDAS_TYPES.get)

    def points(self) -> pd.DataFrame:
        """The attributes, with `lon` and `lat` if the layer has geometry."""
        if self.wkb is None:
            return self.table()
        xy = decode_points(self.wkb, self.crs)
        return self._beside_geometry().assign(lon=xy[:, 0], lat=xy[:, 1])

    def shapes(self) -> pd.DataFrame:
        """The attributes, with `geometry` (shapely, in degrees) if the layer has any."""
        if self.wkb is None:
            return self.table()
        return self._beside_geometry().assign(geometry=decode_shapes(self.wkb, self.crs))

    def _beside_geometry(self) -> pd.DataFrame:
        return self.table().rename(columns={name: OWN_FIELD + name for name in GEOMETRY_COLUMNS})


def read_layer(layer: QgsVectorLayer, progress: Progress = SILENT) -> LayerContent:
    return read_source(layer, stored_table(layer), progress)


def read_source(
    source: Any, stored: StoredTable | None, progress: Progress, with_geometry: bool = True
) -> LayerContent:
    """Read a feature source. A GeoPackage's row number is not data, and is left out."""
    require_room(rows=source.featureCount())
    progress.at(0)
    read = read_stored(stored, with_geometry, progress) if stored and stored.as_stored else None
    key = stored.key if stored else ""
    attributes, wkb = read or read_features(source, key, with_geometry, progress)
    return LayerContent(attributes, wkb, source.sourceCrs())
