"""Seeded synthetic files for the benchmarks, made once and kept in benchmarks/.work."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

WORK = Path(__file__).parent / ".work"


def binary(rows: int, rate: float = 0.05) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    actual = random.random(rows) < rate
    return _with_context(random, actual=actual * 1, score=expit(random.normal(size=rows) + 2 * actual - 2).round(6))


def regression(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    actual = random.lognormal(4, 0.5, rows).round(2)
    return _with_context(random, actual=actual, predicted=(actual * random.lognormal(0, 0.1, rows)).round(3))


def _with_context(random: np.random.Generator, **columns: np.ndarray) -> pd.DataFrame:
    """Six columns in all: an id, the two given, 50 regions, an amount and a date."""
    rows = len(columns["actual"])
    days = pd.date_range("2026-01-01", periods=365).strftime("%Y-%m-%d")
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            **columns,
            "region": pd.Categorical.from_codes(random.integers(0, 50, rows), [f"R{at:02}" for at in range(50)]),
            "amount": random.lognormal(4, 1, rows).round(2),
            "date": pd.Categorical.from_codes(random.integers(0, 365, rows), days),
        }
    )


def _three_models(rows: int) -> pd.DataFrame:
    frame, random = binary(rows), np.random.default_rng(1)
    return frame.assign(**{f"{m}_score": (frame["score"] * random.uniform(0.5, 1, rows)).round(6) for m in "bc"})


def _hundred_models(rows: int) -> pd.DataFrame:
    frame, random = binary(rows), np.random.default_rng(1)
    scores = {f"model{at}_score": (frame["score"] * random.uniform(at / 200, 1, rows)).round(6) for at in range(99)}
    return pd.concat([frame, pd.DataFrame(scores)], axis=1)


def _wide(rows: int) -> pd.DataFrame:
    extra = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 94)).round(3)).add_prefix("feature_")
    return pd.concat([binary(rows), extra], axis=1)


def _classes(rows: int, chances: bool) -> pd.DataFrame:
    random = np.random.default_rng(2)
    actual, logits = random.integers(0, 100, rows), random.normal(size=(rows, 100)).astype(np.float32)
    logits[np.arange(rows), actual] += 4
    if chances:
        return pd.DataFrame(softmax(logits, axis=1).round(5)).add_prefix("prob_").assign(actual=actual)
    names = np.array([f"class {code}" for code in range(100)])
    return pd.DataFrame({"actual": names[actual], "predicted": names[logits.argmax(axis=1)]})


KINDS: dict[str, Callable[[int], pd.DataFrame]] = {
    "binary": binary,
    "regression": regression,
    "three models": _three_models,
    "100 models": _hundred_models,
    "text labels and ids": lambda rows: (f := binary(rows)).assign(
        actual=f["actual"].map({0: "legit", 1: "fraud"}), id="C" + f["id"].astype(str)
    ),
    "heavy ties": lambda rows: binary(rows).round({"score": 1}),
    "50% positives": lambda rows: binary(rows, 0.5),
    "0.1% positives": lambda rows: binary(rows, 0.001),
    "1% gaps": lambda rows: (f := binary(rows)).assign(score=f["score"].where(f["id"] % 100 != 7)),
    "100 columns": _wide,
    "decimal commas": regression,
    "Excel": binary,
    "100 classes, labels": lambda rows: _classes(rows, False),
    "100 classes, probabilities": lambda rows: _classes(rows, True),
}


def file(kind: str, rows: int) -> Path:
    path = WORK / f"{''.join(filter(str.isalnum, kind))}-{rows}.{'xlsx' if kind == 'Excel' else 'csv'}"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        draft, frame = path.with_stem("draft"), KINDS[kind](rows)
        if kind == "Excel":
            frame.to_excel(draft, index=False)
        else:
            frame.to_csv(draft, index=False, **({"sep": ";", "decimal": ","} if kind == "decimal commas" else {}))
        draft.rename(path)
    return path


def for_duckdb(rows: int) -> Path:
    """Like `binary`, with 1% positives, and made without holding it."""
    import duckdb

    if not (path := WORK / f"binary-{rows}.parquet").exists():
        WORK.mkdir(exist_ok=True)
        duckdb.sql(f"""
            SELECT id, (hash(id, 1) % 100 = 0)::TINYINT AS actual,
                ln((hash(id, 2) % 999983 + 1) / (hash(id, 3) % 999983 + 1)) / 2 AS noise,
                round(1 / (1 + exp(3 - 2.5 * actual - noise)), 6) AS score,
                'R' || hash(id, 4) % 50 AS region, hash(id, 5) % 50000 / 100 AS amount,
                DATE '2026-01-01' + (hash(id, 6) % 365)::INT AS date
            FROM range({rows}) AS numbers(id)
        """).project("* EXCLUDE noise").to_parquet(str(draft := path.with_stem("draft")))
        draft.rename(path)
    return path


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median, after one run to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def table(title: str, columns: list[str], rows: list[list[object]]) -> None:
    lines = [columns, ["---"] * len(columns), *rows]
    print(f"\n### {title}\n", *("| " + " | ".join(map(str, line)) + " |" for line in lines), sep="\n", flush=True)
