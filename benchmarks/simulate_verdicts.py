"""How often a model that just misses its target is called Ready, with each interval's coverage and power.

    python benchmarks/simulate_verdicts.py [RUNS [METRIC...]]

All data is synthetic and seeded. "True" values come from four million rows of the same process.
"""

import itertools
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from modelready.metrics.judging.targets import Target
from modelready.metrics.judging.verdict import Outcome, Scope, Trial
from modelready.metrics.tasks.binary import sample as two_classes
from modelready.metrics.tasks.binary.sample import BinarySample, Cut
from modelready.metrics.tasks.catalogue import TASKS
from modelready.metrics.tasks.metric import Metric
from modelready.metrics.tasks.multiclass.sample import MulticlassSample
from modelready.metrics.tasks.multilabel.sample import MultilabelSample
from modelready.metrics.tasks.regression.sample import Costs, RegressionSample, Tolerance
from modelready.metrics.tasks.sample import Conditions, Sample
from scipy.special import expit, logit, softmax

SIZES = (100, 300, 1000, 10_000)
POPULATION = 4_000_000
Draw = Callable[[np.random.Generator, int], Sample]


def binary(random: np.random.Generator, n: int, rate: float, gap: float, noise: float = 0.0) -> BinarySample:
    """Calibrated scores. With `noise`, precision has a plateau, on which sliding has the most chances."""
    kind = random.random(n) < rate
    scores = expit(logit(rate) + gap * (random.normal(size=n) + gap * kind) - gap**2 / 2)
    actual = kind & (random.random(n) >= noise)
    return BinarySample(actual, scores, amounts=random.lognormal(3, 0.7, n))


def regression(random: np.random.Generator, n: int, errors: str) -> RegressionSample:
    signal = random.uniform(60, 140, n)
    noise = random.normal(0, 6, n) if errors == "normal" else random.laplace(0, 6 / 2**0.5, n)
    return RegressionSample(signal + noise, signal + 1.5, 0, 0.94 * signal, 1.08 * signal, (0.1, 0.9))


def demand(random: np.random.Generator, n: int) -> RegressionSample:
    """Items of very different size, over half of whose rows are zero."""
    rate = random.lognormal(0, 1, n)
    return RegressionSample(random.negative_binomial(1, 1 / (1 + rate)) * 1.0, 1.1 * rate)


def multilabel(random: np.random.Generator, n: int, rates: tuple[float, ...]) -> MultilabelSample:
    """Labels come together, and a row that is hard is hard for all of them."""
    actual = random.random((n, len(rates))) < random.uniform(0.2, 1.8, (n, 1)) * rates
    logits = random.normal(size=actual.shape) + random.uniform(0.5, 5, (n, 1)) * (actual - 0.5)
    return MultilabelSample.of(actual, expit(1.5 * logits + logit(rates) / 2), tuple(map(str, range(len(rates)))))


def multiclass(random: np.random.Generator, n: int, shares: tuple[float, ...]) -> MulticlassSample:
    actual = random.choice(len(shares), n, p=shares)
    chances = softmax(2 * (random.normal(size=(n, len(shares))) + 2 * np.eye(len(shares))[actual]) + np.log(shares), 1)
    return MulticlassSample(actual, chances.argmax(1), tuple(map(str, range(len(shares)))), chances, chances.max(1))


def spread_weights(random: np.random.Generator, n: int, draw: Draw) -> Sample:
    return replace(draw(random, n), weight=random.lognormal(0, 1, n))


def stratified(random: np.random.Generator, n: int, draw: Draw, is_thinned: Callable, times: int) -> Sample:
    """The thinned stratum is drawn `times` less often, and weighs that much more."""
    parts, drawn = [], 0
    while drawn < n:
        sample = draw(random, 4 * n)
        weight = np.where(is_thinned(sample), float(times), 1.0)
        parts.append(replace(sample, weight=weight).take(random.random(len(sample)) * weight < 1))
        drawn += len(parts[-1])
    arrays = (name for name, value in vars(parts[0]).items() if isinstance(value, np.ndarray))
    return replace(parts[0], **{name: np.concatenate([getattr(part, name) for part in parts])[:n] for name in arrays})


def has_low_score(sample: BinarySample) -> np.ndarray:
    return sample.scores < 0.2


def is_commonest_class(sample: Sample) -> np.ndarray:
    return sample.actual == 0


def has_no_label(sample: MultilabelSample) -> np.ndarray:
    return ~sample.actual.any(axis=1)


def is_sure(sample: MulticlassSample) -> np.ndarray:
    return sample.confidence > 0.8


def is_predicted_low(sample: RegressionSample) -> np.ndarray:
    return sample.predicted < 125


@dataclass(frozen=True)
class World:
    group: str
    name: str
    draw: Draw
    conditions: Conditions
    production_rate: float | None = None
    weighting: Callable | None = None
    """Turns `draw` into the way that test sets are drawn."""
    keys: tuple[str, ...] = ()
    """The only metrics to try."""

    def at(self, sample: Sample) -> Conditions:
        if self.production_rate is None or not sample.has_both_classes:
            return self.conditions
        return replace(self.conditions, negative_weight=sample.odds * (1 - self.production_rate) / self.production_rate)


def weighted(world: World, **strata: Callable) -> Iterator[World]:
    ways = {name: partial(stratified, is_thinned=rule, times=20) for name, rule in strata.items()}
    for name, way in (ways | {"lognormal": spread_weights}).items():
        yield replace(world, group=f"{world.group}, with weights", name=f"{world.name}, {name}", weighting=way)


def worlds() -> Iterator[World]:
    costs = two_classes.Costs(miss=10, false_alarm=4, review=1)
    for rate, (gap, noise) in itertools.product((0.02, 0.1, 0.5), ((1.2, 0), (2.5, 0), (3, 0.3))):
        cut = Cut(expit(np.append(logit(rate) / 2, np.linspace(-7, 7, 141))), costs=costs)
        world = World(
            "binary", f"rate {rate}, gap {gap}, noise {noise}", partial(binary, rate=rate, gap=gap, noise=noise), cut
        )
        yield world
        if rate == 0.5:
            yield replace(world, group="binary, restated at a 2% rate", production_rate=0.02)
        if (rate, gap) in ((0.1, 1.2), (0.02, 2.5)):
            yield from weighted(world, by_score=has_low_score, by_class=is_commonest_class)
    for errors in ("normal", "laplace"):
        tolerance = Tolerance(np.append(8.0, np.linspace(0.5, 25, 99)), features=3, costs=Costs(too_high=1, too_low=3))
        yield (world := World("regression", errors, partial(regression, errors=errors), tolerance))
    yield from weighted(world, by_prediction=is_predicted_low)
    for shares in ((0.34, 0.33, 0.33), (0.1,) * 10, (0.6, 0.25, 0.1, 0.05)):
        cut = Cut(np.append(0.7, np.linspace(0.3, 0.999, 99)))
        yield (world := World("multiclass", f"{len(shares)} classes", partial(multiclass, shares=shares), cut))
    yield from weighted(world, by_confidence=is_sure, by_class=is_commonest_class)
    yield World(
        "regression, on sparse demand", "demand", demand, Tolerance(np.array([1.0])), keys=("wape", "volume_bias")
    )
    for rates in ((0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05, 0.03), (0.4, 0.25, 0.1)):
        cut = Cut(np.append(0.5, np.linspace(0.02, 0.98, 49)))
        yield (world := World("multilabel", f"{len(rates)} labels", partial(multilabel, rates=rates), cut))
    yield from weighted(world, by_label=has_no_label)


def at_least_as_good_as(metric: Metric, value: float) -> Target:
    if metric.better == "higher":
        return Target("", metric, value, np.inf)
    return Target(
        "",
        metric,
        -abs(value) if metric.better == "zero" else -np.inf,
        abs(value) if metric.better == "zero" else value,
    )


def cell(world: World, metric: Metric, truth: np.ndarray, samples: list[Sample]) -> tuple[float, float, float, float]:
    """False Ready at a fixed setting and when sliding, coverage, and power."""
    at_first = world.conditions.at[0]
    values = np.array([metric.estimate(s, world.at(s).moved(at_first)).value for s in samples[:300]], dtype=float)
    worse = {"higher": -1, "lower": 1, "zero": np.sign(truth[0])}[metric.better]
    # Sliding: the target is what the first stop really gives, or the best that any stop really gives.
    best = truth[np.nanargmin(metric.badness(truth))] if metric.tuning_z > 1.96 else truth[0]
    best = np.nanmedian(truth[np.argsort(metric.badness(truth))[:30]]) if "precision" in metric.key else best
    out_of_reach = [at_least_as_good_as(metric, value - worse * 1e-9) for value in dict.fromkeys([truth[0], best])]
    clearly_met, found = at_least_as_good_as(metric, truth[0] + worse * 4 * np.nanstd(values)), []
    for sample in samples:
        trials = [Trial(target, Scope(sample), world.at(sample)) for target in (*out_of_reach, clearly_met)]
        for other in trials[1:]:  # the same intervals serve every target
            vars(other)["_by_z"] = trials[0]._by_z
        *green, passes = (trial.outcomes == Outcome.MET for trial in trials)
        wrongly = [(g & ~target.holds(truth, truth)).any() for g, target in zip(green, out_of_reach, strict=True)]
        first = trials[0].estimate.figure()
        covered = np.nan if first.low is None else first.low <= truth[0] <= first.high
        found.append((green[0][0], wrongly[0], wrongly[-1], covered, passes[0]))
    fixed, *sliding, covered, passed = np.array(found, dtype=float).T
    coverage = np.nanmean(covered) if np.isfinite(covered).mean() > 0.5 else np.nan
    return fixed.mean(), np.mean(sliding, axis=1).max(), coverage, passed.mean()


def simulate(job: tuple[int, World, int]) -> list[tuple]:
    """A cell that comes out near a limit is measured again, on eight times as many fresh samples."""
    seed, world, runs = job
    random = np.random.default_rng(seed)
    population = world.draw(random, POPULATION)
    shown = TASKS[world.group.split(",")[0]].shown_metrics(population, world.conditions)
    wanted = set(world.keys or shown) & set(sys.argv[2:] or shown) - {"max_error"}
    if not (metrics := {key: metric for key, metric in shown.items() if key in wanted}):
        return []
    truths = {key: np.atleast_1d(m.estimate(population, world.at(population)).value) for key, m in metrics.items()}
    draw, rows = partial(world.weighting, draw=world.draw) if world.weighting else world.draw, []

    def measured(n: int, keys: list[str]) -> np.ndarray:
        samples = [draw(random, n) for _ in range(runs)]
        return np.array([cell(world, metrics[key], truths[key], samples) for key in keys])

    for n in SIZES:
        cells = dict(zip(metrics, measured(n, list(metrics)), strict=True))
        if near := [key for key, found in cells.items() if found[:2].max() > 0.04 or found[2] < 0.91]:
            cells |= zip(near, np.mean([measured(n, near) for _ in range(8)], axis=0), strict=True)
        rows += [(world.group, key, world.name, n, *found) for key, found in cells.items()]
    return rows


def main(runs: int) -> int:
    with ProcessPoolExecutor(int(os.environ.get("WORKERS", 2))) as pool:
        rows = [
            row for part in pool.map(simulate, [(seed, w, runs) for seed, w in enumerate(worlds())]) for row in part
        ]
    groups = defaultdict(lambda: defaultdict(list))
    for group, key, *figures in rows:
        groups[group][key].append(figures)
    for group, metrics in groups.items():
        print(f"\n### {group.capitalize()}\n")
        print(
            "| metric | interval | false Ready, worst | when sliding, worst | coverage, mean (lowest) | power at 100 /"
            " 1,000 / 10,000 rows |"
        )
        print("| --- | --- | --- | --- | --- | --- |")
        for key, cells in metrics.items():
            metric = TASKS[group.split(",")[0]].metrics[key]
            sizes, fixed, slid, coverage, power = np.array([cell[1:] for cell in cells], dtype=float).T
            powers = " / ".join(f"{power[sizes == n].mean():.0%}" for n in (100, 1000, 10_000))
            sliding = f"{slid.max():.1%}" if metric.moves else "—"
            method = metric.method if "," not in group else "as above"
            print(
                f"| `{key}` | {method} | {fixed.max():.1%} | {sliding} | {np.nanmean(coverage):.0%}"
                f" ({np.nanmin(coverage):.0%}) | {powers} |"
            )
        if group == "regression":
            print(f"| `max_error` | {TASKS[group].metrics['max_error'].method} | never | — | — | — |")
    over = [row for row in rows if max(row[4:6]) > 0.05 or row[6] < 0.9]
    for row in over:
        print("Over 5%, or covering under 90%:", *row[:7], file=sys.stderr)
    return bool(over)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 400))
