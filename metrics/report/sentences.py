"""The verdict, the summary and the cautions, in plain words."""

from ..core import cautions, money
from ..core.binary import BinarySample, Counts
from ..core.estimate import Figure
from ..core.regression import RegressionSample
from ..core.verdict import Check, Outcome, Verdict
from ..evaluation import Evaluation
from .wording import Wording, count, counted, exact, exact_percent, lowered, percent, significant

TITLES = {"ready": "Ready", "not_ready": "Not ready", "not_proven": "Not proven yet", "no_targets": "No targets set"}
TASKS = {"binary": "Two classes", "multiclass": "Several classes", "regression": "Regression"}
ICONS = {"ready": "✓", "not_ready": "✗", "not_proven": "?", "no_targets": "○"}
STANDINGS = {"met": "✓ Met", "missed": "✗ Not met", "unproven": "? Unproven"}
_MANY_SKIPPED = 0.01


def verdict_reason(evaluation: Evaluation, verdict: Verdict, words: Wording, at: float) -> str:
    if not verdict.checks:
        reason = _without_targets(evaluation, words)
    else:
        reason = _check_reason(evaluation, verdict.deciding, words, at)
        reason += f" {note}" if (note := verdict.deciding.figure.note) else ""
        if (total := len(verdict.checks)) > 1:
            met = sum(check.outcome is Outcome.MET for check in verdict.checks)
            every = "Both" if total == 2 else f"All {total}"
            reason = f"{every} targets are met. {reason}" if met == total else f"{reason} {met} of {total} targets met."
    skipped = evaluation.predictions.skipped_count
    share = skipped / (skipped + len(evaluation.sample))
    if share >= _MANY_SKIPPED and not (verdict.checks and verdict.deciding.outcome is Outcome.SKIPPED_ROWS):
        reason += f" {counted(skipped, 'row')} ({percent(share)}) {'was' if skipped == 1 else 'were'} skipped."
    return reason


def _without_targets(evaluation: Evaluation, words: Wording) -> str:
    metric, baseline, beats = evaluation.skill
    figure = evaluation.figures[metric.key]
    rule = {
        "binary": "guessing",
        "multiclass": "always naming the commonest class",
        "regression": "always predicting the mean",
    }[evaluation.task]
    if figure.value is None:
        return f"The model cannot be set against {rule}. {figure.reason}"
    standing = {True: "clearly beats", False: "is worse than", None: "does not clearly beat"}[beats]
    model = f"The output “{evaluation.name}”" if evaluation.predictions.has_outputs else "The model"
    evidence = f"{lowered(metric.name)} {words.value(metric, figure.value)} against {words.value(metric, baseline)}"
    return f"{model} {standing} {rule} ({evidence}). Set targets to learn whether it is ready."


def _check_reason(evaluation: Evaluation, check: Check, words: Wording, at: float) -> str:
    metric, figure, outcome = check.target.metric, check.figure, check.outcome
    place = "" if check.segment is None else f"Where {check.column} is {check.segment}: "
    if evaluation.settings.rate and metric.follows_rate:
        place = f"In production, {lowered(place)}" if place else "In production: "
    if outcome is Outcome.UNDEFINED:
        return f"{place}{metric.name} cannot be measured, so its target is unproven. {figure.reason}"
    said = words.sentence(metric, figure, at)
    name = f"{lowered(metric.name)} " if metric.unit == "number" else ""  # the other sentences carry their own scale
    opening = f"{place}{lowered(said) if place else said} The {name}target is {words.target(check.target)}"
    allows = words.interval(metric, figure)
    more = f" About {check.more_rows:,} more rows{' there' * bool(place)} should settle it." if check.more_rows else ""
    lean = f" It leans towards a {'pass' if check.leans_met else 'miss'}."
    if outcome is Outcome.MET:
        return f"{opening}, and the whole likely range ({allows}) meets it."
    if outcome is Outcome.MISSED:
        return f"{opening}, and the whole likely range ({allows}) misses it." if allows else f"{opening}."
    if outcome is Outcome.SKIPPED_ROWS:
        skipped = counted(evaluation.predictions.skipped_count, "skipped row")
        return f"{opening}. The rows used meet it, but the {skipped} could overturn that. Fill in or explain them."
    if outcome is Outcome.TUNED:
        return f"{opening}. It clears that ({allows}), but by less than a lucky threshold could give.{lean}{more}"
    if metric.key == "max_error":
        return f"{opening}. {figure.reason}"
    if outcome is Outcome.THIN or not allows:
        return f"{opening}, but there are too few cases to tell.{lean}{more}"
    if figure.low is not None and figure.high is not None and check.target.fails(figure.low, figure.high):
        return f"{opening}. Its range ({allows}) misses that, but among so many segments one could by chance.{more}"
    return f"{opening}, but this sample allows {allows}.{lean}{more}"


def decisions(counts: Counts, words: Wording, on_threshold: int, strict: bool) -> str:
    tp, fp, fn, tn = map(float, counts)
    text = (
        f"Flags {count(tp + fp)} of {counted(tp + fp + fn + tn, 'case')}: catches {count(tp)} of {count(tp + fn)} "
        f"{words.positive} cases, misses {count(fn)}, and raises {counted(fp, 'false alarm')}."
    )
    if on_threshold:
        rows = f"{counted(on_threshold, 'row')} exactly on the threshold"
        text += f" {rows} {'is' if on_threshold == 1 else 'are'} {'not ' * strict}flagged."
    return text


def workload(evaluation: Evaluation, mix: Counts) -> str:
    """Cases a month, or at the production rate."""
    settings = evaluation.settings
    if not (settings.rate or settings.monthly_cases):
        return ""
    volume = settings.monthly_cases or 100_000
    tp, fp, fn, _ = (float(f"{float(share) * volume:.3g}") for share in mix)
    place = f"In production ({exact_percent(settings.rate)}% positive), of" if settings.rate else "Of"
    cases = f"{volume:,} cases" + (" a month" if settings.monthly_cases else "")
    return f"{place} {cases}: about {count(tp)} caught, {count(fn)} missed and {counted(fp, 'false alarm')}."


def blanket_rule(evaluation: Evaluation) -> str:
    if not isinstance(evaluation.sample, BinarySample):
        return "always predicting the mean"
    nothing, everything = money.blanket_costs(evaluation.sample, evaluation.conditions)
    return "flagging nothing" if nothing <= everything else "checking every case"


def saving(figure: Figure, words: Wording, rule: str, cost: float, precision: float | None = None) -> str:
    if figure.value is None:
        return f"Money cannot be stated. {figure.reason}"
    text = f"{'Loses' if figure.value < 0 else 'Saves'} about {words.money(abs(figure.value))} {words.per}"
    if figure.low is not None and figure.high is not None:
        low, high = (words.money(size) for size in sorted((abs(figure.low), abs(figure.high))))
        either = f"from losing {words.money(-figure.low)} to saving {words.money(figure.high)}"
        text += f" ({either})" if figure.low < 0 < figure.high else f" (range {low} to {high})"
    text += f" against {rule}"
    text += "." if precision is None else f"; {_in_small_numbers(1 - precision)} alerts are false."
    return f"{text} Remaining cost: {words.money(cost)} {words.per}."


def _in_small_numbers(share: float) -> str:
    if share in (0, 1):
        return "all" if share else "no"
    for whole in (2, 3, 4, 5, 10):
        if 0 < (part := round(share * whole)) < whole and abs(part / whole - share) <= 0.02:
            return "half of the" if whole == 2 else f"{part} of {whole}"
    return f"{percent(share)} of"


def within(rows: int, too_high: float, too_low: float, words: Wording, at: float) -> str:
    inside = rows - too_high - too_low
    return (
        f"{count(inside)} of {counted(rows, 'prediction')}"
        f" ({percent(inside / rows, words.landmarks.get('within_tolerance', ()))}) land within {words.margin(at)};"
        f" {count(too_high)} too high, {count(too_low)} too low."
    )


def automation(counts: Counts) -> str:
    tp, fp, fn, tn = map(float, counts)
    return (
        f"{count(tp + fp)} of {counted(tp + fp + fn + tn, 'case')} are decided"
        f" automatically, with {counted(fp, 'mistake')}; {count(fn + tn)} go to a person."
    )


def hollow_accuracy(majority: float) -> str:
    return f"No better than always naming the majority class ({percent(majority)})."


def risks(evaluation: Evaluation, words: Wording) -> list[str]:
    """What would mislead on this data, whatever the slider's position."""
    sample, figures, found = evaluation.sample, evaluation.figures, []
    if isinstance(sample, BinarySample) and cautions.points_wrong_way(figures):
        what = "Scores point" if sample.has_scores else "Predictions point"
        found.append(
            f"{what} the wrong way: {words.positive} cases rank below the others. Check the positive class and the"
            " column."
        )
    if isinstance(sample, RegressionSample):
        found += _regression_risks(sample, figures, words)
    if link := sample.dependence.link:
        cause = (
            f"Errors run in streaks over “{link.column}”"
            if link.ordered
            else f"Rows with the same “{link.column}” are alike"
        )
        worth = count(float(f"{len(sample) / sample.inflation:.2g}"))
        found.append(
            f"{cause}, so these {len(sample):,} rows weigh as about {worth} independent ones. The ranges allow for"
            " that."
        )
    if missing := evaluation.subject.missing_amounts:
        found.append(
            f"{counted(missing, 'positive row')} without an amount {'was' if missing == 1 else 'were'} given the mean"
            " amount."
        )
    return found


def _regression_risks(sample: RegressionSample, figures: dict[str, Figure], words: Wording) -> list[str]:
    found = []
    r2, mape = figures["r2"].value, figures["mape"].value
    if r2 is not None and r2 < -1e-9:
        found.append("R² is negative: always predicting the mean would have smaller squared errors.")
    if cautions.range_is_narrow(figures):
        found.append(
            "MAPE looks tiny only because the actual values lie in a narrow range; R² shows little or no skill."
        )
    if (overall := cautions.mape_is_inflated(sample, figures)) is not None:
        found.append(
            f"Actual values near zero blow up MAPE. Go by MAE; all errors together are {percent(overall)} of all actual"
            " values."
        )
    if mape is not None and cautions.errors_cancel(figures, 0.2):
        found.append(
            f"MPE is near zero because high and low errors cancel; predictions are still off by {percent(mape)} on"
            " average."
        )
    if outliers := cautions.rmse_outliers(sample):
        found.append(
            f"RMSE is driven by {counted(outliers[0], 'outlier')}; the other rows give"
            f" {words.in_units(significant(outliers[1]))}."
        )
    return found


def _goal_name(goal: str) -> str:
    named = {"targets": "the targets", "best-f1": "the best F1", "lowest-cost": "the lowest cost"}
    return named.get(goal, goal.replace(">=", " of at least ").replace("<=", " at most "))


def suggestion(evaluation: Evaluation, words: Wording) -> str:
    found = evaluation.suggestion
    if found is None:
        return ""
    text = f"Threshold {exact(found.threshold)} was chosen for {_goal_name(found.goal)}."
    if found.metric is None:
        return (
            text
            if found.goal.startswith("flags")
            else f"{text} It holds at the cautious end of the range, not just as measured."
        )
    metric = evaluation.metrics[found.metric]
    text += f" {metric.name} measures {words.with_unit(metric, found.measured)} here"
    if found.cross_validated is None:
        return f"{text}, which flatters it; there are too few to cross-validate."
    return f"{text}; expect {words.with_unit(metric, found.cross_validated)} on new cases (cross-validated)."
