"""Evaluating from Python."""

import html
import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import export, language
from .errors import InputError, Option, Spelling, as_keyword
from .export import files, text
from .judging.evaluation import Evaluation
from .judging.subject import Study
from .reading.dataset import Dataset
from .reading.tables.source import Source
from .report import currency, flat, history, results, snapshot
from .report.audience import Audience
from .report.model import Report, SectionKind
from .report.wording import Wording
from .settings import Settings
from .stats.estimate import Figure

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | os.PathLike[str]


class Result:
    """An evaluated model. Each part is computed when it is first used."""

    def __init__(self, evaluation: Evaluation, previous: tuple[str, Report] | None = None, **about: str) -> None:
        """`previous` is a saved report, after its id."""
        self.evaluation, self._previous, self._about = evaluation, previous, about
        self._language = language.current.get()

    def _built(self, audience: Audience | None = None, kinds: Collection[SectionKind] | None = None) -> Report:
        report, metrics = snapshot.build(self.evaluation, self._about, audience, kinds), self.evaluation.task.metrics
        return snapshot.with_previous(report, *self._previous, metrics) if self._previous else report

    @property
    def metrics(self) -> dict[str, Figure]:
        return self.evaluation.figures

    @property
    def verdict(self) -> str:
        """ "ready", "not_ready", "not_proven" or "no_targets"."""
        return self.evaluation.verdict.status

    @cached_property
    def report(self) -> Report:
        """What is saved and exported."""
        with language.using(self._language):
            return self._built()

    def to_dict(self) -> dict[str, Any]:
        """What `modelready evaluate --json` prints."""
        with language.using(self._language):
            found = results.as_dict(self.evaluation, Wording.of(self.evaluation))
            if self._previous:
                found["previous"] = history.as_dict(found, *self._previous, self.evaluation.task.metrics)
        return found

    def to_flat_dict(self) -> dict[str, float]:
        """Each figure under one name, such as "recall" and "recall_low", for MLflow and its kin."""
        return flat.figures(self.to_dict())

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Such as "metrics", "targets", "risks", "segments" and "trend". One that would be empty is left out."""
        import pandas as pd

        return {name: pd.DataFrame(rows) for name, rows in flat.tables(self.to_dict()).items()}

    def worst_rows(self, count: int = 100) -> "pd.DataFrame":
        """The largest errors or most confident mistakes with all their columns, indexed by row number."""
        import pandas as pd

        predictions = self.evaluation.predictions
        rows = predictions.table.take(predictions.positions[self.evaluation.worst_rows(count)])
        columns = {name: column.to_pylist() for name, column in rows.columns.items()}
        return pd.DataFrame(columns, index=pd.Index(rows.row_numbers, name="row"))

    def export(self, path: FilePath) -> None:
        """Write an .html, .pdf, .pptx or .md report."""
        with language.using(self._language):
            content = export.render(self.report, export.format_of(os.fspath(path)))
            files.write(
                Path(path).expanduser(), content, (source.path for source in self.evaluation.predictions.sources)
            )

    def save(self) -> str:
        """Add the report to the library, and return its id."""
        from .library import Library

        with language.using(self._language), Library.open() as library:
            return library.save(
                snapshot.in_every_language(
                    lambda: self.report if language.current.get() == self._language else self._built()
                )
            )

    def summary(self, spell: Spelling = as_keyword, *, details: bool = False) -> str:
        """For a terminal. Unlike a report that is sent, it names ids and weak spots."""
        with language.using(self._language):
            return text.render(self._built(Audience(), text.KINDS if details else ()), spell, details=details)

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Result: {self.evaluation.task.key}, {self.evaluation.predictions.used_count:,} rows, {self.verdict}>"

    def _repr_html_(self) -> str:
        from .export.html import render

        with language.using(self._language):
            page = html.escape(render(self._built(kinds=()), (), is_whole=False).decode())
        return (
            f'<iframe title="ModelReady" sandbox="allow-scripts" srcdoc="{page}"'
            ' style="width:100%;height:680px;border:0"></iframe>'
        )


def read_settings(path: FilePath) -> Settings:
    try:
        return Settings.from_toml(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(
            "cannot_read", 'Cannot read the settings file "{path}": {cause}.', path=path, cause=error.strerror
        ) from None


def _previous(wanted: str, project: str) -> tuple[str, Report] | None:
    """A project's first version has no latest one before it, and that is no fault."""
    from .library import Library

    if wanted == "latest" and not project:
        raise InputError(
            "needs_project",
            "{previous} needs {project}.",
            previous=Option("previous", "latest"),
            project=Option("project"),
        )
    with Library.open() as library:
        found = library.versions(project) if wanted == "latest" else [library.entry(wanted)]
        return (found[0].id, library.report(found[0].id)) if found else None


def evaluate(
    data: Any,
    predictions: Any = None,
    *,
    actuals: Any = None,
    config: FilePath | None = None,
    title: str = "",
    project: str = "",
    author: str = "",
    recommendation: str = "",
    previous: str | None = None,
    output: FilePath | None = None,
    save: bool = False,
    **options: Any,
) -> Result:
    """Evaluate a file or a frame, a list of them with one model each, or arrays of actual values and predictions.

    A frame may be pandas', Polars', Arrow's, DuckDB's or Spark's. Beside arrays, options that name a column, such as
    `weight`, `baseline` and `by`, take arrays too.

    Keywords carry the names of the command line's options, such as `actual`, `predicted`, `threshold` and
    `targets`, and override those in the TOML file `config`. Raises `InputError` for bad or ambiguous input.
    """
    with language.using(Settings().changed(language=options.get("language")).language):
        if predictions is not None:
            from .reading import loose_arrays

            data, options = loose_arrays.as_frame(data, predictions, options)
        settings = _settings(config, options)
    with language.using(settings.language):
        if output is not None:
            export.format_of(os.fspath(output))
        about = {"title": title, "project": project, "author": author, "recommendation": recommendation}
        if not config and options.get("currency") is None:
            settings = settings.changed(currency=currency.usual())
        evaluation = Evaluation(Study(_dataset(data, actuals, settings).predictions_for(settings)), settings)
        result = Result(evaluation, _previous(previous, project or title) if previous else None, **about)
    if output is not None:
        result.export(output)
    if save:
        result.save()
    return result


def _settings(config: FilePath | None, options: dict[str, Any]) -> Settings:
    if isinstance(options.get("baseline"), os.PathLike):
        options["baseline"] = os.fspath(options["baseline"])
    if "target" in options:
        options["targets"] = options.pop("target")
    settings = read_settings(config) if config else Settings()
    if {"threshold", "goal"} & {name for name, value in options.items() if value is not None}:
        settings = settings.changed(threshold=None, goal=None)  # either one overrides both in the file
    return settings.changed(**options)


def _source(given: Any, settings: Settings, *, is_alone: bool) -> Source:
    if isinstance(given, str | os.PathLike | Source) or type(given).__module__.partition(".")[0] == "pandas":
        return Source.of(given)
    from .reading import engines

    return engines.opened(given, settings, is_alone=is_alone)


def _dataset(data: Any, actuals: Any, settings: Settings) -> Dataset:
    given, today = list(data) if isinstance(data, list | tuple) else [data], settings.baseline or ""
    is_today_a_file = len(today) < 250 and Path(today).is_file()
    is_alone = len(given) == 1 and actuals is None and not is_today_a_file
    sources = [_source(item, settings, is_alone=is_alone) for item in given]
    if is_today_a_file and Path(today).name not in (source.name for source in sources):
        sources.append(Source.of(today))
    dataset = Dataset(sources, None if actuals is None else _source(actuals, settings, is_alone=False))
    dataset.tables(settings.reading)
    for source in sources:
        source.release()
    return dataset
