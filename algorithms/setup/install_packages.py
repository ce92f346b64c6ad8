import sys
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingOutputString,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFile,
)

from ...packages.folder import packages_folder
from ...packages.required import missing, names
from ..lacking import too_old_message
from ..parameters import advanced, explained
from ..step import Step, plain_errors
from ..text import tr
from ..watch import Watch


class InstallPackages(Step):
    """Runs without a `Job`, which needs the very packages that may be missing."""

    title = tr("Install missing packages")
    keywords = tr("install, packages, dependencies, pip, python, missing, set up")
    help = (
        tr("Downloads the Python packages that Waypost needs and this QGIS lacks."),
        tr(
            "They come from the Python Package Index and go into your QGIS profile, so no "
            "administrator rights are needed. QGIS's own packages are never replaced or hidden. "
            "If nothing is missing, nothing is downloaded."
        ),
        tr("To undo it, close QGIS and delete the folder that the log names."),
    )

    def parameters(self) -> list[Any]:
        wheels = QgsProcessingParameterFile(
            "WHEELS",
            tr("Install from a folder of wheels"),
            Qgis.ProcessingFileParameterBehavior.Folder,
            optional=True,
        )
        help = tr("For a computer with no internet: .whl files that were downloaded on another.")
        return [
            QgsProcessingParameterBoolean("CHECK_ONLY", tr("Only list what is missing"), False),
            advanced(explained(wheels, help)),
        ]

    def initAlgorithm(self, configuration: Any = None) -> None:
        super().initAlgorithm(configuration)
        self.addOutput(QgsProcessingOutputString("INSTALLED", tr("Packages installed")))
        self.addOutput(QgsProcessingOutputString("MISSING", tr("Packages still missing")))
        self.addOutput(QgsProcessingOutputString("FOLDER", tr("Folder of installed packages")))

    def prepareAlgorithm(self, parameters: dict[str, Any], context: Any, feedback: Any) -> bool:
        return True

    def processAlgorithm(
        self, parameters: dict[str, Any], context: Any, feedback: Any
    ) -> dict[str, Any]:
        from ...packages.installing import install

        progress = Watch(feedback).progress
        wanted, folder = missing(), packages_folder()
        too_old = too_old_message()
        if too_old:
            progress.warn(too_old)
        if wanted:
            progress.log(tr("Missing: {}.").format(names(wanted)))
        if wanted and not self.parameterAsBoolean(parameters, "CHECK_ONLY", context):
            wheels = self.parameterAsFile(parameters, "WHEELS", context)
            progress.log(tr("Installing into {}").format(folder))
            with plain_errors():
                install(wanted, folder, progress, Path(wheels) if wheels else None)
        left = missing()
        installed = [package for package in wanted if package not in left]
        if "pandas" in sys.modules and any(package.name == "pyarrow" for package in installed):
            progress.warn(tr("Restart QGIS: pandas was already in use, and has not seen pyarrow."))
        elif not left and not too_old:
            progress.log(tr("Waypost has every package it needs."))
        return {"INSTALLED": names(installed), "MISSING": names(left), "FOLDER": str(folder)}
