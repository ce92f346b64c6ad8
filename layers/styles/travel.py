"""Styles for travel between cities."""

import math

import pandas as pd
from qgis.core import (
    Qgis,
    QgsColorRampLegendNodeSettings,
    QgsColorRampShader,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsProperty,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
    QgsSymbolLayer,
    QgsVectorLayer,
)

from ...core import palette
from ...core.texts import significant
from ...core.travel.settings import MAP_DECADES, SEASONS
from .posts import post_tip
from .toolkit import (
    arrow,
    dot,
    draw_all,
    draw_classes,
    draw_in_order,
    highest,
    label_with,
    percent,
    ringed,
    scaled,
    set_aliases,
    set_map_tip,
    soft_fill,
    stroke,
    tinted,
)

_HOME, _AWAY = palette.ORANGE, palette.BLUE
_SEASON_COLOURS = (palette.BLUE, palette.GREEN, palette.ORANGE, palette.RED)
_DENSITY = "Chance of finding a person, per km²"
_ALIASES = {
    "state": "State (1 is the likely home)",
    "home": "Likely home",
    "days": "Days seen",
    "occupancy": "Share of the person's posts",
    "centre_lon": "Centre longitude",
    "centre_lat": "Centre latitude",
    "major_km": "Standard deviation, long axis (km)",
    "minor_km": "Standard deviation, short axis (km)",
    "bearing": "Bearing of the long axis (degrees)",
    "log_lik": "Log-likelihood of the person's model",
    "converged": "Model converged",
    "from_state": "From state",
    "to_state": "To state",
    "frequency": "Share of the person's steps",
    **{name: f"Trips, {months}" for name, months in SEASONS.items()},
    "relative": "Share of the highest density",
    "from_area": "From place",
    "to_area": "To place",
    "from_label": "From",
    "to_label": "To",
    "season": "Season",
    "km": "Distance (km)",
    "window_km": "Window radius (km)",
    "threshold": "Threshold (% of the highest density)",
    "peaks": "Peaks",
    "matched": "Cities found",
    "precision": "Precision",
    "recall": "Recall",
    "f": "F",
    "chosen": "This run's settings",
    "metric": "Metric",
    "value": "Value",
    "meaning": "Meaning",
    "observed": "Flows, scaled to the official total",
    "official": "Official trips",
    "gravity": "Gravity model of the flows",
    "quantity": "Quantity",
    "unit": "Unit",
    "law": "Law",
    "best": "Fits best",
    "tail_from": "Tail starts at",
    "tail_size": "Values in the tail",
    "exponent": "Exponent",
    "scale": "Cut-off or mean excess",
    "mu": "Lognormal mu",
    "sigma": "Lognormal sigma",
    "ks": "Kolmogorov-Smirnov distance",
    "delta_aic": "AIC above the best",
}


def table(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    set_aliases(layer, _ALIASES)


def posts(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    classes = [
        (1, "At the likely home", dot(_HOME, 1.2, 0.5)),
        (2, "At another of the person's places", dot(_AWAY, 1.2, 0.5)),
        (0, "Stray", dot(palette.MUTED, 0.9, 0.5)),
    ]
    draw_classes(layer, 'min(coalesce("state", 0), 2)', classes)
    post_tip(layer, frame)
    set_aliases(layer, {"state": _ALIASES["state"]})


def states(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    # The more ellipses pile up, the fainter each must be.
    opacity = max(0.04, 0.4 / len(frame) ** 0.25)
    classes = [
        (1, "Likely home", soft_fill(_HOME, opacity)),
        (2, "Other place", soft_fill(_AWAY, opacity)),
    ]
    draw_classes(layer, 'min("state", 2)', classes)
    draw_in_order(layer, '"major_km"', ascending=False)
    rows = {"User": '"user_id"', "Share of posts": percent("occupancy"), "Days seen": '"days"'}
    set_map_tip(layer, "if(\"state\" = 1, 'Likely home', 'State ' || \"state\")", rows)
    table(layer, frame)


def moves(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    width = scaled("trips", max(highest(frame["trips"]), 10), 0.05, 1.4)
    draw_all(layer, arrow(palette.INK, width, max(0.08, 1 / (1 + len(frame)) ** 0.25)))
    title = "'State ' || \"from_state\" || ' to ' || \"to_state\""
    set_map_tip(layer, title, {"User": '"user_id"', "Trips": '"trips"'})
    table(layer, frame)


def peaks(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    draw_all(layer, ringed(palette.RED, scaled("relative", 1, 1.4, 5), ring=0.3))
    label_with(layer, '"label"', scaled("relative", 1, 0, 10), size=9, dist=2)
    rows = {"People": '"users"', "Against the highest peak": percent("relative")}
    set_map_tip(layer, '"label"', rows)
    set_aliases(layer, _ALIASES | {"area_id": "Rank", "density": _DENSITY})


def contours(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    draw_all(layer, stroke(palette.INK, 0.12, 0.45))
    set_map_tip(layer, "'Presence'", {"Of a million people, per km²": 'round(1e6 * "density", 3)'})
    set_aliases(layer, {"density": _DENSITY})


def density(layer: QgsRasterLayer, top: float) -> None:
    """Colours in equal ratios, from clear at the lowest to dark at the highest."""
    stops = []
    for index, colour in enumerate((palette.SEQUENTIAL[0], *palette.SEQUENTIAL)):
        value = top * 10 ** (MAP_DECADES * (index / len(palette.SEQUENTIAL) - 1))
        text = f"{significant(1e6 * value, 2):,g} in a million per km²"
        tint = tinted(colour, min(0.9, 0.6 * math.sqrt(index)))
        stops.append(QgsColorRampShader.ColorRampItem(value, tint, text))
    ramp = QgsColorRampShader(0, top)
    ramp.setColorRampItemList(stops)
    legend = QgsColorRampLegendNodeSettings()
    legend.setUseContinuousLegend(False)
    ramp.setLegendSettings(legend)
    shader = QgsRasterShader(0, top)
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
    renderer.setClassificationMin(0)
    renderer.setClassificationMax(top)
    layer.setRenderer(renderer)
    layer.dataProvider().enableProviderResampling(True)
    layer.dataProvider().setZoomedInResamplingMethod(layer.dataProvider().ResamplingMethod.Bilinear)
    layer.setResamplingStage(Qgis.RasterResamplingStage.Provider)


def flows(layer: QgsVectorLayer, frame: pd.DataFrame) -> None:
    largest = highest(frame["trips"])
    if frame["season"].isin(SEASONS.values()).any():
        seasons = enumerate(zip(SEASONS.values(), _SEASON_COLOURS, strict=True))
        classes = [(name, name, _lane(colour, largest, lane)) for lane, (name, colour) in seasons]
        draw_classes(layer, "season", classes)
    else:
        draw_all(layer, _lane(palette.INDIGO, largest))
    draw_in_order(layer, '"trips"')
    rows = {
        "Season": '"season"',
        "Trips": '"trips"',
        "People": '"users"',
        "Share of the origin's trips": percent("share"),
    }
    set_map_tip(layer, '"from_label" || \' to \' || "to_label"', rows)
    own = {"density": "Density form (per km⁴)", "share": "Share of the origin's trips"}
    set_aliases(layer, _ALIASES | own)


def _lane(colour: str, largest: float, lane: int | None = None) -> QgsLineSymbol:
    """A line that keeps to the right of its geodesic, with half an arrowhead at its middle."""
    widest = 2.2 if lane is None else 0.9
    width = f'0.1 + {widest - 0.1} * ("trips" / {largest}) ^ 0.75'
    offset = QgsProperty.fromExpression(f"0.1 + {(lane or 0) * widest} + ({width}) / 2")
    symbol = stroke(colour, width, scaled("trips", largest, 0.1, 0.95))
    head = QgsMarkerSymbol.createSimple(
        {"name": "right_half_triangle", "angle": "90", "color": colour, "outline_style": "no"}
    )
    head.setDataDefinedSize(QgsProperty.fromExpression(f"1.2 + 2.4 * ({width})"))
    marks = QgsMarkerLineSymbolLayer()
    marks.setPlacements(Qgis.MarkerLinePlacement.CentralPoint)
    marks.setSubSymbol(head)
    symbol.appendSymbolLayer(marks)
    for part in symbol.symbolLayers():
        part.setDataDefinedProperty(QgsSymbolLayer.Property.Offset, offset)
    return symbol
