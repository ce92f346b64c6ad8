"""JSON and JSON Lines. A nested field becomes a column named by its path, such as `user.id`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import pandas as pd

from ..errors import WaypostError
from ..posts import TEXT
from ..progress import SILENT, Progress, heed_cancel
from .headers import table_under
from .names import distinct, rank, roles_named
from .platforms import Record, json_export, platform_of
from .settings import ReadSettings
from .tables import FAULT, Table

_START = re.compile(rb'\s*(\w+\()?(\{\s*["}]|\[\s*[\[{\]])')
_CALLBACK = re.compile(r"\s*\w+\((.*)\);?\s*", re.DOTALL)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_LINE, _ARRAY = re.compile(r"^.*", re.MULTILINE), re.compile(r"\s*\[")
_LIST_OF_RECORDS = re.compile(r"\[\s*\{")
_ROWS_AT_ONCE = 10_000
_LARGE_CHARACTERS = 100_000
_DECODED = count()


def _heeding_cancel(record: Record) -> Record:
    """The decoder's only pause in a file that is one large object."""
    if next(_DECODED) % _ROWS_AT_ONCE == 0:
        heed_cancel()
    return record


# Numbers stay as they were written, so that long ids keep every digit.
_DECODER = json.JSONDecoder(
    object_hook=_heeding_cancel, parse_int=str, parse_float=str, parse_constant=str, strict=False
)


def is_json(data: bytes) -> bool:
    return bool(_START.match(data))


def read_json(
    data: bytes, name: str, settings: ReadSettings, progress: Progress
) -> Iterator[Table]:
    """A table for each platform that the records come from, and one for all others."""
    text = data.decode()
    if wrapped := _CALLBACK.fullmatch(text):
        text = wrapped[1]
    groups: dict[str, _Rows] = defaultdict(_Rows)
    broken = _Rows()
    for document, stretch in _documents(text, name, progress):
        if isinstance(document, dict) and FAULT in document:
            broken.add(document)
        elif isinstance(document, dict) and {"columns", "data"} <= set(document):
            yield _grid(document["columns"], document["data"], name)
        elif isinstance(document, list) and document and isinstance(document[0], list):
            named = roles_named(list(map(_text, document[0]))) >= 2
            yield _grid(document[0] if named else None, document[named:], name)
        else:
            for record in _records(document, stretch):
                platform = platform_of(record)
                groups[platform].add(json_export(record, platform, settings))
    extra = broken.frames()
    if len(groups) > 1 and "" in groups:
        # Notices among a platform's posts, such as deletions, belong to no table of their own.
        extra += groups.pop("").frames()
    for platform, rows in groups.items():
        frame = pd.concat(rows.frames() + extra, ignore_index=True).astype(TEXT)
        yield Table(frame, name, all_text=True, platform=platform)
        extra = []


class _Rows:
    """Records, packed into columns as they come: as dicts they take many times the room."""

    def __init__(self) -> None:
        self._packed: list[pd.DataFrame] = []
        self._loose: list[dict[str, str]] = []

    def add(self, record: Record) -> None:
        self._loose.append({key: _text(cell) for key, cell in record.items() if cell is not None})
        if len(self._loose) == _ROWS_AT_ONCE:
            self.frames()

    def frames(self) -> list[pd.DataFrame]:
        if self._loose:
            heed_cancel()
            self._packed.append(pd.DataFrame(self._loose, dtype=object).astype(TEXT))
            self._loose = []
        return self._packed


def _documents(text: str, name: str, progress: Progress) -> Iterator[tuple[Any, Progress]]:
    """The file's one value, or each of several. A broken line of JSON Lines spoils only itself."""
    head = [line[0] for line in islice(_LINE.finditer(text), 50)]
    whole = sum(line[:1] == "{" and line.rstrip()[-1:] == "}" for line in head)
    if whole > sum(map(bool, head)) / 2 and not _ARRAY.match(text) and len(head) > 2:
        for number, line in enumerate(_LINE.finditer(text), 1):
            progress.at(line.start() / len(text))
            try:
                yield from _values(line[0], SILENT)
            except json.JSONDecodeError:
                yield {FAULT: f"Broken JSON: line {number}"}, SILENT
        return
    try:
        yield from _values(text, progress)
    except json.JSONDecodeError as error:
        raise WaypostError(
            f"{name} is broken JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Export it again."
        ) from None


def _values(text: str, progress: Progress) -> Iterator[tuple[Any, Progress]]:
    """Each value, with its stretch of the bar.

    A list of records gives them one by one, so that they are never all in memory.
    """
    done, in_list = 0, False
    while (gap := _BETWEEN.match(text, done)) and (at := gap.end()) < len(text):
        if text[at] == "]" if in_list else _LIST_OF_RECORDS.match(text, at):
            done, in_list = at + 1, not in_list
        else:
            progress.at(at / len(text))
            value, done = _DECODER.raw_decode(text, at)
            large = done - at > _LARGE_CHARACTERS
            yield value, progress.part(at / len(text), done / len(text)) if large else SILENT
    if in_list:
        raise json.JSONDecodeError("The list does not end", text, len(text))


def _records(value: Any, progress: Progress = SILENT) -> Iterator[Record]:
    """The flattened posts in a value, however deep an API has wrapped them."""
    if isinstance(value, list):
        for rows in progress.blocks(len(value), _ROWS_AT_ONCE):
            for item in value[rows]:
                yield from _records(item)
    elif isinstance(value, dict):
        if isinstance(value.get("data"), dict) and "text" in value["data"]:
            value = value["data"]
        inner = list(value.values())
        if len(inner) > 1 and all(
            isinstance(item, dict) and item.keys() == inner[0].keys() for item in inner
        ):
            yield from _records(_unkeyed(value), progress)
            return
        record = _flat(value)
        if platform_of(record) or not (posts := _posts_within(record)):
            yield record
            return
        owner = {key: cell for key, cell in record.items() if rank(key, "user") is not None}
        for post in _records(posts, progress):
            yield post if any(rank(key, "user") is not None for key in post) else owner | post


def _unkeyed(table: dict[str, Record]) -> list[Record]:
    """Records from a table stored as {row: {column: value}} or {column: {row: value}}."""
    rows = next(iter(table.values()))
    if roles_named(list(table)) <= roles_named(list(rows)):
        return list(table.values())
    return [{column: cells[row] for column, cells in table.items()} for row in rows]


def _posts_within(record: Record) -> list[Any]:
    """The list inside a record that looks more like posts than the record does."""
    lists = [v for v in record.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if not lists or (own := roles_named(list(record))) >= 4:
        return []
    best = max(lists, key=lambda items: (roles_named(list(_flat(items[0]))), len(items)))
    return best if own == 0 or roles_named(list(_flat(best[0]))) >= own else []


def _flat(record: Record, prefix: str = "") -> Record:
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            # GeoJSON and ArcGIS keep a feature's own fields one level down.
            own = not prefix and key in ("properties", "attributes")
            cells.update(_flat(value, "" if own else f"{prefix}{key}."))
        elif value is not None:
            cells[prefix + key] = value
    return cells


def _text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        text = f"[{', '.join(value)}]" if value else ""
    elif isinstance(value, str):
        text = value
    else:
        text = "" if value is None else json.dumps(value, ensure_ascii=False)
    # Platforms cut texts in the middle of an emoji, and half of one is not Unicode.
    return text if text.isascii() else text.encode(errors="ignore").decode()


def _grid(header: list[Any] | None, rows: list[list[Any]], name: str) -> Table:
    grid = [list(map(_text, row)) for row in (header or [], *rows) if isinstance(row, list)]
    frame = pd.DataFrame(grid, dtype=TEXT).fillna("")
    titles = distinct(list(frame.iloc[0])) if header else None
    return table_under(titles, frame.iloc[1:].reset_index(drop=True), name)
