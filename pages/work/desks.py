"""Every open tab's workspaces. They outlast the connection, in memory only, and go to nobody but their owner."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from metrics.reading.dataset import Dataset

from .workspace import Workspace

PAGES = ("classification", "regression")
_MOST_DESKS = 2000


@dataclass(eq=False)
class Desk:
    owner: str
    session: str
    seen: float
    last_saved: dict[str, str] = field(default_factory=dict)
    """The project and the author, which the next report starts from."""
    is_taken: bool = False
    """A later session has carried on from it."""
    spaces: dict[str, Workspace] = field(default_factory=lambda: {page: Workspace() for page in PAGES})


class Desks:
    def __init__(self, is_connected: Callable[[str], bool], clock: Callable[[], float] = time.monotonic) -> None:
        self._is_connected, self._clock, self._lock = is_connected, clock, threading.Lock()
        self._desks: dict[str, Desk] = {}
        self.seconds = 60 * float(os.environ.get("MODELREADY_KEEP_MINUTES") or 60)
        self.most_bytes = 10**6 * float(os.environ.get("MODELREADY_KEEP_MB") or 2000)
        """For data that no open page is showing."""

    def of(self, owner: str, session: str) -> Desk:
        """A new session starts from the desk that its owner last left, as after a reload, or else from their latest."""
        with self._lock:
            if (desk := self._desks.get(session)) is None or desk.owner != owner:
                own = [other for other in self._desks.values() if owner and other.owner == owner]
                last = max(own, key=self._claim_on, default=None)
                desk = self._desks[session] = Desk(owner, session, 0.0)
                if last:
                    desk.last_saved = last.last_saved
                    last.is_taken = not self._is_connected(last.session)
                    desk.spaces = {page: space.copy() for page, space in last.spaces.items()}
            desk.seen, desk.is_taken = self._clock(), False
            return desk

    def _claim_on(self, desk: Desk) -> tuple[bool, bool, float]:
        has_work = any(space.step.files for space in desk.spaces.values())
        return has_work, not (desk.is_taken or self._is_connected(desk.session)), desk.seen

    def has_lost_data(self, session: str) -> bool:
        steps = [space.step for space in self._desks[session].spaces.values()] if session in self._desks else []
        return any(step.files and step.dataset is None for step in steps)

    def tidy(self) -> bool:
        """Call it every few seconds. Returns whether any data was let go."""
        with self._lock:
            now, desks = self._clock(), sorted(self._desks.values(), key=lambda desk: desk.seen)
            present = {desk for desk in desks if self._is_connected(desk.session)}
            for desk in present:
                desk.seen = max(desk.seen, now - 5)
            for desk in [desk for desk in desks if desk not in present][: max(len(desks) - _MOST_DESKS, 0)]:
                del self._desks[desk.session]
        spaces = [(desk, space) for desk in desks for space in desk.spaces.values()]
        shown = {space.step.dataset for desk, space in spaces if desk in present}
        expired = [(s, d) for desk, s in spaces if now - desk.seen > self.seconds for d in set(s.datasets())]
        for space, dataset in expired:
            space.let_go(dataset)
        # Earlier files go before open ones, and those of visitors who left longest ago first.
        is_open = {space.step.dataset for _, space in spaces}
        held = list(dict.fromkeys(d for _, space in spaces for d in space.datasets() if d not in shown))
        excess, dropped = sum(dataset.bytes_held for dataset in held) - self.most_bytes, list[Dataset]()
        for dataset in sorted(held, key=lambda dataset: dataset in is_open):
            if excess > 0:
                excess -= dataset.bytes_held
                dropped.append(dataset)
                for _, space in spaces:
                    space.let_go(dataset)
        return bool(expired or dropped)
