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
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        start, width = time.monotonic(), 0
        while not self._done.wait(_TICK_SECONDS if width else AFTER_SECONDS):
            minutes, seconds = divmod(int(time.monotonic() - start), 60)
            line = f"{minutes}:{seconds:02} {self.step}…"
            print(" " * width, line, sep="\r", end="\r", file=sys.stderr, flush=True)
            width = 2 * len(line)  # a Korean letter takes two cells
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)
