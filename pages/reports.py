"""The library: what awaits a decision, each project's standing, a project's versions, and one report."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import streamlit as st

from metrics import samples
from metrics.errors import InputError
from metrics.export import views as markup
from metrics.library import Entry, Library
from metrics.library.store import SAMPLES_HIDDEN
from metrics.report import history, versions
from metrics.report.verdicts import TITLES
from metrics.tasks.catalogue import TASKS

from .server import place
from .widgets import problems, saved_report, session, views

_PAGE, _MOST_CHARTED = 40, 24
Row = dict[str, Any]


def is_presenting() -> bool:
    return st.query_params.get("view") == "present" and "id" in st.query_params


def show() -> None:
    try:
        library = place.library()
        with suppress(InputError), st.spinner("Preparing the samples"):  # a read-only library is still worth reading
            samples.add_reports(library)
        if "id" in st.query_params:
            with st.container(key="report"):
                saved_report.show(library, st.query_params["id"], presenting=is_presenting())
        elif "project" in st.query_params:
            _project(library, st.query_params["project"], is_sample="sample" in st.query_params)
        else:
            _overview(library)
    except InputError as error:
        problems.show(error)
        st.button("All reports", on_click=st.query_params.clear)


def _list(rows: list[Row], name: str) -> None:
    shown = st.session_state.setdefault(f"reports:{name}", _PAGE)
    rows, left = [row | {"trend": _trend(*row["ids"]) if row["ids"] else ""} for row in rows[:shown]], len(rows) - shown
    views.show(markup.of_report_list(rows), f"list:{name}", session.follow_link)
    if left > 0:
        more = {f"reports:{name}": 3 * shown}
        st.button(f"Show more ({left:,} left)", f"more:{name}", on_click=st.session_state.update, args=(more,))


@lru_cache(maxsize=2000)
def _trend(now: str, then: str) -> str:
    """Saved reports never change."""
    with suppress(InputError):
        newer, older = map(place.library().report, (now, then))
        return history.trend(newer, older, TASKS[newer.task].metrics)
    return ""


def _row(entry: Entry, every: list[Entry], *, by_project: bool) -> Row:
    """`every` version of its project, newest first."""
    at, title = every.index(entry), entry.project if by_project else entry.title
    newer = every[0].as_successor if at else ""
    marks = ("Sample" * entry.sample, "Archived" * entry.archived, entry.title * (entry.title != title), entry.author)
    return {
        "entry": entry,
        "title": title,
        "detail": " · ".join(filter(None, marks)),
        "newer": newer,
        "waits": not (entry.sign_off or newer or entry.sample or entry.archived),
        "versions": len(every) if by_project else 1,
        "ids": (entry.id, every[at + 1].id) if at + 1 < len(every) else None,
    }


def _overview(library: Library) -> None:
    views.heading("Reports", "What awaits a decision, and where each project stands.")
    entries, hidden = library.entries(archived=None), library.option(SAMPLES_HIDDEN)
    with st.container(horizontal=True, vertical_alignment="center"):
        bare: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
        hint = "Search titles, projects and authors"
        words = st.text_input("Search", placeholder=hint, key="reports:search", width=320, **bare).casefold().split()
        bare["width"] = 190
        verdict = st.selectbox(
            "Verdict", list(TITLES), None, TITLES.__getitem__, "reports:verdict", placeholder="Any verdict", **bare
        )
        task = st.selectbox(
            "Task", list(TASKS), None, lambda key: TASKS[key].name, "reports:task", placeholder="Any task", **bare
        )
        with_samples = _wants_samples(library, all(entry.sample for entry in entries) if hidden is None else not hidden)
        archived = st.toggle("Archived", key="reports:archived", persist_state="session")
    projects: dict[tuple[str, bool], list[Entry]] = {}
    for entry in entries:
        projects.setdefault((entry.project.casefold(), entry.sample), []).append(entry)

    def is_found(entry: Entry) -> bool:
        is_listed = entry.archived == archived and (with_samples or not entry.sample)
        return is_listed and all(word in f"{entry.title} {entry.project} {entry.author}".casefold() for word in words)

    found = ((next(filter(is_found, every), None), every) for every in projects.values())
    rows = [
        _row(e, every, by_project=True)
        for e, every in found
        if e and verdict in (None, e.verdict) and task in (None, e.task)
    ]
    waiting = [row for row in rows if row["waits"]]
    rest = sorted((row for row in rows if not row["waits"]), key=lambda row: row["entry"].sample)
    for title, own in (("Awaiting a decision", waiting), ("Other projects", rest)):
        if own:
            if waiting:
                st.subheader(title)
            _list(own, title)
    if not rows:
        nothing = "No reports yet. An analyst saves one from the Classification or Regression page."
        views.say(
            "No report matches." if archived or any(not entry.sample for entry in entries) or with_samples else nothing,
            "notice",
        )


def _wants_samples(library: Library, usually: bool) -> bool:
    key = f"reports:samples:{usually}"

    def remember() -> None:
        if session.is_analyst():  # for everyone; a viewer's choice is their own
            with suppress(InputError):
                library.set_option(SAMPLES_HIDDEN, "" if st.session_state[key] else "yes")

    return st.toggle("Samples", usually, key=key, on_change=remember)


def _project(library: Library, project: str, *, is_sample: bool) -> None:
    entries = library.versions(project, sample=is_sample) or library.versions(project, sample=True)
    if not entries:
        raise InputError("no_such_project", "This project has no reports.")
    with st.container(horizontal=True, vertical_alignment="center"):
        views.heading(entries[0].project, "Its versions, newest first.")
        st.button("All reports", on_click=st.query_params.clear)
    if len(entries) > 1:
        reports = [library.report(entry.id) for entry in reversed(entries[:_MOST_CHARTED])]
        metrics = TASKS[reports[-1].task].metrics
        lead, *rest = history.section(reports[-1], reports[-2], metrics).blocks
        views.blocks([lead, *rest[:1], *history.over_versions(reports, metrics), *rest[1:]], "history")
    _list([_row(entry, entries, by_project=False) for entry in entries], "versions")
    if len(entries) > 1:
        st.header("Side by side")
        names = {
            entry.id: f"Version {len(entries) - at}: {entry.title} ({entry.created[:10]})"
            for at, entry in enumerate(entries)
        }
        left, right = st.columns(2)
        first = left.selectbox("Version A", list(names), 1, lambda key: names[key])
        second = right.selectbox("Version B", list(names), 0, lambda key: names[key])
        views.blocks(versions.side_by_side(library.report(first), library.report(second)), "versions")
