"""Styles for the cleaning steps' audits."""

import pandas as pd
from qgis.core import QgsEditorWidgetSetup, QgsVectorLayer

from ...core import palette
from ...core.cleaning.labels import AUTOMATED, PERSON
from ...core.cleaning.locations import NAMED, PILED
from ...core.posts import reason_counts
from .posts import KIND_OF_REASON, removed_posts
from .toolkit import (
    dot,
    draw_all,
    draw_classes,
    draw_in_order,
    field,
    highest,
    label_with,
    percent,
    scaled,
    set_aliases,
    set_map_tip,
    soft_fill,
)

_PROFILE_ALIASES = {
    "kept": "Kept",
    "label": f"Your label ({PERSON} or {AUTOMATED})",
    "automated_chance": "Share of trees that say automated",
    "days": "Days with a post",
    "hours": "Hours with a post",
    "locations": "Different spots",
    "spot_share": "Share of posts on its usual spot",
    "jump_share": "Share of moves that are impossible",
    "clockwork_share": "Share of pauses of one length",
    "night_share": "Share of activity in its six quietest hours",
    "template_share": "Share of text that is a template",
    "feed_text_share": "Share of text from the templates of feeds",
    "link_share": "Share of posts with a link",
    "reply_share": "Share of posts that are replies",
    "favourite_tag_share": "Share of posts with its favourite tag",
    "cluster": "Movement cluster (1 is the stillest)",
}


def profiles(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    size = scaled("posts", highest(frame["posts"]), 1.2, 8)
    kinds = reason_counts(frame).index
    # Blue is for people.
    classes = [
        (kind, kind, dot(palette.category_colour(index), size, 0.8))
        for index, kind in enumerate(kinds, 1)
    ]
    people = ("Kept", "Kept", dot(palette.BLUE, size, 0.35))
    draw_classes(layer, f"coalesce({KIND_OF_REASON}, 'Kept')", [*classes, people])
    draw_in_order(layer, field("kept"), ascending=False)
    set_aliases(layer, _PROFILE_ALIASES)
    rows = {"Posts": field("posts"), "Verdict": "coalesce(\"reason\", 'Kept')"}
    set_map_tip(layer, field("user_id"), rows | {"On one spot": percent("spot_share")})
    choices = {"map": [{PERSON: PERSON}, {AUTOMATED: AUTOMATED}, {"(no label)": ""}]}
    layer.setEditorWidgetSetup(
        layer.fields().indexOf("label"), QgsEditorWidgetSetup("ValueMap", choices)
    )


def locations(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    counted = "posts" in frame
    size = scaled("posts", highest(frame["posts"]), 2, 12) if counted else 3.0
    colours = {NAMED: palette.RED, PILED: palette.INDIGO}
    draw_classes(layer, KIND_OF_REASON, [(k, k, dot(c, size, 0.7)) for k, c in colours.items()])
    title = 'coalesce("place", "reason")'
    label_with(layer, title)
    rows = {"Posts": field("posts"), "People": field("users")} if counted else {}
    set_map_tip(layer, title, rows | {"Removed": field("reason")})


def removed_places(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    removed_posts(layer, frame)
    if "user_id" not in frame:
        set_map_tip(layer, field("reason"), {})


def tags(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    aliases = {
        "tag": "Tag",
        "kind": "Kind",
        "locations": "Locations",
        "location_share": "Share of all locations",
        "gini": "Daily Gini (1 is all on one day)",
    }
    set_aliases(layer, aliases)


def typical_tags(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    most = highest(frame["users"])
    draw_all(layer, dot(palette.GREEN, scaled("users", most, 1, 6)))
    label_with(layer, "'#' || \"tag\"", scaled("users", most, 0, 10))
    set_aliases(layer, {"tag": "Tag"})
    set_map_tip(layer, "'#' || \"tag\"", {"Place": field("place"), "People": field("users")})


def isochrones(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    classes = [
        ("road", "Within reach by road", soft_fill(palette.GREEN, 0.06)),
        ("line", "Within reach in a straight line", soft_fill(palette.SKY, 0.03)),
    ]
    draw_classes(layer, "if(\"by_road\", 'road', 'line')", classes)
    draw_in_order(layer, field("minutes"), ascending=False)
    aliases = {
        "post_id": "Removed post",
        "from_post": "Kept post at the centre",
        "minutes": "Minutes between them",
        "by_road": "By road",
    }
    set_aliases(layer, aliases)
    title = "'Within reach in ' || round(\"minutes\", 1) || ' min'"
    set_map_tip(layer, title, {"Removed post": field("post_id")})


def importance(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    set_aliases(layer, {"feature": "Field of the profiles", "importance": "Importance"})
