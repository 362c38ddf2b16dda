"""Files in which a row has any number of labels: as sets in one cell, or as a column for each label."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError, ask
from ...language import Message, listed
from ...settings import Reading
from ...stats import grids
from ...stats.estimate import Array
from ...tasks.binary.sample import BinarySample
from ...tasks.binary.task import BINARY
from ...tasks.multilabel.sample import MultilabelSample
from ...tasks.multilabel.task import MULTILABEL
from ..tables import label_sets, labels
from ..tables.table import Table
from ..vocabulary import has, stem, words
from . import fits, names
from .drafts import Draft
from .profiles import Profile

Side = str | dict[str, str]
"""A column of sets, or the column of each label."""
_MOST_TRIED = 60


@dataclass(frozen=True)
class Layout:
    actual: Side
    models: dict[str, Side]
    given: dict[str, Side]
    """For a model with scores: its own predicted labels."""

    @property
    def actual_columns(self) -> list[str]:
        return _columns(self.actual)

    @property
    def predicted_columns(self) -> list[str]:
        return [name for side in self.models.values() for name in _columns(side)]


def _columns(side: Side) -> list[str]:
    return [side] if isinstance(side, str) else list(side.values())


def find(table: Table, reading: Reading, second_file: list[str] | None) -> Layout | None:
    """None unless the values show it, or the user has said so."""
    if reading.task not in (None, "multilabel") and not (reading.task == "binary" and reading.positive):
        return None
    chosen = [table.find(name, "actual", many=True) for name in reading.actual if table.has(name)]
    is_asked = reading.task == "multilabel"
    actual = _sets_of_actuals(table, chosen, second_file) or _flags_of_actuals(table, chosen, second_file, is_asked)
    if actual is None and is_asked:
        actual = next(iter(chosen or [n for n in table.columns if names.as_actual(n) >= names.LIKELY]), None)
        if actual is None:
            raise ask("which_actual", "Which column holds the actual labels?", "actual", table.columns, many=True)
    if actual is None:
        return None
    if not (models := _models(table, reading, actual)):
        if not (is_asked or isinstance(actual, str)):
            return None
        others = [name for name in table.columns if name not in _columns(actual)]
        raise ask("which_predicted", "Which column holds the predicted labels?", "predicted", others, many=True)
    scored = [name for name, side in models.items() if _has_scores(table, side) and not stem(name)]
    plain = [name for name in models if not _has_scores(table, models[name]) and not stem(name)]
    given = (
        {scored[0]: models.pop(plain[0])}
        if scored and plain and words(plain[0]) != words(reading.baseline or "")
        else {}
    )
    return Layout(actual, models, given)


def _sets_of_actuals(table: Table, chosen: list[str], second_file: list[str] | None) -> str | None:
    if chosen:
        return chosen[0] if len(chosen) == 1 and label_sets.are_in(table, chosen[0]) else None
    columns = [name for name in list(table.columns)[:_MOST_TRIED] if not names.says_predicted(name)]
    predicted = [name for name in table.columns if names.says_predicted(name)]
    best = max(map(names.as_actual, columns), default=0)
    likely = [
        name
        for name in columns
        if (best >= names.LIKELY and names.as_actual(name) == best)
        or (
            best < names.LIKELY
            and (name in (second_file or ()) or any(_could_predict(table, name, p) for p in predicted))
        )
    ]
    found = [name for name in likely if label_sets.are_in(table, name)]
    return found[0] if len(found) == 1 else None


def _could_predict(table: Table, actual: str, name: str) -> bool:
    """Whether it is a column of the same labels."""
    if table.has_decimals(name) and not label_sets.are_in(table, name):
        return False
    try:
        own, theirs = ({n.casefold() for n in _sets(table.excerpt(), c, actual).names} for c in (actual, name))
    except InputError:
        return False
    return 2 * len(own & theirs) >= len(theirs) and bool(own & theirs or not theirs)


def _sets(table: Table, name: str, actual: Side) -> label_sets.Sets:
    """Split as the actual labels are, unless it plainly has a way of its own."""
    shared = label_sets.separator_of(table, actual) if isinstance(actual, str) else ""
    has_own = not shared or label_sets.are_in(table, name)
    return label_sets.read(table, name, label_sets.separator_of(table, name) if has_own else shared)


def _holds_flags(table: Table, name: str) -> bool:
    return len(set(table.probe(name))) <= 6 and set(Profile(table.excerpt(), name).keys) in ({"0"}, {"1"}, {"0", "1"})


def _flags_of_actuals(table: Table, chosen: list[str], second_file: list[str] | None, is_asked: bool) -> Side | None:
    """Two or more columns of yes and no, each with a prediction that shares its name."""
    predicted = {stem(name) for name in table.columns if names.as_prediction(name)} - {()}
    found = chosen
    if not chosen or (is_asked and len(chosen) == 1):
        found = [n for n in table.columns if stem(n) in predicted and not names.as_prediction(n)]
        has_plain = any(names.as_actual(name) >= names.LIKELY and not stem(name) for name in table.columns)
        found = [] if has_plain and not is_asked else [name for name in found if name in (second_file or found)]
        found = [name for name in found if _holds_flags(table, name)]
        if len(found) > 1 and not (is_asked or _are_labels(table, found)):
            return None
        # A label without predictions must not drop out of the verdict.
        is_truth = (
            n for n in table.columns if names.as_actual(n) >= names.SURE and stem(n) and not names.as_prediction(n)
        )
        found += [name for name in is_truth if len(found) > 1 and name not in found and _holds_flags(table, name)]
    if len(found) < 2 or len(set(map(stem, found))) < len(found) or not all(_holds_flags(table, n) for n in found):
        return None
    return dict(zip(_label_names(found), found, strict=True))


def _are_labels(table: Table, columns: list[str]) -> bool:
    """Not copies of one outcome, nor features such as "credit" beside an unrelated "credit_score"."""
    excerpt = table.excerpt()
    own = [Profile(excerpt, name) for name in columns]
    if all(own[0].codes_in(["0", "1"]).tolist() == other.codes_in(["0", "1"]).tolist() for other in own[1:]):
        return False

    def is_predicted(flags: Profile) -> bool:
        others = (n for n in table.columns if stem(n) == stem(flags.name) and names.as_prediction(n))
        is_named = names.as_actual(flags.name) >= names.SURE
        return any(is_named or names.says_predicted(n) or fits.of(flags, Profile(excerpt, n)).goes_with for n in others)

    return 2 * sum(map(is_predicted, own)) > len(own)


def _label_names(columns: list[str]) -> list[str]:
    """Without the words that they all begin or end with."""
    parts = [re.split(r"([\W_]+)", name) for name in columns]
    for end in (0, -1):
        while min(map(len, parts)) > 1 and len({each[end] for each in parts}) == 1:
            parts = [each[1:] if end == 0 else each[:-1] for each in parts]
    found = ["".join(each) for each in parts]
    return found if all(found) else columns


def _models(table: Table, reading: Reading, actual: Side) -> dict[str, Side]:
    """The lead first, and the baseline last."""
    free = [name for name in table.columns if name not in _columns(actual)]
    if isinstance(actual, dict):
        keys = {label: stem(column) for label, column in actual.items()}
    else:
        keys = {label: words(label) for label in _sets(table, actual, actual).names}
    chosen = {n for name in reading.predicted for n in free if words(name) in (words(n), words(n.partition("[")[0]))}
    today, found = words(reading.baseline or ""), dict[str, Side]()
    for title, side in _families(table, free, keys).items():
        is_meant = not chosen.isdisjoint(side.values()) if chosen else not title or names.as_prediction(title)
        if is_meant or (today and words(title) == today):
            found[title or "scores"] = side
    for name in free[:_MOST_TRIED] if isinstance(actual, str) else ():
        is_named = names.says_predicted(name) or names.as_prediction(name) or label_sets.are_in(table, name)
        is_meant = name in chosen if chosen else is_named and _could_predict(table, str(actual), name)
        is_meant = is_meant and (not table.has_decimals(name) or label_sets.are_in(table, name))
        if (is_meant or words(name) == today) and not any(name in _columns(side) for side in found.values()):
            found[name] = name
    for name in (name for name in reading.predicted if not table.has(name)):
        table.find(name, "predicted", many=True)  # asks
    order = sorted(
        found, key=lambda n: (words(n) == today, has(n, "today"), not _has_scores(table, found[n]), bool(stem(n)))
    )
    return {name: found[name] for name in order}


def _families(table: Table, free: list[str], keys: dict[str, tuple[str, ...]]) -> dict[str, dict[str, str]]:
    """Columns whose names differ only in the label, by what they share. Each has one for most labels."""
    by_key, found = {key: label for label, key in keys.items()}, defaultdict[str, dict[str, str]](dict)
    for name in free:
        for parts in dict.fromkeys((words(name), stem(name))):
            spans = ((a, a + size) for size in range(len(parts), 0, -1) for a in range(len(parts) - size + 1))
            if span := next((span for span in spans if parts[span[0] : span[1]] in by_key), None):
                label = by_key[parts[span[0] : span[1]]]
                rest = (Counter(words(name)) - (Counter(words(label)) | Counter(keys[label]))).elements()
                if table.is_numeric(name) or _holds_flags(table, name):
                    found[" ".join(rest)].setdefault(label, name)
                break
    return {title: side for title, side in found.items() if len(side) > max(len(keys) / 2, 1)}


def _has_scores(table: Table, side: Side) -> bool:
    return isinstance(side, dict) and not all(_holds_flags(table, name) for name in side.values())


def draft(table: Table, layout: Layout, reading: Reading) -> Draft:
    sides = [layout.actual, *layout.models.values(), *layout.given.values()]
    sets = {side: _sets(table, side, layout.actual) for side in sides if isinstance(side, str)}
    own = (
        list(layout.actual) if isinstance(layout.actual, dict) else sorted(sets[layout.actual].names, key=labels.order)
    )

    known = {name.casefold() for name in own}
    given_only = {n.casefold(): n for each in sets.values() for n in each.names if n.casefold() not in known}
    every = (*own, *sorted(given_only.values()))

    def values(side: Side) -> tuple[Array, Array]:
        """A column for each label, and the rows with a gap."""
        if isinstance(side, str):
            return sets[side].as_flags(every), sets[side].is_gap
        has_scores = _has_scores(table, side)
        read = {label: table.numbers(name) if has_scores else _flags(table, name) for label, name in side.items()}
        if not has_scores:
            read = dict(zip(side, table.with_blanks_as_no(side.values(), np.array(list(read.values()))), strict=True))
        never = np.full(len(table), np.nanmin(list(read.values()), initial=0))
        numbers = np.array([read.get(label, never) for label in every]).T
        return numbers if has_scores else numbers == 1, np.isnan(numbers).any(axis=1)

    if not own:
        raise InputError("empty_column", 'No row of "{name}" has a label. Choose another column.', name=layout.actual)
    truth, is_unknown = values(layout.actual)
    found = Draft(MULTILABEL, np.where(is_unknown[:, None], np.float16("nan"), truth), labels=tuple(own))
    if isinstance(layout.actual, str):
        found.notes.append(
            Message('"{name}" holds any number of labels a row. A blank cell means none.', name=layout.actual)
        )
    for name, side in layout.models.items():
        scores, is_gap = values(side)
        sample = MultilabelSample.of(truth, scores, every)
        if isinstance(side, dict) and (lacking := [label for label in own if label not in side]):
            found.notes.append(
                Message("{names} has no column of predictions, and counts as never given.", names=listed(lacking))
            )
        if sample.has_scores:  # below the slider's lowest stop
            sample.scores[:, [label not in side for label in every]] = 2 * sample.span[0] - sample.span[1]
        if name in layout.given:
            sample = _started(sample, *values(layout.given[name]), found)
        found.models[name], found.columns[name] = sample, _columns(side) + _columns(layout.given.get(name, {}))
        found.gaps[name] = {", ".join(_columns(side)[:2]) + " …" * (len(_columns(side)) > 2): is_gap}
    return _one_label(found, reading.positive) if reading.positive and reading.task != "multilabel" else found


def _flags(table: Table, name: str) -> Array:
    """1, 0, or NaN for a gap."""
    found = table.classes(name)
    meanings = [labels.convention(label) for label in found.names]
    if None in meanings:
        row = int(np.argmax(found.codes == meanings.index(None)))
        raise InputError(
            "not_a_flag", "{cell} is neither yes nor no. Correct it, or leave it blank.", cell=table.cell(name, row)
        )
    return np.array([*meanings, np.nan], dtype=np.float32)[found.codes]


def _started(sample: MultilabelSample, flags: Array, is_gap: Array, found: Draft) -> MultilabelSample:
    """The slider starts where the file's own labels were cut, if one cut gives them all."""
    width = min(flags.shape[1], len(found.labels))
    scores, flags = sample.scores[~is_gap, :width], flags[~is_gap, :width]
    low, high = np.nanmax(scores, where=~flags, initial=-np.inf), np.nanmin(scores, where=flags, initial=np.inf)
    if low <= sample.starting_threshold <= high:
        return sample
    if low > high or not np.isfinite(high):
        found.notes.append(Message("No one threshold gives the file's predicted labels. Results follow the threshold."))
        return sample
    own = grids.roundest_between(float(low), float(high))
    found.notes.append(Message("The threshold starts at {threshold:g}, where the labels were cut.", threshold=own))
    return replace(sample, starting_threshold=own)


def _one_label(found: Draft, wanted: str) -> Draft:
    keys: Sequence[str] = [labels.key(name) for name in found.labels]
    if labels.key(wanted) not in keys:
        raise ask("no_such_class", 'There is no label "{name}".', "positive", found.labels, name=wanted)
    place, models = keys.index(labels.key(wanted)), {}
    for name, sample in found.models.items():
        assert isinstance(sample, MultilabelSample)
        start = None if sample.starting_threshold == 0.5 else sample.starting_threshold
        actual, scores = np.ascontiguousarray(sample.actual[:, place]), sample.scores[:, place].astype(float)
        models[name] = BinarySample(actual, scores, sample.has_scores, own_threshold=start)
    name = found.labels[place]
    return replace(
        found,
        task=BINARY,
        actual=found.actual[:, place].astype(float),
        models=dict(models),
        positive=name,
        negative=Message("not {name}", name=name),
        is_one_against_rest=True,
    )
