from typing import TYPE_CHECKING, Any

from ...core.routines.settings import RoutineSettings, RuleSettings
from ..parameters import (
    POLYGONS,
    TABLE,
    extra_output,
    layer_output,
    posts_input,
    report_output,
    setting,
)
from ..step import Step
from ..text import PERSONAL, tr
from .shared import description_parameters, diary_of

if TYPE_CHECKING:
    from ..job import Job


class Routines(Step):
    title = tr("Find personal routines")
    keywords = tr("routines, habits, rules, regions, category, Bayesian network, DBN, Markov")
    help = (
        tr("Finds each person's regular places, their routines and what they will do next."),
        tr(
            "Routines read like 'Friday evening, after Train Station: Cinema, 0.62'. The figure is "
            "the confidence: of the posts that match the conditions, the share in that category. "
            "The support is how many posts that is."
        ),
        tr(
            "Give cleaned posts that are not merged. What people do is read from 'category'; "
            "without categories, topics are found in the text."
        ),
        tr(
            "To show how far to trust the results, eleven models learn from each person's earlier "
            "posts and guess the category of the later ones. A forecast sees the clock and the "
            "previous post. A nowcast also sees the post's context, its broad class. The regions, "
            "routines and next categories then use all the posts."
        ),
        PERSONAL,
        tr("The accuracy of the models and the report name nobody."),
    )
    copies_in_memory = 2

    def parameters(self) -> list[Any]:
        return [
            posts_input(),
            *description_parameters(),
            setting(
                RuleSettings,
                "min_confidence",
                tr("Least confidence of a routine (0 to 1)"),
                maximum=1,
                basic=True,
            ),
            setting(
                RuleSettings, "min_support", tr("Least support of a routine (posts)"), minimum=1
            ),
            setting(RuleSettings, "after_hours", tr("'After' means within (hours)")),
            layer_output("OUTPUT", tr("Personal regions"), POLYGONS),
            extra_output("RULES", tr("Routines"), TABLE),
            extra_output("NEXT", tr("Next likely categories")),
            extra_output("METRICS", tr("Accuracy of the models"), TABLE),
            extra_output("SCORES", tr("Accuracy for each person"), TABLE, by_default=False),
            extra_output("GUESSES", tr("Test posts with guesses"), by_default=False),
            report_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.report.routines import routines_report
        from ...core.routines.regions import describe_regions
        from ...core.routines.rules import find_rules
        from ...core.routines.scoring import score_models
        from ...core.routines.upcoming import next_categories
        from ...layers.styles import routines as styles

        settings, part = job.settings(RoutineSettings), job.progress.part
        diary = diary_of(job, settings)
        trial = score_models(diary, settings, part(0.25, 0.8))
        regions = describe_regions(diary, settings, part(0.8, 0.85))
        job.write("OUTPUT", regions, styles.regions, "Polygon")
        job.write("METRICS", trial.metrics(), styles.metrics)
        job.write("SCORES", trial.scores(), styles.scores)
        job.write("GUESSES", trial.guessed_posts(), styles.guesses)
        if job.has("RULES"):
            rules = find_rules(diary, job.settings(RuleSettings), part(0.85, 0.9))
            job.write("RULES", rules, styles.rules)
        if job.has("NEXT"):
            upcoming = next_categories(diary, trial.forecaster, part(0.9, 1))
            job.write("NEXT", upcoming, styles.next_categories)
        job.write_text("REPORT", lambda: routines_report(trial))
