"""How each metric of numeric predictions is computed, and what each row contributes to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...language import N_, Plural
from ...stats import intervals, moments
from ...stats.contribution import Contribution
from ...stats.estimate import Array, Estimate, undefined
from ...stats.intervals import Z95, Level
from ...stats.moments import Moments
from ...stats.stepwise import Stepwise
from ..metric import NOT_NEGATIVE, Measure
from .sample import Costs, RegressionSample, Tolerance

_MOST_LEFT_OUT = 0.2
_SURE_OF_VOLUME = 100_000


@dataclass(frozen=True)
class _Mean:
    """A metric that is the mean of a per-row loss."""

    loss: Callable[[RegressionSample], Array]
    tail: moments.Tail | None = moments.sizes
    divides_by_actual: bool = False
    """So rows whose actual value is 0 are left out."""

    def _rows(self, sample: RegressionSample) -> Array | None:
        return sample.actual != 0 if self.divides_by_actual and not sample.actual.all() else None

    def summary(self, sample: RegressionSample) -> Moments:
        if (rows := self._rows(sample)) is None:
            return Moments.of(self.loss(sample), sample.weights, tail=self.tail)
        return Moments.of(self.loss(sample)[rows], sample.weights.take(rows), tail=self.tail)

    def estimate(self, sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
        summary = sample.once(self.summary)
        if not summary.count:
            return undefined(N_("Every actual value is 0."))
        if not math.isfinite(summary.mean):
            return undefined(N_("The errors are too large to compute with."))
        estimate = intervals.mean(summary, level)
        if self.divides_by_actual and (zeros := sample.once(_zeros)):
            note = Plural(
                "Leaves out {n:,} row whose actual value is 0.", "Leaves out {n:,} rows whose actual value is 0.", zeros
            )
            return replace(estimate, note=note, with_left_out=sample.once(self._with_zeros))
        return estimate

    def _with_zeros(self, sample: RegressionSample) -> float:
        """A prediction for an actual 0 counts as 100% off. With many, the other rows say nothing of the whole."""
        zeros = sample.actual == 0
        off = sample.weights.mean(zeros & (sample.predicted != 0))
        value = sample.once(self.summary).mean
        return math.inf if off > _MOST_LEFT_OUT else value + off * (math.copysign(max(abs(value), 1), value) - value)

    def contribution(self, sample: RegressionSample, tolerance: Tolerance) -> Contribution:
        rows, losses = self._rows(sample), self.loss(sample)
        return Contribution(losses if rows is None else np.where(rows, losses, 0), rows)

    @property
    def measure(self) -> Measure:
        return Measure(self.estimate, self.contribution)


def _zeros(sample: RegressionSample) -> int:
    return sample.weights.take(sample.actual == 0).cases


def _squared_errors(sample: RegressionSample) -> Array:
    errors = sample.errors
    return np.square(errors, out=errors)


def _percentage_errors(sample: RegressionSample) -> Array:
    """(y − p)/y."""
    shortfalls = sample.actual - sample.predicted
    with np.errstate(all="ignore"):
        return np.divide(shortfalls, sample.actual, out=shortfalls)


def _absolute_percentage_errors(sample: RegressionSample) -> Array:
    shares = _percentage_errors(sample)
    return np.abs(shares, out=shares)


def _symmetric_percentage_errors(sample: RegressionSample) -> Array:
    scale = np.abs(sample.actual)
    scale += np.abs(sample.predicted)
    return np.divide(sample.sizes, scale, out=scale, where=scale > 0)


_SQUARED = _Mean(_squared_errors, moments.squares)
MSE = _SQUARED.measure
MAE = _Mean(lambda sample: sample.sizes).measure
MEAN_ERROR = _Mean(lambda sample: sample.errors).measure
MAPE = _Mean(_absolute_percentage_errors, divides_by_actual=True).measure
MPE = _Mean(_percentage_errors, divides_by_actual=True).measure
SMAPE = _Mean(_symmetric_percentage_errors, tail=None).measure


def _of_volume(loss: Callable[[RegressionSample], Array]) -> Measure:
    """A sum of errors as a share of the sum of the actual values, which is unsure too."""

    def by_row(sample: RegressionSample) -> Array:
        losses, sizes = loss(sample), np.abs(sample.actual)
        volume = sample.weights.mean(sizes)
        value = sample.weights.mean(losses) / volume
        sizes *= value
        losses -= sizes
        return np.add(losses / volume, value, out=losses)

    mean = _Mean(by_row)

    def estimate(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
        if sample.share_of_zeros == 1:
            return undefined(N_("Every actual value is 0."))
        found = mean.estimate(sample, tolerance, level)
        if (nonzero := sample.weights.evidence * (1 - sample.share_of_zeros)) < _SURE_OF_VOLUME * level.inflation:
            found = intervals.fieller(found, by_row(sample), np.abs(sample.actual), sample.weights, level)
        return replace(found, solid=found.solid & level.suffices(nonzero))

    return Measure(estimate, mean.contribution)


WAPE, VOLUME_BIAS = _of_volume(lambda sample: sample.sizes), _of_volume(lambda sample: sample.errors)


def _ends(sample: RegressionSample) -> tuple[Array, Array]:
    assert sample.lower is not None and sample.upper is not None
    return sample.lower, sample.upper


def _is_covered(sample: RegressionSample) -> Array:
    lower, upper = _ends(sample)
    return (lower <= sample.actual) & (sample.actual <= upper)


def _coverage(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    is_inside, unseen = sample.once(_is_covered), sample.weights.total.typical
    hits, misses = (sample.weights.tally(rows).expecting(unseen) for rows in (is_inside, ~is_inside))
    return intervals.share(hits, misses, level)


def _pinball(sample: RegressionSample) -> Array:
    assert sample.quantiles is not None
    shortfalls = (sample.actual - end for end in _ends(sample))
    low, high = (np.maximum(q * gap, (q - 1) * gap) for q, gap in zip(sample.quantiles, shortfalls, strict=True))
    return (low + high) / 2


COVERAGE = Measure(_coverage, lambda sample, tolerance: Contribution(sample.once(_is_covered) * 1.0, are_hits=True))
INTERVAL_WIDTH = _Mean(lambda sample: _ends(sample)[1] - _ends(sample)[0]).measure
PINBALL = _Mean(_pinball).measure


def mean_square(sample: RegressionSample) -> float:
    return sample.once(_SQUARED.summary).mean


def _rmse_by_row(sample: RegressionSample, tolerance: Tolerance) -> Contribution:
    return Contribution(_squared_errors(sample) / (2 * math.sqrt(mean_square(sample)) or 1))


RMSE = Measure(
    lambda sample, tolerance, level: MSE.estimate(sample, tolerance, level).clipped(*NOT_NEGATIVE).mapped(np.sqrt),
    _rmse_by_row,
)


def _within(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    (inside, too_high, too_low), unseen = sample.tallies(tolerance), sample.weights.total.typical
    return intervals.share(inside.expecting(unseen), (too_high + too_low).expecting(unseen), level)


def _within_by_step(sample: RegressionSample, tolerance: Tolerance) -> Stepwise:
    held = np.asarray(sample.tallies(tolerance)[0].mass) / sample.weights.mass
    return Stepwise(np.array([[0.0, 1.0]] * 2) - held[:, None, None])


WITHIN_TOLERANCE = Measure(
    _within, lambda sample, tolerance: Contribution(sample.rows_within(tolerance) * 1.0, are_hits=True), _within_by_step
)


def _unexplained(sample: RegressionSample) -> float:
    """1 − R²."""
    return float(np.divide(mean_square(sample), mean_square(sample.mean_model)))


def _pulls_on_unexplained(sample: RegressionSample) -> Array:
    """Each row's pull on the logarithm of 1 − R²."""
    model, baseline = _squared_errors(sample), _squared_errors(sample.mean_model)
    model /= mean_square(sample) or 1
    baseline /= mean_square(sample.mean_model)
    return np.subtract(model, baseline, out=model)


_UNEXPLAINED = _Mean(_pulls_on_unexplained, tail=None)


def _r2(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    if sample.is_constant:
        return undefined(N_("The actual values are all the same."))
    if not math.isfinite(unexplained := _unexplained(sample)):
        return undefined(N_("The values are too large or too small to compute with."))
    unseen = sample.once(_SQUARED.summary).unseen / (mean_square(sample) or 1)
    logarithm = intervals.mean(replace(sample.once(_UNEXPLAINED.summary), mean=0.0, unseen=max(unseen, 0)), level)
    # The logarithm suits modest changes. Further up it would make thousands of one large error.
    return logarithm.mapped(lambda shift: 1 - unexplained * np.exp(np.minimum(shift, 1.5)) * np.maximum(shift - 0.5, 1))


def _r2_by_row(sample: RegressionSample, tolerance: Tolerance) -> Contribution:
    return _UNEXPLAINED.contribution(sample, tolerance).scaled(-_unexplained(sample))


def _penalty(sample: RegressionSample, tolerance: Tolerance) -> float:
    return (sample.cases - 1) / (sample.cases - (tolerance.features or 0) - 1)


def _adjusted_r2(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    if tolerance.features is None:
        return undefined(N_("Needs the number of features."))
    if sample.cases <= tolerance.features + 1:
        return undefined(N_("Needs more rows than features plus one."))
    return _r2(sample, tolerance, level).mapped(lambda r2: 1 - (1 - r2) * _penalty(sample, tolerance))


R2 = Measure(_r2, _r2_by_row)
ADJUSTED_R2 = Measure(
    _adjusted_r2, lambda sample, tolerance: _r2_by_row(sample, tolerance).scaled(_penalty(sample, tolerance))
)


def _median_by_row(sample: RegressionSample, tolerance: Tolerance) -> Contribution:
    """A row pulls the median to its own side, and the further the sparser the errors are around it."""
    ordered, reach = sample.sorted_sizes, min(Z95 / 2 / math.sqrt(sample.weights.evidence), 0.5)
    low, high = ordered.quantiles(np.array([0.5 - reach, 0.5 + reach]))
    return Contribution(np.sign(sample.sizes - ordered.median) * (high - low) / (4 * reach))


MEDIAN_AE = Measure(lambda sample, tolerance, level: intervals.median(sample.sorted_sizes, level), _median_by_row)


def _largest(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    """New rows can always be worse, so the interval has no upper end."""
    largest, reason = float(sample.sorted_sizes.values[-1]), N_("No sample can bound the largest future error.")
    return Estimate(largest, largest, math.inf, sample.cases, False, reason)


MAX_ERROR = Measure(_largest, None)


def _saved(sample: RegressionSample, tolerance: Tolerance) -> Array:
    """Against always predicting the mean."""
    return (sample.mean_model.error_costs(tolerance) - sample.error_costs(tolerance)) * tolerance.volume


def _saved_by_row(sample: RegressionSample, tolerance: Tolerance) -> Contribution:
    """A row also moves the mean, and with it what every other row would cost without a model."""
    costs, from_mean = tolerance.costs or Costs(), sample.mean_model.errors
    slope = sample.weights.mean(np.where(from_mean > 0, costs.too_high, -costs.too_low))
    return Contribution(_saved(sample, tolerance) - slope * from_mean * tolerance.volume)


def _saving(sample: RegressionSample, tolerance: Tolerance, level: Level) -> Estimate:
    return intervals.mean(Moments.of(_saved_by_row(sample, tolerance).values, sample.weights), level)


SAVING = Measure(_saving, _saved_by_row)
