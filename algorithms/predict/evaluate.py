from typing import TYPE_CHECKING, Any

from ...core.areas.settings import AreaSettings
from ...core.errors import WaypostError
from ...core.flows.settings import FlowSettings
from ...core.prediction.settings import EvaluationSettings
from ...core.text.settings import TopicSettings
from ..daily.options import (
    area_parameters,
    areas_input,
    flows_input,
    read_areas,
    read_topics,
    topics_input,
)
from ..parameters import TABLE, advanced, layer_output, posts_input, report_output, setting
from ..step import Step
from ..text import tr
from .options import fit_parameters, read_flows

if TYPE_CHECKING:
    from ..job import Job


class Evaluate(Step):
    title = tr("Evaluate the predictions")
    keywords = tr("evaluate, score, accuracy, error, baseline, detection rate, validate, test")
    help = (
        tr("Shows how far predictions on these posts can be trusted."),
        tr(
            "Topics, areas, flows and weights are fitted afresh on the earlier posts. The personal "
            "method, the fuzzy rules and three simple guesses (staying put, the favourite place "
            "and a Markov chain) then predict the same later moves. A move is a person's two "
            "successive posts, in different time slots and under 24 hours apart. Give merged "
            "posts."
        ),
        tr(
            "Areas, Topics and Flows are optional. Only their settings are reused, in place of "
            "this dialog's, and never their fits."
        ),
        tr(
            "Scores has a row for each method and group of moves, with 95% intervals. Neither it "
            "nor the report holds a user id, or a group of fewer people than the privacy floor."
        ),
    )
    copies_in_memory = 2

    def parameters(self) -> list[Any]:
        return [
            posts_input(),
            areas_input(optional=True),
            flows_input(optional=True),
            topics_input(),
            setting(
                EvaluationSettings,
                "training_percent",
                tr("Earlier posts to fit on (%)"),
                minimum=10,
                maximum=95,
            ),
            *map(advanced, area_parameters()),
            setting(EvaluationSettings, "max_scored", tr("Most moves to score"), minimum=1000),
            *fit_parameters(),
            layer_output("METRICS", tr("Scores"), TABLE),
            report_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.prediction.evaluation import evaluate
        from ...core.report.evaluation import evaluation_finding, evaluation_page
        from ...layers.styles import predictions as styles

        reused = _reused_settings(job)
        evaluation = evaluate(job.posts(), *reused, job.settings(EvaluationSettings), job.progress)
        job.progress.log(evaluation_finding(evaluation))
        job.write("METRICS", evaluation.metrics, styles.metrics)
        job.write_text("REPORT", lambda: evaluation_page(evaluation))


def _reused_settings(job: "Job") -> tuple[TopicSettings | None, AreaSettings, FlowSettings]:
    topics, topic_settings = read_topics(job), job.settings(TopicSettings)
    if topics is not None:
        languages = ", ".join(topics.vocabulary.languages)
        topic_settings = job.settings(TopicSettings, engine=topics.engine, languages=languages)
    if not job.has("AREAS"):
        if job.has("FLOWS"):
            raise WaypostError("FLOWS cannot be read without their areas. Give AREAS too.")
        return topic_settings, job.settings(AreaSettings), job.settings(FlowSettings)
    areas = read_areas(job)
    if topics is not None:
        areas.check_topics(topics)
    flows = read_flows(job, areas).settings if job.has("FLOWS") else job.settings(FlowSettings)
    return topic_settings if areas.topics_run else None, areas.settings, flows
