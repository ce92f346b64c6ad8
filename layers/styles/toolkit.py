"""The symbols, labels and map tips that styles are made of. Sizes are in millimetres."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
from qgis.core import (
    Qgis,
    QgsArrowSymbolLayer,
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFeatureRequest,
    QgsFillSymbol,
    QgsGeometryGeneratorSymbolLayer,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsSymbolLayer,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QFont
from qgis.PyQt.QtXml import QDomDocument

from ...core import palette

_FONTS = ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"]

BOW = 0.55
# An arc to the right of the direction of travel, so that A to B and B to A lie apart. It stops
# short of both ends, where labels and other arrows meet.
_ARC = f"""
with_variable('a', start_point($geometry), with_variable('b', end_point($geometry),
with_variable('gap', min(0.12, 2.5 / max(distance(@a, @b), 0.01)),
make_line(array_foreach(array(@gap / 2, 0.5, 1 - @gap), make_point(
  x(@a) + @element * (x(@b) - x(@a)) - {BOW} * @element * (1 - @element) * (y(@b) - y(@a)),
  y(@a) + @element * (y(@b) - y(@a)) + {BOW} * @element * (1 - @element) * (x(@b) - x(@a))))))))
"""


def field(name: str) -> str:
    """A field's name as it goes in an expression."""
    return QgsExpression.quotedColumnRef(name)


def highest(values: pd.Series) -> float:
    """The top of a column of counts, to scale symbols by: at least 1, even if it is empty."""
    return float(values.dropna().to_numpy("float64").max(initial=1))


def scaled(name: str, largest: float, low: float, high: float) -> str:
    """An expression from `low` to `high` as the square root of a field goes from 0 to its top."""
    return f"scale_linear(sqrt({field(name)}), 0, {max(largest, 1e-9) ** 0.5}, {low}, {high})"


def tinted(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def dot(colour: str, size: float | str = 1.4, opacity: float | str = 0.6) -> QgsMarkerSymbol:
    """Size and opacity (0 to 1) are numbers or expressions."""
    symbol = QgsMarkerSymbol.createSimple({"color": colour, "outline_style": "no", "size": "2"})
    if isinstance(size, str):
        symbol.setDataDefinedSize(QgsProperty.fromExpression(size))
    else:
        symbol.setSize(size)
    return with_opacity(symbol, opacity)


def ringed(
    colour: str, size: float | str, opacity: float = 1.0, ring: float = 0.35
) -> QgsMarkerSymbol:
    symbol = dot(colour, size, opacity)
    marker = symbol.symbolLayer(0)
    marker.setStrokeStyle(Qt.PenStyle.SolidLine)
    marker.setStrokeColor(QColor("white"))
    marker.setStrokeWidth(ring)
    return symbol


def stroke(colour: str, width: float | str = 0.5, opacity: float | str = 1.0) -> QgsLineSymbol:
    symbol = QgsLineSymbol.createSimple(
        {"color": colour, "capstyle": "round", "joinstyle": "round"}
    )
    if isinstance(width, str):
        symbol.setDataDefinedWidth(QgsProperty.fromExpression(width))
    else:
        symbol.setWidth(width)
    return with_opacity(symbol, opacity)


def soft_fill(colour: str, opacity: float = 0.2) -> QgsFillSymbol:
    symbol = QgsFillSymbol.createSimple({"outline_width": "0.25"})
    symbol.symbolLayer(0).setFillColor(tinted(colour, opacity))
    symbol.symbolLayer(0).setStrokeColor(tinted(colour, 0.7))
    return symbol


def arrow(colour: str, width: str, opacity: float | str = 0.85, bow: bool = True) -> QgsLineSymbol:
    """An arrow that widens towards its head. Without `bow` it keeps the line's own curve."""
    head = QgsArrowSymbolLayer()
    head.setIsCurved(True)
    head.setIsRepeated(False)
    head.setSubSymbol(QgsFillSymbol.createSimple({"color": colour, "outline_style": "no"}))
    sizes = QgsSymbolLayer.Property
    for size, expression in (
        (sizes.ArrowStartWidth, f"0.25 * ({width})"),
        (sizes.ArrowWidth, width),
        (sizes.ArrowHeadLength, f"1.2 + 1.3 * ({width})"),
        (sizes.ArrowHeadThickness, f"0.45 + 0.85 * ({width})"),
    ):
        head.setDataDefinedProperty(size, QgsProperty.fromExpression(expression))
    symbol = with_opacity(QgsLineSymbol([head]), opacity)
    if not bow:
        return symbol
    bowed = QgsGeometryGeneratorSymbolLayer.create({"geometryModifier": _ARC})
    bowed.setSymbolType(Qgis.SymbolType.Line)
    # Bent on the page, the curve looks the same in every CRS.
    bowed.setUnits(Qgis.RenderUnit.Millimeters)
    bowed.setSubSymbol(symbol)
    outer = QgsLineSymbol([bowed])
    outer.setClipFeaturesToExtent(False)
    return outer


def with_opacity(symbol: Any, opacity: float | str) -> Any:
    if isinstance(opacity, str):
        percent = QgsProperty.fromExpression(f"100 * ({opacity})")
        symbol.setDataDefinedProperty(QgsSymbol.Property.Opacity, percent)
    else:
        symbol.setOpacity(opacity)
    return symbol


def draw_all(layer: QgsVectorLayer, symbol: QgsSymbol) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))


def draw_classes(
    layer: QgsVectorLayer, expression: str, classes: Iterable[tuple[Any, str, QgsSymbol]]
) -> None:
    """Classes are (value, legend text, symbol). The value None takes everything else."""
    categories = [QgsRendererCategory(value, symbol, text) for value, text, symbol in classes]
    layer.setRenderer(QgsCategorizedSymbolRenderer(expression, categories))


def draw_values(
    layer: QgsVectorLayer, name: str, values: Iterable[Any], symbol: Callable[[str], QgsSymbol]
) -> None:
    """A colour for each of a field's values, in order, and grey for the rest."""
    classes = [
        (value, str(value), symbol(palette.category_colour(index)))
        for index, value in enumerate(values)
    ]
    draw_classes(layer, name, [*classes, (None, "Other", symbol(palette.MUTED))])


def draw_in_order(layer: QgsVectorLayer, expression: str, ascending: bool = True) -> None:
    """Later features are drawn on top."""
    order = QgsFeatureRequest.OrderBy([QgsFeatureRequest.OrderByClause(expression, ascending)])
    layer.renderer().setOrderBy(order)
    layer.renderer().setOrderByEnabled(True)


def label_with(
    layer: QgsVectorLayer,
    expression: str,
    priority: str = "",
    size: float = 8,
    obstacle: bool = False,
    **attributes: Any,
) -> None:
    """Dark text with a white halo. `priority` is an expression from 0 to 10.

    With `obstacle`, labels keep off the layer's symbols. `attributes` are those of
    `QgsPalLayerSettings`.
    """
    text = QgsTextFormat()
    # A style travels: a font that the next machine lacks would bring a warning or a download.
    text.setFont(QFont(_FONTS[0]))
    text.setFamilies(_FONTS)
    text.setSize(size)
    text.setColor(QColor(palette.INK))
    text.buffer().setEnabled(True)
    text.buffer().setSize(0.8)
    text.buffer().setOpacity(0.85)
    settings = QgsPalLayerSettings()
    settings.fieldName = expression
    settings.isExpression = True
    settings.multilineAlign = Qgis.LabelMultiLineAlignment.Center
    if layer.geometryType() == Qgis.GeometryType.Line:
        settings.placement = Qgis.LabelPlacement.Line
    for name, value in attributes.items():
        setattr(settings, name, value)
    settings.setFormat(text)
    settings.obstacleSettings().setIsObstacle(obstacle)
    if priority:
        settings.dataDefinedProperties().setProperty(
            QgsPalLayerSettings.Property.Priority, QgsProperty.fromExpression(priority)
        )
    layer.setLabeling(QgsVectorLayerSimpleLabeling(settings))
    layer.setLabelsEnabled(True)


def set_map_tip(layer: QgsVectorLayer, title: str, rows: Mapping[str, str]) -> None:
    """A heading and named rows, all expressions whose values are shown as plain text."""

    def shown(expression: str) -> str:
        escaped = f"to_string({expression})"
        for character in "&<>":
            escaped = f"replace({escaped}, '{character}', '{escape(character)}')"
        return f"[% coalesce({escaped}, '') %]"

    lines = [f"<br>{escape(name)}: {shown(value)}" for name, value in rows.items()]
    layer.setMapTipTemplate(f"<b>{shown(title)}</b>{''.join(lines)}")


def percent(name: str) -> str:
    return f"round(100 * {field(name)}) || '%'"


def set_aliases(layer: QgsVectorLayer, aliases: Mapping[str, str]) -> None:
    for index, name in enumerate(layer.fields().names()):
        if name in aliases:
            layer.setFieldAlias(index, aliases[name])


def saved_style(layer: Any) -> str:
    """The layer's style as QML."""
    document = QDomDocument()
    layer.exportNamedStyle(document)
    return document.toString()
