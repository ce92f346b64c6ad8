from typing import TYPE_CHECKING, Any

from ..parameters import layer_output, removed_output
from ..step import Step
from ..text import PERSONAL, tr
from .options import READING_HELP, file_input, reading_parameters
from .reading import write_posts

if TYPE_CHECKING:
    from ..job import Job


class ImportPosts(Step):
    title = tr("Import posts from a file")
    keywords = tr("import, open, csv, excel, json, parquet, twitter, flickr, foursquare, check-ins")
    help = (
        tr("Reads a file of geotagged posts into the layer that the other steps take."),
        tr(
            "It reads CSV, TSV, XLSX, Parquet and JSON, also zipped or as a folder, and knows the "
            "exports of Twitter/X, Flickr, YFCC100M and Foursquare."
        ),
        *READING_HELP,
        PERSONAL,
    )

    def parameters(self) -> list[Any]:
        return [
            file_input(),
            *reading_parameters(None),
            layer_output("OUTPUT", tr("Posts")),
            removed_output(),
        ]

    def work(self, job: "Job") -> None:
        write_posts(job)
