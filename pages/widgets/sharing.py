"""Saving a report to the library, and downloading it."""

from collections.abc import Callable, Sequence

import streamlit as st

from metrics import export
from metrics.errors import InputError
from metrics.evaluation import Evaluation
from metrics.export import files
from metrics.report import snapshot
from metrics.report.model import Report, SignOff
from metrics.settings import Settings

from ..server import place
from . import session, uploads, views, workspace
from .workspace import Workspace

_LABELS = {"html": "HTML, with the live slider", "pdf": "PDF", "pptx": "PowerPoint"}


def _about(space: Workspace, evaluation: Evaluation) -> dict[str, str]:
    """The report's title and so on, shared by saving and exporting, and kept if either fails."""
    about = space.about

    def field(widget: Callable[..., str | None], label: str, name: str, **options: object) -> None:
        st.session_state.setdefault(f"about:{name}", about.get(name, ""))
        about[name] = widget(label, key=f"about:{name}", **options) or ""

    about.setdefault("title", snapshot.default_title(evaluation))
    field(st.text_input, "Title", "title", max_chars=200)
    with st.container(horizontal=True):
        field(
            st.text_input,
            "Project",
            "project",
            max_chars=200,
            placeholder="Same as the title",
            help="Reports of one project are its versions.",
        )
        if name := session.signed_name():
            about["author"] = name[:200]
        else:
            field(st.text_input, "Author", "author", max_chars=200)
    field(st.text_area, "Your recommendation", "recommendation", max_chars=4000)
    return about


@st.dialog("Save to the library")
def save_dialog(space: Workspace, evaluation: Evaluation) -> None:
    session.require_analyst()
    about = _about(space, evaluation)
    st.caption("The report is frozen as it is now. It holds no rows, ids or feature values.")
    if st.button("Save report", type="primary"):
        try:
            with st.spinner("Saving"):
                report_id = place.library().save(snapshot.build(evaluation, **about))
        except InputError as error:
            views.say(str(error), "problem")
        else:
            session.go("reports", id=report_id)


@st.dialog("Export")
def export_dialog(page: str, space: Workspace, evaluation: Evaluation) -> None:
    report, settings = st.tabs(["Report", "Settings file"])
    with report:
        about = _about(space, evaluation)
        downloads(lambda: snapshot.build(evaluation, **about), about["title"], evaluation_texts(evaluation, about))
    with settings:
        st.markdown("Columns, targets and costs, so that next month's file is judged alike: here, or with `--config`.")
        st.download_button(
            "Download settings",
            evaluation.pinned_settings().to_toml(),
            "modelready.toml",
            "application/toml",
            on_click="ignore",
        )
        if found := uploads.files("Load settings", "settings", many=False):
            try:
                workspace.start(page, space.dataset, Settings.from_toml(found[0].content))
                st.rerun()
            except InputError as error:
                views.say(str(error), "problem")


def evaluation_texts(evaluation: Evaluation, about: dict[str, str]) -> str:
    """The user's own words that a report of this evaluation would print."""
    predictions, settings = evaluation.predictions, evaluation.settings
    segments = (
        name for column in evaluation.segment_columns for name in evaluation.subject.segments(column, anonymous=True)
    )
    parts = [*about.values(), *predictions.notes, *predictions.models, *predictions.actual_columns.values(), *segments]
    parts += [*getattr(evaluation.sample, "classes", ()), predictions.negative or "", predictions.time_column or ""]
    return " ".join([*parts, *(source.name for source in predictions.sources), settings.to_toml().decode()])


def downloads(report: Callable[[], Report], title: str, texts: str, sign_offs: Sequence[SignOff] = ()) -> None:
    """Each file is built on its click, when no message can be shown, so `texts` are checked for fonts beforehand."""
    from metrics.export import pdf

    problem = pdf.font_problem(texts)
    with st.container(horizontal=True):
        for kind, media_type in export.FORMATS.items():

            def build(kind: str = kind) -> bytes:
                return export.render(report(), kind, sign_offs)

            disabled = kind == "pdf" and problem is not None
            st.download_button(
                _LABELS[kind], build, files.safe_name(title, kind), media_type, on_click="ignore", disabled=disabled
            )
    if problem:
        views.say(problem, "problem")
