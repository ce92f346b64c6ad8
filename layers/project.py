"""Arranges a saved analysis as a map. Projects belong to the main thread, and so does this."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDateTimeRange,
    QgsProject,
    QgsProjectMetadata,
    QgsRasterLayer,
    QgsRectangle,
    QgsReferencedRectangle,
    QgsSettings,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime
from qgis.PyQt.QtGui import QColor

from ..core import palette
from ..core.analysis.findings import liveliest_slot, main_extent
from ..core.analysis.saved import SavedAnalysis
from ..core.errors import WaypostError
from .crs import wgs84
from .reading import read_layer
from .stored import stored_table
from .styles.day import TYPICAL_DAY

ACTIVITY_TITLE = "Where people post, all day"
_SLOT, _RESULT = "waypost/slot", "waypost/result"
_STREET_MAP = "type=xyz&url=https://tile.openstreetmap.org/{z}/{x}/{y}.png&zmin=0&zmax=19"


def result_layer(path: Path | str, table: str, title: str = "") -> QgsVectorLayer:
    """One table of a result, in its saved style."""
    return QgsVectorLayer(f"{path}|layername={table}", title or table, "ogr")


def read_result(path: Path) -> SavedAnalysis:
    """Touches no project, so a background task may call it."""

    def read(table: str) -> Any:
        layer = result_layer(path, table)
        if not layer.isValid():
            raise WaypostError(
                f"{path.name} has no table '{table}'. Choose a result of 'Analyse posts'."
            )
        return read_layer(layer).shapes()

    return SavedAnalysis.from_tables(read)


def add_day_layers(project: QgsProject, parent: Any, path: Path) -> QgsRectangle:
    """Put a group for each slot in `parent`, one showing at a time. Returns where to look."""
    areas = read_layer(result_layer(path, "areas")).shapes()
    flows = read_layer(result_layer(path, "flows")).table()
    times = parent.insertGroup(0, "Time of day (tick one)")
    names = areas.groupby("slot")["slot_name"].first()
    for slot, name in names.items():
        group = times.addGroup(name)
        _add(project, group, _of_slot(path, "flows", "Where they go next", "from_slot", slot))
        _add(project, group, _of_slot(path, "areas", "Where people gather", "slot", slot))
        group.setExpanded(False)
    whole_day = times.addGroup("Whole day (play with the Temporal Controller)")
    for table, title in (("flows", "Flows"), ("areas", "Areas")):
        layer = result_layer(path, table, title)
        # Opening a layer switches its time off again, after its style has been read.
        layer.loadDefaultStyle()
        _add(project, whole_day, layer)
    whole_day.setExpanded(False)
    first = names.index.get_loc(liveliest_slot(flows, areas))
    times.setIsMutuallyExclusive(True, first)
    times.children()[first].setExpanded(True)
    return QgsRectangle(*main_extent(areas))


def results_in(project: QgsProject) -> list[Path]:
    """The saved analyses that have a layer of areas in the project."""
    tables = map(stored_table, project.mapLayers().values())
    return sorted({Path(table.path) for table in tables if table and table.name == "areas"})


def show_slot(project: QgsProject, path: Path, slot: int) -> None:
    """Tick a slot's group, first adding the groups if the project does not have them."""
    root = project.layerTreeRoot()

    def nodes() -> list[Any]:
        marked = (n for n in root.findLayers() if n.layer() and n.layer().customProperty(_SLOT))
        return [
            n for n in marked if (table := stored_table(n.layer())) and Path(table.path) == path
        ]

    if not nodes():
        add_day_layers(project, root.insertGroup(0, path.stem), path)
    for node in nodes():
        if int(node.layer().customProperty(_SLOT)) == slot:
            node.setItemVisibilityCheckedParentRecursive(True)


def add_result_around(activity: QgsVectorLayer, path: Path) -> QgsRectangle:
    """Gather a result, whose heat map is in the user's project already, in a group on top.

    The group of an earlier run into the same file goes: its styles no longer fit the data.
    """
    # Processing loads a layer without the style that is saved with it.
    activity.loadDefaultStyle()
    project = activity.project()
    root = project.layerTreeRoot()
    loaded, group = root.findLayer(activity), root.insertGroup(0, path.stem)
    group.addLayer(activity)
    if loaded:
        loaded.parent().removeChildNode(loaded)
    for earlier in root.findGroups():
        if earlier.customProperty(_RESULT) == str(path):
            layers = [node.layer() for node in earlier.findLayers()]
            tables = zip(layers, map(stored_table, layers), strict=True)
            project.removeMapLayers(
                [own.id() for own, table in tables if table and Path(table.path) == path]
            )
            if not earlier.findLayers():
                root.removeChildNode(earlier)
    group.setCustomProperty(_RESULT, str(path))
    return add_day_layers(project, group, path)


def _of_slot(path: Path, table: str, title: str, field: str, slot: int) -> QgsVectorLayer:
    # Filtering an open layer changes the file's journal, which breaks QGIS's other connections.
    layer = result_layer(path, f'{table}|subset="{field}" = {slot}', title)
    layer.temporalProperties().setIsActive(False)
    layer.setCustomProperty(_SLOT, int(slot))
    renderer = layer.renderer()
    for index, category in reversed(list(enumerate(renderer.categories()))):
        if int(category.value()) != slot:
            renderer.deleteCategory(index)
    return layer


def _add(project: QgsProject, group: Any, layer: Any, shown: bool = True) -> None:
    project.addMapLayer(layer, False)
    group.addLayer(layer).setItemVisibilityChecked(shown)


def write_project(path: Path, result: Path) -> None:
    """A project of the shareable layers alone, which asks nothing of the network unless told to."""
    project = QgsProject()
    root = project.layerTreeRoot()
    extent = add_day_layers(project, root, result)
    _add(project, root, result_layer(result, "patterns", "Commonest day patterns"), shown=False)
    activity = result_layer(result, "activity", ACTIVITY_TITLE)
    _add(project, root, activity)
    street_map = QgsRasterLayer(_STREET_MAP, "Street map (© OpenStreetMap contributors)", "wms")
    street_map.hueSaturationFilter().setSaturation(-80)
    street_map.setOpacity(0.55)
    _add(project, root, street_map, shown=False)
    _add(project, root, result_layer(result, "topics", "Topics"))

    crs = activity.crs()
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:3857") if crs.isGeographic() else crs)
    project.setEllipsoid("EPSG:7030")
    view = QgsCoordinateTransform(wgs84(), project.crs(), project).transformBoundingBox(extent)
    project.viewSettings().setDefaultViewExtent(QgsReferencedRectangle(view, project.crs()))
    midnight = QDateTime(QDate(*TYPICAL_DAY), QTime(0, 0), Qt.TimeSpec.UTC)
    project.timeSettings().setTemporalRange(QgsDateTimeRange(midnight, midnight.addDays(1)))
    project.setBackgroundColor(QColor(palette.PAPER))
    project.setMetadata(QgsProjectMetadata())
    project.setTitle(result.stem)
    with _without_login_name():
        written, problem = project.write(str(path)), project.error()
    project.clear()
    if not written:
        raise WaypostError(f"Cannot write {path}: {problem} Choose another place for it.")


@contextmanager
def _without_login_name() -> Iterator[None]:
    """QGIS signs every project it saves, and has only this setting to stop it."""
    settings, key = QgsSettings(), "core/projects/anonymize_saved_projects"
    before = settings.value(key, False, type=bool)
    settings.setValue(key, True)
    try:
        yield
    finally:
        settings.setValue(key, before)
