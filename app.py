"""ModelReady's entry point: navigation, access and HTTP routes. Run it with `modelready` or `streamlit run app.py`."""

from typing import Literal

import streamlit as st
from starlette.middleware import Middleware

from metrics import language
from metrics.export import assets
from metrics.language import gettext
from pages import classification, guide, home, regression, reports
from pages.server import first_paint, guard, languages, routes, startup
from pages.widgets import session, speech


def main() -> None:
    with language.using(speech.chosen()):
        _navigate()


def _navigate() -> None:
    logo = str(assets.FOLDER / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.html(assets.FOLDER / "app.css")
    speech.reword_streamlit()
    visitor = session.visitor()
    # Viewers cannot see the analysts' pages, and each of those checks the role again.
    for_analysts: Literal["visible", "hidden"] = "visible" if visitor.role == "analyst" else "hidden"
    pages = {
        "home": st.Page(home.show, title="ModelReady", default=True),
        "classification": st.Page(
            classification.show, title=gettext("Classification"), url_path="classification", visibility=for_analysts
        ),
        "regression": st.Page(
            regression.show, title=gettext("Regression"), url_path="regression", visibility=for_analysts
        ),
        "reports": st.Page(reports.show, title=gettext("Reports"), url_path="reports"),
        "guide": st.Page(guide.show, title=gettext("Metric guide"), url_path="guide"),
    }
    if visitor.email:
        pages["sign-out"] = st.Page(st.logout, title=gettext("Sign out"), url_path="sign-out")
    session.remember_pages(pages)
    is_bare = visitor.role is None or reports.is_presenting()
    page = st.navigation(list(pages.values()), position="hidden" if is_bare else "top")
    if not reports.is_presenting():
        speech.switch()
    if visitor.role is None:
        session.sign_in()
    else:
        st.logo(logo)
        page.run()


startup.follow_public_url()
middleware = [Middleware(languages.Languages), Middleware(guard.Guard), Middleware(first_paint.FirstPaint)]
app = st.App(main, routes=routes.build(), middleware=middleware, lifespan=startup.lifespan)
