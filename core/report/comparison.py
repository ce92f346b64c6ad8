"""The report that sets flows against an official matrix."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm

from .. import palette
from ..travel.comparison import Comparison
from .charts import figure, literal, log_dots, new_chart
from .page import Html, folded, page, paragraph, section, table, tiles, titled

_BLUES = LinearSegmentedColormap.from_list("trips", ["#e3f1fa", palette.BLUE, "#0b1f3a"])
_MATRIX_PLACES = 30


def comparison_report(comparison: Comparison) -> str:
    figures, pairs = comparison.figures, comparison.pairs
    gaps = pairs.loc[(pairs["observed"] - pairs["official"]).abs().nlargest(10).index]
    names = {"from_label": "From", "to_label": "To", "observed": "Flows", "official": "Official"}
    tau = figures["kendall_tau"]
    spec = ",.0f" if pairs["official"].max() >= 100 else ".3g"
    meanings = titled(comparison.metrics, {"meaning": "Measure", "value": "Value"})
    return page(
        "Flows against the official matrix",
        f"{figures['pairs']:,.0f} pairs of {figures['places']:,.0f} places. The flows are scaled "
        "to the official total. Pairs that are absent, or withheld for privacy, count as zero.",
        tiles(
            {
                "Kendall's tau": "undefined" if np.isnan(tau) else f"{tau:.2f}",
                "common part of commuters": f"{figures['common_part']:.0%}",
                "of random matrices are farther off": f"{figures['random_beaten']:.0%}",
            }
        ),
        section("The two matrices", _matrices(comparison)),
        section(
            "How close they are",
            _closeness(comparison),
            paragraph("The largest differences:"),
            table(titled(gaps, names), {"Flows": spec, "Official": spec}),
        ),
        section("Gravity", _gravity(comparison)),
        folded("Every measure", table(meanings, {"Value": ",.4g"})),
    )


def _matrices(comparison: Comparison) -> Html:
    matrices, shown = comparison.matrices, slice(_MATRIX_PLACES)
    both = np.stack([matrices.observed, matrices.official])
    scale = LogNorm(float(both[both > 0].min()), float(both.max()))
    names = [literal(name[:22]) for name in matrices.names[shown]]
    chart, panels = new_chart(9.6, 5, columns=2)
    for axes, trips, title in zip(panels, both, ("Flows from posts", "Official"), strict=True):
        image = axes.imshow(np.ma.masked_equal(trips[shown, shown], 0), cmap=_BLUES, norm=scale)
        axes.set_xticks(range(len(names)), names, rotation=90)
        axes.set_yticks(range(len(names)), names)
        axes.tick_params(length=0, labelsize=8, labelleft=axes is panels[0])
        axes.spines[:].set_visible(False)
        axes.set_title(title)
    chart.colorbar(image, ax=panels, shrink=0.6, label="Trips", format="{x:,g}")
    caption = f"The {len(names)} busiest places, from rows to columns. Blank cells have no trips."
    return figure(chart, caption)


def _closeness(comparison: Comparison) -> Html:
    pairs = comparison.pairs.query("observed > 0 and official > 0")
    chart, (against, random) = new_chart(columns=2)
    log_dots(against, pairs["official"], pairs["observed"], palette.BLUE)
    against.axline((1, 1), (10, 10), color=palette.MUTED, linewidth=1)
    against.set(xlabel="Official trips", ylabel="Flows from posts")
    edges = np.linspace(0, 1.05 * comparison.random_distances.max() + 1e-9, 50)
    random.hist(comparison.random_distances, edges, color=palette.MUTED, label="Random matrices")
    random.axvline(comparison.figures["frobenius"], color=palette.BLUE, label="Flows from posts")
    random.set(xlabel="Frobenius distance from the official matrix", ylabel="Matrices")
    random.legend(frameon=False)
    return figure(
        chart,
        "Left: pairs with trips in both; on the line they agree. Right: random matrices have the "
        "official one's lognormal spread, but no geography. Nearer to zero is better.",
    )


def _gravity(comparison: Comparison) -> Html:
    matrices, figures = comparison.matrices, comparison.figures
    chart, panels = new_chart(columns=2)
    sides = (
        ("Flows from posts", matrices.observed, ""),
        ("Official", matrices.official, "_official"),
    )
    for axes, (title, trips, suffix), model in zip(panels, sides, comparison.gravity, strict=True):
        exponent = figures[f"gravity_exponent{suffix}"]
        if np.isnan(exponent):
            axes.set_title(f"{title}: too few pairs for a fit", fontsize=10)
            continue
        drawn = (trips > 0) & (model > 0)
        log_dots(axes, model[drawn], trips[drawn], palette.ORANGE if suffix else palette.BLUE)
        axes.axline((1, 1), (10, 10), color=palette.MUTED, linewidth=1)
        axes.set(xlabel="Trips in the gravity model", ylabel="Trips")
        common = figures[f"gravity_common_part{suffix}"]
        axes.set_title(f"{title}: exponent {exponent:.2f}, common part {common:.0%}", fontsize=10)
    return figure(
        chart,
        "The model keeps each place's totals, and lets trips fall as distance to the power of the "
        "exponent. At 1, twice as far means half the trips; at 2, a quarter.",
    )
