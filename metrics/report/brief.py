"""The manager's screen, at every stop of the slider. The task tells the story; the rest is the same for all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..judging.verdict import Check, Outcome, Verdict
from ..language import N_, gettext, ngettext, shortened
from ..reading import features
from ..stats.estimate import Array, Figure, pick
from . import verdicts
from .model import Bar, Brief, Slider
from .numerals import DASH, in_hundred, of_every, rounded_percent
from .sections import data
from .sentences import of_output, paragraph

if TYPE_CHECKING:
    from .panel import Frames

Tone = Literal["better", "worse", ""]
MOST_FIGURES, MOST_CLASSES = 3, 5
_BETTER_MODEL = N_("It takes a better model, or an easier target.")
_NO_RISKS = {
    (True, True): N_("No clear risk found, in any group or over time."),
    (True, False): N_("No clear risk found. The data has no dates, so a decline would go unseen."),
    (False, True): N_("No clear risk found. The data has no groups, so a weak one would go unseen."),
    (False, False): N_("No clear risk found. The data has no groups or dates to check."),
}
"""By whether the data has columns to search, and dates."""
_MONEY = {
    (False, False): N_("Money saved {per}, against {rule}"),
    (False, True): N_("Perhaps saved {per}, against {rule}"),
    (True, False): N_("Money lost {per}, against {rule}"),
    (True, True): N_("Perhaps lost {per}, against {rule}"),
}
"""By whether it is a loss, and whether its range reaches the other side."""


class Large(NamedTuple):
    """One of the large figures."""

    label: str
    value: str
    unit: str = ""
    detail: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Story:
    """What a model does, at one stop."""

    metric: str
    """The one that the headline is about."""
    headline: str
    figures: Sequence[Large]
    price: str = ""
    """A sentence on what this setting of the slider costs."""
    weakest: Sequence[Bar] = ()
    weakest_title: str = ""


def build(frames: "Frames[Any, Any]", by_stop: Sequence[Verdict], slider: Slider | None) -> Brief:
    evaluation = frames.evaluation
    output = evaluation.name if evaluation.predictions.has_outputs else None
    stories = list(evaluation.task.stories(frames))
    verdict_at = [by_stop[min(stop, len(by_stop) - 1)] for stop in range(len(stories))]
    frames.fill("brief.headline", lambda stop: _headline(frames, stories[stop], verdict_at[stop], stop, output))
    frames.set("brief.standing", [_standing(verdict) for verdict in by_stop])
    promising = [
        stop
        for stop, verdict in enumerate(by_stop)
        if all((c.leans_met and c.more_rows) or c.outcome is Outcome.MET for c in verdict.checks)
    ]
    frames.fill(
        "brief.next", lambda stop: _what_would_change_it(frames, verdict_at[stop], slider, stories, stop, promising)
    )
    for place, each in enumerate(zip(*(story.figures[:MOST_FIGURES] for story in stories), strict=True)):
        for part, texts in zip(Large._fields, zip(*each, strict=True), strict=True):
            frames.set(f"figure{place}.{part}", list(texts))
    for place, bars in enumerate(zip(*(story.weakest for story in stories), strict=True)):
        for part, texts in zip(Bar._fields, zip(*bars, strict=True), strict=True):
            frames.set(f"bar{place}.{part}", list(map(str, texts)))
    spec = evaluation.lead.slider
    question, *ends = map(gettext, spec.what_if) if spec else [""]
    tested_on = data.tested_on(evaluation, frames.words.audience)
    return Brief(tested_on, _no_risks(frames), question, ends, stories[0].weakest_title)


def _no_risks(frames: "Frames[Any, Any]") -> str:
    """It claims no more than was looked for."""
    evaluation = frames.evaluation
    has_groups = bool(evaluation.segment_columns or features.searched_columns(evaluation.predictions))
    return gettext(_NO_RISKS[has_groups, evaluation.lead.subject.has_timeline])


def _headline(frames: "Frames[Any, Any]", story: Story, verdict: Verdict, stop: int, output: str | None) -> str:
    """Under a verdict that is no pass, a sentence on what goes well would mislead."""
    if verdict.status in ("ready", "no_targets"):
        return of_output(output, paragraph(story.headline, _where_both_predict(frames, story.metric, stop)))
    check = verdict.deciding
    if check.target.metric.key == story.metric and check.scope.is_whole and not check.gap:
        return paragraph(story.headline, _where_both_predict(frames, story.metric, stop))
    return verdicts.finding(frames.evaluation, check, frames.words, frames.stops[stop])


def _where_both_predict(frames: "Frames[Any, Any]", key: str, stop: int) -> str:
    """For when today's value cannot stand beside the model's own."""
    metric = frames.evaluation.metrics[key]
    own, today = (frames.words.rounded(metric, pick(value, stop)) for value in frames.on_shared_rows(metric))
    if DASH in (own, today) or math.isfinite(pick(frames.today(metric), stop)):
        return ""
    return gettext("On the cases that today's model covers too: {own}, against {today} today.", own=own, today=today)


def _standing(verdict: Verdict) -> str:
    standings = [check.outcome.standing for check in verdict.checks]
    if not (total := len(standings)):
        return gettext("Nobody has said yet what is good enough.")
    if missed := standings.count("missed"):
        return ngettext("It misses its target.", "It misses {missed} of {n} targets.", total, missed=missed)
    if "unproven" not in standings:
        return ngettext("It meets its target.", "It meets every target.", total)
    if verdict.deciding.outcome is Outcome.LEANS_MISSED:
        return gettext("It looks like a miss, but the test cannot tell.")
    is_promising = verdict.deciding.leans_met and verdict.deciding.more_rows
    return gettext(
        N_("It looks like a pass, but the test cannot tell.") if is_promising else N_("The test cannot tell.")
    )


def _what_would_change_it(
    frames: "Frames[Any, Any]",
    verdict: Verdict,
    slider: Slider | None,
    stories: Sequence[Story],
    stop: int,
    promising: Sequence[int],
) -> str:
    """`promising` are the stops at which every target is met as measured."""
    if verdict.status == "ready":
        return ""
    if verdict.status == "no_targets":
        return gettext("Agree on targets with the analyst.")
    missed = [check for check in verdict.checks if check.outcome is Outcome.MISSED]
    remedies = list(dict.fromkeys(_remedy(frames, check) for check in missed or [verdict.deciding]))
    remedy = paragraph(*remedies) if len(remedies) <= 2 else gettext(_BETTER_MODEL)
    if slider is None or (spec := frames.evaluation.lead.slider) is None:
        return remedy

    def shown(place: int) -> str:
        return frames.words.setting(slider.stops[place]) or slider.shown[place]

    if not slider.passing_stops:
        if not (missed and promising and spec.is_per_model):
            return remedy
        best = promising[len(promising) // 2]
        might = gettext(
            "With the slider at {setting} it may pass, but that takes more test cases.", setting=shown(best)
        )
        return paragraph(might, stories[best].price)
    nearest = min((end for run in slider.passing_stops for end in run), key=lambda end: abs(end - stop))
    passes = paragraph(gettext(spec.would_pass, setting=shown(nearest)), stories[nearest].price)
    if remedy == gettext(_BETTER_MODEL):
        return passes
    # A wider margin mends nothing, so it is offered only where nothing else can be.
    return paragraph(remedy, gettext("Or move the slider."), passes) if spec.is_per_model else remedy


def _remedy(frames: "Frames[Any, Any]", check: Check) -> str:
    words, scope = frames.words, check.scope
    place = verdicts.place(check, words)
    if check.more_rows and check.linked_by:
        template = N_("About {rows:,} more test cases, with new values of “{column}”, should settle it.")
    elif check.more_rows:
        template = (
            N_("About {rows:,} more test cases where {place} should settle it.")
            if place
            else N_("About {rows:,} more test cases should settle it.")
        )
    elif check.outcome is Outcome.SKIPPED_ROWS:
        template = N_("Fill in the skipped rows, and test again.")
    elif check.outcome is not Outcome.MISSED:
        template = N_("This test cannot prove the target. Ask the analyst for another target, or other data.")
    elif check.gap:
        template = N_("Narrow the gap between the groups of {groups}.")
    elif scope.since:
        template = N_("Mend what has gone wrong since {start}.")
    elif place:
        template = N_("Improve the model where {place}.")
    else:
        template = _BETTER_MODEL
    start = words.period(scope.since or "")
    return gettext(
        template, rows=check.more_rows, column=check.linked_by, place=place, start=start, groups=check.target.column
    )


# For a task's story


def tone(frames: "Frames[Any, Any]", key: str, stop: int) -> Tone:
    """How a metric stands against today, unless that could be chance."""
    gap = frames.gains[key].figure(stop) if frames.gains else Figure(None)
    if gap.low is None or gap.high is None or gap.low <= 0 <= gap.high:
        return ""
    return "better" if (gap.low > 0) == (frames.evaluation.metrics[key].better == "higher") else "worse"


def share_headline(frames: "Frames[Any, Any]", key: str, stop: int, clause: str, alone: str = "") -> str:
    """`clause` is a sentence on a share, without its full stop. `alone` takes its place if there is no baseline."""
    words, metric, figure = frames.words, frames.evaluation.metrics[key], frames.estimates[key].figure(stop)
    if figure.value is None:
        return words.reason(figure)
    marks = words.landmarks.get(key, ())
    blanks = {"positive": words.positive, "setting": words.setting(frames.stops[stop])}
    finding = gettext(clause, of_100=of_every(figure.value, marks), **blanks)
    if not math.isfinite(today := pick(frames.today(metric), stop)):
        return alone or gettext("{finding}.", finding=finding)
    template = {
        "better": N_("{finding}, up from {today} today."),
        "worse": N_("{finding}, down from {today} today."),
        "": N_("{finding}, similar to today's {today}."),
    }[tone(frames, key, stop)]
    shown = in_hundred(figure.value, marks) and in_hundred(today)
    # Translators: today's number of cases in every 100.
    theirs = gettext("{cases_in_100}", cases_in_100=shown) if shown else rounded_percent(today)
    return gettext(template, finding=finding, today=theirs)


def large(frames: "Frames[Any, Any]", key: str, stop: int, label: str = "") -> Large:
    """A metric against today, or else with its range."""
    words, metric, figure = frames.words, frames.evaluation.metrics[key], frames.estimates[key].figure(stop)
    unit = words.unit if metric.unit == "units" else ""
    found = Large(label or words.plain_name(metric, frames.stops[stop]), words.rounded(metric, figure.value), unit)
    if math.isfinite(today := pick(frames.today(metric), stop)) and figure.value is not None:
        return against_today(found, words.rounded(metric, today), figure.value > today, tone(frames, key, stop))
    return found._replace(detail=likely(*(words.rounded(metric, end) for end in (figure.low, figure.high))))


def weakest(names: Sequence[str], found: Array, order: Sequence[int]) -> list[Bar]:
    """The first few classes in this order, with the share of each that is found."""
    return [
        Bar(f"“{shortened(names[code], 44)}”", rounded_percent(found[code]), round(100 * float(found[code]), 1))
        for code in order[:MOST_CLASSES]
    ]


def likely(low: str, high: str) -> str:
    return "" if DASH in (low, high) or low == high else gettext("likely {low} to {high}", low=low, high=high)


def against_today(figure: Large, today: str, is_higher: bool, found: Tone | None) -> Large:
    """`found` is None where no test speaks for the figure."""
    if found is None:
        return figure._replace(detail=gettext("{today} today", today=today))
    if not found:
        return figure._replace(detail=gettext("{today} today; no clear change", today=today))
    template = N_("▲ from {today} today") if is_higher else N_("▼ from {today} today")
    return figure._replace(detail=gettext(template, today=today), tone=found)


def money(frames: "Frames[Any, Any]", stop: int) -> list[Large]:
    """Nothing without costs."""
    if "saving" not in frames.estimates:
        return []
    figure, words = (frames.gains or frames.estimates)["saving"].figure(stop), frames.words
    rule = gettext(N_("today") if frames.gains else frames.evaluation.task.money_rule(frames.evaluation))
    if is_loss := figure.value is not None and figure.value < 0:
        ends = (None if end is None else -end for end in (figure.value, figure.high, figure.low))
        figure = replace(figure, **dict(zip(("value", "low", "high"), ends, strict=True)))  # type: ignore[arg-type]
    is_unsure = figure.low is not None and figure.low < 0
    template = _MONEY[is_loss, is_unsure]
    value, low, high = (DASH if end is None else words.money(end) for end in (figure.value, figure.low, figure.high))
    detail = likely(low, high)
    if is_unsure:
        could = N_("but could save up to {amount}") if is_loss else N_("but could lose up to {amount}")
        detail = gettext(could, amount=words.money(-(figure.low or 0)))
    return [
        Large(gettext(template, per=words.per, rule=rule), value, "", detail, "worse" if is_loss != is_unsure else "")
    ]
