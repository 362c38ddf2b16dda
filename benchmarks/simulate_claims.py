"""How often a weak segment, a decline or a better model is claimed when there is none, and found when there is.

    python benchmarks/simulate_claims.py [RUNS]

Synthetic, seeded files go through the public API, reading included.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from modelready import metrics
from scipy.signal import lfilter
from scipy.special import expit


def file(random: np.random.Generator, task: str, n: int, planted: str) -> pd.DataFrame:
    day, region = np.sort(random.integers(0, 360, n)), random.choice(list("ABCDEFGH"), n)
    frame = pd.DataFrame(
        {"region": region, "size": random.lognormal(size=n), "date": np.datetime64("2026-01-01") + day}
    )
    harm = 1 + 0.8 * (
        (region == "C") if planted == "segment" else (day >= 273) if planted == "decline" else np.zeros(n)
    )
    rival_harm = 1.25 if planted == "model" else 1
    if task == "binary":
        frame["actual"] = actual = random.random(n) < 0.2
        gaps = 2 / harm, 2 / harm / rival_harm, 2 / harm / rival_harm
        return frame.assign(
            **{f"{m}_prob": expit(random.normal(size=n) + g * actual - 1) for m, g in zip("abc", gaps, strict=True)}
        )
    frame["actual"] = actual = random.normal(100, 20, n)
    spreads = harm, harm * rival_harm, harm * rival_harm
    return frame.assign(
        **{f"{m}_pred": actual + random.laplace(size=n) * s for m, s in zip("abc", spreads, strict=True)}
    )


def claims(job: tuple[str, int, str, int]) -> list[float]:
    task, n, planted, runs = job
    random, found = np.random.default_rng(n), []
    for _ in range(runs):
        evaluation = metrics.evaluate(file(random, task, n, planted), by="region").evaluation
        deciding = [item for item in evaluation.comparisons if item.metric == evaluation.comparisons[0].metric]
        weak = any(segment.weak for segment in evaluation.segments) or bool(evaluation.weak_spots)
        found.append((weak, evaluation.trend.worse, any(item.is_real for item in deciding)))
    return np.mean(found, axis=0).tolist()


def dependent_rows(job: tuple[str, int]) -> tuple[float, float]:
    """How often an MAE target that is just missed passes, with the linking column and without it."""
    kind, runs = job
    random, passes, n = np.random.default_rng(1), [], 2000
    for _ in range(runs):
        if kind == "100 ids, 20 rows each, correlation 0.8":
            link = {"customer_id": np.repeat(np.arange(100), 20)}
            errors = 0.8**0.5 * np.repeat(random.normal(size=100), 20) + 0.2**0.5 * random.normal(size=n)
        else:
            link = {"date": np.datetime64("2020-01-01") + np.arange(n)}
            errors = lfilter([(1 - 0.9**2) ** 0.5], [1, -0.9], random.normal(size=n + 200))[200:]
        frame = pd.DataFrame({"actual": (actual := random.normal(50, 9, n)), "predicted": actual + errors})
        target = f"mae<={(2 / np.pi) ** 0.5 - 1e-9}"
        passes.append(
            [metrics.evaluate(data, targets=[target]).verdict == "ready" for data in (frame.assign(**link), frame)]
        )
    return tuple(np.mean(passes, axis=0))


def main(runs: int) -> int:
    cells = [(task, n) for task in ("binary", "regression") for n in (300, 3000)]
    kinds = ["100 ids, 20 rows each, correlation 0.8", "2,000 days, autocorrelation 0.9"]
    with ProcessPoolExecutor(2) as pool:
        nulls = list(pool.map(claims, [(*cell, "", runs) for cell in cells]))
        planted = [
            list(pool.map(claims, [(*cell, what, runs // 10) for cell in cells]))
            for what in ("segment", "decline", "model")
        ]
        linked = list(pool.map(dependent_rows, [(kind, runs) for kind in kinds]))
    print("| files | weak segment: false / found | getting worse: false / found | better model: false / found |")
    print("| --- | --- | --- | --- |")
    for at, (task, n) in enumerate(cells):
        print(f"| {task}, {n:,} rows |", *(f"{nulls[at][k]:.1%} / {planted[k][at][k]:.0%} |" for k in range(3)))
    print("\n| dependent errors | false Ready | if the column is withheld |\n| --- | --- | --- |")
    for kind, (allowed, ignored) in zip(kinds, linked, strict=True):
        print(f"| {kind} | {allowed:.1%} | {ignored:.1%} |")
    return int(max(np.max(nulls), *(allowed for allowed, _ in linked)) > 0.05)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
