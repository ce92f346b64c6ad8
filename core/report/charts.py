"""Charts in one look. They avoid pyplot, whose global state is not safe on a worker thread."""

import base64
import io
from typing import Any

from matplotlib.figure import Figure

from .. import palette
from ..posts import Floats
from .page import Html, tag


def new_chart(
    width: float = 9.0, height: float = 3.6, rows: int = 1, columns: int = 1
) -> tuple[Figure, list[Any]]:
    """A figure, sized in inches, and its axes row by row."""
    chart = Figure((width, height), layout="constrained", facecolor=palette.PAPER)
    panels = list(chart.subplots(rows, columns, squeeze=False).flat)
    for axes in panels:
        axes.set_facecolor(palette.PAPER)
        axes.set_prop_cycle(color=palette.CATEGORIES)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(palette.MUTED)
        axes.tick_params(color=palette.MUTED, labelcolor=palette.INK, labelsize=9)
    return chart, panels


def literal(text: str) -> str:
    """Users' text for a chart: matplotlib would read dollar signs as a formula."""
    return text.replace("$", r"\$")


def figure(chart: Figure, caption: str) -> Html:
    """The chart, embedded in the page."""
    svg = io.BytesIO()
    chart.savefig(svg, format="svg", metadata={"Date": None})
    return svg_figure(svg.getvalue(), caption)


def svg_figure(svg: bytes, caption: str) -> Html:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return tag("figure", tag("img", src=source, alt=caption), tag("figcaption", caption))


def log_dots(axes: Any, x: Floats, y: Floats, colour: str, **look: Any) -> None:
    """On log-log axes. Many points become pixels, which keeps the page small."""
    axes.set(xscale="log", yscale="log")
    look = {"alpha": 0.5, "markersize": 4, "markeredgewidth": 0} | look
    axes.plot(x, y, "o", color=colour, rasterized=len(x) > 2000, **look)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,g}")
