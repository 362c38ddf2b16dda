"""Every request and websocket passes through here before Streamlit sees it."""

import secrets
from urllib.parse import quote, unquote, urlencode, urlsplit

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from metrics.errors import InputError
from metrics.language import gettext

from . import place, visitors

_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; worker-src 'self' blob:; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'self'"
)
_HEADERS = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-original-", "x-real-ip", "via", "cf-", "true-client-ip")
_TO_SIGN_IN = ("/static/", "/auth/", "/oauth2callback", "/_stcore/stream", "/_stcore/host-config")
"""With OIDC, what the sign-in page itself is made of."""
_NEXT = "modelready_next"
_MONTH = 30 * 24 * 3600


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        try:
            decision = await run_in_threadpool(_decide, connection)
        except InputError as error:
            decision = PlainTextResponse(gettext("ModelReady is not available. {problem}", problem=error), 503)
        if isinstance(decision, Response):
            if scope["type"] == "http":
                await decision(scope, receive, _secured(send, connection))
            else:
                await send({"type": "websocket.close", "code": 1008})
            return
        browser = connection.cookies.get(_browser_cookie(connection), "")
        MutableHeaders(scope=scope)[visitors.HEADER] = quote(
            msgspec.json.encode(msgspec.structs.replace(decision, browser=browser))
        )

        async def receive_while_allowed() -> Message:
            """An open page loses access as soon as its link is rotated, or its role withdrawn."""
            message = await receive()
            if message["type"] == "websocket.receive" and not await run_in_threadpool(_is_still, decision, connection):
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        is_watched = scope["type"] == "websocket" and decision.shared
        await self.app(scope, receive_while_allowed if is_watched else receive, _secured(send, connection))


def _is_still(visitor: visitors.Visitor, connection: HTTPConnection) -> bool:
    try:
        return visitors.identify(connection) == visitor
    except InputError:
        return False


def _browser_cookie(connection: HTTPConnection) -> str:
    return f"{visitors.cookie_name(connection)}_work"


def _secured(send: Send, connection: HTTPConnection) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers, public = MutableHeaders(scope=message), place.public_url()
            headers.update(_HEADERS)
            is_page = headers.get("content-type", "").startswith("text/html")
            if is_page and (name := _browser_cookie(connection)) not in connection.cookies:
                path = place.base_path() or "/"
                headers.append("set-cookie", f"{name}={secrets.token_urlsafe(32)}; Path={path}; HttpOnly; SameSite=lax")
            if (public.scheme if public else connection.url.scheme) == "https":
                message["headers"] = [
                    (key, _marked_secure(value) if key == b"set-cookie" else value) for key, value in headers.raw
                ]
        await send(message)

    return with_headers


def _marked_secure(cookie: bytes) -> bytes:
    return cookie if b"; secure" in cookie.lower() else cookie + b"; Secure"


def _is_local(connection: HTTPConnection) -> bool:
    """Judged by the connection too, since another ASGI server may listen where Streamlit's settings do not say."""
    ends = connection.scope.get("client"), connection.scope.get("server")
    is_direct = all(end and place.is_loopback(end[0]) for end in ends)
    # No browser speaks HTTP/1.0, as nginx does unless told otherwise, or opens a websocket without naming its page.
    is_browser = connection.scope.get("http_version") != "1.0" and (
        connection.scope["type"] == "http" or "origin" in connection.headers
    )
    is_proxied = any(name.startswith(_PROXY_HEADERS) for name in connection.headers)
    return is_direct and is_browser and not (place.is_shared() or is_proxied)


def _decide(connection: HTTPConnection) -> Response | visitors.Visitor:
    host, origin, public = connection.headers.get("host", ""), connection.headers.get("origin"), place.public_url()
    try:
        host_name, origin_host = urlsplit(f"//{host}").hostname, origin and urlsplit(origin).netloc
    except ValueError:
        return PlainTextResponse(gettext("The address is not valid."), 400)
    if origin is not None and origin_host not in (host, public.netloc if public else host):
        return PlainTextResponse(gettext("Requests from other sites are refused."), 403)
    if _is_local(connection):
        # Another name for this machine may be a web page's trick to read it (DNS rebinding).
        return (
            visitors.LOCAL
            if place.is_loopback(host_name)
            else PlainTextResponse(gettext("Open ModelReady at localhost, or start it with --public-url."), 403)
        )
    path = connection.scope["path"].removeprefix(place.base_path())
    if path == "/_stcore/health":
        return visitors.Visitor()
    if "token" in connection.query_params and not visitors.uses_oidc():
        return _trade_token(connection)
    visitor = visitors.identify(connection)
    if visitors.uses_oidc() and (detour := _deep_link_detour(connection, visitor, path)):
        return detour
    if visitor.role is None:
        is_page = path.count("/") <= 1
        if visitors.uses_oidc() and (is_page or path.startswith(_TO_SIGN_IN)):
            return visitor
        return _unknown()
    if "/_stcore/upload_file" in path and visitor.role != "analyst":
        return PlainTextResponse(gettext("Only analysts can upload."), 403)
    return visitor


def _unknown() -> Response:
    return PlainTextResponse(
        gettext(
            "This ModelReady needs a secret link. Open the one that you were sent, or ask for a new one.\n"
            "Whoever runs the server can print the links with: modelready links"
        ),
        401,
    )


def _here(connection: HTTPConnection) -> str:
    """This address without its token, as a path on this server."""
    query = urlencode([pair for pair in connection.query_params.multi_items() if pair[0] != "token"])
    return "/" + quote(connection.scope["path"].lstrip("/")) + (f"?{query}" if query else "")


def _trade_token(connection: HTTPConnection) -> Response:
    """The secret moves into a cookie, out of the address bar and the history."""
    token = connection.query_params["token"]
    if visitors.role_of_token(token) is None:
        return _unknown()
    response = RedirectResponse(_here(connection), 303, {"Cache-Control": "no-store"})
    if visitors.role_of_token(token) == "analyst" or visitors.identify(connection).role != "analyst":
        response.set_cookie(
            visitors.cookie_name(connection), token, _MONTH, path=place.base_path() or "/", httponly=True
        )
    return response


def _deep_link_detour(connection: HTTPConnection, visitor: visitors.Visitor, path: str) -> Response | None:
    """A login ends on the home page, so the report that was asked for is remembered across it."""
    home = f"{place.base_path()}/"
    if visitor.role is None and path == "/reports":
        response = RedirectResponse(home, 303)
        response.set_cookie(_NEXT, quote(connection.url.query, safe=""), 600, path=home, httponly=True)
        return response
    if visitor.role is not None and path in ("", "/") and _NEXT in connection.cookies:
        response = RedirectResponse(f"{home}reports?{unquote(connection.cookies[_NEXT])}", 303)
        response.delete_cookie(_NEXT, path=home)
        return response
    return None
