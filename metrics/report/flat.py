"""The plain data of a result without its nesting, for experiment trackers and data frames."""

import re
from collections.abc import Mapping
from typing import Any

Record = dict[str, Any]


def _figures(metrics: Mapping[str, Record], prefix: str = "", value: str = "value") -> Record:
    endings = {value: "", "low": "_low", "high": "_high"}
    return {f"{prefix}{key}{end}": own[name] for key, own in metrics.items() for name, end in endings.items()}


def _of_outputs(result: Record) -> Record:
    """With several, each figure is led by its output's name, in the letters that trackers allow."""
    if "r2_across_outputs" not in result:
        return _figures(result["metrics"])
    each = (_figures(own["metrics"], re.sub(r"[^\w.-]", "_", own["name"]) + ".") for own in result["models"])
    return {name: value for own in each for name, value in own.items()}


def figures(result: Record) -> dict[str, float]:
    """Numbers only. What is undefined is left out."""
    verdict, today = result["verdict"], (result["baseline"] or {}).get("metrics", {})
    found = {
        "ready": verdict["status"] == "ready",
        "targets": len(verdict["targets"]),
        "targets_met": sum(target["status"] == "met" for target in verdict["targets"]),
        "risks": len(result["risks"]),
        "cases": result["cases"],
        "threshold": result.get("threshold"),
        **(result.get("confusion") or {}),
        **_of_outputs(result),
        **{f"baseline_{key}": own["value"] for key, own in today.items()},
        **_figures(today, "difference_", "difference"),
    }
    return {name: float(value) for name, value in found.items() if value is not None}


def _row(record: Record) -> Record:
    found: Record = {}
    for name, value in record.items():
        if name == "metrics":
            found |= _figures(value)
        elif name == "verdict":
            found[name] = value["status"]
        elif isinstance(value, dict):
            found |= _figures({name: value}) if "low" in value else value
        else:
            found[name] = value
    return found


def tables(result: Record) -> dict[str, list[Record]]:
    """Each list of records that has any, under its name in the JSON."""
    lists = result | {
        "metrics": [{"metric": key, **figure} for key, figure in result["metrics"].items()],
        "targets": result["verdict"]["targets"],
        "baseline": [{"metric": key, **own} for key, own in (result["baseline"] or {}).get("metrics", {}).items()],
        "trend": (result["trend"] or {}).get("periods"),
    }
    return {
        name: list(map(_row, rows))
        for name, rows in lists.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
    }
