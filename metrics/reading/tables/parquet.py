"""Parquet, whose repeated values can unpack to far more than its metadata says."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from . import limits


def columns(data: bytes) -> list[tuple[str, pa.ChunkedArray]]:
    metadata = pyarrow.parquet.read_metadata(pa.BufferReader(data))
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [group.column(at) for group in groups for at in range(metadata.num_columns)]
    limits.check_cells(sum(chunk.num_values for chunk in chunks), len(data))
    limits.check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks), len(data))
    texts = [chunk for chunk in chunks if chunk.physical_type.endswith("BYTE_ARRAY")]
    repeated = {chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page}
    # Each value may be stored as "the last one again", so a batch may unpack to its rows times the whole chunk.
    largest = max((c.total_uncompressed_size for c in texts if "DELTA_BYTE_ARRAY" in c.encodings), default=1)
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=sorted(repeated))
    batches, size = [], 0
    for batch in file.iter_batches(min(max(limits.SMALL_FILE_BYTES // largest, 16), 1 << 17)):
        limits.check_unpacked(size := size + sum(map(_unpacked_size, batch.columns)), len(data))
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    return [
        (field.name, _with_periods(field, column)) for field, column in zip(table.schema, table.columns, strict=True)
    ]


def _unpacked_size(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type) and array.dictionary.type in (pa.string(), pa.binary(), pa.large_string()):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if pa.types.is_nested(array.type) and hasattr(array, "values") else array.nbytes


def _with_periods(field: pa.Field, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow knows pandas' periods only once pandas has registered them, and else gives bare numbers."""
    if (field.metadata or {}).get(b"ARROW:extension:name") != b"pandas.period":
        return column
    import json

    import pandas as pd

    ordinals = column.fill_null(pd.NaT.value).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(
        ordinals, freq=json.loads(field.metadata[b"ARROW:extension:metadata"])["freq"]
    )
    return pa.chunked_array([pa.array(periods.to_timestamp())])
