"""One page's data and settings, with every earlier state. It is the one source of truth; widgets only ask."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from metrics.errors import InputError, Question, out_of_memory
from metrics.export import views
from metrics.expressions import Requirement
from metrics.judging.evaluation import Evaluation
from metrics.judging.model import Suggestion
from metrics.judging.subject import Study
from metrics.language import gettext, listed
from metrics.reading.dataset import Dataset
from metrics.reading.predictions import Predictions
from metrics.report import currency, panel, sentences
from metrics.report.model import Report
from metrics.report.numerals import exact, exact_percent
from metrics.report.wording import Wording
from metrics.settings import TASK_OPTIONS, Settings

from . import fitting
from .labels import as_control
from .typed import Changes

SLIDER = "slider"
_MOST_STEPS = 200
_DOUBLE_CLICK_SECONDS = 0.7


@dataclass(frozen=True)
class Step:
    dataset: Dataset | None = None
    """None before the first file, and once the data had to go."""
    files: str = ""
    settings: Settings = field(default_factory=Settings)
    is_fitted: bool = True
    """False while settings that were kept from another file are still to be tried on this one."""
    aside: Changes = field(default_factory=dict)
    """Kept settings that this file has no use for. The next one may."""
    suggestion: Suggestion | None = None
    follows: str = ""
    """While the data is still to come: the report whose settings these are."""
    about: dict[str, str] = field(default_factory=dict)
    """The title, project, author and recommendation typed so far. Steps on the same data share it."""


@dataclass(frozen=True)
class Refusal:
    text: str
    typed: str
    choices: tuple[str, ...] = ()
    """What could be typed instead."""


@dataclass(frozen=True)
class LivePanel:
    view: str
    stamp: str
    """Changes with the view."""
    topic: str
    """Changes with the data or the model, after which a move of the old slider means nothing."""
    shown: list[str]
    at: str | None = None
    heard: str | None = None
    """The id of the last move that `at` allows for."""
    refusal: Refusal | None = None


@dataclass(frozen=True)
class _Request:
    changes: Callable[[], Changes]
    field: str | None = None
    typed: str = ""
    keeps_panel: bool = False


@dataclass
class _Result:
    """All that follows from a step, and can be made again."""

    evaluation: Evaluation | None = None
    """The last good one of this data."""
    question: InputError | None = None
    """What stops the settings from giving a result."""
    message: tuple[str, Literal["notice", "problem"]] | None = None
    refusals: dict[str, Refusal] = field(default_factory=dict)
    panel: LivePanel | None = None
    cache: dict[str, Any] = field(default_factory=dict)
    put_aside: dict[tuple[str, str | None], Changes] = field(default_factory=dict)
    is_stale: bool = True


class Workspace:
    """Widgets `request` changes, and the page `settle`s them one by one. One that fails changes nothing."""

    def __init__(self, steps: list[Step] | None = None) -> None:
        self._steps, self._undone, self._result = steps or [Step()], list[Step](), _Result()
        self._left: list[Step] = []
        self._requests: list[_Request] = []
        self._heard: dict[str, str] = {}
        self._removed_at = 0.0
        self._lock = threading.RLock()  # a rerun can start while the one that it replaces is still working
        self.revision = secrets.token_hex(4)
        """Changes when widgets must forget what they hold."""

    @property
    def step(self) -> Step:
        return self._steps[-1]

    @property
    def previous(self) -> Step | None:
        return self._steps[-2] if len(self._steps) > 1 and (self._steps[-2].files or self._steps[-2].follows) else None

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def dataset(self) -> Dataset:
        assert self.step.dataset is not None
        return self.step.dataset

    @property
    def settings(self) -> Settings:
        return self.step.settings

    @property
    def settings_to_keep(self) -> Settings:
        return fitting.restored(self.step.aside, self.settings).for_another_file()

    @property
    def evaluation(self) -> Evaluation | None:
        return self._result.evaluation

    @property
    def question(self) -> InputError | None:
        return self._result.question

    @property
    def message(self) -> tuple[str, Literal["notice", "problem"]] | None:
        return self._result.message

    @property
    def refusals(self) -> Mapping[str, Refusal]:
        return self._result.refusals

    @property
    def cache(self) -> dict[str, Any]:
        """For what is made from the evaluation, and goes with it."""
        return self._result.cache

    @property
    def panel(self) -> LivePanel:
        assert self._result.panel is not None and self.evaluation is not None
        slider = self.evaluation.lead.slider
        at = (
            (exact_percent if slider.in_percent else exact)(self.evaluation.conditions.shown(self.evaluation.at))
            if slider
            else None
        )
        return replace(self._result.panel, at=at, heard=self._heard.get(SLIDER), refusal=self.refusals.get(SLIDER))

    # Asking

    def request(self, **changes: Any) -> None:
        self._requests.append(_Request(lambda: changes))

    def enter(self, field: str, typed: str, changes: Callable[[str], Changes]) -> None:
        """Text in a field. If it is refused, the refusal stands beside that field."""
        self._requests.append(_Request(lambda: changes(typed), field, typed))

    def remove_target(self, target: Requirement) -> None:
        """The second click of a double click can land on the target that has moved up."""
        now = time.monotonic()
        if now - self._removed_at > _DOUBLE_CLICK_SECONDS:
            self._requests.append(_Request(lambda: {"targets": [t for t in self.settings.targets if t != target]}))
        self._removed_at = now

    def hear(self, said: Mapping[str, Any]) -> None:
        """The last thing of each kind that the live panel has said, some of it before."""
        with self._lock:
            for kind, message in said.items():
                is_new, self._heard[kind] = self._heard.get(kind) != message["id"], message["id"]
                if not (is_new and self.evaluation and self._result.panel and message["topic"] == self.panel.topic):
                    continue
                text = str(message["value"]["text"]).strip()
                if kind == SLIDER:
                    self._slide(text, in_percent=message["value"]["unit"] == "%")
                elif any(metric.asks_for == kind for metric in self.evaluation.metrics.values()):
                    self.request(**{kind: text or None})

    def _slide(self, text: str, *, in_percent: bool) -> None:
        """If the panel has that frame, it is showing it already."""
        if self.evaluation and (slider := self.evaluation.lead.slider):
            changes = {slider.option: f"{text.removesuffix('%')}%" if in_percent else text, "goal": None}
            is_known = text in self.panel.shown and in_percent == slider.in_percent
            self._requests.append(_Request(lambda: changes, SLIDER, text, is_known))

    # Moving between steps

    def open(self, dataset: Dataset, kept: Settings | None = None, names: dict[str, str] | None = None) -> None:
        """`kept` settings are used as far as they fit. `names` starts the title and so on."""
        files = ", ".join(source.name for source in dataset.files)
        with self._lock:
            is_back = self.step.files == files and self.step.dataset is None
            about = (
                self.step.about
                if is_back or (self.step.dataset and set(self.dataset.sources) & set(dataset.sources))
                else {}
            )
            if self.step.follows:
                kept, about = kept or self.settings, dict(self.step.about)
            if kept is None and self.step.files and self.step.dataset is None:
                kept = self.settings if is_back else self.settings_to_keep
            self._push(
                Step(
                    dataset,
                    files,
                    kept or Settings(currency=currency.usual()),
                    is_fitted=kept is None,
                    about=names or about,
                )
            )
            self._restart(keeps_result=False)

    def expect(self, report: Report) -> None:
        """Wait for new data, to be judged as this report's was."""
        settings = Settings()
        for name, value in report.settings.items():
            with suppress(InputError):
                settings = settings.changed(**{name: value})
        with self._lock:
            about = {"project": report.project}
            self._push(Step(settings=settings, follows=report.title, about=about))
            self._restart(keeps_result=False)

    def undo(self) -> None:
        with self._lock:
            if self.previous:
                self._undone.append(self._steps.pop())
                self._restart(keeps_result=self.step.dataset is self._undone[-1].dataset)

    def redo(self) -> None:
        with self._lock:
            if self._undone:
                self._steps.append(self._undone.pop())
                self._restart(keeps_result=self.step.dataset is self._steps[-2].dataset)

    def earlier_files(self) -> list[Step]:
        """The last step on each other data set that is still held, latest first."""
        last = {id(step.dataset): step for step in (*self._left, *self._steps, *self._undone[::-1]) if step.dataset}
        return [step for step in reversed(last.values()) if step.dataset is not self.step.dataset]

    def return_to(self, step: Step) -> None:
        with self._lock:
            self._push(step)
            self._restart(keeps_result=False)

    def take_over(self, other: "Workspace") -> None:
        """The other page's data belongs on this one. Its steps come along, and that page goes back to what it had."""
        with self._lock, other._lock:
            count = next(
                n for n, step in enumerate(reversed([Step(), *other._steps])) if step.dataset is not other.dataset
            )
            self._steps, other._steps = [*self._steps, *other._steps[-count:]], other._steps[:-count] or [Step()]
            self._undone, self._result, other._undone = other._undone, other._result, []
            self._requests, self.revision = [], secrets.token_hex(4)
            other._restart(keeps_result=False)

    def _push(self, step: Step) -> None:
        # A file that was opened and undone can still be returned to.
        left = {s.dataset: s for s in (*self._left, *self._undone[::-1]) if s.dataset}
        self._steps, self._undone, self._left = [*self._steps[-_MOST_STEPS:], step], [], list(left.values())

    def _restart(self, *, keeps_result: bool) -> None:
        self._result = _Result(self.evaluation, panel=self._result.panel) if keeps_result else _Result()
        self._requests, self.revision = [], secrets.token_hex(4)

    # Memory

    def copy(self) -> "Workspace":
        """For another tab, which must not change this one."""
        abouts = {id(step.about): dict(step.about) for step in self._steps}
        other = Workspace([replace(step, about=abouts[id(step.about)]) for step in self._steps])
        other._undone, other._left = list(self._undone), list(self._left)
        return other

    def datasets(self) -> Iterator[Dataset]:
        return (step.dataset for step in (*self._left, *self._steps, *self._undone) if step.dataset)

    def let_go(self, dataset: Dataset) -> None:
        """Its settings stay."""
        with self._lock:
            if self.step.dataset is dataset:
                self._restart(keeps_result=False)
            self._steps, self._undone, self._left = (
                [replace(step, dataset=None, suggestion=None) if step.dataset is dataset else step for step in steps]
                for steps in (self._steps, self._undone, self._left)
            )

    # Evaluating

    def settle(self) -> None:
        with self._lock:
            if self.step.dataset is None:
                return
            if self._result.is_stale:
                self._result.is_stale = False
                try:
                    self._steps[-1] = self._evaluated(self.step, None)
                except (InputError, MemoryError) as error:
                    self._result.question = error if isinstance(error, InputError) else out_of_memory()
            if self._requests:
                self._result.message = None
            while self._requests:
                self._apply(self._requests.pop(0))

    def _apply(self, request: _Request) -> None:
        result, step, changes = self._result, self.step, dict[str, Any]()
        result.refusals.pop(request.field or "", None)
        try:
            changes = request.changes()
            changes = result.evaluation.with_own_margin(changes) if result.evaluation else changes
            step = replace(step, settings=step.settings.changed(**changes))
            step = self._evaluated(step, changes, keeps_panel=request.keeps_panel)
        except (InputError, MemoryError) as error:
            problem = error if isinstance(error, InputError) else out_of_memory()
            if request.field:
                asked = problem if isinstance(problem, Question) and problem.code == "which_share" else None
                text = asked.question if asked else problem.worded(as_control)
                result.refusals[request.field] = Refusal(text, request.typed, tuple(asked.answers) if asked else ())
                return
            if not (result.question or isinstance(problem, Question) or changes.keys() & {"actual", "predicted"}):
                result.message, self.revision = (problem.worded(as_control), "problem"), secrets.token_hex(4)
                return
            result.question = problem
        if step.settings != self.settings:
            self._push(step)

    def _evaluated(self, step: Step, changes: Changes | None, *, keeps_panel: bool = False) -> Step:
        """Show a step, and return it with what was settled on the way. Without `changes`, it was returned to."""
        result, settings, message = self._result, step.settings, None
        if not step.is_fitted:
            settings, aside = fitting.fitted(self.dataset, settings)
            step = replace(step, aside=aside)
        if (changes is None or not step.is_fitted) and (aside := fitting.still_missing(step.aside, settings)):
            message = gettext(
                "These settings do not fit this file, and were set aside: {names}.",
                names=listed(fitting.named(aside), 12),
            )
        before, predictions = result.evaluation, self.dataset.predictions_for(settings)
        if before and changes is not None and predictions is not before.study.predictions:
            settings = settings.changed(
                **{n: v for n, v in self._carried_over(before, predictions).items() if n not in changes}
            )
        study = before.study if before and predictions is before.study.predictions else Study(predictions)
        evaluation = Evaluation(study, settings, step.suggestion if changes is None else None)
        is_same = before is not None and before.lead.subject is evaluation.lead.subject
        if settings.goal:
            message = sentences.suggestion(evaluation, Wording.of(evaluation))
            evaluation = Evaluation(study, evaluation.settings_without_goal(), evaluation.lead.suggestion)
        elif (fixed := evaluation.settings_without_goal()) != settings:
            evaluation = Evaluation(study, fixed, step.suggestion if changes is None or "baseline" in changes else None)
        elif before and is_same and changes is not None and before.conditions == evaluation.conditions:
            # How the threshold was chosen stays known until it moves, or the targets that it was chosen for do.
            found = before.lead.suggestion
            is_outdated = found and found.goal.kind == "targets" and before.settings.targets != settings.targets
            evaluation = Evaluation(study, settings, None if is_outdated else found)
        if not (keeps_panel and result.panel):
            live, topic = (
                panel.build(evaluation),
                result.panel.topic if result.panel and is_same else secrets.token_hex(8),
            )
            shown = live.slider.shown if live.slider else []
            result.panel = LivePanel(views.of_panel(live, evaluation.settings), secrets.token_hex(8), topic, shown)
        if before and before.at != evaluation.at:
            result.refusals.pop(SLIDER, None)
        result.evaluation, result.question, result.cache = evaluation, None, {}
        result.message = (message, "notice") if message else result.message
        return replace(step, settings=evaluation.settings, is_fitted=True, suggestion=evaluation.lead.suggestion)

    def _carried_over(self, before: Evaluation, after: Predictions) -> Changes:
        """Settings lose their meaning with another task, class or model. They are put aside until that one is back."""
        old, put_aside = before.study.predictions, self._result.put_aside
        if (after.task, after.positive) != (old.task, old.positive):
            names = [name for name in (*TASK_OPTIONS, "targets", "metric", "model") if name != "positive"]
            put_aside[old.task.key, old.positive] = {name: getattr(before.settings, name) for name in names}
            fresh = dict.fromkeys(
                names if after.task != old.task else ("threshold", "model", "model_thresholds", "rate")
            )
            stays = {"model": before.settings.model} if before.name in after.models else {}
            return put_aside.get((after.task.key, after.positive), fresh | stays)
        if after.baseline != old.baseline:
            is_same = before.name in after.models and before.name != after.baseline
            targets = [target for target in before.settings.targets if after.baseline or not target.factor]
            own = [own for own in before.settings.model_thresholds if own.model in after.models]
            return {"targets": targets, "model_thresholds": own} | (
                {} if is_same else {"model": None, "threshold": None}
            )
        if list(after.models) == list(old.models):
            return {}
        keeps_lead = next(iter(after.models)) == before.name
        return dict.fromkeys(("model", "model_thresholds", *(() if keeps_lead else ("threshold",))))
