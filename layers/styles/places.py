"""Styles for events, sentiment and itineraries."""

import pandas as pd
from qgis.core import (
    Qgis,
    QgsFillSymbol,
    QgsFontMarkerSymbolLayer,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsProperty,
    QgsSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ...core import palette
from ...core.sentiment.settings import MOODS, NEUTRAL_BELOW, STRONG_FROM
from .day import HOUR_ALIASES, play_through_day
from .posts import post_tip
from .toolkit import (
    dot,
    draw_all,
    draw_classes,
    draw_in_order,
    field,
    highest,
    label_with,
    percent,
    ringed,
    scaled,
    set_aliases,
    set_map_tip,
    soft_fill,
    stroke,
    with_opacity,
)

_EVENT_ALIASES = {
    "event_id": "Event (1 is the largest)",
    "tags": "Tags",
    "start_time": "Start (UTC)",
    "end_time": "End (UTC)",
    "local_start": "Start (local clock)",
    "hours": "Duration (hours)",
    "radius_m": "Radius that holds 80% of its posts (metres)",
}
_CELL_ALIASES = {
    "zone": "Zone",
    "name": "Name",
    "sentiment": "Sentiment (-1 to 1)",
    "mood": "Mood",
    "std_error": "Standard error of the sentiment",
    "positive": "Share of positive posts",
    "negative": "Share of negative posts",
    "good_words": "Commonest positive words",
    "bad_words": "Commonest negative words",
}
_WALK_ALIASES = {
    "stop": "Stop",
    "kind": "Kind of stop",
    "name": "Name",
    "arrive": "Arrive at",
    "leave": "Leave at",
    "visitors": "Visitors",
    "profit": "Profit (popularity, plus lying on the way)",
    "leg": "Leg",
    "from_name": "From",
    "to_name": "To",
    "metres": "Distance (metres)",
    "minutes": "Walk (minutes)",
}
_SURE_FROM_PEOPLE = 20


def _label_clear_of_symbol(layer: QgsVectorLayer, expression: str, priority: str) -> None:
    label_with(
        layer,
        expression,
        priority,
        obstacle=True,
        placement=Qgis.LabelPlacement.OrderedPositionsAroundPoint,
        offsetType=Qgis.LabelOffsetType.FromSymbolBounds,
        dist=0.5,
    )


def _play(layer: QgsVectorLayer, start: str, end: str = "") -> None:
    modes, timing = Qgis.VectorTemporalMode, layer.temporalProperties()
    timing.setMode(
        modes.FeatureDateTimeStartAndEndFromFields if end else modes.FeatureDateTimeInstantFromField
    )
    timing.setStartField(start)
    timing.setEndField(end)
    timing.setIsActive(True)


def events(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    largest = highest(frame["users"])
    size = scaled("users", largest, 1.5, 11)
    local = '"radius_m" <= 1000'
    classes = [
        ("local", "Within 1 km (size: people)", ringed(palette.RED, size, 0.85)),
        ("wide", "Widespread (size: people)", ringed(palette.INDIGO, size, 0.55)),
    ]
    draw_classes(layer, f"if({local}, 'local', 'wide')", classes)
    draw_in_order(layer, field("users"), ascending=False)
    day = "format_date(to_date(left(\"local_start\", 10)), 'd MMM')"
    _label_clear_of_symbol(layer, f"\"label\" || '\\n' || {day}", scaled("users", largest, 0, 10))
    set_aliases(layer, _EVENT_ALIASES)
    rows = {"Start": "local_start", "Hours": "hours", "People": "users", "Tags": "tags"}
    set_map_tip(
        layer, field("label"), {k: field(v) for k, v in (rows | {"Place": "place"}).items()}
    )
    _play(layer, "start_time", "end_time")


def event_posts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    draw_all(layer, dot(palette.ORANGE, 1.4, 0.6))
    set_aliases(layer, _EVENT_ALIASES)
    post_tip(layer, frame)
    _play(layer, "time")


def grids(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    kinds = frame["days"].unique()
    classes = [
        (kind, kind, soft_fill(palette.category_colour(index), 0))
        for index, kind in enumerate(kinds)
    ]
    draw_classes(layer, "days", classes)
    set_aliases(layer, HOUR_ALIASES | {"days": "Days", "usual_posts": "Usual posts an hour"})
    title = "\"days\" || ', ' || \"from_hour\" || ' h'"
    set_map_tip(layer, title, {"Usual posts": 'round("usual_posts", 1)'})
    play_through_day(layer)


def moods(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    """A cell with few people is paler: its mood is less sure."""
    opacity = scaled("users", _SURE_FROM_PEOPLE, 0.15, 0.9)
    weak, strong = NEUTRAL_BELOW, STRONG_FROM
    ranges = (
        f"-{strong} or less",
        f"-{strong} to -{weak}",
        f"-{weak} to {weak}",
        f"{weak} to {strong}",
        f"{strong} or more",
    )
    classes = []
    for mood, span, colour in zip(MOODS, ranges, palette.DIVERGING, strict=True):
        fill = {"color": colour, "outline_color": "white", "outline_width": "0.1"}
        symbol = with_opacity(QgsFillSymbol.createSimple(fill), opacity)
        classes.append((mood, f"{mood} ({span})", symbol))
    draw_classes(layer, "mood", classes[::-1])
    set_aliases(layer, _CELL_ALIASES)
    rows = {
        "Sentiment": "round(\"sentiment\", 2) || coalesce(' ± ' || round(\"std_error\", 2), '')",
        "People": field("users"),
        "Positive": f"concat({percent('positive')}, ' (' || \"good_words\" || ')')",
        "Negative": f"concat({percent('negative')}, ' (' || \"bad_words\" || ')')",
    }
    set_map_tip(layer, '"name" || \': \' || "mood"' if "zone" in frame else field("mood"), rows)


def scored_posts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    classes = [
        (1, "Positive", dot(palette.BLUE)),
        (0, "Neutral", dot(palette.MUTED, 1, 0.25)),
        (-1, "Negative", dot(palette.RED)),
    ]
    draw_classes(layer, "sentiment", classes)
    draw_in_order(layer, 'abs("sentiment")')
    set_aliases(layer, {"polarity": "Sum of the polarities", "sentiment": "Sentiment (-1, 0, 1)"})
    post_tip(layer, frame)


def stops(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    numbered = ringed(palette.BLUE, 5.6)
    number = QgsFontMarkerSymbolLayer(chr="1", pointSize=3, color=QColor("white"))
    number.setDataDefinedProperty(QgsSymbolLayer.Property.Character, QgsProperty.fromField("stop"))
    numbered.appendSymbolLayer(number)
    classes = [
        ("start", "Start", ringed(palette.GREEN, 8)),
        ("visit", "Visit", numbered),
        ("end", "End", ringed(palette.RED, 4)),
    ]
    draw_classes(layer, "kind", classes)
    draw_in_order(layer, "\"kind\" = 'visit'")
    _label_clear_of_symbol(layer, '"arrive" || \' \' || "name"', "if(\"kind\" = 'visit', 8, 4)")
    set_aliases(layer, _WALK_ALIASES)
    rows = {"Arrive": field("arrive"), "Leave": field("leave"), "Visitors": field("visitors")}
    set_map_tip(layer, field("name"), rows)


def walks(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    line, arrows = stroke(palette.SKY, 1.1), QgsMarkerLineSymbolLayer()
    arrows.setPlacements(Qgis.MarkerLinePlacement.CentralPoint)
    head = {"name": "arrowhead", "outline_color": palette.BLUE, "outline_width": "0.5", "size": "3"}
    arrows.setSubSymbol(QgsMarkerSymbol.createSimple(head))
    line.appendSymbolLayer(arrows)
    draw_all(layer, line)
    set_aliases(layer, _WALK_ALIASES)
    rows = {"Leave": field("leave"), "Metres": field("metres"), "Minutes": field("minutes")}
    set_map_tip(layer, '"from_name" || \' to \' || "to_name"', rows)
