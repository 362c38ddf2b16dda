"""Reports of format 1, brought to today's shape as they are read. Their figures and words stay as they were saved.

They had no keys, so this is the one place that goes by English titles.
"""

from typing import Any

_SECTIONS = {
    "Trade-off": ("tradeoff", "setting"),
    "Money": ("money", "setting"),
    "Over time": ("trend", "finding"),
    "Method": ("method", "method"),
}
_TABLES = {"Data": "sources", "Settings": "settings", "How the file was read": "reading", "Skipped rows": "skipped"}
_CHARTS = {"ranges": "ranges", "band": "timeline", "area": "histogram", "dots": "scatter", "heat": "scatter"}


def upgraded(report: dict[str, Any]) -> dict[str, Any]:
    report["format"], panel = 2, report["panel"]
    statuses = panel["slots"]["verdict.status"]
    report["status"] = statuses[min(panel["slider"]["start"] if panel["slider"] else 0, len(statuses) - 1)]
    panel["cautions"] = panel.pop("risks")
    _add_brief(report, panel)
    for chart in panel["charts"]:
        _name_chart(chart)
    for section in report["sections"]:
        section["key"], section["kind"] = _SECTIONS.get(section["title"], (section["title"].lower(), "finding"))
        for block in section["blocks"]:
            if block["type"] == "chart":
                _name_chart(block)
            elif block["type"] == "table":
                block["key"] = _TABLES.get(block["title"], section["key"])
                block["is_technical"] = block["title"] == "Differences on the same rows"
    return report


def _add_brief(report: dict[str, Any], panel: dict[str, Any]) -> None:
    """From the texts that it holds. Its targets are listed, and not drawn."""
    slots = panel["slots"]
    slots["brief.headline"] = slots["verdict.reason"]
    for place, card in enumerate([card for card in panel["cards"] if card["headline"]][:3]):
        slots[f"figure{place}.label"] = [card["name"]]
        for new, old in (("value", "value"), ("unit", "unit"), ("detail", "sentence")):
            slots[f"figure{place}.{new}"] = slots.get(f"{card['key']}.{old}", [""])
    for place, title in enumerate(panel["targets"]):
        slots[f"target{place}.name"] = [f"{title}:"]
        for new, old in (("shown", "value"), ("bound", "range")):
            slots[f"target{place}.{new}"] = slots.get(f"target{place}.{old}", [""])
    tested_on = ", ".join([f"Tested on {report['rows']:,} rows", *report["scope"]])
    question = panel["slider"]["label"] if panel["slider"] else ""
    no_risks = "This report was saved before risks were listed. Read its evidence."
    panel["brief"] = {"tested_on": tested_on, "no_risks": no_risks, "question": question}


def _name_chart(chart: dict[str, Any]) -> None:
    across, down = ("labels" in chart[axis] for axis in ("x", "y"))
    if across:
        kind = "matrix" if down else "timeline"
    else:
        kind = _CHARTS.get(chart["series"][0]["kind"], "curve") if chart["series"] else "curve"
    chart["key"] = chart["kind"] = kind
