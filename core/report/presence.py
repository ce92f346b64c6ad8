"""The report on where people are, and on how well the peaks match known cities."""

import pandas as pd

from .. import palette
from ..travel.presence import Presence
from .charts import figure, new_chart
from .page import Html, folded, page, paragraph, section, table, tiles, titled

_LISTED = 20


def presence_report(presence: Presence, match_km: float) -> str:
    peaks = presence.peaks
    figures = {"people": f"{presence.people:,}", "peaks": f"{len(peaks):,}"}
    names = {"area_id": "Rank", "label": "Peak", "users": "People", "relative": "Height"}
    listed = table(titled(peaks.head(_LISTED), names), {"Height": ".0%"})
    body = [section("The highest peaks", listed)]
    if len(presence.scores):
        own = presence.scores[presence.scores["chosen"]].iloc[0]
        figures |= {name: f"{own[name.lower()]:.2f}" for name in ("precision", "recall", "F")}
        body.insert(0, _scores(presence.scores, presence.missed, match_km))
    lead = "The peaks of the chance of finding a person, with every person counted equally."
    return page("Where people are", lead, tiles(figures), *body)


def _scores(scores: pd.DataFrame, missed: tuple[str, ...], match_km: float) -> Html:
    chart, (trade, by_threshold) = new_chart(columns=2)
    for window, rows in scores[scores["peaks"] > 0].groupby("window_km"):
        trade.plot(rows["recall"], rows["precision"], ".-", label=f"{window:g} km")
        by_threshold.semilogx(rows["threshold"], rows["f"], ".-")
    own = scores[scores["chosen"]]
    ring = {"s": 140, "facecolors": "none", "edgecolors": palette.INK, "zorder": 3}
    trade.scatter(own["recall"], own["precision"], **ring)
    by_threshold.scatter(own["threshold"], own["f"], **ring)
    trade.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.05), ylim=(0, 1.05))
    by_threshold.set(xlabel="Threshold (% of the highest density)", ylabel="F", ylim=(0, 1.05))
    by_threshold.xaxis.set_major_formatter("{x:g}")
    chart.legend(title="Window radius", frameon=False, loc="outside right upper")
    best = scores.sort_values(["f", "chosen"]).iloc[-1]
    more = f" and {len(missed) - _LISTED:,} more" if len(missed) > _LISTED else ""
    names = {
        "window_km": "Window (km)",
        "threshold": "Threshold (%)",
        "peaks": "Peaks",
        "precision": "Precision",
        "recall": "Recall",
        "f": "F",
    }
    return section(
        "Against the reference cities",
        paragraph(
            f"A peak finds a city within {match_km:g} km of it. Precision is the share of peaks "
            "that find one, recall the share of cities found, and F their harmonic mean. The best "
            f"F is {best['f']:.2f}, with a window of {best['window_km']:g} km and a threshold of "
            f"{best['threshold']:g}%; chosen in hindsight, it flatters the method."
        ),
        figure(chart, "Each line varies the threshold. The ring marks this run's settings."),
        paragraph(f"Not found: {', '.join(missed[:_LISTED])}{more}." if missed else "All found."),
        folded("Every setting", table(titled(scores, names), {"Window (km)": "g"})),
    )
