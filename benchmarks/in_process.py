"""The Python interface, with imports already done."""

import subprocess

import numpy as np
import pandas as pd
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.tasks.binary import curves
from modelready.metrics.tasks.binary.sample import BinarySample, Cut
from modelready.metrics.tasks.catalogue import TASKS
from sklearn import metrics as sk

from . import commands, inputs
from .inputs import seconds

_KEYS = ("accuracy", "precision", "recall", "f1", "roc_auc", "average_precision")


def ours(y: np.ndarray, s: np.ndarray) -> object:
    sample, at = BinarySample(y == 1, s), Cut()
    return (
        [TASKS["binary"].metrics[key].estimate(sample, at) for key in _KEYS],
        sample.confusion(at),
        curves.trace(sample, at),
    )


def sklearn(y: np.ndarray, s: np.ndarray) -> object:
    p = s >= 0.5
    by_label = (sk.accuracy_score, sk.precision_score, sk.recall_score, sk.f1_score, sk.confusion_matrix)
    by_score = (sk.roc_auc_score, sk.average_precision_score, sk.roc_curve, sk.precision_recall_curve)
    return [f(y, p) for f in by_label], [f(y, s) for f in by_score]


def arrays() -> None:
    def row(rate: float) -> list[object]:
        frame = inputs.binary(1_000_000, rate)
        y, s = frame["actual"].to_numpy(), frame["score"].to_numpy()
        inputs.WORK.mkdir(exist_ok=True)
        np.savez(inputs.WORK / "arrays.npz", y=y, s=s)
        rapid = float(
            subprocess.run(
                [*commands.peer("rapidstats"), inputs.WORK / "arrays.npz"], capture_output=True, check=True
            ).stdout
        )
        own, every = seconds(lambda: ours(y, s), 9), seconds(lambda: metrics.measure(y, s), 9)
        others = (f"{time * 1e3:.0f} ms ({time / own:.1f}x)" for time in (seconds(lambda: sklearn(y, s), 3), rapid))
        return [f"{rate:.1%}", f"{own * 1e3:.0f} ms", *others, f"{every * 1e3:.0f} ms"]

    columns = ["positives", "ModelReady, with intervals", "scikit-learn", "rapidstats", "`measure`, every metric"]
    inputs.table(
        "Seven metrics and both curves, 1M rows in memory", columns, [row(rate) for rate in (0.001, 0.05, 0.5)]
    )


def reading() -> None:
    def row(kind: str, size: int) -> list[object]:
        path, repeats = inputs.file(kind, size), 9 if size < 10**7 else 2
        bare, read = seconds(lambda: pd.read_csv(path), repeats), seconds(lambda: metrics.evaluate(path), repeats)
        whole = seconds(lambda: metrics.evaluate(path).to_dict(), 2)
        return [
            kind,
            f"{size:,}",
            f"{bare * 1e3:.0f} ms",
            f"{read * 1e3:.0f} ms ({read / bare:.1f}x)",
            f"{whole:.2f} s",
        ]

    rows = [row(kind, size) for kind in ("binary", "regression") for size in (10_000, 1_000_000, 10_000_000)]
    inputs.table(
        "Python: reading and mapping a clean CSV",
        ["input", "rows", "`pandas.read_csv`", "`evaluate`", "and `to_dict`"],
        rows,
    )


def exports() -> None:
    def row(kind: str, **options: object) -> list[object]:
        report = metrics.evaluate(inputs.file(kind, 1_000_000), by="region", **options).report
        times = (f"{seconds(lambda name=name: export.render(report, name), 3):.2f} s" for name in export.FORMATS)
        return [kind, *times, f"{len(export.render(report, 'html')) / 1e6:.1f} MB"]

    rows = [
        row("three models", targets=["recall>=0.4"], cost_miss=9, cost_false_alarm=1),
        row("regression", tolerance="10%"),
    ]
    inputs.table(
        "Exports of a finished report (1M rows, 50 segments)",
        ["input", "HTML", "PDF", "PowerPoint", "Markdown", "HTML size"],
        rows,
    )
