"""A project over time: its targets' figures by version, and what changed since the last."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..expressions import Requirement
from ..judging import history
from ..language import N_, gettext
from ..stats.estimate import Figure
from ..tasks.metric import Metric
from . import charts
from .model import Axis, Block, Chart, Report, Section, Series, TableBlock, Text
from .numerals import DASH
from .sentences import paragraph
from .wording import Wording

Metrics = Mapping[str, Metric]


def _is_comparable(now: history.Result, then: Report) -> bool:
    has_swapped_classes = then.panel.classes[:1] == [now.get("positive")]
    return now["task"] == then.task and not has_swapped_classes


def as_dict(now: history.Result, previous_id: str, then: Report, metrics: Metrics) -> dict[str, Any]:
    if not _is_comparable(now, then):
        template = N_("The report {id} is of another task or positive class, so it cannot be compared.")
        raise InputError("other_task", template, id=previous_id)
    found = {
        key: {"value": c.then, "difference": c.now - c.then, "low": c.low, "high": c.high, "changed": c.is_real}
        for key, c in history.changes(now, then.result, metrics).items()
    }
    return {"id": previous_id, "metrics": found, "distribution_changed": history.has_shifted(now, then.result)}


def trend(now: Report, then: Report, metrics: Metrics) -> str:
    """In a few words, for a list."""
    real = [change for change in _watched(now, then, metrics) if change.is_real]
    if not _is_comparable(now.result, then):
        return ""
    if any(_follows_the_setting(change, now, then) for change in real):
        return gettext("→ Changed, at another setting")
    if any(change.is_worse for change in real):
        return gettext("↓ Worse than the last version")
    return gettext("↑ Better than the last version") if real else gettext("→ No clear change")


def _watched(now: Report, then: Report, metrics: Metrics) -> list[history.Change]:
    found = history.changes(now.result, then.result, metrics) if _is_comparable(now.result, then) else {}
    return [found[metric.key] for metric in history.watched(now.result, metrics) if metric.key in found]


def _has_moved(now: Report, then: Report) -> bool:
    return any(now.result.get(key) != then.result.get(key) for key in ("threshold", "tolerance"))


def _follows_the_setting(change: history.Change, now: Report, then: Report) -> bool:
    """Then the change says nothing about the model."""
    return change.metric.moves and _has_moved(now, then)


def _words(report: Report) -> Wording:
    return Wording(report.settings.get("unit", ""), report.settings.get("currency", "$"))


def _name(metric: Metric) -> str:
    """A report with a baseline leads with money against today, which this is not."""
    name = gettext(metric.name)
    return gettext("{name} against no model", name=name) if metric.unit == "money" else name


def section(now: Report, then: Report, metrics: Metrics) -> Section:
    words, rows = _words(now), []
    for change in (watched := _watched(now, then, metrics)):
        metric, gap = change.metric, Figure(change.now - change.then, change.low, change.high)
        finding = (N_("Worse") if change.is_worse else N_("Better")) if change.is_real else N_("May be chance")
        if change.is_real and _follows_the_setting(change, now, then):
            finding = N_("At another setting")
        figures = [
            words.value(metric, change.then),
            words.value(metric, change.now),
            words.change(metric, change.now - change.then),
        ]
        rows.append([_name(metric), *figures, words.change_range(metric, gap) or DASH, gettext(finding)])
    columns = [
        gettext(name)
        for name in (N_("Metric"), N_("Then"), N_("Now"), N_("Difference"), N_("95% range"), N_("Finding"))
    ]
    title = gettext("Against “{title}” of {day}", title=then.title, day=then.day)
    blocks: list[Block] = [Text(_finding(watched, now, then), "lead"), Text(_what_else(now, then))]
    blocks += [TableBlock("changes", title, columns, rows, [0, 5], is_key=True)] if rows else []
    return Section("previous", "finding", gettext("Since the last version"), blocks)


def _finding(changes: Sequence[history.Change], now: Report, then: Report) -> str:
    if not changes:
        return gettext("The two versions have no figure in common.")
    if not (real := [change for change in changes if change.is_real]):
        return gettext("No figure has changed by more than chance since the last version.")
    change = max(real, key=lambda change: change.is_worse)
    if _follows_the_setting(change, now, then):
        template = N_("The setting has moved, so this may not be the model's doing: {term} is {now}, against {then}.")
    elif change.is_worse:
        template = N_("Worse than the last version, by more than chance: {term} is {now}, against {then}.")
    else:
        template = N_("Better than the last version, by more than chance: {term} is {now}, against {then}.")
    new, old = (_words(now).with_unit(change.metric, value) for value in (change.now, change.then))
    return gettext(template, term=gettext(change.metric.term), now=new, then=old)


def _what_else(now: Report, then: Report) -> str:
    """All that could explain a change, apart from the model."""
    old_targets, new_targets = ({check["target"] for check in r.result["verdict"]["targets"]} for r in (then, now))
    targets = gettext("The targets are the same.")
    if old_targets != new_targets:
        targets = gettext(
            "The targets have changed; they were: {targets}.", targets="; ".join(then.panel.targets) or DASH
        )
    setting = gettext("The setting is the same.") if now.panel.slider else ""
    if _has_moved(now, then):
        setting = gettext(
            "The setting has moved from “{then}” to “{now}”.",
            then=then.panel.setting or DASH,
            now=now.panel.setting or DASH,
        )
    shift = {
        True: N_("The predictions are distributed differently."),
        False: N_("The predictions are distributed alike."),
        None: N_("One of the reports does not hold the distribution of its predictions."),
    }[history.has_shifted(now.result, then.result)]
    same = {source.sha256 for source in now.sources} == {source.sha256 for source in then.sources}
    return paragraph(targets, setting, gettext(shift), gettext("Both are on the same file.") if same else "")


def _labels(reports: Sequence[Report]) -> list[str]:
    """Days where they tell the versions apart, and else titles."""
    days = [report.created[:10] for report in reports]
    return days if len(set(days)) == len(days) else [f"{n}: {r.title[:16]}" for n, r in enumerate(reports, 1)]


def over_versions(reports: Sequence[Report], metrics: Metrics) -> list[Block]:
    """Oldest first. A chart for each metric that the latest has a target on."""
    latest, found = reports[-1], list[Block]()
    x = Axis("", -0.5, len(reports) - 0.5, labels=_labels(reports))
    wanted = {check["metric"]: Requirement(check["target"]) for check in latest.result["verdict"]["targets"]}
    for metric in history.watched(latest.result, metrics):
        figures: list[dict[str, Any]] = [
            r.result["metrics"].get(metric.key, {}) if _is_comparable(latest.result, r) else {} for r in reports
        ]
        values, lows, highs = (
            charts.coordinates(figure.get(end) for figure in figures) for end in ("value", "low", "high")
        )
        places, target = charts.coordinates(range(len(reports))), wanted.get(metric.key)
        series = [
            Series("band", gettext("95% range"), places, values, low=lows, high=highs),
            Series("line", "", places, values),
            Series("dots", "", places, values),
        ]
        bound = target.bound if target and not (target.factor or target.spread or target.output) else None
        if bound is not None:
            series.append(charts.line(gettext("Target"), [x.low, x.high], [bound] * 2, "good", dashed=True))
        against = [(report.result.get("baseline") or {}).get("metrics", {}).get(metric.key, {}) for report in reports]
        todays = charts.coordinates(figure.get("value") for figure in against)
        if any(against):
            series.append(charts.reference(gettext("In use today"), places, todays))
        y = charts.metric_axis(metric, [*lows, *highs, *values, *todays, bound])
        found.append(Chart("versions", "timeline", gettext("{name} by version", name=_name(metric)), x, y, series))
    return found
