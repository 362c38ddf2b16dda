"""Starting the real server and a real browser, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

COMMAND = shutil.which("modelready", path=Path(sys.executable).parent)
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def launch(playwright):
    """A Chrome or Chromium on PATH, else Playwright's own; None with neither."""
    path = next(filter(None, map(shutil.which, _BROWSERS)), playwright.chromium.executable_path)
    return playwright.chromium.launch(executable_path=path) if Path(path).exists() else None


class Server:
    """`modelready` on a loopback port, with its data and log in `folder`."""

    def __init__(self, folder, *options, port=None, base="", command=None):
        self.folder, self.port = Path(folder), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}{base}"
        self.command = command or [COMMAND, "--no-browser", "--port", str(self.port), *options]
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("MODELREADY_")}
        self.environment["MODELREADY_HOME"] = str(self.folder / "home")

    def __enter__(self):
        with (self.folder / "server.log").open("w") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        for _ in range(3000):
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{self.url}/_stcore/health").close()
                return self
            except (urllib.error.URLError, ConnectionError):
                if self.process.poll() is not None:
                    break
                time.sleep(0.02)
        self.__exit__()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def run(self, *arguments):
        return subprocess.run(
            [COMMAND, *arguments], env=self.environment, capture_output=True, text=True, check=True
        ).stdout


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)


def hold_slider(page, share):
    """Press the slider's thumb and move it to this share of the track, without letting go."""
    slider = page.locator("input[type=range]")
    slider.scroll_into_view_if_needed()
    box, start = slider.bounding_box(), slider.evaluate("e => e.value / e.max")
    left, width, middle = box["x"] + 12, box["width"] - 24, box["y"] + box["height"] / 2
    page.mouse.move(left + width * start, middle)
    page.mouse.down()
    page.mouse.move(left + width * share, middle, steps=8)


def add_target(page, value):
    page.get_by_role("button", name="Targets").click()
    page.get_by_label("At least (%)", exact=True).fill(value)
    click(page, "Add target")
    page.get_by_role("button", name="Remove").first.wait_for()
    page.keyboard.press("Escape")
