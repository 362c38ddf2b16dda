"""The live drag in Debian's Firefox. Playwright drives only its own build, so this speaks WebDriver BiDi itself."""

import itertools
import json
import shutil
import subprocess
import time
from contextlib import contextmanager

import pandas as pd
import pytest
from sklearn import metrics as sk
from websockets.sync.client import connect

from tests import support


class Tab:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": (own := next(self.ids)), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(60))).get("id") != own:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def wait_for(self, script):
        """The value of an expression, once it has one."""
        for _ in range(300):
            found = self.call("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
            if value := found.get("result", {}).get("value"):
                return value
            time.sleep(0.1)
        pytest.fail(f"never came true: {script}")

    def mouse(self, *actions):
        self.call(
            "input.performActions",
            context=self.context,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("no Firefox")
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.kill()


def test_the_panel_follows_a_drag_and_the_server_its_release(server, tmp_path):
    with firefox(tmp_path) as tab:
        tab.call("browsingContext.navigate", context=tab.context, url=server.url, wait="complete")
        tab.wait_for(
            "[...document.querySelectorAll('button')].find((b) => b.innerText.includes('See it live')).click() ?? true"
        )
        tab.wait_for("document.querySelectorAll('[data-drawn]').length > 2")
        box = json.loads(
            tab.wait_for("JSON.stringify(document.querySelector('input[type=range]').getBoundingClientRect())")
        )
        moves = [
            {"type": "pointerMove", "x": int(box["x"] + box["width"] * share), "y": int(box["y"] + 17)}
            for share in (0.4, 0.7)
        ]
        tab.mouse(moves[0], {"type": "pointerDown", "button": 0}, moves[1])
        threshold = tab.wait_for(
            "((value) => value > 0.45 && value)(document.querySelector('.mr-slider .mr-typed').value)"
        )
        frame = pd.read_csv(support.SAMPLES / "fraud.csv")
        recall = sk.recall_score(frame["label"] == "fraud", frame["score"] >= float(threshold))
        assert tab.wait_for("document.querySelector('[data-metric=recall] .mr-value').innerText") == f"{recall:.1%}"
        tab.mouse({"type": "pointerUp", "button": 0})
        assert tab.wait_for(f"document.querySelector('tr.mr-marked td').innerText === '{threshold}'")
