"""What shared code gets when it asks about several labels a row."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...judging.evaluation import Evaluation
from ...judging.model import Model
from ...language import N_, gettext, listed
from ...report.brief import Story
from ...report.model import Chart
from ...report.numerals import percent
from ...report.panel import Frames
from ...report.sections import SectionSpec
from ...report.sentences import newly_right, paragraph
from ...report.wording import Wording
from ...settings import Settings
from ...stats.estimate import Array, Estimate, ratio
from ...stats.intervals import FEWEST_CASES, stricter_z
from ..binary import checks
from ..binary.metrics import BY_CLASS
from ..binary.metrics import METRICS as BY_TWO
from ..binary.sample import Cut
from ..binary.task import THRESHOLD_WORDS, threshold_for
from ..metric import Metric
from ..pair import Pair
from ..task import ClassNames, ClassView, Finding, Mistakes, Risk, SliderSpec, Task
from . import labels, panel
from .metrics import METRICS
from .sample import MultilabelSample

_Model = Model[MultilabelSample, Cut]
_Evaluation = Evaluation[MultilabelSample, Cut]


class Multilabel(Task[MultilabelSample, Cut]):
    key = "multilabel"
    name = N_("Several labels a row")
    page = "classification"
    has_sets = True
    symbols = N_("For one label, TP is caught, FN missed and FP wrongly given; n is the number of rows.")
    metrics = METRICS
    options = ("threshold", "model_thresholds")
    focus = "micro_f1"
    beside_segments = ("micro_recall", "micro_precision", "accuracy")
    beside_models = ("f1", "accuracy")
    by_class = "f1"
    no_model = N_("guessing")
    sentences = {  # noqa: RUF012
        "hollow_accuracy": lambda words, majority: gettext(
            "No better than never giving a label ({share}).", share=percent(majority)
        )
    }

    def suits(self, pair: Pair) -> bool:
        return True

    def sample_of(self, pair: Pair) -> MultilabelSample:
        if not np.isin(pair.actual, (0, 1)).all():
            raise InputError("not_a_flag", "With a column for each label, every actual value must be 0 or 1.")
        scores = pair.predicted == 1 if np.isin(pair.predicted, (0, 1)).all() else pair.predicted.astype(float)
        return MultilabelSample.of(pair.actual == 1, scores, tuple(map(str, range(scores.shape[1]))))

    def conditions(self, sample: MultilabelSample, settings: Settings, threshold: float | None) -> Cut:
        return Cut(threshold_for(sample if sample.has_scores else None, threshold), settings.rule == "above")

    def slider(self, sample: MultilabelSample, conditions: Cut) -> SliderSpec | None:
        return SliderSpec("threshold", N_("Threshold"), sample.stops, *THRESHOLD_WORDS) if sample.has_scores else None

    def skill(self, sample: MultilabelSample) -> str:
        return "roc_auc" if sample.has_scores else "precision"

    def leading(self, sample: MultilabelSample) -> list[str]:
        return [key for key in super().leading(sample) if sample.has_scores or key != "roc_auc"]

    def compared(self, models: Sequence[_Model]) -> list[str]:
        return ["f1", "accuracy"]

    def shared_threshold(self, lead: _Model, rival: MultilabelSample) -> float | None:
        return lead.threshold if rival.has_scores and rival.span == lead.sample.span else None

    def card_cautions(self, sample: MultilabelSample, conditions: Cut) -> dict[str, Finding]:
        return {"accuracy": checks.hollow_accuracy(METRICS["accuracy"], sample, conditions)}

    def risks(self, sample: MultilabelSample, conditions: Cut, names: ClassNames) -> Iterator[Risk]:
        """Labels that are never caught, or clearly under half as often as the others."""
        strict, usual = (labels.recalls(sample, conditions, stricter_z(looks)) for looks in (len(sample.labels), 1))
        caught = np.asarray(sample.counts(conditions).cells.tp.mass)
        others = ratio(caught.sum(axis=1, keepdims=True) - caught, sample.sizes.sum() - sample.sizes)
        is_missed = ((caught == 0) & (sample.label_cases >= FEWEST_CASES)) | (strict.high < others / 2)
        for code in np.flatnonzero(is_missed.any(axis=0)).tolist():
            value, low, high = (np.asarray(part)[:, code] for part in (usual.value, usual.low, usual.high))
            own, facts = Estimate(value, low, high), {"class": sample.labels[code]}
            yield Risk("missed_class", BY_TWO["recall"], own, others[:, code], is_missed[:, code], 1 - value, facts)

    def class_metric(self, metric: Metric) -> Metric | None:
        return BY_TWO[metric.key] if metric.key in BY_CLASS else None

    def class_views(
        self,
        sample: MultilabelSample,
        worst_cases: Sequence[MultilabelSample],
        metric: Metric,
        names: ClassNames,
        beside: MultilabelSample | None = None,
    ) -> list[ClassView]:
        counted = sample.sizes > 0
        if metric.key == "precision":  # a label that is given and never right has one
            counted |= sample.flags(Cut(sample.starting_threshold)).any(axis=0)
        return [
            ClassView(
                sample.labels[code], sample.by_label[code], [c.by_label[code] for c in worst_cases], lambda cut: cut
            )
            for code in np.flatnonzero(counted).tolist()
        ]

    def class_names(self, sample: MultilabelSample) -> Sequence[str]:
        return sample.labels

    def switch(self, cells: Array, words: Wording) -> str:
        return newly_right(cells)

    def prediction_role(self, sample: MultilabelSample) -> str:
        return N_("score") if sample.has_scores else N_("predicted")

    def fill(self, frames: Frames[MultilabelSample, Cut]) -> None:
        panel.fill(frames)

    def stories(self, frames: Frames[MultilabelSample, Cut]) -> Iterator[Story]:
        return panel.stories(frames)

    def charts(self, frames: Frames[MultilabelSample, Cut]) -> list[Chart]:
        return panel.live_charts(frames)

    def sections(self, evaluation: _Evaluation) -> list[SectionSpec]:
        return [SectionSpec("classes", "finding", N_("Labels"), labels.blocks)]

    def mistakes(self, model: _Model, rows: Array) -> Mistakes:
        names, worst = np.array(model.sample.labels), model.sample.take(rows)
        said = [
            paragraph(
                *(
                    gettext(template, names=listed(names[wrong], quoted=False))
                    for template, wrong in (
                        (N_("Missed: {names}."), actual & ~flags),
                        (N_("Wrong: {names}."), flags & ~actual),
                    )
                    if wrong.any()
                )
            )
            for actual, flags in zip(worst.actual, worst.flags(model.conditions), strict=True)
        ]
        return Mistakes(
            N_("These are the {count} rows with the most mistakes; the worst is row {row}."), N_("Mistake"), said
        )

    def setting_results(self, model: _Model) -> dict[str, Any]:
        return {"threshold": model.threshold}

    def results(self, evaluation: _Evaluation) -> dict[str, Any]:
        return {"classes": labels.per_label(evaluation), "averages": labels.averages(evaluation)}


MULTILABEL = Multilabel()
