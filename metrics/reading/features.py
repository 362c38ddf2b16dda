"""The other columns of a file, as segments, costs and inputs to the search for weak spots."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..stats import groups
from ..stats.estimate import Array
from ..stats.weights import Weights
from . import vocabulary
from .predictions import Predictions
from .tables.table import Table

_MOST_NUMERIC_CODES = 12
_MOST_SEARCHED = 40
_MOST_NAMED = 100
_FEWEST_BANDS = 4
_FEWEST_FOR_A_MEASURE = 60
_CUT_SHARES = np.array([0, 0.03, *np.arange(1, 10) / 10, 0.97, 1])
_WHO = vocabulary.COLUMNS["batch"] | vocabulary.COLUMNS["person_detail"] | vocabulary.COLUMNS["counter"]
_PEOPLE = vocabulary.COLUMNS["person"] | vocabulary.COLUMNS["batch"]
_GLUED = ("id", "name", "no", "number")
_FULL_NAME = re.compile(
    r"[A-Z][^\W\dA-Z]+,?( [A-Z]\.)? [A-Z][^\W\d]{2,}(-\w+)?|[김이박최정강조윤장임한오서신권황][가-힣]{2}"
    r"|[A-Z]{2,}, [A-Z]{3,}|[a-z]{2,}\.[a-z]{4,}"
)
_THINGS = vocabulary.COLUMNS["thing"] | vocabulary.COLUMNS["fixed"] | vocabulary.COLUMNS["code"]
_OF_THINGS = (
    (_THINGS - {"source"})
    | vocabulary.COLUMNS["period"]
    | vocabulary.COLUMNS["resample"] - {"row", "rep", "lead"}  # a sales rep and a team lead are people
    | {"sku", "item", "part", "series"}
)
_LABEL_WORDS = ("name", "no", "number", "cat")
_FLAGS = ("yes", "no", "true", "false", "y", "n", "0", "1")


def _is_measure(table: Table, name: str) -> bool:
    """Numbers to put in ranges, as opposed to codes such as store 7 or postcode 01234."""
    if not table.is_numeric(name) or vocabulary.names_a_person(name):
        return False
    cells = set(table.probe(name))
    if any(len(cell) > 1 and cell[0] == "0" and cell[1].isdecimal() for cell in cells):
        return False
    if vocabulary.has(name, "code") and set(vocabulary.words(name)) <= vocabulary.COLUMNS["code"] | {"no", "number"}:
        return False
    if len(cells) <= _MOST_NUMERIC_CODES and table.spellings(name) <= _MOST_NUMERIC_CODES:
        return False
    try:
        return bool(np.isfinite(table.numbers(name)).any())
    except InputError:
        return False


def _is_judged_by_value(predictions: Predictions, name: str, *, pooled: bool, has_codes: bool) -> bool:
    """Numbers that repeat may be codes, and one failing code must not hide in a range of them."""
    if pooled:
        return has_codes
    table = predictions.table
    distinct, values = table.spellings(name), table.numbers(name)
    repeats = predictions.weights.cases >= groups.FEWEST_ROWS * distinct
    if distinct <= groups.MOST_GROUPS:
        return repeats or distinct <= _FEWEST_FOR_A_MEASURE
    links = next(iter(predictions.models.values())).suspects
    return any(link.column == name for link in links) and not (values % 1 > 0).any()


def segments(predictions: Predictions, name: str, *, pooled: bool, has_codes: bool = False) -> groups.Groups:
    """Every row's segment: its label, its range of numbers, or its month.

    A target on every segment is judged unpooled, or a failing one could hide among others.
    """
    table, weights = predictions.table, predictions.weights

    def by_label(codes: Array, names: Sequence[groups.Name]) -> groups.Groups:
        return groups.pooled(codes, names, weights) if pooled else groups.unpooled(codes, names)

    if table.is_date(name):
        months = table.dates(name, predictions.date_order).astype("datetime64[M]")
        distinct, codes = np.unique(months, return_inverse=True)
        return by_label(np.where(np.isnat(months), -1, codes), [str(month) for month in distinct])
    if _is_measure(table, name) and not _is_judged_by_value(predictions, name, pooled=pooled, has_codes=has_codes):
        return by_label(*groups.ranges(table.numbers(name), weights))
    if not pooled and table.spellings(name) > groups.MOST_GROUPS:
        raise InputError(
            "too_many_segments",
            '"{name}" has over {limit} values, too many to require a target in each. Choose a coarser column.',
            name=name,
            limit=groups.MOST_GROUPS,
        )
    found = table.categories(name)
    return by_label(found.codes, found.names)


def identifies(table: Table, name: str, chosen_id: str | None) -> bool:
    """Whether a column's values could point to a person or a case, and so stay out of reports that travel."""
    is_staff = not vocabulary.COLUMNS["staff"].isdisjoint(vocabulary.words(name)[-1:])
    is_staff = is_staff or _are_full_names(table.probe(name))
    return _is_personal(table, name, chosen_id) or (is_staff and not _is_of_a_thing(name))


def _is_personal(table: Table, name: str, chosen_id: str | None) -> bool:
    words, cells = vocabulary.words(name), table.probe(name)
    if vocabulary.has(name, "birth") or any("@" in cell for cell in cells[:20]):
        return True
    if _is_of_a_thing(name):  # product_id, store_name, horizon
        return False
    is_key = chosen_id is not None and name in table.find_key(chosen_id)
    is_glued = any(word.removesuffix(end) in _PEOPLE for word in words for end in _GLUED if word.endswith(end))
    return is_key or is_glued or vocabulary.has(name, "person_name") or vocabulary.names_a_person(name)


def _is_of_a_thing(name: str) -> bool:
    words = [word for word in vocabulary.words(name) if word not in (*_LABEL_WORDS, "id", "key", "code", "번호")]
    return bool(words) and words[-1] in _OF_THINGS


def _are_full_names(cells: Sequence[str]) -> bool:
    labels = set(cells)
    return 2 * sum(bool(_FULL_NAME.fullmatch(label)) for label in labels) > len(labels)


def names_things(table: Table, name: str) -> bool:
    """Whether its labels are surely not people's names. No list of words for people could be complete."""
    is_flag = all(cell.casefold() in _FLAGS for cell in table.probe(name))
    words = [word for word in vocabulary.words(name) if word not in _LABEL_WORDS]
    return is_flag or (bool(words) and words[-1] in _THINGS and not _are_full_names(table.probe(name)))


def segment_columns(predictions: Predictions) -> list[str]:
    """Columns worth offering as segments, those with a few labels first."""
    table, found = predictions.table, {}
    for name in predictions.other_columns[:200]:
        cells = table.probe(name)
        is_prediction = vocabulary.has(name, "predicted", "probability") or (
            vocabulary.has_role(name) and not vocabulary.stem(name)
        )
        if is_prediction or name == predictions.time_column or table.is_date(name) or len(set(cells)) < 2:
            continue
        if table.is_numeric(name) and not table.is_index(name):
            found[name] = 1
        elif len(set(cells)) <= max(len(cells) // 3, 2):
            found[name] = 2 if vocabulary.is_id(name) else 0
    return sorted(found, key=lambda name: found[name])


def amount_columns(predictions: Predictions) -> list[str]:
    numeric = filter(predictions.table.is_numeric, segment_columns(predictions))
    return [name for name in numeric if not vocabulary.names_a_person(name)]


def filter_choices(table: Table) -> list[str]:
    """A filter for each value of the columns that have only a few."""
    few = [
        name for name in list(table.columns)[:60] if len(set(table.probe(name))) <= 30 and table.spellings(name) <= 30
    ]
    few = [name for name in few if not vocabulary.has_role(name) or vocabulary.is_named(name, "model")]
    return [f"{name}={value}" for name in few for value in table.categories(name).names]


def searched_columns(predictions: Predictions) -> list[str]:
    """What is found unasked goes into reports, so it may not single out a case, or restate the outcome.

    A few people, such as the staff, are searched, and a report numbers them.
    """
    table = predictions.table
    return [
        name
        for name in segment_columns(predictions)
        if not (_is_personal(table, name, None) or _names_a_batch(name) or vocabulary.has(name, "outcome", "band"))
        and not _bands_the_score(predictions, name)
    ][:_MOST_SEARCHED]


def _bands_the_score(predictions: Predictions, name: str) -> bool:
    """As a risk grade does. Within a band, any model ranks badly, and flags all or nothing."""
    table, (model, sample) = predictions.table, next(iter(predictions.models.items()))

    def is_banded() -> bool:
        step = len(sample) // 2000 + 1
        scores = sample.fingerprint[0][::step]
        cells = table.columns[name].take(predictions.positions[::step][np.argsort(scores)]).to_pylist()
        sizes = np.array(list(Counter(cells).values()))
        changes, by_chance = sum(map(operator.ne, cells, cells[1:])), len(cells) - sizes @ sizes / len(cells)
        # With fewer, one may be a segment whose scores are all broken.
        return bool(_FEWEST_BANDS <= len(sizes) < len(np.unique(scores)) / 4 and changes < 0.05 * by_chance)

    is_possible = predictions.positive is not None and len(set(table.probe(name))) <= _MOST_NAMED
    return is_possible and table.once(("bands", name, model), is_banded)


def listing_columns(predictions: Predictions) -> list[str]:
    """The first few whose labels are few, and surely no people's."""
    table = predictions.table
    few = (name for name in searched_columns(predictions) if len(set(table.probe(name))) <= 20)
    return [name for name in few if names_things(table, name) and not _is_measure(table, name)][:3]


def _names_a_batch(name: str) -> bool:
    """ "patient" says who it is, and "patient_age" only something about them."""
    return vocabulary.has(name, "batch") and set(vocabulary.words(name)) <= _WHO


@dataclass(frozen=True)
class Clause:
    """A column has one label, or lies on one side of a cut."""

    column: str
    label: str | None = None
    cut: float = 0.0
    is_above: bool = False

    @property
    def own_column(self) -> str:
        """The column, if the clause picks out a single one of its groups."""
        return "" if self.label is None else self.column

    def rows(self, predictions: Predictions) -> Array:
        if self.label is not None:
            found = predictions.table.categories(self.column)
            return predictions.of_used(found.codes) == found.keys.index(self.label.casefold())
        try:
            values = predictions.of_used(predictions.table.numbers(self.column))
        except InputError:  # text further down than the rows that were searched
            return np.zeros(len(predictions.positions), dtype=bool)
        return values > self.cut if self.is_above else values <= self.cut


@dataclass(frozen=True)
class Feature:
    codes: Array
    clauses: list[Clause]
    matches: Array
    """For each clause, the codes that it holds for."""


def searchable(predictions: Predictions, rows: Array) -> list[Feature]:
    """The other columns on some of the used rows. Numbers with few values are tried as measures and as codes."""
    names, positions = searched_columns(predictions), predictions.positions[rows]
    mask = np.zeros(len(predictions.table), dtype=bool)
    mask[positions] = True
    table, order = predictions.table.take(mask, names), np.unique(positions, return_inverse=True)[1]
    found = []
    for name in names:
        if is_measure := _is_measure(table, name):
            values = table.numbers(name)[order]
            cuts = groups.round_cuts(values, Weights(len(order)), _CUT_SHARES)
            codes = np.where(np.isfinite(values), np.searchsorted(cuts, values), len(cuts) + 1)
            below = np.tri(len(cuts), len(cuts) + 2, dtype=bool)
            above = ~below & (np.arange(len(cuts) + 2) <= len(cuts))
            clauses = [Clause(name, cut=cut, is_above=side) for side in (False, True) for cut in cuts]
            found.append(Feature(codes, clauses, np.vstack([below, above])))
        if not (is_measure and len(set(table.probe(name))) > _MOST_NAMED) and 1 < table.spellings(name) <= _MOST_NAMED:
            labels = table.categories(name)
            matches = np.eye(len(labels.names) + 1, dtype=bool)[1:]
            found.append(Feature(labels.codes[order] + 1, [Clause(name, label) for label in labels.names], matches))
    return [feature for feature in found if feature.clauses]
