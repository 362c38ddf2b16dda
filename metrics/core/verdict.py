"""Targets against intervals, at every stop of the slider at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Literal

import numpy as np

from .binary import BinarySample
from .estimate import Array, Estimate, Figure, pick
from .intervals import FEWEST_ROWS_FOR_MEAN, Z95, stricter_z
from .multiclass import MulticlassSample
from .sample import Conditions, Sample
from .targets import Target

Status = Literal["ready", "not_ready", "not_proven", "no_targets"]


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
        return "met" if self is Outcome.MET else "missed" if self is Outcome.MISSED else "unproven"


@dataclass(frozen=True)
class Check:
    """One target at one setting. For a target on every segment, the figure is that of the worst segment."""

    target: Target
    outcome: Outcome
    figure: Figure
    column: str | None
    segment: str | None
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
        outcome = self.deciding.outcome
        return "ready" if outcome is Outcome.MET else "not_ready" if outcome is Outcome.MISSED else "not_proven"


@dataclass(frozen=True)
class Trial:
    """One target on one set of rows, over the stops in `conditions`."""

    target: Target
    sample: Sample
    conditions: Conditions
    worst_cases: Sequence[Sample] = ()
    column: str | None = None
    segment: str | None = None
    looks: int = 1
    """The number of segments that could have missed by chance."""

    @cached_property
    def estimate(self) -> Estimate:
        return self.target.metric.estimate(self.sample, self.conditions)

    def _at(self, z: float) -> Estimate:
        return self.estimate if z == Z95 else self.target.metric.estimate(self.sample, self.conditions, z)

    @cached_property
    def proof(self) -> Estimate:
        """The interval that must clear the target."""
        ranked = self.sample.decisions if isinstance(self.sample, MulticlassSample) else self.sample
        tunable = isinstance(ranked, BinarySample) and ranked.offers_choice
        return self._at(self.target.metric.tuning_z if tunable else Z95)

    @cached_property
    def disproof(self) -> Estimate:
        """The interval that must miss the target."""
        return self._at(stricter_z(self.looks))

    @cached_property
    def outcomes(self) -> Array:
        target, estimate = self.target, self.estimate
        value, disproof = estimate.value, self.disproof
        overturned = np.asarray(False)
        for case in self.worst_cases:
            worst = target.metric.estimate(case, case.at_rate_of(self.sample, self.conditions)).value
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
        return Check(
            self.target, outcome, self.estimate.figure(stop), self.column, self.segment, self._more_rows(outcome, stop)
        )

    def _more_rows(self, outcome: Outcome, stop: int) -> int | None:
        """If the value stays put, the interval shrinks with the square root of the rows."""
        if outcome not in (Outcome.TUNED, Outcome.LEANS_MET, Outcome.THIN, Outcome.LEANS_MISSED):
            return None
        estimate = self.disproof if outcome is Outcome.LEANS_MISSED else self.proof
        value, rows = pick(estimate.value, stop), len(self.sample)
        edge = min(self.target.lowest, self.target.highest, key=lambda end: abs(end - value))
        reach = abs(pick(estimate.low if edge < value else estimate.high, stop) - value)
        if edge == value or math.isinf(reach):
            return None
        needed = rows * min((reach / (edge - value)) ** 2, 1e9) if math.isfinite(reach) else 0.0
        if outcome is Outcome.THIN:
            cases = max(pick(estimate.cases, stop), 1) / self.sample.inflation
            needed = max(needed, 2 * rows, rows * FEWEST_ROWS_FOR_MEAN / cases)
        more = max(needed - rows, 0.05 * rows, 1)
        step = 10 ** max(int(math.log10(more)) - 1, 0)
        return int(math.ceil(more / step) * step)


@dataclass(frozen=True)
class Scope:
    """Rows that targets are judged on, with their worst cases and, by column and name, their segments."""

    sample: Sample
    worst_cases: Sequence[Sample] = ()
    segments: Mapping[str, Mapping[str, "Scope"]] = field(default_factory=dict)
    output: str | None = None


class Verdicts:
    """The verdict at each stop in `conditions`."""

    def __init__(self, targets: Sequence[Target], scopes: Sequence[Scope], conditions: Conditions) -> None:
        """There is one scope, or one for each output of a regression."""
        self._shape = np.shape(conditions.at)
        self._trials: list[list[Trial]] = []
        for target in targets:
            trials = []
            for scope in scopes:
                output = scope.output and "output"
                trials.append(Trial(target, scope.sample, conditions, scope.worst_cases, output, scope.output))
                parts = scope.segments[target.column] if target.column else {}
                column = f"output is {scope.output} and {target.column}" if output else target.column
                trials += [
                    Trial(target, p.sample, conditions, p.worst_cases, column, name, len(parts))
                    for name, p in parts.items()
                ]
            self._trials.append(trials)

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
            if len(trials) > 1 and trials[0].segment is None:  # name a segment whenever one is as bad as the whole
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
