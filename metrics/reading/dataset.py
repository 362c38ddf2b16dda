"""The files of one evaluation. They are opened once, and read again only when a choice about reading changes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

import msgspec
import numpy as np

from ..errors import InputError, Option, Question, ask
from ..language import Message
from ..settings import LAST_PERIOD, Reading, Settings
from ..stats.estimate import Array
from . import vocabulary
from .predictions import Predictions
from .roles import amounts, baselines, choice, filters, joining, links, names, rivals, totals, weighting
from .roles.assembly import Assembly
from .tables import containers, excel, parts, vectors
from .tables.source import Source
from .tables.table import Table, distinct_names

_MOST_MODELS = 20
_COLUMN_ROLES = ("actual", "predicted")


class Dataset:
    def __init__(self, sources: Sequence[Source], actuals: Source | None = None) -> None:
        if not sources:
            raise InputError("no_files", "Give at least one file of predictions.")
        self.sources, self.actuals = tuple(sources), actuals
        self.files = (*self.sources, *filter(None, [actuals]))
        self._tables: tuple[object, list[tuple[Table, list[str] | None]]] | None = None
        self._predictions: tuple[Reading, Predictions] | None = None

    @staticmethod
    def of_uploads(sources: Sequence[Source]) -> "Dataset":
        """Files dropped together are rival models, unless just one of them can only be the actual values."""
        sources = [source for source in sources if parts.holds_data(source.name)] or sources
        if len(sources) > 1 and all(parts.is_part(source.name) for source in sources):
            return Dataset(
                [
                    Source(
                        "parts",
                        parts.Parts({f"{at:05} {source.name}": source.content for at, source in enumerate(sources)}),
                    )
                ]
            )
        if len(sources) < 2:
            return Dataset(sources)
        try:
            heads = [containers.open_table(source, Reading()) for source in sources]
        except Question:  # it is asked again, with a picker, when the files are read
            return Dataset(sources)
        plain = [s for s, table in zip(sources, heads, strict=True) if not any(map(names.as_prediction, table.columns))]
        if len(plain) > 1:  # as on Kaggle, where both files name the column alike
            plain = [source for source in plain if vocabulary.has(source.name, "actual", "target")]
        if len(plain) != 1:
            return Dataset(sources)
        return Dataset([source for source in sources if source is not plain[0]], plain[0])

    @cached_property
    def sheets(self) -> list[str]:
        content = self.sources[0].content
        return excel.sheet_names(content) if isinstance(content, bytes) else []

    @property
    def bytes_held(self) -> int:
        """Roughly: the files, their tables, and what is parsed and sorted from those."""
        tables = [table for table, _ in self._tables[1]] if self._tables else []
        files = sum(len(source.content) for source in self.files)
        return files + sum(80 * len(table) + sum(c.nbytes for c in table.columns.values()) for table in tables)

    def tables(self, reading: Reading) -> list[tuple[Table, list[str] | None]]:
        """Each file's table, with its columns that came from the file of actual values."""
        key = reading.encoding, reading.sheet, reading.decimal, reading.id if self.actuals else None
        if self._tables and any(
            vectors.holds_lists(t, n) for t, _ in self._tables[1] for n in (*reading.actual, *reading.predicted)
        ):
            self._tables = None  # lists that no name spoke for have been chosen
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

    def predictions_for(self, settings: Settings) -> Predictions:
        """A margin settles whether whole numbers are amounts, and nothing else."""
        is_hinted = settings.task is None and (settings.tolerance or settings.features is not None)
        as_amounts = msgspec.structs.replace(settings.reading, task="regression")
        if is_hinted and self._predictions and self._predictions[0] == as_amounts:
            return self._predictions[1]
        found = self.predictions(settings.reading)
        return self.predictions(as_amounts) if is_hinted and found.may_be_amounts else found

    def predictions(self, reading: Reading) -> Predictions:
        if self._predictions is not None:
            before, found = self._predictions
            if reading in (before, msgspec.structs.replace(before, task=found.task.key)):
                return found
        lags_totals = reading.total_by and reading.baseline == LAST_PERIOD
        of_rows = msgspec.structs.replace(reading, baseline=None) if lags_totals else reading
        found = replace(self._read(of_rows), sources=self.files)
        found = weighting.settle_doubts(_with_baseline(found, of_rows), of_rows)
        contenders = self._contenders(found, reading)
        if reading.total_by and "total_by" in found.task.options:
            found = totals.added_up(found, reading)
        if reading.amount and "amount" in found.task.options:
            found = amounts.attached(found, reading.amount)
        found = replace(found, contenders=contenders)
        found = links.attached(found, msgspec.structs.replace(reading, id=None) if reading.total_by else reading)
        self._predictions = reading, found
        return found

    def _contenders(self, found: Predictions, reading: Reading) -> int:
        """Choosing one model by its column or by a filter is still a choice among all that the file holds."""
        if found.has_outputs:
            return 1
        count, (table, theirs) = len(found.models) + len(found.left_out), self.tables(reading)[0]
        if reading.predicted and not found.labels:
            name = next(iter(found.models))
            count = max(
                count, choice.like_columns(found.table, found.actual_columns[name], found.predicted_columns[name][0])
            )
            unguided = msgspec.structs.replace(reading, predicted=(), task=found.task.key, time=None)
            with suppress(InputError):
                some = Assembly(table.excerpt(), unguided, theirs).predictions()
                count = max(count, 1 if some.has_outputs else len(some.models) + len(some.left_out))
        for name in {table.find(item.column, "where") for item in reading.where if item.sign == "="}:
            count = max(count, table.spellings(name)) if vocabulary.is_named(name, "model") else count
        return max(count - bool(found.baseline), 1)

    def _read(self, reading: Reading) -> Predictions:
        found: dict[str, Predictions] = {}
        titles, tables = distinct_names(PurePath(source.name).stem for source in self.sources), self.tables(reading)
        is_today = [
            vocabulary.words(title) == vocabulary.words(PurePath(reading.baseline or "").stem) for title in titles
        ]
        for is_baseline, title, source, (table, theirs) in sorted(
            zip(is_today, titles, self.sources, tables, strict=True), key=lambda f: f[0]
        ):
            try:
                own = _for_one_of(table, [other for other, _ in tables], reading)
                if len(titles) > 1 and any(is_today):  # then it names no column
                    direction = (is_baseline and own.baseline_direction) or own.direction
                    own = msgspec.structs.replace(own, baseline=None, direction=direction)
                for model, part in _models(Assembly(table, own, theirs), own).items():
                    found[model if model and len(titles) == 1 else f"{title}: {model}" if model else title] = part
            except InputError as error:
                self._place(error, source, reading)
                raise
            reading = msgspec.structs.replace(reading, task=part.task.key)
        return rivals.aligned(found, reading, baselines.among(found, reading)) if len(found) > 1 else part

    def _place(self, error: InputError, source: Source, reading: Reading) -> None:
        """Say which file it is about. An answer about one file's columns must keep those given for the others."""
        if self.actuals and error.code in ("which_actual", "which_predicted"):
            error.source = (self.actuals if error.code == "which_actual" else source).name
        if len(self.sources) > 1:
            error.source = error.source or source.name
            if isinstance(error, Question) and (role := error.code.removeprefix("which_")) in _COLUMN_ROLES:
                earlier = getattr(reading, role)
                error.answers = {label: {role: (*earlier, *answer[role])} for label, answer in error.answers.items()}


def _with_baseline(found: Predictions, reading: Reading) -> Predictions:
    """It is a column, a file or a model of a long file, and comes last among the models."""
    if not reading.baseline:
        return found
    if (name := found.baseline if found.baseline in found.models else baselines.among(found.models, reading)) is None:
        raise ask(
            "no_such_model", 'There is no model or column "{name}".', "baseline", found.models, name=reading.baseline
        )
    if len(found.models) < 2:
        raise InputError(
            "bad_baseline", "{option} names the only model. Give the new one too.", option=Option("baseline")
        )
    others = {own: sample for own, sample in found.models.items() if own != name}
    return replace(found, baseline=name, models=others | {name: found.models[name]})


def _for_one_of(table: Table, tables: list[Table], reading: Reading) -> Reading:
    """Files may name their columns differently, so a name that only other files have is theirs."""

    def own(chosen: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in chosen if table.has(name) or not any(other.has(name) for other in tables))

    weight = "none" if reading.weight and not own((reading.weight,)) else reading.weight
    return msgspec.structs.replace(
        reading, weight=weight, **{role: own(getattr(reading, role)) for role in _COLUMN_ROLES}
    )


def _models(assembly: Assembly, reading: Reading) -> dict[str, Predictions]:
    """By their names in the column of models, or else one without a name."""
    table, keep, masks = assembly.table, filters.kept(assembly.table, reading), dict[str, Array | None]()
    if reading.model_column:
        groups = table.categories(table.find(reading.model_column, "model_column"))
        is_unmatched = np.any([np.zeros(len(table), dtype=bool), *table.unmatched.values()], axis=0) & (
            groups.codes < 0
        )
        codes, firsts = np.unique(groups.codes[~is_unmatched & (keep is None or keep)], return_index=True)
        if len(codes) > _MOST_MODELS or codes[0] < 0:
            raise InputError(
                "bad_model_column",
                '"{model_column}" must name the model in every row, and {limit} models at most.',
                model_column=reading.model_column,
                limit=_MOST_MODELS,
            )
        masks = {
            groups.names[c]: ((groups.codes == c) | is_unmatched) & (keep is None or keep)
            for c in codes[firsts.argsort()].tolist()
        }
    notes = (
        []
        if keep is None
        else [Message("The filters keep {kept:,} of {rows:,} rows.", kept=keep.sum(), rows=len(keep))]
    )
    found = {name: assembly.predictions(rows) for name, rows in (masks or {"": keep}).items()}
    if keep is not None and len(orphans := filters.orphaned(table, reading, keep)):
        reason, rows = Message("unmatched id in the file of actual values: no prediction for it"), table.take(orphans)
        found = {
            name: part.with_absent(reason, rows.without(list(part.table.columns.keys() - part.other_columns)))
            for name, part in found.items()
        }
    return {name: replace(part, notes=(*part.notes, *notes)) for name, part in found.items()}
