"""How large a regression's errors are, and where they lie."""

import math

import numpy as np

from ...core import curves
from ...core.regression import RegressionSample
from ...evaluation import Evaluation
from .. import charts
from ..live_charts import titled
from ..model import Block, Chart, Table, Text
from ..wording import DASH, Wording, percent, significant

SHARES = (0.5, 0.8, 0.9, 0.95, 0.99)


def margin_for(sample: RegressionSample, share: float, relative: bool) -> float:
    """Rounded up to three digits, so that it does hold the share."""
    margin = sample.margin_holding(share, relative)
    if not 0 < margin < math.inf:
        return margin
    step = 10.0 ** (math.floor(math.log10(margin)) - 2)
    return float(f"{math.ceil(margin / step) * step:.3g}")


def blocks(evaluation: Evaluation) -> list[Block]:
    sample, unit = evaluation.sample, evaluation.settings.unit
    assert isinstance(sample, RegressionSample)
    margins = {relative: [margin_for(sample, share, relative) for share in SHARES] for relative in (False, True)}
    texts = {
        relative: [
            Wording(unit, relative=relative).margin(margin) if math.isfinite(margin) else DASH for margin in found
        ]
        for relative, found in margins.items()
    }
    relative = evaluation.conditions.relative and math.isfinite(margins[True][2])
    lead = f"90% of predictions land within {texts[relative][2]}, and half within {texts[relative][0]}."
    x = charts.axis(titled("Predicted", unit), curves.central_range(sample.predicted))
    y = charts.axis(titled("Predicted − actual", unit), [*curves.central_range(sample.errors), 0])
    series = [charts.cloud(sample.predicted, sample.errors, x, y), charts.reference("", [x.low, x.high], [0, 0])]
    residuals = Chart("Residuals against prediction", x, y, series, wide=True)
    if not evaluation.conditions.relative:
        below, above = evaluation.conditions.below, evaluation.at
        residuals.markers = [charts.marker("area", x.low, -below, x.high, -below, x.high, above, x.low, above)]
    ends = np.quantile(sample.errors, [end for share in SHARES for end in ((1 - share) / 2, (1 + share) / 2)]).reshape(
        -1, 2
    )
    rows = [
        [
            percent(share).replace(".0", ""),
            texts[False][at],
            texts[True][at],
            " to ".join(map(significant, ends[at].tolist())),
        ]
        for at, share in enumerate(SHARES)
    ]
    columns = ["Share of predictions", "Within", "Within, of the actual value", titled("Middle range of errors", unit)]
    return [Text(lead, "lead"), residuals, Table("The margin that holds each share", columns, rows)]
