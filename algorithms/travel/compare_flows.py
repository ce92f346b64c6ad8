from typing import TYPE_CHECKING, Any

from ...core.travel.settings import ComparisonSettings
from ..parameters import (
    LINES,
    TABLE,
    advanced,
    explained,
    extra_output,
    field_input,
    layer_input,
    layer_output,
    report_output,
    seed_setting,
    setting,
)
from ..step import Step
from ..text import tr
from .shared import optional_places, places_inputs

if TYPE_CHECKING:
    from ..job import Job


class CompareFlows(Step):
    title = tr("Compare flows with an official matrix")
    keywords = tr("compare, validate, survey, census, OD, matrix, Kendall, Frobenius, gravity")
    help = (
        tr("Measures how well flows agree with a survey or census of trips."),
        tr(
            "It takes the flows between cities or the daily flows, added up over seasons and time "
            "slots. It gives Kendall's tau, the common part of commuters, the Frobenius distance "
            "against that of random matrices, and a gravity model of each."
        ),
        tr(
            "The official table has a row for each pair of places, or is square with a column for "
            "each destination. It names places by the flows' labels or area numbers. If it has "
            "zones of its own, give their layer too, and each flow's ends are placed in them."
        ),
        tr("Only places in both are compared. Trips within one place are left out."),
    )

    def parameters(self) -> list[Any]:
        square = tr("Leave empty for a square table.")
        destination = field_input("DESTINATION_FIELD", tr("Destination"), "OFFICIAL", optional=True)
        count = field_input("COUNT_FIELD", tr("Official trips"), "OFFICIAL", optional=True)
        value = field_input("FLOW_FIELD", tr("Size of a flow"), "FLOWS", defaultValue="trips")
        return [
            layer_input("FLOWS", tr("Flows"), LINES),
            layer_input("OFFICIAL", tr("Official matrix"), TABLE),
            field_input("ORIGIN_FIELD", tr("Origin"), "OFFICIAL"),
            explained(destination, square),
            explained(count, square),
            *places_inputs(
                "ZONES",
                tr("Official zones"),
                tr("Polygons or points, named as in the official matrix."),
            ),
            setting(
                ComparisonSettings,
                "both_ways",
                tr("Add the two directions together"),
                basic=True,
                help=tr("As in the paper. Needed if the matrix lists each pair only once."),
            ),
            advanced(explained(value, tr("'density' is the paper's form."))),
            setting(ComparisonSettings, "reach_km", tr("Reach of a zone that is a point (km)")),
            setting(ComparisonSettings, "trials", tr("Random matrices"), minimum=1, maximum=1e5),
            seed_setting(ComparisonSettings),
            layer_output("METRICS", tr("Agreement"), TABLE),
            extra_output("PAIRS", tr("Pairs of places"), TABLE, by_default=False),
            report_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.report.comparison import comparison_report
        from ...core.travel.comparison import compare_matrices
        from ...core.travel.matrices import line_up, official_pairs
        from ...layers.styles import travel as styles

        settings = job.settings(ComparisonSettings)
        fields = (
            job.value(f"{role}_FIELD", "String") for role in ("ORIGIN", "DESTINATION", "COUNT")
        )
        matrices = line_up(
            job.read("FLOWS").shapes(),
            official_pairs(job.table("OFFICIAL"), *fields),
            job.value("FLOW_FIELD", "String"),
            optional_places(job, "ZONES"),
            settings.reach_km,
            job.progress,
        )
        comparison = compare_matrices(matrices, settings, job.progress)
        job.write("METRICS", comparison.metrics, styles.table)
        job.write("PAIRS", comparison.pairs, styles.table)
        job.write_text("REPORT", lambda: comparison_report(comparison))
