"""Targets against intervals, at every stop of the slider at once."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import special

from ..language import N_
from ..stats.dependence import Dependence
from ..stats.estimate import Array, Estimate, Figure, Numbers, pick, ratio, undefined
from ..stats.groups import BLANK
from ..stats.intervals import FEWEST_ROWS_FOR_MEAN, Z95, stricter_z
from ..tasks.sample import Conditions, Sample
from ..tasks.task import ClassView
from . import gaps
from .baseline import Today
from .segments import Part
from .targets import Target

Status = Literal["ready", "not_ready", "not_proven", "no_targets"]
_STATUSES: dict[str, Status] = {"met": "ready", "missed": "not_ready", "unproven": "not_proven"}
_LUCK_OF_THE_PICK = 1.6
"""Spends a little more than one model's risk, since models in one file share much of their luck."""
_STRETCHES = 3
_FEWEST_TELLING = 30


class Outcome(IntEnum):
    """Why a target stands as it does, from best to worst. All between the first and the last are unproven."""

    MET = 0
    SKIPPED_ROWS = 1
    CHOSEN = 2
    TUNED = 3
    LEFT_OUT = 4
    LEANS_MET = 5
    THIN = 6
    UNDEFINED = 7
    LEANS_MISSED = 8
    MISSED = 9

    @property
    def standing(self) -> Literal["met", "missed", "unproven"]:
        if self is Outcome.MET:
            return "met"
        return "missed" if self is Outcome.MISSED else "unproven"


@dataclass(frozen=True)
class Scope:
    """Rows that a target is judged on."""

    sample: Sample
    worst_cases: Sequence[Sample] = ()
    part: Part | None = None
    output: str | None = None
    """Which of a regression's several outputs."""
    view: ClassView | None = None
    since: str | None = None
    """For the recent stretch after a decline: its first period."""
    applies: Array | bool = True
    """At which stops of the slider."""
    today: Today | None = None
    """For a target against the baseline: on these same rows."""
    groups: Sequence["Scope"] = ()
    """For a target on a gap or a ratio."""
    conditions: Conditions | None = None
    """For an output that has a margin of its own."""

    @property
    def key(self) -> tuple[object, ...]:
        """Tells it from the target's other scopes."""
        return self.part and self.part.name, self.output, self.since

    @property
    def is_whole(self) -> bool:
        return not (self.part or self.output or self.since)


@dataclass(frozen=True)
class Check:
    """One target at one setting. For a target on every segment, the figure is that of the worst segment."""

    target: Target
    outcome: Outcome
    figure: Figure
    decisive: Figure
    """With the range that decides, which is wider where luck had several chances."""
    scope: Scope
    more_rows: int | None
    linked_by: str | None = None
    """The column that widens the range most, so that more rows help only if they differ in it."""
    blank_rows: int = 0
    """For a target on every segment: the rows that are in none."""
    sides: tuple[float, float] | None = None
    """For a target against the baseline: the model's value and today's."""
    gap: gaps.Gap | None = None

    @property
    def leans_met(self) -> bool | None:
        value = self.figure.value
        return None if value is None else bool(self.target.holds(value, value))


@dataclass(frozen=True)
class Verdict:
    checks: tuple[Check, ...]

    @property
    def deciding(self) -> Check:
        return max(self.checks, key=lambda check: (check.outcome, check.more_rows or 0))

    @property
    def status(self) -> Status:
        if not self.checks:
            return "no_targets"
        return _STATUSES[self.deciding.outcome.standing]


@dataclass(frozen=True)
class Trial:
    """One target on one set of rows, over the stops in `conditions`."""

    target: Target
    scope: Scope
    conditions: Conditions
    looks: int = 1
    """The number of segments that could have missed by chance."""
    contenders: int = 1
    """The number of models that this one could have been picked from."""

    @property
    def sample(self) -> Sample:
        return self.scope.sample

    @cached_property
    def _own_conditions(self) -> Conditions:
        return (
            self.scope.view.conditions(self.conditions) if self.scope.view else self.scope.conditions or self.conditions
        )

    @cached_property
    def _spread(self) -> gaps.Spread | None:
        return gaps.among([s.part for s in self.scope.groups if s.part], self.target.metric, self._own_conditions)

    @cached_property
    def _by_z(self) -> dict[float, Estimate]:
        return {}

    def _at(self, z: float) -> Estimate:
        if z not in self._by_z:
            metric, today = self.target.metric, self.scope.today
            if today and self.target.factor:
                self._by_z[z] = today.pair.difference(
                    metric, self._own_conditions, self._of_today, z, self.target.factor
                )
            elif self.target.spread:
                self._by_z[z] = (
                    self._spread.estimate(self.target.spread, z) if self._spread else undefined(gaps.TOO_FEW)
                )
            elif self.target.factor:
                self._by_z[z] = undefined(N_("Today's model has no predictions there."))
            else:
                self._by_z[z] = metric.estimate(self.sample, self._own_conditions, z)
        return self._by_z[z]

    @cached_property
    def _of_today(self) -> Conditions:
        assert self.scope.today is not None
        if self.scope.today.threshold is None:
            return self._own_conditions
        found = self.scope.today.conditions(self.conditions)
        return self.scope.view.conditions(found) if self.scope.view else found

    def _with_skipped_rows(self) -> Iterator[Numbers]:
        yield from map(self._with_gaps, self.scope.worst_cases)
        if self._spread and any(group.worst_cases for group in self.scope.groups):
            named = (group for group in self.scope.groups if group.part and group.part.is_named)
            each = [self._value(case, g.sample) for g in named for case in (g.sample, *g.worst_cases)]
            low, high = (end.reduce(np.broadcast_arrays(*each)) for end in (np.fmin, np.fmax))
            yield high - low if self.target.spread == "gap" else ratio(low, high)

    def _value(self, case: Sample, like: Sample) -> Numbers:
        return self.target.metric.estimate(case, case.conditions_like(like, self._own_conditions), inflation=1.0).value

    def _with_gaps(self, case: Sample) -> Numbers:
        """The value with the skipped rows as mistakes. Against today, they are the model's mistakes alone."""
        metric, conditions = self.target.metric, self._own_conditions
        worst = self._value(case, self.sample)
        if not self.target.factor:
            return worst
        plain = metric.estimate(self.sample, conditions, inflation=1.0).value
        return self.estimate.value + (np.abs(worst) - np.abs(plain) if metric.better == "zero" else worst - plain)

    @property
    def estimate(self) -> Estimate:
        return self._at(Z95)

    @property
    def _tuning_z(self) -> float:
        if not self.sample.offers_choice:
            return Z95
        return gaps.TUNING_Z if self.target.spread and self.target.metric.moves else self.target.metric.tuning_z

    @property
    def proof(self) -> Estimate:
        """The interval that must clear the target. Picking the luckiest of several models is one more way to tune."""
        if self.contenders == 1:
            return self._at(self._tuning_z)
        return self._at(stricter_z(self.contenders, _LUCK_OF_THE_PICK * float(special.ndtr(-self._tuning_z))))

    @property
    def disproof(self) -> Estimate:
        """The interval that must miss the target."""
        return self._at(stricter_z(self.looks))

    @cached_property
    def _own_outcomes(self) -> Array:
        target, estimate, tuned = self.target, self.estimate, self._at(self._tuning_z)
        value, disproof, overturned = estimate.value, self.disproof, np.asarray(False)
        for worst in self._with_skipped_rows():
            overturned = overturned | ~target.holds(worst, worst)
        in_full = value if estimate.with_left_out is None else estimate.with_left_out
        steps: dict[int, Array] = {
            Outcome.UNDEFINED: np.asarray(~np.isfinite(value)),
            Outcome.MISSED: target.fails(disproof.low, disproof.high),
            Outcome.LEANS_MISSED: ~target.holds(value, value),
            Outcome.LEFT_OUT: ~target.holds(in_full, in_full) | np.isinf(in_full),
            Outcome.THIN: ~np.asarray(estimate.solid),
            Outcome.LEANS_MET: ~target.holds(estimate.low, estimate.high),
            Outcome.TUNED: ~target.holds(tuned.low, tuned.high),
            Outcome.CHOSEN: ~target.holds(self.proof.low, self.proof.high),
            Outcome.SKIPPED_ROWS: overturned,
        }
        chosen = np.select(np.broadcast_arrays(*steps.values()), list(map(int, steps)), int(Outcome.MET))
        return np.broadcast_to(chosen, np.shape(self.conditions.at))

    @cached_property
    def counts(self) -> Array:
        """At which stops it has a say. Rows in no segment can tell against a target, but need not prove it."""
        is_blank = self.scope.part is not None and self.scope.part.name == BLANK
        applies = np.reshape(
            self.scope.applies, np.shape(self.conditions.at) if np.size(self.scope.applies) > 1 else ()
        )
        is_telling = (self._own_outcomes == Outcome.LEANS_MISSED) & (self.estimate.cases >= _FEWEST_TELLING)
        if self.scope.since and self.scope.part and self.sample.cases < _FEWEST_TELLING:  # likewise
            applies = applies & (self._own_outcomes >= Outcome.LEANS_MISSED)
        return applies & ((self._own_outcomes == Outcome.MISSED) | is_telling | (not is_blank))

    @cached_property
    def outcomes(self) -> Array:
        return np.where(self.counts, self._own_outcomes, int(Outcome.MET))

    @property
    def dependence(self) -> Dependence:
        return self.target.metric.dependence(self.sample, self._own_conditions)

    def check(self, stop: int, blank_rows: int = 0) -> Check:
        outcome, link = Outcome(int(pick(self.outcomes, stop))), self.dependence.link
        linked_by = link.column if link and self.dependence.inflation > 2 else None
        more_rows = self._more_rows(outcome, stop)
        figure = self.estimate.figure(stop)
        is_relative = self.target.factor and figure.value is not None
        sides = (pick(self.sides[0], stop), pick(self.sides[1], stop)) if is_relative else None
        gap = self._spread.gap(stop if np.size(self._own_conditions.at) > 1 else 0) if self._spread else None
        decisive = (self.disproof if outcome >= Outcome.LEANS_MISSED else self.proof).figure(stop)
        return Check(self.target, outcome, figure, decisive, self.scope, more_rows, linked_by, blank_rows, sides, gap)

    @cached_property
    def sides(self) -> tuple[Numbers, Numbers]:
        """The model's value and today's."""
        assert self.scope.today is not None
        estimate, pair = self.target.metric.estimate, self.scope.today.pair
        own = estimate(pair.new, self._own_conditions, inflation=1.0)
        return own.value, estimate(pair.old, self._of_today, inflation=1.0).value

    def _more_rows(self, outcome: Outcome, stop: int) -> int | None:
        """If the value stays put, the interval shrinks with the square root of the rows."""
        if outcome not in (Outcome.CHOSEN, Outcome.TUNED, Outcome.LEANS_MET, Outcome.THIN, Outcome.LEANS_MISSED):
            return None
        estimate = self.disproof if outcome is Outcome.LEANS_MISSED else self.proof
        value, rows = pick(estimate.value, stop), self.sample.cases
        edge = min(self.target.lowest, self.target.highest, key=lambda end: abs(end - value))
        reach = abs(pick(estimate.low if edge < value else estimate.high, stop) - value)
        lacks_a_group = self.target.spread and not pick(estimate.cases, stop)  # such as one without positives
        if edge == value or math.isinf(reach) or lacks_a_group:
            return None
        needed = rows * min((reach / (edge - value)) ** 2, 1e9) if math.isfinite(reach) else 0.0
        if outcome is Outcome.THIN:
            cases = max(pick(estimate.cases, stop), 1) / self.dependence.inflation
            needed = max(needed, 2 * rows, rows * FEWEST_ROWS_FOR_MEAN / cases)
        more = max(needed - rows, 0.05 * rows, 1)
        step = 10 ** max(int(math.log10(more)) - 1, 0)
        return int(math.ceil(more / step) * step)


class Verdicts:
    """The verdict at each stop in `conditions`."""

    def __init__(
        self, targets: Sequence[tuple[Target, Sequence[Scope]]], conditions: Conditions, contenders: int = 1
    ) -> None:
        """Each target comes with all the rows that it must hold on."""
        self._shape = np.shape(conditions.at)
        self._trials: list[list[Trial]] = []
        for target, scopes in targets:
            # Among many segments, or with a stretch chosen for being bad, one could miss by chance.
            segments = Counter((scope.output, scope.since) for scope in scopes if scope.part)
            looks = [(segments[s.output, s.since] if s.part else 1) * (_STRETCHES if s.since else 1) for s in scopes]
            self._trials.append(
                [Trial(target, s, conditions, n, contenders) for s, n in zip(scopes, looks, strict=True)]
            )

    @cached_property
    def _worst(self) -> list[Array]:
        """For each target and stop, which trial decides: the worst outcome, then the worst value."""
        chosen = []
        for trials in self._trials:
            outcomes = np.array([np.where(trial.counts, trial.outcomes, -1) for trial in trials])
            values = [np.broadcast_to(t.target.badness(t.estimate.value), self._shape) for t in trials]
            ranks = np.where(outcomes == outcomes.max(axis=0), np.nan_to_num(values, nan=0.0), -np.inf)
            is_recent = np.array([trial.scope.since is not None for trial in trials])
            # A target that is met throughout shows the whole period.
            ranks[is_recent] = np.where(outcomes.max(axis=0) == Outcome.MET, -np.inf, ranks[is_recent])
            is_part = np.array([trial.scope.part is not None for trial in trials])
            if is_part.any():  # name a segment whenever one is as bad as the whole
                ranks[~is_part] = np.where(np.isfinite(ranks[is_part]).any(axis=0), -np.inf, ranks[~is_part])
            chosen.append(ranks.argmax(axis=0))
        return chosen

    @cached_property
    def _blank_rows(self) -> list[int]:
        scopes = ([scope for t in trials for scope in (t.scope, *t.scope.groups)] for trials in self._trials)
        blanks = ((scope for scope in each if scope.part and scope.part.name == BLANK) for each in scopes)
        return [max((scope.sample.cases for scope in each), default=0) for each in blanks]

    @property
    def ready(self) -> Array:
        met = [trial.outcomes == Outcome.MET for trials in self._trials for trial in trials]
        return np.all(met, axis=0) if met else np.zeros(self._shape, dtype=bool)

    def at(self, stop: int = 0) -> Verdict:
        each = zip(self._trials, self._worst, self._blank_rows, strict=True)
        return Verdict(tuple(trials[int(pick(worst, stop))].check(stop, blank) for trials, worst, blank in each))
