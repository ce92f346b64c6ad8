"""Columns as Arrow arrays, whose functions work on all rows at once."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .groups import block_edges
from .posts import DATE, TEXT, Ints
from .progress import heed_cancel

PANDAS_TYPES = {
    pa.bool_(): pd.BooleanDtype(),
    pa.int16(): pd.Int16Dtype(),
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.string(): TEXT,
    pa.large_string(): TEXT,
    pa.date32(): DATE,
    pa.binary(): pd.ArrowDtype(pa.binary()),
    pa.time32("ms"): pd.ArrowDtype(pa.time32("ms")),
}


def text_array(texts: pd.Series) -> pa.Array:
    """In one piece, however pandas holds it."""
    heed_cancel()
    return pa.table({"text": texts})[0].cast(pa.large_string()).combine_chunks()


def text_blocks(texts: pa.Array, size: int) -> list[slice]:
    """Runs of rows of about `size` bytes, so that very long posts make no block slow."""
    lengths = pc.binary_length(texts).fill_null(0).to_numpy() + 1
    return [slice(*edges) for edges in block_edges(lengths.cumsum(), size)]


def join_runs(pieces: pa.Array, sizes: Ints, separator: str) -> pa.Array:
    """One text for each run of `sizes` pieces; missing for a run of none."""
    heed_cancel()
    offsets = np.r_[0, sizes.cumsum()].astype("int64")
    runs = pa.LargeListArray.from_arrays(offsets, pieces, mask=pa.array(sizes == 0))
    return pc.binary_join(runs, pa.scalar(separator, pieces.type))
