"""Where the server is reached, and the library that it serves."""

import ipaddress
import os
import threading
from functools import cache
from urllib.parse import SplitResult, urlsplit

from streamlit import config

from metrics.cli.serve import PUBLIC_URL
from metrics.library import Library

_opening = threading.Lock()


def public_url() -> SplitResult | None:
    url = os.environ.get(PUBLIC_URL)
    return urlsplit(url.rstrip("/")) if url else None


def base_path() -> str:
    """Empty, or a path like "/modelready"."""
    return ("/" + (config.get_option("server.baseUrlPath") or "").strip("/")).rstrip("/")


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_shared() -> bool:
    """Whether the server is set up to be reached from other machines."""
    return public_url() is not None or not is_loopback(config.get_option("server.address"))


def library() -> Library:
    with _opening:
        return _library()


@cache
def _library() -> Library:
    return Library.open()
