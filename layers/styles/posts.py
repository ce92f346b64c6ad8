"""Styles for posts as they are read and cleaned."""

import pandas as pd
from qgis.core import QgsGradientColorRamp, QgsGradientStop, QgsHeatmapRenderer, QgsVectorLayer

from ...core import palette
from ...core.posts import reason_counts
from .toolkit import dot, draw_all, draw_values, field, set_map_tip, tinted

KIND_OF_REASON = "regexp_substr(\"reason\", '^[^:]*')"
_LOCAL_TIME = (
    "format_date(\"local_date\", 'ddd d MMM yyyy') || coalesce(', ' || \"local_hour\" || ' h', '')"
)
_TIP_ROWS = {"Text": "text", "Place": "place", "Area": "area_id", "Removed": "reason"}


def posts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    draw_all(layer, dot(palette.BLUE, 1.2, 0.4))
    post_tip(layer, frame)


def heat_map(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    colours = palette.SEQUENTIAL
    stops = [
        QgsGradientStop(position, tinted(colour, 0.8))
        for position, colour in zip((0.02, 0.1, 0.3, 0.6), colours, strict=False)
    ]
    renderer = QgsHeatmapRenderer()
    renderer.setColorRamp(
        QgsGradientColorRamp(tinted(colours[0], 0), tinted(colours[-1], 0.9), False, stops)
    )
    renderer.setRadius(4)
    layer.setRenderer(renderer)
    post_tip(layer, frame)


def removed_posts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    """One colour for each kind of reason: the words before a reason's colon."""
    commonest = reason_counts(frame).index[: len(palette.CATEGORIES)]
    draw_values(layer, KIND_OF_REASON, commonest, dot)
    post_tip(layer, frame)


def post_tip(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    rows = {title: field(name) for title, name in _TIP_ROWS.items() if name in frame}
    set_map_tip(layer, _LOCAL_TIME if "local_date" in frame else "'Post'", rows)
