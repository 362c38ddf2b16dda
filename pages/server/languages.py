"""Each visitor's language: the one that they chose, or else their browser's."""

from collections.abc import Iterable, Mapping
from urllib.parse import urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from metrics import language

from . import place

PARAMETER, _COOKIE, _YEAR = "language", "modelready_language", 365 * 24 * 3600


def of(cookies: Mapping[str, str], preferred: Iterable[str]) -> str:
    return language.nearest([cookies.get(_COOKIE, ""), *preferred])


class Languages:
    """Keeps the choice that a link makes, and words what is answered before any page runs."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        if (chosen := connection.query_params.get(PARAMETER)) in language.available():
            others = [pair for pair in connection.query_params.multi_items() if pair[0] != PARAMETER]
            response = RedirectResponse(f"?{urlencode(others)}", 303, {"Cache-Control": "no-store"})
            is_secure = (public := place.public_url()) is not None and public.scheme == "https"
            response.set_cookie(_COOKIE, str(chosen), _YEAR, path=place.base_path() or "/", secure=is_secure)
            await response(scope, receive, send)
            return
        first = connection.headers.get("accept-language", "").split(",")[0].partition(";")[0]
        with language.using(of(connection.cookies, [first])):
            await self.app(scope, receive, send)
