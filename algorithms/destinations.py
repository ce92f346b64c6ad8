"""Where a run's outputs go: checked before the work starts, and filled when it has ended."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataSourceUri,
    QgsProcessingException,
    QgsProviderRegistry,
    QgsVectorLayer,
)

from ..core.errors import WaypostError
from ..core.progress import Progress
from ..layers.geopackage import write_geopackage
from ..layers.output import Output
from ..layers.sinks import write_sink
from ..layers.staging import Staging
from .loading import style_when_loaded


@dataclass(frozen=True)
class Place:
    """A file, or one table of it. Memory and database layers have no `path`."""

    path: Path | None
    table: str = ""

    def overlaps(self, other: "Place") -> bool:
        if self.path is None or other.path is None or self.path.resolve() != other.path.resolve():
            return False
        return not (self.table and other.table) or self.table.lower() == other.table.lower()


def place_of_layer(layer: QgsVectorLayer | None) -> Place:
    if layer is None:
        return Place(None)
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    return Place(Path(parts["path"]) if parts.get("path") else None, parts.get("layerName") or "")


def _place_of_address(address: str) -> Place:
    provider, _, rest = address.partition(":")
    if provider == "ogr" and "table=" in rest:
        uri = QgsDataSourceUri(rest)
        return Place(Path(uri.database()), uri.table())
    if provider == "postgis" or provider in QgsProviderRegistry.instance().providerList():
        return Place(None)
    return Place(Path(address))


def _rows(output: Output | dict[str, Output]) -> int:
    return sum(map(_rows, output.values())) if isinstance(output, dict) else len(output.frame)


class Destinations:
    def __init__(self, inputs: dict[str, Place]) -> None:
        self._inputs = inputs
        self._places: dict[str, Place] = {}
        self._staging = Staging()
        self.addresses: dict[str, str] = {}

    def reserve(self, name: str, address: str) -> None:
        """Claim a destination, refusing one that would destroy an input or another output."""
        place = _place_of_address(address)
        for other, taken in (self._inputs | self._places).items():
            if place.overlaps(taken):
                role = "input" if other in self._inputs else "output"
                raise WaypostError(
                    f"{name} would overwrite {place.path}, which is also the {role} {other}. "
                    "Give it a file of its own."
                )
        if place.path:
            self._staging.path_for(place.path)
        self._places[name], self.addresses[name] = place, address

    def staged(self, name: str) -> Path:
        """Where to write a file output; it moves into place when the run has succeeded."""
        return self._staging.path_for(Path(self.addresses[name]))

    def style_file(self, name: str, qml: str, context: Any) -> None:
        """Give a file output, such as a raster, its style: beside it, and when it is loaded."""
        self.staged(name).with_suffix(".qml").write_text(qml, encoding="utf-8")
        style_when_loaded(context, self.addresses[name], self.addresses[name], qml)

    def deliver(
        self, outputs: dict[str, Output | dict[str, Output]], context: Any, progress: Progress
    ) -> dict[str, str]:
        """Write the layers, move all files into place, and return where each output is."""
        results = dict(self.addresses)
        # Files first: until a database is touched, a failure can still be undone.
        names = sorted(outputs, key=lambda name: not self._is_file(name))
        for name, part in progress.parts(names, [_rows(outputs[name]) for name in names]):
            try:
                results[name] = self._write(name, outputs[name], context, part)
            except (RuntimeError, QgsProcessingException) as error:
                raise WaypostError(
                    f"Cannot write {self.addresses[name]}: {error}. Check the disk's free space, "
                    "or save the output as a GeoPackage in another folder."
                ) from None
            if isinstance(output := outputs[name], Output):
                style_when_loaded(context, self.addresses[name], results[name], output.qml)
        progress.check()
        self._staging.commit()
        progress.show(1.0)
        return results

    def discard(self) -> None:
        self._staging.discard()

    def _is_file(self, name: str) -> bool:
        return self._places[name].path is not None and not self._places[name].table

    def _write(
        self, name: str, output: Output | dict[str, Output], context: Any, progress: Progress
    ) -> str:
        place, address = self._places[name], self.addresses[name]
        if isinstance(output, dict):
            write_geopackage(self.staged(name), output, progress)
            return address
        if place.path and place.table and place.path.suffix.lower() == ".gpkg":
            write_geopackage(place.path, {place.table: output}, progress)
            return f"{place.path}|layername={place.table}"
        if not self._is_file(name):
            return write_sink(address, output, context, progress)
        staged = self.staged(name)
        if staged.suffix.lower() == ".gpkg":
            write_geopackage(staged, {staged.stem: output}, progress)
        else:
            write_sink(str(staged), output, context, progress)
        return address
