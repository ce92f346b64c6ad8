"""The rectangle of each rule that bounds space."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import shapely

from ..geo import Shapes
from ..posts import Floats, coordinates
from ..progress import heed_cancel
from .attributes import Attribute, Kind
from .extraction import Rule
from .facts import LayerFacts

_SAME_PLACE = 1e-4
"""A field is a coordinate if it is within this share of the layer's width of one."""


def rectangles(
    rules: list[Rule], columns: dict[Attribute, pd.Series], frame: pd.DataFrame, facts: LayerFacts
) -> Shapes:
    """In degrees; None for a rule with no bound in space. Open sides end past its posts."""
    shapes = np.full(len(rules), None, object)
    if facts.xy is None or not np.isfinite(facts.xy).any():
        return shapes
    degrees = np.column_stack(coordinates(frame))
    systems: list[tuple[Floats, Callable[[Floats], Floats]]] = [
        (facts.xy, facts.to_degrees),
        (degrees, np.asarray),
    ]
    for xy, to_degrees in systems:
        if axes := _axes(columns, xy):
            located = np.isfinite(xy).all(axis=1)
            margin = 0.01 * float(
                np.ptp(np.quantile(xy[located], [0.05, 0.95], axis=0), axis=0).max()
            )
            for index, rule in enumerate(rules):
                heed_cancel()
                shapes[index] = _box(rule, axes, xy[rule.rows[located[rule.rows]]], margin)
            return shapely.transform(shapes, to_degrees)
    return shapes


def _axes(columns: dict[Attribute, pd.Series], xy: Floats) -> dict[Attribute, int]:
    """The attributes that are x or y: the geometry's own, and fields that repeat them."""
    axes = {}
    for attribute, values in columns.items():
        if attribute.axis is not None:
            axes[attribute] = attribute.axis
        elif attribute.kind is Kind.NUMBER:
            for axis, position in enumerate(xy.T):
                both = values.notna().to_numpy() & np.isfinite(position)
                gaps = np.abs(values.to_numpy()[both] - position[both])
                if both.any() and gaps.max() < _SAME_PLACE * np.ptp(position[both]):
                    axes[attribute] = axis
    return axes


def _box(
    rule: Rule, axes: dict[Attribute, int], points: Floats, least_margin: float
) -> shapely.Polygon | None:
    bounding = [condition for condition in rule.conditions if condition.attribute in axes]
    if not bounding or not len(points):
        return None
    # The margin keeps an open side from showing where a post is.
    margin = max(0.05 * float(np.ptp(points, axis=0).max()), least_margin)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    for condition in bounding:
        axis = axes[condition.attribute]
        if condition.above is not None:
            low[axis] = condition.above
        if condition.up_to is not None:
            high[axis] = condition.up_to
    return shapely.box(*low, *high)
