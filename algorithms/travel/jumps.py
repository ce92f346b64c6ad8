from typing import TYPE_CHECKING, Any

from ...core.travel.settings import JumpSettings
from ..parameters import TABLE, layer_output, min_users_setting, posts_input, report_output
from ..step import Step
from ..text import tr

if TYPE_CHECKING:
    from ..job import Job


class Jumps(Step):
    title = tr("Measure jump lengths and waiting times")
    keywords = tr("jumps, displacement, waiting, Levy flight, power law, tail, distance, travel")
    help = (
        tr("Shows how far people go, and how long they wait, from one post to their next."),
        tr(
            "It fits a power law, a power law with a cut-off, a lognormal and an exponential to "
            "the tail of each, ranks them, and draws them on a log-log chart."
        ),
        tr("Every step counts once, so remove automated accounts first."),
    )

    def parameters(self) -> list[Any]:
        return [
            posts_input(),
            min_users_setting(JumpSettings),
            layer_output("FITS", tr("Fitted tails"), TABLE),
            report_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.report.jumps import jumps_report
        from ...core.travel.jumps import fits_table, measure_jumps
        from ...layers.styles import travel as styles

        distributions = measure_jumps(job.posts(), job.settings(JumpSettings), job.progress)
        job.write("FITS", fits_table(distributions), styles.table)
        job.write_text("REPORT", lambda: jumps_report(distributions))
