"""Brings in posts from a step's file or layer."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import WaypostError
from ...core.reading.settings import ReadSettings
from ..text import tr

if TYPE_CHECKING:
    import pandas as pd

    from ..job import Job


def read_posts(job: "Job") -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """(posts, removed) from FILE or INPUT. Also sets the CRS of the job's outputs."""
    from ...core.reading.files import is_layer_file, least_text_bytes
    from ...core.reading.importing import import_posts, prepare_posts
    from ...layers.crs import to_degrees, wgs84
    from ...layers.room import require_room

    given = [name for name in ("FILE", "INPUT") if _is_given(job, name)]
    if len(given) != 1:
        raise WaypostError(tr("Give either a file of posts (FILE) or a layer (INPUT), not both."))
    settings, area = job.settings(ReadSettings), _study_area(job)
    crs = job.value("CRS", "Crs")
    convert = partial(to_degrees, crs=crs) if crs.isValid() else None
    progress = job.progress
    if given == ["INPUT"]:
        content = job.read("INPUT")
    elif is_layer_file(path := Path(job.value("FILE", "File"))):
        content, progress = _read_layer_file(path, job), progress.part(0.5, 1)
    else:
        job.crs = wgs84()
        require_room(file_bytes=least_text_bytes(path))
        return import_posts(path, settings, area, progress, convert)

    from_columns = content.wkb is None or settings.x_field or settings.y_field
    own_crs = content.crs if content.wkb is not None else crs
    job.crs = own_crs if given == ["INPUT"] and own_crs.isValid() else wgs84()
    if from_columns:
        return prepare_posts(content.table(), settings, area, progress, convert)
    return prepare_posts(content.points(), settings, area, progress)


def write_posts(job: "Job") -> None:
    from ...layers.styles import posts as styles

    posts, removed = read_posts(job)
    job.write("OUTPUT", posts, styles.posts)
    job.write("REMOVED", removed, styles.removed_posts)


def _is_given(job: "Job", name: str) -> bool:
    return job.algorithm.parameterDefinition(name) is not None and job.has(name)


def _study_area(job: "Job") -> Any:
    import shapely

    frame = job.optional_shapes("STUDY_AREA")
    if frame is None:
        return None
    area = shapely.union_all(shapely.make_valid(frame.get("geometry", [])))
    if area.area == 0:
        raise WaypostError(tr("The study area has no polygons. Check its filter or selection."))
    return area


def _read_layer_file(path: Path, job: "Job") -> Any:
    """The file's one layer, or its one layer of points."""
    from qgis.core import Qgis, QgsProviderRegistry, QgsVectorLayer, QgsWkbTypes

    from ...layers.reading import read_layer

    found = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path))
    found = [layer for layer in found if layer.name() != "layer_styles"]
    point = Qgis.GeometryType.Point
    found = [each for each in found if QgsWkbTypes.geometryType(each.wkbType()) == point] or found
    if len(found) > 1:
        message = tr(
            "'{}' holds several layers ({}). Open the right one, and run 'Prepare posts from a "
            "layer'."
        )
        raise WaypostError(message.format(path.name, ", ".join(each.name() for each in found)))
    layer = QgsVectorLayer(found[0].uri() if found else str(path), path.stem, "ogr")
    if not layer.isValid():
        raise WaypostError(tr("QGIS cannot open '{}'. Check the path and the file.").format(path))
    return read_layer(layer, job.progress.part(0, 0.5))
