"""The verdict in plain words."""

from dataclasses import replace
from typing import Any

from ..judging.evaluation import Evaluation
from ..judging.model import Model
from ..judging.verdict import Check, Outcome, Scope, Verdict
from ..language import N_, gettext, ngettext
from .numerals import percent
from .sentences import joined, of_output, paragraph
from .wording import Wording

TITLES = {
    "ready": N_("Ready"),
    "not_ready": N_("Not ready"),
    "not_proven": N_("Not proven yet"),
    "no_targets": N_("No targets set"),
}
ICONS = {"ready": "✓", "not_ready": "✗", "not_proven": "?", "no_targets": "○"}
STANDINGS = {"met": N_("✓ Met"), "missed": N_("✗ Not met"), "unproven": N_("? Unproven")}
_MANY_SKIPPED = 0.01
_AGAINST_NO_MODEL = {
    True: N_("The model clearly beats {rule} ({term} {value} against {without})."),
    False: N_("The model is worse than {rule} ({term} {value} against {without})."),
    None: N_("The model does not clearly beat {rule} ({term} {value} against {without})."),
}
_SPREADS = {
    "gap": N_("{name} is {low} where {lowest}, and {high} where {highest}: a gap of {size}."),
    "ratio": N_("{name} is {low} where {lowest}, which is {size} of the {high} where {highest}."),
}
_JUDGEMENTS = {
    Outcome.MET: (N_("The whole likely range ({range}) meets it."), False),
    Outcome.MISSED: (N_("The whole likely range ({range}) misses it."), False),
    Outcome.TUNED: (N_("It clears that ({range}), but by less than a lucky threshold could give."), True),
    Outcome.CHOSEN: (N_("It clears that ({range}), but by less than the luckiest of {models} models could."), True),
    Outcome.LEFT_OUT: (N_("The rows that it counts meet it, but they cannot speak for the rest."), False),
}
"""Each with whether to add which way it leans."""


def scope_name(scope: Scope, words: Wording) -> str | None:
    """The segment, or else the output, that decides a target."""
    return words.audience.name(scope.part) if scope.part else scope.output


def reason(
    evaluation: Evaluation[Any, Any], model: Model[Any, Any], verdict: Verdict, words: Wording, at: float
) -> str:
    if not verdict.checks:
        return paragraph(_without_targets(evaluation, model, words), _skipped(evaluation))
    check, total = verdict.deciding, len(verdict.checks)
    said = paragraph(_of_check(evaluation, check, words, at), check.figure.note, _blanks(verdict))
    if total > 1:
        met = sum(other.outcome is Outcome.MET for other in verdict.checks)
        if met < total:
            said = paragraph(said, gettext("{met} of {total} targets met.", met=met, total=total))
        else:
            every = N_("Both targets are met.") if total == 2 else N_("All {total} targets are met.")
            said = paragraph(gettext(every, total=total), said)
    return said if check.outcome is Outcome.SKIPPED_ROWS else paragraph(said, _skipped(evaluation))


def _blanks(verdict: Verdict) -> str:
    check = max(verdict.checks, key=lambda check: check.blank_rows)
    if not check.blank_rows or ((part := verdict.deciding.scope.part) and not part.is_named):
        return ""
    return ngettext(
        "{n:,} row has no “{column}”, and is in no segment.",
        "{n:,} rows have no “{column}”, and are in no segment.",
        check.blank_rows,
        column=check.target.column,
    )


def _skipped(evaluation: Evaluation) -> str:
    predictions = evaluation.predictions
    if predictions.skipped_share < _MANY_SKIPPED:
        return ""
    rows, share = predictions.skipped_weights.cases, percent(predictions.skipped_share)
    return ngettext("{n:,} row ({share}) was skipped.", "{n:,} rows ({share}) were skipped.", rows, share=share)


def _without_targets(evaluation: Evaluation, model: Model, words: Wording) -> str:
    skill, rule = model.skill, gettext(model.task.no_model)
    if skill.figure.value is None:
        return paragraph(gettext("The model cannot be set against {rule}.", rule=rule), words.reason(skill.figure))
    standing = gettext(
        _AGAINST_NO_MODEL[skill.beats],
        rule=rule,
        term=gettext(skill.metric.term),
        value=words.value(skill.metric, skill.figure.value),
        without=words.value(skill.metric, skill.without),
    )
    standing = of_output(model.name if evaluation.predictions.has_outputs else None, standing)
    return paragraph(standing, gettext("Set targets to learn whether it is ready."))


def place(check: Check, words: Wording) -> str:
    """The output and segment that decide a target, if any do."""
    part, output = check.scope.part, check.scope.output
    places = [gettext("output is {name}", name=output)] if output else []
    if part and check.scope.view:
        places.append(gettext("the class is “{name}”", name=words.audience.name(part)))
    elif part:
        places.append(words.audience.place(part))
    return joined(places) if places else ""


def _placed(evaluation: Evaluation, check: Check, words: Wording, finding: str) -> str:
    """Says which rows the finding is about, unless it is all of them as tested."""
    names_its_class = check.scope.view and not check.sides and "{positive}" in check.target.metric.sentence
    where = "" if names_its_class and check.figure.value is not None else place(check, words)
    if check.scope.since:
        template = (
            N_("Since {start}, after a decline, where {place}: {finding}")
            if where
            else N_("Since {start}, after a decline: {finding}")
        )
        finding, where = gettext(template, start=words.period(check.scope.since), place=where, finding=finding), ""
    if evaluation.settings.rate and check.target.metric.follows_rate:
        template = N_("In production, where {place}: {finding}") if where else N_("In production: {finding}")
        return gettext(template, place=where, finding=finding)
    return gettext("Where {place}: {finding}", place=where, finding=finding) if where else finding


def finding(evaluation: Evaluation[Any, Any], check: Check, words: Wording, at: float) -> str:
    """What was measured, and where."""
    words = words.about(check.scope.output)
    if check.scope.view:
        words = replace(words, positive_class=check.scope.view.name, is_named=False)
    if check.outcome is Outcome.UNDEFINED:
        said = gettext("{name} cannot be measured, so its target is unproven.", name=gettext(check.target.metric.name))
        return _placed(evaluation, check, words, said)
    return _placed(evaluation, check, words, _measured(check, words, at))


def _of_check(evaluation: Evaluation, check: Check, words: Wording, at: float) -> str:
    metric, found = check.target.metric, finding(evaluation, check, words, at)
    if check.outcome is Outcome.UNDEFINED:
        return paragraph(found, words.reason(check.figure))
    # A bare number needs its name; the other sentences carry their own scale.
    goal = (
        N_("The {term} target is {bound}.")
        if metric.unit == "number" and not check.gap
        else N_("The target is {bound}.")
    )
    judgement, leans = _judgement(evaluation, check, words)
    lean = N_("It leans towards a pass.") if check.leans_met else N_("It leans towards a miss.")
    if check.linked_by:
        more = N_("About {rows:,} more rows, with new values of “{column}”, should settle it.")
    elif scope_name(check.scope, words) is None:
        more = N_("About {rows:,} more rows should settle it.")
    else:
        more = N_("About {rows:,} more rows there should settle it.")
    return paragraph(
        found,
        gettext(goal, term=gettext(metric.term), bound=words.target(check.target)),
        judgement,
        gettext(lean) if leans else "",
        gettext(more, rows=check.more_rows, column=check.linked_by) if check.more_rows else "",
    )


def _measured(check: Check, words: Wording, at: float) -> str:
    target = check.target
    if check.gap:
        template = _SPREADS[target.spread or "gap"]
        (lowest, low), (highest, high) = (
            (words.audience.place(part), words.with_unit(target.metric, figure.value))
            for part, figure in (check.gap.lowest, check.gap.highest)
        )
        size, name = words.spread(target, check.figure.value), gettext(target.metric.name)
        return gettext(template, name=name, low=low, lowest=lowest, high=high, highest=highest, size=size)
    if check.sides is None:
        return words.sentence(target.metric, check.figure, at)
    if target.metric.better == "zero":
        template = N_("{name} is {own}, and today's is {theirs}. Its size is {change} against {today}.")
    elif target.factor == 1:
        template = N_("{name} is {own}, against {theirs} today: {change}.")
    else:
        template = N_("{name} is {own}, and today's is {theirs}. Its distance from {today} is {change}.")
    own, theirs = (words.with_unit(target.metric, value) for value in check.sides)
    change, name = words.measured(target, check.figure)[0], gettext(target.metric.name)
    return gettext(template, name=name, own=own, theirs=theirs, change=change, today=words.today(target))


def _judgement(evaluation: Evaluation, check: Check, words: Wording) -> tuple[str, bool]:
    """How the range stands to the target, and whether to add which way it leans."""
    outcome, low, high = check.outcome, check.figure.low, check.figure.high
    if outcome is Outcome.MISSED and low is None:
        return "", False
    if outcome is Outcome.SKIPPED_ROWS:
        predictions = (
            evaluation.models[check.scope.output].subject.predictions if check.scope.output else evaluation.predictions
        )
        unpaired = evaluation.rows_today_lacks if check.target.factor else 0
        said = ngettext(
            "The rows used meet it, but the {n:,} skipped row could overturn that. Fill it in or explain it.",
            "The rows used meet it, but the {n:,} skipped rows could overturn that. Fill in or explain them.",
            predictions.skipped_weights.cases + unpaired,
        )
        return said, False
    if outcome in _JUDGEMENTS:
        template, leans = _JUDGEMENTS[outcome]
    elif check.target.metric.measure.contribution is None:  # single rows decide it, so no sample can prove it
        return words.reason(check.figure), False
    elif outcome is Outcome.THIN and check.target.spread and not check.more_rows:
        template, leans = N_("In one of the groups it cannot be measured at all."), False
    elif outcome is Outcome.THIN or low is None or high is None:
        template, leans = N_("There are too few cases to tell."), True
    elif not check.target.fails(low, high):
        template, leans = N_("This sample allows {range}."), True
    elif check.scope.part is None:
        template, leans = N_("Its range ({range}) misses that, but so narrowly that it could be chance."), True
    else:
        template, leans = N_("Its range ({range}) misses that, but among so many segments one could by chance."), False
    interval = words.measured(check.target, check.figure)[1]
    return gettext(template, range=interval, models=evaluation.predictions.contenders), leans
