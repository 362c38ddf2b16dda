"""What shared code gets when it asks about several classes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...judging.evaluation import Evaluation
from ...judging.model import Model
from ...language import N_, gettext
from ...reading.tables import limits
from ...report.brief import Story
from ...report.model import Chart
from ...report.panel import Frames
from ...report.sections import SectionSpec
from ...report.sentences import newly_right
from ...report.wording import Wording
from ...settings import Settings
from ...stats.chances import of_scores
from ...stats.estimate import Array, Estimate, pick
from ...stats.intervals import FEWEST_CASES, Level, share, stricter_z
from ..binary import checks, curves, sentences
from ..binary.metrics import BY_CLASS
from ..binary.metrics import METRICS as BY_TWO
from ..binary.sample import BinarySample, Cut
from ..binary.task import threshold_for, wrong_classes
from ..metric import Metric
from ..pair import Pair
from ..task import ClassNames, ClassView, Finding, Mistakes, Risk, SliderSpec, Task
from . import classes, measures, panel, story
from .metrics import METRICS
from .sample import MulticlassSample

_Model = Model[MulticlassSample, Cut]
_Evaluation = Evaluation[MulticlassSample, Cut]


class Multiclass(Task[MulticlassSample, Cut]):
    key = "multiclass"
    name = N_("Several classes")
    page = "classification"
    symbols = N_("“Right”, “actual” and “predicted” count a class's rows; n is the number of all rows.")
    metrics = METRICS
    options = ("threshold", "model_thresholds")
    focus = "accuracy"
    beside_segments = ("accuracy",)
    by_class = "recall"
    beside_models = ("f1",)
    no_model = N_("always naming the commonest class")
    sentences = sentences.FINDINGS

    def suits(self, pair: Pair) -> bool:
        return bool(pair.names) or pair.predicted.ndim == 2 or pair.predicts_labels

    def sample_of(self, pair: Pair) -> MulticlassSample:
        if pair.predicted.ndim == 2:
            return _from_chances(pair)
        if not pair.predicts_whole_numbers or (pair.names and not pair.predicts_names):
            raise InputError(
                "one_score_many_classes",
                "With {count:,} classes, give predicted classes, or one column of probabilities for each class.",
                count=len(pair.classes),
            )
        every, named = pair.labels()
        limits.check_classes(len(every))
        actual, predicted = (np.searchsorted(every, values) for values in (pair.actual, named))
        return MulticlassSample(actual, predicted, tuple(map(pair.name, every)))

    def conditions(self, sample: MulticlassSample, settings: Settings, threshold: float | None) -> Cut:
        return Cut(threshold_for(sample.decisions, threshold), settings.rule == "above")

    def slider(self, sample: MulticlassSample, conditions: Cut) -> SliderSpec | None:
        if (decisions := sample.decisions) is None:
            return None
        what_if = N_("What if it had to be more or less sure?"), N_("Decide more"), N_("Fewer mistakes")
        would_pass = N_("It would pass if it decided alone from a confidence of {setting}.")
        label = N_("Confidence needed")
        return SliderSpec("threshold", label, lambda: curves.thresholds(decisions), what_if, would_pass)

    def skill(self, sample: MulticlassSample) -> str:
        return "accuracy"

    def compared(self, models: Sequence[_Model]) -> list[str]:
        return ["accuracy"]

    def shared_threshold(self, lead: _Model, rival: MulticlassSample) -> float | None:
        are_chances = all(s.decisions is not None and s.decisions.is_probability for s in (lead.sample, rival))
        return lead.at if are_chances else None

    def card_cautions(self, sample: MulticlassSample, conditions: Cut) -> dict[str, Finding]:
        return {"accuracy": checks.hollow_accuracy(METRICS["accuracy"], sample, conditions)}

    def risks(self, sample: MulticlassSample, conditions: Cut, names: ClassNames) -> Iterator[Risk]:
        """Classes of which clearly under half are found, and under half as many as of the others."""
        accuracy, (hits, misses) = METRICS["accuracy"], sample.hits_and_misses()
        level = Level(stricter_z(len(sample.classes)), accuracy.dependence(sample, conditions).inflation)
        right, sizes, _ = sample.totals
        with np.errstate(all="ignore"):
            highest, others = share(hits, misses, level).high, (right.sum() - right) / (sizes.sum() - sizes)
        recalls = measures.recalls(sample, level.inflation)
        is_never_found = (right == 0) & (sample.class_cases >= FEWEST_CASES)
        for code in np.flatnonzero(is_never_found | (highest < others / 2)).tolist():
            own = Estimate(pick(recalls.value, code), pick(recalls.low, code), pick(recalls.high, code))
            severity = (1 - own.value) + sizes[code] / sizes.sum() / 100
            facts = {"class": sample.classes[code]}
            yield Risk("missed_class", BY_TWO["recall"], own, float(others[code]), severity=severity, facts=facts)

    def class_metric(self, metric: Metric) -> Metric | None:
        return BY_TWO[metric.key] if metric.key in BY_CLASS else None

    def class_views(
        self,
        sample: MulticlassSample,
        worst_cases: Sequence[MulticlassSample],
        metric: Metric,
        names: ClassNames,
        beside: MulticlassSample | None = None,
    ) -> list[ClassView]:
        def view(own: MulticlassSample, code: int) -> BinarySample:
            return own.by_label(code, beside if own is sample else None) if metric.moves else own.against_rest(code)

        def as_labelled(cut: Cut) -> Cut:
            """The confidence needed changes no predicted class."""
            return Cut(0.5)

        sizes = sum((case.totals.actual for case in worst_cases), sample.totals.actual)
        return [
            ClassView(
                sample.classes[code],
                view(sample, code),
                [view(case, code) for case in worst_cases],
                as_labelled,
                sample.involving(code, beside) if metric.moves else slice(None),
            )
            for code in np.flatnonzero(sizes).tolist()
        ]

    def switch(self, cells: Array, words: Wording) -> str:
        return newly_right(cells)

    def class_names(self, sample: MulticlassSample) -> Sequence[str]:
        return sample.classes

    def fill(self, frames: Frames[MulticlassSample, Cut]) -> None:
        panel.fill(frames)

    def stories(self, frames: Frames[MulticlassSample, Cut]) -> Iterator[Story]:
        return story.stories(frames)

    def charts(self, frames: Frames[MulticlassSample, Cut]) -> list[Chart]:
        return panel.live_charts(frames)

    def sections(self, evaluation: _Evaluation) -> list[SectionSpec]:
        return [SectionSpec("classes", "finding", N_("Classes"), classes.blocks)]

    def mistakes(self, model: _Model, rows: Array) -> Mistakes:
        sample = model.sample
        said = [gettext("Taken for {name}", name=sample.classes[code]) for code in sample.predicted[rows]]
        return wrong_classes(said, is_ranked=sample.confidence is not None)

    def setting_results(self, model: _Model) -> dict[str, Any]:
        return {"threshold": model.threshold}

    def results(self, evaluation: _Evaluation) -> dict[str, Any]:
        sample, matrix = evaluation.sample, evaluation.sample.matrix
        confused = [
            {"actual": sample.classes[a], "predicted": sample.classes[p], "rows": matrix[a, p].item()}
            for a, p in sample.confused_pairs()
        ]
        return {"classes": classes.per_class(sample), "averages": classes.averages(evaluation), "confused": confused}

    def analyst_results(self, evaluation: _Evaluation) -> dict[str, Any]:
        return {"matrix": evaluation.sample.matrix.tolist()}  # with 2,000 classes, too large to save


def _from_chances(pair: Pair) -> MulticlassSample:
    chances, every = of_scores(pair.predicted.astype(float, copy=False)), pair.classes
    limits.check_classes(width := chances.shape[1])
    if len(every) != width:
        every = np.arange(width)
        if pair.names or not np.isin(pair.classes, every).all():
            raise InputError("missing_class_column", "Give one column of scores for each class, in sorted order.")
    names, actual = tuple(map(pair.name, every)), np.searchsorted(every, pair.actual)
    return MulticlassSample(actual, chances.argmax(axis=1), names, chances, chances.max(axis=1))


MULTICLASS = Multiclass()
