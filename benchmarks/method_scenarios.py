"""The test sets that the methods were built against. All data is synthetic and seeded."""

from functools import partial
from math import nan, pi, sqrt

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats
from scipy.signal import lfilter
from scipy.special import expit

from .field_scenarios import Scenario

MAE = sqrt(2 / pi)
"""Of standard normal errors."""
RECALL = float(stats.norm.cdf(0.4))
START = np.datetime64("2026-01-01")


def amounts(random: Generator, errors: np.ndarray, **columns: object) -> pd.DataFrame:
    predicted = random.normal(50, 3, len(errors))
    return pd.DataFrame({**columns, "actual": predicted + errors, "predicted": predicted})


def classes(random: Generator, noise: np.ndarray, rate: float, **columns: object) -> pd.DataFrame:
    """With standard normal `noise`, recall at 0.5 is `RECALL`."""
    actual = random.random(len(noise)) < rate
    return pd.DataFrame({**columns, "actual": actual * 1, "score": expit(noise + np.where(actual, 0.4, -1.5)).round(5)})


def shared(random: Generator, groups: int, rows: int, share: float) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, and standard normal noise of which this share is common to the group."""
    codes = random.integers(0, groups, rows)
    return codes, sqrt(share) * random.normal(size=groups)[codes] + sqrt(1 - share) * random.normal(size=rows)


def grouped(
    random: Generator, name: str, spelling: str, groups: int, share: float, *, binary: bool = False
) -> pd.DataFrame:
    codes, noise = shared(random, groups, 2000, share)
    values = {name: np.array([spelling.format(code + 1) for code in range(groups)])[codes]}
    return classes(random, noise, 0.4, **values) if binary else amounts(random, noise, **values)


def towns_among_features(random: Generator) -> pd.DataFrame:
    town = random.choice(12, 2000, p=np.arange(1, 13) / 78)
    noise = sqrt(0.4) * random.normal(size=12)[town] + sqrt(0.6) * random.normal(size=2000)
    features = {name: random.normal(size=2000) for name in ("income", "rent", "tenure", "debt", "spend", "visits")}
    return amounts(random, noise, ville=np.array([f"Saint-{letter}" for letter in "ABCDEFGHIJKL"])[town], **features)


def by_day(random: Generator, days: int, share: float = 0.6, trap: str = "") -> pd.DataFrame:
    codes, noise = shared(random, days, 2000, share)
    dates = START + codes
    dates[0] = np.datetime64("1900-01-01") if trap == "placeholder" else dates[0]
    first = {"open_date": START - random.integers(1, 3000, 2000)} if trap == "open_date" else {}
    return amounts(random, noise, **first, date=dates)


def streaks(random: Generator, days: int, rows: int, share: float = 1.0) -> pd.DataFrame:
    daily = lfilter([sqrt(1 - 0.9**2)], [1, -0.9], random.normal(size=days + 200))[200:]
    day = np.arange(rows) * days // rows
    return amounts(random, sqrt(share) * daily[day] + sqrt(1 - share) * random.normal(size=rows), date=START + day)


def copied(random: Generator, *, binary: bool) -> pd.DataFrame:
    noise = random.normal(size=400)
    once = classes(random, noise, 0.4).round(3) if binary else amounts(random, noise)
    return once.take(random.permutation(np.tile(np.arange(400), 5)))


def resampled(random: Generator, name: str) -> pd.DataFrame:
    rows = np.concatenate([random.choice(400, 150, replace=False) for _ in range(25)])
    frame = amounts(random, random.normal(size=400)).take(rows).assign(**{name: rows + 1})
    return frame.assign(predicted=frame["predicted"] + random.normal(0, 0.03, len(rows)))


def heavy(random: Generator, kind: str, rows: int) -> pd.DataFrame:
    if kind == "t3":
        return amounts(random, random.standard_t(3, rows))
    if kind == "lognormal":
        return amounts(random, random.lognormal(size=rows) - np.exp(0.5))
    level = random.lognormal(0, 1, rows)
    return pd.DataFrame({"actual": (random.random(rows) < 0.3) * random.poisson(3 * level), "predicted": 0.9 * level})


def pareto_amounts(random: Generator) -> pd.DataFrame:
    """Misses are so dear that the model is set against checking every case, and large missed amounts decide."""
    return classes(random, random.normal(size=3000), 0.2, amount=10 * (random.pareto(1.5, 3000) + 1))


def equal_models(random: Generator) -> pd.DataFrame:
    actual = random.normal(50, 3, 500)
    return pd.DataFrame({"actual": actual} | {f"pred_{at}": actual + random.normal(size=500) for at in range(15)})


def plain(random: Generator, stores: int, days: int) -> pd.DataFrame:
    store, day = (random.integers(0, count, 1400) for count in (stores, days))
    return amounts(random, random.normal(size=1400), store=[f"S{code}" for code in store], date=START + day)


def year(random: Generator, shape: str, *, weak: bool = False, share: float = 0.0, rows: int = 15_000) -> pd.DataFrame:
    """Recall starts at 65%. With `share`, that much of the noise is common to a day."""
    day, noise = shared(random, 365, rows, share)
    fall = {
        "steady": 0 * day,
        "collapse": 1.5 * (day >= 334),
        "step": 0.45 * (day >= 212),
        "slide": 0.7 * day / 365,
    }[shape]
    region = random.choice(["North", "East", "South", "West"], rows)
    return classes(random, noise - fall - 0.6 * weak * (region == "South"), 0.08, date=START + day, region=region)


def sampled_stores(random: Generator) -> pd.DataFrame:
    """Stores differ, and regions only through the stores that they happen to have."""
    store, noise = shared(random, 160, 4000, 0.4)
    return amounts(random, noise, store_id=store, region=np.array(list("ABCD"))[store % 4], date=START + store * 2)


_ZERO_INFLATED_MSE = 0.9 * np.exp(0.5) + (2.7 - 0.81) * np.exp(2)
_SAVING = 1000 * (0.8 * float(stats.norm.cdf(1.5)) * 5 - 0.2 * (1 - RECALL) * (30 - 5))
_MONEY = {"amount": "amount", "cost_review": 5, "monthly_cases": 1000}

DEPENDENT = [
    Scenario(
        "40 stores, under a name that is no id's",
        partial(grouped, name="magasin", spelling="M{}", groups=40, share=0.5),
        "mae",
        MAE,
    ),
    Scenario(
        "200 SKUs as bare numbers", partial(grouped, name="ref", spelling="{}", groups=200, share=0.8), "mae", MAE
    ),
    Scenario(
        "12 stores, weakly alike", partial(grouped, name="magasin", spelling="M{}", groups=12, share=0.15), "mae", MAE
    ),
    Scenario("15 regions, of many", partial(grouped, name="region", spelling="R{}", groups=15, share=0.5), "mae", MAE),
    Scenario("12 unequal towns among features", towns_among_features, "mae", MAE),
    Scenario(
        "100 patients, two classes",
        partial(grouped, name="who", spelling="P{}", groups=100, share=0.5, binary=True),
        "recall",
        RECALL,
    ),
    Scenario("26 weeks, as numbers", partial(grouped, name="week", spelling="{}", groups=26, share=0.6), "mae", MAE),
    Scenario(
        "26 weeks, as 2026-W01", partial(grouped, name="when", spelling="2026-W{:02}", groups=26, share=0.6), "mae", MAE
    ),
    Scenario("30 days and a 1900 placeholder", partial(by_day, days=30, trap="placeholder"), "mae", MAE),
    Scenario("30 days, with an `open_date` first", partial(by_day, days=30, trap="open_date"), "mae", MAE),
    Scenario("6 days", partial(by_day, days=6), "mae", MAE),
    Scenario("6 days, weakly alike", partial(by_day, days=6, share=0.1), "mae", MAE),
    Scenario("3 days", partial(by_day, days=3), "mae", MAE),
    Scenario("5 ids", partial(grouped, name="user_id", spelling="{}", groups=5, share=0.6), "mae", MAE),
    Scenario(
        "4 ids, two classes",
        partial(grouped, name="user_id", spelling="{}", groups=4, share=0.1, binary=True),
        "recall",
        RECALL,
    ),
    Scenario("2,000 days, autocorrelation 0.9", partial(streaks, days=2000, rows=2000), "mae", MAE),
    Scenario("rows copied five times", partial(copied, binary=False), "mae", MAE),
    Scenario("rows copied five times, two classes", partial(copied, binary=True), "recall", RECALL),
    Scenario("caret resamples", partial(resampled, name="rowIndex"), "mae", MAE),
    Scenario("tidymodels resamples", partial(resampled, name=".row"), "mae", MAE),
    Scenario("Student t3 errors, 300 rows", partial(heavy, kind="t3", rows=300), "rmse", sqrt(3)),
    Scenario("Student t3 errors, 3,000 rows", partial(heavy, kind="t3", rows=3000), "r2", 9 / 12),
    Scenario("lognormal errors, 300 rows", partial(heavy, kind="lognormal", rows=300), "r2", 9 / (9 + np.e**2 - np.e)),
    Scenario(
        "zero-inflated demand, 1,000 rows", partial(heavy, kind="zeros", rows=1000), "rmse", sqrt(_ZERO_INFLATED_MSE)
    ),
    Scenario("Pareto amounts", pareto_amounts, "saving", _SAVING, _MONEY),
    Scenario("the best of 15 equal models", equal_models, "mae", MAE),
]
INDEPENDENT = [
    Scenario("1,400 rows, 20 stores, 70 days", partial(plain, stores=20, days=70), "mae", MAE),
    Scenario("1,400 rows, 100 stores, 14 days", partial(plain, stores=100, days=14), "mae", MAE),
    Scenario("1,400 rows, 10 stores, 7 days", partial(plain, stores=10, days=7), "mae", MAE),
]
DECLINES = [
    Scenario("65% to 13% in the last month", partial(year, shape="collapse", weak=True), "recall", nan),
    Scenario("65% to 48% for five months", partial(year, shape="step", weak=True), "recall", nan),
    Scenario("65% to 38% over a year", partial(year, shape="slide", weak=True), "recall", nan),
]
STEADY = [
    Scenario("a year of independent rows", partial(year, shape="steady"), "recall", nan),
    Scenario("the same with 1,000 rows", partial(year, shape="steady", rows=1000), "recall", nan),
    Scenario("a year of days that are alike within", partial(year, shape="steady", share=0.4), "recall", nan),
    Scenario("a year of autocorrelation 0.9", partial(streaks, days=365, rows=7300, share=0.5), "mae", nan),
    Scenario("20 weeks of autocorrelation 0.9", partial(streaks, days=140, rows=2800, share=0.5), "mae", nan),
    Scenario("stores sampled within regions", sampled_stores, "mae", nan),
]
