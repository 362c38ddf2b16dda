"""How often the verdict, a decline, a weak segment or a better model is claimed wrongly, and found rightly.

    python -m benchmarks.simulate_claims [RUNS [WORD...]]

Synthetic, seeded files go through the public API, reading included. Words keep the scenarios that have one.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from modelready import metrics
from modelready.metrics.tasks.catalogue import TASKS

from . import field_scenarios, method_scenarios
from .field_scenarios import Scenario
from .inputs import table

Trial = Callable[[Scenario, pd.DataFrame], list[float]]


def target(scenario: Scenario, better_by: float) -> str:
    """The target that the true value beats by this share, or if negative, misses."""
    metric = next(task.metrics[scenario.metric] for task in TASKS.values() if scenario.metric in task.metrics)
    room = abs(scenario.truth) * better_by
    return (
        f"{metric.key}>={scenario.truth - room}"
        if metric.better == "higher"
        else f"{metric.key}<={scenario.truth + room}"
    )


def just_missed(scenario: Scenario, frame: pd.DataFrame) -> list[float]:
    """Whether any model in the file is Ready, and whether the first one's range holds the truth."""
    evaluation = metrics.evaluate(frame, targets=[target(scenario, -0.01)], **scenario.options).evaluation
    figure = evaluation.lead.figure(evaluation.metrics[scenario.metric])
    is_covered = figure.low is None or figure.low <= scenario.truth <= figure.high
    return [any(model.verdict.status == "ready" for model in evaluation.models.values()), is_covered]


def clearly_met(scenario: Scenario, frame: pd.DataFrame) -> list[float]:
    evaluation = metrics.evaluate(frame, targets=[target(scenario, 0.1)], **scenario.options).evaluation
    return [
        evaluation.verdict.status == "ready",
        evaluation.focus.dependence(evaluation.sample, evaluation.conditions).inflation > 1,
    ]


def risks(scenario: Scenario, frame: pd.DataFrame) -> list[float]:
    """Whether a decline is claimed, and a weak segment, with no column chosen."""
    kinds = {
        risk.kind for risk, _ in metrics.evaluate(frame, metric=scenario.metric, **scenario.options).evaluation.risks
    }
    return ["decline" in kinds, "weak_segment" in kinds]


def winner(scenario: Scenario, frame: pd.DataFrame) -> list[float]:
    evaluation = metrics.evaluate(frame, metric=scenario.metric).evaluation
    return [any(item.is_real for item in evaluation.comparisons if item.metric == scenario.metric)]


def three_models(random: np.random.Generator, rows: int, harm: float, *, binary: bool) -> pd.DataFrame:
    """The second and third have `harm` times the noise."""
    actual = (random.random(rows) < 0.2) * 1 if binary else random.normal(100, 20, rows)
    noises = {name: random.laplace(size=rows) * size for name, size in zip("abc", (1, harm, harm), strict=True)}
    if binary:
        return pd.DataFrame(
            {"actual": actual} | {f"{m}_prob": 1 / (1 + np.exp(1 - 2 * actual - e)) for m, e in noises.items()}
        )
    return pd.DataFrame({"actual": actual} | {f"{m}_pred": actual + e for m, e in noises.items()})


def rivals(harm: float) -> list[Scenario]:
    return [
        Scenario(f"{rows:,} rows", partial(three_models, rows=rows, harm=harm, binary=key != "rmse"), key, np.nan)
        for key in ("roc_auc", "f1", "rmse")
        for rows in (300, 3000)
    ]


def rates(job: tuple[Trial, Scenario, int]) -> list[float]:
    trial, scenario, runs = job
    random = np.random.default_rng(len(scenario.name))
    return np.mean([trial(scenario, scenario.draw(random)) for _ in range(runs)], axis=0).tolist()


def main(runs: int, words: list[str]) -> None:
    def both(name: str) -> list[Scenario]:
        return [*getattr(method_scenarios, name), *getattr(field_scenarios, name)]

    studies = [
        ("A target missed by 1%", ["false Ready", "coverage"], just_missed, both("DEPENDENT"), runs),
        (
            "Independent rows, 10% better than the target",
            ["Ready", "widened"],
            clearly_met,
            both("INDEPENDENT"),
            runs // 4,
        ),
        ("Real declines", ["decline", "weak segment"], risks, both("DECLINES"), runs // 4),
        ("No decline and no weak segment", ["decline", "weak segment"], risks, both("STEADY"), runs),
        ("Three equal models", ["a winner"], winner, rivals(1), runs),
        ("Two of three models have 25% more error", ["a winner"], winner, rivals(1.25), runs // 4),
    ]
    with ProcessPoolExecutor(int(os.environ.get("WORKERS", 2))) as pool:
        for title, columns, trial, scenarios, count in studies:
            chosen = [s for s in scenarios if not words or any(word in f"{title} {s.name}" for word in words)]
            found = pool.map(rates, [(trial, scenario, count) for scenario in chosen])
            rows = [
                [
                    s.name + (" †" if s.draw.__module__.endswith("field_scenarios") else ""),
                    f"`{s.metric}`",
                    *(f"{rate:.1%}" for rate in each),
                ]
                for s, each in zip(chosen, found, strict=True)
            ]
            if rows:
                table(f"{title} ({count:,} files each)", ["data", "metric", *columns], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, sys.argv[2:])
