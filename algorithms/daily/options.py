"""Parameters and inputs that the steps of the daily analysis share."""

from typing import TYPE_CHECKING, Any

from ...core.areas.settings import MOST_CLUSTERS, AreaSettings
from ...core.flows.settings import FlowSettings
from ...core.text.settings import TopicSettings
from ..parameters import POLYGONS, TABLE, date_input, layer_input, setting
from ..text import tr

if TYPE_CHECKING:
    from ...core.areas.model import AreaModel
    from ...core.text.model import TopicModel
    from ..job import Job


def areas_input(optional: bool = False) -> Any:
    help = tr("The areas that 'Find areas' or the whole analysis saved.")
    return layer_input("AREAS", tr("Areas"), POLYGONS, optional=optional, help=help)


def topics_input() -> Any:
    help = tr("The topics that 'Find topics' saved. Areas fitted with topics need the same ones.")
    return layer_input("TOPICS", tr("Topics"), TABLE, optional=True, help=help)


def flows_input(optional: bool = False) -> Any:
    help = tr("The flows between these same areas.")
    return layer_input("FLOWS", tr("Flows"), TABLE, optional=optional, help=help)


def read_topics(job: "Job") -> "TopicModel | None":
    if not job.has("TOPICS"):
        return None
    from ...core.text.model import TopicModel

    return TopicModel.from_frame(job.table("TOPICS"))


def read_areas(job: "Job") -> "AreaModel":
    from ...core.areas.model import AreaModel

    return AreaModel.from_frame(job.read("AREAS").shapes())


def read_models(job: "Job") -> "tuple[AreaModel, TopicModel | None]":
    areas, topics = read_areas(job), read_topics(job)
    areas.check_topics(topics)
    return areas, topics


def text_parameters() -> list[Any]:
    return [
        setting(
            TopicSettings,
            "engine",
            tr("Engine"),
            options=[tr("Built-in HDP (recommended)"), tr("gensim's HDP, as in the paper")],
            help=tr("gensim's is much slower, and its topics are poor on short posts."),
            basic=True,
        ),
        setting(
            TopicSettings,
            "ignored_words",
            tr("Words to ignore"),
            help=tr("With commas between them: the city's own name, say."),
            basic=True,
        ),
        setting(
            TopicSettings,
            "languages",
            tr("Languages (empty finds them)"),
            help=tr("Two-letter codes such as 'es, en'. They choose stop words and stemming."),
        ),
    ]


def slots_parameter() -> Any:
    help = tr(
        "A name and four hours for each: when it starts, is full, starts to fade and is over. "
        "Together they must cover the day."
    )
    return setting(AreaSettings, "slots", tr("Time slots"), help=help)


def area_parameters() -> list[Any]:
    return [
        setting(
            AreaSettings,
            "clusters",
            tr("Areas in each time slot (0 chooses)"),
            maximum=MOST_CLUSTERS,
            basic=True,
        ),
        slots_parameter(),
        setting(
            AreaSettings,
            "alpha",
            tr("Weight of location against topics (0 to 1)"),
            minimum=0.01,
            maximum=1,
        ),
    ]


def days_parameter() -> Any:
    options = [tr("All days"), tr("Working days"), tr("Non-working days")]
    help = tr("A move belongs to the day on which it starts.")
    return setting(
        FlowSettings, "days", tr("Days of the flows"), options=options, help=help, basic=True
    )


def flow_parameters() -> list[Any]:
    """Which moves count."""
    return [
        days_parameter(),
        date_input("START_DATE", tr("First day")),
        date_input("END_DATE", tr("Last day")),
        setting(FlowSettings, "weekend", tr("Weekdays off (1 is Monday)")),
        setting(FlowSettings, "holidays", tr("Holidays (YYYY-MM-DD, with commas between)")),
        setting(FlowSettings, "max_gap_hours", tr("Longest gap within a move (hours)")),
    ]
