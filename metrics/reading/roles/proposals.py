"""Every way of reading a table as actual values and a prediction, scored on names and on values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..tables.table import Table
from ..vocabulary import has, stem, words
from . import class_columns, fits, names
from .fits import Fit
from .names import FAINT, HINTED, LIKELY, PLAIN, SURE
from .profiles import Profile

CONFIRMED = 2
"""What values that go together add, and so what a reading must win by."""
_MISMATCH, _OF_ANOTHER = 3, 4
_MOST_UNNAMED, _MOST_NAMED, _MOST_WITHOUT_NAMES = 60, 40, 16


@dataclass(frozen=True)
class Proposal:
    actual: str
    columns: tuple[str, ...]
    """One, or one for each class."""
    fit: Fit
    as_actual: int
    as_prediction: int
    pairing: int = 0
    is_of_another: bool = False
    """Its name makes it the prediction of another column."""

    @property
    def names_actual(self) -> bool:
        return self.as_actual >= HINTED or (self.pairing >= HINTED and self.as_prediction >= LIKELY)

    @property
    def names_prediction(self) -> bool:
        return self.as_prediction >= LIKELY and not self.is_of_another

    @property
    def points(self) -> int:
        named = self.as_actual + self.as_prediction + self.pairing - _OF_ANOTHER * self.is_of_another
        is_confirmed = self.fit.goes_with and (self.fit.is_alike or self.as_prediction > 0)
        # Under a plain name, values of the wrong type are a fault to report. "forecast_type" is just something else.
        mismatch = (_MISMATCH + CONFIRMED * bool(stem(self.columns[0]))) * (self.fit.form == "mismatch")
        return named + CONFIRMED * is_confirmed - mismatch


class Proposals:
    """`actuals` and `predictions` are the user's choices, and `second_file` the columns of a file of actual values."""

    def __init__(self, table: Table, actuals: list[str], predictions: list[str], second_file: list[str] | None) -> None:
        self.excerpt, self._chosen_actuals, self._chosen, self._second = (
            table.excerpt(),
            actuals,
            predictions,
            second_file,
        )
        self.table = table
        self.profiles = {name: Profile(self.excerpt, name) for name in table.columns}
        self._habits = names.by_habit(self.profiles) - set(actuals)
        self._fits: dict[tuple[str, str], Fit] = {}
        order = list(table.columns)
        near_an_end = {*order[:_MOST_UNNAMED], *order[-_MOST_UNNAMED:]}
        tried = (n for n in order if n in near_an_end or names.as_actual(n) or names.as_prediction(n))
        self.columns = [n for n in tried if n in (*actuals, *predictions) or not names.is_never_a_role(table, n)]
        self.columns += [name for name in (*actuals, *predictions) if name not in self.columns]

    @cached_property
    def cuts(self) -> dict[str, str]:
        """Each column of labels that one threshold gives, with the column of scores."""
        scores = [n for n in self.columns if names.as_prediction(n) >= LIKELY and self.profiles[n].has_fractions]
        scores += [n for n in self.columns if self.profiles[n].holds_chances and not names.is_aside(n)]
        flags = [n for n in self.columns if self.profiles[n].has_two_values and self._as_actual(n) < HINTED]
        pairs = ((label, score) for label in flags[-_MOST_WITHOUT_NAMES:] for score in scores[:_MOST_WITHOUT_NAMES])
        return dict(reversed([pair for pair in pairs if fits.is_cut_from(*map(self.profiles.__getitem__, pair))]))

    @cached_property
    def actuals(self) -> list[str]:
        if self._chosen_actuals:
            return self._chosen_actuals
        taken = {*self._chosen, *self._habits}
        return [
            n for n in self.columns if n in (self._second or [n]) and n not in taken and not names.says_predicted(n)
        ]

    @cached_property
    def predictions(self) -> list[str]:
        def could_be(name: str) -> bool:
            is_the_truth = names.as_actual(name) >= SURE and not names.says_predicted(name)
            return name not in (*self._chosen_actuals, *(self._second or ())) and not is_the_truth

        return self._chosen or list(filter(could_be, self.columns))

    def _as_actual(self, name: str) -> int:
        if name in self._chosen_actuals:
            return PLAIN
        if self._second and self.actuals == [name]:
            return SURE
        points = names.as_actual(name)
        return 0 if points == HINTED and len(self.profiles[name].keys) not in range(1, 5) else points

    def _as_prediction(self, name: str, fit: Fit, pairing: int) -> int:
        if name in self._chosen:
            return PLAIN
        if name in self._habits or (
            pairing == LIKELY and names.says_predicted(name)
        ):  # "predicted_max_temp" is no bound
            return SURE
        points = names.as_prediction(name)
        is_borne_out = fit.is_alike and (fit.form == "scores" or names.names_a_model(name) or pairing == LIKELY)
        return LIKELY if points == FAINT and is_borne_out else points

    def fit(self, actual: str, prediction: str) -> Fit:
        if (actual, prediction) not in self._fits:
            self._fits[actual, prediction] = fits.of(self.profiles[actual], self.profiles[prediction])
        return self._fits[actual, prediction]

    @cached_property
    def _by_stem(self) -> dict[tuple[str, ...], list[str]]:
        found: dict[tuple[str, ...], list[str]] = {}
        for name in self.columns:
            if stem(name) and not (names.says_predicted(name) or names.as_prediction(name)):
                found.setdefault(stem(name), []).append(name)
        return found

    def is_of_another(self, actual: str, name: str) -> bool:
        if name in self._chosen or names.pairing(actual, name) == LIKELY:
            return False
        owners = (n for n in self._by_stem.get(stem(name), ()) if n not in (actual, name) and names.pairing(n, name))
        return any(
            self.fit(owner, name).is_alike and not self.profiles[owner].restates(self.profiles[actual])
            for owner in owners
        )

    def is_about_a_prediction(self, name: str) -> bool:
        is_bound = names.is_aside(name) or names.is_quantile(name)
        is_score = names.as_prediction(name) >= LIKELY or (
            names.as_prediction(name) and self.profiles[name].holds_chances
        )
        return bool(is_bound or is_score or name in (*self._habits, *self.cuts) or names.names_a_model(name))

    def may_be_label(self, actual: str, name: str) -> bool:
        is_named = name in self._habits or names.as_prediction(name) == SURE
        return (
            is_named
            and name != actual
            and self.fit(actual, name).form == "labels"
            and not self.is_of_another(actual, name)
        )

    def is_label_of(self, actual: str, name: str) -> bool:
        return name != actual and set(self.profiles[name].keys) == set(self.profiles[actual].keys)

    def _single(self, actual: str, name: str) -> Proposal:
        fit, pairing, own = self.fit(actual, name), names.pairing(actual, name), self.profiles[actual]
        as_prediction = self._as_prediction(name, fit, pairing)
        names_a_class = own.has_words and stem(name) in map(words, own.keys[:_MOST_NAMED])
        if as_prediction >= LIKELY and (names_a_class or (own.has_words and fit.form == "labels" and fit.is_alike)):
            pairing = max(pairing, HINTED)
        points = self._as_actual(actual), as_prediction, pairing
        return Proposal(actual, (name,), fit, *points, self.is_of_another(actual, name))

    def _by_class(self, actual: str) -> Iterator[Proposal]:
        own = self.profiles[actual]
        if len(own.keys) < 2 or own.has_fractions or (2 * len(own.keys) > len(self.excerpt) > 2 * len(self.profiles)):
            return
        free = [name for name in self._chosen or self.profiles if not self.is_of_another(actual, name)]
        for found in class_columns.find(self.excerpt, free, own.labels.names, actual):
            scores = [self.profiles[name].numbers for name in found.columns.values()]
            if len(scores) > 1 or own.has_words:
                places = {name: place for place, name in enumerate(own.labels.names)}
                best = np.nan_to_num(np.array(scores, dtype=float), nan=-np.inf).argmax(axis=0)
                predicted = np.array([places.get(name, len(places)) for name in found.columns])[best]
                fit = fits.of_codes(own.labels.codes, predicted) if len(scores) > 2 else self._of_two(actual, found)
                pairing = HINTED if own.has_words and not found.by_position else 0
                yield Proposal(actual, tuple(found.columns.values()), fit, self._as_actual(actual), SURE, pairing)

    def _of_two(self, actual: str, found: class_columns.ClassColumns) -> Fit:
        return max((self.fit(actual, name) for name in found.columns.values()), key=lambda fit: fit.skill)

    @cached_property
    def ranked(self) -> list[Proposal]:
        """The likeliest first. In a wide table, one side at least must have a name to go by."""
        is_narrow = len(self.columns) <= _MOST_WITHOUT_NAMES
        named = [n for n in self.predictions if n in (*self._chosen, *self._habits) or names.as_prediction(n)]
        found = [family for actual in self.actuals for family in self._by_class(actual)]
        members = {
            name for family in found if len(family.columns) > 2 and family.fit.goes_with for name in family.columns
        }
        for place, actual in enumerate(sorted(self.actuals, key=lambda name: -self._as_actual(name))):
            is_named = self._as_actual(actual) > 0 and place < _MOST_NAMED
            paired = [name for name in named if stem(name) and stem(name) == stem(actual)]
            tried = self.predictions if is_narrow or (is_named and place < 3) else [*named[:8], *paired]
            found += [self._single(actual, n) for n in dict.fromkeys(tried) if n != actual and n not in members]
        return sorted(filter(self._is_possible, found), key=lambda proposal: -proposal.points)

    def _is_possible(self, proposal: Proposal) -> bool:
        """A side that no name vouches for needs the right type, and must not be a by-product of the other."""
        actual, name, fit = proposal.actual, proposal.columns[0], proposal.fit
        if not proposal.names_actual:
            is_an_input = has(actual, "outcome", "band", "earlier", "trait") and not proposal.as_actual
            if is_an_input or self.is_about_a_prediction(actual) or not (fit.is_alike or fit.form == "scores"):
                return False
        if proposal.as_prediction < LIKELY:
            if name in self.cuts or has(name, "outcome", "band") or not (fit.is_alike or fit.form == "scores"):
                return False
            return not self.profiles[name].restates(self.profiles[actual])
        return True
