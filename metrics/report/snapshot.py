"""A whole report, which needs no data to be shown."""

from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from pathlib import PurePath

import msgspec

from .. import language
from ..judging.evaluation import Evaluation
from ..language import N_, gettext
from . import history, outline, panel, results, risks, sentences, verdicts
from .audience import Audience, Readers
from .model import FORMAT, Origin, Report, Section, SectionKind
from .sections import data
from .wording import Wording

ABOUT = ("title", "project", "author", "recommendation")


def default_title(evaluation: Evaluation) -> str:
    return PurePath(evaluation.predictions.sources[0].name).stem


def build(
    evaluation: Evaluation,
    about: Mapping[str, str],
    audience: Audience | None = None,
    kinds: Collection[SectionKind] | None = None,
) -> Report:
    """Fit to be saved or sent, unless another `audience` is given.

    `about` may hold the title, project, author and recommendation. `kinds` keeps only some sections.
    """
    words, predictions = Wording.of(evaluation, audience or Readers(evaluation)), evaluation.predictions
    live = panel.build(evaluation, words, with_brief=True)
    if evaluation.lead.suggestion and evaluation.lead.suggestion.metric:
        live.cautions.append(sentences.suggestion(evaluation, words))
    title, project, author, advice = (about.get(name, "").strip().encode(errors="replace").decode() for name in ABOUT)
    title = title or default_title(evaluation)
    specs = (spec for spec in outline.sections(evaluation, words.audience) if kinds is None or spec.kind in kinds)
    return Report(
        format=FORMAT,
        language=language.current.get(),
        title=title,
        project=project or title,
        author=author,
        recommendation=advice,
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        task=evaluation.task.key,
        status=evaluation.verdict.status,
        rows=predictions.used_count,
        skipped=predictions.skipped_count,
        scope=data.scope(evaluation, words.audience),
        mapping=data.mapping(evaluation),
        suggestion=sentences.suggestion(evaluation, words),
        key_figure=" · ".join(filter(None, [_key_figure(evaluation, words), risks.count(len(live.risks))])),
        sources=[Origin(source.name, source.sha256) for source in predictions.sources],
        settings=data.shared_settings(evaluation, words.audience),
        result=results.as_dict(evaluation, words),
        panel=live,
        sections=[Section(s.key, s.kind, gettext(s.title), s.blocks(evaluation, words)) for s in specs],
    )


def in_every_language(worded: Callable[[], Report]) -> Report:
    """For the library, whose readers each have their own."""
    found = {}
    for code in language.available():
        with language.using(code):
            found[code] = worded()
    first = found.pop(language.ENGLISH)
    others = {code: msgspec.structs.replace(report, created=first.created) for code, report in found.items()}
    return msgspec.structs.replace(first, translations={code: msgspec.Raw(r.to_json()) for code, r in others.items()})


def with_previous(report: Report, previous_id: str, then: Report, metrics: history.Metrics) -> Report:
    """With what has changed since an earlier version."""
    result = report.result | {"previous": history.as_dict(report.result, previous_id, then, metrics)}
    return msgspec.structs.replace(
        report, result=result, sections=[history.section(report, then, metrics), *report.sections]
    )


def previewed(evaluation: Evaluation) -> tuple[Report, dict[str, list[str]]]:
    """A report, and for each column the values from the file that it holds, at any stop of its slider."""
    readers, predictions = Readers(evaluation), evaluation.predictions
    report = build(evaluation, {}, readers)
    found = {gettext("File"): [source.name for source in predictions.sources]}
    classes = evaluation.task.class_names(evaluation.sample) or [
        str(n) for n in evaluation.lead.subject.class_names if n
    ]
    found |= {predictions.actual_columns[evaluation.name]: list(classes)} if classes else {}
    return report, found | {column: sorted(values) for column, values in readers.named.items()}


def _key_figure(evaluation: Evaluation, words: Wording) -> str:
    if not evaluation.targets:
        skill = evaluation.lead.skill
        return f"{gettext(skill.metric.name)} {words.value(skill.metric, skill.figure.value)}"
    check = evaluation.verdict.deciding
    metric, segment = check.target.metric, verdicts.scope_name(check.scope, words)
    if check.target.spread:
        title, value = words.target_title(check.target), words.spread(check.target, check.figure.value)
        return gettext("{name}: {value}", name=title, value=value)
    value = words.with_unit(metric, check.sides[0] if check.sides else check.figure.value)
    if check.sides:
        value = gettext("{value} (today {theirs})", value=value, theirs=words.with_unit(metric, check.sides[1]))
    return gettext(
        N_("{name} {value} in {segment}, target {target}") if segment else N_("{name} {value}, target {target}"),
        name=words.about(check.scope.output).plain_name(metric, evaluation.at),
        value=value,
        segment=segment,
        target=words.target(check.target),
    )
