"""The ways in which a correct number can mislead on two classes."""

from collections.abc import Iterator

import numpy as np

from ...judging.evaluation import Evaluation
from ...stats.intervals import FEWEST_CASES
from ..metric import Metric
from ..sample import Conditions, Sample
from ..task import ClassNames, Finding, Risk
from .metrics import METRICS
from .sample import BinarySample, Cut

_HARDLY_ANY = 0.05
_SHARES = ("recall", "specificity", "flagged")


def hollow_accuracy(accuracy: Metric, sample: Sample, conditions: Conditions) -> Finding:
    """Holds at the stops where accuracy is no better than always naming the majority class."""
    assert accuracy.no_model is not None
    majority = float(accuracy.no_model.value(sample, conditions))
    is_hollow = np.asarray(accuracy.estimate(sample, conditions).value <= majority + 1e-12)
    return Finding("hollow_accuracy", {"majority": majority}, is_hollow)


def missed_classes(sample: BinarySample, cut: Cut, names: ClassNames) -> Iterator[Risk]:
    """Flagging nothing, or almost everything."""
    recall, cleared, flagged = (METRICS[key].estimate(sample, cut, inflation=1.0) for key in _SHARES)
    finds_none = (np.asarray(recall.value) == 0) & (recall.cases >= FEWEST_CASES)
    yield Risk("missed_class", METRICS["recall"], recall, cleared.value, finds_none, facts={"class": names[1]})
    flags_all = (np.asarray(cleared.value) <= _HARDLY_ANY) & (cleared.cases >= FEWEST_CASES)
    facts = {"class": names[0], "flags_all": True}
    yield Risk("missed_class", METRICS["flagged"], flagged, sample.rate(cut), flags_all, facts=facts)


def cautions(evaluation: Evaluation[BinarySample, Cut]) -> Iterator[Finding]:
    figures = evaluation.figures
    ranking = figures["roc_auc"] if figures["roc_auc"].value is not None else figures["balanced_accuracy"]
    if ranking.value is not None and ranking.high is not None and (ranking.high < 0.5 or ranking.value <= 0.25):
        yield Finding("wrong_way", {"has_scores": evaluation.sample.has_scores})
    if missing := evaluation.predictions.missing_amounts:
        yield Finding("missing_amounts", {"rows": missing})
