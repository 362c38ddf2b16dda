"""Two classes in plain words."""

from collections.abc import Callable

from ...judging.evaluation import Evaluation
from ...language import N_, gettext, ngettext
from ...report import sentences
from ...report.numerals import count, exact_percent, percent
from ...report.wording import Wording
from ...settings import Settings
from ...stats.estimate import Figure
from .sample import BinarySample, Cells, Cut


def false_alarms(number: float) -> str:
    return ngettext("{n} false alarm", "{n} false alarms", number, n=count(number))


def decisions(cells: Cells[float], words: Wording) -> str:
    return gettext(
        "Flags {flags} of {cases}: catches {caught} of {positives} {positive} cases, misses {missed}, and raises"
        " {false_alarms}.",
        flags=count(cells.tp + cells.fp),
        cases=sentences.cases(sum(cells)),
        caught=count(cells.tp),
        positives=count(cells.tp + cells.fn),
        positive=words.positive,
        missed=count(cells.fn),
        false_alarms=false_alarms(cells.fp),
    )


def on_threshold(rows: float, *, strict: bool) -> str:
    if not rows:
        return ""
    if strict:
        return ngettext(
            "{n:,} row exactly on the threshold is not flagged.",
            "{n:,} rows exactly on the threshold are not flagged.",
            int(rows),
        )
    return ngettext(
        "{n:,} row exactly on the threshold is flagged.", "{n:,} rows exactly on the threshold are flagged.", int(rows)
    )


def workload(settings: Settings, mix: Cells[float]) -> str:
    """Cases a month, or at the production rate."""
    if settings.rate and settings.monthly_cases:
        template = N_("In production ({rate}% positive), of {cases:,} cases a month: {outcomes}.")
    elif settings.rate:
        template = N_("In production ({rate}% positive), of {cases:,} cases: {outcomes}.")
    elif settings.monthly_cases:
        template = N_("Of {cases:,} cases a month: {outcomes}.")
    else:
        return ""
    volume = settings.monthly_cases or 100_000
    tp, fp, fn, _ = (float(f"{share * volume:.3g}") for share in mix)
    outcomes = gettext(
        "about {caught} caught, {missed} missed and {false_alarms}",
        caught=count(tp),
        missed=count(fn),
        false_alarms=false_alarms(fp),
    )
    return gettext(template, rate=exact_percent(settings.rate or 0), cases=volume, outcomes=outcomes)


def rule(evaluation: Evaluation[BinarySample, Cut]) -> str:
    """What money is stated against."""
    return gettext(N_("today") if evaluation.lead.today else evaluation.task.money_rule(evaluation))


def saving(figure: Figure, cost: float, precision: float | None, words: Wording, against: str) -> str:
    return sentences.saving(figure, words, against, cost, "" if precision is None else _false_alerts(1 - precision))


def _false_alerts(share: float) -> str:
    if share in (0, 1):
        return gettext("All alerts are false.") if share else gettext("No alerts are false.")
    for whole in (2, 3, 4, 5, 10):
        if 0 < (part := round(share * whole)) < whole and abs(part / whole - share) <= 0.02:
            if whole == 2:
                return gettext("Half of the alerts are false.")
            return ngettext(
                "Of every {whole} alerts, {n} is false.", "Of every {whole} alerts, {n} are false.", part, whole=whole
            )
    return gettext("Of the alerts, {share} are false.", share=percent(share))


def _wrong_way(words: Wording, has_scores: bool) -> str:
    if has_scores:
        template = N_(
            "Scores point the wrong way: {positive} cases rank below the others. Check the positive class, the"
            " column and the direction."
        )
    else:
        template = N_(
            "Predictions point the wrong way: {positive} cases rank below the others. Check the positive class and the"
            " column."
        )
    return gettext(template, positive=words.positive)


FINDINGS: dict[str, Callable[..., str]] = {
    "wrong_way": _wrong_way,
    "missing_amounts": lambda words, rows: ngettext(
        "{n:,} positive row without an amount was given the mean amount.",
        "{n:,} positive rows without an amount were given the mean amount.",
        rows,
    ),
    "hollow_accuracy": lambda words, majority: gettext(
        "No better than always naming the majority class ({share}).", share=percent(majority)
    ),
}
