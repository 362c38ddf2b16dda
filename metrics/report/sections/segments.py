"""Where the model fails."""

from ...core.estimate import Figure
from ...core.segments import BLANK, POOLED, Segment
from ...evaluation import Evaluation
from ...reading import features
from .. import charts
from ..model import Block, Table, Text
from ..wording import DASH, Wording, count, joined, lowered, percent

GAP_METRICS = ("recall", "fpr", "flagged")
_BESIDE = {
    "binary": ("precision", *GAP_METRICS),
    "regression": ("mae", "mean_error", "r2"),
    "multiclass": ("accuracy",),
}


def target_of(evaluation: Evaluation) -> float | None:
    return next((target.bound for target in evaluation.targets if target.metric is evaluation.focus), None)


def finding(evaluation: Evaluation, segments: list[Segment]) -> str:
    metric, words = evaluation.focus, Wording.of(evaluation)
    if not (weak := [segment for segment in segments if segment.weak]):
        columns = joined(list(dict.fromkeys(f"“{segment.column}”" for segment in segments)))
        return f"No segment of {columns} is clearly worse than the rest on {lowered(metric.name)}."
    worst, overall = weak[0], words.with_unit(metric, evaluation.figures[metric.key].value)
    others = f" {len(weak) - 1} more {'is' if len(weak) == 2 else 'are'} also worse." if len(weak) > 1 else ""
    said = lowered(words.sentence(metric, worst.figure, evaluation.at))[:-1]
    return f"Really worse where {worst.column} is {worst.name}: {said}, against {overall} overall.{others}"


def gaps(evaluation: Evaluation, segments: list[Segment]) -> dict[str, list[tuple[str, Figure]]]:
    """For recall, false alarms and flags: the lowest and the highest named group of one column."""
    found = {}
    for key in GAP_METRICS if evaluation.task == "binary" else ():
        named = (s for s in segments if s.name not in (BLANK, POOLED))
        figures = [(s.name, evaluation.metrics[key].estimate(s.sample, evaluation.conditions).figure()) for s in named]
        ordered = sorted((pair for pair in figures if pair[1].value is not None), key=lambda pair: pair[1].value or 0)
        if len(ordered) > 1:
            found[key] = [ordered[0], ordered[-1]]
    return found


def blocks(evaluation: Evaluation) -> list[Block]:
    columns = evaluation.segment_columns or features.segment_columns(evaluation.predictions)[:1]
    segments = evaluation.segments if evaluation.segment_columns else evaluation.segments_by(columns)
    found: list[Block] = [Text(finding(evaluation, segments), "lead")]
    for column in columns:
        found += _column_blocks(evaluation, column, [segment for segment in segments if segment.column == column])
    return found if evaluation.anonymous else found + _weak_spot_blocks(evaluation)


def _column_blocks(evaluation: Evaluation, column: str, segments: list[Segment]) -> list[Block]:
    metric, words = evaluation.focus, Wording.of(evaluation)
    guides = {"Overall": evaluation.figures[metric.key].value, "Target": target_of(evaluation)}
    chart = charts.ranges(f"{metric.name} by {column}", metric, [(s.name, s.figure, s.weak) for s in segments], guides)
    beside = [evaluation.metrics[key] for key in _BESIDE[evaluation.task] if key != metric.key]
    rows = [
        [
            segment.name,
            count(len(segment.sample)),
            words.value(metric, segment.figure.value),
            words.interval(metric, segment.figure) or DASH,
            *(
                words.value(other, other.estimate(segment.sample, evaluation.conditions).figure().value)
                for other in beside
            ),
            "Really worse" if segment.weak else "",
        ]
        for segment in segments
    ]
    names = [column, "Rows", metric.name, "95% range", *(other.name for other in beside), "Finding"]
    found: list[Block] = [
        chart,
        Table(
            f"Segments of {column}", names, rows, [0, len(names) - 1], [at for at, s in enumerate(segments) if s.weak]
        ),
    ]
    gap_rows = []
    for key, pair in gaps(evaluation, segments).items():
        other, (low, high) = evaluation.metrics[key], (figure.value or 0.0 for _, figure in pair)
        ends = [f"{name}: {percent(figure.value or 0.0)} ({words.interval(other, figure)})" for name, figure in pair]
        gap_rows.append([other.name, *ends, f"{percent(high - low)[:-1]} points"])
    if gap_rows:
        found.append(
            Table(f"Gaps between groups of {column}", ["Metric", "Lowest", "Highest", "Gap"], gap_rows, [0, 1, 2])
        )
    return found


def _weak_spot_blocks(evaluation: Evaluation) -> list[Block]:
    metric, words, spots = evaluation.focus, Wording.of(evaluation), evaluation.weak_spots
    if not spots:
        return (
            []
            if spots is None
            else [Text("A search of the other columns found no weak spot that held on unseen rows.", "note")]
        )
    rows = [
        [
            spot.rule,
            percent(spot.share),
            words.value(metric, spot.inside.value),
            words.interval(metric, spot.inside),
            words.value(metric, spot.outside.value),
        ]
        for spot in spots
    ]
    cases = {"recall": "Share of positives", "fpr": "Share of negatives", "specificity": "Share of negatives"}
    share = cases.get(metric.key, "Share of rows") if evaluation.task == "binary" else "Share of rows"
    columns = ["Where", share, metric.name, "95% range", "Elsewhere"]
    return [Table("Weak spots: searched for on half of the rows, confirmed on the other half", columns, rows)]
