"""One run of an algorithm: its inputs as frames, its settings, and its outputs."""

from collections.abc import Callable
from dataclasses import fields, replace
from datetime import date
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from qgis.core import Qgis, QgsProcessingFeatureSourceDefinition, QgsProcessingParameters
from threadpoolctl import threadpool_limits

from ..core.errors import WaypostError
from ..core.posts import check_posts
from ..core.progress import SILENT
from ..layers.crs import Crs, wgs84
from ..layers.output import Output, Style
from ..layers.reading import LayerContent, read_source
from ..layers.room import require_room
from ..layers.stored import stored_table
from .destinations import Destinations, Place, place_of_layer
from .watch import Watch

Settings = TypeVar("Settings")

_READING, _WRITING = 0.1, 0.85


class Job:
    """Made on the main thread, performed on a worker. Nothing is written until `work` has ended."""

    def __init__(self, algorithm: Any, parameters: dict[str, Any], context: Any) -> None:
        self.algorithm, self.parameters, self.context = algorithm, parameters, context
        self.progress = SILENT
        self.crs: Crs = wgs84()
        """The CRS of the outputs: that of the first input layer that has one."""
        self.results: dict[str, Any] = {}
        self._rows_read = 0
        self._sources: dict[str, tuple[Any, Any]] = {}
        self._outputs: dict[str, Output | dict[str, Output]] = {}
        inputs: dict[str, Place] = {}
        for definition in reversed(algorithm.parameterDefinitions()):
            name = definition.name()
            if definition.type() == "source" and self.has(name):
                inputs[name] = self._open_source(name)
            elif definition.type() == "file" and self.has(name):
                inputs[name] = Place(Path(self.value(name, "File")))
        self.destinations = Destinations(inputs)

    def _open_source(self, name: str) -> Place:
        source = self.value(name, "Source")
        if source is None:
            raise WaypostError(f"The layer given as {name} cannot be opened. Check its path.")
        source.setInvalidGeometryCheck(Qgis.InvalidGeometryCheck.NoCheck)
        given = self.parameters[name]
        narrowed = False
        if isinstance(given, QgsProcessingFeatureSourceDefinition):
            narrowed = given.selectedFeaturesOnly or given.featureLimit >= 0
            narrowed = narrowed or bool(given.filterExpression)
            given = given.source
        layer = self.algorithm.parameterAsVectorLayer({name: given}, name, self.context)
        stored = stored_table(layer)
        if stored and narrowed:
            stored = replace(stored, as_stored=False)
        self._sources[name] = source, stored
        if source.sourceCrs().isValid():
            self.crs = source.sourceCrs()
        return place_of_layer(layer)

    def perform(self, work: Callable[["Job"], None], context: Any, feedback: Any) -> dict[str, Any]:
        self.context = context
        self._watch = watch = Watch(feedback)
        self.progress = watch.progress.part(_READING, _WRITING)
        try:
            for definition in self.algorithm.destinationParameterDefinitions():
                name = definition.name()
                if self.has(name):
                    is_file = definition.type() == "fileDestination"
                    address = self.value(name, "FileOutput" if is_file else "OutputLayer")
                    self.destinations.reserve(name, address)
            # The matrices are small: BLAS's own threads gain nothing, and crowd out Waypost's.
            with watch.timing("method"), watch.progress.running(), threadpool_limits(1, "blas"):
                work(self)
            with watch.timing("writing"):
                writing = watch.progress.part(_WRITING, 1)
                written = self.destinations.deliver(self._outputs, context, writing)
            watch.log_times()
            return self.results | written
        finally:
            self.destinations.discard()

    def has(self, name: str) -> bool:
        """Whether an optional input was given, or an optional output asked for."""
        definition = self.algorithm.parameterDefinition(name)
        given = self.parameters.get(name, definition.defaultValue())
        # NULL is falsy but is not None on Qt5; 0 and an empty layer are falsy but given.
        return not (given is None or (type(given).__name__ in ("str", "QVariant") and not given))

    def value(self, name: str, kind: str) -> Any:
        """A parameter as QGIS's `parameterAs<kind>` gives it: 'String', 'Strings', 'Double'..."""
        return getattr(self.algorithm, f"parameterAs{kind}")(self.parameters, name, self.context)

    def date(self, name: str) -> date | None:
        definition = self.algorithm.parameterDefinition(name)
        day = QgsProcessingParameters.parameterAsDate(definition, self.parameters, self.context)
        return day.toPyDate() if day.isValid() else None

    def settings(self, kind: type[Settings], **given: Any) -> Settings:
        """A settings class, filled from the parameters that `setting` and `date_input` declare."""
        for field in fields(kind):  # type: ignore[arg-type]
            name, default = field.name.upper(), field.default
            definition = self.algorithm.parameterDefinition(name)
            if field.name in given or definition is None:
                continue
            if isinstance(default, Enum):
                given[field.name] = list(type(default))[self.value(name, "Enum")]
            elif definition.type() == "datetime":
                given[field.name] = self.date(name)
            else:
                kinds: dict[type, str] = {bool: "Boolean", int: "Int", float: "Double"}
                given[field.name] = self.value(name, kinds.get(type(default), "String"))
        return kind(**given)

    def read(self, name: str, *, with_geometry: bool = True) -> LayerContent:
        """An input layer; take its `.points()` or `.shapes()`."""
        rows = {key: max(source.featureCount(), 1) for key, (source, _) in self._sources.items()}
        require_room(rows[name], copies=self.algorithm.copies_in_memory)
        start, per_row = self._rows_read, _READING / sum(rows.values())
        self._rows_read += rows[name]
        progress = self._watch.progress.part(start * per_row, self._rows_read * per_row)
        with self._watch.timing("reading"):
            return read_source(*self._sources[name], progress, with_geometry)

    def table(self, name: str) -> pd.DataFrame:
        return self.read(name, with_geometry=False).table()

    def posts(self, name: str = "INPUT") -> pd.DataFrame:
        posts = check_posts(self.read(name).points())
        self.progress.at(0)
        return posts

    def optional_table(self, name: str) -> pd.DataFrame | None:
        return self.table(name) if self.has(name) else None

    def optional_shapes(self, name: str) -> pd.DataFrame | None:
        return self.read(name).shapes() if self.has(name) else None

    def write(
        self, name: str, frame: pd.DataFrame, style: Style | None = None, shape: str = "Point"
    ) -> None:
        """Hand over a layer output. `shape` is a WKB type's name, for a frame with `geometry`."""
        if self.has(name):
            self._outputs[name] = Output(frame, self.crs, style, shape)

    def write_tables(self, name: str, tables: dict[str, Output]) -> None:
        """Hand over the layers of one GeoPackage."""
        self._outputs[name] = tables

    def write_text(self, name: str, build: Callable[[], str]) -> None:
        """Hand over a report, which is built only if it was asked for."""
        if self.has(name):
            self.destinations.staged(name).write_text(build(), encoding="utf-8")
