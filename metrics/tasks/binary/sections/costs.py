"""The model's decisions in money."""

import numpy as np

from ....judging.evaluation import Evaluation
from ....language import N_, gettext
from ....report import charts
from ....report.model import Block, Chart, TableBlock, Text
from ....report.wording import Wording
from ....settings import Settings
from .. import curves, money, sentences
from ..sample import BinarySample, Cut
from .tradeoff import class_headings, threshold_axis


def blocks(evaluation: Evaluation[BinarySample, Cut], words: Wording) -> list[Block]:
    sample, cut, figures = evaluation.sample, evaluation.conditions, evaluation.figures
    cells, (nothing, everything) = money.outcome_costs(sample, cut), money.blanket_costs(sample, cut)
    total, flags_nothing = float(sum(cells)), nothing <= everything
    totals = [
        (gettext("With the model"), total),
        (gettext("Flagging nothing"), nothing),
        (gettext("Checking every case"), everything),
    ]
    if today := evaluation.lead.today:
        old = evaluation.models[today.name]
        totals.append((gettext("Today"), float(money.total_cost(old.sample, old.conditions))))
    lead = sentences.saving(
        evaluation.gain("saving"), total, figures["precision"].value, words, sentences.rule(evaluation)
    )
    tp, fp, fn, tn = (words.money(float(cost)) for cost in cells)
    negative, positive = class_headings(evaluation)
    return [
        Text(lead, "lead"),
        *([_curve(evaluation, words, *totals[3 if today else 1 if flags_nothing else 2])] if sample.has_scores else []),
        Text(_unit_costs(evaluation.settings, words), "note"),
        TableBlock(
            "outcome_costs",
            gettext("Cost of each outcome, {per}", per=words.per),
            ["", gettext("Not flagged"), gettext("Flagged")],
            [[negative, tn, fp], [positive, fn, tp]],
        ),
        TableBlock(
            "total_costs",
            gettext("Total cost, {per}", per=words.per),
            [gettext("Policy"), gettext("Cost")],
            [[name, words.money(cost)] for name, cost in totals],
            marked=[0],
        ),
    ]


def _unit_costs(settings: Settings, words: Wording) -> str:
    if not settings.amount:
        template = N_("A miss costs {miss}, a false alarm {alarm}, and reviewing any flag {review}.")
    elif settings.cost_miss:
        template = N_(
            "A miss costs {miss} plus its “{column}”, a false alarm {alarm}, and reviewing any flag {review}."
        )
    else:
        template = N_("A miss costs its “{column}”, a false alarm {alarm}, and reviewing any flag {review}.")
    miss, alarm, review = map(words.price, (settings.cost_miss, settings.cost_false_alarm, settings.cost_review))
    return gettext(template, miss=miss, alarm=alarm, review=review, column=settings.amount)


def _curve(evaluation: Evaluation[BinarySample, Cut], words: Wording, rule: str, blanket: float) -> Chart:
    sample, at = evaluation.sample, evaluation.at
    cuts = np.union1d(curves.thresholds(sample), at)
    costs = money.total_cost(sample, evaluation.conditions.moved(cuts))
    here, x = costs[np.searchsorted(cuts, at)], threshold_axis(sample, evaluation.conditions)
    cuts, at = evaluation.conditions.shown(cuts), evaluation.conditions.shown(at)
    # Flagging everything can cost a hundred times more, which would flatten the part that matters.
    title = gettext("Cost {per} ({currency})", per=words.per, currency=words.currency)
    y = charts.axis(title, [min(costs.max(), 4 * blanket), blanket, here], from_zero=True)
    series = [
        charts.line(gettext("With the model"), cuts, costs),
        charts.reference(rule, [x.low, x.high], [blanket] * 2),
    ]
    marker = charts.marker("dot", at, here)
    return Chart("cost_by_threshold", "curve", gettext("Cost at each threshold"), x, y, series, [marker], wide=True)
