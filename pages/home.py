"""What this is, and the shortest way to see it."""

import streamlit as st

from metrics import samples

from .widgets import session, uploads, views

_STEPS = {
    "Drag, and watch": "Move the threshold or tolerance. Every figure follows, at any file size.",
    "Get an honest verdict": "Ready, Not ready or Not proven yet, allowing for how little a sample can show.",
    "Share the decision": "Save a report for sign-off, or send it as live HTML, PDF or slides.",
}


def show() -> None:
    if not session.is_analyst():
        session.go("reports")
    with st.container(key="narrow"):
        st.html(
            '<h1 class="mr-hero">Is this model good enough to use?</h1>'
            '<p class="mr-pitch">Bring its predictions and the actual outcomes. ModelReady shows what the model '
            "catches, misses and costs, in plain words. No code, and nothing leaves this machine.</p>"
        )
        with st.container(horizontal=True):
            if st.button("See it live on a sample", type="primary"):
                uploads.open_sample(samples.available()[0])
            if st.button("Browse reports"):
                session.go("reports")
        _open_work()
        for column, (title, text) in zip(st.columns(3), _STEPS.items(), strict=True):
            column.markdown(f"**{title}**  \n{text}")
        if uploads.predictions("classification"):  # a regression is carried on from there
            session.go("classification")
        st.header("Samples")
        uploads.sample_cards()


def _open_work() -> None:
    for page, space in session.desk().spaces.items():
        for place, step in enumerate([*([space.step] if space.step.dataset else []), *space.earlier_files()[:3]]):
            is_open = step is space.step
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                views.say(f"{'Open now' if is_open else 'Earlier'}: {step.files}")
                if st.button("Continue" if is_open else "Reopen", f"open:{page}:{place}"):
                    if not is_open:
                        space.return_to(step)
                    session.go(page)
