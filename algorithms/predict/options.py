"""Parameters and inputs that the prediction steps share."""

from typing import TYPE_CHECKING, Any

from ...core.prediction.settings import FitSettings
from ..daily.options import areas_input, flows_input, read_models, topics_input
from ..parameters import min_users_setting, posts_input, seed_setting, setting
from ..text import tr

if TYPE_CHECKING:
    import pandas as pd

    from ...core.areas.model import AreaModel
    from ...core.flows.model import FlowModel
    from ...core.posts import Floats
    from ...core.progress import Progress
    from ..job import Job


def model_inputs() -> list[Any]:
    return [posts_input(), areas_input(), flows_input(), topics_input()]


def fit_parameters() -> list[Any]:
    return [
        setting(
            FitSettings,
            "max_moves",
            tr("Most moves to learn from"),
            minimum=1000,
            maximum=200_000,
            help=tr("If there are more, a random sample is taken."),
        ),
        min_users_setting(FitSettings),
        seed_setting(FitSettings),
    ]


def read_flows(job: "Job", areas: "AreaModel") -> "FlowModel":
    from ...core.flows.model import FlowModel

    return FlowModel.from_frame(job.table("FLOWS"), areas)


def read_inputs(
    job: "Job", progress: "Progress"
) -> "tuple[pd.DataFrame, AreaModel, FlowModel, Floats | None]":
    """What `model_inputs` declares, with the posts' topic mixtures."""
    from ...core.areas.assigning import mixtures_for

    areas, topics = read_models(job)
    flows, posts = read_flows(job, areas), job.posts()
    return posts, areas, flows, mixtures_for(posts, areas, topics, progress)
