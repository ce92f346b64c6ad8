"""The report on jump lengths and waiting times."""

import numpy as np
import pandas as pd

from .. import palette
from ..texts import significant
from ..travel import tails
from ..travel.jumps import Distribution
from .charts import figure, log_dots, new_chart
from .page import Html, page, paragraph, section, table, tiles

_LAW_COLOURS = {
    tails.POWER: palette.ORANGE,
    tails.CUT_OFF: palette.RED,
    tails.LOGNORMAL: palette.GREEN,
    tails.EXPONENTIAL: palette.PINK,
}


def jumps_report(distributions: list[Distribution]) -> str:
    lead = "How far people go, and how long they wait, from one post to their next."
    return page("Jumps and waits", lead, *map(_distribution, distributions))


def _distribution(quantity: Distribution) -> Html:
    best, unit = quantity.laws[0], quantity.unit
    chart, (axes,) = new_chart(height=4)
    log_dots(axes, quantity.sizes, quantity.shares, palette.BLUE, label="Observed", alpha=1)
    x = np.geomspace(best.start, quantity.sizes[-1], 100)
    for law in quantity.laws:
        shares = law.survival(x) * quantity.tail / quantity.count
        look = {"linewidth": 2} if law is best else {"linewidth": 1, "linestyle": "--"}
        axes.plot(x, shares, color=_LAW_COLOURS[law.name], label=law.name, **look)
    axes.set(xlabel=f"{quantity.name} ({unit})", ylabel="Share at least this long")
    axes.set_ylim(quantity.shares[-1] / 3, 1.5)
    axes.legend(frameon=False, loc="lower left")
    laws = pd.DataFrame(
        {
            "Law": law.name,
            "Parameters": _parameters(law, unit),
            "AIC above the best": law.aic - best.aic,
            "Largest gap": law.ks,
        }
        for law in quantity.laws
    )
    return section(
        quantity.name,
        tiles(
            {
                "steps above zero": f"{quantity.count:,}",
                "their median": f"{significant(quantity.median, 3):,g} {unit}",
                "steps of zero, left out": f"{quantity.zeros:,}",
            }
        ),
        paragraph(
            f"Best of four laws for the {quantity.tail:,} steps from {best.start:,g} {unit} up: "
            f"{best.name.lower()}, with {_parameters(best, unit)}. A law within about 10 of the "
            "best AIC cannot be ruled out, and the best may still fit poorly: see its largest gap."
        ),
        figure(chart, "A power law is a straight line. The curve ends at the privacy floor."),
        table(laws, {"AIC above the best": ",.0f", "Largest gap": ".1%"}),
    )


def _parameters(law: tails.Law, unit: str) -> str:
    exponent = f"exponent {law.exponent:.2f}"
    scale = f"{significant(law.scale, 3):,g} {unit}"
    return {
        tails.POWER: exponent,
        tails.CUT_OFF: f"{exponent} and cut-off {scale}",
        tails.LOGNORMAL: f"mu {law.mu:.2f} and sigma {law.sigma:.2f}",
        tails.EXPONENTIAL: f"mean excess {scale}",
    }[law.name]
