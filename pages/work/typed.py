"""From what is typed in a field to settings. `parse_number` reads every number."""

from typing import Any

from metrics.errors import InputError, Question
from metrics.expressions import Requirement, parse_number
from metrics.judging.evaluation import Evaluation
from metrics.language import Message
from metrics.report.numerals import exact, exact_percent
from metrics.tasks.metric import Metric

Changes = dict[str, Any]
SIGNS = {"higher": ">=", "lower": "<=", "zero": "<="}


def percent(text: str, option: str, *, asks_up_to: float = 0.0) -> str:
    """A field in percent, where the sign may be left out. A number up to `asks_up_to` could be a fraction."""
    if text.strip().endswith("%"):
        return f"{exact_percent(parse_number(text, option))}%"
    number = parse_number(text, option)
    if 0 < number <= asks_up_to:
        answers: dict[str, Changes] = {choice: {} for choice in (f"{exact_percent(number)}%", f"{exact(number)}%")}
        first, second = answers
        remedy = Message("Type it with its % sign.")
        raise Question("which_share", "Do you mean {first} or {second}?", remedy, answers, first=first, second=second)
    return f"{exact(number)}%"


def target(
    metric: Metric, text: str, scope: str = "", sign: str | None = None, spread: str | None = None
) -> Requirement:
    """`scope` is what follows the bound, such as " in every region"."""
    if not text.strip():
        raise InputError("bad_target", "Type the value that the model must reach.")
    if spread:
        is_share = spread == "ratio" or metric.unit == "share"
        bound = percent(text, "targets", asks_up_to=0.999) if is_share else exact(parse_number(text, "targets"))
        return Requirement(f"{metric.key} {spread}{'>=' if spread == 'ratio' else '<='}{bound}{scope}")
    if "baseline" in text.casefold():
        bound = text.strip()
    elif metric.unit == "share":
        bound = percent(text, "targets", asks_up_to=1.0 if metric.better == "higher" else 0.999)
    else:
        bound = percent(text, "targets") if "%" in text else exact(parse_number(text, "targets"))
    return Requirement(f"{metric.key}{sign or SIGNS[metric.better]}{bound}{scope}")


def against_today(metric: Metric, way: str, text: str) -> str:
    """The bound for being better, or no worse, by so much. For an amount, a percentage is of today's value."""
    is_up = (way == "better") == (metric.better == "higher")
    if metric.unit != "share" and text.strip().endswith("%"):
        return f"{1 + abs(parse_number(text, 'targets')) * (1 if is_up else -1):.12g}*baseline"
    size = abs(parse_number(text.strip().removesuffix("%") or "0", "targets"))
    return (
        f"baseline{'+' if is_up else '-'}{exact(size)}{'%' if metric.unit == 'share' else ''}" if size else "baseline"
    )


def with_target(evaluation: Evaluation, new: Requirement, instead_of: Requirement | None = None) -> Changes:
    """It takes the place of the one that was edited, or of one on the same metric and rows."""
    wanted = evaluation.settings.targets

    def is_replaced(old: Requirement) -> bool:
        kinds = [(evaluation.task.find_metric(t.metric).key, t.scope, t.spread, not t.factor) for t in (old, new)]
        is_alike = kinds[0] == kinds[1]
        return old == instead_of if instead_of in wanted else is_alike

    kept = [new if is_replaced(old) else old for old in wanted]
    # A removed target's field can still speak once, which must not bring it back.
    return {"targets": list(dict.fromkeys(kept if instead_of else [*kept, new]))}


def output_margin(evaluation: Evaluation, output: str, text: str) -> Changes:
    others = {name: margin for name, margin in evaluation.own_margins.items() if name != output}
    return {"output_tolerances": others | ({output: text.strip()} if text.strip() else {})}


def margin_holding(evaluation: Evaluation, share: float, *, in_percent: bool) -> Changes:
    slider = evaluation.lead.slider
    assert slider is not None and slider.holding is not None
    if not 0 < share <= 1:
        raise InputError("bad_margin", "Type a share above 0% and up to 100%.")
    if (margin := slider.holding(share, in_percent)) == float("inf"):
        raise InputError("bad_margin", "No margin holds that many. Lower the share, or widen the limit for too low.")
    return {"tolerance": f"{exact_percent(margin)}%" if in_percent else exact(margin)}


def low_limit(evaluation: Evaluation, text: str) -> Changes:
    """In the tolerance's own unit. A limit is a size, so its minus sign says nothing."""
    slider, size = evaluation.lead.slider, text.strip().lstrip("-−")
    if not size:
        return {"tolerance_low": None}
    if slider and slider.in_percent:
        return {"tolerance_low": percent(size, "tolerance_low")}
    if size.endswith("%"):
        raise InputError("bad_margin", "The tolerance is in units. Switch it to percent first, or leave out the %.")
    return {
        "tolerance": evaluation.settings.tolerance or exact(evaluation.at),
        "tolerance_low": exact(parse_number(size, "tolerance_low")),
    }
