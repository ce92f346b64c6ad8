from typing import TYPE_CHECKING, Any

from ..parameters import TABLE, layer_input, layer_output, removed_output
from ..step import Step
from ..text import PERSONAL, tr
from .options import READING_HELP, reading_parameters
from .reading import write_posts

if TYPE_CHECKING:
    from ..job import Job


class PreparePosts(Step):
    title = tr("Prepare posts from a layer")
    keywords = tr("prepare, import, layer, table, photos, time zone, study area, pseudonyms")
    help = (
        tr(
            "Turns any layer of points, or table with coordinates, into the posts other steps take."
        ),
        tr(
            "For the result of 'Import geotagged photos', each folder counts as one user. Posts "
            "that are already prepared keep their ids, so this step can also cut them to a study "
            "area or a date range."
        ),
        *READING_HELP,
        PERSONAL,
    )

    def parameters(self) -> list[Any]:
        return [
            layer_input("INPUT", tr("Layer or table"), TABLE, help=tr("One row for each post.")),
            *reading_parameters("INPUT"),
            layer_output("OUTPUT", tr("Posts")),
            removed_output(),
        ]

    def work(self, job: "Job") -> None:
        write_posts(job)
