"""Styles for people's regions, routines and next categories."""

import pandas as pd
from qgis.core import QgsFillSymbol, QgsVectorLayer

from ...core import palette
from ...core.routines.scoring import MODELS, field_name
from .toolkit import (
    dot,
    draw_classes,
    draw_in_order,
    draw_values,
    field,
    highest,
    label_with,
    percent,
    scaled,
    set_aliases,
    set_map_tip,
)

_CONDITIONS = {
    "weekday": "Weekday",
    "day_type": "Kind of day",
    "interval": "Interval of the day",
    "previous_category": "After",
}
_LABELS_BELOW_SCALE = 25_000


def _commonest(values: pd.Series) -> list[str]:
    return list(values.value_counts().index[: len(palette.CATEGORIES)])


def _tile(colour: str) -> QgsFillSymbol:
    outline = {"outline_color": "white", "outline_width": "0.3"}
    return QgsFillSymbol.createSimple({"color": colour, **outline})


def regions(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    kind = "context" if frame["context"].nunique() > 1 else "category"
    draw_values(layer, kind, _commonest(frame[kind]), _tile)
    # Many people share a cell. Their colours must not mix, so the busiest covers the others, and
    # it is the layer as a whole that lets the base map through.
    layer.setOpacity(0.6)
    draw_in_order(layer, field("posts"))
    largest = highest(frame["posts"])
    label_with(
        layer,
        field("category"),
        scaled("posts", largest, 0, 10),
        scaleVisibility=True,
        minimumScale=_LABELS_BELOW_SCALE,
    )
    usual = {"category": "Usual category", "context": "Usual context", "interval": "Usual time"}
    set_aliases(layer, {"region": "Region", "share": "Share of the person's posts", **usual})
    rows = {title: field(name) for name, title in usual.items()}
    title = '"user_id" || \', region \' || "region"'
    set_map_tip(layer, title, {"Share of their posts": percent("share"), **rows})


def next_categories(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    size, opacity = scaled("prob", 1, 0.4, 3.2), 'if("rank" = 1, 0.7, 0.2)'
    likeliest = _commonest(frame["category"][frame["rank"] == 1])
    draw_values(layer, "category", likeliest, lambda colour: dot(colour, size, opacity))
    draw_in_order(layer, field("prob"))
    set_aliases(layer, _CONDITIONS | {"rank": "Rank", "prob": "Chance"})
    rows = {
        "User": field("user_id"),
        "If they next post on": '"weekday" || \' \' || "interval"',
        "After": field("previous_category"),
        "Chance": percent("prob"),
    }
    set_map_tip(layer, field("category"), rows)


def guesses(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    outcome = 'CASE WHEN "forecast" = "actual" THEN 2 WHEN "nowcast" = "actual" THEN 1 ELSE 0 END'
    classes = [
        (2, "Forecast was right", dot(palette.BLUE)),
        (1, "Only the nowcast was right", dot(palette.SKY)),
        (0, "Both were wrong", dot(palette.RED)),
    ]
    draw_classes(layer, outcome, classes)
    aliases = {"actual": "Actual category", "nowcast": "Nowcast", "forecast": "Forecast"}
    set_aliases(layer, aliases)
    set_map_tip(
        layer, field("actual"), {"Nowcast": field("nowcast"), "Forecast": field("forecast")}
    )


def rules(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    figures = {
        "rule": "Routine",
        "support": "Support (posts that follow it)",
        "matches": "Posts that meet its conditions",
        "confidence": "Confidence",
        "lift": "Times likelier than usual",
    }
    set_aliases(layer, _CONDITIONS | figures)
    layer.setDisplayExpression(field("rule"))


def metrics(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    summaries = {"min": "Lowest", "median": "Median", "mean": "Mean", "max": "Highest"}
    set_aliases(layer, {name: f"{title} accuracy" for name, title in summaries.items()})
    set_aliases(layer, {"model": "Model", "task": "Task", "posts": "Test posts", "sees": "Sees"})


def scores(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    models = {field_name(model): model for model in MODELS}
    set_aliases(layer, {"task": "Task", "posts": "Test posts", **models})


def beliefs(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    aliases = {"variable": "Asked about", "value": "Answer", "prob": "Chance", "rank": "Rank"}
    set_aliases(layer, aliases)
