"""CSV and its kin. Every cell stays text, and a stray quote mark swallows no row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import WaypostError
from ..posts import TEXT
from ..progress import Progress
from .headers import HEAD_ROWS, find_start, header_score, table_under
from .settings import ReadSettings
from .tables import FAULT, Table

_SEPARATORS = ",\t;|"
_HEAD_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 23


def read_delimited(
    data: bytes, name: str, settings: ReadSettings, progress: Progress
) -> Iterator[Table]:
    """`data` is UTF-8."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = data[:_HEAD_BYTES].split(b"\n")[:HEAD_ROWS]
    heads = {mark: [_cells(line, mark) for line in lines] for mark in _SEPARATORS}
    separator = max(heads, key=lambda mark: _fit(heads[mark], settings))
    head = heads[separator]
    if not any(map(any, head)):
        return
    start, has_header = find_start(head, settings)
    skipped = sum(len(line) + 1 for line in lines[: start + has_header])
    width = len(head[start]) if has_header else _usual_width(head)[0]
    padded = lines[start].count(f"{separator} ".encode()) >= width - 1 > 0
    all_quoted = lines[start].startswith(b'"') and has_header
    try:
        frame = _read_body(data[skipped:], separator, width, padded, all_quoted, progress)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise WaypostError(f"{name} is not a table ({error}). Save it as CSV.") from None
    yield table_under(head[start] if has_header else None, frame, name)


def _cells(line: bytes, separator: str) -> list[str]:
    text = line[:100_000].decode(errors="replace").replace("\0", "")
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """(cells in a row, rows that have so many), for the width that holds the most cells."""
    counts = Counter(len(row) for row in rows if row)
    return max(counts.items(), key=lambda item: (item[0] - 1) * item[1], default=(1, 0))


def _fit(rows: list[list[str]], settings: ReadSettings) -> tuple[int, int]:
    width, count = _usual_width(rows)
    return max(header_score(row, settings) for row in rows), (width - 1) * count


def _read_body(
    data: bytes, separator: str, width: int, padded: bool, all_quoted: bool, progress: Progress
) -> pd.DataFrame:
    if padded:
        frame = _parse(_mend_quotes(data, separator, width, progress), separator, width, progress)
        return frame.apply(lambda column: column.str.lstrip(" "))
    progress.at(0.05)
    if b'"' not in data:
        return _parse(data, separator, width, progress)
    if _well_formed(data, separator, '(?:[^"]|"")*'):
        frame = _parse(data, separator, width, progress.part(0.2, 0.7))
        signs, columns = _swallowed_rows(separator, width), progress.part(0.7, 1).each(list(frame))
        if not any(_any_match(pa.array(frame[name]), signs) for name in columns):
            return frame
    elif b'\\"' in data and _well_formed(data, separator, r'(?:[^"\\]|\\.)*'):
        return _parse(data, separator, width, progress, escape_char="\\")
    if separator == "\t" and not all_quoted:
        # Tab-separated files often quote nothing, and then a quote mark is a plain character.
        return _parse(data, separator, width, progress, quote_char=False)
    return _parse(_mend_quotes(data, separator, width, progress), separator, width, progress)


def _any_match(cells: pa.Array, patterns: list[str]) -> bool:
    for pattern in patterns:
        cells = cells.filter(pc.match_substring_regex(cells, pattern))
    return len(cells) > 0


def _well_formed(data: bytes, separator: str, inside_quotes: str) -> bool:
    """Whether every cell that opens with a quote mark also closes with one."""
    cell = f'(?:"{inside_quotes}"|[^"{separator}\n][^{separator}\n]*)?'
    bounds = pa.py_buffer(np.array([0, len(data)], "int64"))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, bounds, pa.py_buffer(data)])
    return pc.match_substring_regex(whole, rf"(?s)\A(?:{cell}[{separator}\n])*{cell}\z")[0].as_py()


def _swallowed_rows(separator: str, width: int) -> list[str]:
    """Patterns that all match a cell which two stray quotes have stretched over rows."""
    edge = f"[{separator}\n]"
    a_coordinate = rf'{edge}"?(?:-?\d+[.,]\d+"?{edge}|POINT)'
    a_time = r"\d{9}|\d[-/.:]\d+[-/.:]\d|\d{4},? \d\d?:\d\d"
    separators = rf"\A(?:[^{separator}]*[{separator}]){{{min(width - 1, 100)}}}"
    return ["\n", a_coordinate, a_time, separators]


def _mend_quotes(data: bytes, separator: str, width: int, progress: Progress) -> bytes:
    """Turns each quote mark that opens a cell without closing it into a plain character."""
    mark = separator.encode()
    opening = re.compile(rb'(?<![^%b\n]) *"' % mark)
    closed = re.compile(rb'([^"]*(?:""[^"]*)*)" *(?![^%b\n])' % mark)
    unclosed = re.compile(rb"[^%b\n]*" % mark)
    signs = [re.compile(sign.encode()) for sign in _swallowed_rows(separator, width)]
    pieces: list[bytes] = []
    done = 0
    while found := opening.search(data, done):
        if len(pieces) % 30_000 == 0:
            progress.check()
        cell = closed.match(data, found.end())
        if cell and not all(sign.search(cell[1]) for sign in signs):
            inside = cell[1]
        else:
            cell = unclosed.match(data, found.end() - 1) or found
            inside = cell[0].replace(b'"', b'""')
        pieces += [data[done : found.start()], b'"%b"' % inside]
        done = cell.end()
    return b"".join([*pieces, data[done:]])


def _parse(
    data: bytes, separator: str, width: int, progress: Progress, **quoting: Any
) -> pd.DataFrame:
    names = [str(column) for column in range(width)]
    schema = pa.schema([(name, pa.large_string()) for name in names])
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    reader = pyarrow.csv.open_csv(
        pa.py_buffer(data or b"\n"),
        # Rows are numbered only when they are read in one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside, **quoting
        ),
        pyarrow.csv.ConvertOptions(column_types=schema),
    )
    batches = []
    progress.at(0)
    for batch in reader:
        batches.append(batch)
        progress.at(min(len(batches) * _BLOCK_BYTES / (len(data) + 1), 1))
    table = pa.Table.from_batches(batches, schema).combine_chunks()
    frame = table.to_pandas(types_mapper=lambda _: TEXT)
    if not uneven:
        return frame
    frame.index = np.delete(np.arange(len(frame) + len(uneven)), list(uneven))
    evened = _evened(list(uneven.values()), names, separator, "quote_char" not in quoting)
    return pd.concat([frame, evened.set_axis(list(uneven))]).sort_index(ignore_index=True)


def _evened(lines: list[str], names: list[str], separator: str, quoted: bool) -> pd.DataFrame:
    """Short rows are filled up. In a long one, nobody knows which value belongs where."""
    width = len(names)
    cells = (
        csv.reader(lines, delimiter=separator) if quoted else (s.split(separator) for s in lines)
    )
    rows = [
        [*(row + [""] * width)[:width], "More values than columns" if any(row[width:]) else None]
        for row in cells
    ]
    return pd.DataFrame(rows, columns=[*names, FAULT], dtype=TEXT)
