"""Where the model fails."""

from ...judging.evaluation import Evaluation
from ...judging.segments import Part, Segment
from ...language import N_, gettext, ngettext
from ...reading import features
from ...stats.estimate import Figure
from ...tasks.metric import Metric
from .. import charts
from ..model import Block, TableBlock, Text
from ..numerals import DASH, count, percent
from ..sentences import joined, paragraph
from ..wording import Wording


def target_of(evaluation: Evaluation) -> float | None:
    return next((target.bound for target in evaluation.targets if target.metric is evaluation.focus), None)


def finding(evaluation: Evaluation, segments: list[Segment], words: Wording) -> str:
    metric = evaluation.focus
    if not (weak := [segment for segment in segments if segment.weak]):
        columns = joined(list(dict.fromkeys(f"“{segment.part.column}”" for segment in segments)))
        template = N_("No segment of {columns} is clearly worse than the rest on {term}.")
        return gettext(template, columns=columns, term=gettext(metric.term))
    worst, others = weak[0], len(weak) - 1
    said = gettext(
        "Really worse where {column} is {value}: {term} is {figure}, against {overall} overall.",
        column=worst.part.column,
        value=words.audience.name(worst.part),
        term=gettext(metric.term),
        figure=words.with_unit(metric, worst.figure.value),
        overall=words.with_unit(metric, evaluation.figures[metric.key].value),
    )
    return paragraph(said, ngettext("{n} more is also worse.", "{n} more are also worse.", others) if others else "")


def blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    columns = evaluation.segment_columns or features.segment_columns(evaluation.predictions)[:1]
    segments = evaluation.segments if evaluation.segment_columns else evaluation.segments_by(columns)
    found: list[Block] = [Text(finding(evaluation, segments, words), "lead")]
    for column in columns:
        own = [segment for segment in segments if segment.part.column == column]
        found += [*_column_blocks(evaluation, column, own, words), *_gap_blocks(evaluation, column, own, words)]
    return found + _weak_spot_blocks(evaluation, words) if words.audience.sees_rows else found


def _column_blocks(evaluation: Evaluation, column: str, segments: list[Segment], words: Wording) -> list[Block]:
    metric, name = evaluation.focus, words.audience.name
    chart = charts.ranges(
        "segments",
        gettext("{name} by {column}", name=gettext(metric.name), column=column),
        metric,
        [(name(segment.part), segment.figure, segment.weak) for segment in segments],
        overall=evaluation.figures[metric.key].value,
        target=target_of(evaluation),
    )
    beside = [evaluation.metrics[key] for key in evaluation.task.beside_segments if key != metric.key]
    rows = [
        [
            name(segment.part),
            count(segment.part.sample.cases),
            words.value(metric, segment.figure.value),
            words.interval(metric, segment.figure) or DASH,
            *(words.value(other, other.figure(segment.part.sample, evaluation.conditions).value) for other in beside),
            gettext("Really worse") if segment.weak else "",
        ]
        for segment in segments
    ]
    columns = [column, gettext("Rows"), gettext(metric.name), gettext("95% range")]
    columns += [*(gettext(other.name) for other in beside), gettext("Finding")]
    title, weak = gettext("Segments of {column}", column=column), [at for at, s in enumerate(segments) if s.weak]
    is_chosen = column in evaluation.segment_columns
    return [chart, TableBlock("segments", title, columns, rows, [0, len(columns) - 1], weak, is_key=is_chosen)]


def _gap_blocks(evaluation: Evaluation, column: str, segments: list[Segment], words: Wording) -> list[Block]:
    def end(metric: Metric, part: Part, figure: Figure) -> str:
        return f"{words.audience.name(part)}: {percent(figure.value or 0.0)} ({words.interval(metric, figure)})"

    rows = [
        [
            gettext(gap.metric.name),
            end(gap.metric, *gap.lowest),
            end(gap.metric, *gap.highest),
            gettext("{size} points", size=percent(gap.size).removesuffix("%")),
        ]
        for gap in evaluation.gaps([segment.part for segment in segments])
    ]
    title = gettext("Gaps between groups of {column}", column=column)
    columns = [gettext("Metric"), gettext("Lowest"), gettext("Highest"), gettext("Gap")]
    is_chosen = column in evaluation.segment_columns
    return [TableBlock("gaps", title, columns, rows, [0, 1, 2], is_key=is_chosen)] if rows else []


def _weak_spot_blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    metric, spots = evaluation.focus, evaluation.weak_spots
    if spots is None:
        return []
    if not spots:
        return [Text(gettext("A search of the other columns found no weak spot that held on unseen rows."), "note")]
    rows = [
        [
            str(spot.rule),
            percent(spot.share),
            words.value(metric, spot.inside.value),
            words.interval(metric, spot.inside),
            words.value(metric, spot.outside.value),
        ]
        for spot in spots
    ]
    share = gettext(metric.subset.share_heading if metric.subset else N_("Share of rows"))
    columns = [gettext("Where"), share, gettext(metric.name), gettext("95% range"), gettext("Elsewhere")]
    title = gettext("Weak spots: searched for on half of the rows, confirmed on the other half")
    return [TableBlock("weak_spots", title, columns, rows, is_key=True)]
