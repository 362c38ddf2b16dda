"""The library: what awaits a decision, each project's standing, a project's versions, and one report."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import streamlit as st

from metrics import samples
from metrics.errors import InputError
from metrics.export import views as markup
from metrics.language import current, date, gettext, using
from metrics.library import Entry, Library
from metrics.library.store import SAMPLES_HIDDEN
from metrics.report import history, sign_offs, versions
from metrics.report.verdicts import TITLES
from metrics.tasks.catalogue import TASKS

from .server import place
from .widgets import problems, saved_report, session, views

_PAGE, _MOST_CHARTED, _FEW = 40, 24, 12
_BARE: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
Row = dict[str, Any]


def is_presenting() -> bool:
    return st.query_params.get("view") == "present" and "id" in st.query_params


def show() -> None:
    try:
        library = place.library()
        with (
            suppress(InputError),
            st.spinner(gettext("Preparing the samples")),
        ):  # a read-only library is still worth reading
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
        st.button(gettext("All reports"), on_click=st.query_params.clear)


def _list(rows: list[Row], name: str) -> None:
    shown = st.session_state.setdefault(f"reports:{name}", _PAGE)
    rows, left = [_worded(row) for row in rows[:shown]], len(rows) - shown
    views.show(markup.of_report_list(rows), f"list:{name}", session.follow_link)
    if left > 0:
        more = {f"reports:{name}": 3 * shown}
        st.button(
            gettext("Show more ({left:,} left)", left=left),
            f"more:{name}",
            on_click=st.session_state.update,
            args=(more,),
        )


def _worded(row: Row) -> Row:
    """With the texts that only the reports themselves hold, for a row that is shown."""
    entry = _localised(row["entry"])
    title = entry.project if row["by_project"] else entry.title
    marks = (
        gettext("Sample") * entry.sample,
        gettext("Archived") * entry.archived,
        entry.title * (entry.title != title),
        entry.author,
    )
    trend = _trend(*row["ids"], current.get()) if row["ids"] else ""
    return row | {
        "title": title,
        "detail": " · ".join(filter(None, marks)),
        "key_figure": entry.key_figure,
        "trend": trend,
        "is_opposed": bool(entry.sign_off and sign_offs.is_opposed(place.library().sign_offs(entry.id))),
    }


def _localised(entry: Entry) -> Entry:
    return _in_language(msgspec.structs.astuple(entry), current.get())


@lru_cache(maxsize=2000)
def _in_language(entry: tuple[Any, ...], code: str) -> Entry:
    with using(code):
        return place.library().localised(Entry(*entry))


@lru_cache(maxsize=2000)
def _trend(now: str, then: str, code: str) -> str:
    """Saved reports never change."""
    with suppress(InputError), using(code):
        newer, older = map(place.library().report, (now, then))
        return history.trend(newer, older, TASKS[newer.task].metrics)
    return ""


def _row(entry: Entry, every: list[Entry], *, by_project: bool) -> Row:
    """`every` version of its project, newest first."""
    at = every.index(entry)
    newer = every[0].as_successor if at else ""
    return {
        "entry": entry,
        "by_project": by_project,
        "newer": newer,
        "waits": not (entry.sign_off or newer or entry.sample or entry.archived),
        "versions": len(every) if by_project else 1,
        "ids": (entry.id, every[at + 1].id) if at + 1 < len(every) else None,
    }


def _filter(key: str, label: str, blank: str, names: dict[Any, str]) -> str | None:
    options = {"placeholder": blank, "width": 190, **_BARE}
    return st.selectbox(label, list(names), None, lambda own: gettext(names[own]), f"reports:{key}", **options)


def _overview(library: Library) -> None:
    views.heading(gettext("Reports"), gettext("What awaits a decision, and where each project stands."))
    entries, hidden = library.entries(archived=None), library.option(SAMPLES_HIDDEN)
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = gettext("Search titles, projects and authors")
        words = (
            st.text_input(gettext("Search"), placeholder=hint, key="reports:search", width=320, **_BARE)
            .casefold()
            .split()
        )
        verdict = task = None
        if len(entries) > _FEW:
            tasks = {key: own.name for key, own in TASKS.items()}
            verdict = _filter("verdict", gettext("Verdict"), gettext("Any verdict"), TITLES)
            task = _filter("task", gettext("Task"), gettext("Any task"), tasks)
        with_samples = _wants_samples(library, all(entry.sample for entry in entries) if hidden is None else not hidden)
        archived = st.toggle(gettext("Archived"), key="reports:archived", persist_state="session")
    projects: dict[tuple[str, bool], list[Entry]] = {}
    for entry in entries:
        projects.setdefault((entry.project.casefold(), entry.sample), []).append(entry)

    def is_found(entry: Entry) -> bool:
        is_listed = entry.archived == archived and (with_samples or not entry.sample)
        named = _localised(entry) if entry.sample and words else entry
        return is_listed and all(word in f"{named.title} {named.project} {named.author}".casefold() for word in words)

    found = ((next(filter(is_found, every), None), every) for every in projects.values())
    rows = [
        _row(e, every, by_project=True)
        for e, every in found
        if e and verdict in (None, e.verdict) and task in (None, e.task)
    ]
    waiting = [row for row in rows if row["waits"]]
    rest = sorted((row for row in rows if not row["waits"]), key=lambda row: row["entry"].sample)
    for title, own in ((gettext("Awaiting a decision"), waiting), (gettext("Other projects"), rest)):
        if own:
            if waiting:
                st.subheader(title)
            _list(own, title)
    if not rows:
        nothing = gettext("No reports yet. An analyst saves one from the Classification or Regression page.")
        views.say(
            gettext("No report matches.")
            if archived or any(not entry.sample for entry in entries) or with_samples
            else nothing,
            "notice",
        )


def _wants_samples(library: Library, usually: bool) -> bool:
    key = f"reports:samples:{usually}"

    def remember() -> None:
        if session.is_analyst():  # for everyone; a viewer's choice is their own
            with suppress(InputError):
                library.set_option(SAMPLES_HIDDEN, "" if st.session_state[key] else "yes")

    return st.toggle(gettext("Samples"), usually, key=key, on_change=remember)


def _project(library: Library, project: str, *, is_sample: bool) -> None:
    entries = library.versions(project, sample=is_sample) or library.versions(project, sample=True)
    if not entries:
        raise InputError("no_such_project", "This project has no reports.")
    with st.container(horizontal=True, vertical_alignment="center"):
        views.heading(_localised(entries[0]).project, gettext("Its versions, newest first."))
        st.button(gettext("All reports"), on_click=st.query_params.clear)
    if len(entries) > 1:
        reports = [library.report(entry.id) for entry in reversed(entries[:_MOST_CHARTED])]
        metrics = TASKS[reports[-1].task].metrics
        lead, *rest = history.section(reports[-1], reports[-2], metrics).blocks
        views.blocks([lead, *rest[:1], *history.over_versions(reports, metrics), *rest[1:]], "history")
    _list([_row(entry, entries, by_project=False) for entry in entries], "versions")
    if len(entries) > 1:
        st.header(gettext("Side by side"))
        names = {
            entry.id: gettext(
                "Version {number}: {title} ({day})",
                number=len(entries) - at,
                title=_localised(entry).title,
                day=date(entry.created[:10]),
            )
            for at, entry in enumerate(entries)
        }
        left, right = st.columns(2)
        first = left.selectbox(gettext("Version A"), list(names), 1, lambda key: names[key])
        second = right.selectbox(gettext("Version B"), list(names), 0, lambda key: names[key])
        views.blocks(versions.side_by_side(library.report(first), library.report(second)), "versions")
