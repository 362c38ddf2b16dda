"""Writes the sample files: python assets/make_samples.py

Three come from real scikit-learn models, cross-validated on its bundled data sets. The others are synthetic. Fraud and
delivery each have a planted weak segment, and the delivery model also slips in the last quarter.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDS = KFold(5, shuffle=True, random_state=0)


def breast_cancer() -> pd.DataFrame:
    data = datasets.load_breast_cancer(as_frame=True)
    malignant = data.target == 0
    frame = pd.DataFrame({"actual": np.where(malignant, "malignant", "benign")})
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "forest": RandomForestClassifier(random_state=0),
    }
    for name, model in models.items():
        chances = cross_val_predict(model, data.data, malignant, cv=FOLDS, method="predict_proba")
        frame[f"{name}_probability"] = chances[:, 1].round(4)
    return frame.assign(radius=data.data["mean radius"], texture=data.data["mean texture"])


def digits() -> pd.DataFrame:
    data = datasets.load_digits()
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
    chances = cross_val_predict(model, data.data, data.target, cv=FOLDS, method="predict_proba")
    columns = {f"prob_{digit}": chances[:, digit].round(5) for digit in range(10)}
    columns["previous_predicted"] = cross_val_predict(GaussianNB(), data.data, data.target, cv=FOLDS)
    return pd.DataFrame({"actual": data.target, **columns, "ink": data.data.sum(axis=1).astype(int)})


def diabetes() -> pd.DataFrame:
    data = datasets.load_diabetes(as_frame=True, scaled=False)
    frame = pd.DataFrame({"actual": data.target.astype(int)})
    models = {"ridge": make_pipeline(StandardScaler(), Ridge()), "forest": RandomForestRegressor(random_state=0)}
    for name, model in models.items():
        frame[f"{name}_prediction"] = cross_val_predict(model, data.data, data.target, cv=FOLDS).round(1)
    return frame.assign(age=data.data["age"].astype(int), bmi=data.data["bmi"])


def fraud(rows: int = 10_000) -> pd.DataFrame:
    random = np.random.default_rng(11)
    channel = random.choice(["web", "store", "app", "phone"], rows, p=[0.35, 0.3, 0.2, 0.15])
    is_fraud = random.random(rows) < np.where(channel == "phone", 0.03, 0.018)
    signal = is_fraud * np.where(channel == "phone", 1.3, 2.7) + random.normal(size=rows)
    return pd.DataFrame(
        {
            "date": np.sort(np.datetime64("2026-01-01") + random.integers(0, 365, rows)),
            "channel": channel,
            "amount": random.lognormal(4.2 + 1.1 * is_fraud, 0.8).round(2),
            "label": np.where(is_fraud, "fraud", "legit"),
            "score": expit(2.2 * signal - 6.2).round(5),
            "previous_score": expit(1.4 * (signal + random.normal(0, 0.9, rows)) - 5.4).round(5),
        }
    )


def delivery(rows: int = 5_000) -> pd.DataFrame:
    random = np.random.default_rng(3)
    day = np.sort(random.integers(0, 182, rows))
    area = random.choice(["centre", "north", "south", "suburbs"], rows, p=[0.35, 0.25, 0.25, 0.15])
    distance = random.gamma(4, np.where(area == "suburbs", 1.5, 0.9))
    expected = 14 + 4.2 * distance
    spread = np.where(area == "suburbs", 6.0, 3.6) * np.where(day > 140, 1.12, 1.0)
    return pd.DataFrame(
        {
            "date": np.datetime64("2026-06-01") + day,
            "area": area,
            "distance_km": distance.round(1),
            "amount": random.lognormal(3.3, 0.4, rows).round(2),
            "actual": np.maximum(expected + spread * (random.gamma(6, 1, rows) - 5.8) / 6**0.5, 6).round(1),
            "predicted": (expected + random.normal(0, 1, rows)).round(1),
            "previous_predicted": (16 + 3.6 * distance + random.normal(0, 2, rows)).round(1),
        }
    )


def demand(parts: int = 150, weeks: int = 26) -> pd.DataFrame:
    """Weekly sales of spare parts, forecast one to four weeks ahead. The slow ones sell nothing in most weeks."""
    random = np.random.default_rng(5)
    part, week = np.divmod(np.arange(parts * weeks), weeks)
    family = np.array(["filters", "brakes", "sensors"])[part % 3]
    usual = (random.lognormal(0, 0.6, parts) * np.resize([24, 6, 0.5], parts))[part]
    expected, horizon = usual * (1 + 0.15 * np.sin(week)), week % 4 + 1
    forecast = expected * random.lognormal(0, 0.05 * horizon)
    return pd.DataFrame(
        {
            "date": np.datetime64("2026-06-01") + 7 * week,
            "part": [f"P{number:03}" for number in part + 1],
            "family": family,
            "horizon": horizon,
            "actual": random.poisson(expected),
            "forecast": forecast.round(1),
            "p10": stats.poisson.ppf(0.1, forecast).astype(int),
            "p90": stats.poisson.ppf(0.9, forecast).astype(int),
            "planner_forecast": np.round(1.1 * expected * random.lognormal(0, 0.2, len(part))).astype(int),
        }
    )


if __name__ == "__main__":
    for make in (fraud, delivery, demand, breast_cancer, diabetes, digits):
        make().to_csv(Path(__file__).parent / "samples" / f"{make.__name__}.csv", index=False)
