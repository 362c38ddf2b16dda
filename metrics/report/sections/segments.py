"""Where the model fails."""

from itertools import product

from ...judging.evaluation import Evaluation
from ...judging.segments import Part, Segment
from ...language import N_, gettext
from ...reading import features
from ...stats.estimate import Figure, pick
from ...tasks.metric import Metric
from .. import charts, risks
from ..model import Block, TableBlock, Text
from ..numerals import DASH, count, percent, shown
from ..sentences import joined
from ..wording import Wording

_MOST_DRAWN = 60
_SPOT_COLUMNS = (N_("Where"), N_("Metric"), N_("There"), N_("95% range"), N_("Elsewhere"), N_("Size"))


def target_of(evaluation: Evaluation) -> float | None:
    plain = (t for t in evaluation.targets if not (t.factor or t.spread) and t.is_for(evaluation.name))
    return next((target.bound for target in plain if target.metric is evaluation.focus), None)


def _finding(evaluation: Evaluation, segments: list[Segment], words: Wording) -> str:
    """The worst over all columns, chosen or not."""
    for kind, (risk, alike) in product(("weak_segment", "group_gap"), evaluation.risks):
        if risk.kind == kind and (risk.metric is evaluation.focus or not evaluation.settings.metric):
            return risks.sentence(evaluation, risk, alike, 0, words)
    term = gettext(evaluation.focus.term)
    if weak := [segment for segment in segments if segment.weak]:
        worst = max(weak, key=lambda segment: segment.severity)
        return gettext(
            "Somewhat worse where {place}: {term} is {figure}, against {overall} overall.",
            place=words.audience.place(worst.part),
            term=term,
            figure=words.with_unit(evaluation.focus, worst.figure.value),
            overall=words.with_unit(evaluation.focus, evaluation.figures[evaluation.focus.key].value),
        )
    columns = joined(list(dict.fromkeys(f"“{segment.part.column}”" for segment in segments)))
    return gettext("No segment of {columns} is clearly worse than the rest on {term}.", columns=columns, term=term)


def blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    columns, segments = evaluation.segment_columns, evaluation.segments
    if not columns and words.audience.sees_rows:
        spotted = [spot.candidate.columns[0] for spot in evaluation.weak_spots or ()]
        columns = [*spotted, *features.segment_columns(evaluation.predictions)][:1]
        segments = evaluation.segments_by(columns)
    found: list[Block] = [Text(_finding(evaluation, segments, words), "lead")]
    by_column = {column: [segment for segment in segments if segment.part.column == column] for column in columns}
    for column in sorted(columns, key=lambda name: -max((s.severity for s in by_column[name] if s.weak), default=0)):
        own = by_column[column]
        found += [*_column_blocks(evaluation, column, own, words), *_gap_blocks(evaluation, column, words)]
    return found + _weak_spot_blocks(evaluation, words)


def _column_blocks(evaluation: Evaluation, column: str, segments: list[Segment], words: Wording) -> list[Block]:
    metric, name = evaluation.focus, words.audience.name
    title = N_("{name} by {column}: the worst {count}") if len(segments) > _MOST_DRAWN else N_("{name} by {column}")
    chart = charts.ranges(
        "segments",
        gettext(title, name=gettext(metric.name), column=column, count=_MOST_DRAWN),
        metric,
        [(name(segment.part), segment.figure, segment.weak) for segment in segments[:_MOST_DRAWN]],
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


def _in_points(text: str) -> str:
    return shown(text.replace("%", ""), *(100 * number for number in getattr(text, "numbers", ())))


def _gap_blocks(evaluation: Evaluation, column: str, words: Wording) -> list[Block]:
    def end(metric: Metric, part: Part, figure: Figure) -> str:
        return f"{words.audience.name(part)}: {percent(figure.value or 0.0)} ({words.interval(metric, figure)})"

    rows = [
        [
            gettext(gap.metric.name),
            end(gap.metric, *gap.lowest),
            end(gap.metric, *gap.highest),
            _in_points(words.value(gap.metric, gap.size.value)),
            _in_points(words.interval(gap.metric, gap.size)) or DASH,
            words.value(gap.metric, gap.ratio.value),
            words.interval(gap.metric, gap.ratio) or DASH,
        ]
        for gap in evaluation.gaps(column)
    ]
    title = gettext("Gaps between groups of {column}", column=column)
    columns = [gettext("Metric"), gettext("Lowest"), gettext("Highest"), gettext("Gap, in points")]
    columns += [gettext("Range of the gap"), gettext("Lowest over highest"), gettext("Range of that")]
    is_chosen = column in evaluation.segment_columns
    return [TableBlock("gaps", title, columns, rows, [0, 1, 2], is_key=is_chosen)] if rows else []


def _weak_spot_blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    if (spots := evaluation.weak_spots) is None:
        return []
    if not spots:
        return [Text(gettext("A search of the other columns found no weak spot."), "note")]
    rows = [
        [
            words.audience.rule(spot.candidate.clauses),
            gettext(spot.metric.name),
            words.value(spot.metric, pick(spot.inside.value, 0)),
            words.interval(spot.metric, spot.inside.figure()),
            words.value(spot.metric, pick(spot.outside.value, 0)),
            gettext(
                spot.metric.subset.share_of if spot.metric.subset else N_("{share} of rows"), share=percent(spot.share)
            ),
        ]
        for spot in spots
    ]
    columns = [gettext(name) for name in _SPOT_COLUMNS]
    return [TableBlock("weak_spots", gettext("Weak spots in all columns"), columns, rows, [0, 1], is_key=True)]
