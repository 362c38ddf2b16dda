"""One saved report, for someone who has never heard of recall."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from metrics.errors import InputError
from metrics.export import assets, tables
from metrics.export import views as markup
from metrics.language import N_, gettext, using
from metrics.library import Entry, Library
from metrics.report.model import Report, SignOff
from metrics.report.sentences import paragraph
from metrics.report.sign_offs import lines, objections
from metrics.tasks.catalogue import TASKS

from ..server import place, visitors
from . import problems, session, sharing, speech, views

_DECISIONS = {"approved": N_("Approve"), "changes": N_("Ask for changes"), "rejected": N_("Reject")}


def show(library: Library, report_id: str, *, presenting: bool) -> None:
    entry, report, sign_offs = library.entry(report_id), library.report(report_id), library.sign_offs(report_id)
    newer = library.successor(entry)
    marks = (
        gettext("Sample") if entry.sample else "",
        gettext("Archived") if entry.archived else "",
        report.subtitle,
        entry.sign_off,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key="title"):
            views.heading(report.title, " · ".join(filter(None, marks)))
        if presenting:
            st.html(assets.FOLDER / "presenting.css")
        else:
            with st.container(horizontal=True, width="content", gap="xsmall"):
                _actions(library, entry, report, sign_offs, newer)
    if newer:
        with st.container(horizontal=True, vertical_alignment="center"):
            views.say(f"{newer.as_successor}.", "problem")
            st.button(gettext("Open the newest"), on_click=st.query_params.from_dict, args=({"id": newer.id},))
    if against := objections(report, sign_offs):
        views.say(" ".join(against), "problem")
    if st.session_state.pop("signed", False) and sign_offs:
        views.say(paragraph(gettext("Your sign-off is recorded."), sign_offs[-1].summary), "notice")
    if presenting:
        with using(report.language):
            view = markup.of_presented(report, lines(sign_offs))
        views.show(view, "presented", session.follow_link, f"?{urlencode({'id': report_id})}")
        return
    with using(report.language):
        views.show(markup.of_saved(report), "saved", session.follow_link)
        sections = tables.with_figures(report)
    if sign_offs:
        st.header(gettext("Sign-offs"))
        for line in lines(sign_offs):
            views.say(line, "notice")
    for section, tab in zip(
        sections,
        st.tabs(
            [views.plain_label(section.title) for section in sections],
            key="saved:tabs",
            on_change="rerun",
        ),
        strict=True,
    ):
        if tab.open:
            with tab:
                views.blocks(section.blocks, "saved:tab")


def _actions(library: Library, entry: Entry, report: Report, sign_offs: list[SignOff], newer: Entry | None) -> None:
    # Unlike a dialog, a popover is part of every run, so a half-filled form outlasts even a restart of the server.
    with st.popover(
        gettext("Sign off"),
        type="secondary" if sign_offs else "primary",
        key=f"sign-off:{entry.id}:{st.session_state.get('sign-offs', 0)}",
    ):
        _sign_off(library, entry, report, newer)
    st.button(gettext("Present"), "present", on_click=st.query_params.update, kwargs={"view": "present"})
    if st.button(gettext("Share")):
        _share(library, entry, sign_offs)
    if session.is_analyst() and st.button(gettext("Evaluate new data")):
        page = TASKS[report.task].page
        session.desk().spaces[page].expect(report)
        session.go(page)
    if session.is_analyst() and st.button(gettext("Manage")):
        _manage(library, entry)
    st.button(gettext("All reports"), on_click=st.query_params.clear, type="tertiary")


def _sign_off(library: Library, entry: Entry, report: Report, newer: Entry | None) -> None:
    saved = " · ".join(filter(None, [report.panel.heading, report.panel.setting]))
    views.say(gettext("You are signing off the report as it was saved: {verdict}.", verdict=saved), "notice")
    if newer:
        views.say(f"{newer.as_successor}.")
    verified, count = session.signed_name(), st.session_state.get("sign-offs", 0)
    with st.form(f"sign-off-form:{entry.id}:{count}", border=False, enter_to_submit=False, width=400):
        decision = st.radio(
            gettext("Your decision"), list(_DECISIONS), None, lambda key: gettext(_DECISIONS[key]), horizontal=True
        )
        name = verified or st.text_input(gettext("Your name"), max_chars=200)
        comment = st.text_area(gettext("Comment"), max_chars=4000)
        st.caption(gettext("A sign-off cannot be edited. A later one is added to the history."))
        if not st.form_submit_button(gettext("Record"), type="primary"):
            return
    try:
        if decision is None:
            raise InputError("bad_sign_off", "Choose a decision.")
        if decision == "approved" and report.falls_short and not comment.strip():
            raise InputError(
                "bad_sign_off", "This model has not met its targets. Say in the comment why you approve it."
            )
        if session.visitor().role is not None:
            library.sign_off(entry.id, decision, name[:200], comment, verified=bool(verified))
            st.session_state.update({"signed": True, "sign-offs": count + 1})
        st.rerun()
    except InputError as error:
        problems.show(error)


@speech.dialog(N_("Share"))
def _share(library: Library, entry: Entry, sign_offs: list[SignOff]) -> None:
    address, query = place.public_url() or urlsplit(st.context.url or ""), {"id": entry.id}
    if not session.visitor().shared:
        st.caption(gettext("This link works on this machine only. To reach others, send a file."))
    elif session.is_analyst() and not visitors.uses_oidc():
        query["token"] = library.token("viewer")
        st.caption(gettext("Anyone with this link can read all reports and sign them off."))
    else:
        st.caption(
            gettext(
                "This link opens only for people who already have access. For others, ask an analyst or send a file."
            )
        )
    st.code(f"{address.scheme}://{address.netloc}{place.base_path()}/reports?{urlencode(query)}", None, wrap_lines=True)
    sharing.downloads(library.for_export(entry.id), sign_offs)


@speech.dialog(N_("Manage this report"))
def _manage(library: Library, entry: Entry) -> None:
    session.require_analyst()
    try:
        with st.form("rename", border=False):
            title = st.text_input(gettext("Title"), entry.title, max_chars=200)
            project = sharing.project_picker(library.projects(), entry.project, "rename:project")
            if st.form_submit_button(gettext("Rename or move")):
                library.rename(entry.id, title, project or title)
                st.rerun()
        st.divider()
        st.caption(gettext("An archived report leaves the list, and keeps its link."))
        if st.button(gettext("Restore") if entry.archived else gettext("Archive")):
            library.set_archived(entry.id, not entry.archived)
            st.rerun()
        st.divider()
        is_sure = st.checkbox(gettext("Delete this report and its sign-offs for good"))
        if st.button(gettext("Delete"), disabled=not is_sure) and is_sure:
            library.delete(entry.id)
            session.go("reports")
    except InputError as error:
        problems.show(error)
