"""A whole report, fit to be saved or sent: it holds no ids or feature values, and needs no data to be shown."""

from datetime import UTC, datetime
from pathlib import PurePath

from ..evaluation import Evaluation
from . import panel, results, sections, sentences
from .model import FORMAT, Origin, Report, Section
from .sections import data, segments, trend
from .wording import Wording


def default_title(evaluation: Evaluation) -> str:
    return PurePath(evaluation.predictions.sources[0].name).stem


def build(
    evaluation: Evaluation, *, title: str = "", project: str = "", author: str = "", recommendation: str = ""
) -> Report:
    evaluation = Evaluation(evaluation.predictions, evaluation.settings, evaluation, anonymous=True)
    live, words = panel.build(evaluation), Wording.of(evaluation)
    at_setting = "At the analyst's setting: " if evaluation.focus.moves and live.slider else ""
    if any(segment.weak for segment in evaluation.segments):
        live.risks.append(at_setting + segments.finding(evaluation, evaluation.segments))
    if evaluation.trend and evaluation.trend.worse:
        live.risks.append(at_setting + trend.finding(evaluation, evaluation.trend))
    if evaluation.suggestion and evaluation.suggestion.metric:
        live.risks.append(sentences.suggestion(evaluation, words))
    title = title.strip() or default_title(evaluation)
    return Report(
        format=FORMAT,
        title=title,
        project=project.strip() or title,
        author=author.strip(),
        recommendation=recommendation.strip(),
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        task=evaluation.task,
        rows=len(evaluation.sample),
        skipped=evaluation.predictions.skipped_count,
        scope=[f"model: {evaluation.name}"] * (len(evaluation.predictions.models) > 1) + data.filters(evaluation),
        key_figure=_key_figure(evaluation, words),
        sources=[Origin(source.name, source.sha256) for source in evaluation.predictions.sources],
        settings=data.shared_settings(evaluation),
        result=results.as_dict(evaluation),
        panel=live,
        sections=[Section(name, blocks(evaluation)) for name, blocks in sections.available(evaluation).items()],
    )


def _key_figure(evaluation: Evaluation, words: Wording) -> str:
    if not evaluation.targets:
        metric = evaluation.skill[0]
        return f"{metric.name} {words.value(metric, evaluation.figures[metric.key].value)}"
    check = evaluation.verdict.deciding
    metric, place = check.target.metric, f" in {check.segment}" if check.segment else ""
    return f"{metric.name} {words.with_unit(metric, check.figure.value)}{place}, target {words.target(check.target)}"
