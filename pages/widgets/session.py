"""Who the visitor is, and how pages reach each other."""

from typing import NoReturn
from urllib.parse import parse_qsl, unquote

import msgspec
import streamlit as st
from streamlit.navigation.page import Page
from streamlit.runtime.scriptrunner import get_script_run_ctx

from metrics.language import gettext

from ..server import memory, visitors
from ..work.desks import Desk
from . import views


def visitor() -> visitors.Visitor:
    """As the guard identified them. Without its word, nobody has a role."""
    return msgspec.json.decode(unquote(st.context.headers.get(visitors.HEADER) or "{}"), type=visitors.Visitor)


def desk() -> Desk:
    """This tab's work."""
    context, found = get_script_run_ctx(), visitor()
    assert context is not None
    return memory.desks.of(found.browser and f"{found.browser}:{found.email}", context.session_id)


def is_analyst() -> bool:
    return visitor().role == "analyst"


def require_analyst() -> None:
    if not is_analyst():
        views.say(
            gettext("Only analysts can upload, save or delete. You can read reports and sign them off."), "notice"
        )
        st.page_link(page("reports"), label=gettext("Go to the reports"))
        st.stop()


def signed_name() -> str:
    """The visitor's verified name; empty if they have to type one."""
    found = visitor()
    return f"{found.name} <{found.email}>" if found.name and found.email else found.email


def sign_in() -> None:
    st.title("ModelReady")
    if email := visitor().email:
        if visitor().is_unverified:
            views.say(
                gettext("Your sign-in does not say that {email} is verified, so it has no role here.", email=email),
                "problem",
            )
            st.caption(gettext("If your provider never says so, whoever runs this server can set `trust_addresses`."))
        else:
            views.say(
                gettext("{email} has no role here. Ask whoever runs this server to add you.", email=email), "problem"
            )
        st.button(gettext("Sign out"), on_click=st.logout)
    else:
        st.button(gettext("Sign in"), type="primary", on_click=st.login)


def remember_pages(pages: dict[str, Page]) -> None:
    st.session_state["pages"] = pages


def page(name: str) -> Page:
    return st.session_state["pages"][name]


def follow_link(link: str) -> None:
    """To another view of this page."""
    st.query_params.from_dict(parse_qsl(link.lstrip("?")))


def go(name: str, **query: str) -> NoReturn:
    st.switch_page(page(name), query_params=query)
