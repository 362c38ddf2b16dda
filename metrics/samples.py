"""The sample data sets, and the reports that a fresh library shows."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from .export import assets
from .judging.evaluation import Evaluation
from .judging.subject import Study
from .language import gettext
from .library import Library, database, schema, store
from .reading.dataset import Dataset
from .reading.tables.source import Source
from .report import snapshot
from .report.model import Report, SectionKind
from .settings import Settings

WORDED = ("title", "project", "about", "recommendation", "unit", "positive_name", "labels")
"""The keys of samples.toml whose texts are translated."""


@dataclass(frozen=True, eq=False)
class Example:
    file: str
    project: str
    title: str
    page: str
    about: str
    recommendation: str
    settings: dict[str, Any]
    labels: str = ""
    """The file's column names and values that a brief shows, between commas."""
    earlier: Sequence[dict[str, Any]] = ()
    """The versions before it, each with its own title, recommendation and settings."""

    def dataset(self) -> Dataset:
        return Dataset([Source(self.file, self._in_language(assets.text(f"samples/{self.file}")).encode())])

    def _in_language(self, text: str) -> str:
        if not self.labels:
            return text
        own = dict(zip(self.labels.split(", "), gettext(self.labels).split(", "), strict=True))
        return re.sub(rf"\b({'|'.join(own)})\b", lambda found: own[found[0]], text)

    @property
    def names(self) -> dict[str, str]:
        return {name: gettext(getattr(self, name)) for name in ("title", "project", "recommendation")}

    def worded_settings(self) -> Settings:
        words = {name: gettext(self.settings[name]) for name in WORDED if name in self.settings}
        naming = {name: [*map(self._in_language, self.settings.get(name, ()))] for name in ("by", "targets")}
        return Settings().changed(**self.settings | words | naming)

    def report(self, kinds: Collection[SectionKind] | None = None) -> Report:
        settings = self.worded_settings()
        study = Study(self.dataset().predictions(settings.reading))
        return snapshot.build(Evaluation(study, settings), self.names, kinds=kinds)


@cache
def available() -> list[Example]:
    return [Example(**entry) for entry in tomllib.loads(assets.text("samples/samples.toml"))["sample"]]


def add_reports(library: Library) -> None:
    """Once for each library, so that deleted samples stay deleted."""
    if library.option(store.SAMPLES_ADDED):
        return
    reports = {
        f"sample-{sample.file.removesuffix('.csv')}-{version}": snapshot.in_every_language(
            replace(sample, **changes).report
        )
        for sample in reversed(available())
        for version, changes in enumerate([*sample.earlier, {}], 1)
    }
    with database.transaction(library.engine, write=True) as connection:
        if not store.read_option(connection, store.SAMPLES_ADDED):
            for report_id, report in reports.items():
                if not store.exists(connection, report_id):
                    store.insert(connection, report_id, report, report.to_json(), sample=True)
            connection.execute(schema.options.insert().values(name=store.SAMPLES_ADDED, value="yes"))
