"""In the page's own words, a setting goes by the label of its control."""

from metrics.errors import Option

LABELS = {
    "actual": "Actual values",
    "actuals": "Add a file of actual values",
    "predicted": "Predictions",
    "baseline": "In use today",
    "task": "Task",
    "positive": "Positive class",
    "positive_name": "Reports call it",
    "scores": "Scores are",
    "flagged_as": "Predicted label for the positive class",
    "weight": "Weights",
    "count": "Counts of cases",
    "where": "Keep only rows where",
    "pool": "Pool all rows",
    "model_column": "Column that names the model",
    "id": "Id of a case",
    "time": "Date",
    "independent": "Fixed groups, which widen no range",
    "date_order": "Order of day and month",
    "decimal": "Decimal mark",
    "encoding": "Text encoding",
    "sheet": "Sheet",
    "threshold": "Threshold",
    "rule": "Flag scores",
    "goal": "Suggest a threshold",
    "tolerance": "Tolerance",
    "tolerance_low": "Separate limit for too low",
    "unit": "Unit",
    "features": "Features",
    "targets": "Targets",
    "rate": "Positives in production (%)",
    "cost_miss": "Cost of a miss",
    "amount": "Plus the amount in",
    "cost_false_alarm": "Cost of a false alarm",
    "cost_review": "Cost of any review",
    "cost_high": "Cost per unit too high",
    "cost_low": "Cost per unit too low",
    "currency": "Currency",
    "monthly_cases": "Cases a month",
    "by": "Segment by",
    "period": "By",
    "metric": "Metric",
    "model": "In the live panel",
    "model_thresholds": "Other model's threshold",
    "equal_workload": "Compare at equal workload",
}


def as_control(option: Option) -> str:
    label = LABELS[option.name]
    return f"“{label}”" if option.value is None else f"“{label}: {option.value}”"
