"""From an analyst's settings to the conditions that the numbers are computed under."""

from ..core import stops
from ..core.binary import BinarySample
from ..core.multiclass import MulticlassSample
from ..core.regression import RegressionSample
from ..core.sample import Conditions, Costs, Sample
from ..errors import InputError, Option
from ..settings import Settings, Task, option_name, parse_margin

ONLY_FOR: dict[str, tuple[Task, ...]] = {
    **dict.fromkeys(("threshold", "model_thresholds"), ("binary", "multiclass")),
    **dict.fromkeys(
        ("positive", "goal", "rate", "amount", "cost_miss", "cost_false_alarm", "cost_review", "equal_workload"),
        ("binary",),
    ),
    **dict.fromkeys(("tolerance", "tolerance_low", "features", "cost_high", "cost_low"), ("regression",)),
}


def conditions_for(sample: Sample, settings: Settings, threshold: float | None) -> Conditions:
    for name, tasks in ONLY_FOR.items():
        if sample.task not in tasks and getattr(settings, name) != getattr(Settings(), name):
            raise InputError(
                "bad_option",
                "{value} applies to {other_value} tasks, but this file was read as {task}. Leave it out, or set "
                "{task_option}.",
                value=option_name(name),
                other_value=" and ".join(tasks),
                task=sample.task,
                task_option=Option("task"),
            )
    costs = Costs(
        settings.cost_miss, settings.cost_false_alarm, settings.cost_review, settings.cost_high, settings.cost_low
    )
    priced = costs if costs != Costs() or settings.amount else None
    volume = settings.monthly_cases or len(sample)
    if isinstance(sample, RegressionSample):
        margin, relative = (
            parse_margin(settings.tolerance) if settings.tolerance else (stops.starting_margin(sample, False), False)
        )
        low = parse_margin(settings.tolerance_low)[0] if settings.tolerance_low else None
        return Conditions(
            margin, relative=relative, low_margin=low, features=settings.features, costs=priced, volume=volume
        )
    ranked = ranked_sample(sample)
    if ranked is None and threshold is not None:
        raise InputError(
            "bad_option",
            "A threshold needs scores, but this file has predicted labels only. Leave {threshold_option} out.",
            threshold_option=Option("threshold"),
        )
    if threshold is None:
        threshold = 0.5 if ranked is None else ranked.starting_threshold
    weight = None
    if settings.rate is not None and isinstance(sample, BinarySample):
        if not sample.has_both_classes:
            raise InputError(
                "bad_option",
                "A production rate needs both classes in the file. Leave {rate_option} out.",
                rate_option=Option("rate"),
            )
        weight = (1 - settings.rate) / settings.rate * len(sample.positives) / len(sample.negatives)
    return Conditions(threshold, settings.rule == "above", weight, costs=priced, volume=volume)


def ranked_sample(sample: Sample) -> BinarySample | None:
    """What a classifier's slider cuts, if it has one."""
    if isinstance(sample, MulticlassSample):
        return sample.decisions
    return sample if isinstance(sample, BinarySample) and sample.has_scores else None
