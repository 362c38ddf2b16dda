"""The sample data sets, and the reports that a fresh library shows."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from .export import assets
from .judging.evaluation import Evaluation
from .judging.subject import Study
from .library import Library, database, schema, store
from .reading.dataset import Dataset
from .reading.tables.source import Source
from .report import snapshot
from .settings import Settings


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    page: str
    about: str
    settings: dict[str, Any]
    reports: list[dict[str, Any]]

    def dataset(self) -> Dataset:
        return Dataset([Source(self.file, (assets.FOLDER / "samples" / self.file).read_bytes())])


@cache
def available() -> list[Example]:
    return [
        Example(**{"reports": []} | entry) for entry in tomllib.loads(assets.text("samples/samples.toml"))["sample"]
    ]


def add_reports(library: Library) -> None:
    """Once for each library, so that deleted samples stay deleted."""
    if library.option(store.SAMPLES_ADDED):
        return
    reports = {}
    for sample in reversed(available()):
        dataset = sample.dataset()
        for version, entry in enumerate(sample.reports, 1):
            settings = Settings().changed(**sample.settings | entry["settings"])
            evaluation = Evaluation(Study(dataset.predictions(settings.reading)), settings)
            about = {"title": entry["title"], "project": sample.title, "recommendation": entry["recommendation"]}
            reports[f"sample-{sample.file.removesuffix('.csv')}-{version}"] = snapshot.build(evaluation, about)
    with database.transaction(library.engine, write=True) as connection:
        if not store.read_option(connection, store.SAMPLES_ADDED):
            for report_id, report in reports.items():
                if not store.exists(connection, report_id):
                    store.insert(connection, report_id, report, report.to_json(), sample=True)
            connection.execute(schema.options.insert().values(name=store.SAMPLES_ADDED, value="yes"))
