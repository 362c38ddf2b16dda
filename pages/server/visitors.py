"""Who is asking, from a secret link or an OIDC login."""

import hashlib
import hmac
import time
from functools import lru_cache

import msgspec
import streamlit as st
from starlette.requests import HTTPConnection
from streamlit.web.server.starlette import starlette_websocket
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from metrics.library.store import Role

from . import place

HEADER = "x-modelready-visitor"
"""How the guard tells the pages. It overwrites whatever a client sends under this name."""
ROLES: tuple[Role, ...] = ("analyst", "viewer")


class Visitor(msgspec.Struct, frozen=True):
    role: Role | None = None
    name: str = ""
    email: str = ""
    """Set only if an identity provider vouches for it."""
    shared: bool = True


LOCAL = Visitor("analyst", shared=False)


def uses_oidc() -> bool:
    return bool(st.secrets.load_if_toml_exists() and "auth" in st.secrets)


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between ports, so each server names its own."""
    public = place.public_url()
    return "modelready_" + hashlib.sha256((public.netloc if public else connection.url.netloc).encode()).hexdigest()[:8]


@lru_cache(maxsize=1)
def _tokens(second: int) -> dict[Role, str]:
    """Read at most once a second, which is how long a rotated link can linger."""
    return {role: place.library().token(role) for role in ROLES}


def role_of_token(token: str) -> Role | None:
    tokens = _tokens(int(time.monotonic()))
    return next((role for role in ROLES if hmac.compare_digest(token.encode(), tokens[role].encode())), None)


def identify(connection: HTTPConnection) -> Visitor:
    if not uses_oidc():
        return Visitor(role_of_token(connection.cookies.get(cookie_name(connection), "")))
    # The cookie that st.login sets. Streamlit has no public way to read it outside a page.
    signed = starlette_websocket._get_signed_cookie_with_chunks(connection.cookies, USER_COOKIE_NAME)
    claims = (
        starlette_websocket._parse_decoded_user_cookie(signed, st.secrets["auth"]["redirect_uri"]) if signed else {}
    )
    email = str(claims.get("email") or "").lower()
    if not claims.get("is_logged_in") or not email:
        return Visitor()
    is_verified = str(claims.get("email_verified", True)).lower() == "true"
    return Visitor(_listed_role(email) if is_verified else None, str(claims.get("name") or ""), email)


def _listed_role(email: str) -> Role | None:
    for role in ROLES:
        entries = st.secrets.get("roles", {}).get(f"{role}s", [])
        allowed = {str(entry).lower() for entry in ([entries] if isinstance(entries, str) else entries)}
        if email in allowed or f"*@{email.rpartition('@')[2]}" in allowed:
            return role
    return None
