"""A model against the one in use today, on the same rows and at every stop of the slider."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..language import N_
from ..stats import dependence, intervals, moments, stepwise
from ..stats.estimate import Array, Estimate, Numbers, undefined
from ..stats.intervals import Z95, Level
from ..stats.moments import Moments
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from ..tasks.task import C


@dataclass(frozen=True, eq=False)
class Pair:
    """The same rows, as the model and as today's predict them. Keep it, and nothing is counted twice."""

    new: Sample
    old: Sample

    @cached_property
    def _known(self) -> dict[object, object]:
        return {}

    def take(self, rows: Array) -> "Pair":
        return Pair(self.new.take(rows), self.old.take(rows))

    def difference(
        self, metric: Metric, conditions: Conditions, today: Conditions, z: float = Z95, factor: float = 1.0
    ) -> Estimate:
        """The model's metric less `factor` times today's. For a lean, of their sizes."""
        own = metric.estimate(self.new, conditions, inflation=1.0)
        theirs = metric.estimate(self.old, today, inflation=1.0) if metric.is_shown(self.old, today) else undefined("")
        if not np.isfinite(theirs.value).any():
            return undefined(N_("It cannot be measured for today's model."))
        if not np.isfinite(own.value).any():
            return own
        if metric.better == "zero":  # its size is the larger of it and its negative, and its side may be unsure
            side = math.copysign(1, float(theirs.value)) * factor
            each = [self._linear(metric, conditions, today, z, sign, side, own, theirs) for sign in (1.0, -1.0)]
            value, low, high = np.array(each).max(axis=0)
        else:
            value, low, high = self._linear(metric, conditions, today, z, 1.0, factor, own, theirs)
        is_solid, (least, most) = np.asarray(own.solid) & np.isfinite(low), metric.span
        found = Estimate(value, low, high, own.cases, is_solid, own.reason, own.note)
        return found.clipped(least - factor * most, most - factor * least)

    def _linear(
        self,
        metric: Metric,
        conditions: Conditions,
        today: Conditions,
        z: float,
        sign: float,
        factor: float,
        *estimates: Estimate,
    ) -> tuple[Numbers, Numbers, Numbers]:
        """`sign` times the model's value less `factor` times today's, with its two ends."""
        value, scale = sign * estimates[0].value - factor * estimates[1].value, sign * factor
        if metric.measure.contribution is None:
            return value, math.nan, math.nan
        level = Level(z, self.inflation(metric, conditions, today, scale))
        with np.errstate(all="ignore"):
            if metric.measure.stepwise:
                reach = z * np.sqrt(level.inflation * self._variance(metric, conditions, today, scale))
                return value, value - reach, value + reach
            spread = intervals.mean(self._moments(metric, conditions, today, scale), level).mapped(lambda x: sign * x)
        return value, value + spread.low, value + spread.high

    def _gaps(self, metric: Metric, conditions: Conditions, today: Conditions, scale: float) -> Iterator[Array]:
        """Each row's pull on the difference, at each probe."""
        for at in self.new.probes(conditions) if metric.moves else [0.0]:
            probes = conditions.moved(at), today.moved(at) if today is conditions else today
            pulls = [
                metric.influence(sample, probe) for sample, probe in zip((self.new, self.old), probes, strict=True)
            ]
            if pulls[0] is not None and pulls[1] is not None:
                yield pulls[0] - scale * pulls[1]

    def _key(self, what: str, metric: Metric, conditions: Conditions, today: Conditions, scale: float) -> object:
        return (
            what,
            metric.under(conditions),
            float(today.at) if metric.moves and today is not conditions else None,
            scale,
        )

    def inflation(self, metric: Metric, conditions: Conditions, today: Conditions, scale: float) -> float:
        """What both models share cancels, so dependence is measured on the difference itself."""
        if (key := self._key("inflation", metric, conditions, today, scale)) not in self._known:
            links = {
                link.column: replace(link, least_correlation=0) for s in (self.new, self.old) for link in s.suspects
            }
            found = dependence.measure(
                list(links.values()), self._gaps(metric, conditions, today, scale), self.new.weights
            )
            self._known[key] = max(found.inflation, self.new.copies, self.old.copies)
        return self._known[key]  # type: ignore[return-value]

    def _moments(self, metric: Metric, conditions: Conditions, today: Conditions, scale: float) -> Moments:
        if (key := self._key("moments", metric, conditions, today, scale)) not in self._known:
            gaps = next(self._gaps(metric, conditions, today, scale), np.empty(0))
            tail = (
                None
                if all(map(math.isfinite, metric.span))
                else moments.squares
                if metric.unit != "units"
                else moments.sizes
            )
            self._known[key] = replace(Moments.of(gaps, self.new.weights, tail=tail), mean=0.0)
        return self._known[key]  # type: ignore[return-value]

    def _variance(self, metric: Metric, conditions: Conditions, today: Conditions, scale: float) -> Numbers:
        assert metric.measure.stepwise is not None
        own, theirs = (
            metric.measure.stepwise(s, c.moved(np.atleast_1d(c.at)))
            for s, c in ((self.new, conditions), (self.old, today))
        )
        squares = self._joint(
            conditions,
            today,
            "squares" if own.sizes is None else metric.under(conditions),
            stepwise.squared_masses(self.new.weights, own.sizes),
        )
        return np.reshape(
            stepwise.variance(squares, own.values, scale * theirs.values, self.new.weights), np.shape(conditions.at)
        )

    def switches(self, conditions: Conditions, today: Conditions) -> Array:
        """The mass by stop, by the model's kind and side, and by today's."""
        return self._joint(conditions, today, "masses", self.new.weights.masses)

    def _joint(self, conditions: Conditions, today: Conditions, what: object, masses: Array | None) -> Array:
        stops = np.atleast_1d(conditions.at)
        key = (
            what,
            conditions.without_money().moved(0.0),
            stops.tobytes(),
            None if today is conditions else float(today.at),
        )
        if key not in self._known:
            order = np.argsort(stops)
            own = self.new.steps(conditions.moved(stops[order]))
            theirs = self.old.steps(today.moved(stops[order] if today is conditions else np.atleast_1d(today.at)))
            if today is not conditions:  # it stays where it is
                theirs = replace(theirs, passed_from=theirs.passed_from * len(stops))
            self._known[key] = stepwise.joint(own, theirs, len(stops), masses)[np.argsort(order)]
        return self._known[key]  # type: ignore[return-value]


@dataclass(frozen=True)
class Today:
    """The baseline as a model sees it."""

    name: str
    pair: Pair
    threshold: float | None
    """None where the slider is the business's margin, which is the same for both."""

    def conditions(self, own: C) -> C:
        return own if self.threshold is None else own.moved(self.threshold)

    def difference(self, metric: Metric, conditions: Conditions, z: float = Z95) -> Estimate:
        return self.pair.difference(metric, conditions, self.conditions(conditions), z)
