"""A link to a report shows its brief at once. Streamlit's own script takes seconds to reach a phone."""

from functools import cache
from importlib.resources import files

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from metrics.errors import InputError
from metrics.export import html

from . import place


class FirstPaint:
    """It stands behind the guard, which lets nobody without a role reach this path."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_link = scope["type"] == "http" and (scope["method"], scope["path"]) == (
            "GET",
            f"{place.base_path()}/reports",
        )
        response = await run_in_threadpool(_page, Request(scope)) if is_link else None
        await (response or self.app)(scope, receive, send)


@cache
def _shell() -> str:
    return (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")


def _page(request: Request) -> HTMLResponse | None:
    """None where the app has to say what is wrong."""
    if not (report_id := request.query_params.get("id")):
        return None
    try:
        report, sign_offs = place.library().for_export(report_id), place.library().sign_offs(report_id)
    except InputError:
        return None
    page = _shell().replace("</body>", f"{html.first_paint(report, sign_offs)}</body>")
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})
