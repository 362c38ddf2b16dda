"""In the page's own words, a setting goes by the label of its control."""

from metrics.errors import Option
from metrics.language import N_, gettext
from metrics.settings import worded

LABELS = {
    "actual": N_("Actual values"),
    "actuals": N_("Add a file of actual values"),
    "predicted": N_("Predictions"),
    "baseline": N_("In use today"),
    "task": N_("Task"),
    "positive": N_("Positive class"),
    "positive_name": N_("Reports call it"),
    "scores": N_("Scores are"),
    "direction": N_("Positive cases score"),
    "baseline_direction": N_("Today, positive cases score"),
    "lower": N_("Low end of range"),
    "upper": N_("High end of range"),
    "level": N_("The range should hold (%)"),
    "total_by": N_("Add up by"),
    "output_tolerances": N_("Tolerance of each output"),
    "flagged_as": N_("Predicted label for the positive class"),
    "weight": N_("Weights"),
    "count": N_("Counts of cases"),
    "where": N_("Keep only rows where"),
    "pool": N_("Pool all rows"),
    "model_column": N_("Column that names the model"),
    "id": N_("Id of a case"),
    "time": N_("Date"),
    "independent": N_("Fixed groups, which widen no range"),
    "date_order": N_("Order of day and month"),
    "decimal": N_("Decimal mark"),
    "encoding": N_("Text encoding"),
    "sheet": N_("Sheet"),
    "threshold": N_("Threshold"),
    "rule": N_("Flag scores"),
    "goal": N_("Suggest a threshold"),
    "tolerance": N_("Tolerance"),
    "tolerance_low": N_("Separate limit for too low"),
    "unit": N_("Unit"),
    "features": N_("Features"),
    "targets": N_("Targets"),
    "rate": N_("Positives in production (%)"),
    "cost_miss": N_("Cost of a miss"),
    "amount": N_("Plus the amount in"),
    "cost_false_alarm": N_("Cost of a false alarm"),
    "cost_review": N_("Cost of any review"),
    "cost_high": N_("Cost per unit too high"),
    "cost_low": N_("Cost per unit too low"),
    "currency": N_("Currency"),
    "monthly_cases": N_("Cases a month"),
    "by": N_("Segment by"),
    "period": N_("By"),
    "metric": N_("Metric"),
    "model": N_("In the live panel"),
    "model_thresholds": N_("Other model's threshold"),
    "equal_workload": N_("Compare at equal workload"),
    "language": N_("Language"),
}


def label_of(setting: str) -> str:
    return gettext(LABELS[setting])


def as_control(option: Option) -> str:
    label = label_of(option.name)
    return f"“{label}”" if option.value is None else f"“{label}: {worded(option.value)}”"
