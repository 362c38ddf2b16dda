"""Whether the model is slipping."""

from typing import NamedTuple

import numpy as np

from ...judging.evaluation import Evaluation
from ...judging.trend import Trend
from ...language import N_, gettext, ngettext
from .. import charts, risks
from ..model import Block, Chart, TableBlock, Text
from ..numerals import DASH, count
from ..wording import Wording
from .segments import target_of


class _Step(NamedTuple):
    heading: str
    title: str
    only_one: str


_STEPS = {
    "period": _Step(
        N_("Period"), N_("{name} by period"), N_("All rows fall in one period, so there is no trend to see.")
    ),
    "day": _Step(N_("Day"), N_("{name} by day"), N_("All rows fall in one day, so there is no trend to see.")),
    "week": _Step(N_("Week"), N_("{name} by week"), N_("All rows fall in one week, so there is no trend to see.")),
    "month": _Step(N_("Month"), N_("{name} by month"), N_("All rows fall in one month, so there is no trend to see.")),
}


def _finding(evaluation: Evaluation, trend: Trend, words: Wording) -> str:
    metric, term = evaluation.focus, gettext(evaluation.focus.term)
    if trend.recent is None or trend.earlier is None:
        return gettext(_STEPS[trend.step].only_one)
    if trend.recent.figure.value is None or trend.earlier.figure.value is None:
        return gettext("There are too few cases to compare {term} between recent and earlier rows.", term=term)
    recent, earlier = (words.with_unit(metric, period.figure.value) for period in (trend.recent, trend.earlier))
    if trend.worse:
        template = N_("The model is getting worse: {term} is {recent} since {start}, against {earlier} before.")
    else:
        template = N_("No clear sign of slipping: {term} is {recent} since {start}, against {earlier} before.")
    return gettext(template, term=term, recent=recent, start=words.period(trend.recent.start), earlier=earlier)


def _lead(evaluation: Evaluation, trend: Trend, words: Wording) -> Text:
    """A decline on another metric comes first, or this would seem to deny it."""
    declines = [] if trend.worse else [pair for pair in evaluation.risks if pair[0].kind == "decline"]
    said = risks.sentence(evaluation, *declines[0], 0, words) if declines else _finding(evaluation, trend, words)
    return Text(said, "lead")


def blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    trend, metric, name = evaluation.trend or evaluation.timed(), evaluation.focus, gettext(evaluation.focus.name)
    periods, target, step = (
        list(filter(words.audience.period, trend.periods)),
        target_of(evaluation),
        _STEPS[trend.step],
    )
    hidden = len(trend.periods) - len(periods)
    said = ngettext(
        "Left out here: {n:,} period of under 5 rows.", "Left out here: {n:,} periods of under 5 rows.", hidden
    )
    notes: list[Block] = [Text(said, "note")] if hidden else []
    if not periods:
        return [_lead(evaluation, trend, words), *notes]
    sizes, of_rows = np.array([period.rows for period in periods]), gettext("Rows")
    volume = [charts.bars("", np.arange(len(periods) + 1) - 0.5, sizes, "muted")]
    rows = [
        [p.start, count(p.rows), words.value(metric, p.figure.value), words.interval(metric, p.figure) or DASH]
        for p in periods
    ]
    title, columns = gettext(step.title, name=name), [gettext(step.heading), of_rows, name, gettext("95% range")]
    drawn = charts.timeline("trend", title, metric, "", [p.start for p in periods], [p.figure for p in periods], target)
    found: list[Block] = [
        _lead(evaluation, trend, words),
        drawn,
        Chart(
            "volume",
            "timeline",
            gettext(step.title, name=of_rows),
            drawn.x,
            charts.axis(of_rows, sizes, from_zero=True),
            volume,
        ),
        *evaluation.task.over_time(evaluation, words),
        TableBlock("periods", title, columns, rows, is_key=bool(evaluation.settings.time)),
    ]
    if trend.undated:
        said = ngettext(
            "Left out here: {n:,} row without a date.", "Left out here: {n:,} rows without a date.", trend.undated
        )
        found.append(Text(said, "note"))
    return found + notes
