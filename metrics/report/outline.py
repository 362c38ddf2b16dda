"""Which sections an evaluation has, and in what order."""

from ..judging.evaluation import Evaluation
from ..language import N_
from ..reading import features
from .audience import Audience
from .sections import SectionSpec, compare, data, segments, trend


def sections(evaluation: Evaluation, audience: Audience, *, offers_empty: bool = False) -> list[SectionSpec]:
    """`offers_empty` keeps a trend whose dates cannot be read yet, for a page that can ask about them."""
    predictions, own = evaluation.predictions, evaluation.task.sections(evaluation)
    found = [spec for spec in own if not spec.is_late]
    if evaluation.segment_columns or features.segment_columns(predictions):
        has_news = audience.sees_rows or bool(evaluation.segment_columns or evaluation.weak_spots)
        found.append(SectionSpec("segments", "finding", N_("Segments"), segments.blocks, travels=has_news))
    if predictions.time_column and (offers_empty or evaluation.trend):
        found.append(SectionSpec("trend", "finding", N_("Over time"), trend.blocks))
    if len(predictions.models) > 1 and not predictions.has_outputs:
        found.append(SectionSpec("compare", "finding", N_("Compare"), compare.blocks))
    found += [spec for spec in own if spec.is_late]
    if audience.sees_rows:
        worst = SectionSpec("worst_rows", "rows", N_("Worst rows"), data.worst_row_blocks)
        return [*found, worst, SectionSpec("data", "method", N_("Data"), data.blocks)]
    return [
        *(spec for spec in found if spec.travels),
        SectionSpec("method", "method", N_("Method"), data.method_blocks),
    ]
