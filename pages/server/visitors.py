"""Who is asking, from a secret link or an OIDC login."""

import hashlib
import hmac
import time
from functools import lru_cache
from pathlib import Path

import msgspec
import streamlit as st
from starlette.requests import HTTPConnection
from streamlit import auth_util, config
from streamlit.web.server.starlette import starlette_websocket
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from metrics.errors import InputError
from metrics.library.store import Role

from . import place

HEADER = "x-modelready-visitor"
"""How the guard tells the pages. It overwrites whatever a client sends under this name."""
_WORKING_DAY = 10
ROLES: tuple[Role, ...] = ("analyst", "viewer")


class Visitor(msgspec.Struct, frozen=True):
    role: Role | None = None
    name: str = ""
    email: str = ""
    """Set only if an identity provider vouches for it."""
    shared: bool = True
    is_unverified: bool = False
    browser: str = ""
    """A secret that one browser holds, by which its work is found again."""


LOCAL = Visitor("analyst", shared=False)


def uses_oidc() -> bool:
    """Raises if the settings for it are there but unusable. The secret links must not come back in their place."""
    is_loaded = st.secrets.load_if_toml_exists()
    has_file = any(Path(name).is_file() for name in config.get_option("secrets.files"))
    if (has_file and not is_loaded) or (is_loaded and "roles" in st.secrets and "auth" not in st.secrets):
        raise InputError("bad_secrets", "Its secrets.toml is not valid, so it admits nobody. Tell whoever runs it.")
    return is_loaded and "auth" in st.secrets


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between ports, so each server names its own."""
    public = place.public_url()
    return "modelready_" + hashlib.sha256((public.netloc if public else connection.url.netloc).encode()).hexdigest()[:8]


_last_tokens: dict[Role, str] = {}


@lru_cache(maxsize=1)
def _tokens(second: int) -> dict[Role, str]:
    """Read at most once a second, which is how long a rotated link can linger.

    While the library is down the last ones serve, so that the pages can say what is wrong and keep their work.
    """
    try:
        _last_tokens.update({role: place.library().token(role) for role in ROLES})
    except InputError:
        if not _last_tokens:
            raise InputError(
                "library_unreadable", "It cannot reach its library to check your link. Try again soon."
            ) from None
    return _last_tokens


def role_of_token(token: str) -> Role | None:
    tokens = _tokens(int(time.monotonic()))
    return next((role for role in ROLES if hmac.compare_digest(token.encode(), tokens[role].encode())), None)


def identify(connection: HTTPConnection) -> Visitor:
    if not uses_oidc():
        return Visitor(role_of_token(connection.cookies.get(cookie_name(connection), "")))
    # The cookie that st.login sets. Streamlit has no public way to read it outside a page.
    signed = starlette_websocket._get_signed_cookie_with_chunks(connection.cookies, USER_COOKIE_NAME)
    address = auth_util.get_redirect_uri(st.secrets["auth"]) or ""
    claims = starlette_websocket._parse_decoded_user_cookie(signed, address) if signed else {}
    email, rules = str(claims.get("email") or "").lower(), st.secrets.get("roles", {})
    is_over = time.time() - float(claims.get("iat", 0)) > 3600 * float(rules.get("sign_in_hours", _WORKING_DAY))
    if not claims.get("is_logged_in") or not email or is_over:
        return Visitor()
    is_verified = str(claims.get("email_verified", rules.get("trust_addresses") is True)).lower() == "true"
    role = _listed_role(email) if is_verified else None
    return Visitor(role, str(claims.get("name") or ""), email, is_unverified=not is_verified)


def _listed_role(email: str) -> Role | None:
    for role in ROLES:
        entries = st.secrets.get("roles", {}).get(f"{role}s", [])
        allowed = {str(entry).lower() for entry in ([entries] if isinstance(entries, str) else entries)}
        if email in allowed or f"*@{email.rpartition('@')[2]}" in allowed:
            return role
    return None
