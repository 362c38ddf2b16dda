"""Files that the pages load from this server, never from a CDN."""

import gzip
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from metrics.export import assets

from . import place


@cache
def plotly_path() -> str:
    return f"{place.base_path()}/vendor/plotly-{version('plotly')}.js"


@cache
def packed_plotly() -> bytes:
    return gzip.compress(assets.plotly_script().read_bytes(), 3)


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "private, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)


def build() -> list[Route]:
    return [Route(plotly_path(), _plotly)]
