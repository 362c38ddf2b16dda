"""The columns along which rows may depend on each other: time, and whatever else repeats."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, Question
from ...settings import ALL_COLUMNS, Reading
from ...stats import copies, periods
from ...stats.dependence import Link
from ...stats.estimate import Array
from .. import vocabulary
from ..predictions import Predictions
from ..tables.table import Table
from . import class_columns, times
from .fixed_groups import (
    FEWEST_SAMPLED,
    MANY,
    MOST_CATEGORIES,
    is_exhaustive,
    names_a_kind,
    numbered_features,
    standing,
)

_MOST_TRIED, _FEWEST_KEPT, _MOST_CELLS = 400, 30, 30_000_000
_FINELY_GRADED = 40
_LARGE = 100_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STEM = r"^(\S*\d\S*?)[_/-][^_/\s-]+$"


def attached(predictions: Predictions, reading: Reading) -> Predictions:
    if any(name.casefold() == ALL_COLUMNS for name in reading.independent):
        return replace(predictions, independent=(ALL_COLUMNS,))
    table = predictions.table
    exempt = tuple(table.find(name, "independent", many=True) for name in reading.independent)
    keys = table.find_key(reading.id) if reading.id else []
    sure: list[Link] = []
    guessed: list[Link] = []
    inputs, most = numbered_features(table), max(_FEWEST_KEPT, _MOST_CELLS // len(table))
    others = [name for name in predictions.other_columns if name not in inputs or _names_an_entity(table, name)]
    for name in dict.fromkeys([*keys, *others[:_MOST_TRIED]]):
        if name in exempt:
            continue
        if in_time := _in_time(predictions, name):
            sure += in_time
        elif name not in keys and _restates_the_result(name):
            continue
        elif name in keys or _names_an_entity(table, name):
            sure += _entities(predictions, name, is_chosen=name in keys)
        elif len(guessed) < most:
            guessed += _groups(predictions, name)
    sure += _by_actual(predictions, exempt)
    links = (*sure[:most], *(replace(link, rivals=len(guessed)) for link in guessed))
    models = {}
    for name, sample in predictions.models.items():
        is_exempt = not set(exempt).isdisjoint(predictions.predicted_columns[name])
        models[name] = replace(sample, links=links, copies=1.0 if is_exempt else _copies(predictions, name))
    return replace(predictions, models=models, independent=exempt)


def _restates_the_result(name: str) -> bool:
    return vocabulary.has(name, "outcome", "predicted", "probability", "actual", "band") and not vocabulary.is_id(name)


def _names_an_entity(table: Table, name: str) -> bool:
    if vocabulary.is_named(name, "index"):  # caret's rowIndex; in a table of counts, just the row's number
        return len(table) > _LARGE or table.spellings(name) < len(table)
    if vocabulary.names_a_person(name):
        return True
    if not vocabulary.has(name, "entity"):
        return False
    # "store_number" is a store, and "customer_calls" something about a customer.
    return not table.is_numeric(name) or vocabulary.has(vocabulary.words(name)[-1], "entity", "counter", "code")


def _in_time(predictions: Predictions, name: str) -> list[Link]:
    table, found = predictions.table, []
    with suppress(InputError):
        try:
            if name == predictions.time_column:
                cut = predictions.periods()
                return [Link.in_time(name, *map(predictions.of_used, (cut.moments, cut.codes)))]
            if times.is_dated(table, name) and not vocabulary.has(name, "birth"):
                found = [table.periods(name, predictions.date_order)]
            elif times.is_numbered(table, name):
                found = [periods.of_numbers(table.numbers(name))]
        except Question:  # nobody asked for these dates, so allow for both readings
            found = [table.periods(name, order) for order in ("day-first", "month-first")]
    return [Link.in_time(name, predictions.of_used(cut.moments)) for cut in found]


def _entities(predictions: Predictions, name: str, *, is_chosen: bool) -> list[Link]:
    """Ids are a sample of future ones however few they are. A few stores or channels may be all that there are."""
    if (codes := _codes(predictions, name, may_be_unique=predictions.weights.count is not None)) is None:
        return _by_stem(predictions, name)
    is_id = vocabulary.names_a_person(name) or vocabulary.has(name, "batch") or vocabulary.is_named(name, "index")
    fewest = 0 if is_id and not vocabulary.has(name, "place") else FEWEST_SAMPLED
    is_few = codes.max() + 1 < (MANY if names_a_kind(name) else fewest)
    if not is_chosen and (is_few or (not is_id and is_exhaustive(predictions.table, name))):
        return []
    return [Link(name, codes, is_time=_is_sequence(codes))]


def _groups(predictions: Predictions, name: str) -> list[Link]:
    table, cells = predictions.table, set(predictions.table.probe(name))
    has_fractions = table.is_numeric(name) and class_columns.has_fractions(table, [name])
    if len(table) > _LARGE and (
        len(cells) < FEWEST_SAMPLED or (has_fractions and len(cells) > 0.9 * len(table.probe(name)))
    ):
        return []
    if (codes := _codes(predictions, name)) is None:
        return _by_stem(predictions, name)
    if (taken_as := standing(predictions, name, codes)) == "fixed":
        return []
    sample = next(iter(predictions.models.values()))
    if has_fractions and _decides(codes, sample.fingerprint[0]):  # mere copies, which are counted apart
        return []
    actual = next(iter(predictions.actual_columns.values()))
    is_as_varied = len(set(table.probe(actual))) <= table.spellings(name) == table.spellings(actual)
    if is_as_varied and _decides(codes, sample.labelled_actuals):
        return []  # the classes under other names
    is_sequence = _is_sequence(codes)
    are_ids = codes.max() + 1 < MANY and any(len(cell) > 2 and cell.isdecimal() for cell in cells)
    are_grades = codes.max() >= MOST_CATEGORIES and all(cell[-1:].isdecimal() for cell in cells)  # from A1 to G5
    has_order = (table.is_numeric(name) and not are_ids) or are_grades
    if is_sequence:
        return [Link(name, codes, is_time=True)]
    return [Link(name, codes, may_be_measure=has_order, may_be_input=taken_as == "input")]


def _by_actual(predictions: Predictions, exempt: tuple[str, ...]) -> list[Link]:
    """Repeated cross-validation without an id: every finely graded actual value comes the same number of times."""
    name, sample = next(iter(predictions.actual_columns.values())), next(iter(predictions.models.values()))
    if name in exempt or predictions.task.has_classes or predictions.has_outputs or len(sample) > _LARGE:
        return []
    codes = np.unique(sample.actual, return_inverse=True)[1]
    sizes = sample.weights.cases_by_code(codes, 1)
    is_repeated = len(sizes) >= _FINELY_GRADED and np.gcd.reduce(sizes) > 1 and sizes.min() <= 20
    return [Link(name, codes)] if is_repeated and not _decides(codes, sample.fingerprint[0]) else []


def _by_stem(predictions: Predictions, name: str) -> list[Link]:
    """Names that all differ may share a stem, as "leaf_07_flip.jpg" and "leaf_07_crop.jpg" do."""
    table = predictions.table
    if (
        table.is_numeric(name)
        or table.is_date(name)
        or not all(re.match(_STEM, cell) for cell in table.probe(name)[:20])
    ):
        return []
    stems = pc.replace_substring_regex(table.text(name), _STEM, r"\1").dictionary_encode().combine_chunks()
    if not MANY <= len(stems.dictionary) < len(table):
        return []
    return [Link(name, predictions.of_used(stems.indices.fill_null(-1).to_numpy()))]


def _codes(predictions: Predictions, name: str, *, may_be_unique: bool = False) -> Array | None:
    """For each row used, its value's place in order. None if no value repeats."""
    table = predictions.table
    if not may_be_unique and len(table) > _LARGE and _surely_distinct(table, name):
        return None
    encoded = table.encoded(name)
    if len(encoded.dictionary) >= len(table) - encoded.null_count and not may_be_unique:
        return None
    values = Table({name: pa.chunked_array([encoded.dictionary])}, np.arange(len(encoded.dictionary)))
    order = values.ids(name)
    with suppress(InputError):
        order = (
            pa.array(values.numbers(name), from_pandas=True)
            if table.is_numeric(name) and not _is_long(table, name)
            else order
        )
    places = pc.rank(order, tiebreaker="dense").to_numpy().astype(np.int32) - 1
    places[order.is_null().to_numpy(zero_copy_only=False)] = -1
    places = np.append(places, np.int32(-1)).astype(np.int16 if len(places) < 30_000 else np.int32)
    return predictions.of_used(places[encoded.indices.fill_null(-1).to_numpy()])


def _surely_distinct(table: Table, name: str) -> bool:
    """By a number for each cell. Sorting those takes a fifth of the time and memory of hashing text."""
    column, cells = table.columns[name], table.probe(name)
    if column.null_count or len(set(cells)) < len(cells):
        return False
    if pa.types.is_integer(column.type):
        return bool(np.diff(np.sort(column.to_numpy())).all())
    marks = []
    for chunk in filter(len, table.text(name).chunks):
        ends = pc.binary_slice(pc.ascii_lpad(chunk, 16).cast(pa.large_binary()), -16).cast(pa.binary(16))
        halves = np.frombuffer(ends.buffers()[1], np.uint64, 2 * len(ends))
        marks.append(halves[::2] * _MIXER + halves[1::2].byteswap())
    return bool(np.diff(np.sort(np.concatenate(marks))).all())


def _is_long(table: Table, name: str) -> bool:
    """Too many digits for a float to tell apart."""
    return any(cell.isdecimal() and len(cell) > 15 for cell in table.probe(name))


def _is_sequence(codes: Array) -> bool:
    """Many groups, with the file in their order, may be batches or weeks that follow on from each other."""
    return codes[-1] - codes[0] >= MANY and codes[-1] <= 2000 and times.is_in_order(codes)


def _decides(codes: Array, values: Array) -> bool:
    of_group = np.zeros(codes.max() + 2)
    of_group[codes] = values
    return bool((of_group[codes] == values).all())


def _copies(predictions: Predictions, model: str) -> float:
    """By the prediction or, where that is a label, by a finely graded feature."""
    predictions = predictions.of_model(model)
    sample, table = predictions.models[model], predictions.table
    keys, outcomes = sample.fingerprint
    if sample.count is None and len(np.unique(keys[:: len(keys) // 1000 + 1])) < MOST_CATEGORIES:
        graded = (
            n for n in predictions.other_columns[:_MOST_TRIED] if table.is_numeric(n) and not _restates_the_result(n)
        )
        with suppress(InputError, StopIteration):
            name = next(name for name in graded if class_columns.has_fractions(table, [name]))
            keys = np.nan_to_num(predictions.of_used(table.numbers(name)))
    return max(copies.times_held(keys.astype(float, copy=False), outcomes, sample.weights), _whole_copies(predictions))


def _whole_copies(predictions: Predictions) -> int:
    """Many different rows, each there two, three or more times. Counted rows are different cases."""
    table = predictions.table
    if len(table) > _LARGE or predictions.count_column:
        return 1
    kinds = np.zeros(len(predictions.positions), dtype=np.uint64)
    for name in list(table.columns)[:_FEWEST_KEPT]:
        if table.spellings(name) <= len(table) / 2:
            codes = predictions.of_used(table.encoded(name).indices.fill_null(-1).to_numpy())
            kinds = kinds * _MIXER + codes.astype(np.uint64)
        elif name not in predictions.other_columns:
            return 1
    sizes = np.unique(kinds, return_counts=True)[1]
    return int(np.gcd.reduce(sizes)) if len(sizes) >= _FINELY_GRADED and sizes.min() <= 20 else 1
