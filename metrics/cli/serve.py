"""`modelready`, which starts the dashboard, and `modelready links`."""

import argparse
import os
import sys
from pathlib import Path

from ..errors import InputError

APP = Path(__file__).resolve().parents[2] / "app.py"
PUBLIC_URL = "MODELREADY_PUBLIC_URL"
_SCHEMES = ("http://", "https://")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="address to listen on; any but loopback needs a login"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--public-url", metavar="URL", help="the address that visitors use, as behind a reverse proxy; needs a login"
    )


def run(options: argparse.Namespace) -> int:
    if options.public_url:
        os.environ[PUBLIC_URL] = options.public_url
    if not os.environ.get(PUBLIC_URL, "http://").startswith(_SCHEMES):
        raise InputError("bad_option", "{option} must start with http:// or https://.", option="--public-url")
    if options.port is not None and not 0 < options.port < 65536:
        raise InputError("bad_option", "--port must lie between 1 and 65535.")
    flags = ["--server.address", options.host, *(["--server.port", str(options.port)] if options.port else [])]
    if options.no_browser:
        flags += ["--server.headless", "true"]
    from streamlit.web import cli

    sys.argv = ["streamlit", "run", str(APP), *flags]
    return cli.main()


def add_link_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=print_links)
    parser.add_argument(
        "--rotate", choices=("analyst", "viewer", "both"), help="replace a link; the old one stops working at once"
    )
    parser.add_argument("--url", metavar="URL", help="the server's address")


def print_links(options: argparse.Namespace) -> int:
    from ..library import Library

    if options.url and not options.url.startswith(_SCHEMES):
        raise InputError("bad_option", "{option} must start with http:// or https://.", option="--url")
    with Library.open() as library:
        for role in ("analyst", "viewer"):
            if options.rotate in (role, "both"):
                library.rotate_token(role)
        print(library.links(options.url or os.environ.get(PUBLIC_URL) or "http://localhost:8501"))
    return 0
