"""Styles for areas and for the posts in them."""

from collections.abc import Callable

import pandas as pd
from qgis.core import QgsFillSymbol, QgsSymbol, QgsVectorLayer

from ...core import palette
from ...core.areas.slots import Slots
from ..output import Style
from .day import HOUR_ALIASES, play_through_day
from .posts import post_tip
from .toolkit import (
    dot,
    draw_all,
    draw_classes,
    draw_in_order,
    highest,
    label_with,
    percent,
    scaled,
    set_aliases,
    set_map_tip,
    soft_fill,
    with_opacity,
)

_ALIASES = HOUR_ALIASES | {
    "platforms": "People by platform",
    "words": "Distinctive words",
    "topic": "Main topic",
    "topic_name": "Main topic's words",
    "radius_m": "Radius (m)",
    "share": "Share of the slot's posts",
    "fit_share": "Share when fitted",
    "change": "Relative change in share",
}
# An area with nothing distinctive is only numbered, which is not worth room on the map.
_LABEL = "wordwrap(nullif(label, 'Area ' || area_id), 22)"
_CHANGES = (
    "Share under half of before",
    "Share down by over a fifth",
    "About the same",
    "Share up by over a quarter",
    "Share more than doubled",
)


def areas(layer: QgsVectorLayer, frame: pd.DataFrame, by_topic: bool = False) -> None:
    """The more people in an area, the stronger its colour."""

    def fill(colour: str) -> QgsSymbol:
        return with_opacity(
            soft_fill(colour, 0.36), scaled("users", highest(frame["users"]), 0.05, 1)
        )

    if by_topic and "topic" in frame:
        names = frame.groupby("topic")["topic_name"].first().loc[: len(palette.CATEGORIES)]
        classes = [
            (int(k), name, fill(palette.category_colour(k - 1))) for k, name in names.items()
        ]
        draw_classes(layer, "topic", [*classes, (None, "Smaller topics", fill(palette.MUTED))])
    else:
        _by_slot(layer, frame, fill)
    draw_in_order(layer, '"radius_m"', ascending=False)
    _describe(layer, frame)


def centres(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    size = scaled("users", highest(frame["users"]), 1, 7)
    _by_slot(layer, frame, lambda colour: dot(colour, size, 0.7))
    _describe(layer, frame)


def counts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    steps = '("change" >= -0.5) + ("change" >= -0.2) + ("change" > 0.25) + ("change" > 1)'
    classes: list[tuple[int | None, str, QgsSymbol]] = [
        (step, text, soft_fill(colour, 0.5))
        for step, (text, colour) in enumerate(zip(_CHANGES, palette.DIVERGING, strict=True))
    ]
    draw_classes(layer, steps, [*classes, (None, "Too few people", soft_fill(palette.MUTED, 0))])
    _describe(layer, frame)


def validity(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    aliases = {
        "clusters": "Number of areas",
        "within": "Scatter within areas",
        "between": "Scatter between areas",
        "validity": "Within minus between",
        "median_m": "Median distance to a centre (m)",
        "fuzziness": "Fuzziness m",
        "chosen": "This number was taken",
    }
    set_aliases(layer, aliases)


def posts_by_slot(slots: Slots) -> Style:
    """The firmer a post's membership of its area, the more solid its dot."""

    def style(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
        opacity = '0.08 + 0.55 * coalesce("membership", 0)'
        classes = [
            (slot, slots.title(slot), dot(palette.slot_colour(slot), 1.2, opacity))
            for slot in range(1, len(slots) + 1)
        ]
        draw_classes(layer, "slot", classes)
        set_aliases(layer, {"area_run": "Run of the areas"})
        post_tip(layer, frame)

    return style


def _by_slot(
    layer: QgsVectorLayer, frame: pd.DataFrame, symbol: Callable[[str], QgsSymbol]
) -> None:
    names = frame.groupby("slot")["slot_name"].first()
    classes = [(int(slot), name, symbol(palette.slot_colour(slot))) for slot, name in names.items()]
    draw_classes(layer, "slot", classes)


def _describe(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    most = highest(frame["users"])
    # Off the centre, where arrows meet.
    label_with(layer, _LABEL, scaled("users", most, 0, 10), dist=3)
    rows = {
        "slot_name": ("When", '"slot_name"'),
        "users": ("People", '"users"'),
        "posts": ("Posts", '"posts"'),
        "words": ("Words", '"words"'),
        "platforms": ("People by platform", '"platforms"'),
        "change": ("Change in share", percent("change")),
    }
    set_map_tip(layer, '"label"', dict(row for name, row in rows.items() if name in frame))
    set_aliases(layer, _ALIASES)
    layer.setDisplayExpression('"label"')
    play_through_day(layer)


def activity(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    """A grey heat map, to lie under the coloured layers."""
    most = highest(frame["users"])
    fill = QgsFillSymbol.createSimple({"color": palette.MUTED, "outline_style": "no"})
    draw_all(layer, with_opacity(fill, scaled("users", most, 0.06, 0.7)))
    set_map_tip(layer, "\"users\" || ' people'", {"Posts": '"posts"'})
    set_aliases(layer, {"cell_m": "Cell size (m)"})
