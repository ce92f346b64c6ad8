from typing import TYPE_CHECKING, Any

from ...core.travel.settings import FlowSettings
from ..parameters import LINES, layer_input, layer_output, min_users_setting, setting
from ..step import Step
from ..text import tr
from .shared import places_inputs, read_places, smoothing_setting, states_input

if TYPE_CHECKING:
    from ..job import Job


class TravelFlows(Step):
    title = tr("Map flows between cities")
    keywords = tr("flows, origin, destination, OD, matrix, cities, travel, season, geodesic")
    help = (
        tr("Adds everyone's moves up into flows between the peaks, or between your own places."),
        tr(
            "'trips' counts the moves from a state in one place to a state in another. 'density' "
            "is the paper's form: the chance, with each person counted equally, of a step from "
            "one place's centre to the other's. Lines are geodesics."
        ),
        tr(
            "An origin's flows under the privacy floor are pooled into one row with a 'share' "
            "but no destination, line or counts."
        ),
    )

    def parameters(self) -> list[Any]:
        return [
            states_input(),
            layer_input("MOVES", tr("Moves"), LINES, help=tr("From the same run as the states.")),
            *places_inputs(
                "PLACES",
                tr("Peaks or places"),
                tr("The peaks from 'Map presence and its peaks', or your own points or polygons."),
                optional=False,
            ),
            setting(
                FlowSettings,
                "by_season",
                tr("Split by season"),
                basic=True,
                help=tr("Three months each, from December. A trip counts on the day it arrives."),
            ),
            setting(
                FlowSettings,
                "reach_km",
                tr("Reach of a point (km; 0 is the models' radius)"),
                help=tr("A state belongs to its polygon, or to the nearest point within reach."),
            ),
            smoothing_setting(FlowSettings),
            min_users_setting(FlowSettings),
            layer_output("FLOWS", tr("Flows between cities"), LINES),
        ]

    def work(self, job: "Job") -> None:
        from ...core.travel.flows import travel_flows
        from ...layers.styles import travel as styles

        flows = travel_flows(
            job.table("STATES"),
            job.table("MOVES"),
            read_places(job, "PLACES"),
            job.settings(FlowSettings),
            job.progress,
        )
        job.write("FLOWS", flows, styles.flows, "LineString")
