"""Every request and websocket passes through here before Streamlit sees it."""

from urllib.parse import quote, unquote, urlencode, urlsplit

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from metrics.errors import InputError

from . import place, visitors

_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; worker-src 'self' blob:; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'self'"
)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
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
        except InputError:
            decision = PlainTextResponse("ModelReady cannot reach its library, so it cannot check your link.", 503)
        if isinstance(decision, Response):
            await (
                decision(scope, receive, _secured(send))
                if scope["type"] == "http"
                else send({"type": "websocket.close", "code": 1008})
            )
            return
        MutableHeaders(scope=scope)[visitors.HEADER] = quote(msgspec.json.encode(decision))

        async def receive_while_allowed() -> Message:
            """An open page loses access as soon as its link is rotated, or its role withdrawn."""
            message = await receive()
            if (
                message["type"] == "websocket.receive"
                and await run_in_threadpool(visitors.identify, connection) != decision
            ):
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        is_watched = scope["type"] == "websocket" and decision.shared
        await self.app(scope, receive_while_allowed if is_watched else receive, _secured(send))


def _secured(send: Send) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = {
                "Content-Security-Policy": _POLICY,
                "Referrer-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
            }
            MutableHeaders(scope=message).update(headers)
        await send(message)

    return with_headers


def _is_local(connection: HTTPConnection) -> bool:
    """Judged by the connection too, since another ASGI server may listen where Streamlit's settings do not say."""
    ends = connection.scope.get("client"), connection.scope.get("server")
    is_direct = all(end and place.is_loopback(end[0]) for end in ends)
    return is_direct and not place.is_shared() and not any(name in connection.headers for name in _PROXY_HEADERS)


def _decide(connection: HTTPConnection) -> Response | visitors.Visitor:
    host, origin, public = connection.headers.get("host", ""), connection.headers.get("origin"), place.public_url()
    try:
        host_name, origin_host = urlsplit(f"//{host}").hostname, origin and urlsplit(origin).netloc
    except ValueError:
        return PlainTextResponse("The address is not valid.", 400)
    if origin is not None and origin_host not in (host, public.netloc if public else host):
        return PlainTextResponse("Requests from other sites are refused.", 403)
    if _is_local(connection):
        # Another name for this machine may be a web page's trick to read it (DNS rebinding).
        return (
            visitors.LOCAL
            if place.is_loopback(host_name)
            else PlainTextResponse("Open ModelReady at localhost, or start it with --public-url.", 403)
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
        return PlainTextResponse("Only analysts can upload.", 403)
    return visitor


def _unknown() -> Response:
    return PlainTextResponse(
        "This ModelReady needs a secret link. Open the one that you were sent, or ask for a new one.\n"
        "Whoever runs the server can print the links with: modelready links",
        401,
    )


def _here(connection: HTTPConnection) -> str:
    """This address without its token, as a path on this server."""
    query = urlencode([pair for pair in connection.query_params.multi_items() if pair[0] != "token"])
    return "/" + quote(connection.scope["path"].lstrip("/")) + (f"?{query}" if query else "")


def _trade_token(connection: HTTPConnection) -> Response:
    """The secret moves into a cookie, out of the address bar and the history."""
    token, public = connection.query_params["token"], place.public_url()
    if visitors.role_of_token(token) is None:
        return _unknown()
    response = RedirectResponse(_here(connection), 303, {"Cache-Control": "no-store"})
    secure = (public.scheme if public else connection.url.scheme) == "https"
    response.set_cookie(
        visitors.cookie_name(connection), token, _MONTH, path=place.base_path() or "/", secure=secure, httponly=True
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
