"""The files of one evaluation. They are opened once, and read again only when a choice about reading changes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import msgspec
import numpy as np

from ..errors import InputError, Question
from ..settings import Reading
from . import vocabulary
from .predictions import Predictions
from .roles import amounts, joining, links, prediction_columns, rivals, rows, weighting
from .roles.assembly import assemble
from .tables import containers, excel
from .tables.source import Source
from .tables.table import Table, distinct_names

_MOST_MODELS = 20


class Dataset:
    def __init__(self, sources: Sequence[Source], actuals: Source | None = None) -> None:
        if not sources:
            raise InputError("no_files", "Give at least one file of predictions.")
        self.sources, self.actuals = tuple(sources), actuals
        self._tables: tuple[object, list[tuple[Table, list[str] | None]]] | None = None
        self._predictions: tuple[Reading, Predictions] | None = None

    @staticmethod
    def of_uploads(sources: Sequence[Source]) -> "Dataset":
        """Files dropped together are rival models, unless just one of them can only be the actual values."""
        if len(sources) < 2:
            return Dataset(sources)
        try:
            heads = [containers.open_table(source, Reading()) for source in sources]
        except Question:  # it is asked again, with a picker, when the files are read
            return Dataset(sources)
        plain = [s for s, table in zip(sources, heads, strict=True) if not any(prediction_columns.named(table))]
        if len(plain) > 1:  # as on Kaggle, where both files name the column alike
            plain = [source for source in plain if vocabulary.has(source.name, "actual", "target")]
        if len(plain) != 1:
            return Dataset(sources)
        return Dataset([source for source in sources if source is not plain[0]], plain[0])

    def sheets(self) -> list[str]:
        content = self.sources[0].content
        return excel.sheet_names(content) if isinstance(content, bytes) else []

    def tables(self, reading: Reading) -> list[tuple[Table, list[str] | None]]:
        """Each file's table, with its columns that came from the file of actual values."""
        key = reading.encoding, reading.sheet, reading.decimal, reading.id if self.actuals else None
        if self._tables is None or self._tables[0] != key:
            opened = [self._open(source, reading) for source in self.sources]
            if self.actuals:
                actuals = self._open(self.actuals, reading)
                self._tables = key, [joining.join(table, actuals, reading.id) for table in opened]
            else:
                self._tables = key, [(table, None) for table in opened]
        return self._tables[1]

    def _open(self, source: Source, reading: Reading) -> Table:
        try:
            return containers.open_table(source, reading)
        except InputError as error:
            if len(self.sources) > 1 or self.actuals:
                error.source = source.name
            raise

    def predictions(self, reading: Reading) -> Predictions:
        if self._predictions is not None:
            before, found = self._predictions
            if reading in (before, msgspec.structs.replace(before, task=found.task.key)):
                return found
        found = replace(self._read(reading), sources=(*self.sources, *filter(None, [self.actuals])))
        found = weighting.settle_doubts(found, reading)
        if reading.amount and "amount" in found.task.options:
            found = amounts.attached(found, reading.amount)
        found = links.attached(replace(found, contenders=self._contenders(found, reading)), reading)
        self._predictions = reading, found
        return found

    def _contenders(self, found: Predictions, reading: Reading) -> int:
        """Choosing one model by its column or by a filter is still a choice among all that the file holds."""
        if found.has_outputs:
            return 1
        count, (table, theirs) = len(found.models) + len(found.left_out), self.tables(reading)[0]
        if reading.predicted:
            unguided = msgspec.structs.replace(reading, predicted=(), task=found.task.key, time=None)
            with suppress(InputError):
                some = assemble(table.take(np.arange(0, len(table), len(table) // 2000 + 1)), unguided, theirs)
                count = max(count, 1 if some.has_outputs else len(some.models) + len(some.left_out))
        for name in {table.find(item.column, "where") for item in reading.where if item.sign == "="}:
            count = max(count, table.spellings(name)) if vocabulary.is_named(name, "model") else count
        return count

    def _read(self, reading: Reading) -> Predictions:
        names = distinct_names(PurePath(source.name).stem for source in self.sources)
        parts: dict[str, tuple[Table, list[str] | None]] = {}
        for name, (table, theirs) in zip(names, self.tables(reading), strict=True):
            table = rows.filtered(table, reading)
            if not reading.model_column:
                parts[name] = table, theirs
                continue
            groups = table.categories(table.find(reading.model_column, "model_column"))
            if not 0 < len(groups.names) <= _MOST_MODELS or (groups.codes < 0).any():
                raise InputError(
                    "bad_model_column",
                    '"{model_column}" must name the model in every row, and {limit} models at most.',
                    model_column=reading.model_column,
                    limit=_MOST_MODELS,
                )
            for code in sorted(range(len(groups.names)), key=lambda code: int((groups.codes == code).argmax())):
                title = groups.names[code] if len(names) == 1 else f"{name}: {groups.names[code]}"
                parts[title] = table.take(groups.codes == code), theirs
        found: dict[str, Predictions] = {}
        for name, (table, theirs) in parts.items():
            found[name] = assemble(table, reading, theirs)
            reading = msgspec.structs.replace(reading, task=found[name].task.key)
        return rivals.aligned(found, reading) if len(found) > 1 else next(iter(found.values()))
