from functools import partial
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingParameterRasterDestination

from ...core.errors import WaypostError
from ...core.travel.settings import PresenceSettings
from ..parameters import (
    LINES,
    TABLE,
    extra_output,
    layer_output,
    min_users_setting,
    report_output,
    setting,
)
from ..step import Step
from ..text import tr
from .shared import (
    naming_places_inputs,
    optional_places,
    places_inputs,
    smoothing_setting,
    states_input,
)

if TYPE_CHECKING:
    from ..job import Job


class Presence(Step):
    title = tr("Map presence and its peaks")
    keywords = tr("presence, density, peaks, cities, heat map, raster, contours, travel")
    help = (
        tr("Maps the chance of finding a person in each place, and finds its peaks."),
        tr(
            "The density is the mean of everyone's states, so each person counts equally however "
            "much they post. A peak is the highest point within the window that reaches the "
            "threshold."
        ),
        tr(
            "With reference cities, the scores and the report give precision, recall and F for "
            "this and other windows and thresholds."
        ),
        tr(
            "The outputs keep the privacy floor: places with fewer people are empty, and one "
            "person's home makes no peak."
        ),
    )

    def parameters(self) -> list[Any]:
        return [
            states_input(),
            *naming_places_inputs(),
            *places_inputs(
                "REFERENCE",
                tr("Reference cities"),
                tr("The cities that should be found. Without places, they name the peaks too."),
            ),
            setting(
                PresenceSettings,
                "threshold_percent",
                tr("Lowest peak (% of the highest density)"),
                maximum=100,
                basic=True,
            ),
            setting(
                PresenceSettings,
                "window_km",
                tr("Window radius (km; 0 is half the models' radius)"),
                maximum=500,
                help=tr("No two peaks are nearer to each other than this."),
            ),
            smoothing_setting(PresenceSettings),
            setting(PresenceSettings, "match_km", tr("A peak finds a reference city within (km)")),
            min_users_setting(PresenceSettings),
            layer_output("PEAKS", tr("Peaks")),
            QgsProcessingParameterRasterDestination("DENSITY", tr("Density"), optional=True),
            extra_output("CONTOURS", tr("Contours"), LINES),
            extra_output("SCORES", tr("Scores against the reference"), TABLE, by_default=False),
            report_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.report.presence import presence_report
        from ...core.travel.presence import find_presence
        from ...core.travel.surface import contours, rasterise
        from ...layers.raster import raster_qml, write_geotiff
        from ...layers.styles import travel as styles

        path = job.destinations.staged("DENSITY") if job.has("DENSITY") else None
        if path and path.suffix.lower() not in (".tif", ".tiff"):
            raise WaypostError(tr("The density is a GeoTIFF. Give it a name that ends in .tif."))
        settings, finishing = job.settings(PresenceSettings), job.progress.part(0.8, 1)
        presence = find_presence(
            job.table("STATES"),
            settings,
            optional_places(job, "PLACES"),
            optional_places(job, "REFERENCE"),
            job.progress.part(0, 0.8),
        )
        job.write("PEAKS", presence.peaks, styles.peaks)
        job.write("SCORES", presence.scores, styles.table)
        job.write_text("REPORT", partial(presence_report, presence, settings.match_km))
        raster = rasterise(presence.density, finishing)
        if job.has("CONTOURS"):
            job.write("CONTOURS", contours(raster, finishing), styles.contours, "LineString")
        if path:
            write_geotiff(path, raster.values, raster.bounds, job.crs, finishing)
            qml = raster_qml(path, partial(styles.density, top=float(raster.values.max())))
            job.destinations.style_file("DENSITY", qml, job.context)
