"""Test sets shaped like real exports, with known long-run performance. All data is synthetic and seeded.

Each draw uses only the generator it is given, and samples new entities and new days. A truth is the metric over all
future rows pooled (weighted, where there are weights), which for ratios differs a little from the mean over tables.
Truths come from closed forms or numerical integration. Shares, including mape, are fractions.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit, logit

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Scenario:
    name: str
    draw: Callable[[np.random.Generator], pd.DataFrame]
    metric: str
    truth: float
    options: dict[str, Any] = field(default_factory=dict)


@cache
def _dates(start: str, count: int, spelling: str = "%Y-%m-%d", step: str = "D") -> np.ndarray:
    # Cached because formatting dates would take most of a draw's time.
    return pd.date_range(start, periods=count, freq=step).strftime(spelling).to_numpy(dtype=object)


@cache
def _codes(pattern: str, count: int) -> np.ndarray:
    return np.array([pattern.format(i + 1) for i in range(count)], dtype=object)


def _pick(rng: Generator, names: str, n: int, p: list[float] | None = None) -> np.ndarray:
    return rng.choice(np.array(names.split(), dtype=object), n, p=p)


def _ids(rng: Generator, count: int, start: int) -> np.ndarray:
    """Distinct numeric codes with gaps, in no order."""
    return start + rng.permutation(np.cumsum(rng.integers(1, 90, count)))


def _members(sizes: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(sizes)), sizes)


def _position(sizes: np.ndarray) -> np.ndarray:
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def _days(rng: Generator, count: int, n: int) -> np.ndarray:
    return np.sort(rng.integers(count, size=n))


def _ar1(rng: Generator, n: int, rho: float) -> np.ndarray:
    """Unit variance from the first value on, so that there is no warm-up trend."""
    shocks = rng.normal(size=n)
    shocks[1:] *= np.sqrt(1 - rho**2)
    return lfilter([1.0], [1.0, -rho], shocks)


def _noise(rng: Generator, *parts: tuple[np.ndarray, float]) -> np.ndarray:
    """Standard normal noise, of which each (group index, share of variance) is common to a group."""
    total = np.sqrt(1 - sum(share for _, share in parts)) * rng.normal(size=len(parts[0][0]))
    for group, share in parts:
        total += np.sqrt(share) * rng.normal(size=group.max() + 1)[group]
    return total


def _scored(actual: np.ndarray, noise: np.ndarray, gap: float, rate: float | np.ndarray) -> Columns:
    """Calibrated scores for classes `gap` deviations apart. Positive noise helps either class."""
    evidence = np.where(actual, 1, -1) * (gap / 2 + noise)
    return {"actual": actual.astype(int), "score": expit(gap * evidence + logit(rate)).round(6)}


def _cases(rng: Generator, n: int, gap: float, rate: float | np.ndarray, ease: float | np.ndarray = 0.0) -> Columns:
    return _scored(rng.random(n) < rate, rng.normal(size=n) + ease, gap, rate)


def _amounts(predicted: np.ndarray, error: np.ndarray) -> Columns:
    return {"actual": (predicted + error).round(3), "predicted": predicted.round(3)}


def _labels(rng: Generator, names: str, true: np.ndarray, right: np.ndarray) -> Columns:
    classes = np.array(names.split(), dtype=object)
    wrong = (true + rng.integers(1, len(classes), len(true))) % len(classes)
    return {"actual": classes[true], "predicted": classes[np.where(right, true, wrong)]}


def _table(columns: dict[str, np.ndarray], outcome: Columns, order: np.ndarray | None = None) -> pd.DataFrame:
    merged = columns | outcome
    return pd.DataFrame(merged if order is None else {name: values[order] for name, values in merged.items()})


# Dependent rows, heavy tails and weights


def stores_by_day(rng: Generator) -> pd.DataFrame:
    day, store = np.divmod(np.arange(56 * 36), 36)
    size = rng.lognormal(0, 0.35, 36)[store]
    error = 40 * size * _noise(rng, (store, 0.2), (day, 0.25))
    columns = {
        "Datum": _dates("2024-02-19", 56, "%d.%m.%Y")[day],
        "Filiale": _ids(rng, 36, 1000)[store],
        "Aktion": _pick(rng, "ja nein", len(day), [0.2, 0.8]),
    }
    return _table(columns, _amounts(600 * size * rng.uniform(0.8, 1.2, len(day)), error))


def patient_visits(rng: Generator) -> pd.DataFrame:
    visits = rng.geometric(0.18, 420)
    patient = _members(visits)
    n = len(patient)
    ill = (rng.random(420) < 0.3)[patient]
    # Frequent visitors are harder cases, so the mean over patients is not the mean over rows.
    noise = _noise(rng, (patient, 0.6)) - 0.45 * (visits[patient] >= 10)
    columns = {
        "pat_nr": _ids(rng, 420, 7_100_000)[patient],
        "age": rng.integers(25, 90, 420)[patient],
        "sex": _pick(rng, "F M", 420)[patient],
        "pulse": rng.normal(76, 11, n).round().astype(int),
    }
    return _table(columns, _scored(ill, noise, 2.2, 0.3), rng.permutation(n))


def wafers_in_lots(rng: Generator) -> pd.DataFrame:
    wafer = np.arange(45 * 6 * 10) // 10
    lot = wafer // 6
    # An occasional bad lot skews the group effects: a lucky test set has few of them.
    noise = _noise(rng, (lot, 0.08), (wafer, 0.2)) - 1.1 * (rng.random(45) < 0.1)[lot]
    columns = {
        "ロット": _codes("K7{:03d}", 45)[lot],
        "スロット": wafer % 6 + 1,
        "die_x": rng.integers(0, 30, len(lot)),
        "die_y": rng.integers(0, 30, len(lot)),
    }
    return _table(columns, _scored(rng.random(len(lot)) < 0.25, noise, 2.6, 0.25))


def loans_after_bad_join(rng: Generator) -> pd.DataFrame:
    # The join to collateral repeats each loan, and the export drops the loan's key.
    loan = _members(rng.geometric(0.35, 900))
    loans = {
        "principal": rng.lognormal(9.3, 0.7, 900).round(-1),
        "term": rng.choice([12, 24, 36, 60], 900),
        "bureau": rng.integers(520, 820, 900),
    } | _cases(rng, 900, 1.3, 0.18)
    collateral = {"collateral": _pick(rng, "car deposit guarantee property", len(loan))}
    return _table(collateral, {name: values[loan] for name, values in loans.items()}, rng.permutation(len(loan)))


def augmented_images(rng: Generator) -> pd.DataFrame:
    image, variant = np.divmod(np.arange(320 * 6), 6)
    # The source image is visible only as the stem of a file name that is unique to each row.
    endings = np.array([f"_{kind}.jpg" for kind in ["orig", "flip", "rot90", "rot270", "crop", "blur"]], dtype=object)
    right = _noise(rng, (image, 0.85)) > -1
    outcome = _labels(rng, "healthy rust blight mildew", rng.integers(4, size=320)[image], right)
    columns = {"file": _codes("leaf_{:04d}", 320)[image] + endings[variant]}
    return _table(columns, outcome, rng.permutation(len(image)))


def eight_hospitals(rng: Generator) -> pd.DataFrame:
    site = _members(60 + rng.lognormal(5.2, 0.6, 8).clip(max=900).astype(int))
    n = len(site)
    columns = {
        "hôpital": _codes("CH-{:02d}", 60)[rng.choice(60, 8, replace=False)][site],
        "séjour": _ids(rng, n, 24_000_000),
        "âge": rng.integers(18, 96, n),
    }
    return _table(columns, _scored(rng.random(n) < 0.2, _noise(rng, (site, 0.06)), 1.7, 0.2))


def hourly_sensor(rng: Generator) -> pd.DataFrame:
    hour = np.arange(24 * 100)
    error = 1.2 * _ar1(rng, len(hour), 0.96) + 0.5 * rng.normal(size=len(hour))
    columns = {"ts": 1_709_251_200 + 3600 * hour, "rssi": rng.integers(-90, -50, len(hour))}
    kept = np.flatnonzero(rng.random(len(hour)) < 0.93)  # dropped packets make the spacing uneven
    return _table(columns, _amounts(55 + 6 * np.sin(2 * np.pi * hour / 24), error), kept)


def insurance_claims(rng: Generator) -> pd.DataFrame:
    predicted = rng.lognormal(7.5, 0.8, 1200)
    columns = {"claim_ref": _codes("CL/{:06d}", 1200), "peril": _pick(rng, "water fire theft storm", 1200)}
    return _table(columns, _amounts(predicted, predicted * (rng.lognormal(-0.5, 1.0, 1200) - 1)))


def trips_with_breakdowns(rng: Generator) -> pd.DataFrame:
    km = rng.uniform(4, 40, 1500)
    # One trip in a hundred holds about two thirds of the squared error.
    error = rng.normal(0, 3, 1500) + (rng.random(1500) < 0.01) * rng.exponential(30, 1500)
    return _table({"trip": _ids(rng, 1500, 500_000), "km": km.round(1)}, _amounts(15 + 2 * km, error))


def stratified_by_score(rng: Generator) -> pd.DataFrame:
    population = _cases(rng, 40_000, 2.3, 0.04)
    band = np.digitize(population["score"], [0.02, 0.1, 0.4])
    # Few low scores get a label, so each miss found there stands for many.
    chance = np.array([0.025, 0.1, 0.3, 0.8])[band]
    columns = {"band": band + 1, "w": 1 / chance}
    return _table(columns, population, np.flatnonzero(rng.random(40_000) < chance))


def case_control(rng: Generator) -> pd.DataFrame:
    ill = np.arange(2000) < 400
    columns = {
        "subject": _ids(rng, 2000, 10_000),
        "smoker": (rng.random(2000) < np.where(ill, 0.4, 0.2)).astype(int),
        "ipw": np.where(ill, 1.0, 12.25),  # restores a prevalence of 2%
    }
    return _table(columns, _scored(ill, rng.normal(size=2000), 2.2, 0.02), rng.permutation(2000))


def heavy_web_users(rng: Generator) -> pd.DataFrame:
    # Most visitors come once and a few come over a hundred times.
    user = _members(rng.zipf(1.9, 700).clip(max=150))
    n = len(user)
    clicked = rng.random(n) < rng.beta(1.5, 4.5, 700)[user]
    columns = {
        "anon": np.array([f"{code:010x}" for code in rng.integers(16**10, size=700)], dtype=object)[user],
        "browser": _pick(rng, "chrome safari firefox edge", 700, [0.55, 0.3, 0.08, 0.07])[user],
        "slot": rng.integers(1, 9, n),
    }
    return _table(columns, _scored(clicked, _noise(rng, (user, 0.3)), 1.5, 0.25), rng.permutation(n))


def fraud_in_waves(rng: Generator) -> pd.DataFrame:
    day = _members(rng.poisson(np.tile([48, 48, 48, 48, 55, 25, 18], 12)))
    n = len(day)
    fraud = rng.random(n) < rng.beta(2, 14, 84)[day]
    # A day's frauds share a method, and methods last for days; honest payments are independent.
    noise = rng.normal(size=n)
    noise = np.where(fraud, 0.6 * _ar1(rng, 84, 0.6)[day] + 0.8 * noise, noise)
    columns = {
        "dt_mov": _dates("2024-04-01", 84, "%Y%m%d").astype(int)[day],
        "canal": _pick(rng, "app web pos atm", n),
        "valor": rng.lognormal(4, 1, n).round(2),
    }
    return _table(columns, _scored(fraud, noise, 2.4, 0.125))


def homes_in_postcodes(rng: Generator) -> pd.DataFrame:
    area = _members(2 + rng.negative_binomial(1.2, 0.05, 70))
    n = len(area)
    predicted = 380_000 + 60_000 * _noise(rng, (area, 0.5))
    columns = {
        "cp": _ids(rng, 70, 28_000)[area],
        "m2": (predicted / 4000 + rng.normal(0, 10, n)).round().astype(int),
        "planta": rng.integers(0, 9, n),
    }
    return _table(columns, _amounts(predicted, 30_000 * _noise(rng, (area, 0.35))), rng.permutation(n))


def overlapping_forecasts(rng: Generator) -> pd.DataFrame:
    origin, lead = np.divmod(np.arange(180 * 7), 7)
    target = origin + lead + 1
    # Every forecast of a day shares that day's outcome and most of its surprise.
    actual = 120 + 15 * _ar1(rng, 187, 0.9)
    error = 2.5 * _ar1(rng, 187, 0.5)[target] + 0.4 * (lead + 1) * rng.normal(size=len(lead))
    columns = {"issued": _dates("2023-09-01", 180, "%d-%b-%Y")[origin], "h": lead + 1}
    return _table(columns, {"actual": actual[target].round(3), "predicted": (actual[target] - error).round(3)})


# Independent rows: dates are drawn for each row and carry no shared effect


def orders_by_channel(rng: Generator) -> pd.DataFrame:
    channel = rng.choice(4, 3500, p=[0.45, 0.3, 0.15, 0.1])
    columns = {
        "order_id": _ids(rng, 3500, 9_000_000),
        "date": _dates("2024-01-01", 180)[_days(rng, 180, 3500)],
        "channel": np.array(["web", "app", "shop", "phone"], dtype=object)[channel],
        "items": 1 + rng.poisson(2, 3500),
    }
    return _table(columns, _cases(rng, 3500, 2.4, 0.25, np.array([0.2, 0.0, -0.25, -0.5])[channel]))


def credit_applications(rng: Generator) -> pd.DataFrame:
    cases = _cases(rng, 3000, 1.4, 0.15)
    risk = logit(cases["score"].clip(1e-6, 1 - 1e-6))
    # Features that drive the score group rows by risk without making them dependent.
    columns = {
        "application": _codes("APP-{:05d}", 3000),
        "received": _dates("2023-01-01", 365, "%m/%d/%Y")[_days(rng, 365, 3000)],
        "grade": np.array(list("ABCDEFG"), dtype=object)[np.digitize(risk, [-4, -3.2, -2.4, -1.6, -0.8, 0])],
        "fico": (630 - 25 * risk + rng.normal(0, 20, 3000)).round().astype(int),
        "inquiries": rng.poisson(0.5 + 4 * cases["score"]),
    }
    return _table(columns, cases)


def deliveries_by_vehicle(rng: Generator) -> pd.DataFrame:
    vehicle = rng.choice(3, 2000, p=[0.5, 0.3, 0.2])
    stops = rng.integers(1, 21, 2000)
    error = np.array([1.0, 1.3, 1.8])[vehicle] * (1.5 + 0.1 * stops) * rng.normal(size=2000)
    columns = {
        "dispatched": _dates("2024-05-01", 60 * 96, "%Y-%m-%d %H:%M", "15min")[_days(rng, 60 * 96, 2000)],
        "vehicle": np.array(["bike", "car", "van"], dtype=object)[vehicle],
        "stops": stops,
    }
    return _table(columns, _amounts(20 + 4 * stops + rng.uniform(0, 10, 2000), error))


def support_tickets(rng: Generator) -> pd.DataFrame:
    language = rng.choice(5, 2200, p=[0.5, 0.2, 0.15, 0.1, 0.05])
    right = rng.random(2200) < np.array([0.91, 0.87, 0.86, 0.82, 0.75])[language]
    topic = rng.choice(5, 2200, p=[0.35, 0.25, 0.2, 0.12, 0.08])
    columns = {
        "ticket": 40_000 + np.arange(2200),
        "opened": _dates("2024-03-01", 120, "%b %d, %Y")[_days(rng, 120, 2200)],
        "language": np.array(["en", "es", "de", "fr", "pl"], dtype=object)[language],
        "words": 5 + rng.poisson(np.where(right, 45, 38)),
    }
    return _table(columns, _labels(rng, "billing login shipping returns other", topic, right))


def subscribers(rng: Generator) -> pd.DataFrame:
    plan, tenure = rng.integers(3, size=3800), rng.integers(1, 49, 3800)
    columns = {
        "customer_id": _ids(rng, 3800, 100_000),  # named like a group, but nobody appears twice
        "plan": plan + 1,
        "tenure_months": tenure,
        "state": _codes("S{:02d}", 30)[rng.integers(30, size=3800)],
    }
    return _table(columns, _cases(rng, 3800, 2.0, expit(0.2 - 0.04 * tenure - 0.4 * plan)))


def used_cars(rng: Generator) -> pd.DataFrame:
    age, fuel = rng.integers(1, 16, 900), rng.choice(3, 900, p=[0.55, 0.3, 0.15])
    actual = 34_000 * 0.88**age * rng.lognormal(0, 0.25, 900)
    miss = (0.05 + 0.004 * age) * np.array([1.0, 1.0, 1.4])[fuel] * rng.normal(size=900)
    columns = {
        "sold": _dates("2024-01-01", 270)[_days(rng, 270, 900)],
        "model_year": 2024 - age,
        "fuel": np.array(["petrol", "diesel", "electric"], dtype=object)[fuel],
        "doors": rng.choice([3, 4, 5], 900),
    }
    return _table(columns, {"actual": actual.round(), "predicted": (actual * (1 + miss)).round()})


# Declines and steady performance


def _dated(rng: Generator, column: str, dates: np.ndarray, outcome: Columns) -> pd.DataFrame:
    """Segments are dealt at random, so none is really weaker on any metric."""
    n = len(dates)
    columns = {
        column: dates,
        "region": _pick(rng, "north south east west centre", n, [0.35, 0.25, 0.2, 0.15, 0.05]),
        "channel": _pick(rng, "web app shop", n, [0.5, 0.35, 0.15]),
        "tier": _pick(rng, "basic plus", n, [0.8, 0.2]),
    }
    return _table(columns, outcome)


def slow_slide(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 365, 3900)
    outcome = _cases(rng, 3900, 2.4, 0.25, 0.4 - 1.0 * day / 364)
    return _dated(rng, "date", _dates("2023-01-01", 365)[day], outcome)


def step_after_release(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 90, 2700)
    spread = 4 * np.where(day >= 55, 1.7, 1.0) * rng.lognormal(0, 0.12, 90)[day]
    outcome = _amounts(rng.uniform(40, 100, 2700), spread * rng.normal(size=2700))
    return _dated(rng, "Lieferdatum", _dates("2024-01-15", 90, "%d.%m.%Y")[day], outcome)


def late_collapse(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 182, 3800)
    outcome = _cases(rng, 3800, 2.6, 0.3, -1.2 * (day >= 161))
    return _dated(rng, "scored_on", _dates("2024-01-01", 182)[day], outcome)


def two_week_slide(rng: Generator) -> pd.DataFrame:
    hour = _days(rng, 14 * 24, 1800)
    right = rng.random(1800) < 0.93 - 0.2 * hour / 335
    outcome = _labels(rng, "ok scratch dent stain", rng.integers(4, size=1800), right)
    return _dated(rng, "timestamp", _dates("2024-06-03", 336, "%Y-%m-%dT%H:%M:%SZ", "h")[hour], outcome)


def growing_bias(rng: Generator) -> pd.DataFrame:
    day = np.arange(730)
    error = 3 * _ar1(rng, 730, 0.5) + 9 * (day / 729) ** 2
    outcome = _amounts(100 + 20 * np.sin(2 * np.pi * day / 365), error)
    return _dated(rng, "day", _dates("2022-01-01", 730)[day], outcome)


def early_drop(rng: Generator) -> pd.DataFrame:
    month = _days(rng, 18, 3600)
    ease = -0.5 + 1.1 * np.exp(-month / 4) + rng.normal(0, 0.05, 18)[month]
    return _dated(rng, "vintage", _dates("2022-07-01", 18, "%Y-%m", "MS")[month], _cases(rng, 3600, 1.8, 0.25, ease))


def seasonal_rate(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 365, 3600)
    # The share of positives moves with the season; the scores within each class do not.
    ill = rng.random(3600) < 0.22 + 0.1 * np.sin(2 * np.pi * (day / 365 + rng.random()))
    return _dated(rng, "date", _dates("2023-01-01", 365)[day], _scored(ill, rng.normal(size=3600), 2.2, 0.22))


def hard_weekends(rng: Generator) -> pd.DataFrame:
    # It starts on a Monday and ends on a Sunday, which tilts a naive trend line.
    day = _days(rng, 56, 2800)
    error = np.where(day % 7 >= 5, 7.0, 4.0) * rng.normal(size=2800)
    return _dated(rng, "date", _dates("2024-04-01", 56)[day], _amounts(rng.uniform(40, 100, 2800), error))


def good_and_bad_days(rng: Generator) -> pd.DataFrame:
    day = _members(5 + rng.negative_binomial(3, 0.08, 75))
    n = len(day)
    outcome = _scored(rng.random(n) < 0.35, _noise(rng, (day, 0.15)), 2.0, 0.35)
    return _dated(rng, "fecha", _dates("2024-02-01", 75, "%d/%m/%Y")[day], outcome)


def weather_spells(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 240, 3000)
    error = 5 * np.exp(0.25 * _ar1(rng, 240, 0.85))[day] * rng.normal(size=3000)
    return _dated(rng, "day", _dates("2023-03-01", 240)[day], _amounts(rng.uniform(60, 140, 3000), error))


def hard_season_each_year(rng: Generator) -> pd.DataFrame:
    day = _days(rng, 1095, 3900)
    level = 200 * (1 + 0.3 * np.sin(2 * np.pi * (day / 365 + rng.random())))
    outcome = _amounts(level * rng.uniform(0.7, 1.3, 3900), 0.06 * level * rng.normal(size=3900))
    return _dated(rng, "sales_date", _dates("2021-01-01", 1095)[day], outcome)


def growing_volume(rng: Generator) -> pd.DataFrame:
    # Thin early weeks swing widely, and can look like a peak that was later lost.
    week = _members(rng.poisson(np.geomspace(12, 250, 30)))
    n = len(week)
    outcome = _labels(rng, "keep review block", rng.integers(3, size=n), _noise(rng, (week, 0.02)) > -1.1)
    return _dated(rng, "week_of", _dates("2024-01-01", 30, step="7D")[week], outcome)


DEPENDENT: list[Scenario] = [
    Scenario("stores crossed with days, German export", stores_by_day, "mae", 33.931),
    Scenario("repeat visits, frequent patients harder", patient_visits, "recall", 0.69317, {"threshold": 0.5}),
    Scenario("wafers in lots, a few bad lots", wafers_in_lots, "mcc", 0.71374, {"threshold": 0.5}),
    Scenario("loans repeated by a bad join, no key", loans_after_bad_join, "roc_auc", 0.82101),
    Scenario("augmented copies, told by file name", augmented_images, "accuracy", 0.84134),
    Scenario("eight hospitals of unequal size", eight_hospitals, "brier", 0.098051),
    Scenario("hourly sensor, Unix time", hourly_sensor, "rmse", 1.3000),
    Scenario("heavy-tailed insurance claims", insurance_claims, "mae", 1906.9),
    Scenario("trips with rare breakdowns", trips_with_breakdowns, "rmse", 5.1962),
    Scenario("sample stratified by score", stratified_by_score, "recall", 0.64467, {"threshold": 0.2, "weight": "w"}),
    Scenario("case-control sample", case_control, "precision", 0.29476, {"threshold": 0.1, "weight": "ipw"}),
    Scenario("clicks with a few heavy users", heavy_web_users, "average_precision", 0.69194),
    Scenario("fraud in waves, dates as integers", fraud_in_waves, "f1", 0.73392, {"threshold": 0.35}),
    Scenario("homes in numeric postcodes", homes_in_postcodes, "r2", 0.80000),
    Scenario("overlapping 7-day forecasts", overlapping_forecasts, "within_tolerance", 0.81212, {"tolerance": 4}),
]

INDEPENDENT: list[Scenario] = [
    Scenario("orders in four unequal channels", orders_by_channel, "recall", 0.81353, {"threshold": 0.4}),
    Scenario("applications with risk grades", credit_applications, "roc_auc", 0.83890),
    Scenario("deliveries by vehicle and stops", deliveries_by_vehicle, "mae", 2.5433),
    Scenario("tickets in five languages", support_tickets, "accuracy", 0.87750),
    Scenario("subscribers with plan and tenure", subscribers, "precision", 0.80139, {"threshold": 0.5}),
    Scenario("used cars by year and fuel", used_cars, "mape", 0.069352),
]

DECLINES: list[Scenario] = [
    Scenario("slow slide over a year", slow_slide, "recall", nan, {"threshold": 0.5}),
    Scenario("errors step up 70% after a release", step_after_release, "mae", nan),
    Scenario("collapse in the last 3 of 26 weeks", late_collapse, "f1", nan, {"threshold": 0.5}),
    Scenario("20 points lost in two weeks", two_week_slide, "accuracy", nan),
    Scenario("bias growing over two years", growing_bias, "rmse", nan),
    Scenario("early drop, then a plateau", early_drop, "roc_auc", nan),
]

STEADY: list[Scenario] = [
    Scenario("seasonal share of positives", seasonal_rate, "recall", nan, {"threshold": 0.4}),
    Scenario("harder weekends", hard_weekends, "mae", nan),
    Scenario("good and bad days", good_and_bad_days, "f1", nan, {"threshold": 0.5}),
    Scenario("autocorrelated spells of weather", weather_spells, "mae", nan),
    Scenario("a hard season in each of three years", hard_season_each_year, "rmse", nan),
    Scenario("growing volume, weekly noise", growing_volume, "accuracy", nan),
]
