"""The options that every step which brings in posts shares."""

from typing import Any

from qgis.core import QgsProcessingParameterCrs, QgsProcessingParameterFile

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
