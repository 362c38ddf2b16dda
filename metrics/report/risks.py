"""Risks in plain words, and as data."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..judging.evaluation import Evaluation
from ..language import N_, gettext, listed, ngettext
from ..stats.estimate import pick
from ..tasks.task import Risk
from .sentences import of_output, paragraph
from .wording import Wording


class _Words(NamedTuple):
    sentence: str
    short: str
    own: str
    other: str
    """These two name the bars of its picture. Where they are empty, two groups do."""


_WORDS = {
    "no_better_than_guessing": _Words(
        N_("The model does not clearly beat {rule}: {term} is {value}, against {against}."),
        N_("Does not clearly beat {rule}."),
        N_("Model"),
        N_("No model"),
    ),
    "no_better_than_guessing.is_worse": _Words(
        N_("The model is worse than {rule}: {term} is {value}, against {against}."),
        N_("Worse than {rule}."),
        N_("Model"),
        N_("No model"),
    ),
    "loses_money": _Words(
        N_("The model loses about {size}, against {rule} with no model at all."),
        N_("Costs more than {rule}."),
        N_("Model"),
        N_("No model"),
    ),
    "worse_than_baseline": _Words(
        N_("The model is worse than the one in use today: {term} is {value}, against {against}."),
        N_("Worse than what is in use today."),
        N_("New"),
        N_("Today"),
    ),
    "worse_than_baseline.part": _Words(
        N_("Worse than today where {place}: {term} is {value}, against {against}."),
        N_("Worse than today where {place}."),
        N_("New"),
        N_("Today"),
    ),
    "worse_than_baseline.class": _Words(
        N_("Worse than today on the class “{name}”: {term} is {value}, against {against}."),
        N_("Worse than today on the class “{name}”."),
        N_("New"),
        N_("Today"),
    ),
    "decline": _Words(
        N_("The model is getting worse: {term} is {value} since {since}, against {against} before."),
        N_("Getting worse since {since}."),
        N_("Since"),
        N_("Before"),
    ),
    "decline.class": _Words(
        N_(
            "The model is getting worse on the class “{name}”: {term} is {value} since {since}, against {against}"
            " before."
        ),
        N_("Getting worse on the class “{name}” since {since}."),
        N_("Since"),
        N_("Before"),
    ),
    "missed_class": _Words(
        N_("The model misses the class “{name}”: it finds {value} of its cases."),
        N_("Misses the class “{name}”."),
        N_("This class"),
        N_("Others"),
    ),
    "missed_class.flags_all": _Words(
        N_("The model flags almost every case: {value} of them, where {against} should be."),
        N_("Flags almost every case."),
        N_("Model"),
        N_("Should be"),
    ),
    "group_gap": _Words(
        N_("Groups are treated differently: {term} is {value} where {place}, against {against} where {other}."),
        N_("Groups of {column} are treated differently."),
        "",
        "",
    ),
    "narrow_ranges": _Words(
        N_("The predicted ranges are too narrow: they hold {value} of the actual values, and promise {against}."),
        N_("The predicted ranges are too narrow."),
        N_("Held"),
        N_("Promised"),
    ),
    "weak_segment": _Words(
        N_("Really worse where {place}: {term} is {value}, against {against} elsewhere."),
        N_("Does worse where {place}."),
        N_("There"),
        N_("Elsewhere"),
    ),
}
"""By kind, and by the fact that calls for other words."""


_LEANS = {True: N_("Predicts too high where {place}."), False: N_("Predicts too low where {place}.")}


def _words_for(risk: Risk) -> _Words:
    special = (f"{risk.kind}.{fact}" for fact, value in risk.facts.items() if value)
    return _WORDS[next((key for key in special if key in _WORDS), risk.kind)]


def _name(risk: Risk, words: Wording) -> str:
    if "clauses" in risk.facts:
        return words.audience.rule(risk.facts["clauses"])
    return f"“{words.audience.name(risk.facts['part']) if 'part' in risk.facts else risk.facts['class']}”"


def _said(template: str, evaluation: Evaluation, risk: Risk, alike: Sequence[Risk], stop: int, words: Wording) -> str:
    """`alike` are the other segments or classes that have the same fault."""
    words = words.about(risk.facts.get("output"))
    metric, value, since, task = risk.metric, pick(risk.estimate.value, stop), risk.facts.get("since"), evaluation.task
    said = gettext(
        template,
        term=gettext(metric.term),
        value=words.with_unit(metric, value),
        size=words.with_unit(metric, abs(value)),
        against=words.with_unit(metric, pick(risk.against, stop)),
        rule=gettext(task.money_rule(evaluation) if metric.unit == "money" else task.no_model),
        since=since and words.period(since),
        name=risk.facts.get("class"),
        place=_place(risk, words),
        column=risk.facts.get("column"),
        other="other" in risk.facts and words.audience.place(risk.facts["other"]),
    )
    names = listed((_name(other, words) for other in alike), 2, quoted=False)
    more = gettext("The same goes for {names}.", names=names) if alike else ""
    return paragraph(of_output(risk.facts.get("output"), said), more)


def _place(risk: Risk, words: Wording) -> str | None:
    if part := risk.facts.get("part"):
        return words.audience.place(part)
    return words.audience.rule(risk.facts["clauses"]) if "clauses" in risk.facts else None


def sentence(evaluation: Evaluation[Any, Any], risk: Risk, alike: Sequence[Risk], stop: int, words: Wording) -> str:
    return _said(_words_for(risk).sentence, evaluation, risk, alike, stop, words)


def in_brief(
    evaluation: Evaluation[Any, Any], risk: Risk, alike: Sequence[Risk], stop: int, at: float, words: Wording
) -> dict[str, str]:
    """A few words, over two bars: the value, and what it is set against."""
    metric, said, title = (
        risk.metric,
        _words_for(risk),
        words.about(risk.facts.get("output")).plain_name(risk.metric, at),
    )
    values = [pick(risk.estimate.value, stop), pick(risk.against, stop)]
    if is_loss := risk.kind == "loses_money":
        title, values = gettext("Extra cost"), [abs(value) for value in values]
    is_score = metric.better == "higher" and not is_loss
    sizes = [(max(value, 0) if is_score else abs(value)) if math.isfinite(value) else 0 for value in values]
    longest = 1 if metric.unit == "share" and 0.25 < max(sizes) <= 1 else max(sizes) or 1
    short = _LEANS[values[0] > 0] if risk.kind == "weak_segment" and metric.leans_high else said.short
    return {
        "short": _said(short, evaluation, risk, alike, stop, words),
        "title": words.titled(title) if metric.unit == "units" else title,
        "own": gettext(said.own) if said.own else _name(risk, words),
        "value": words.rounded(metric, values[0]),
        "other": gettext(said.other) if said.other else f"“{words.audience.name(risk.facts['other'])}”",
        "against": words.rounded(metric, values[1]),
        "lengths": " ".join(f"{100 * size / longest:.1f}" for size in sizes),
    }


def as_dict(evaluation: Evaluation, risk: Risk, alike: Sequence[Risk], words: Wording) -> dict[str, Any]:
    figure, part = risk.estimate.figure(), risk.facts.get("part")
    about = {
        "column": risk.facts.get("column"),
        "segment": words.audience.name(part) if part else None,
        "rule": _place(risk, words),
        "since": risk.facts.get("since"),
        "output": risk.facts.get("output"),
        "class": risk.facts.get("class"),
    }
    return {
        "kind": risk.kind,
        "text": sentence(evaluation, risk, alike, 0, words),
        "metric": risk.metric.key,
        **{"value": figure.value, "low": figure.low, "high": figure.high, "against": pick(risk.against, 0)},
        **{name: value for name, value in about.items() if value is not None},
    }


def count(risks: int) -> str:
    return ngettext("{n} risk", "{n} risks", risks) if risks else ""
