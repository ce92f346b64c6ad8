from typing import TYPE_CHECKING, Any

from ...core.travel.settings import ModelSettings
from ..parameters import (
    LINES,
    POLYGONS,
    extra_output,
    layer_output,
    posts_input,
    removed_output,
    setting,
)
from ..step import Step
from ..text import PERSONAL, tr
from .shared import radius_setting

if TYPE_CHECKING:
    from ..job import Job


class TravelModels(Step):
    title = tr("Fit personal travel models")
    keywords = tr("travel, home, states, hidden Markov, HMM, DBSCAN, Viterbi, tourism, country")
    help = (
        tr("Finds the places each person stays in, their likely home, and their moves."),
        tr(
            "DBSCAN groups each person's posts into places. These seed a hidden Markov model, "
            "which gives each post a 'state'. State 1, where the person was seen on most days, is "
            "their likely home. Ellipses are two standard deviations wide."
        ),
        tr(
            "The default radius suits travel between cities. For the districts of one city, try "
            "0.5 km; the later travel steps follow the radius."
        ),
        tr("People seen on one day only are set aside. A post far from their places has no state."),
        PERSONAL,
    )
    copies_in_memory = 2

    def parameters(self) -> list[Any]:
        return [
            posts_input(),
            radius_setting(),
            setting(
                ModelSettings,
                "min_percent",
                tr("Least share of a person's posts in a place (%)"),
                maximum=100,
                help=tr("Lower it to catch the short trips of people who post a lot."),
            ),
            setting(
                ModelSettings,
                "fit_strays",
                tr("Force stray posts into a state"),
                help=tr("As in the paper. One far post can then stretch a state over a continent."),
            ),
            setting(ModelSettings, "iterations", tr("Most iterations"), minimum=1, maximum=1000),
            layer_output("OUTPUT", tr("Posts with their state")),
            extra_output("STATES", tr("States"), POLYGONS),
            extra_output("MOVES", tr("Moves"), LINES),
            removed_output(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.travel.models import fit_travel_models
        from ...core.travel.shapes import with_arrows, with_ellipses
        from ...layers.styles import travel as styles
        from ...layers.styles.posts import removed_posts

        part = job.progress.part
        models = fit_travel_models(job.posts(), job.settings(ModelSettings), part(0, 0.8))
        job.write("OUTPUT", models.posts, styles.posts)
        job.write("STATES", with_ellipses(models.states, part(0.8, 0.9)), styles.states, "Polygon")
        moves = with_arrows(models.moves, models.states, part(0.9, 1))
        job.write("MOVES", moves, styles.moves, "LineString")
        job.write("REMOVED", models.removed, removed_posts)
