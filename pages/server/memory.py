"""Keeping visitors' work for a while, and giving the memory back afterwards."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

import pyarrow as pa
from streamlit.runtime import Runtime
from streamlit.runtime.state import SessionState

from ..work.desks import Desks

_SECONDS = 10
_ROUNDS = 3
"""A script that is still running holds on to data that was let go, so one round may free nothing."""

desks = Desks(lambda session: Runtime.instance().is_active_session(session))


async def tidy_up_after_visitors() -> None:
    rounds = 0
    while True:
        await asyncio.sleep(_SECONDS)
        manager = Runtime.instance()._session_mgr
        _empty_expired_sessions(manager)
        rounds = _ROUNDS if await asyncio.to_thread(desks.tidy) else max(rounds - 1, 0)
        if rounds:
            _forget_widgets(manager)
            _release()


def _empty_expired_sessions(manager: Any) -> None:
    """Streamlit drops an expired session only when another one ends, and even then holds on to the last one."""
    for _, info in manager._session_storage._cache.expire():
        info.session.shutdown()
        _empty(info.session)


def _forget_widgets(manager: Any) -> None:
    """Their callbacks hold the data that was let go."""
    for info in manager._session_storage.list():
        if not info.is_active() and desks.has_lost_data(info.session.id):
            _empty(info.session)


def _empty(session: Any) -> None:
    session._session_state = SessionState()  # clearing it would leave the widgets' callbacks
    session._fragment_storage.clear()


def _release() -> None:
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
