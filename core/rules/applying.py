"""Applies saved rules to new posts, and splits those worth sharing from the rest."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from .. import saved
from ..errors import WaypostError
from ..posts import TEXT, Bools, Floats, require_posts, split_removed, text_of
from ..progress import SILENT, Progress
from .attributes import Attribute, comparable, kind_of
from .conditions import Condition, as_expression
from .facts import LayerFacts
from .fields import comments_of, values_of, with_room_for
from .matching import Check, first_matches
from .messages import draft_messages
from .paths import is_path
from .settings import SharingSettings

_STEP = "Learn rules (C4.5)"
_RULE_FIELDS = ("rule_id", "class", "expression", "support", "confidence", "worth_sharing")
_OWN_FIELDS = ("rule_id", "rule_class", "confidence", "hashtag", "message", "reason")

Locate = Callable[[str], Floats | None]
"""The posts' (n, 2) coordinates in a named CRS."""


def apply_rules(
    posts: pd.DataFrame,
    rules: pd.DataFrame,
    text_field: str = "",
    settings: SharingSettings = SharingSettings(),
    locate: Locate | None = None,
    progress: Progress = SILENT,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(posts worth sharing, with a `message` and a `hashtag`; the rest, with a `reason`)."""
    require_posts(posts)
    pieces = saved.unpack(rules, "RULES", _STEP, "conditions")
    if lacking := [name for name in _RULE_FIELDS if name not in rules]:
        raise WaypostError(f"RULES lacks the field '{lacking[0]}'. Run '{_STEP}' again.")
    if rules.empty:
        progress.warn("RULES has no rows, so no post is worth sharing.")
    rules = _typed(rules)
    comments = comments_of(posts, text_field)
    column = cache(partial(_column, posts, locate or (lambda _: LayerFacts.of_frame(posts).xy)))
    checks = _conditions(rules, pieces, progress.part(0, 0.1))
    matched = first_matches(len(posts), checks, column, progress.part(0.1, 0.4))
    # Only the short fields: every post would get a copy of its rule's expression too.
    matched_rule = rules[["rule_id", "class", "confidence"]].reindex(matched).reset_index(drop=True)
    posts = with_room_for(posts, _OWN_FIELDS).assign(
        rule_id=matched_rule["rule_id"],
        rule_class=matched_rule["class"],
        confidence=matched_rule["confidence"],
    )
    reasons = np.append(_objections(rules, settings), "No rule covers it")
    unwanted = (reasons != "")[matched]
    shared, rest = split_removed(posts, unwanted, pd.array(reasons, TEXT)[matched[unwanted]])
    progress.log(f"{len(shared):,} of the {len(posts):,} posts are worth sharing.")
    drafts = draft_messages(
        text_of(shared) if comments is None else comments[~unwanted].reset_index(drop=True),
        text_of(shared, "place"),
        shared["rule_class"],
        settings.hashtag,
        settings.max_characters,
        progress.part(0.5, 1),
    )
    return shared.assign(**drafts), rest


def _typed(rules: pd.DataFrame) -> pd.DataFrame:
    """The fields that users may edit, which some formats hold as text."""
    numbers = {
        name: pd.to_numeric(rules[name].astype(object), errors="coerce").fillna(0).astype(kind)
        for name, kind in (("rule_id", "Int64"), ("support", "float64"), ("confidence", "float64"))
    }
    ticks = text_of(rules, "worth_sharing").str.lower().isin(["true", "1"])
    typed = rules.assign(**numbers, worth_sharing=ticks, **{"class": text_of(rules, "class")})
    return typed.reset_index(drop=True)


def _conditions(
    rules: pd.DataFrame, pieces: list[dict[str, Any]], progress: Progress
) -> list[list[Check]]:
    checks = []
    listed = zip(progress.each(pieces), rules["rule_id"], text_of(rules, "expression"), strict=True)
    for piece, number, expression in listed:
        conditions = [Condition.from_saved(item) for item in piece["conditions"]]
        if as_expression(conditions) != expression:
            raise WaypostError(
                f"The expression of rule {number} was edited or cut short, and this step applies "
                f"rules as they were learnt. Run '{_STEP}' again, or use the edited expression in "
                "'Extract by expression'."
            )
        checks.append([(condition, piece["crs"]) for condition in conditions])
    return checks


def _column(posts: pd.DataFrame, locate: Locate, attribute: Attribute, crs: str) -> Any:
    if attribute.axis is not None:
        if (xy := locate(crs)) is None:
            raise WaypostError("The rules test location. Give a layer of posts that has points.")
        return xy[:, attribute.axis]
    try:
        values = values_of(posts, attribute.name)
    except WaypostError as error:
        advice = " Run 'Score comments' first." if attribute.name.startswith("tfidf_") else ""
        raise WaypostError(f"The rules test '{attribute.name}'. {error}{advice}") from None
    if values.isna().all():
        empty = np.full(len(values), np.nan)
        return empty if attribute.ordered else pd.Categorical(empty)
    if kind_of(values) is not attribute.kind:
        raise WaypostError(
            f"The rules were learnt with {attribute.kind.value} in '{attribute.name}', and here it "
            "holds something else. Convert it with 'Refactor fields'."
        )
    values = comparable(values)
    return values.to_numpy() if attribute.ordered else pd.Categorical(values)


def _objections(rules: pd.DataFrame, settings: SharingSettings) -> Any:
    """Why each rule's posts are not shared; '' if they are."""
    return np.select(
        [
            ~_wanted(rules, settings.classes),
            rules["confidence"] < settings.min_confidence,
            rules["support"] < settings.min_support,
        ],
        [
            "Its rule is not one to share",
            "Its rule's confidence is too low",
            "Its rule covers too few posts",
        ],
        "",
    )


def _wanted(rules: pd.DataFrame, classes: str) -> Bools:
    if not classes.strip():
        return rules["worth_sharing"].to_numpy(bool)
    known = rules["class"]
    whole = [classes] if (known == classes).any() else []
    wanted = np.zeros(len(rules), bool)
    for name in whole or filter(None, map(str.strip, classes.split(","))):
        # A GHSOM unit stands for all the units under it.
        named = known.str.startswith(name) if is_path(name) else known == name
        if not named.any():
            raise WaypostError(
                f"No rule gives the class '{name}'. Leave CLASSES empty, or choose from the field "
                f"'class' of RULES: {', '.join(known.unique()[:12])}."
            )
        wanted |= named.to_numpy(bool)
    return wanted
