"""Opens a file, an archive or a folder, and hands each file in it to its format's reader."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from ..errors import WaypostError
from ..progress import SILENT, Progress
from .delimited import read_delimited
from .names import roles_named, words
from .nested import is_json, read_json
from .settings import ReadSettings
from .sheets import read_parquet, read_workbook
from .tables import FAULT, Table

_UNPACK: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_UNPACKED_AT_ONCE = 1 << 22
_WORKBOOKS = (".xlsx", ".xlsm")
_PARQUET = (".parquet", ".pq", ".geoparquet")
_PACKED = (*_WORKBOOKS, *_PARQUET, *_UNPACK, ".zip")
_LEAST_PACKING = 3
_TEXT = ("", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".geojson")
_LAYERS = words(
    """.gpkg .shp .dbf .geojson .geojsonl .geojsons .fgb .kml .kmz .gml .gpx .sqlite .gdb .mif
    .vrt .ods .xls"""
)
# Short texts fit many code pages equally well, so the rare ones are left to ENCODING.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251"]
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


def is_layer_file(path: Path) -> bool:
    """Whether the file is for QGIS to open, and not for this reader."""
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return any(name.lower().endswith((".shp", ".gpkg")) for name in archive.namelist())
    return path.suffix.lower() in _LAYERS


def read_tables(path: Path, settings: ReadSettings, progress: Progress) -> list[Table]:
    """The tables under `path`. Those with the same columns are joined into one."""
    if not path.exists():
        raise WaypostError(f"There is no file or folder '{path}'. Check the path.")
    files = _files_under(path, progress)
    tables: list[Table] = []
    for file, stretch in progress.parts(files, [file.stat().st_size for file in files]):
        try:
            tables += _tables_in(PurePath(file.name), file.read_bytes(), settings, stretch)
        except _DAMAGED as error:
            raise WaypostError(
                f"'{file.name}' cannot be read ({error}). Check that it is whole and not locked, "
                "and that its extension is right."
            ) from None
    if not tables:
        raise WaypostError(
            f"'{path.name}' holds no CSV, TSV, XLSX, Parquet or JSON file with rows in it. For "
            "other formats, open the file in QGIS and run 'Prepare posts from a layer'."
        )
    return _joined(_without_notes(tables, progress))


def least_text_bytes(path: Path) -> int:
    """How large the tables under `path` are at least, once unpacked. Nothing is read to tell."""
    sizes = ((file.suffix.lower(), file.stat().st_size) for file in _files_under(path, SILENT))
    return sum(size * (_LEAST_PACKING if suffix in _PACKED else 1) for suffix, size in sizes)


def _files_under(path: Path, progress: Progress) -> list[Path]:
    if not path.is_dir():
        return [path] if path.exists() else []
    files = sorted(filter(Path.is_file, path.rglob("*")))
    return [file for file in files if _is_wanted(file.relative_to(path), progress)]


def _is_wanted(name: PurePath, progress: Progress) -> bool:
    if any(part.startswith((".", "_", "~$")) for part in name.parts):
        return False
    wanted = name.suffix.lower() in (*_TEXT, *_PACKED)
    if not wanted:
        progress.log(f"'{name}' is skipped: it is not a table.")
    return wanted


def _tables_in(
    name: PurePath, data: bytes, settings: ReadSettings, progress: Progress
) -> Iterator[Table]:
    progress.check()
    suffix, label = name.suffix.lower(), f"'{name}'"
    if suffix in _UNPACK:
        packed = io.BytesIO(data)
        inner = _unpacked(_UNPACK[suffix](packed), packed, progress.part(0, 0.3))
        yield from _tables_in(name.with_suffix(""), inner, settings, progress.part(0.3, 1))
    elif suffix == ".zip":
        with zipfile.ZipFile(packed := io.BytesIO(data)) as archive:
            files = sorted(member for member in archive.namelist() if not member.endswith("/"))
            wanted = [member for member in files if _is_wanted(PurePath(member), progress)]
            for member, stretch in progress.parts(wanted):
                inner = _unpacked(archive.open(member), packed, stretch.part(0, 0.3))
                yield from _tables_in(PurePath(member), inner, settings, stretch.part(0.3, 1))
    elif suffix in _WORKBOOKS:
        yield from read_workbook(data, label, settings, progress)
    elif suffix in _PARQUET:
        yield read_parquet(data, label)
    else:
        text = _as_utf8(data, label, settings.encoding.strip(), progress)
        read = read_json if "json" in suffix or is_json(text) else read_delimited
        yield from read(text, label, settings, progress)


def _unpacked(stream: Any, packed: io.BytesIO, progress: Progress) -> bytes:
    """A piece at a time, so that Cancel is heard."""
    whole, size = io.BytesIO(), len(packed.getvalue())
    with stream:
        while whole.write(stream.read(_UNPACKED_AT_ONCE)):
            progress.at(packed.tell() / size)
    return whole.getvalue()


def _as_utf8(data: bytes, name: str, encoding: str, progress: Progress) -> bytes:
    if not encoding:
        matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
        if not matches:
            raise WaypostError(f"{name} is not text. If it is, set its ENCODING.")
        # Rare characters can look messy, but a code page's bytes are never UTF-8 by chance.
        ranked = [match.encoding for match in matches]
        encoding = "utf_8" if "utf_8" in ranked and ranked[0].startswith("cp") else ranked[0]
        if not encoding.startswith("utf"):
            progress.warn(f"{name} is read as {encoding}. If letters look wrong, set ENCODING.")
    try:
        data = data if encoding == "utf_8" else data.decode(encoding, "replace").encode()
    except LookupError:
        raise WaypostError(
            f"The encoding '{encoding}' is not known. Set ENCODING to a name such as cp1250."
        ) from None
    return data.removeprefix("\ufeff".encode())


def _without_notes(tables: list[Table], progress: Progress) -> list[Table]:
    """Leaves out read-me files and summary sheets that come with the posts."""

    def holds_posts(table: Table) -> bool:
        return len(table.frame) > 0 and (
            "time" in table.known or roles_named(list(table.frame)) >= 3
        )

    if not any(map(holds_posts, tables)):
        return [table for table in tables if len(table.frame)] or tables[:1]
    for table in tables:
        if not holds_posts(table):
            progress.warn(f"{table.name} is skipped: no posts were recognised in it.")
    return list(filter(holds_posts, tables))


def _joined(tables: list[Table]) -> list[Table]:
    """So that the order of day and month is decided on all the files together."""
    groups: dict[object, list[Table]] = {}
    for table in tables:
        columns = frozenset(item for item in table.frame.dtypes.items() if item[0] != FAULT)
        groups.setdefault((columns, table.platform, *table.known.items()), []).append(table)
    return [
        replace(
            first,
            frame=pd.concat([table.frame for table in (first, *others)], ignore_index=True),
            name=f"{first.name} and {len(others):,} more like it" if others else first.name,
        )
        for first, *others in groups.values()
    ]
