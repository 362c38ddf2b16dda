"""Sentences that every task shares: cautions, money, and how a threshold was chosen."""

from collections.abc import Callable, Sequence
from typing import Any

from ..judging.evaluation import Evaluation
from ..judging.model import Suggestion
from ..language import N_, gettext, ngettext
from ..settings import ALL_COLUMNS
from ..stats.estimate import Array, Figure
from ..tasks.task import Finding
from .numerals import count, exact, exact_percent
from .wording import Wording


def paragraph(*sentences: object) -> str:
    return " ".join(str(sentence) for sentence in sentences if sentence)


def joined(items: Sequence[str]) -> str:
    return (
        items[0] if len(items) == 1 else gettext("{first} and {second}", first=", ".join(items[:-1]), second=items[-1])
    )


def of_output(name: str | None, finding: str) -> str:
    return gettext("Output “{name}”: {finding}", name=name, finding=finding) if name else finding


def cases(number: float) -> str:
    shown = count(number)
    return ngettext("{n} case", "{n} cases", 1 if shown == "1" else number, n=shown)


def newly_right(cells: Array) -> str:
    """`cells` has the mass by whether the model is right, by the slider's side, and by whether today's is right."""
    template = N_("Against today: {right} cases newly right, and {wrong} newly wrong.")
    return gettext(template, right=count(cells[1, :, 0].sum()), wrong=count(cells[0, :, 1].sum()))


def _worth_fewer(cause: str) -> Callable[..., str]:
    def sentence(words: Wording, rows: int, worth: float, only: str = "", **facts: object) -> str:
        """`only` is the metric that this is true of, where others are widened far less."""
        worth = max(round(float(f"{worth:.2g}")), 1)
        effect = ngettext(
            "The ranges allow for that: these {rows:,} rows weigh as little as {n:,} independent one.",
            "The ranges allow for that: these {rows:,} rows weigh as little as {n:,} independent ones.",
            worth,
            rows=rows,
        )
        scope = gettext("That is for {term}; some other figures are surer.", term=gettext(only)) if only else ""
        return paragraph(gettext(cause, **facts), effect, scope)

    return sentence


def _declared_independent(words: Wording, columns: Sequence[str]) -> str:
    if list(columns) == [ALL_COLUMNS]:
        return gettext("The analyst has declared that all rows are independent. The ranges take that on trust.")
    return gettext(
        "The analyst has declared that rows are independent along {columns}. The ranges take that on trust.",
        columns=joined([f"“{column}”" for column in columns]),
    )


_FINDINGS: dict[str, Callable[..., str]] = {
    "uneven_weights": lambda words, rows, worth: gettext(
        "The weights are uneven, so these {rows:,} cases are worth about {worth} as evidence."
        " The ranges allow for that.",
        rows=rows,
        worth=count(float(f"{worth:.2g}")),
    ),
    "streaks": _worth_fewer(N_("Errors run in streaks over “{column}”.")),
    "maybe_streaks": _worth_fewer(N_("Errors may run in streaks over “{column}”.")),
    "alike_rows": _worth_fewer(N_("Rows with the same “{column}” are alike.")),
    "maybe_alike_rows": _worth_fewer(N_("Rows with the same “{column}” may be alike.")),
    "copied_rows": _worth_fewer(N_("Many rows are copies of each other.")),
    "placeholder": lambda words, column, value, rows: ngettext(
        "“{column}” is {value} in {n:,} row, far from all its other values. If that means unknown, leave it blank.",
        "“{column}” is {value} in {n:,} rows, far from all its other values. If that means unknown, leave them blank.",
        rows,
        column=column,
        value=exact(value),
    ),
    "dates_unread": lambda words, column: gettext(
        "The dates in “{column}” could not be read, so a decline would go unseen. Choose it as the date to see why.",
        column=column,
    ),
    "assumed_today": lambda words, name, threshold: gettext(
        "“{name}” is taken to run at a threshold of {threshold} today. If it runs at another, give that as its own:"
        " every figure against today depends on it.",
        name=name,
        threshold=exact(threshold),
    ),
    "output_lacks_rows": lambda words, name, rows: ngettext(
        "For the output “{name}”, {n:,} row was skipped.",
        "For the output “{name}”, {n:,} rows were skipped.",
        rows,
        name=name,
    ),
    "partial_totals": lambda words, rows: ngettext(
        "{n:,} row with a gap is in no total.", "{n:,} rows with a gap are in no total.", rows
    ),
    "today_lacks_rows": lambda words, name, rows: ngettext(
        "“{name}” has no prediction for {n:,} row. The model's own figures count it; those against today do not.",
        "“{name}” has no prediction for {n:,} rows. The model's own figures count them; those against today do not.",
        rows,
        name=name,
    ),
    "declared_independent": _declared_independent,
}


def finding(evaluation: Evaluation[Any, Any], found: Finding, words: Wording) -> str:
    return (_FINDINGS.get(found.code) or evaluation.task.sentences[found.code])(words, **found.facts)


def saving(figure: Figure, words: Wording, rule: str, cost: float, aside: str = "") -> str:
    """`rule` is what it is measured against, and `aside` a sentence to go with it."""
    if figure.value is None:
        return paragraph(gettext("Money cannot be stated."), words.reason(figure))
    low, high, spread = figure.low, figure.high, ""
    if low is not None and high is not None:
        if low < 0 < high:
            template, ends = N_("The range is from losing {low} to saving {high}."), [-low, high]
        else:
            template, ends = N_("The range is {low} to {high}."), sorted([abs(low), abs(high)])
        spread = gettext(template, low=words.money(ends[0]), high=words.money(ends[1]))
    loses, saves = N_("Loses about {amount} {per} against {rule}."), N_("Saves about {amount} {per} against {rule}.")
    return paragraph(
        gettext(loses if figure.value < 0 else saves, amount=words.money(abs(figure.value)), per=words.per, rule=rule),
        spread,
        aside,
        gettext("Remaining cost: {amount} {per}.", amount=words.money(cost), per=words.per),
    )


_GOALS = {
    "targets": N_("Threshold {threshold} was chosen for the targets."),
    "best-f1": N_("Threshold {threshold} was chosen for the best F1."),
    "lowest-cost": N_("Threshold {threshold} was chosen for the lowest cost."),
}


def _chosen_for(evaluation: Evaluation, found: Suggestion) -> str:
    threshold, limit = exact(evaluation.conditions.shown(found.threshold)), found.goal.limit
    if limit is None:
        return gettext(_GOALS[found.goal.kind], threshold=threshold)
    if limit.is_floor:
        template = N_("Threshold {threshold} was chosen for {metric} of at least {bound}.")
    else:
        template = N_("Threshold {threshold} was chosen for {metric} at most {bound}.")
    bound = f"{exact_percent(limit.bound)}%" if limit.in_percent else exact(limit.bound)
    name = gettext(N_("flags") if found.goal.kind == "flags" else evaluation.task.find_metric(limit.metric).term)
    return gettext(template, threshold=threshold, metric=name, bound=bound)


def suggestion(evaluation: Evaluation, words: Wording) -> str:
    if (found := evaluation.lead.suggestion) is None:
        return ""
    chosen = _chosen_for(evaluation, found)
    if found.goal.kind == "flags":
        return chosen
    if found.metric is None:
        return paragraph(chosen, gettext("It holds at the cautious end of the range, not just as measured."))
    if found.cross_validated is None:
        template = N_("{name} measures {here} here, which flatters it; there are too few to cross-validate.")
    else:
        template = N_("{name} measures {here} here; expect {unseen} on new cases (cross-validated).")
    metric = evaluation.metrics[found.metric]
    here, unseen = (words.with_unit(metric, value) for value in (found.measured, found.cross_validated))
    return paragraph(chosen, gettext(template, name=gettext(metric.name), here=here, unseen=unseen))
