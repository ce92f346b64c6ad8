from functools import partial
from typing import TYPE_CHECKING, Any

from ...core.rules.settings import SharingSettings
from ..parameters import TABLE, extra_output, layer_input, layer_output, setting
from ..step import Step
from ..text import PERSONAL, tr
from .options import points_input, text_field_input

if TYPE_CHECKING:
    from ..job import Job


class ApplyRules(Step):
    title = tr("Apply rules")
    keywords = tr("rules, filter, share, tweet, message, hashtag, classify, new posts, tourism")
    help = (
        tr("Splits new posts into those worth sharing and the rest, by rules learnt earlier."),
        tr(
            "A post is worth sharing if its rule is ticked as 'worth_sharing', or gives one of the "
            "classes that you name, and is sure enough. It gets a draft 'message', without links "
            "or mentions, and a 'hashtag'. The rest get a 'reason'. Nothing is posted anywhere: "
            "read each draft, and ask its author, before you publish it."
        ),
        tr(
            "The posts need the fields that the rules test, so score their comments first. They "
            "may be in any CRS."
        ),
        PERSONAL,
    )

    def parameters(self) -> list[Any]:
        return [
            points_input(),
            layer_input("RULES", tr("Rules"), TABLE, help=tr("From 'Learn rules (C4.5)'.")),
            setting(
                SharingSettings,
                "classes",
                tr("Classes to share (empty follows the rules' ticks)"),
                help=tr("With commas between them. A GHSOM unit includes the units under it."),
                basic=True,
            ),
            setting(
                SharingSettings,
                "min_confidence",
                tr("Least confidence of a rule (0 to 1)"),
                maximum=1,
                basic=True,
            ),
            setting(
                SharingSettings,
                "hashtag",
                tr("Hashtag"),
                help=tr("Empty makes one from the post's 'place', or else from its class."),
                basic=True,
            ),
            text_field_input(),
            setting(SharingSettings, "min_support", tr("Least support of a rule (rows)")),
            setting(
                SharingSettings, "max_characters", tr("Longest message (characters)"), minimum=60
            ),
            layer_output("OUTPUT", tr("Posts worth sharing")),
            extra_output("REMOVED", tr("Other posts")),
        ]

    def work(self, job: "Job") -> None:
        from ...core.rules.applying import apply_rules
        from ...layers.facts import coordinates_in
        from ...layers.styles import rules as styles

        content = job.read("INPUT")
        shared, rest = apply_rules(
            content.points(),
            job.table("RULES"),
            job.value("TEXT_FIELD", "String"),
            job.settings(SharingSettings),
            partial(coordinates_in, content),
            job.progress,
        )
        job.write("OUTPUT", shared, styles.shared_posts)
        job.write("REMOVED", rest, styles.other_posts)
