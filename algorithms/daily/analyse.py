from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingParameterFileDestination

from ...core.analysis.settings import AnalysisSettings
from ...core.areas.settings import AreaSettings
from ...core.errors import WaypostError
from ...core.flows.settings import FlowSettings
from ...core.prediction.settings import EvaluationSettings
from ...core.text.settings import TopicSettings
from ..clean.options import clean, cleaning_parameters
from ..parameters import TABLE, advanced, layer_input, min_users_setting, seed_setting, setting
from ..prepare.options import file_input, reading_parameters
from ..prepare.reading import read_posts
from ..step import Step, plain_errors
from ..text import tr
from .options import area_parameters, days_parameter, text_parameters

if TYPE_CHECKING:
    from ..job import Job

_BESIDE_OUTPUT = {"PERSONAL": "_personal.gpkg", "REPORT": "_report.html", "PROJECT": "_map.qgz"}


class Analyse(Step):
    title = tr("Analyse posts (all steps)")
    keywords = tr("analyse, analyze, everything, start, areas, flows, predictions, report, map")
    help = (
        tr("Goes from a file or layer of posts to a map of areas, flows and predictions."),
        tr(
            "It reads, cleans and merges the posts, finds topics, areas and flows, predicts where "
            "each person will be next, and scores those predictions. Give either a file or a layer."
        ),
        tr(
            "The result, its project and the report are safe to share: they hold no user id or "
            "post text, and no area, flow or word in them rests on fewer people than the privacy "
            "floor. The personal file has the posts and the predictions, and is as personal as the "
            "input. Unless you name them, these files are saved beside the result."
        ),
    )
    copies_in_memory = 2

    def parameters(self) -> list[Any]:
        def beside(name: str, label: str, kind: str) -> Any:
            label = tr("{} (if skipped, saved beside the result)").format(label)
            return QgsProcessingParameterFileDestination(
                name, label, kind, optional=True, createByDefault=False
            )

        geopackages = tr("GeoPackages (*.gpkg)")
        return [
            file_input(optional=True),
            layer_input("INPUT", tr("Or a layer of posts"), TABLE, optional=True),
            *reading_parameters(None),
            *area_parameters(),
            days_parameter(),
            setting(
                AnalysisSettings,
                "evaluate",
                tr("Score the predictions (takes longer)"),
                basic=True,
            ),
            *cleaning_parameters(),
            *map(advanced, text_parameters()),
            min_users_setting(AreaSettings),
            seed_setting(AreaSettings),
            QgsProcessingParameterFileDestination("OUTPUT", tr("Result to share"), geopackages),
            beside("PERSONAL", tr("Personal file"), geopackages),
            beside("REPORT", tr("Report"), tr("HTML files (*.html)")),
            beside("PROJECT", tr("Project"), tr("Projects (*.qgz)")),
        ]

    def work(self, job: "Job") -> None:
        from ...core.analysis.daily import analyse_posts
        from ...core.report.daily import daily_report
        from ...layers.result import personal_layers, shared_layers
        from ...layers.room import require_room
        from ..provenance import parameters_used, versions_used

        files = self._files = _reserve_files(job)
        settings = job.settings(
            AnalysisSettings,
            topics=job.settings(TopicSettings),
            areas=job.settings(AreaSettings),
            flows=job.settings(FlowSettings),
            prediction=job.settings(EvaluationSettings),
        )
        whole, job.progress = job.progress, job.progress.part(0, 0.08)
        # Popped, so that the posts as read can be freed once they are cleaned.
        read = list(read_posts(job))
        require_room(len(read[0]), copies=self.copies_in_memory)
        analysis = analyse_posts(
            read.pop(0),
            settings,
            whole.part(0.08, 0.95),
            unread=read.pop(),
            clean=partial(clean, job),
        )
        title = tr("Through the day: {}").format(files["OUTPUT"].stem.replace("_", " "))
        report = daily_report(analysis, title, parameters_used(job), versions_used())
        job.destinations.staged("REPORT").write_text(report, encoding="utf-8")
        job.write_tables("OUTPUT", shared_layers(analysis, job.crs))
        job.write_tables("PERSONAL", personal_layers(analysis, job.crs))

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> dict[str, Any]:
        """Back on the main thread, where projects can be made."""
        from ...layers.project import write_project
        from ..loading import load_result_on_completion

        with plain_errors():
            write_project(self._files["PROJECT"], self._files["OUTPUT"])
        load_result_on_completion(context, self._files["OUTPUT"])
        feedback.pushInfo(
            tr("Open {PROJECT} in QGIS, and {REPORT} in a browser.").format(**self._files)
        )
        return {}


def _reserve_files(job: "Job") -> dict[str, Path]:
    result = Path(job.destinations.addresses["OUTPUT"])
    for name, ending in _BESIDE_OUTPUT.items():
        if not job.has(name):
            job.destinations.reserve(name, str(result.with_name(result.stem + ending)))
    files = {name: Path(path).absolute() for name, path in job.destinations.addresses.items()}
    for name, endings in (("OUTPUT", ".gpkg"), ("PERSONAL", ".gpkg"), ("PROJECT", ".qgz .qgs")):
        if files[name].suffix.lower() not in endings.split():
            message = tr("{} cannot be saved as {}. Give it a name that ends in {}.")
            raise WaypostError(message.format(name, files[name].name, endings.split()[0]))
    return files
