"""An input as it was handed over: a file's bytes, or a frame."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...language import N_, Message, gettext, listed
from . import limits, parts

_LARGE = 100_000_000


@dataclass(eq=False)
class Source:
    name: str
    content: Any
    """Bytes, the `Parts` of a folder, a pandas frame or an Arrow table."""
    path: Path | None = None
    sampled_from: int | None = None
    """How many rows the engine had, if these are a sample of them."""

    def __post_init__(self) -> None:
        self.name = self.name.encode(errors="replace").decode()  # a name on disk need not be valid text

    @staticmethod
    def of(given: Any) -> "Source":
        if isinstance(given, Source):
            return given
        if isinstance(given, str | os.PathLike):
            return _from_path(Path(given).expanduser())
        import pandas as pd
        import pyarrow as pa

        if isinstance(given, pd.DataFrame):
            # Copy-on-write makes this free, and keeps the caller's later edits out of the result.
            return Source(gettext("data frame"), given.copy(deep=False))
        if not isinstance(given, pa.Table | pa.RecordBatch | pa.RecordBatchReader):
            template = N_(
                "Pass a file's path, a data frame, or two arrays of actual values and predictions. Got: {kind}."
            )
            raise InputError("bad_source", template, kind=type(given).__name__)
        return Source(gettext("data frame"), pa.table(given))

    @cached_property
    def size(self) -> Message:
        if isinstance(self.content, parts.Parts):
            return Message("{n:,} bytes", n=self.content.size)
        template = N_("{n:,} bytes") if isinstance(self.content, bytes) else N_("{n:,} rows")
        return Message(template, n=len(self.content))

    def release(self) -> None:
        """Let go of a large file that has been read for good, keeping what a report says of it."""
        if self.path and len(self.content) > _LARGE and self.sha256 and self.size:
            self.content = b""

    @cached_property
    def sha256(self) -> str:
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).hexdigest()
        if isinstance(self.content, parts.Parts):
            return hashlib.sha256(
                b"".join(hashlib.sha256(data).digest() for _, data in sorted(self.content.items()))
            ).hexdigest()
        import pyarrow as pa

        from .frames import arrow_columns

        sink = pa.BufferOutputStream()
        names, columns = zip(*arrow_columns(self.content), strict=True)
        table = pa.table(list(columns), names=list(names)).combine_chunks()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        return hashlib.sha256(sink.getvalue()).hexdigest()


def _from_path(path: Path) -> Source:
    try:
        if path.is_dir():
            return _from_folder(path)
        size = path.stat().st_size
        limits.check_size(size)
        with path.open("rb") as file:
            content = file.read() if size else file.read(limits.MOST_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(
            "cannot_read", 'Cannot read "{path}": {cause}. Check the path.', path=path, cause=error.strerror
        ) from None
    limits.check_size(len(content))
    return Source(path.name, content, path)


def _from_folder(path: Path) -> Source:
    names = [
        name
        for file in path.rglob("*")
        if file.is_file() and parts.holds_data(name := file.relative_to(path).as_posix())
    ]
    if len(names) > 1 and not all(map(parts.is_part, names)):
        raise InputError("several_files", "The folder holds {names}. Choose one file.", names=listed(sorted(names)))
    limits.check_size(sum((path / name).stat().st_size for name in names))
    return Source(path.resolve().name, parts.Parts({name: (path / name).read_bytes() for name in names}), path)
