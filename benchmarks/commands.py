"""Whole processes: the command line, beside the peers, each in its own environment."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from tests.driving import COMMAND

from . import inputs

PEERS = {
    "evidently": ["evidently==0.7.23", "pandas<3"],
    "skore": ["skore==0.28.0"],
    "rapidstats": ["rapidstats==0.4.2", "numpy", "pyarrow"],
}
_BARE = """
import sys, numpy, pyarrow.csv
numpy.sort(numpy.from_dlpack(pyarrow.csv.read_csv(sys.argv[1])[2].combine_chunks()))
"""
_IN_DUCKDB = """
import sys, duckdb
from modelready import metrics
metrics.evaluate(duckdb.read_parquet(sys.argv[1]), by="region", targets="recall>=30%", output=sys.argv[2])
"""
# A child inherits its parent's peak memory, so each command is started from a small, fresh process.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1e6 * 1.024)
sys.exit(bool(status))
"""


def peer(name: str) -> list[Path]:
    folder = inputs.WORK / name
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "--quiet", *PEERS[name]], check=True)
        (folder / "installed").touch()
    return [folder / "bin" / "python", Path(__file__).parent / "peers" / f"with_{name}.py"]


def measure(command: list, repeats: int = 3) -> tuple[float, float]:
    """Median seconds, and peak gigabytes."""
    environment, runs = os.environ | {"DO_NOT_TRACK": "1", "MPLBACKEND": "agg"}, []
    for _ in range(repeats):
        run = subprocess.run(
            [sys.executable, "-c", _MEASURE, *command], env=environment, capture_output=True, text=True
        )
        if run.returncode:
            raise RuntimeError(run.stderr[-2000:])
        runs.append([float(number) for number in run.stdout.split()])
    return median(run[0] for run in runs), max(run[1] for run in runs)


def to_html(path: Path) -> list:
    return [COMMAND, "evaluate", path, "--output", inputs.WORK / "report.html"]


def beside_peers() -> None:
    rows = []
    for task in ("binary", "regression"):
        path = inputs.file(task, 1_000_000)
        ours = measure(to_html(path), 5)[0]
        theirs = [measure([*peer(name), path, task, inputs.WORK / "peer.html"])[0] for name in ("evidently", "skore")]
        rows.append([task, f"{ours:.2f} s", *(f"{time:.1f} s ({time / ours:.1f}x)" for time in theirs)])
    inputs.table("1M-row CSV to HTML report, whole process", ["task", "ModelReady", "Evidently", "skore"], rows)


def beside_a_bare_read() -> None:
    rows = []
    for task, size in [(task, size) for task in ("binary", "regression") for size in (10**6, 10**7)]:
        path = inputs.file(task, size)
        ours, bare = measure(to_html(path))[0], measure([sys.executable, "-c", _BARE, path])[0]
        rows.append([task, f"{size:,}", f"{bare:.2f} s", f"{ours:.2f} s ({ours / bare:.1f}x)"])
    inputs.table("Beside a bare Arrow read and sort", ["task", "rows", "bare", "CSV to HTML"], rows)


def at_scale() -> None:
    exports = (part for kind in ("html", "pdf", "pptx", "md") for part in ("--output", inputs.WORK / f"report.{kind}"))
    jobs = {
        "100 models of 10,000 rows, to all four exports": [
            COMMAND,
            "evaluate",
            inputs.file("100 models", 10**4),
            *exports,
        ],
        "200M rows of Parquet in DuckDB, two classes and 50 segments, to HTML": [
            *(sys.executable, "-c", _IN_DUCKDB),
            *(inputs.for_duckdb(200_000_000), inputs.WORK / "report.html"),
        ],
    }
    rows = [[job, "{:.1f} s, {:.2f} GB".format(*measure(command))] for job, command in jobs.items()]
    inputs.table("Many models, and many rows", ["job", "whole process"], rows)


def by_input() -> None:
    rows = []
    for kind in (kind for kind in inputs.KINDS if kind != "100 models"):
        too_large = kind in ("100 columns", "Excel", "100 classes, probabilities", "100 classes, labels")
        cells = [
            "{:.2f} s, {:.2f} GB".format(*measure(to_html(inputs.file(kind, size)), 3 if size < 10**7 else 1))
            for size in (10_000, 1_000_000, 10_000_000)[: 3 - too_large]
        ]
        rows.append([kind, *cells, *["—"] * too_large])
    inputs.table("File to HTML report: time and peak memory", ["input", "10k rows", "1M rows", "10M rows"], rows)
