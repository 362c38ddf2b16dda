"""The questions that follow the verdict. Each section opens with its answer, then a chart, then a table."""

from collections.abc import Callable

from ...core.binary import BinarySample
from ...evaluation import Evaluation
from ...evaluation.conditions import ranked_sample
from ...reading import features
from ..model import Block
from . import calibration, classes, compare, data, errors, money, segments, tradeoff, trend

Builder = Callable[[Evaluation], list[Block]]


def available(evaluation: Evaluation) -> dict[str, Builder]:
    """The sections that apply, by title. An anonymous evaluation gets only those that show no rows or features."""
    sample, predictions, private = evaluation.sample, evaluation.predictions, not evaluation.anonymous
    task, ranked = evaluation.task, ranked_sample(sample)
    ranks = isinstance(sample, BinarySample) and ranked is not None and sample.has_both_classes
    several = len(predictions.models) > 1
    sections: dict[str, tuple[object, Builder]] = {
        "Trade-off": (ranks, tradeoff.blocks),
        "Errors": (task == "regression", errors.blocks),
        "Classes": (task == "multiclass", classes.blocks),
        "Money": (task != "multiclass" and (private or evaluation.conditions.costs), money.blocks),
        "Segments": (
            evaluation.segment_columns or (private and features.segment_columns(predictions)),
            segments.blocks,
        ),
        "Over time": (predictions.time_column and (private or evaluation.trend), trend.blocks),
        "Compare": (several and not predictions.has_outputs, compare.blocks),
        "Outputs": (predictions.has_outputs, compare.output_blocks),
        "Calibration": (ranks and ranked is not None and ranked.is_probability, calibration.blocks),
        "Worst rows": (private, data.worst_row_blocks),
        "Data": (private, data.blocks),
        "Method": (not private, data.method_blocks),
    }
    return {title: builder for title, (applies, builder) in sections.items() if applies}
