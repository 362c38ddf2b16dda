"""How often "better than today" and "changed since last time" are claimed wrongly, and found rightly.

    python -m benchmarks.simulate_changes [RUNS]

Synthetic, seeded files go through the public API, reading included.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from modelready import metrics
from modelready.metrics.judging import history
from scipy.special import expit

from .inputs import table

_WORSE, _BETTER, _DECLINE = 1.01, 0.75, 1.33
"""The size of the new model's errors, against the size at which a claim would just be true."""


@dataclass(frozen=True)
class Shape:
    name: str
    metric: str
    rows: int = 3000
    factor: float = 1.0
    groups: tuple[str, int] | None = None
    """A column within whose values each model's errors are alike, and how many it has."""
    is_weighted: bool = False
    tail: float | None = None
    """Student's degrees of freedom."""

    @property
    def is_regression(self) -> bool:
        return self.metric in ("mae", "rmse")

    def draw(self, random: np.random.Generator, **sizes: float) -> pd.DataFrame:
        """One column for each model. Half of the errors' variance is common to them."""
        rows, (column, count) = self.rows, self.groups or ("", 1)
        group = random.integers(count, size=rows)

        def noise() -> np.ndarray:
            own = random.standard_t(self.tail, rows) if self.tail else random.normal(size=rows)
            return own * np.exp(random.normal(0, 0.3, count))[group] if self.groups else own

        actual = random.normal(100, 20, rows) if self.is_regression else (random.random(rows) < 0.2) * 1
        frame, common = pd.DataFrame({"actual": actual}), noise()
        for name, size in sizes.items():
            error = (common + noise()) * size
            frame[name] = actual + error if self.is_regression else expit(2 * actual - 1 + error)
        if column:
            frame[column] = np.datetime64("2026-03-01") + group if column == "date" else [f"S{g}" for g in group]
        return frame.assign(w=random.lognormal(0, 1, rows)) if self.is_weighted else frame

    def evaluate(self, frame: pd.DataFrame, **options: object) -> metrics.Result:
        return metrics.evaluate(frame, actual="actual", weight="w" if self.is_weighted else None, **options)


SHAPES = [
    Shape("300 rows", "recall", 300),
    Shape("independent rows", "recall"),
    Shape("independent rows", "precision"),
    Shape("independent rows", "roc_auc"),
    Shape("lognormal weights", "f1", is_weighted=True),
    Shape("30 stores", "accuracy", groups=("store", 30)),
    Shape("300 rows", "mae", 300),
    Shape("to be 20% below today's", "mae", factor=0.8),
    Shape("Student t3 errors", "rmse", tail=3),
    Shape("lognormal weights", "mae", is_weighted=True),
    Shape("30 stores", "mae", groups=("store", 30)),
    Shape("28 days", "mae", groups=("date", 28)),
]


def is_ready(shape: Shape, random: np.random.Generator, size: float) -> bool:
    target = f"{shape.metric}<={shape.factor}*baseline" if shape.is_regression else f"{shape.metric}>=baseline"
    frame = shape.draw(random, new=size * shape.factor, today=1)
    return shape.evaluate(frame, predicted="new", baseline="today", targets=[target]).verdict == "ready"


def has_changed(shape: Shape, random: np.random.Generator, size: float) -> list[bool]:
    """The metric, and the distribution of the predictions."""
    then, now = (
        shape.evaluate(shape.draw(random, new=each), predicted="new", metric=shape.metric) for each in (1, size)
    )
    results = now.to_dict(), then.to_dict()
    return [history.changes(*results, now.evaluation.metrics)[shape.metric].is_real, history.has_shifted(*results)]


def rates(job: tuple[int, int]) -> list[float]:
    place, runs = job
    shape, random = SHAPES[place], np.random.default_rng(place)
    false_change, false_shift = np.mean([has_changed(shape, random, 1) for _ in range(runs)], axis=0)
    return [
        np.mean([is_ready(shape, random, _WORSE) for _ in range(runs)]),
        np.mean([is_ready(shape, random, _BETTER) for _ in range(runs // 4)]),
        false_change,
        np.mean([has_changed(shape, random, _DECLINE)[0] for _ in range(runs // 4)]),
        false_shift,
    ]


def main(runs: int) -> None:
    with ProcessPoolExecutor(int(os.environ.get("WORKERS", 2))) as pool:
        found = pool.map(rates, [(place, runs) for place in range(len(SHAPES))])
    table(
        f"Against today and since last time ({runs:,} files each, {runs // 4:,} for a real difference)",
        ["data", "metric", "false Ready", "Ready", "false change", "change found", "false shift"],
        [
            [shape.name, f"`{shape.metric}`", *(f"{rate:.1%}" for rate in each)]
            for shape, each in zip(SHAPES, found, strict=True)
        ],
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
