"""One visitor's data and settings for one page. It lives in their session, so it survives a page switch."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from metrics.errors import InputError, Question, out_of_memory
from metrics.export import views
from metrics.judging.evaluation import Evaluation
from metrics.judging.subject import Study
from metrics.reading.dataset import Dataset
from metrics.reading.predictions import Predictions
from metrics.report import panel, sentences
from metrics.report.numerals import exact, exact_percent
from metrics.report.wording import Wording
from metrics.settings import TASK_OPTIONS, Settings

from . import problems
from .views import LivePanel


class Workspace:
    """Widgets `request` changes, and the page `settle`s them. A change that fails leaves the last result in place."""

    def __init__(self, dataset: Dataset, settings: Settings, replaced: "Workspace | None" = None) -> None:
        self.dataset, self.settings, self.replaced = dataset, settings, replaced
        if replaced:
            replaced.replaced = None  # one step back is enough, and bounds the memory held
        self.evaluation: Evaluation | None = None
        self.question: InputError | None = None
        """What stops the settings from giving a result."""
        self.message: tuple[str, Any] | None = None
        self.revision = secrets.token_hex(4)
        self.tab_views: dict[str, str] = {}
        self.about: dict[str, str] = {}
        """The title, project, author and recommendation typed so far."""
        self._panel: LivePanel | None = None
        self._requests: dict[str, Any] | None = {}
        self._put_aside: dict[tuple[str, str | None], dict[str, Any]] = {}
        self._heard: dict[str, str] = {}
        self._keeps_panel = False
        self._lock = threading.RLock()  # a rerun can start while the one that it replaces is still working

    def request(self, **changes: Any) -> None:
        with self._lock:
            self._requests, self._keeps_panel = (self._requests or {}) | changes, False

    def hear(self, said: Mapping[str, Any]) -> None:
        """The last thing of each kind that the live panel has said, some of it before."""
        with self._lock:
            for kind, message in said.items():
                is_new, self._heard[kind] = self._heard.get(kind) != message["id"], message["id"]
                if not (is_new and self.evaluation and message["topic"] == self.panel.topic):
                    continue
                if kind == "slider":
                    self._slide(str(message["value"]["text"]), in_percent=message["value"]["unit"] == "%")
                elif any(metric.asks_for == kind for metric in self.evaluation.metrics.values()):
                    self.request(**{kind: str(message["value"]["text"]) or None})

    def _slide(self, value: str, *, in_percent: bool) -> None:
        """The slider was released, or a value typed. If the panel has that frame, it is showing it already."""
        slider = self.evaluation.lead.slider if self.evaluation else None
        assert slider is not None
        is_known = self._requests is None and value in self.panel.shown and in_percent == slider.in_percent
        self.request(**{slider.option: f"{value.removesuffix('%')}%" if in_percent else value}, goal=None)
        self._keeps_panel = is_known

    def undo(self) -> None:
        assert self.evaluation is not None
        self.settings, self.question, self.revision = self.evaluation.settings, None, secrets.token_hex(4)

    def settle(self) -> None:
        with self._lock:
            changes, self._requests = self._requests, None
            if changes is None:
                return
            self.message, settings = None, self.settings
            try:
                settings = self.settings.changed(**changes)
                self._evaluate(settings, changes)
            except (InputError, MemoryError) as error:
                problem = error if isinstance(error, InputError) else out_of_memory()
                if self.evaluation is None or isinstance(problem, Question) or changes.keys() & {"actual", "predicted"}:
                    self.settings, self.question = settings, problem
                else:
                    self.undo()
                    self.message = problem.worded(problems.as_control), "problem"

    def _evaluate(self, settings: Settings, changes: dict[str, Any]) -> None:
        before = self.evaluation
        predictions = self.dataset.predictions_for(settings)
        if before and predictions is not before.study.predictions:
            settings = settings.changed(
                **{n: v for n, v in self._carried_over(before, predictions).items() if n not in changes}
            )
        study = before.study if before and predictions is before.study.predictions else Study(predictions)
        evaluation = Evaluation(study, settings)
        if settings.goal:
            self.message = sentences.suggestion(evaluation, Wording.of(evaluation)), "notice"
            settings = evaluation.settings_without_goal()
            evaluation = Evaluation(study, settings, evaluation.lead.suggestion)
        elif before and before.lead.subject is evaluation.lead.subject and before.conditions == evaluation.conditions:
            # How the threshold was chosen stays known until it moves, or the targets that it was chosen for do.
            found = before.lead.suggestion
            is_outdated = found and found.goal.kind == "targets" and before.settings.targets != settings.targets
            evaluation = Evaluation(study, settings, None if is_outdated else found)
        if not self._keeps_panel or self._panel is None:
            live = panel.build(evaluation)
            is_same = self._panel is not None and before is not None and before.lead.subject is evaluation.lead.subject
            topic = self.panel.topic if is_same else secrets.token_hex(8)
            shown = live.slider.shown if live.slider else []
            self._panel = LivePanel(views.of_panel(live, settings), secrets.token_hex(8), topic, shown)
        self.evaluation, self.settings, self.question, self.tab_views = evaluation, settings, None, {}

    def _carried_over(self, before: Evaluation, after: Predictions) -> dict[str, Any]:
        """Settings lose their meaning with another task, class or model. They are put aside until that one is back."""
        old = before.study.predictions
        if (after.task, after.positive) != (old.task, old.positive):
            names = [name for name in (*TASK_OPTIONS, "targets", "metric", "model") if name != "positive"]
            self._put_aside[old.task.key, old.positive] = {name: getattr(before.settings, name) for name in names}
            fresh = dict.fromkeys(
                names if after.task != old.task else ("threshold", "model", "model_thresholds", "rate")
            )
            stays = {"model": before.settings.model} if before.name in after.models else {}
            return self._put_aside.get((after.task.key, after.positive), fresh | stays)
        if list(after.models) == list(old.models):
            return {}
        keeps_lead = next(iter(after.models)) == before.name
        return dict.fromkeys(("model", "model_thresholds", *(() if keeps_lead else ("threshold",))))

    @property
    def panel(self) -> LivePanel:
        assert self._panel is not None and self.evaluation is not None
        slider = self.evaluation.lead.slider
        at = (exact_percent if slider.in_percent else exact)(self.evaluation.at) if slider else None
        return replace(self._panel, at=at, heard=self._heard.get("slider"))


def current(page: str) -> Workspace | None:
    return st.session_state.get(f"workspace:{page}")


def put(page: str, workspace: Workspace | None) -> None:
    st.session_state[f"workspace:{page}"] = workspace


def start(page: str, dataset: Dataset, settings: Settings) -> None:
    before = current(page)
    put(page, Workspace(dataset, settings, before if before is None or before.evaluation else before.replaced))
