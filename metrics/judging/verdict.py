"""Targets against intervals, at every stop of the slider at once."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal

import numpy as np

from ..stats.estimate import Array, Estimate, Figure, pick
from ..stats.intervals import FEWEST_ROWS_FOR_MEAN, Z95, stricter_z
from ..tasks.sample import Conditions, Sample
from .segments import Part
from .targets import Target

Status = Literal["ready", "not_ready", "not_proven", "no_targets"]
_STATUSES: dict[str, Status] = {"met": "ready", "missed": "not_ready", "unproven": "not_proven"}


class Outcome(IntEnum):
    """Why a target stands as it does, from best to worst. All between the first and the last are unproven."""

    MET = 0
    SKIPPED_ROWS = 1
    TUNED = 2
    LEANS_MET = 3
    THIN = 4
    UNDEFINED = 5
    LEANS_MISSED = 6
    MISSED = 7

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


@dataclass(frozen=True)
class Check:
    """One target at one setting. For a target on every segment, the figure is that of the worst segment."""

    target: Target
    outcome: Outcome
    figure: Figure
    scope: Scope
    more_rows: int | None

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

    @property
    def sample(self) -> Sample:
        return self.scope.sample

    @cached_property
    def estimate(self) -> Estimate:
        return self.target.metric.estimate(self.sample, self.conditions)

    def _at(self, z: float) -> Estimate:
        return self.estimate if z == Z95 else self.target.metric.estimate(self.sample, self.conditions, z)

    @cached_property
    def proof(self) -> Estimate:
        """The interval that must clear the target."""
        return self._at(self.target.metric.tuning_z if self.sample.offers_choice else Z95)

    @cached_property
    def disproof(self) -> Estimate:
        """The interval that must miss the target."""
        return self._at(stricter_z(self.looks))

    @cached_property
    def outcomes(self) -> Array:
        target, estimate = self.target, self.estimate
        value, disproof = estimate.value, self.disproof
        overturned = np.asarray(False)
        for case in self.scope.worst_cases:
            worst = target.metric.estimate(case, case.conditions_like(self.sample, self.conditions)).value
            overturned = overturned | ~target.holds(worst, worst)
        steps: dict[int, Array] = {
            Outcome.UNDEFINED: np.asarray(~np.isfinite(value)),
            Outcome.MISSED: target.fails(disproof.low, disproof.high),
            Outcome.LEANS_MISSED: ~target.holds(value, value),
            Outcome.THIN: ~np.asarray(estimate.solid),
            Outcome.LEANS_MET: ~target.holds(estimate.low, estimate.high),
            Outcome.TUNED: ~target.holds(self.proof.low, self.proof.high),
            Outcome.SKIPPED_ROWS: overturned,
        }
        chosen = np.select(np.broadcast_arrays(*steps.values()), list(map(int, steps)), int(Outcome.MET))
        return np.broadcast_to(chosen, np.shape(self.conditions.at))

    def check(self, stop: int) -> Check:
        outcome = Outcome(int(pick(self.outcomes, stop)))
        return Check(self.target, outcome, self.estimate.figure(stop), self.scope, self._more_rows(outcome, stop))

    def _more_rows(self, outcome: Outcome, stop: int) -> int | None:
        """If the value stays put, the interval shrinks with the square root of the rows."""
        if outcome not in (Outcome.TUNED, Outcome.LEANS_MET, Outcome.THIN, Outcome.LEANS_MISSED):
            return None
        estimate = self.disproof if outcome is Outcome.LEANS_MISSED else self.proof
        value, rows = pick(estimate.value, stop), self.sample.cases
        edge = min(self.target.lowest, self.target.highest, key=lambda end: abs(end - value))
        reach = abs(pick(estimate.low if edge < value else estimate.high, stop) - value)
        if edge == value or math.isinf(reach):
            return None
        needed = rows * min((reach / (edge - value)) ** 2, 1e9) if math.isfinite(reach) else 0.0
        if outcome is Outcome.THIN:
            cases = max(pick(estimate.cases, stop), 1) / self.sample.dependence.inflation
            needed = max(needed, 2 * rows, rows * FEWEST_ROWS_FOR_MEAN / cases)
        more = max(needed - rows, 0.05 * rows, 1)
        step = 10 ** max(int(math.log10(more)) - 1, 0)
        return int(math.ceil(more / step) * step)


class Verdicts:
    """The verdict at each stop in `conditions`."""

    def __init__(self, targets: Sequence[tuple[Target, Sequence[Scope]]], conditions: Conditions) -> None:
        """Each target comes with all the rows that it must hold on."""
        self._shape = np.shape(conditions.at)
        self._trials: list[list[Trial]] = []
        for target, scopes in targets:
            segments = Counter(scope.output for scope in scopes if scope.part)
            self._trials.append(
                [Trial(target, scope, conditions, segments[scope.output] if scope.part else 1) for scope in scopes]
            )

    @cached_property
    def _worst(self) -> list[Array]:
        """For each target and stop, which trial decides: the worst outcome, then the worst value."""
        chosen = []
        for trials in self._trials:
            outcomes = np.array([trial.outcomes for trial in trials])
            values = [
                np.broadcast_to(trial.target.metric.badness(trial.estimate.value), self._shape) for trial in trials
            ]
            ranks = np.where(outcomes == outcomes.max(axis=0), np.nan_to_num(values, nan=0.0), -np.inf)
            if len(trials) > 1 and trials[0].scope.output is None:  # name a segment whenever one is as bad as the whole
                ranks[0] = np.where(np.isfinite(ranks[1:]).any(axis=0), -np.inf, ranks[0])
            chosen.append(ranks.argmax(axis=0))
        return chosen

    @property
    def ready(self) -> Array:
        met = [trial.outcomes == Outcome.MET for trials in self._trials for trial in trials]
        return np.all(met, axis=0) if met else np.zeros(self._shape, dtype=bool)

    def at(self, stop: int = 0) -> Verdict:
        pairs = zip(self._trials, self._worst, strict=True)
        return Verdict(tuple(trials[int(pick(worst, stop))].check(stop) for trials, worst in pairs))
