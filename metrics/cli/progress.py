"""A line on the terminal that says what is taking the time."""

import sys
import threading
import time
from typing import Self

AFTER_SECONDS = 2.0
_TICK_SECONDS = 0.25


class Progress:
    """Silent for quick work, and where standard error is no terminal."""

    def __init__(self, step: str) -> None:
        self.step, self._done = step, threading.Event()
        self._painter, self._width = threading.Thread(target=self._paint, daemon=True), 0
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._painter.is_alive():
            self._painter.join()
        self._write("")

    def say(self, remark: str) -> None:
        """A line that stays."""
        self._write(f"{remark}\n")

    def _write(self, text: str) -> None:
        with self._turn:
            wipe = " " * self._width + "\r" if self._width else ""
            print(wipe + text, end="", file=sys.stderr, flush=True)

    def _paint(self) -> None:
        start = time.monotonic()
        while not self._done.wait(_TICK_SECONDS if self._width else AFTER_SECONDS):
            minutes, seconds = divmod(int(time.monotonic() - start), 60)
            self._write(line := f"{minutes}:{seconds:02} {self.step}…\r")
            self._width = 2 * len(line)  # a Korean letter takes two cells
