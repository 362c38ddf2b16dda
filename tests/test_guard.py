"""Addresses other than loopback, as the guard sees them. No socket is opened."""

import subprocess
import sys

import pytest

from tests import support

PROBE = """
import sys
from starlette.requests import HTTPConnection
from streamlit import config
from pages.server import guard
config.set_option("server.address", sys.argv[1] or None)
scope = {"type": "http", "path": "/", "query_string": b"", "headers": [(b"host", b"localhost")]}
decision = guard._decide(HTTPConnection(scope | {"client": (sys.argv[2], 1), "server": (sys.argv[3], 2)}))
print(getattr(decision, "status_code", None) or decision.role)
"""


@pytest.mark.parametrize(
    ("configured", "client", "server", "outcome"),
    [
        ("127.0.0.1", "127.0.0.1", "127.0.0.1", "analyst"),
        ("::1", "::1", "::1", "analyst"),
        ("0.0.0.0", "127.0.0.1", "127.0.0.1", "401"),
        ("", "127.0.0.1", "127.0.0.1", "401"),
        ("127.0.0.1", "192.0.2.7", "192.0.2.1", "401"),  # started by another ASGI server
    ],
)
def test_only_a_loopback_server_admits_without_a_link(configured, client, server, outcome):
    run = subprocess.run(
        [sys.executable, "-c", PROBE, configured, client, server], cwd=support.ROOT, capture_output=True, text=True
    )
    assert run.stdout.strip() == outcome, run.stderr
