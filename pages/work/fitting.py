"""Settings kept from one file, fitted to the next."""

from contextlib import suppress

from metrics.errors import InputError
from metrics.judging.evaluation import Evaluation
from metrics.judging.subject import Study
from metrics.reading.dataset import Dataset
from metrics.settings import Reading, Settings

from .labels import label_of
from .typed import Changes


def fitted(dataset: Dataset, kept: Settings) -> tuple[Settings, Changes]:
    """Those that work with this file, and the rest. Raises only what the file itself raises."""
    settings = _readable(dataset, kept)
    study = Study(dataset.predictions(settings.reading))
    for name in (name for name in kept.given if name not in Reading.__struct_fields__ and name != "targets"):
        settings = _with(study, settings, {name: getattr(kept, name)})
    for target in kept.targets:
        settings = _with(study, settings, {"targets": (*settings.targets, target)})
    return settings, still_missing({name: getattr(kept, name) for name in kept.given}, settings)


def still_missing(aside: Changes, settings: Settings) -> Changes:
    """What was set aside and has not been given anew."""
    targets = [target for target in aside.get("targets", ()) if target not in settings.targets]
    options = {name: value for name, value in aside.items() if name not in (*settings.given, "targets")}
    return options | ({"targets": targets} if targets else {})


def restored(aside: Changes, settings: Settings) -> Settings:
    """For another file, which they may fit."""
    for name, value in still_missing(aside, settings).items():
        with suppress(InputError):
            settings = settings.changed(**{name: (*settings.targets, *value) if name == "targets" else value})
    return settings


def named(aside: Changes) -> list[str]:
    return [*(label_of(name) for name in aside if name != "targets"), *(t.text for t in aside.get("targets", ()))]


def _readable(dataset: Dataset, kept: Settings) -> Settings:
    given = {name: getattr(kept, name) for name in kept.given if name in Reading.__struct_fields__}
    while True:
        settings = Settings().changed(**given)
        try:
            foreign = dataset.predictions(settings.reading).task.foreign_options(settings)
        except InputError as error:
            if not given or error.code.startswith(("which_", "mixed_rows")):
                raise
            foreign = [name for name in error.options if name in given][:1] or list(given)[-1:]
        if not foreign:
            return settings
        given = {name: value for name, value in given.items() if name not in foreign}


def _with(study: Study, settings: Settings, change: Changes) -> Settings:
    try:
        return Evaluation(study, settings.changed(**change)).settings
    except InputError:
        return settings
