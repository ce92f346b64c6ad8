from typing import TYPE_CHECKING, Any

from qgis.core import Qgis, QgsProcessingParameterNumber, QgsProcessingParameterString

from ...core.rules.settings import GROWTH_RANGES, ROOT
from ..parameters import POINTS, TABLE, explained, layer_input
from ..step import Step
from ..text import PERSONAL, tr
from .options import GROWTH_TEXTS, ghsom_outputs, write_ghsom

if TYPE_CHECKING:
    from ..job import Job


class RegrowUnit(Step):
    title = tr("Regrow a GHSOM unit")
    keywords = tr("GHSOM, interactive, regrow, branch, unit, refine, SOM")
    help = (
        tr("Grows the branch under one unit of a GHSOM again, and leaves the rest as it is."),
        tr(
            "Give both outputs of 'Group posts (GHSOM)', or of an earlier run of this step. A "
            "setting left empty keeps the tree's own value, so change one, or the seed, to get "
            "another branch. A leaf gets a map of its own, however small it is."
        ),
        tr("The 'Interactive GHSOM' panel runs this step, and can copy its runs as a script."),
        PERSONAL,
    )

    def parameters(self) -> list[Any]:
        kinds = Qgis.ProcessingNumberParameterType
        growth = [
            explained(
                _change(name, GROWTH_TEXTS[name][0], kinds.Double, *ends), GROWTH_TEXTS[name][1]
            )
            for name, ends in GROWTH_RANGES.items()
        ]
        return [
            layer_input("INPUT", tr("Posts by unit"), POINTS),
            layer_input("TREE", tr("Their units"), TABLE),
            explained(
                QgsProcessingParameterString("UNIT", tr("Unit to regrow"), ROOT, optional=True),
                tr("Its path, such as [R][01]. [R] is the whole tree; empty regrows nothing."),
            ),
            *growth,
            _change("seed", tr("Random seed"), kinds.Integer, 0, 2**31 - 1),
            *ghsom_outputs(),
        ]

    def work(self, job: "Job") -> None:
        from ...core.rules.ghsom import regrow_unit

        kinds = {**dict.fromkeys(GROWTH_RANGES, "Double"), "seed": "Int"}
        changes = {n: job.value(n.upper(), kind) for n, kind in kinds.items() if job.has(n.upper())}
        posts, units = job.read("INPUT").points(), job.table("TREE")
        unit = job.value("UNIT", "String")
        write_ghsom(job, regrow_unit(posts, units, unit, changes, job.progress))


def _change(name: str, label: str, kind: Any, low: float, high: float) -> Any:
    return QgsProcessingParameterNumber(
        name.upper(), label, kind, optional=True, minValue=low, maxValue=high
    )
