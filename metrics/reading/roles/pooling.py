"""Long files, whose rows hold several models or splits and must not be mixed unasked."""

from functools import partial
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from ...errors import Option, Question
from ...language import N_, Message, gettext, listed
from ...settings import Reading
from ...stats.estimate import Array
from .. import vocabulary
from ..tables.table import Table

_MOST_GROUPS, _MOST_TRIED, _FEWEST_CASES, _CASES_TRACED = 50, 200, 8, 40
_MOST_UNEVEN_MODELS = 8
"""Beyond it, "model" is more likely a car's or a phone's."""
_Kind = Literal["models", "splits"]
_QUESTIONS = {
    "models": N_('"{column}" seems to hold several models ({names}), which should not be pooled.'),
    "splits": N_('"{column}" seems to hold several splits ({names}), which should not be pooled.'),
}


def refuse(table: Table, reading: Reading, actual: str, predicted: list[str]) -> None:
    asked = [*reading.pool, actual, *predicted, *(item.column for item in reading.where if item.sign != "!=")]
    answered = {vocabulary.words(name) for name in asked}
    for name in list(table.columns)[:_MOST_TRIED]:
        if vocabulary.words(name) not in answered and (kind := _kind(table, name, actual, predicted[0])):
            raise _question(name, table.categories(name).names, kind, reading)


def _question(name: str, values: tuple[str, ...], kind: _Kind, reading: Reading) -> Question:
    answers: dict[str, dict[str, object]] = {
        gettext("Only {value}", value=value): {"where": (*reading.where, f"{name}={value}")} for value in values
    }
    options = {"where": Option("where", f"{name}=VALUE"), "pool": Option("pool", name)}
    remedy = Message("Keep one with {where}, or pool them with {pool}.", **options)
    if kind == "models" and not reading.model_column:
        answers = {gettext("Compare them"): {"model_column": name}, **answers}
        options["compare"] = Option("model_column", name)
        remedy = Message("Keep one with {where}, compare them with {compare}, or pool them with {pool}.", **options)
    answers[gettext("Pool all rows")] = {"pool": (*reading.pool, name)}
    return Question("mixed_rows", _QUESTIONS[kind], remedy, answers, column=name, names=listed(values))


def _kind(table: Table, name: str, actual: str, predicted: str) -> _Kind | None:
    cells, words, splits = set(table.probe(name)), vocabulary.words(name), vocabulary.VALUES["split"]
    if not 0 < len(cells) <= _MOST_GROUPS or not 1 < table.spellings(name) <= 4 * _MOST_GROUPS:
        return None
    codes = table.categories(name).codes
    if not 1 < len(sizes := np.bincount(codes + 1)[1:]) <= _MOST_GROUPS:
        return None
    said = {" ".join(w for w in vocabulary.words(c) if w not in ("set", "data") and not w.isdecimal()) for c in cells}
    is_named = vocabulary.is_named(name, "split") and (len(said) > 1 or len(sizes) == 2)  # else they are folds
    if is_named or (len(said) > 1 and said <= splits) or (words[:1] == ("is",) and " ".join(words[1:]) in splits):
        return "splits"
    is_even = sizes.min() >= 0.8 * sizes.max()
    if vocabulary.is_named(name, "model") and (is_even or len(sizes) <= _MOST_UNEVEN_MODELS):
        return "models"
    # The ranges allow for resamples and for cases that recur in time, so these are pooled.
    is_pooled = table.is_date(name) or vocabulary.has(name, "resample", "split", "date")
    if is_pooled or not is_even or sizes.min() < _FEWEST_CASES:
        return None
    return (
        "models"
        if _repeats_by_id(table, name, actual, predicted) or _repeats_in_order(table, codes, actual, predicted)
        else None
    )


def _spelled(table: Table, name: str) -> Array:
    return table.encoded(name).indices.fill_null(-1).to_numpy()


def _repeats_in_order(table: Table, codes: Array, actual: str, predicted: str) -> bool:
    """Two groups have the same actual values in the same order, which neither sorting nor a design explains."""
    rows = [np.flatnonzero(codes == code)[:200] for code in (0, 1)]
    count = min(map(len, rows))
    pair = table.without([name for name in table.columns if name not in (actual, predicted)])
    both = pair.rows_at(np.concatenate([own[:count] for own in rows]))
    (first, second), predictions = (_spelled(both, name).reshape(2, -1) for name in (actual, predicted))
    if (first != second).any() or (predictions[0] == predictions[1]).all():
        return False
    kinds = len(np.unique(first))
    is_sorted = kinds < count / 2 and np.count_nonzero(np.diff(first)) < kinds + 2
    return not (is_sorted or any((first[step:] == first[:-step]).all() for step in range(1, count // 3)))


def _repeats_by_id(table: Table, name: str, actual: str, predicted: str) -> bool:
    """Some column's values occur once in each group, with one actual value and other predictions."""
    groups = len(table.categories(name).names)
    for key in _possible_keys(table, predicted):
        traced = table.once(("traced", key), partial(_traced, table, key))
        if len(traced) < 2 * _FEWEST_CASES:
            continue
        cases = _spelled(traced, key).astype(np.int64)
        count, seen = cases.max() + 1, [_spelled(traced, column) for column in (name, actual, predicted)]
        in_groups, outcomes, predictions = (len(np.unique(cases * (len(traced) + 1) + own)) for own in seen)
        if (
            count >= _FEWEST_CASES
            and in_groups == len(traced) >= 0.8 * groups * count
            and outcomes == count < predictions
        ):
            return True
    return False


def _possible_keys(table: Table, predicted: str) -> list[str]:
    def could_be(name: str) -> bool:
        cells, is_measure = table.probe(name), table.has_decimals(name)
        is_plain = not table.columns[name].type.num_fields
        return (
            is_plain
            and len(set(cells)) >= _FEWEST_CASES
            and (len(table) < 100_000 or not (is_measure or table.is_date(name)))
        )

    names = [name for name in list(table.columns)[:_MOST_TRIED] if name != predicted and could_be(name)]
    return sorted(names, key=lambda name: not vocabulary.is_id(name))[:4]


def _traced(table: Table, key: str) -> Table:
    """All rows of a few of a column's values. None if they are so many that it is no id."""
    column, sample = table.columns[key], table.excerpt().columns[key].drop_null().unique()
    wanted = sample.take(np.linspace(0, len(sample) - 1, _CASES_TRACED).astype(int))
    wanted = wanted.dictionary_decode() if hasattr(wanted, "dictionary_decode") else wanted
    is_coarse = len(table) > len(table.excerpt()) and _MOST_GROUPS * len(sample) < len(table.excerpt())
    rows = (
        np.zeros(0, dtype=int)
        if is_coarse
        else pc.indices_nonzero(pc.is_in(column, wanted).combine_chunks()).to_numpy()
    )
    rows = rows[: _MOST_GROUPS * _CASES_TRACED + 1].astype(int)
    return table.take(rows) if len(table) < 100_000 else table.rows_at(rows)
