"""Saving a report to the library, and downloading it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from metrics import export
from metrics.errors import InputError
from metrics.export import files
from metrics.export import views as markup
from metrics.judging.evaluation import Evaluation
from metrics.language import N_, gettext, listed
from metrics.report import snapshot
from metrics.report.model import Report, SignOff
from metrics.settings import Settings

from ..server import place
from ..work.workspace import Workspace
from . import problems, session, speech, uploads, views

_LABELS = {"html": N_("HTML, with the live slider"), "pdf": N_("PDF"), "pptx": N_("PowerPoint"), "md": N_("Markdown")}


def project_picker(known: Sequence[str], chosen: str, key: str) -> str:
    offered = list(dict.fromkeys(filter(None, [chosen, *known])))
    hint, blank = (
        gettext("Reports of one project are its versions. Type to start a new one."),
        gettext("Same as the title"),
    )
    index = 0 if chosen else None
    found = st.selectbox(
        gettext("Project"), offered, index, key=key, help=hint, placeholder=blank, accept_new_options=True
    )
    return (found or "").strip()[:200]


def _projects() -> list[str]:
    try:
        return place.library().projects()
    except InputError:  # an export needs no library
        return []


def _built(evaluation: Evaluation, about: dict[str, str]) -> Report:
    """With what has changed, if its project has an earlier version of the same task."""
    report = snapshot.build(evaluation, about)
    with suppress(InputError):
        for entry in place.library().versions(report.project)[:1]:
            return snapshot.with_previous(report, entry.id, place.library().report(entry.id), evaluation.task.metrics)
    return report


def _about(space: Workspace, evaluation: Evaluation) -> dict[str, str]:
    """The report's title and so on, shared by saving and exporting, and kept if either fails."""
    about = space.step.about

    def field(widget: Callable[..., str | None], label: str, name: str, **options: object) -> None:
        about[name] = widget(label, about.get(name, ""), key=f"about:{space.revision}:{name}", **options) or ""

    for name, value in (session.desk().last_saved | {"title": snapshot.default_title(evaluation)}).items():
        about.setdefault(name, value)
    with st.container(horizontal=True):
        field(st.text_input, gettext("Title"), "title", max_chars=200)
        about["project"] = project_picker(_projects(), about.get("project", ""), f"about:{space.revision}:project")
        if name := session.signed_name():
            about["author"] = name[:200]
        else:
            field(st.text_input, gettext("Author"), "author", max_chars=200)
    with st.container(key="recommendation"):
        hint = gettext("What should happen next, in a sentence")
        field(
            st.text_area, gettext("Your recommendation"), "recommendation", max_chars=4000, height=68, placeholder=hint
        )
    return about


def _preview(space: Workspace, evaluation: Evaluation) -> None:
    if "preview" not in space.cache:
        report, named = snapshot.previewed(evaluation)
        space.cache["preview"] = markup.of_preview(report), named
    view, named = space.cache["preview"]
    with st.container(key="preview", border=True):
        views.show(view, "previewed")
    with st.expander(gettext("What leaves with the report: no rows or ids, and these values")):
        for column, values in named.items():
            views.say(f"{column}: {listed(values, 60, quoted=False)}")


@speech.dialog(N_("Save to the library"), width="large")
def save_dialog(space: Workspace, evaluation: Evaluation) -> None:
    session.require_analyst()
    with st.form("save", border=False, enter_to_submit=False):
        about = _about(space, evaluation)
        is_asked = st.form_submit_button(gettext("Save report"), type="primary")
    progress = st.container()
    _preview(space, evaluation)
    if is_asked:
        try:
            with progress, st.spinner(gettext("Saving")):
                report_id = place.library().save(snapshot.in_every_language(lambda: _built(evaluation, about)))
            session.desk().last_saved = {"project": about["project"] or about["title"], "author": about["author"]}
        except InputError as error:
            with progress:
                problems.show(error)
        else:
            session.go("reports", id=report_id)


@speech.dialog(N_("Export"), width="large")
def export_dialog(space: Workspace, evaluation: Evaluation) -> None:
    report, settings = st.tabs([gettext("Report"), gettext("Settings file")])
    with report:
        _export(space, evaluation)
        _preview(space, evaluation)
    with settings:
        st.markdown(
            gettext("Columns, targets and costs, so that next month's file is judged alike: here, or with `--config`.")
        )
        st.download_button(
            gettext("Download settings"),
            evaluation.pinned_settings().to_toml(),
            "modelready.toml",
            "application/toml",
            on_click="ignore",
        )
        if found := uploads.files(gettext("Load settings"), "settings", many=False):
            try:
                space.open(space.dataset, Settings.from_toml(found[0].content))
                st.rerun()
            except InputError as error:
                problems.show(error)


def _export(space: Workspace, evaluation: Evaluation) -> None:
    """The file is built once the form is sent, so that it holds what was typed last."""
    form = st.empty()
    with form.form("export", border=False, enter_to_submit=False):
        about = _about(space, evaluation)
        with st.container(horizontal=True):
            asked = [kind for kind, label in _LABELS.items() if st.form_submit_button(gettext(label))]
    for kind in asked:
        try:
            with st.spinner(gettext("Preparing the file")):
                report = _built(evaluation, about)
                content = export.render(report, kind)
        except InputError as error:
            problems.show(error)
        else:
            # In place of the form, whose later edits the file would not hold.
            with form.container(horizontal=True):
                _download(gettext("Download the .{kind} file", kind=kind), report, kind, content, type="primary")
                st.button(gettext("Back"))


def _download(label: str, report: Report, kind: str, content: bytes, **look: Any) -> None:
    name = files.safe_name(report.title, kind)
    st.download_button(label, content, name, export.FORMATS[kind], on_click="ignore", **look)


def downloads(report: Report, sign_offs: Sequence[SignOff]) -> None:
    """Each file is built before its button shows, so that a missing font can be explained."""
    buttons = st.container(horizontal=True)
    for kind, label in _LABELS.items():
        try:
            content = export.render(report, kind, sign_offs)
        except InputError as error:
            problems.show(error)
        else:
            with buttons:
                _download(gettext(label), report, kind, content)
