"""The options and the reading that every step which brings in posts shares."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingParameterCrs, QgsProcessingParameterFile

from ...core.errors import WaypostError
from ...core.reading.settings import ReadSettings
from ..parameters import (
    POLYGONS,
    advanced,
    date_input,
    explained,
    field_input,
    layer_input,
    setting,
)
from ..text import tr

if TYPE_CHECKING:
    import pandas as pd

    from ..job import Job

READING_HELP = (
    tr(
        "Each row needs a user, a time and a place. Their columns are found by name, and the log "
        "says which were taken. Other columns are kept. The local clock comes from each post's "
        "coordinates."
    ),
    tr("Rows that cannot be used, and exact repeats, go to 'Removed posts' with the reason."),
)


def file_input(*, optional: bool = False) -> Any:
    # QGIS's own filter, *.*, would refuse a folder and a file with no extension.
    file = QgsProcessingParameterFile(
        "FILE", tr("File of posts"), optional=optional, fileFilter=tr("All files") + " (*)"
    )
    help = tr(
        "CSV, TSV, XLSX, Parquet, JSON or JSON Lines (also as .gz or .zip), or any file of points "
        "that QGIS opens. Type a folder's path to read every such file in it."
    )
    return explained(file, help)


def reading_parameters(layer: str | None) -> list[Any]:
    """With the name of a layer parameter, its fields are offered; with None, they are typed."""
    study_area = layer_input(
        "STUDY_AREA",
        tr("Study area"),
        POLYGONS,
        optional=True,
        help=tr("Posts outside these polygons are removed."),
    )
    day_help = tr("On the posts' local clock. This day is included.")
    return [
        study_area,
        explained(date_input("DATE_FROM", tr("First day")), day_help),
        explained(date_input("DATE_TO", tr("Last day")), day_help),
        *_column_parameters(layer),
        *_time_parameters(),
        *_other_parameters(),
    ]


def _column_parameters(layer: str | None) -> list[Any]:
    found = tr("Leave empty to find it by its name.")
    columns = {
        "user_field": (tr("User column"), found),
        "time_field": (tr("Date and time column"), found),
        "text_field": (tr("Text column"), found),
        "x_field": (tr("Longitude or X column"), tr("Or the one column that holds both.")),
        "y_field": (tr("Latitude or Y column"), found),
    }
    crs = QgsProcessingParameterCrs("CRS", tr("CRS of the coordinate columns"), optional=True)
    return [
        *(
            advanced(explained(field_input(name.upper(), label, layer, optional=True), help))
            if layer
            else setting(ReadSettings, name, label, help=help)
            for name, (label, help) in columns.items()
        ),
        advanced(explained(crs, tr("Needed only if they are not longitude and latitude."))),
    ]


def _time_parameters() -> list[Any]:
    return [
        setting(
            ReadSettings,
            "timezone",
            tr("Time zone"),
            help=tr("Such as Europe/Madrid or +01:00. Leave empty to use each post's own place."),
        ),
        setting(
            ReadSettings,
            "clock",
            tr("Times are"),
            options=[
                tr("Local, unless they name a zone or are unix time"),
                tr("UTC, unless they name a zone"),
                tr("Always local (a camera's clock stored as unix time)"),
            ],
        ),
        setting(
            ReadSettings,
            "date_order",
            tr("Order of dates"),
            options=[
                tr("Tell from the dates"),
                tr("Day first (31/12/2016)"),
                tr("Month first (12/31/2016)"),
                tr("Year first (16/12/31)"),
            ],
        ),
    ]


def _other_parameters() -> list[Any]:
    return [
        setting(
            ReadSettings,
            "platform",
            tr("Platform name"),
            help=tr("Keeps these users apart from those of other imports that have the same ids."),
        ),
        setting(
            ReadSettings,
            "pseudonyms",
            tr("Replace user ids with pseudonyms"),
            help=tr("Texts, places and times can still show who someone is."),
        ),
        setting(
            ReadSettings,
            "pseudonym_key",
            tr("Secret phrase for pseudonyms"),
            help=tr("With the same phrase, a user gets the same pseudonym in every import."),
        ),
        setting(
            ReadSettings,
            "encoding",
            tr("Encoding of text files"),
            help=tr("Such as utf-8 or cp1250. Set it if accented letters come out wrong."),
        ),
        setting(
            ReadSettings,
            "max_bad_percent",
            tr("Stop if more rows than this are unusable (%)"),
            maximum=100,
        ),
    ]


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
