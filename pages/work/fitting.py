"""Settings kept from one file, fitted to the next."""

from typing import Any

from metrics.errors import InputError
from metrics.judging.evaluation import Evaluation
from metrics.judging.subject import Study
from metrics.reading.dataset import Dataset
from metrics.settings import Reading, Settings

from .labels import LABELS


def fitted(dataset: Dataset, kept: Settings) -> tuple[Settings, list[str]]:
    """Those that work with this file, and the names of the rest. Raises only what the file itself raises."""
    reading, aside = _readable(dataset, kept)
    study, settings = Study(dataset.predictions(reading.reading)), reading
    for name in (name for name in kept.given if name not in Reading.__struct_fields__ and name != "targets"):
        settings = _with(study, settings, aside, LABELS[name], {name: getattr(kept, name)})
    for target in kept.targets:
        settings = _with(study, settings, aside, target.text, {"targets": (*settings.targets, target)})
    return settings, aside


def _readable(dataset: Dataset, kept: Settings) -> tuple[Settings, list[str]]:
    given = {name: getattr(kept, name) for name in kept.given if name in Reading.__struct_fields__}
    aside: list[str] = []
    while True:
        settings = Settings().changed(**given)
        try:
            foreign = dataset.predictions(settings.reading).task.foreign_options(settings)
        except InputError as error:
            if not given or error.code.startswith(("which_", "mixed_rows")):
                raise
            foreign = [name for name in error.options if name in given][:1] or list(given)[-1:]
        if not foreign:
            return settings, aside
        aside += [LABELS[name] for name in foreign]
        given = {name: value for name, value in given.items() if name not in foreign}


def _with(study: Study, settings: Settings, aside: list[str], name: str, change: dict[str, Any]) -> Settings:
    try:
        return Evaluation(study, settings.changed(**change)).settings
    except InputError:
        aside.append(name)
        return settings
