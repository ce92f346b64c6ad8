"""Excel workbooks and Parquet files."""

import io
import json
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
import pyarrow as pa

from ..arrow import PANDAS_TYPES
from ..errors import WaypostError
from ..posts import TEXT
from ..progress import Progress
from .headers import HEAD_ROWS, find_start, table_under
from .names import distinct
from .settings import ReadSettings
from .tables import Table

Grid = list[list[str]]
_MOST_ROWS = 2**20


def read_workbook(
    data: bytes, name: str, settings: ReadSettings, progress: Progress
) -> Iterator[Table]:
    """A table for each sheet that shows."""
    for title, rows in _sheets(data, name, progress).items():
        if rows := list(filter(any, rows)):
            start, has_header = find_start(rows[:HEAD_ROWS], settings)
            frame = pd.DataFrame(rows[start:], dtype=TEXT).fillna("")
            header = list(frame.iloc[0]) if has_header else None
            body = frame.iloc[int(has_header) :].reset_index(drop=True)
            yield table_under(header, body, f"{name}, sheet '{title}'")


def _sheets(data: bytes, name: str, progress: Progress) -> dict[str, Grid]:
    """A formula gives its saved result. With none it is a post that began with '=', and stays."""
    try:
        sheets = _grids(data, False, progress)
        if any(cell[:1] == "=" for rows in sheets.values() for row in rows for cell in row):
            for title, results in _grids(data, True, progress).items():
                for row, computed in zip(sheets[title], results, strict=True):
                    row[:] = (new or cell for new, cell in zip(computed, row, strict=True))
    except (KeyError, ValueError, SyntaxError) as error:
        raise WaypostError(f"{name} is not an Excel workbook ({error}). Save it again.") from None
    return sheets


def _grids(data: bytes, results: bool, progress: Progress) -> dict[str, Grid]:
    from openpyxl import load_workbook

    grids: dict[str, Grid] = defaultdict(list)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=results)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            stated_rows = sheet.max_row or _MOST_ROWS
            # Many programs write a wrong size.
            sheet.reset_dimensions()
            for row in sheet.iter_rows(values_only=True):
                progress.at(min(len(grids[sheet.title]) / stated_rows, 1))
                grids[sheet.title].append(list(map(_cell_text, row)))
    return grids


def _cell_text(value: Any) -> str:
    if isinstance(value, timedelta):
        value = timedelta(seconds=round(value.total_seconds()))
    return "" if value is None else str(value).replace("_x000D_", "")


def read_parquet(data: bytes, name: str) -> Table:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data)).read()
    except pa.ArrowException as error:
        raise WaypostError(f"{name} is not a Parquet file ({error}). Export it again.") from None
    while any(pa.types.is_struct(column.type) for column in table.schema):
        table = table.flatten()
    table = pa.table(list(map(_simplified, table.columns)), distinct(table.column_names))
    table = table.drop_columns([n for n in table.column_names if n.startswith("__index_level_")])
    return Table(table.to_pandas(types_mapper=PANDAS_TYPES.get), name)


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """In one of the types that a layer can hold."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _simplified(column.cast(kind.value_type))
    if pa.types.is_nested(kind):
        values = column.to_pylist()
        texts = [json.dumps(v, ensure_ascii=False, default=str) if v else None for v in values]
        return pa.array(texts, pa.large_string())
    if pa.types.is_integer(kind) and kind != pa.uint64():
        return column.cast(pa.int64())
    if pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale > 0):
        # Through text, 40.4168 in single precision stays 40.4168.
        return column if kind == pa.float64() else column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind):
        return column.cast(pa.binary())
    if pa.types.is_timestamp(kind) or kind in PANDAS_TYPES:
        return column
    return column.cast(pa.large_string())
