"""The library: each project's latest verdict, a project's versions, and one report."""

from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from metrics import samples
from metrics.errors import InputError
from metrics.export import views as markup
from metrics.library import Entry, Library
from metrics.report import versions
from metrics.report.verdicts import TITLES
from metrics.tasks.catalogue import TASKS

from .server import place
from .widgets import problems, saved_report, session, views

_PAGE = 40
_HIDDEN = "samples_hidden"


def is_presenting() -> bool:
    return st.query_params.get("view") == "present" and "id" in st.query_params


def show() -> None:
    try:
        library = place.library()
        with suppress(InputError), st.spinner("Preparing the samples"):  # a read-only library is still worth reading
            samples.add_reports(library)
        if "id" in st.query_params:
            saved_report.show(library, st.query_params["id"], presenting=is_presenting())
        elif "project" in st.query_params:
            _project(library, st.query_params["project"])
        else:
            _overview(library)
    except InputError as error:
        problems.show(error)
        st.button("All reports", on_click=st.query_params.clear)


def _list(rows: list[dict[str, object]]) -> None:
    shown = st.session_state.setdefault("reports:shown", _PAGE)
    views.show(
        markup.of_report_list(rows[:shown]),
        "reports",
        lambda link: st.query_params.from_dict(parse_qsl(link.lstrip("?"))),
    )
    if len(rows) > shown:
        st.button(
            f"Show more ({len(rows) - shown:,} left)",
            on_click=st.session_state.update,
            args=({"reports:shown": 3 * shown},),
        )


def _row(entry: Entry, title: str, count: int = 1) -> dict[str, object]:
    detail = (
        "Sample" if entry.sample else "",
        entry.title if entry.title != title else "",
        entry.author,
        TASKS[entry.task].name if entry.task in TASKS else "",
    )
    return {"entry": entry, "title": title, "detail": " · ".join(filter(None, detail)), "versions": count}


def _overview(library: Library) -> None:
    views.heading("Reports", "The latest verdict on each project.")
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
        words = (
            st.text_input(
                "Search", placeholder="Search titles, projects and authors", key="reports:search", width=320, **hidden
            )
            .casefold()
            .split()
        )
        verdict = st.selectbox(
            "Verdict",
            list(TITLES),
            None,
            TITLES.__getitem__,
            "reports:verdict",
            placeholder="Any verdict",
            width=190,
            **hidden,
        )
        task = st.selectbox(
            "Task",
            list(TASKS),
            None,
            lambda key: TASKS[key].name,
            "reports:task",
            placeholder="Any task",
            width=190,
            **hidden,
        )

        def remember() -> None:
            if session.is_analyst():  # for everyone; a viewer's choice is their own
                with suppress(InputError):
                    library.set_option(_HIDDEN, "" if st.session_state["reports:samples"] else "yes")

        with_samples = st.toggle(
            "Samples", not library.option(_HIDDEN), key="reports:samples", on_change=remember, persist_state="session"
        )
        archived = st.toggle("Archived", key="reports:archived", persist_state="session")
    projects: dict[tuple[str, bool], list[Entry]] = {}
    for entry in library.entries(archived=archived, samples=with_samples):
        projects.setdefault((entry.project, entry.sample), []).append(entry)
    rows = [
        _row(found[0], found[0].project, len(found))
        for found in projects.values()
        if verdict in (None, found[0].verdict)
        and task in (None, found[0].task)
        and (
            not words
            or any(all(word in f"{e.title} {e.project} {e.author}".casefold() for word in words) for e in found)
        )
    ]
    if rows:
        _list(rows)
    else:
        views.say(
            "No report matches."
            if projects or archived
            else "No reports yet. An analyst saves one from the Classification or Regression page.",
            "notice",
        )


def _project(library: Library, project: str) -> None:
    entries = library.entries(project=project)
    entries = [entry for entry in entries if not entry.sample] or entries
    if not entries:
        raise InputError("no_such_project", "This project has no reports.")
    with st.container(horizontal=True, vertical_alignment="center"):
        views.heading(project, "Its versions, newest first.")
        st.button("All reports", on_click=st.query_params.clear)
    _list([_row(entry, entry.title) for entry in entries])
    if len(entries) < 2:
        return
    st.header("Side by side")
    names = {
        entry.id: f"Version {len(entries) - place}: {entry.title} ({entry.created[:10]})"
        for place, entry in enumerate(entries)
    }
    left, right = st.columns(2)
    first = left.selectbox("Version A", list(names), 1, lambda key: names[key])
    second = right.selectbox("Version B", list(names), 0, lambda key: names[key])
    views.blocks(versions.side_by_side(library.report(first), library.report(second)), "versions")
