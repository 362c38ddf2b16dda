"""Risks in plain words, and as data."""

from typing import Any

from ..judging.evaluation import Evaluation
from ..language import N_, gettext, ngettext
from ..stats.estimate import pick
from ..tasks.task import Risk
from .sentences import of_output, paragraph
from .wording import Wording

_SENTENCES = {
    "no_better_than_guessing": N_("The model does not clearly beat {rule}: {term} is {value}, against {against}."),
    "loses_money": N_("The model loses about {size}, against {blanket} with no model at all."),
    "worse_than_baseline": N_("The model is worse than the one in use today: {term} is {value}, against {against}."),
    "decline": N_("The model is getting worse: {term} is {value} since {since}, against {against} before."),
    "missed_class": N_("The model misses the class “{name}”: it finds {value} of its cases."),
    "weak_segment": N_("Really worse where {place}: {term} is {value}, against {against} elsewhere."),
}
_WORSE_THAN_GUESSING = N_("The model is worse than {rule}: {term} is {value}, against {against}.")
_CLASS_DECLINE = N_(
    "The model is getting worse on the class “{name}”: {term} is {value} since {since}, against {against} before."
)


_WORSE_THAN_TODAY = {
    "part": N_("Worse than today where {place}: {term} is {value}, against {against}."),
    "class": N_("Worse than today on the class “{name}”: {term} is {value}, against {against}."),
}


def _template(risk: Risk) -> str:
    if risk.kind == "worse_than_baseline" and risk.facts.keys() & _WORSE_THAN_TODAY:
        return _WORSE_THAN_TODAY["part" if "part" in risk.facts else "class"]
    if risk.kind == "decline" and "class" in risk.facts:
        return _CLASS_DECLINE
    return _WORSE_THAN_GUESSING if risk.facts.get("is_worse") else _SENTENCES[risk.kind]


def _place(risk: Risk, words: Wording) -> str | None:
    if part := risk.facts.get("part"):
        return words.audience.place(part)
    return words.audience.rule(risk.facts["clauses"]) if "clauses" in risk.facts else None


def sentence(evaluation: Evaluation[Any, Any], risk: Risk, alike: int, stop: int, words: Wording) -> str:
    """`alike` is how many more segments or classes have the same fault."""
    metric, value, since = risk.metric, pick(risk.estimate.value, stop), risk.facts.get("since")
    said = gettext(
        _template(risk),
        term=gettext(metric.term),
        value=words.with_unit(metric, value),
        size=words.with_unit(metric, abs(value)),
        against=words.with_unit(metric, pick(risk.against, stop)),
        rule=gettext(evaluation.task.no_model),
        blanket=gettext(evaluation.task.money_rule(evaluation)) if metric.unit == "money" else "",
        since=since and words.period(since),
        name=risk.facts.get("class"),
        place=_place(risk, words),
    )
    said = of_output(risk.facts.get("output"), said)
    return paragraph(said, ngettext("{n} more is also worse.", "{n} more are also worse.", alike) if alike else "")


def as_dict(evaluation: Evaluation, risk: Risk, alike: int, words: Wording) -> dict[str, Any]:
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
