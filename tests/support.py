"""Synthetic data and short cuts that the tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
from modelready import metrics
from modelready.metrics.reading.tables.source import Source
from scipy.special import expit, softmax

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "assets" / "samples"
HOSTILE = "</script><b>x</b> $a$ __y__ =1+1"


def binary(rows=400, rate=0.3, gap=2.0, seed=0):
    random = np.random.default_rng(seed)
    actual = random.random(rows) < rate
    return pd.DataFrame(
        {"actual": actual * 1, "score": expit(random.normal(size=rows) + gap * (actual - 0.5)).round(4)}
    )


def regression(rows=400, noise=400.0, seed=0):
    random = np.random.default_rng(seed)
    actual = random.uniform(1500, 9000, rows).round(2)
    return pd.DataFrame({"actual": actual, "predicted": (actual + random.normal(0, noise, rows)).round(2)})


def multiclass(rows=400, classes=("bird", "cat", "dog"), seed=0):
    random = np.random.default_rng(seed)
    codes = random.integers(0, len(classes), rows)
    chances = softmax(random.normal(size=(rows, len(classes))) + 2 * np.eye(len(classes))[codes], axis=1)
    return pd.DataFrame(
        {"actual": np.array(classes)[codes], **{f"prob_{name}": chances[:, at] for at, name in enumerate(classes)}}
    )


def multilabel(rows=400, labels=("billing", "delay", "damage"), seed=0):
    """A row that is hard is hard for every label."""
    random = np.random.default_rng(seed)
    actual = random.random((rows, len(labels))) < np.linspace(0.4, 0.15, len(labels))
    scores = expit(random.normal(size=actual.shape) + random.uniform(0, 5, (rows, 1)) * (actual - 0.5))
    sides = (("true", actual * 1), ("score", scores))
    return pd.DataFrame({f"{name}_{side}": each[:, at] for side, each in sides for at, name in enumerate(labels)})


def from_counts(tp, fn, fp, tn):
    """Two scores only, so that no threshold can be tuned."""
    counts = [tp, fn, fp, tn]
    return pd.DataFrame({"actual": np.repeat([1, 1, 0, 0], counts), "score": np.repeat([0.9, 0.1, 0.9, 0.1], counts)})


def read(content, **options):
    """Evaluate a file's text or bytes."""
    return metrics.evaluate(Source("file.csv", content.encode() if isinstance(content, str) else content), **options)


def values(result):
    return {key: figure.value for key, figure in result.metrics.items()}
