"""What every Waypost algorithm has in common."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingException
from qgis.PyQt.QtGui import QIcon

from ..core.errors import WaypostError
from .lacking import lacking_message, too_old_message
from .text import tr

if TYPE_CHECKING:
    from .job import Job

ICON = str(Path(__file__).parents[1] / "resources" / "icon.svg")


class Step(QgsProcessingAlgorithm):
    """An algorithm. Its id is its file's name without underscores; its group is its folder.

    Import pandas and the methods inside `work`: the plugin must load fast, and without them.
    """

    title = ""
    keywords = ""
    """Comma-separated words that find the step in the toolbox."""
    help: tuple[str, ...] = ()
    """Paragraphs of plain text. The first says in a sentence what the step does."""
    copies_in_memory = 1
    """2 for a step that needs over 800 bytes a post, so that it is refused sooner."""

    def parameters(self) -> list[Any]:
        raise NotImplementedError

    def work(self, job: "Job") -> None:
        raise NotImplementedError

    def name(self) -> str:
        return self.__module__.rpartition(".")[2].replace("_", "")

    def displayName(self) -> str:
        return self.title

    def groupId(self) -> str:
        return self.__module__.split(".")[-2]

    def group(self) -> str:
        return sys.modules[self.__module__.rpartition(".")[0]].TITLE

    def tags(self) -> list[str]:
        return [word.strip() for word in self.keywords.split(",")]

    def shortDescription(self) -> str:
        return self.help[0]

    def shortHelpString(self) -> str:
        return "\n".join(escape(paragraph, quote=False) for paragraph in self.help)

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def createInstance(self) -> "Step":
        return type(self)()

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in self.parameters():
            self.addParameter(parameter)

    def prepareAlgorithm(self, parameters: dict[str, Any], context: Any, feedback: Any) -> bool:
        """Runs on the main thread, the only one that may look at the project's layers."""
        with plain_errors():
            # First, as a pandas imported without pyarrow would ignore it until QGIS restarts.
            import pyarrow  # noqa: F401

            from .job import Job

            self._job = Job(self, parameters, context)
        return True

    def processAlgorithm(
        self, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> dict[str, Any]:
        job = self._job
        del self._job
        with plain_errors():
            return job.perform(self.work, context, feedback)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn what the user can mend into a message with no traceback."""
    try:
        yield
    except WaypostError as error:
        raise QgsProcessingException(str(error)) from None
    except ImportError as error:
        if (error.name or "").partition(".")[0] == __name__.partition(".")[0]:
            raise  # A fault in Waypost itself, which no package mends.
        raise QgsProcessingException(lacking_message(error)) from None
    except MemoryError:
        message = tr("There is not enough memory. Use fewer posts: a study area or a date range.")
        raise QgsProcessingException(message) from None
    except Exception as error:
        if likely_cause := too_old_message():
            raise QgsProcessingException(f"{likely_cause} ({error!r})") from error
        raise
