"""What this is, and the shortest way to see it."""

import html
from functools import cache

import streamlit as st

from metrics import samples
from metrics.export import views as markup
from metrics.language import N_, current, gettext, using

from .widgets import session, uploads, views


@cache
def _shown_brief(code: str) -> str:
    with using(code):
        return markup.of_brief(samples.available()[0].report(kinds=()))


def show() -> None:
    if not session.is_analyst():
        session.go("reports")
    with st.container(key="narrow"):
        hero, pitch = (
            gettext("Is this model good enough to use?"),
            gettext(
                "Bring its predictions and the actual outcomes. ModelReady shows what the model catches, misses and"
                " costs, in plain words. No code, and nothing leaves this machine."
            ),
        )
        st.html(f'<h1 class="mr-hero">{html.escape(hero)}</h1><p class="mr-pitch">{html.escape(pitch)}</p>')
        with st.container(horizontal=True):
            if st.button(gettext("See it live on a sample"), type="primary"):
                uploads.open_sample(samples.available()[0])
            if st.button(gettext("Browse reports")):
                session.go("reports")
        _open_work()
        if uploads.predictions("classification"):  # a regression is carried on from there
            session.go("classification")
        shown = st.container(border=True, key="shown")
        st.header(gettext("Samples"))
        uploads.sample_cards()
        with shown:  # last, so that the rest of the page does not wait for it
            st.caption(gettext("What a manager gets, here for synthetic card payments. Drag the slider."))
            views.show(_shown_brief(current.get()), "home")


def _open_work() -> None:
    for page, space in session.desk().spaces.items():
        for place, step in enumerate([*([space.step] if space.step.dataset else []), *space.earlier_files()[:3]]):
            is_open = step is space.step
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                views.say(gettext(N_("Open now: {files}") if is_open else N_("Earlier: {files}"), files=step.files))
                if st.button(gettext("Continue") if is_open else gettext("Reopen"), f"open:{page}:{place}"):
                    if not is_open:
                        space.return_to(step)
                    session.go(page)
