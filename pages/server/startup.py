"""What happens once, when the server starts."""

import asyncio
import gc
import os
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from streamlit import config

from metrics.errors import InputError

from . import memory, place, routes, visitors

_NEEDED_LATER = ("pandas", "sklearn.model_selection")


def follow_public_url() -> None:
    if public := place.public_url():
        _set("server.baseUrlPath", "STREAMLIT_SERVER_BASE_URL_PATH", public.path.strip("/"))
        _set("browser.serverAddress", "STREAMLIT_BROWSER_SERVER_ADDRESS", public.hostname or "")
    if place.is_shared():
        config.set_option("logger.hideWelcomeMessage", True)  # its address would not get anyone in
        config.set_option("server.headless", True)


def _set(option: str, variable: str, value: str) -> None:
    """Streamlit reads its options afresh when config.toml is saved, and then only the environment remembers this."""
    config.set_option(option, value)
    os.environ[variable] = value


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if place.is_shared():
        _print_links()
    gc.freeze()
    warming = threading.Timer(1.5, _warm_up)  # after the first page has had the processor
    warming.daemon = True
    warming.start()
    tidying = asyncio.create_task(memory.tidy_up_after_visitors())
    yield
    tidying.cancel()


def _print_links() -> None:
    public, host = place.public_url(), config.get_option("server.address")
    host = socket.gethostname() if host in (None, "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    address = public.geturl() if public else f"{scheme}://{host}:{config.get_option('server.port')}{place.base_path()}"
    try:
        print(
            f"ModelReady is at {address} (sign-in by OIDC)" if visitors.uses_oidc() else place.library().links(address),
            flush=True,
        )
    except InputError as error:
        print(f"modelready: {error}", file=sys.stderr)


def _warm_up() -> None:
    routes.packed_plotly()
    for name in _NEEDED_LATER:
        import_module(name)
    # Streamlit collects garbage after every rerun; frozen, the modules' objects are not scanned each time.
    gc.freeze()
