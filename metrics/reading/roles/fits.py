"""What the values say of one column as a prediction of another."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...stats.estimate import Array
from ...tasks.binary.sample import BinarySample
from .profiles import MOST_CODES, Profile

Form = Literal["labels", "scores", "amounts", "mismatch"]
_CLEAR_Z = 2.3
_FEWEST_FOR_A_CUT = 12


@dataclass(frozen=True)
class Fit:
    form: Form
    is_alike: bool = False
    """It has the type and scale that a prediction would, however good or bad."""
    skill: float = 0.0
    """0 is chance and 1 perfect: Cohen's kappa, Gini's coefficient or a correlation."""
    noise: float = math.inf
    """The standard error of the skill, if there were none."""
    is_close: bool = True
    """For amounts: no further off than their mean would be."""

    @property
    def goes_with(self) -> bool:
        """All that the values can add to a reading. Being better adds no more, so that no column wins by flattery."""
        return self.is_close and self.skill >= max(0.2, _CLEAR_Z * self.noise)

    @property
    def is_good(self) -> bool:
        return self.is_alike and self.is_close and self.skill >= max(0.5, 3 * self.noise)

    @property
    def is_chance(self) -> bool:
        """Or worse. A few rows show neither that nor the opposite."""
        return self.skill < 2 * self.noise and self.skill + _CLEAR_Z * self.noise < 0.7


def of(actual: Profile, predicted: Profile) -> Fit:
    shared = set(actual.keys) & set(predicted.keys)
    if predicted.numbers is None or (not predicted.has_fractions and shared and len(predicted.keys) <= 2):
        return _of_labels(actual, predicted) if shared else Fit("mismatch")
    if actual.has_two_values:
        return _of_scores(actual, predicted.numbers, is_alike=predicted.holds_chances)
    if actual.numbers is None:
        return _of_labels(actual, predicted) if shared else Fit("mismatch")
    fits = [_of_amounts(actual.numbers, predicted.numbers)]
    if shared and not (actual.has_fractions or predicted.has_fractions):
        fits.append(_of_labels(actual, predicted))
    return max(fits, key=lambda fit: (fit.goes_with, fit.is_alike))


def _of_labels(actual: Profile, predicted: Profile) -> Fit:
    own, theirs = set(actual.keys), set(predicted.keys)
    keys = sorted(own | theirs)
    is_alike = 2 * len(own & theirs) > len(theirs) and (len(own) <= 2 * len(theirs) or len(own) > MOST_CODES)
    is_alike &= len(own) > 1 and (len(own) == 2 or len(theirs) > 2 or predicted.has_words)
    return of_codes(actual.codes_in(keys), predicted.codes_in(keys), is_alike=is_alike)


def of_codes(actual: Array, predicted: Array, *, is_alike: bool = True) -> Fit:
    known = (actual >= 0) & (predicted >= 0)
    if not (rows := int(known.sum())):
        return Fit("labels", is_alike)
    size = int(max(actual.max(), predicted.max())) + 1
    first, second = (np.bincount(codes[known], minlength=size) / rows for codes in (actual, predicted))
    luck = float(first @ second)
    if (variance := luck + luck**2 - float(first * second @ (first + second))) < 1e-12:
        return Fit("labels", is_alike)
    kappa = (float(np.mean(actual[known] == predicted[known])) - luck) / (1 - luck)
    return Fit("labels", is_alike, kappa, math.sqrt(variance / rows) / (1 - luck))


def _of_scores(actual: Profile, scores: Array, *, is_alike: bool) -> Fit:
    keys = sorted(set(actual.keys))
    codes = actual.codes_in(keys)
    sample = BinarySample(codes == 1, scores).take((codes >= 0) & np.isfinite(scores))
    if not sample.has_both_classes:
        return Fit("scores", is_alike)
    gini, positives = 2 * float(sample.ranking.area.value) - 1, len(sample.positives)
    noise = math.sqrt((len(sample) + 1) / (3 * positives * (len(sample) - positives)))
    return Fit("scores", is_alike, gini if keys == ["0", "1"] else abs(gini), noise)


def _of_amounts(actual: Array, predicted: Array) -> Fit:
    known = np.isfinite(actual) & np.isfinite(predicted)
    y, p = actual[known], predicted[known]
    if len(y) < 2 or np.ptp(y) == 0 or np.ptp(p) == 0:
        return Fit("amounts")
    spread = float(y.std())
    error, plain_error = float(np.abs(y - p).mean()), float(np.abs(y - y.mean()).mean())
    are_codes = not (p % 1).any() and len(np.unique(p)) < 5 and bool((y % 1).any())
    is_alike = bool(abs(y.mean() - p.mean()) <= spread and 0.2 <= p.std() / spread <= 3) and not are_codes
    # Ranks, since one wild value would hide the rest. Being this close is no luck, however few the rows.
    ranks = np.array([_ranks(values) for values in (y, p)])
    noise = min(1 / math.sqrt(len(y) - 1), 0.2 if error < 0.5 * plain_error else 1)
    return Fit("amounts", is_alike, float(np.corrcoef(ranks)[0, 1]), noise, is_alike and error <= 1.1 * plain_error)


def _ranks(values: Array) -> Array:
    """How many values lie below each."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - sizes)[places]


def is_cut_from(label: Profile, score: Profile) -> bool:
    """Whether one threshold on the scores gives the labels, which no outcome and hardly any feature would allow."""
    if score.numbers is None or len(set(label.keys)) != 2:
        return False
    codes = label.codes_in(sorted(set(label.keys)))
    low, high = (score.numbers[(codes == code) & np.isfinite(score.numbers)] for code in (0, 1))
    if min(len(low), len(high)) < 2 or len(np.unique(np.append(low, high))) < _FEWEST_FOR_A_CUT:
        return False
    return bool(low.max() <= high.min() or (label.has_words and high.max() <= low.min()))


def is_own_label(label: Profile, score: Profile) -> bool:
    """The model's label comes with its confidence, or is cut where scores are dense, as no perfect model's are."""
    if score.numbers is None or not score.holds_chances or len(known := score.numbers[np.isfinite(score.numbers)]) < 30:
        return False
    if known.min() >= 0.5:
        return of(label, score).is_chance or label.has_words
    return is_cut_from(label, score) and int(np.sum(np.abs(known - 0.5) < 0.15)) >= max(5, 0.03 * len(known))


def is_calibrated(actual: Profile, chances: Profile) -> bool:
    """Roughly, for one class or the other: the chances are nearer to it than its share is."""
    assert chances.numbers is not None
    codes = actual.codes_in(sorted(set(actual.keys)))
    known = (codes >= 0) & np.isfinite(chances.numbers)
    return any(np.square(y - chances.numbers[known]).mean() < 1.15 * y.var() for y in (codes[known], 1 - codes[known]))
