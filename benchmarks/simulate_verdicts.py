"""How often a model that just misses its target is called Ready, with each interval's coverage and power.

    python benchmarks/simulate_verdicts.py [RUNS [METRIC...]]

All data is synthetic and seeded. "True" values come from four million rows of the same process.
"""

import itertools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from modelready.metrics.judging.targets import Target
from modelready.metrics.judging.verdict import Outcome, Trial
from modelready.metrics.tasks import catalogue
from modelready.metrics.tasks.binary.sample import BinarySample
from modelready.metrics.tasks.multiclass.sample import MulticlassSample
from modelready.metrics.tasks.regression.sample import RegressionSample
from modelready.metrics.tasks.sample import Conditions, Costs, Sample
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
    return RegressionSample(signal + noise, signal + 1.5)


def multiclass(random: np.random.Generator, n: int, shares: tuple[float, ...]) -> MulticlassSample:
    actual = random.choice(len(shares), n, p=shares)
    chances = softmax(2 * (random.normal(size=(n, len(shares))) + 2 * np.eye(len(shares))[actual]) + np.log(shares), 1)
    return MulticlassSample(actual, chances.argmax(1), tuple(map(str, range(len(shares)))), chances, chances.max(1))


@dataclass(frozen=True)
class World:
    group: str
    name: str
    draw: Draw
    conditions: Conditions
    production_rate: float | None = None

    def at(self, sample: Sample) -> Conditions:
        if self.production_rate is None or not 0 < sample.actual.sum() < len(sample):
            return self.conditions
        odds = sample.actual.sum() / (len(sample) - sample.actual.sum())
        return replace(self.conditions, negative_weight=odds * (1 - self.production_rate) / self.production_rate)


def worlds() -> Iterator[World]:
    costs = Costs(miss=10, false_alarm=4, review=1, too_high=1, too_low=3)
    for rate, (gap, noise) in itertools.product((0.02, 0.1, 0.5), ((1.2, 0), (2.5, 0), (3, 0.3))):
        stops = expit(np.append(logit(rate) / 2, np.linspace(-7, 7, 141)))
        draw = partial(binary, rate=rate, gap=gap, noise=noise)
        yield World("binary", f"rate {rate}, gap {gap}, noise {noise}", draw, Conditions(stops, costs=costs))
        if rate == 0.5:
            yield World(
                "binary, restated at a 2% rate", f"gap {gap}, noise {noise}", draw, Conditions(stops, costs=costs), 0.02
            )
    for errors in ("normal", "laplace"):
        conditions = Conditions(np.append(8.0, np.linspace(0.5, 25, 99)), features=3, costs=costs)
        yield World("regression", errors, partial(regression, errors=errors), conditions)
    for shares in ((0.34, 0.33, 0.33), (0.6, 0.25, 0.1, 0.05), (0.1,) * 10):
        conditions = Conditions(np.append(0.7, np.linspace(0.3, 0.999, 99)))
        yield World("multiclass", f"{len(shares)} classes", partial(multiclass, shares=shares), conditions)


def at_least_as_good_as(metric, value: float) -> Target:
    if metric.better == "higher":
        return Target("", metric, value, np.inf)
    return Target(
        "",
        metric,
        -abs(value) if metric.better == "zero" else -np.inf,
        abs(value) if metric.better == "zero" else value,
    )


def simulate(job: tuple[int, World, int]) -> list[tuple]:
    seed, world, runs = job
    random = np.random.default_rng(seed)
    population = world.draw(random, POPULATION)
    metrics = catalogue.applicable(population, world.conditions)
    metrics = {
        key: metric for key, metric in metrics.items() if key != "max_error" and key in (sys.argv[2:] or metrics)
    }
    truths = {key: np.atleast_1d(m.estimate(population, world.at(population)).value) for key, m in metrics.items()}
    rows = []
    for n in SIZES:
        tallies: dict[str, list] = defaultdict(list)
        samples = [world.draw(random, n) for _ in range(runs)]
        for key, metric in metrics.items():
            truth = truths[key]
            estimates = [metric.estimate(sample, world.at(sample)) for sample in samples]
            values = np.array([np.atleast_1d(e.value)[0] for e in estimates])
            worse = -1 if metric.better == "higher" else np.sign(truth[0]) if metric.better == "zero" else 1
            just_out_of_reach = at_least_as_good_as(metric, truth[0] - worse * 1e-9)
            # Sliding: the target is what the first stop really gives, or the best that any stop really gives.
            best = truth[np.nanargmin(metric.badness(truth))] if metric.tuning_z > 1.96 else truth[0]
            best = np.nanmedian(truth[np.argsort(metric.badness(truth))[:30]]) if "precision" in key else best
            slid_targets = [just_out_of_reach, at_least_as_good_as(metric, best - worse * 1e-9)][
                : 1 + (best != truth[0])
            ]
            clearly_met = at_least_as_good_as(metric, truth[0] + worse * 4 * np.nanstd(values))
            for sample, estimate in zip(samples, estimates, strict=True):
                conditions, first = world.at(sample), estimate.figure()
                green = [Trial(target, sample, conditions).outcomes == Outcome.MET for target in slid_targets]
                wrongly = [bool((g & ~t.holds(truth, truth)).any()) for g, t in zip(green, slid_targets, strict=True)]
                one_stop = conditions.moved(conditions.at[0])
                covered = np.nan if first.low is None else first.low <= truth[0] <= first.high
                tallies[key].append(
                    (
                        green[0][0],
                        wrongly[0],
                        wrongly[-1],
                        covered,
                        Trial(clearly_met, sample, one_stop).outcomes == Outcome.MET,
                    )
                )
        for key, found in tallies.items():
            table = np.array(found, dtype=float)
            coverage = np.nanmean(table[:, 3]) if np.isfinite(table[:, 3]).mean() > 0.5 else np.nan
            rows.append(
                (
                    world.group,
                    key,
                    world.name,
                    n,
                    table[:, 0].mean(),
                    table[:, 1:3].mean(0).max(),
                    coverage,
                    table[:, 4].mean(),
                )
            )
    return rows


def main(runs: int) -> int:
    with ProcessPoolExecutor(2) as pool:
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
            metric = catalogue.METRICS[group.split(",")[0]][key]
            sizes, fixed, slid, coverage, power = np.array([cell[1:] for cell in cells], dtype=float).T
            powers = " / ".join(f"{power[sizes == n].mean():.0%}" for n in (100, 1000, 10_000))
            sliding = f"{slid.max():.1%}" if metric.moves else "—"
            method = metric.method if "restated" not in group else "as above, by class"
            print(
                f"| `{key}` | {method} | {fixed.max():.1%} | {sliding} | {np.nanmean(coverage):.0%}"
                f" ({np.nanmin(coverage):.0%}) | {powers} |"
            )
        if group == "regression":
            print(f"| `max_error` | {catalogue.METRICS[group]['max_error'].method} | never | — | — | — |")
    over = [row for row in rows if max(row[4:6]) > 0.05]
    for row in over:
        print("Over 5%:", *row[:6], file=sys.stderr)
    return bool(over)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
